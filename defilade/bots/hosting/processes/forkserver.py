"""The process that starts bots and clears up after them, even if the referee is killed.

For each bot it forks a supervisor, which holds one end of a control socket. When the other end
closes or the bot exits, the supervisor ends all of the bot's processes and sends its exit status. A
byte on the control socket reaches the bot as SIGUSR1.
A Python class is run in a further fork, which is fresh and holds no match, yet has the engine
imported already.
"""

import ctypes
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from defilade.bots.hosting import class_runner

_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    """Serve requests, each a control socket and three streams, until standard input closes."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # supervisors need no waiting for
    gc.freeze()  # or each class would copy all of this memory as it exits
    requests = socket.socket(fileno=os.dup(0))
    while files := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            requests.close()
            _supervise(socket.socket(fileno=files[0]), files[1:])
            class_runner.main()
            return  # so that the class's process ends as any Python does
        for file in files:
            os.close(file)


def _supervise(control: socket.socket, streams: Sequence[int]) -> None:
    """Start a bot, wait for it and exit. It returns only in the fork that is to run a class."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":  # adopt orphans, so that leaving the process group is no escape
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        with control.makefile("rb") as lines:
            pid, wait = _start(json.loads(lines.readline()), streams)
    except (OSError, ValueError) as error:
        with suppress(OSError):
            control.sendall(f"{getattr(error, 'strerror', None) or error}\n".encode())
        os._exit(1)
    for stream in streams:
        os.close(stream)
    if not pid:
        control.close()
        return
    threading.Thread(target=_watch, args=(control, pid), daemon=True).start()
    with suppress(OSError):
        control.sendall(f"{pid}\n".encode())
    status = wait()
    _kill(-pid)
    _clear_orphans()
    with suppress(OSError):
        control.sendall(str(status).encode())
    os._exit(0)


def _start(request: dict[str, Any], streams: Sequence[int]) -> tuple[int, Callable[[], int]]:
    """The bot's process, which leads a group of its own, and how to wait for its exit status."""
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    if request["words"]:
        stdin, stdout, stderr = streams
        process = subprocess.Popen(
            request["words"], stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
        return process.pid, process.wait
    if not (pid := os.fork()):
        os.setsid()
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
    return pid, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _watch(control: socket.socket, pid: int) -> None:
    with suppress(OSError):
        while control.recv(1):
            _kill(pid, signal.SIGUSR1)
    _kill(pid)


def _kill(pid: int, how: int = signal.SIGKILL) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, how)


def _clear_orphans() -> None:
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    with suppress(OSError):  # only Linux keeps this list
        while orphans := [int(pid) for pid in children.read_text().split()]:
            for orphan in orphans:
                _kill(orphan)
                os.waitpid(orphan, 0)
