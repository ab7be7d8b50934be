"""What all of a server's matches share."""

import asyncio
from collections import OrderedDict
from collections.abc import Coroutine
from time import monotonic
from typing import Any, Protocol

from defilade.server.hosting.installed import Installed
from defilade.server.limits import Limits
from defilade.server.metrics import Metrics
from defilade.server.open_files import room_for
from defilade.server.refusals import Refusal
from defilade.server.storage.store import MatchStore
from defilade.server.workers.lanes import Lanes


class Resident(Protocol):
    """Something that holds a match in memory."""

    def unload(self) -> None:
        """Let go of the match."""


class Resources:
    """The store, the worker processes, the background tasks, and which matches are in memory."""

    def __init__(self, store: MatchStore, limits: Limits, installed: Installed) -> None:
        self.store, self.limits, self.installed = store, limits, installed
        self.residents: OrderedDict[Resident, float] = OrderedDict()  # longest idle first
        self.listeners: set[asyncio.Event] = set()  # of every match, and of the feed
        self.metrics = Metrics()
        self.metrics.residents.set_function(self.residents.__len__)
        self.metrics.listeners.set_function(self.listeners.__len__)
        self._lanes: dict[str, Lanes] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.closed = False

    @property
    def room_for_listeners(self) -> int:
        """How many connections may wait for events. The rest are kept for short requests."""
        return room_for(self.limits.connections)[0] * 3 // 4

    def lanes(self, kind: str) -> Lanes:
        """The processes for one kind of job."""
        if self.closed:
            raise Refusal("not_stored")
        if kind not in self._lanes:
            self._lanes[kind] = Lanes(self.limits.workers, self.limits.spare_workers)
        return self._lanes[kind]

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something in the background until the server closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if self.closed:
            task.cancel()
        return task

    def touch(self, resident: Resident) -> None:
        """Note that a match is in use, and make room for it."""
        self.residents[resident] = monotonic()
        self.residents.move_to_end(resident)
        if len(self.residents) > self.limits.resident_matches:
            self.residents.popitem(last=False)[0].unload()

    async def sweep(self) -> None:
        """Keep idle matches out of memory."""
        while True:
            await asyncio.sleep(self.limits.idle_seconds / 4)
            stale = monotonic() - self.limits.idle_seconds
            while self.residents and next(iter(self.residents.values())) < stale:
                self.residents.popitem(last=False)[0].unload()

    async def stop_tasks(self) -> None:
        """Stop the clocks and the bots, for good."""
        self.closed = True
        tasks = [task for task in self._tasks if task.get_loop() is asyncio.get_running_loop()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def close(self) -> None:
        """End the processes, and let go of the database."""
        self.residents.clear()
        for lanes in self._lanes.values():
            await asyncio.to_thread(lanes.close)
        await asyncio.to_thread(self.store.db.close)
