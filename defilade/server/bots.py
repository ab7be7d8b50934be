"""Where bots think: in processes of their own, since a busy thread would hold the GIL."""

import asyncio
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen

from defilade.server.limits import Limits
from defilade.server.thinker import Task, Turn, think

# multiprocessing would run the host's main module again, and outlive a server that is killed.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; from defilade.server.thinker import serve; serve()"
)


class Worker:
    """One process, started when it is first needed and again after it has ended."""

    def __init__(self) -> None:
        self._process: Popen[bytes] | None = None
        self._late = False

    def ask(self, packed: bytes, seconds: float) -> Turn | None:
        """The turn, or None if the process cannot import the task. Out of time, it has no steps."""
        if self._process is None:
            command = [sys.executable, "-c", _PROGRAM, *sys.path]
            self._process = Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        process, self._late = self._process, False
        assert process.stdin and process.stdout
        timer = threading.Timer(seconds, self.kill)
        timer.start()
        try:
            pickle.dump(packed, process.stdin)
            process.stdin.flush()
            turn: Turn | None = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            if not self._late:
                raise ChildProcessError("a bots' process ended unexpectedly") from None
            return Turn([])
        finally:
            timer.cancel()
        return turn

    def kill(self) -> None:
        """Cut short the turn in hand."""
        self._late = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        """End the process."""
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()


class Pool:
    """The processes of one kind of bot, so that a quick bot never queues behind a slow one."""

    def __init__(self, limits: Limits) -> None:
        self._seconds = limits.bot_seconds
        self._threads = ThreadPoolExecutor(limits.bot_processes, "defilade-bot")
        self._workers = [Worker() for _ in range(limits.bot_processes)]
        self._free = self._workers.copy()

    async def turn(self, task: Task) -> Turn:
        """What the bot does with a turn."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._turn, task)

    def _turn(self, task: Task) -> Turn:
        # House rules that another process cannot import, a script's own, say, stay in this one.
        try:
            packed = pickle.dumps(task)
        except (pickle.PicklingError, AttributeError, TypeError):
            return think(task)
        worker = self._free.pop()
        try:
            return worker.ask(packed, self._seconds) or think(task)
        finally:
            self._free.append(worker)

    def close(self) -> None:
        """Stop thinking. A turn that is cut short is played when the server next starts."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()
