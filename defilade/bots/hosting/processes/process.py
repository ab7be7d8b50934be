"""Lines to and from a bot's process, with no call that can wait past a deadline."""

import signal
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from defilade.bots.faults import BotFault

MAX_OUTPUT = 8 * 2**20  # bytes of standard output in one turn
LOG_TAIL = 4096
CHUNK = 2**16
CLEANUP_TIME = 5.0
WATCH_INTERVAL = 0.02


class BotProcess(ABC):
    """A running bot. Waiting raises TimeoutError at the deadline, and BotFault if it has failed."""

    pid: int

    def __init__(self) -> None:
        self._lines: deque[bytes] = deque()
        self._log, self._ending = b"", ""
        self.unfinished = bytearray()  # output since the last line feed
        self.allowance = MAX_OUTPUT
        self.echo: Callable[[bytes], None] | None = None  # is given the log as it grows
        self.watch: Callable[[], None] | None = None  # is called often during a wait, and may raise

    @property
    def log(self) -> str:
        """The end of its standard error, and of what `note` was given."""
        return self._log.decode(errors="replace")

    def note(self, text: bytes) -> None:
        """Add to the log."""
        self._log = (self._log + text[-LOG_TAIL:])[-LOG_TAIL:]
        if self.echo:
            self.echo(text)

    def receive(self, deadline: float) -> bytes:
        """The next line of its standard output."""
        while not self._lines:
            if self._ending:
                raise BotFault("crash", self._ending)
            self._wait(deadline)
        if monotonic() > deadline:
            raise TimeoutError
        return self._lines.popleft()

    def await_exit(self, deadline: float) -> None:
        """Go on reading its log until it exits or the deadline comes."""
        with suppress(OSError, BotFault):
            while not self._ending:
                self._wait(deadline)

    @abstractmethod
    def send(self, line: bytes, deadline: float) -> None:
        """Write a line. If the bot is gone, the next `receive` says how."""

    @abstractmethod
    def interrupt(self, deadline: float) -> None:
        """Have a class log where it has got to, if this system can."""

    @abstractmethod
    def hang_up(self) -> None:
        """Close its standard input."""

    @abstractmethod
    def stop(self) -> None:
        """End its processes, and wait until they are gone."""

    @abstractmethod
    def _poll(self, seconds: float) -> None:
        """Take in the next thing that it writes, or its exit, if that comes in time."""

    def _wait(self, deadline: float) -> None:
        if (left := deadline - monotonic()) <= 0:
            raise TimeoutError
        if self.watch:
            self.watch()
        self._poll(min(left, WATCH_INTERVAL) if self.watch else left)
        if self.allowance < 0:
            raise BotFault("flood", f"wrote more than {MAX_OUTPUT >> 20} MiB to standard output")

    def _heard(self, chunk: bytes) -> None:
        self.allowance -= len(chunk)
        self.unfinished += chunk
        if b"\n" in chunk:
            *lines, rest = bytes(self.unfinished).split(b"\n")
            self._lines += lines
            self.unfinished = bytearray(rest)

    def _exited(self, status: int | None) -> None:
        if status is None:
            self._ending = "was lost"
        elif status >= 0:
            self._ending = f"exited with status {status}"
        else:
            self._ending = f"was ended by signal {-status} ({signal.strsignal(-status)})"
