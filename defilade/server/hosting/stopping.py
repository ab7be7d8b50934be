"""Ending every wait as soon as the server is told to stop."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from contextlib import suppress
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")


async def first(
    work: Coroutine[Any, Any, T], *ends: Coroutine[Any, Any, object], seconds: float | None = None
) -> T | None:
    """The result of some work, or None if one of its `ends` or its time comes first."""
    task = asyncio.create_task(work)
    tasks: list[asyncio.Task[Any]] = [task, *map(asyncio.create_task, ends)]
    try:
        await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        return task.result() if task.done() else None
    finally:
        for each in tasks:
            each.cancel()


class Stopping:
    """A flag that is also set by the signals that stop the ASGI server.

    ASGI tells an application of a shutdown only after its requests have ended, which a long poll
    would put off for a minute.
    """

    def __init__(self) -> None:
        self._flag = asyncio.Event()
        self._theirs: dict[int, Any] = {}

    def is_set(self) -> bool:
        """Whether the server is stopping."""
        return self._flag.is_set()

    async def wait(self) -> None:
        """Return once it is."""
        await self._flag.wait()

    def watch_signals(self) -> None:
        """Serve the running loop, and hear of SIGTERM and Ctrl-C before the ASGI server does."""
        self._restore()
        self._flag, self._loop = asyncio.Event(), asyncio.get_running_loop()
        theirs = signal.getsignal(signal.SIGTERM)
        if callable(theirs) and threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                if signal.getsignal(number) == theirs:  # a host may use Ctrl-C for other ends
                    self._theirs[number] = theirs
                    signal.signal(number, self._heard)

    def _heard(self, number: int, frame: FrameType | None) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._flag.set)
        self._theirs[number](number, frame)

    def set(self) -> None:
        """End the waits, and leave the signals to whoever had them."""
        self._flag.set()
        self._restore()

    def _restore(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number, theirs in self._theirs.items():
                if signal.getsignal(number) == self._heard:
                    signal.signal(number, theirs)
