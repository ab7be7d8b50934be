"""Statuses and lists of matches, made from their records without loading them."""

from time import time

import msgspec

from defilade.server.access import seed_hash
from defilade.server.hosting.resources import Resources
from defilade.server.messages import Listed, MatchQuery, Status
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Record
from defilade.server.storage.store import LAST


def status_of_match(resources: Resources, record: Record) -> Status:
    """What every side may know."""
    terms, progress, deadline = record.terms, record.progress, record.deadline
    return Status(
        id=record.id,
        sides=terms.sides,
        active_side=progress.active_side,
        round=progress.round,
        result=progress.result,
        bots=terms.bots,
        turn_seconds=terms.turn_seconds,
        on_timeout=terms.on_timeout,
        seconds_left=None if deadline is None else max(0, round(deadline - time(), 3)),
        seed_hash=seed_hash(terms.seed),
        seed=terms.seed.hex() if progress.result else None,
        deadline=deadline,
        players=terms.players,
        metadata=msgspec.json.decode(terms.metadata),
        house_rules=dict(terms.needs.extensions),
        stranded=not progress.result and bool(resources.installed.lacking(terms.needs)),
        seed_text=str(int.from_bytes(terms.seed)) if progress.result else None,
    )


async def listed(resources: Resources, search: MatchQuery) -> list[Listed]:
    """A page of matches, newest first."""
    if search.turn is not None and search.player is None:
        raise Refusal("malformed", "`turn` needs a `player`")
    before = search.before or LAST
    found = await resources.store.matches(
        search.open, search.player, search.turn, before, search.limit
    )
    return [
        Listed(**msgspec.structs.asdict(status_of_match(resources, each)), cursor=each.number)
        for each in found
    ]
