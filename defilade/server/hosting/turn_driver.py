"""What happens in a turn with no request: a bot plays it, or the clock runs out."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from time import time

from defilade.components.referee import Forfeit
from defilade.rules.refusals import IllegalOrder
from defilade.server.hosting.hosted_match import HostedMatch
from defilade.server.hosting.resources import Resources
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Needs, Record
from defilade.server.storage.timetable import LEASE_SECONDS, Timetable
from defilade.server.workers import jobs
from defilade.server.workers.recorded_match import Command

RETRY_SECONDS = (0.25, 60)  # the first and the longest wait after a failure
_RECOUNT_SECONDS = 60
_LOOK_SECONDS = 1  # between looks at what other processes have left
log = logging.getLogger(__name__)


class TurnDriver:
    """Runs the turns that fall due. `hosted` finds a match; `on_grace` hears of longer clocks."""

    def __init__(
        self,
        resources: Resources,
        hosted: Callable[[Record], HostedMatch],
        on_grace: Callable[[], None],
    ) -> None:
        self._resources, self._hosted, self._on_grace = resources, hosted, on_grace
        self._db = db = resources.store.db
        self._timetable = Timetable(db, resources.limits.grace_seconds)
        self._running: dict[tuple[int, int], tuple[Record, float]] = {}  # with each lease's end
        self._pauses: dict[int, float] = {}  # of the matches that are held up
        self._wake, self._next_look = asyncio.Event(), 0.0
        self._stranded, self._reported = set[Needs](), set[Needs]()
        self._count_stranded(db.run_now(self._timetable.needs))
        lacking = resources.installed.lacking
        self._note_grace(db.run_now(self._timetable.join, lacking, self._stranded))

    def _count_stranded(self, groups: list[tuple[Needs, int, str]]) -> None:
        self._counted, self._stranded_count = time(), 0
        for needs, count, example in groups:
            if lacking := self._resources.installed.lacking(needs):
                self._stranded_count += count
                if needs not in self._reported:
                    text = "stranded: %d open match(es), such as %s, for want of %s"
                    log.warning(text, count, example, " and ".join(lacking))
                self._reported.add(needs)
                self._stranded.add(needs)

    async def stranded(self) -> int:
        """How many open matches this server cannot play. Counting is slow, so it is cached."""
        if time() - self._counted > _RECOUNT_SECONDS:
            self._counted = time()
            self._count_stranded(await self._db.run(self._timetable.needs))
        return self._stranded_count

    def _note_grace(self, count: int) -> None:
        if count:
            log.warning("%d turn clock(s) that could not be played have been given grace", count)
            self._on_grace()

    async def run(self) -> None:
        """Until it is cancelled."""
        self._wake = asyncio.Event()  # an Event serves one loop only
        while True:
            self._wake.clear()
            self._next_look = time() + _LOOK_SECONDS
            try:
                self._next_look = min(self._next_look, await self._look())
            except Refusal:
                pass  # the database is down, and has said so in the log
            except Exception:
                log.exception("looking for clocks and bots failed")
            with suppress(TimeoutError):
                async with asyncio.timeout(self._next_look - time()):
                    await self._wake.wait()

    async def stop(self) -> None:
        """Cancel the running turns, and leave them due at once for another process."""
        dropped = [record for record, _ in self._running.values()]
        await self._resources.stop_tasks()
        if dropped:
            with suppress(Refusal):
                await self._db.run(self._timetable.put_off, dropped, time())

    async def _look(self) -> float:
        run, timetable = self._db.run, self._timetable
        self._note_grace(await run(timetable.attend, tuple(self._stranded)))
        soon, until = time() + LEASE_SECONDS / 2, time() + LEASE_SECONDS
        if ending := {key: record for key, (record, end) in self._running.items() if end < soon}:
            self._running |= {key: (record, until) for key, record in ending.items()}
            await run(timetable.put_off, ending.values(), until)
        records, again = await run(timetable.claim, tuple(self._stranded))
        for record in records:
            hosted = self._hosted(record)
            hosted.mark_stale()
            self._start_turn(hosted, record)
        return again

    def turn_began(self, hosted: HostedMatch) -> None:
        """This process has stored a new turn. If it is a bot's, it already has the lease."""
        record = hosted.record
        if record.progress.active in record.terms.bots:
            self._start_turn(hosted, record)
        elif record.deadline is not None and record.deadline < self._next_look:
            self._wake.set()

    def _start_turn(self, hosted: HostedMatch, record: Record) -> None:
        key = record.number, record.turn
        if hosted.lacking:  # another process may have what it needs
            self._stranded.add(record.terms.needs)
        elif key not in self._running:
            self._running[key] = record, time() + LEASE_SECONDS
            task = self._resources.spawn(self._run_turn(hosted, record))
            task.add_done_callback(lambda _: self._running.pop(key))

    async def _run_turn(self, hosted: HostedMatch, turn: Record) -> None:
        pause = self._pauses.pop(turn.number, RETRY_SECONDS[0])
        duty = _play_bot if turn.progress.active in turn.terms.bots else _run_clock
        try:
            again = await duty(hosted, turn.turn)
        except Exception as error:
            if isinstance(error, Refusal) and error.code == "unknown_match":
                return
            cause = None if isinstance(error, Refusal) else error
            log.error("match %s is held up for %s s: %r", turn.id, pause, error, exc_info=cause)
            again, self._pauses[turn.number] = time() + pause, min(2 * pause, RETRY_SECONDS[1])
        if again is not None:
            with suppress(Refusal):  # if this fails, the turn falls due when its lease ends
                await self._db.run(self._timetable.put_off, [turn], again)
            self._wake.set()


async def _play_bot(hosted: HostedMatch, turn: int) -> float | None:
    resources = hosted.resources
    # If the referee steps in, or another side resigns, the bot plays the turn again.
    while (record := await hosted.current()).turn == turn:
        side = record.progress.active_side
        bot, failure = record.terms.bots[side], None
        job = (resources.limits.bot_seconds, jobs.bot_turn, resources.installed.bots[bot])

        def unchanged(now: Record) -> bool:
            return now.version == record.version

        try:
            if record.progress.size > resources.limits.match_bytes:
                raise Refusal("match_too_long")
            command, failure = await hosted.runner.in_worker(f"bot {bot}", record, *job)
            played = await hosted.change(command, unchanged)
        except IllegalOrder as refusal:
            if refusal.code not in ("too_costly", "match_too_long"):
                raise
            log.warning("match %s: the bot %s loses its turn: %s", record.id, bot, refusal.code)
            resources.metrics.count("bot_timeout")
            played = await hosted.change(Command(side, end_turn=True), unchanged)
        if played:
            resources.metrics.count("bot_turn" if failure is None else "bot_failure")
            if failure is not None:
                log.error("the bot %s failed in match %s:\n%s", bot, record.id, failure)
    return None


async def _run_clock(hosted: HostedMatch, turn: int) -> float | None:
    """Time a turn out. Gives its deadline if that has not passed yet."""

    def overdue(now: Record) -> bool:
        return now.turn == turn and now.deadline is not None and now.deadline <= time()

    record = await hosted.current()
    side, command = record.progress.active_side, Command(record.progress.active_side, end_turn=True)
    if record.terms.on_timeout == "forfeit":
        command = Command(side, referee=[Forfeit(side, "out of time")])
    if record.turn == turn and await hosted.change(command, overdue):
        log.info("match %s: %r ran out of time", record.id, side)
        hosted.resources.metrics.count("turn_timeout")
    return hosted.record.deadline if hosted.record.turn == turn else None
