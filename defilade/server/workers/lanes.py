"""Worker processes for one kind of job, arranged so that a long job holds up no other match."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from time import monotonic
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakSet

from defilade.bots.hosting.pool import Pool
from defilade.server.refusals import Refusal
from defilade.server.workers import copies

T = TypeVar("T")

_PATIENCE = 0.25  # seconds into a job, after which those behind it take another lane
_SLOW = 1  # seconds of a job, after which its match counts as slow
_NICENESS = 5


class Lane:
    """One process, which starts when it is first used."""

    def __init__(self) -> None:
        self.pool, self.lock = Pool(1, _NICENESS), asyncio.Lock()
        self.since: float | None = None  # when the job in hand began
        self.ready, self.queue = False, 0

    @property
    def stuck(self) -> bool:
        """Whether its job is a long one."""
        return self.since is not None and monotonic() - self.since > _PATIENCE


class Lanes:
    """Jobs share `usual` lanes, and open `spare` ones to pass long jobs.

    A match goes back to its last lane, which has a copy of it. Matches that have been slow take no
    more than `spare` lanes between them.
    """

    def __init__(self, usual: int, spare: int) -> None:
        self._lanes, self._usual = [Lane() for _ in range(usual + spare)], usual
        self._last: WeakKeyDictionary[Any, Lane] = WeakKeyDictionary()
        self._slow: WeakSet[Any] = WeakSet()
        self._slow_room = asyncio.Semaphore(spare)
        self._closed = False

    async def run(self, match: Any, work: Callable[[Pool], Awaitable[T]]) -> T:
        """Do some work with a process to itself. `match` is any object that stands for one.

        A job that runs out of time is refused as `too_costly`.
        """
        # A running job cannot be cancelled, so a caller that gives up must not free its lane.
        task = asyncio.create_task(self._run(match, work))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            return await asyncio.shield(task)
        except Exception as error:
            if self._closed or isinstance(error, TimeoutError):
                raise Refusal("not_stored" if self._closed else "too_costly") from None
            raise

    async def _run(self, match: Any, work: Callable[[Pool], Awaitable[T]]) -> T:
        async with self._slow_room if match in self._slow else nullcontext():
            lane = self._last[match] = await self._take(match)
            try:
                if not lane.ready:
                    await asyncio.wrap_future(lane.pool.submit(copies.ready))
                lane.ready, lane.since = True, monotonic()
                return await work(lane.pool)
            except (TimeoutError, ChildProcessError):
                lane.ready = False
                raise
            finally:
                if lane.since is not None and monotonic() - lane.since > _SLOW:
                    self._slow.add(match)
                lane.since, lane.queue = None, lane.queue - 1
                lane.lock.release()

    async def _take(self, match: Any) -> Lane:
        while True:
            lane = self._choose(match)
            lane.queue += 1
            turn = asyncio.ensure_future(lane.lock.acquire())
            while not turn.done() and self._choose(match, lane) is lane:
                await asyncio.wait([turn], timeout=_PATIENCE / 4)
            if not turn.cancel():  # it cannot be cancelled once it has the lock
                return lane
            lane.queue -= 1

    def _choose(self, match: Any, chosen: Lane | None = None) -> Lane:
        moving = [lane for lane in self._lanes if not lane.stuck]
        lane = chosen or self._last.get(match)
        if lane is not None and (lane in moving or not moving):
            return lane
        return min(moving[: self._usual] or self._lanes, key=lambda lane: lane.queue)

    def close(self) -> None:
        """Drop every job, and end the processes. It blocks."""
        self._closed = True
        for lane in self._lanes:
            lane.pool.close()
