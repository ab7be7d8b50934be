"""A bot's process as a plain subprocess, for systems with no fork.

Windows cannot poll a pipe, so each has a thread.
"""

import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from subprocess import PIPE, Popen
from threading import Event, Thread
from typing import IO, Literal

from defilade.bots.hosting.processes.process import CHUNK, BotProcess
from defilade.bots.hosting.python import repeatable_environment

_Source = Literal["output", "log", "exit", "written"]
_BACKLOG = 16  # chunks that are read ahead, after which the bot's writes block
_LAST_WORDS = 0.5  # seconds to wait for a dead bot's pipes, which a child may be holding open


class _Inbox:
    """What the threads have to report. Once it is closed, none of them waits for room."""

    def __init__(self) -> None:
        self.items: Queue[tuple[_Source, bytes]] = Queue(_BACKLOG)
        self.closed = Event()

    def put(self, source: _Source, content: bytes = b"") -> None:
        while not self.closed.is_set():
            with suppress(Full):
                self.items.put((source, content), timeout=_LAST_WORDS)
                return


class PortableProcess(BotProcess):
    """A command, or OSError. `stop`, or dropping this object, ends it but not its children."""

    def __init__(self, words: list[str], folder: str) -> None:
        super().__init__()
        process = Popen(
            words, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, env=repeatable_environment()
        )
        self.pid, self._inbox, self._writing = process.pid, _Inbox(), False
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._release = weakref.finalize(self, _release, process, self._inbox, self._outbox)
        readers = [
            _started(_read, process.stdout, "output", self._inbox),
            _started(_read, process.stderr, "log", self._inbox),
        ]
        _started(_write, process.stdin, self._outbox, self._inbox)
        _started(_report_exit, process, readers, self._inbox)

    def send(self, line: bytes, deadline: float) -> None:
        """Write a line, reading its output meanwhile."""
        self._writing = True
        self._outbox.put(line + b"\n")
        while self._writing and not self._ending:
            self._wait(deadline)

    def interrupt(self, deadline: float) -> None:
        """There is no signal to send."""

    def hang_up(self) -> None:
        """Close its standard input."""
        self._outbox.put(None)

    def stop(self) -> None:
        """End its process, and wait until it is gone."""
        self._release()
        while not self._inbox.items.empty():
            self._poll(0)

    def _poll(self, seconds: float) -> None:
        try:
            source, content = self._inbox.items.get(timeout=seconds)
        except Empty:
            return
        if source == "output":
            self._heard(content)
        elif source == "log":
            self.note(content)
        elif source == "exit":
            self._exited(int(content))
        else:
            self._writing = False


def _started(work: Callable[..., None], *args: object) -> Thread:
    thread = Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


def _read(pipe: IO[bytes], source: _Source, inbox: _Inbox) -> None:
    with pipe, suppress(OSError):
        while not inbox.closed.is_set() and (chunk := pipe.read(CHUNK)):
            inbox.put(source, chunk)


def _write(pipe: IO[bytes], outbox: "SimpleQueue[bytes | None]", inbox: _Inbox) -> None:
    with pipe:
        while (line := outbox.get()) is not None:
            with suppress(OSError):
                while line:
                    line = line[pipe.write(line) :]
            inbox.put("written")


def _report_exit(process: "Popen[bytes]", readers: list[Thread], inbox: _Inbox) -> None:
    status = process.wait()
    for reader in readers:
        reader.join(_LAST_WORDS)
    inbox.put("exit", str(status).encode())


def _release(process: "Popen[bytes]", inbox: _Inbox, outbox: "SimpleQueue[bytes | None]") -> None:
    process.kill()
    process.wait()
    inbox.closed.set()
    outbox.put(None)
