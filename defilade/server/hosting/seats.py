"""Who may do what in a match, and the tokens that say so."""

import logging
from collections.abc import Iterator
from hmac import compare_digest
from typing import Literal, NamedTuple

from msgspec.structs import replace

from defilade.server.access import hashed, new_token
from defilade.server.hosting.hosted_match import HostedMatch
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Spectator, Terms

Role = Literal["player", "spectator", "host", "key"]

log = logging.getLogger(__name__)


class Seat(NamedTuple):
    """A caller's place in a match. `token` is the hash that gave it, if one of the match's did."""

    role: Role
    side: str | None = None
    token: bytes | None = None
    delay_turns: int = 0

    def confirm(self, terms: Terms) -> None:
        """Refuse a seat whose token has since been withdrawn."""
        if self.token is not None and self not in _seats(terms):
            raise Refusal("bad_token")


def _seats(terms: Terms) -> Iterator[Seat]:
    for side, token in terms.tokens.items():
        yield Seat("player", side, token)
    yield Seat("host", None, terms.host_token)
    for each in terms.spectators:
        yield Seat("spectator", each.side, each.token, each.delay_turns)


def seat_of_token(terms: Terms, token: str) -> Seat | None:
    """The seat that one of a match's tokens gives."""
    given = hashed(token)
    for seat in _seats(terms):
        if compare_digest(given, seat.token or b""):
            return seat
    return None


def seat_of_player(hosted: HostedMatch, player: str, side: str | None) -> Seat:
    """An account's seat. One with several sides has the one it names, or else the one to play."""
    record = hosted.record
    sides = [each for each, name in record.terms.players.items() if name == player]
    if not sides or side not in (None, *sides):
        raise Refusal("wrong_token", "this player does not have that seat")
    active = record.progress.active_side
    return Seat("player", side or (active if active in sides else sides[0]))


def _check_side(hosted: HostedMatch, side: str | None) -> None:
    if side is not None and side not in (sides := hosted.record.terms.sides):
        raise Refusal("unknown_side", f"the sides are {', '.join(sides)}")


async def reissue(hosted: HostedMatch, side: str | None) -> str:
    """A new token for a side, or with none for the host. The side's spectators lose theirs."""
    _check_side(hosted, side)
    if side in hosted.record.terms.bots:
        raise Refusal("unknown_side", "a bot's side has no token")
    token = new_token()

    def change(terms: Terms) -> Terms:
        if side is None:
            return replace(terms, host_token=hashed(token))
        others = tuple(each for each in terms.spectators if each.side != side)
        return replace(terms, tokens=terms.tokens | {side: hashed(token)}, spectators=others)

    await hosted.amend(change)
    log.info("match %s has a new token for %r", hosted.record.id, side or "the host")
    return token


async def add_spectator(hosted: HostedMatch, side: str | None, delay_turns: int) -> str:
    """A read-only token: for a side's live view, or with no side for everything, delayed."""
    _check_side(hosted, side)
    token, most = new_token(), hosted.resources.limits.spectators

    def change(terms: Terms) -> Terms:
        if [each.side for each in terms.spectators].count(side) >= most:
            raise Refusal("too_many_spectators")
        added = Spectator(hashed(token), side, delay_turns)
        return replace(terms, spectators=(*terms.spectators, added))

    await hosted.amend(change)
    log.info("match %s has a spectator of %r", hosted.record.id, side or "everything")
    return token


async def remove_spectators(hosted: HostedMatch, side: str | None) -> None:
    """Withdraw the tokens of a side's spectators, or with no side everyone's."""

    def change(terms: Terms) -> Terms:
        kept = tuple(each for each in terms.spectators if side not in (None, each.side))
        return replace(terms, spectators=kept)

    await hosted.amend(change)
