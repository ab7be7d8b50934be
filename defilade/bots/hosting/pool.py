"""Worker processes, for a tournament's games and a server's slow jobs.

The standard pools would not do: they run the host's main module again, their workers outlive a
killed parent, a job cannot be stopped, and one worker's death breaks them all.
"""

import os
import pickle
import threading
from asyncio import wrap_future
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from subprocess import PIPE, Popen
from typing import Any, TypeVar, cast

from defilade.bots.hosting.pool_worker import Reply, Request
from defilade.bots.hosting.python import python_running, repeatable_environment

T = TypeVar("T")

_START_SECONDS = 120


def usable_cores() -> int:
    """How many processors this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """One process, started when it is first needed and again after it has ended."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: Popen[bytes] | None = None
        self._killed = self._retired = False

    def ask(self, packed: bytes, seconds: float | None) -> Reply:
        if self._killed:  # its time ran out just as it gave its last reply
            self.close()
        process = self._process = self._process or self._start()
        self._killed = False
        assert process.stdin and process.stdout
        with self._within(None if seconds is None else _START_SECONDS):
            pickle.dump(Request(packed, seconds is not None), process.stdin)
            process.stdin.flush()
            reply: Reply = pickle.load(process.stdout)
        if reply[0] == "begun":
            with self._within(seconds):
                reply = pickle.load(process.stdout)
        return reply

    def _start(self) -> "Popen[bytes]":
        process = Popen(
            python_running("defilade.bots.hosting.pool_worker"),
            stdin=PIPE,
            stdout=PIPE,
            env=repeatable_environment(),
            start_new_session=True,  # Ctrl-C is for the parent to deal with
        )
        if self._niceness and hasattr(os, "setpriority"):
            with suppress(OSError):
                ours = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, process.pid, ours + self._niceness)
        return process

    @contextmanager
    def _within(self, seconds: float | None) -> Iterator[None]:
        """Kill the process if an exchange with it takes too long."""
        timer = None
        if self._retired:
            self._kill()
        elif seconds is not None:
            timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._kill)
            timer.start()
        try:
            yield
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            if self._killed:
                raise TimeoutError from None
            raise ChildProcessError("a worker process ended unexpectedly") from None
        finally:
            if timer:
                timer.cancel()

    def _kill(self) -> None:
        self._killed = True
        if process := self._process:
            process.kill()

    def retire(self) -> None:
        """Cut short the job in hand, and any that is about to start."""
        self._retired = True
        self._kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()


class Pool:
    """Up to `size` processes, which run `niceness` below this one and end when it does."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self._threads = ThreadPoolExecutor(size, "defilade-worker")
        self._workers = [_Worker(niceness) for _ in range(size)]
        self._free = self._workers.copy()

    def submit(self, job: Callable[..., T], *args: Any, seconds: float | None = None) -> Future[T]:
        """Call a function in a worker. Its `seconds` start once its imports are done.

        The future raises TimeoutError when they run out, and ChildProcessError if the worker dies.
        It passes on the job's IllegalOrder, and any other exception as a RuntimeError with its
        traceback. A job that no other process can import, such as one with a script's own house
        rules, runs on a thread of this one, untimed.
        """
        return self._threads.submit(self._run, partial(job, *args), seconds)

    async def run(self, seconds: float, job: Callable[..., T], *args: Any) -> T:
        """`submit`, for an event loop."""
        return await wrap_future(self.submit(job, *args, seconds=seconds))

    def _run(self, job: Callable[[], T], seconds: float | None) -> T:
        try:
            packed = pickle.dumps(job)
        except (pickle.PicklingError, AttributeError, TypeError):
            return job()
        worker = self._free.pop()
        try:
            outcome, value = worker.ask(packed, seconds)
        finally:
            self._free.append(worker)
        if outcome == "raised":
            raise value
        return cast(T, value) if outcome == "done" else job()

    def close(self) -> None:
        """Drop every job, and end the processes."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()
