"""Playing a replay's orders again, to see that they still lead to what it records."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from defilade.bots.faults import raised, raised_at
from defilade.ecs.extension import Extension
from defilade.ecs.step import Step
from defilade.match import Match, to_plain
from defilade.replays.analysis.differences import (
    MAX_SHOWN,
    Difference,
    between_events,
    between_frames,
    between_states,
    describe_all,
)
from defilade.replays.analysis.interference import Intervened, describe, waiting
from defilade.replays.analysis.narration import counted
from defilade.replays.engine import offered_extensions, schedule_of
from defilade.replays.format.frames import Frame
from defilade.replays.format.header import encoding_of
from defilade.replays.format.reader import Reader, is_referees, is_snapshot, is_step
from defilade.replays.format.sink import encode
from defilade.replays.format.stream import Source, Stream
from defilade.replays.replay import Replay
from defilade.rules.refusals import IllegalOrder

_ORDERS = "@orders"
# The events that a Difference credits to the attacker.
_OF_ATTACKS = ("attacked", "cover_rolled", "struck", "scattered", "burst")


class Verdict(Struct, frozen=True):
    """What `verify` found. It is true if `ok`.

    `status` is "ok", "diverged", "incomplete", or "intact" for a fogged replay, which has no seed
    to play again with. A divergence is first seen at `step`; in its `changes`, `a` is what was
    recorded and `b` what happens now. `interventions` counts the referee's orders, of which `notes`
    tells the first few.
    """

    status: str
    steps: int
    complete: bool
    notes: list[str]
    step: int | None
    changes: list[Difference]
    interventions: int = 0

    @property
    def ok(self) -> bool:
        """Whether the file is whole, and nothing diverged."""
        return self.status in ("ok", "intact")

    def __bool__(self) -> bool:
        return self.ok

    @property
    def lines(self) -> list[str]:
        """The verdict for people."""
        steps = counted(self.steps, "step")
        summary = {
            "ok": f"ok, {steps}",
            "intact": f"intact, {steps}, not played again",
            "incomplete": f"incomplete, cut off after step {self.steps}",
            "diverged": f"diverged at step {self.step} of {self.steps}",
        }
        refereed = f", with {counted(self.interventions, 'order')} from a referee"
        changes = describe_all(self.changes, "recorded", "now")
        attackers = [it.unit for it in self.changes if it.component in _OF_ATTACKS and it.unit]
        hint = [f"see `explain --step {self.step} --unit {unit}`" for unit in attackers[:1]]
        opening = summary[self.status] + refereed * bool(self.interventions)
        return [opening, *self.notes, *changes, *hint]

    def to_dict(self) -> dict[str, Any]:
        """The verdict as JSON-ready data."""
        return {"ok": self.ok, **to_plain(self)}


class _Rerun:
    """A live match that follows a file's steps. If `forgetful`, it drops old events."""

    def __init__(self, reader: Reader, forgetful: bool) -> None:
        reader.require_extensions()
        self._reader, self._state, self._steps = reader, reader.start(), list[Step]()
        self._encoding = encoding_of(reader.scenario, reader.extensions)
        # Each live step is written and read back, so that both accounts of it have one form.
        header = self._encoding.header(0, [], {})
        self._echo = Reader(reader.name, encode(header), reader.extensions)
        self._schedule = schedule_of(reader.scenario, reader.extensions)
        self._forgetful = forgetful
        stories = reader.stories()
        self._follow(reader.match(self._state, 0, lambda: stories))

    def _follow(self, match: Match) -> None:
        self._match = match
        match.add_listener(self._steps.append)

    def opening(self) -> list[Difference]:
        """How the start differs from that of a new match."""
        reader = self._reader
        if reader.header.midway:
            return []
        try:
            fresh = Match(reader.scenario, self._match.seed, reader.extensions)
        except Exception as error:
            return [_failure(error)]
        return between_states(self._state, fresh.state()) or [
            each
            for side, told in reader.stories().items()
            for each in between_events(None, f"@told:{side}", told, fresh.view(side).events())
        ]

    def step(self, frame: Frame) -> list[Difference]:
        """How a step plays out differently."""
        try:
            if frame.kind == "end_turn":
                self._match.end_turn()
            elif frame.kind == "referee":
                self._match.referee(frame.orders)
            else:
                self._match.act(frame.orders)
            live = self._encoding.packer.step(self._steps.pop())
        except Exception as error:  # a refusal, or a fault in a house rule: both are divergences
            return [_failure(error)]
        again = self._echo.frame(encode(live), frame.number, self._state)
        return between_frames(frame, again, self._schedule)

    def snapshot(self, record: bytes, number: int) -> list[Difference]:
        """How a snapshot differs from the live match."""
        state = self._match.state()
        if self._forgetful:
            self._match.remove_listener(self._steps.append)
            self._follow(self._reader.match(state, number))
        return between_states(self._reader.snapshot(record, number), state)


def _failure(error: Exception) -> Difference:
    fault = raised(error) if isinstance(error, IllegalOrder) else raised_at(error)
    return Difference(None, _ORDERS, "outcome", None, "played", fault)


class _Interference:
    """The referee's part in a file, in bounded memory."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self.count, self._lines = reader, 0, list[str]()

    def take(self, record: bytes, number: int) -> None:
        for order in self._reader.referee_orders(record, number):
            self.count += 1
            if self.count <= MAX_SHOWN:
                self._lines.append(f"step {number}: {Intervened.by(order).sentence()}")

    def notes(self) -> list[str]:
        notes = []
        if self._reader.header.midway:
            notes.append("it begins in mid-match, so how it came to its start is not checked")
        if faces := waiting(self._reader.start()):
            notes.append(f"a referee had loaded the dice before it began: {describe(faces)}")
        more = self.count - MAX_SHOWN
        return [*notes, *self._lines, *[f"and {more} more from the referee"] * (more > 0)]


def _verdict(file: Stream | Replay, extensions: tuple[Extension, ...], forgetful: bool) -> Verdict:
    if isinstance(file, Replay):
        name, records = file.reader.name, file.records(-1)
    else:
        name, records = file.name, iter(file)
    reader = Reader(name, next(records), extensions)
    rerun = None if reader.seed is None else _Rerun(reader, forgetful)
    state, steps, step = reader.start(), 0, 0
    referee = _Interference(reader)
    found = rerun.opening() if rerun else []
    for record in records:
        steps += is_step(record)
        if not (is_step(record) or is_snapshot(record)):
            reader.change_types(record, steps)
            continue
        if is_referees(record):
            referee.take(record, steps)
        if found:  # the rest is still read, as damage matters more than a divergence
            continue
        if is_step(record):
            frame = reader.frame(record, steps, state)
            found = rerun.step(frame) if rerun else []
        elif rerun:
            found = rerun.snapshot(record, steps)
        else:
            found = between_states(reader.snapshot(record, steps), state)
        step = steps
    whole = "intact" if rerun is None else "ok"
    status = "diverged" if found else whole if file.complete else "incomplete"
    notes, first = reader.notes() + referee.notes(), step if found else None
    return Verdict(status, steps, file.complete, notes, first, found, referee.count)


def verify(source: Source | Replay, extensions: Iterable[Extension] = ()) -> Verdict:
    """Check every byte of a replay, play its orders again, and compare. Memory stays level.

    ReplayError if it is damaged, or needs an extension that is not given. A loaded Replay brings
    its own extensions.
    """
    given = tuple(offered_extensions(extensions).values())
    file = source if isinstance(source, Replay) else Stream(source)
    if isinstance(file, Replay):
        given = given or file.reader.extensions
    verdict = _verdict(file, given, forgetful=True)
    # A house order's check may read past events, so a refusal is tried again with them kept.
    if any(each.orders for each in given) and any(it.entity == _ORDERS for it in verdict.changes):
        return _verdict(file, given, forgetful=False)
    return verdict
