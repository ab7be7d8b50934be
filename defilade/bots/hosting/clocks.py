"""Timing a bot: by the clock, or in a sandbox by the processor time of all its processes."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, thread_time

from defilade.bots.faults import BotFault
from defilade.bots.hosting.processes.process import WATCH_INTERVAL
from defilade.bots.hosting.sandbox import OWN_PROCESSES, Sandbox

_BACKSTOP_FACTOR, _BACKSTOP_SECONDS = 5, 5.0


class WallClock:
    """Counts the seconds that a bot spends of an allowance."""

    def __init__(self) -> None:
        self.limit = self.spent = 0.0

    def allow(self, seconds: float) -> None:
        """Begin a new allowance."""
        self.limit, self.spent = seconds, 0.0

    @contextmanager
    def running(self) -> Iterator[float]:
        """Count the time of a block. Gives the moment at which to stop waiting."""
        began = monotonic()
        try:
            yield began + self.limit - self.spent
        finally:
            self.spent += monotonic() - began

    def check(self) -> None:
        """Raise TimeoutError or BotFault if the bot has passed a limit that no deadline shows."""

    def overrun(self) -> str:
        """The limit that was passed, in words."""
        return f"{self.limit:g} s"


class ProcessorClock(WallClock):
    """Counts a sandbox's processor time, and keeps its processes stopped between steps.

    What the referee spends on the bot's questions counts too. The kernel limits the memory of one
    process only, and never root's processes, so both totals are checked here.
    """

    def __init__(self, pid: int, sandbox: Sandbox) -> None:
        super().__init__()
        self._root, self._sandbox = pid, sandbox
        self._stopped: set[int] = set()
        self._ticks, self._waited, self._checked, self._ours = 0, 0.0, 0.0, 0.0

    def allow(self, seconds: float) -> None:
        """Begin a new allowance."""
        super().allow(seconds)
        self._waited = 0.0

    @property
    def _backstop(self) -> float:
        return _BACKSTOP_FACTOR * self.limit + _BACKSTOP_SECONDS

    @contextmanager
    def running(self) -> Iterator[float]:
        """Let the bot run for a block. Gives the moment at which to stop waiting."""
        began = self._checked = monotonic()
        self._ours = thread_time()
        while self._stopped:
            _signal(self._stopped.pop(), signal.SIGCONT)
        try:
            yield began + self._backstop - self._waited
        finally:
            self._waited += monotonic() - began
        self._measure(self._stop())

    def check(self) -> None:
        """Raise TimeoutError or BotFault if the bot has passed a limit."""
        if monotonic() - self._checked >= WATCH_INTERVAL:
            self._measure(list(self._family()))

    def overrun(self) -> str:
        """The limit that was passed, in words."""
        if self.spent > self.limit:
            return f"{self.limit:g} s of processor time"
        return f"{self._backstop:g} s on the clock"

    def _family(self) -> Iterator[int]:
        """The sandbox's processes, each before its children. Orphans stay inside it."""
        found = [self._root]
        for pid in found:
            yield pid
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())

    def _stop(self) -> list[int]:
        """Stop every process, going round again for any that was being born."""
        before = -1
        while before < len(self._stopped) <= self._sandbox.processes + OWN_PROCESSES:
            before = len(self._stopped)
            for pid in self._family():
                if pid != self._root and pid not in self._stopped:
                    _signal(pid, signal.SIGSTOP)
                    self._stopped.add(pid)
        return [self._root, *self._stopped]

    def _measure(self, family: list[int]) -> None:
        self.spent += thread_time() - self._ours
        ticks, threads, pages = _usage(family)
        if ticks < self._ticks:  # a child's time may have been on its way to its parent
            ticks, threads, pages = _usage(family)
        self.spent += max(0, ticks - self._ticks) / os.sysconf("SC_CLK_TCK")
        self._ticks, self._checked, self._ours = ticks, monotonic(), thread_time()
        limits = self._sandbox
        if threads > limits.processes + OWN_PROCESSES:
            raise BotFault("resources", f"had more than {limits.processes} processes and threads")
        if pages * os.sysconf("SC_PAGE_SIZE") > limits.memory << 20:
            raise BotFault("resources", f"used more than {limits.memory} MiB of memory")
        if self.spent > self.limit:
            raise TimeoutError


def _usage(family: list[int]) -> tuple[int, int, int]:
    """Some processes' clock ticks with those of their dead children, threads and resident pages."""
    ticks = threads = pages = 0
    for pid in family:
        if fields := _read(f"/proc/{pid}/stat").rpartition(b")")[2].split():
            ticks += sum(map(int, fields[11:15]))
            threads, pages = threads + int(fields[17]), pages + int(fields[21])
    return ticks, threads, pages


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""  # it has just exited


def _signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)
