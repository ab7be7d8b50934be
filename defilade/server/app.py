"""The ASGI application."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from fastapi import FastAPI

from defilade.compiled import warn_if_interpreted
from defilade.components.events import Event
from defilade.components.referee import RefereeOrder
from defilade.ecs.extension import Extension
from defilade.match import Match, to_plain
from defilade.scenarios import Scenario
from defilade.server import web
from defilade.server.access import AccessPolicy
from defilade.server.hosting import listing, seats
from defilade.server.hosting.installed import Bots, Installed
from defilade.server.hosting.registry import MatchRegistry
from defilade.server.hosting.resources import Resources
from defilade.server.http import links, stream
from defilade.server.http.calls import Authenticate, ServerContext, endpoint
from defilade.server.http.openapi import TITLE, document
from defilade.server.http.routes import ROUTES
from defilade.server.limits import Limits
from defilade.server.messages import MAX_TURN_SECONDS, MatchQuery, NewMatch, NewSpectator, checked
from defilade.server.storage import copying
from defilade.server.storage.places import Place, is_url, open_database
from defilade.server.storage.records import Change
from defilade.server.storage.store import MatchStore
from defilade.server.workers import jobs
from defilade.server.workers.recorded_match import Command


class Server(FastAPI):
    """What `create_app` gives. Its own methods are for the host, on the loop that serves it."""

    def __init__(self, context: ServerContext, data: Place) -> None:
        super().__init__(
            title=TITLE, lifespan=Server.running, openapi_url=None, redirect_slashes=False
        )
        self._registry = context.registry
        self._data = data if is_url(data) else os.path.abspath(data)
        for route in ROUTES:
            self.router.add_route(route.path, endpoint(context, route.handler), [route.method])
        self.router.routes += [*web.ROUTES, *links.ROUTES]
        self.router.add_websocket_route(stream.PATH, stream.socket_endpoint(context))
        self.add_exception_handler(404, links.no_route)
        self.add_exception_handler(405, links.no_method)

    def openapi(self) -> dict[str, Any]:
        """The OpenAPI document, with the house rules' orders and events."""
        if self.openapi_schema is None:
            self.openapi_schema = document(self._registry.resources.installed.extensions)
        return self.openapi_schema

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Resume clocks and bots at once, not at the first request, and `close` at the end."""
        self._registry.start()
        try:
            yield
        finally:
            await self.close()

    async def close(self) -> None:
        """Stop for good, and let go of the data. Nothing is lost if it is never called."""
        await self._registry.close()

    async def create_match(
        self, scenario: str | Mapping[str, Any] | Scenario | None = None, **options: Any
    ) -> dict[str, Any]:
        """What `POST /matches` does for the key, with these fields. Raises IllegalOrder.

        It also takes a loaded Scenario, of any size.
        """
        own = scenario if isinstance(scenario, Scenario) else None
        asked = checked(options if own else {"scenario": scenario, **options}, NewMatch)
        return msgspec.structs.asdict(await self._registry.create(asked, own))

    async def match(self, id: str) -> Match:
        """A copy of a match as it stands. It sees everything, so it is not for players."""
        return await (await self._registry.find(id)).read(jobs.fork)

    async def status(self, id: str) -> dict[str, Any]:
        """What `GET /matches/{id}` gives."""
        hosted = await self._registry.find(id)
        return dict(to_plain(listing.status_of_match(hosted.resources, hosted.record)))

    async def matches(self, **search: Any) -> list[dict[str, Any]]:
        """A page of statuses, newest first, by `open`, `player`, `turn`, `before` and `limit`."""
        self._registry.start()
        return list(
            to_plain(await listing.listed(self._registry.resources, checked(search, MatchQuery)))
        )

    async def referee(
        self, id: str, orders: RefereeOrder | Iterable[RefereeOrder | dict[str, Any]]
    ) -> list[Event]:
        """`Match.referee`, stored before it returns and told to the players who see it."""
        given = orders if isinstance(orders, RefereeOrder | dict | str) else list(orders)
        hosted = await self._registry.find(id)
        outcome = await hosted.change(Command(None, referee=given), lambda _: True)
        assert outcome is not None
        return list(outcome.events)

    async def replay(self, id: str) -> bytes:
        """A match's replay so far. It holds the seed, so it is not for players until the end."""
        return await (await self._registry.find(id)).replay()

    async def delete_match(self, id: str) -> None:
        """Remove a match for good."""
        await self._registry.delete(await self._registry.find(id))

    async def reissue(self, id: str, side: str | None = None) -> str:
        """A new token for a side, or with none for the host. The old one stops working."""
        return await seats.reissue(await self._registry.find(id), side)

    async def spectator(
        self, id: str, side: str | None = None, *, delay_turns: int | None = None
    ) -> str:
        """A read-only token: for one `side` as it plays, or for everything `delay_turns` late."""
        checked({"side": side, "delay_turns": delay_turns}, NewSpectator)
        return await seats.add_spectator(await self._registry.find(id), side, delay_turns or 0)

    async def remove_spectators(self, id: str, side: str | None = None) -> None:
        """Withdraw the tokens of a side's spectators, or with no side everyone's."""
        await seats.remove_spectators(await self._registry.find(id), side)

    def feed(self, since: int = 0) -> AsyncIterator[Change]:
        """Each new turn, result and deletion after a cursor, in order, until the server stops."""
        return self._registry.feed(since)

    async def trim_feed(self, cursor: int) -> None:
        """Forget the feed up to and including a cursor."""
        await self._registry.resources.store.trim_feed(cursor)

    async def backup(self, path: Place) -> None:
        """Copy every match, as of one moment, to a new data folder. Play goes on meanwhile."""
        await asyncio.to_thread(copying.backup, self._data, path)


def create_app(
    data: Place,
    *,
    key: str | None = None,
    turn_seconds: float | None = None,
    limits: Limits | None = None,
    extensions: Iterable[Extension] = (),
    retired: Iterable[Extension] = (),
    bots: Bots | None = None,
    authenticate: Authenticate | None = None,
) -> Server:
    """A server that keeps its matches in a folder or at a postgresql:// URL, or StoreError.

    With a `key`, making a match needs it; without, only this machine may make one. `turn_seconds`
    is the clock of matches that ask for none. New matches have the `extensions`, and stored ones
    may use the `retired`. `bots` join the built-in ones. `authenticate` takes a request or a
    WebSocket, and gives its player's name or None.
    """
    if turn_seconds is not None and not 0 < turn_seconds <= MAX_TURN_SECONDS:
        raise ValueError(f"a turn's seconds are above 0 and at most {MAX_TURN_SECONDS}")
    warn_if_interpreted()
    access, installed = AccessPolicy(key), Installed(extensions, retired, bots or {})
    database = open_database(data)
    try:
        resources = Resources(MatchStore(database), limits or Limits(), installed)
        return Server(
            ServerContext(MatchRegistry(resources, turn_seconds), access, authenticate), data
        )
    except BaseException:
        database.close()
        raise
