"""Making a match: its scenario, its first step, its tokens and its terms."""

import asyncio
import secrets
from functools import partial

import msgspec

from defilade.ecs.dice import seed_bytes
from defilade.ecs.extension import Extension
from defilade.scenarios import Scenario
from defilade.server.access import hashed, new_token, seed_hash
from defilade.server.hosting.hosted_match import entry_after
from defilade.server.hosting.resources import Resources
from defilade.server.messages import Created, NewMatch
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Needs, Progress, Record, Terms, is_large
from defilade.server.workers import uploads
from defilade.server.workers.recorded_match import RecordedMatch

_SHORT_UPLOAD = 2048  # bytes: a scenario this short is always quick to read
_UNBEGUN = Progress(0, "", None, {}, 0, b"")


async def create(
    resources: Resources, asked: NewMatch, own: Scenario | None, turn_seconds: float | None
) -> tuple[Created, Record, RecordedMatch | None]:
    """Make a match and store it. The host's `own` scenario has no upload's limits."""
    limits, extensions = resources.limits, resources.installed.chosen(asked)
    metadata, seed = asked.packed_metadata(limits.metadata_bytes), asked.given_seed()
    if asked.bots.keys() & asked.players.keys():
        raise Refusal("malformed", "a side has a bot or a player, and not both")
    if await resources.store.open_count() >= limits.open_matches:
        raise Refusal("too_many_matches")
    seed = secrets.randbits(128) if seed is None else seed
    opening, copy = await _begin(resources, asked, own, seed, extensions)
    tokens = {side: new_token() for side in opening.sides if side not in asked.bots}
    created = Created(secrets.token_hex(12), tokens, new_token(), seed_hash(seed_bytes(seed)))
    terms = Terms(
        tokens={side: hashed(token) for side, token in tokens.items()},
        host_token=hashed(created.host_token),
        bots=asked.bots,
        turn_seconds=asked.turn_seconds or turn_seconds,
        on_timeout=asked.on_timeout,
        uploaded=not isinstance(asked.scenario, str),
        large=opening.large,
        sides=opening.sides,
        seed=seed_bytes(seed),
        needs=Needs.of([(each.name, each.version) for each in extensions], asked.bots.values()),
        players=asked.players,
        metadata=metadata,
    )
    entry = entry_after(Record(0, created.id, terms, 0, 0, _UNBEGUN, None), opening.outcome)
    return created, await resources.store.create(entry, limits.open_matches), copy


async def _begin(
    resources: Resources,
    asked: NewMatch,
    scenario: Scenario | None,
    seed: int,
    extensions: tuple[Extension, ...],
) -> tuple[uploads.Opening, RecordedMatch | None]:
    limits = resources.limits
    upload = msgspec.json.encode((asked.scenario, asked.scenario_text))
    if scenario is None and len(upload) <= _SHORT_UPLOAD:
        scenario = await asyncio.to_thread(uploads.scenario_for, asked, limits)
    if scenario and (isinstance(asked.scenario, str) or not is_large(scenario)):
        return await asyncio.to_thread(uploads.begin, asked, scenario, seed, extensions)
    job = partial(uploads.opening, asked, scenario, seed, extensions, limits)
    lanes = resources.lanes("steps")
    return await lanes.run(job, lambda pool: pool.run(limits.step_seconds, job)), None
