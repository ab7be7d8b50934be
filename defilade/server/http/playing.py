"""The routes for playing a match, and for watching one."""

from starlette.responses import Response

from defilade.server.hosting.listing import status_of_match
from defilade.server.http.calls import PRIVATE, Call
from defilade.server.messages import Orders, Status
from defilade.server.refusals import Refusal
from defilade.server.workers import jobs, readings


async def status(call: Call) -> Status:
    """Whose turn it is, the clock, and the result and seed once the match is over."""
    hosted, _ = await call.seat()
    return status_of_match(hosted.resources, hosted.record)


async def view(call: Call) -> bytes:
    """All that the side knows, and its next `seq`. With the last `map_tag`, no map or rules."""
    hosted, _, side = await call.watcher()
    return await hosted.show(side, readings.view, call.optional("map_tag"))


async def orders(call: Call) -> bytes:
    """Give orders, end the turn, or both, and get the side's events. It is safe to send again."""
    hosted, side = await call.player()
    return await hosted.order(side, await call.body(Orders))


async def resign(call: Call) -> bytes:
    """Give up, in anybody's turn, and get the side's events. It is safe to send again."""
    hosted, side = await call.player()
    return await hosted.resign(side)


async def replay(call: Call) -> Response:
    """The match's .dfr file, or with `format=html` a page. Only the key gets it before the end."""
    hosted, seat = await call.seat()
    if hosted.record.progress.result is None and seat.role != "key":
        raise Refusal("match_not_over")
    form = call.optional("format") or "dfr"
    if form == "html":
        return Response(await hosted.read_replay(jobs.viewer_page), 200, PRIVATE, "text/html")
    if form != "dfr":
        raise Refusal("malformed", "`format` is dfr or html")
    named = {"content-disposition": f'attachment; filename="{hosted.record.id}.dfr"'}
    return Response(await hosted.replay(), 200, PRIVATE | named, "application/octet-stream")


async def spectate(call: Call) -> bytes:
    """The whole match, delayed, with the events after the step `since`."""
    hosted, seat = await call.seat()
    if seat.role not in ("spectator", "key") or seat.side is not None:
        raise Refusal("wrong_token", "this needs the token of a spectator of everything")
    return await hosted.read_replay(
        jobs.spectacle, seat.delay_turns, max(0, call.number("since", 0))
    )
