"""Bots in processes of their own, held to time limits: commands, and Python classes."""

import json
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import msgspec
from msgspec import Struct

from defilade.bots.faults import BotError, BotFault
from defilade.bots.hosting import messages, questions
from defilade.bots.hosting.commands import missing_script
from defilade.bots.hosting.messages import Failed, OrdersReply, Ready, Said
from defilade.bots.hosting.processes.process import MAX_OUTPUT
from defilade.bots.hosting.program import Program
from defilade.match import View

MAX_SECONDS = 86_400
_GRACE = 1.0  # seconds in which to exit after a game, or to say where time ran out
_QUOTED = 80


class Limits(Struct, frozen=True):
    """The seconds that a bot has for all the steps of one turn, and for starting."""

    turn_time: float = 5.0
    startup_time: float = 10.0

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if not 0 < (seconds := getattr(self, name)) <= MAX_SECONDS:
                raise ValueError(
                    f"the {name.replace('_', ' ')} must be above 0 and at most "
                    f"{MAX_SECONDS:,} seconds, not {seconds}"
                )


class Conduct(Struct):
    """How a bot has behaved. `stray` counts its lines of output that were not messages."""

    startup: float = 0.0
    slowest_turn: float = 0.0
    stray: int = 0
    last_stray: str = ""
    unasked: int = 0  # messages left over at the end
    lingered: bool = False
    thinking: float = 0.0  # over all its turns


class ExternalBot:
    """A command or a class, playing one game in its own process. `echo` is given what it logs.

    A failure ends the process and raises BotFault. With no seed, a class is found but not made.
    """

    def __init__(
        self,
        program: Program,
        seed: int | None,
        limits: Limits,
        echo: Callable[[bytes], None] | None = None,
    ) -> None:
        self._program, self._limits = program, limits
        self._process, self._clock = program.start()
        self._process.echo = echo
        self._round, self._ended, self._cursor = -1, -1, 0
        self._closed, self.conduct = False, Conduct()
        start = {"type": "start", "protocol": messages.PROTOCOL, "seed": seed}
        start |= {"turn_time": limits.turn_time, **program.greeting()}
        self._clock.allow(limits.startup_time)
        try:
            with self._guard("was not ready within {}"), self._clock.running() as deadline:
                line = json.dumps(start).encode()  # msgspec refuses a path that is not UTF-8
                # An entrant must not be able to stop a tournament by claiming to be missing.
                believed = seed is None or not program.isolated
                reply = self._ask(line, deadline, questions_due=False, may_be_missing=believed)
                if not isinstance(reply, Ready):
                    raise _out_of_place(reply, "ready")
        except BotFault as fault:
            _blame_missing_script(program, fault.log)
            raise BotFault("start", fault.reason, fault.log, fault.place) from None
        self._briefing = messages.Briefing(reply)
        self.conduct.startup = self._clock.spent

    def act(self, view: View) -> list[Any]:
        """The bot's next step, as orders in their wire form."""
        if self._ended == view.round:
            return []
        if self._round != view.round:
            self._round, self._process.allowance = view.round, MAX_OUTPUT
            self._clock.allow(self._limits.turn_time)
        before = self._clock.spent
        request = {"type": "act", "time_left": round(self._clock.limit - before, 3)}
        request |= self._situation(view)
        try:
            with self._guard("took more than {} over a turn"), self._clock.running() as deadline:
                reply = self._converse(request, view, deadline)
        finally:
            self.conduct.thinking += self._clock.spent - before
        self.conduct.slowest_turn = max(self.conduct.slowest_turn, self._clock.spent)
        if reply.end_turn:
            self._ended = view.round
        return reply.orders if self._program.is_class else questions.orders_of(reply.orders, view)

    def finish(self, view: View | None = None) -> str:
        """Tell the bot how any game ended, give it a moment to exit, and `close` it."""
        if not self._closed:
            self._clock.allow(_GRACE)
            try:
                with self._clock.running() as deadline:
                    if view is not None:
                        events = view.events(self._cursor)
                        end = {"type": "end", "result": view.result, "events": events}
                        self._process.send(msgspec.json.encode(end), deadline)
                    self._process.hang_up()
                    while True:
                        self._hear(deadline)
                        self.conduct.unasked += 1
            except (TimeoutError, BotError) as ending:
                self.conduct.lingered = isinstance(ending, TimeoutError)
        return self.close()

    def close(self) -> str:
        """End the bot's processes. Gives the end of its log."""
        self._closed = True
        self._process.stop()
        return self._process.log

    def _situation(self, view: View) -> dict[str, Any]:
        since, self._cursor = self._cursor, view.cursor
        if self._program.is_class:
            return {"view": pickle.dumps(view)}
        return self._briefing.situation(view, since)

    def _converse(self, request: dict[str, Any], view: View, deadline: float) -> OrdersReply:
        def keep_time() -> None:
            self._clock.check()
            if monotonic() > deadline:
                raise TimeoutError

        session = questions.Session(view, keep_time)
        reply = self._ask(msgspec.json.encode(request), deadline)
        while isinstance(reply, dict):
            reply = self._ask(bytes(session.answer(reply)), deadline)
        if not isinstance(reply, OrdersReply):
            raise _out_of_place(reply, "orders")
        return reply

    def _ask(
        self, line: bytes, deadline: float, questions_due: bool = True, may_be_missing: bool = False
    ) -> Said:
        self._process.send(line, deadline)
        reply = self._hear(deadline, questions_due)
        if not isinstance(reply, Failed):
            return reply
        if not self._program.is_class:
            raise BotFault("crash", f"gave up: {reply.message}")
        self._process.await_exit(monotonic() + _GRACE)  # so that its files are flushed
        self._process.echo = None
        self._process.note(reply.traceback.encode())
        if reply.missing and may_be_missing:
            raise BotError(reply.message)
        raise BotFault("crash", reply.message, place=reply.place)

    def _hear(self, deadline: float, questions_due: bool = False) -> Said:
        while True:
            said = messages.read_message(line := self._process.receive(deadline))
            if said is not None and (questions_due or not isinstance(said, dict)):
                return said
            self._process.note(line + b"\n")
            if line.strip():
                self.conduct.stray += 1
                self.conduct.last_stray = line[:_QUOTED].decode(errors="replace")

    @contextmanager
    def _guard(self, lateness: str) -> Iterator[None]:
        """Close the bot if anything goes wrong, and put its log and any clue with the fault."""
        stray = self.conduct.stray
        try:
            yield
        except TimeoutError:
            lateness = lateness.format(self._clock.overrun())
            if self._program.is_class:
                if not self._program.isolated:
                    self._process.interrupt(monotonic() + _GRACE)
            elif unfinished := self._process.unfinished[:_QUOTED].decode(errors="replace"):
                lateness += f"; its output {unfinished!r} has no line feed"
            elif self.conduct.stray > stray:
                lateness += f"; its last line, {self.conduct.last_stray!r}, is not a message"
            raise BotFault("timeout", lateness, self.close()) from None
        except BotFault as fault:
            self._process.note(bytes(self._process.unfinished))
            raise BotFault(fault.kind, fault.reason, self.close(), fault.place) from None
        except BaseException:
            self.close()
            raise


def try_starting(program: Program, limits: Limits) -> BotFault | None:
    """The fault with which a bot would forfeit at its start. BotError if it is not there at all."""
    try:
        ExternalBot(program, None if program.is_class else 0, limits).close()
    except BotFault as fault:
        if program.sandbox and fault.log.startswith(("bwrap: ", "prlimit: ")):
            raise BotError(f"cannot start {program.run!r} in the sandbox: {fault.log}") from None
        return fault
    return None


def _blame_missing_script(program: Program, log: str) -> None:
    if isinstance(words := program.run, list) and (
        script := missing_script(words, program.folder, log)
    ):
        raise BotError(f"cannot start {words!r}: there is no {script} in {program.folder}")


def _out_of_place(message: Said, due: str) -> BotFault:
    kind = message["type"] if isinstance(message, dict) else message.__struct_config__.tag
    return BotFault("protocol", f"sent {kind!r} where {due!r} was due")
