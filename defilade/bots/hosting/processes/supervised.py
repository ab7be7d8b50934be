"""A bot's process as the fork server starts it: cheaply, and with nothing left behind."""

import atexit
import json
import os
import selectors
import socket
import subprocess
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress

from defilade.bots.hosting.processes.process import CHUNK, CLEANUP_TIME, BotProcess
from defilade.bots.hosting.python import python_running, repeatable_environment


class _ForkServer:
    """This process's line to its fork server, which is started when it is first needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[socket.socket, subprocess.Popen[bytes]] | None = None

    def hand(self, files: Sequence[int]) -> None:
        with self._lock:
            if self._running is not None:
                with suppress(OSError):
                    socket.send_fds(self._running[0], [b"."], files)
                    return
                self.close()
            ours, theirs = socket.socketpair()
            with theirs:
                process = subprocess.Popen(
                    python_running("defilade.bots.hosting.processes.forkserver"),
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    env=repeatable_environment(),
                    start_new_session=True,  # it must outlive a signal to our whole group
                )
            self._running = ours, process
            socket.send_fds(ours, [b"."], files)

    def close(self) -> None:
        if self._running is not None:
            (line, process), self._running = self._running, None
            line.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)


_FORK_SERVER = _ForkServer()
atexit.register(_FORK_SERVER.close)


class SupervisedProcess(BotProcess):
    """A command, or with None the class runner. OSError if it cannot be started.

    All its processes end on `stop`, when this object is dropped, or when this process dies.
    """

    def __init__(self, words: list[str] | None, folder: str) -> None:
        super().__init__()
        (stdin, self._input), (self._output, stdout), (self._errors, stderr) = (
            os.pipe() for _ in range(3)
        )
        self._open = {self._input, self._output, self._errors}
        try:
            self._control, self.pid = _launch(words, folder, (stdin, stdout, stderr))
        except BaseException:
            _close(self._open)
            raise
        finally:
            _close({stdin, stdout, stderr})
        self._release = weakref.finalize(self, _release, self._control, self._open)
        self._selector = selectors.PollSelector()
        for file in self._open:
            os.set_blocking(file, False)
        for source in (self._output, self._errors, self._control.fileno()):
            self._selector.register(source, selectors.EVENT_READ)

    def send(self, line: bytes, deadline: float) -> None:
        """Write a line, reading its output meanwhile."""
        rest = memoryview(line + b"\n")
        while not self._ending:
            try:
                rest = rest[os.write(self._input, rest) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                return
            if not rest:
                return
            self._selector.register(self._input, selectors.EVENT_WRITE)
            try:
                self._wait(deadline)
            finally:
                self._selector.unregister(self._input)

    def interrupt(self, deadline: float) -> None:
        """Send it SIGUSR1, and read its log until it exits."""
        with suppress(OSError):
            self._control.send(b".")
        self.await_exit(deadline)

    def hang_up(self) -> None:
        """Close its standard input."""
        self._open.remove(self._input)
        os.close(self._input)

    def stop(self) -> None:
        """End its processes, and wait until they are gone."""
        if self._release.alive:
            _end(self._control)
            self._read(self._errors)
            self._release()

    def _poll(self, seconds: float) -> None:
        ready = [key.fd for key, _ in self._selector.select(seconds)]
        # Its remaining output is read before its exit is handled.
        heard = [self._read(file) for file in (self._errors, self._output) if file in ready]
        if self._control.fileno() in ready and not any(heard):
            status = self._control.recv(100)
            self._exited(int(status) if status else None)

    def _read(self, file: int) -> bool:
        try:
            chunk = os.read(file, CHUNK)
        except BlockingIOError:
            return False
        if not chunk:
            with suppress(KeyError):
                self._selector.unregister(file)
        elif file == self._errors:
            self.note(chunk)
        else:
            self._heard(chunk)
        return bool(chunk)


def _launch(
    words: list[str] | None, folder: str, streams: Sequence[int]
) -> tuple[socket.socket, int]:
    """A new bot's control socket, which ends it when closed, and its process id."""
    request = {"words": words, "folder": folder, "environment": repeatable_environment()}
    control, theirs = socket.socketpair()
    with theirs:
        _FORK_SERVER.hand([theirs.fileno(), *streams])
    control.sendall(json.dumps(request).encode() + b"\n")
    with control.makefile("rb", buffering=0) as lines:
        answer = lines.readline().strip()  # the process id, or the reason why there is none
    if not answer.isdigit():
        control.close()
        raise OSError(answer.decode(errors="replace") or "the process that starts bots has died")
    return control, int(answer)


def _end(control: socket.socket) -> None:
    """Have the supervisor end the bot. It closes the control socket when that is done."""
    with suppress(OSError):
        control.settimeout(CLEANUP_TIME)
        control.shutdown(socket.SHUT_WR)
        while control.recv(100):
            pass


def _release(control: socket.socket, files: set[int]) -> None:
    _end(control)
    control.close()
    _close(files)


def _close(files: set[int]) -> None:
    while files:
        os.close(files.pop())
