"""What a bot in a process of its own runs, and how it is started."""

import os
from typing import Any

from msgspec import Struct

from defilade.bots.faults import BotError
from defilade.bots.hosting.clocks import ProcessorClock, WallClock
from defilade.bots.hosting.processes.portable import PortableProcess
from defilade.bots.hosting.processes.process import BotProcess
from defilade.bots.hosting.processes.supervised import SupervisedProcess
from defilade.bots.hosting.python import import_path, python_running
from defilade.bots.hosting.sandbox import Sandbox, library_path, sandboxed

_CLASS_RUNNER = "defilade.bots.hosting.class_runner"


class Program(Struct, frozen=True):
    """A command's words or a `module:Class`, with the folder that it runs in.

    It may run in a `sandbox`, which lets it read what is `shown` less what is `hidden`. Or it may
    run behind a `wrapper`, in whose words `{folder}` stands for the first that is shown.
    """

    run: list[str] | str
    folder: str
    options: dict[str, Any] = {}
    sandbox: Sandbox | None = None
    wrapper: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()

    @property
    def is_class(self) -> bool:
        """Whether it is a Python class, and not a command."""
        return isinstance(self.run, str)

    @property
    def isolated(self) -> bool:
        """Whether it is kept from the rest of the machine."""
        return bool(self.sandbox or self.wrapper)

    def greeting(self) -> dict[str, Any]:
        """Its own part of the `start` message."""
        if not self.is_class:
            return {"options": self.options}
        return {"options": self.options, "class": self.run, "path": import_path(self.folder)}

    def start(self) -> tuple[BotProcess, WallClock]:
        """Its new process, and the clock that times it. BotError if it cannot be started."""
        forks = hasattr(os, "fork") and not os.environ.get("DEFILADE_NO_FORK")
        try:
            if forks or self.sandbox:
                forked = self.is_class and not self.isolated
                words = None if forked else self._words()
                process: BotProcess = SupervisedProcess(words, self.folder)
            else:
                process = PortableProcess(self._words(), self.folder)
        except OSError as error:
            cause = error.strerror or str(error)
            if cause == "Exec format error":
                cause = "it is not a program for this machine, and its first line has no #!"
            raise BotError(f"cannot start {self.run!r}: {cause}") from None
        if self.sandbox is None:
            return process, WallClock()
        clock = ProcessorClock(process.pid, self.sandbox)
        process.watch = clock.check
        return process, clock

    def _words(self) -> list[str]:
        words = self.run
        if isinstance(words, str):
            words = python_running(_CLASS_RUNNER, library_path() if self.sandbox else None)
        if self.sandbox:
            return sandboxed(self.sandbox, words, self.folder, self.shown, self.hidden)
        own = (*self.shown, self.folder)[0]
        return [*(word.replace("{folder}", own) for word in self.wrapper), *words]
