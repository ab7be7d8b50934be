"""The world that systems are handed: components, dice and events, one whole step at a time."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from defilade.board import Cell
from defilade.components import Facing, Health, Position, Profile, Rolls, Script
from defilade.components.base import MATCH
from defilade.components.events import Event
from defilade.ecs.codec import Codec
from defilade.ecs.dice import DICE_PER_HASH, KeyedDice
from defilade.ecs.index import Index
from defilade.ecs.schedule import Schedule, System
from defilade.ecs.step import Agenda, Stage
from defilade.ecs.store import Store
from defilade.rules.dice import Dice
from defilade.rules.unit import Unit

T = TypeVar("T")

_IDLE = Agenda("idle")


class World(Store):
    """One match's state.

    Read components with `get`, `find` and `query`, or whole units and terrain from `truth`. Write
    with `set` and `remove`. `step` is the step being run, and `events` what it has reported so far.
    """

    def __init__(self, schedule: Schedule, codec: Codec, index: Index, dice: KeyedDice) -> None:
        super().__init__(schedule, codec, index)
        self.dice = dice
        self.step = _IDLE
        self.recording = False
        self.events: list[Event] = []
        self.told: list[list[Event]] = []
        self.stages: list[Stage] = []
        self._system, self._first_change, self._first_event = "", 0, 0
        self._first_checked = 0
        self._rolled: dict[str, Rolls] = {}
        self._script: Script | None = None

    def fork(self, dice: KeyedDice) -> "World":
        """A world that shares this one's components until either writes."""
        other = World(self._schedule, self._codec, self.index.copy(), dice)
        self._copy_to(other)
        return other

    def run(self, step: Agenda, recording: bool = False) -> None:
        """Run every system once. If one raises, all that the step did is undone."""
        with self._lock:
            if self._running:
                raise RuntimeError("a step cannot be started from inside another")
            self._running, self.step, self.recording = True, step, recording
            self.events, self.stages, self._first_change, self._first_event = [], [], 0, 0
            self.told = [[] for _ in self.truth.field.sides]
            try:
                self._wake()
                self._script = self.find(MATCH, Script)
                self._esper.process(self)
                self._save_rolls()
            except BaseException:
                self._rolled, self._checking = {}, False
                self._roll_back()
                raise
            finally:
                self._running, self.step = False, _IDLE
            self._commit()

    def begin(self, system: System) -> bool:
        """Whether a system runs in this step. What a house rule's system writes is checked."""
        if self.step.kind not in system.steps:
            return False
        if self._checking:
            self._review()
        self._checking = self._schedule.has_house_rules and system.after is not system.before
        self._first_checked = len(self._journal)
        if self.recording:
            self._credit(system.name)
        return True

    def _review(self) -> None:
        """Check the units that a house rule's system has changed, and look for those it moved."""
        self._checking = False
        moved_from: dict[str, Cell] = {}
        for entity, kind, old, _ in self._journal[self._first_checked :]:
            if kind in (Position, Facing, Health):
                self._check_unit(self.truth.units[entity], kind, old)
            if isinstance(old, Position):
                moved_from.setdefault(entity, old.at)
        if moved_from:
            self._schedule.survey(self, moved_from)

    def _check_unit(self, unit: Unit, kind: type, old: Any) -> None:
        board, name = self.truth.board, unit.id
        if unit.hp > unit.max_hp:
            raise ValueError(f"{name!r} cannot have more than its {unit.max_hp} hit points")
        if unit.facing not in board.grid.facings:
            raise ValueError(f"{unit.facing!r} is not a facing on this grid")
        if unit.at is None:
            revived = kind is Health and unit.hp and old is not None and not old.hp
            if revived and not self.get(name, Profile).off_table:
                raise ValueError(f"{name!r} is dead: give it a Position too, to bring it back")
        elif kind is Position and (
            len(self.truth.troops.within(unit.at, 0)) > 1 or not board.passable(unit.at)
        ):
            raise ValueError(f"{name!r} is left in the cell {unit.at}, which is not free")

    def _credit(self, following: str) -> None:
        """Put down to the system that has just run all that has happened since it began."""
        changes, events = len(self._journal), len(self.events)
        if changes > self._first_change or events > self._first_event:
            stage = Stage(
                self._system, self._journal[self._first_change :], self.events[self._first_event :]
            )
            self.stages.append(stage)
            self._first_change, self._first_event = changes, events
        self._system = following

    def orders(self, kind: type[T]) -> list[T]:
        """The step's orders of one type."""
        return [order for order in self.step.orders if isinstance(order, kind)]

    def reported(self, kind: type[T]) -> list[T]:
        """The events of one type that the step has had so far."""
        return [event for event in self.events if isinstance(event, kind)]

    def roll(self, subject: str, purpose: str, sides: int) -> int:
        """Roll one die for an entity."""
        if self._checking and (type(sides) is not int or sides < 1):
            raise ValueError(f"a die has a whole number of sides, not {sides!r}")
        if self._script is not None and (face := self._loaded(purpose, sides)):
            return face
        return self._number(subject, purpose) % sides + 1

    def roll_dice(self, subject: str, purpose: str, dice: Dice) -> tuple[int, ...]:
        """Roll the dice of an expression. `dice.total(sum(faces))` is the result."""
        faces, number = [], 0
        for place in range(dice.count):
            if place % DICE_PER_HASH == 0:
                number = self._number(subject, purpose)
            number, face = divmod(number, dice.sides)
            faces.append((self._script and self._loaded(purpose, dice.sides)) or face + 1)
        return tuple(faces)

    def _number(self, subject: str, purpose: str) -> int:
        turn, rolls = self.index.clock.turn, self._rolled.get(subject)
        if rolls is None or rolls.turn != turn:
            saved = self.find(subject, Rolls)
            counts = dict(saved.counts) if saved is not None and saved.turn == turn else {}
            rolls = self._rolled[subject] = Rolls(turn, counts)
        index = rolls.counts.get(purpose, 0)
        rolls.counts[purpose] = index + 1
        return self.dice.number(turn, subject, purpose, index)

    def _loaded(self, purpose: str, sides: int) -> int | None:
        faces = self._script.faces if self._script else {}
        if not faces.get(purpose):
            return None
        face, *rest = faces[purpose]
        if face > sides:
            raise ValueError(f"the {purpose} die is loaded to show {face}, but is a d{sides}")
        self._script = Script({**faces, purpose: tuple(rest)})
        self.set(MATCH, self._script)
        return face

    def _save_rolls(self) -> None:
        if self._checking:
            self._review()
        if self.recording:
            self._credit("dice")
        for subject, rolls in self._rolled.items():
            self.set(subject, rolls)
        self._rolled = {}
        if self.recording:
            self._credit("")

    def emit(self, event: Event, sides: int | None = None) -> None:
        """Report an event to its audience, or to `sides`, which has a bit for each."""
        if self._checking:
            event = self._codec.checked(event)
        self.events.append(event)
        if sides is None:
            sides = self._audience(event)
        bit = 1
        for story in self.told:
            if sides & bit:
                story.append(self._blanked(event, bit) if event.mentions else event)
            bit <<= 1

    def emit_versions(self, event: Event, versions: Iterable[Event | None]) -> None:
        """Report an event of which each side, in scenario order, gets its own version or none."""
        self.events.append(event)
        for story, version in zip(self.told, versions, strict=True):
            if version is not None:
                story.append(version)

    def _audience(self, event: Any) -> int:
        truth, audience = self.truth, event.audience
        if audience == "watchers":
            return truth.troops.audience(event.unit)
        if audience == "owner":
            return truth.bits[getattr(event, "side", None) or truth.units[event.unit].side]
        return -1 if audience == "everyone" else 0

    def _blanked(self, event: Event, bit: int) -> Event:
        for field in event.mentions:
            unit = getattr(event, field)
            if unit is not None and not self.truth.troops.audience(unit) & bit:
                event = replace(event, **{field: None})
        return event
