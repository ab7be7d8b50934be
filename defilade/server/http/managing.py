"""The routes that make, list and delete matches, and that hand out their tokens."""

from defilade.server.hosting import listing, seats
from defilade.server.hosting.registry import FEED_PAGE
from defilade.server.http.calls import Call
from defilade.server.http.stream import wait_of, waited
from defilade.server.messages import (
    Created,
    Listed,
    MatchQuery,
    NewMatch,
    NewSpectator,
    NewToken,
    Token,
    checked,
)
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Change


async def create(call: Call) -> Created:
    """Make a match. If the server has a key, it is the bearer token."""
    call.context.access.admit(call.token, call.peer, call.connection.headers.get("origin"))
    asked = await call.body(NewMatch)
    if asked.given_seed() is not None and not call.has_key:
        raise Refusal("malformed", "only the server's key may give a `seed`")
    return await call.registry.create(asked)


async def matches(call: Call) -> list[Listed]:
    """A page of matches, newest first: any for the key, and its own for a player's account."""
    player = call.optional("player")
    if not call.has_key:
        if not (own := await call.account()):
            raise Refusal("bad_key")
        if player not in (None, own):
            raise Refusal("wrong_token", "a player may list only its own matches")
        player = own
    given = {"open": call.flag("open"), "turn": call.flag("turn"), "player": player}
    paging = {name: call.number(name) for name in ("before", "limit") if call.optional(name)}
    search = checked(given | paging, MatchQuery)
    return await listing.listed(call.registry.resources, search)


async def feed(call: Call) -> list[Change]:
    """For the key: turns, results and deletions after the cursor `since`. It may `wait` for one."""
    if not call.has_key:
        raise Refusal("bad_key")
    since, wait = call.number("since", 0), wait_of(call)
    found = await call.registry.resources.store.changes(since, FEED_PAGE)
    if found or not wait:
        return found
    return await waited(call, call.registry.changes(since, "key"), wait) or []


async def delete(call: Call) -> bytes:
    """Remove a match for good. It needs the host's token or the server's key."""
    hosted, seat = await call.seat()
    if seat.role not in ("host", "key"):
        raise Refusal("wrong_token", "this needs the host's token or the server's key")
    await call.registry.delete(hosted)
    return b"{}"


def _require_authority(seat: seats.Seat, side: str | None) -> None:
    # The host's token will not do, since a player may hold it.
    if seat.role != "key" and (seat.role, seat.side) != ("player", side):
        raise Refusal("wrong_token", "this needs the server's key, or that side's own token")


async def reissue(call: Call) -> Token:
    """Replace a side's token, or with no side the host's. It needs the key, or the side's own."""
    (hosted, seat), asked = await call.seat(), await call.body(NewToken)
    _require_authority(seat, asked.side)
    return Token(await seats.reissue(hosted, asked.side))


async def add_spectator(call: Call) -> Token:
    """A read-only token: for the side's own view, or with the key for any side or everything."""
    (hosted, seat), asked = await call.seat(), await call.body(NewSpectator)
    _require_authority(seat, asked.side)
    return Token(await seats.add_spectator(hosted, asked.side, asked.delay_turns or 0))


async def remove_spectators(call: Call) -> bytes:
    """Withdraw the tokens of the side's spectators, or with the key everyone's."""
    hosted, seat = await call.seat()
    _require_authority(seat, seat.side)
    await seats.remove_spectators(hosted, seat.side)
    return b"{}"
