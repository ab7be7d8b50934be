"""The world that systems are handed, which runs one whole step at a time."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from defilade.board.grid import Cell
from defilade.components import Component, Script
from defilade.components.base import MATCH, SIDE, side_entity
from defilade.components.events import Attacked
from defilade.components.orders import Order
from defilade.ecs.agenda import Agenda
from defilade.ecs.declaration import Lapse
from defilade.ecs.dice import KeyedDice
from defilade.ecs.reporting import Reporting
from defilade.ecs.schedule import BLASTS, BROKEN, STANCES
from defilade.ecs.step import Stage
from defilade.ecs.truth import Truth
from defilade.rules.battlefield import Battlefield
from defilade.rules.recruit import Recruit
from defilade.rules.row import Row

T = TypeVar("T")

MAX_DEPTH = 16  # moves within the hooks of moves

_IDLE = Agenda("idle")


class World(Reporting):
    """One match's state, and all that a system can do to it.

    `book` is the match's rulebook. It has the schedule, and carries out the actions below.
    """

    book: Any
    systems: dict[str, tuple[Any, ...]]  # these three are the book's, which every step reads
    lapses: dict[str, list[Lapse]]
    eventful: bool
    scenario: Any  # None in an imagined match
    step: Agenda
    stages: list[Stage]
    rolls_made: dict[str, int]  # how many rolls each unit has made in this step
    reactions: dict[str, int]  # and how many attacks systems have had it make
    depth: int
    system: str
    first_change: int
    first_event: int
    first_checked: int

    def __init__(self, book: Any, scenario: Any, dice: KeyedDice) -> None:
        self.book, self.scenario, self.dice, self.step = book, scenario, dice, _IDLE
        self.rolled, self.script, self.moving, self.system = {}, None, None, ""
        self.systems, self.lapses = book.schedule.by_step, book.codec.lapses
        self.eventful, self.stages = book.schedule.eventful, []
        self.rolls_made, self.reactions, self.events_read = {}, {}, {}

    def load(self, field: Battlefield, entities: Mapping[str, Sequence[Component]]) -> "World":
        """Fill a new world."""
        self.fill(self.book.codec, Truth(field, self.book.modifiers), entities)
        return self

    def fork(self, dice: KeyedDice) -> "World":
        """An independent copy."""
        world = World(self.book, self.scenario, dice)
        world.copy_from(self)
        return world

    def run(self, step: Agenda, recording: bool = False) -> None:
        """Run a step's systems. If one raises, all that the step did is undone."""
        if self.step is not _IDLE:
            raise RuntimeError("a step cannot be started from inside another")
        self.step, self.recording = step, recording
        self.events = []
        if not self.quiet:
            self.stages, self.told = [], [[] for _ in range(len(self.truth.bits))]
        if self.rolls_made or self.events_read or self.reactions:
            self.rolls_made, self.reactions, self.events_read = {}, {}, {}
        self.first_change = self.first_event = self.depth = 0
        self.script, field = self.find(MATCH, Script), self.truth.field
        try:
            systems: tuple[tuple[Any, ...], ...] = self.systems[step.kind]
            work: int
            for name, method, house, work in systems:
                if not work or work & self._rare_work():
                    self.hand_to(name, house)
                    method(self)
            self.hand_to("expiry", False)
            self.expire("step", None)
            self.hand_to("dice", False)
            if not self.quiet:  # a rollout saves them once, at its end
                self.save_rolls()
            self.hand_to("", False)
        except BaseException:
            self.rolled, self.checking, self.moving = {}, False, None
            self.truth.field = field  # without any terrain that the step brought in
            self.roll_back()
            raise
        finally:
            self.step = _IDLE
        self.commit()

    def _rare_work(self) -> int:
        work: int = STANCES if self.step.stances else 0
        work |= BLASTS if self.step.blasts else 0
        return work | BROKEN if self.truth.broken else work

    def hand_to(self, system: str, house: bool) -> None:
        """Let another system act: check what a house rule wrote, and record who did what."""
        if self.checking:
            self.checking = False
            self.book.actions.review(self, self.journal[self.first_checked :])
        if self.recording:
            changes, events = len(self.journal), len(self.events)
            if changes > self.first_change or events > self.first_event:
                done = self.journal[self.first_change :]
                self.stages.append(Stage(self.system, done, self.events[self.first_event :]))
                self.first_change, self.first_event = changes, events
        self.system, self.checking, self.first_checked = system, house, len(self.journal)

    def entering(self, unit: Row, cell: Cell) -> bool:
        """Tell the systems that a mover has entered a cell. True if one of them stops it."""
        system, stopped = self.system, False
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise RuntimeError(f"moves have set each other off more than {MAX_DEPTH} deep")
        for name, method, house, hears_stopped in self.book.schedule.on_enter:
            if hears_stopped or (unit.hp and unit.at == cell):
                self.hand_to(name, house)
                stopped = bool(method(self, unit.id, cell)) or stopped
                if self.truth.dying or self.truth.broken:
                    self.book.actions.settle(self)
        self.depth -= 1
        self.hand_to(system, False)
        return stopped

    def expire(self, lifetime: str, side: str | None) -> None:
        """End what has a lifetime: for all, or for the living units of a side and for that side."""
        lapses: list[Lapse] = self.lapses[lifetime]
        if not lapses:
            return
        bit: int = 0 if side is None else self.truth.bits[side]
        lapsing: int = 0
        for row in self.truth.troops.roster:
            lapsing |= row.lapsing
        for lapse in lapses:
            if lapse.bit & lapsing:
                self._end_in_rows(lapse, bit)
            elif not lapse.bit and self.in_use(lapse.kind):
                for name in sorted(self.holders[lapse.kind]):
                    if side is None or self._starts_turn(name, side):
                        self._end(lapse, name)

    def _end_in_rows(self, lapse: Lapse, bit: int) -> None:
        number: int
        for number in self.truth.by_name():
            row: Row = self.truth.troops.roster[number]
            if row.lapsing & lapse.bit and (not bit or (row.bit == bit and row.hp > 0)):
                self._end(lapse, row.id)

    def _end(self, lapse: Lapse, entity: str) -> None:
        if lapse.field is None:
            self.remove(entity, lapse.kind)
        else:
            self.set(entity, lapse.reset(self.get(entity, lapse.kind)))

    def _starts_turn(self, entity: str, side: str) -> bool:
        row: Row | None = self.truth.troops.get(entity)
        if row is not None:
            return row.hp > 0 and row.side == side
        if entity.startswith(SIDE):
            return entity == side_entity(side)
        playing = [it for it in self.clock().order if self.truth.present[self.truth.bits[it]]]
        return [side] == playing[:1]  # what has no side lasts until the next round

    def orders(self, kind: type[T]) -> list[T]:
        """The step's orders of one type."""
        return [order for order in self.step.orders if isinstance(order, kind)]

    @property
    def battlefield(self) -> Battlefield:
        """The rules, zones and goals, the scenario's `extra` x_ keys, and the map as it began."""
        return self.truth.field

    def extra(self, unit: str) -> dict[str, Any]:
        """A unit's x_ keys."""
        notes: dict[str, Any] = self.book.actions.extra(self, unit)
        return notes

    def hostile(self, unit: str, other: str) -> bool:
        """Whether two units are enemies."""
        return self.truth.row(unit).hostile(self.truth.row(other))

    def sight(self, unit: str, target: str) -> str:
        """How one unit sees another now: "easy", "difficult", "hidden" or "blocked"."""
        return self.truth.sight().of(self.truth.row(unit), self.truth.row(target))

    def attack(
        self,
        unit: str,
        target: str | Cell,
        weapon: str | None = None,
        modifiers: Mapping[str, int] | None = None,
        limb: str | None = None,
    ) -> list[Attacked]:
        """Have a unit attack now, at no cost but ammunition. Gives its rolls: none if it cannot."""
        rolls: list[Attacked] = self.book.act(self, "attack", unit, target, weapon, modifiers, limb)
        return rolls

    def move(self, unit: str, to: Sequence[int] | None = None) -> bool:
        """Have a unit make a free move now, or with no cell fall back. False if it cannot."""
        return bool(self.book.act(self, "move", unit, to))

    def fail(self, order: Order, reason: str) -> None:
        """Tell a side that an order came to nothing. Before `stance`, it is then not paid for."""
        self.book.act(self, "fail", order, reason)

    def set_terrain(
        self, cell: Sequence[int], kind: str, toward: Sequence[int] | None = None
    ) -> None:
        """Put a kind of terrain in a cell, or on its edge toward another."""
        self.book.act(self, "set_terrain", cell, kind, toward)

    def set_figures(self, unit: str, **figures: Any) -> None:
        """Change a unit's `speed`, `skill`, `traits` or any other field of its Profile."""
        self.book.actions.set_figures(self, unit, figures)

    def reinforce(self, recruit: Recruit | None = None, /, **fields: Any) -> None:
        """Bring in a Recruit, or the fields of a scenario's unit. IllegalOrder if it cannot be."""
        self.book.act(self, "reinforce", recruit, fields)

    def end_match(self, winner: str | None, reason: str) -> None:
        """End the match, unless it has ended: for a side and its allies, or as a draw."""
        self.book.act(self, "end_match", winner, reason)
