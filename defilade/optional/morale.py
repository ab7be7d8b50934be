"""Morale: fire pins a unit down, and one that fails its test stays put or runs."""

from typing import Any

from defilade.board import Cell
from defilade.components import Morale
from defilade.components.base import Component
from defilade.components.events import Attacked, Event, TurnStarted, Wounded
from defilade.components.orders import Charge, FallBack, Move, Order, Plunge
from defilade.ecs.extension import Extension
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.rules.attacks.aim import EYES
from defilade.rules.refusals import IllegalOrder
from defilade.rules.shot import Shot


class Pins(Component, frozen=True):
    """How many pins a unit has."""

    audience = "watchers"

    count: int

    def mark(self) -> str:
        """A mark for each pin."""
        return "!" * self.count


class Shaken(Component, frozen=True):
    """The unit has failed its test, and may not move. If it is `broken`, it does nothing."""

    audience = "watchers"
    lifetime = "turn"

    broken: bool

    def mark(self) -> str:
        """Its state, in a word."""
        return "broken" if self.broken else "pinned"


class PinTaken(Event, frozen=True):
    """A unit took a pin, and now has `pins`."""

    audience = "watchers"

    unit: str
    pins: int

    def sentence(self) -> str:
        """Who, and how many."""
        return f"{self.unit} takes a pin, and has {self.pins}"


class MoraleTested(Event, frozen=True):
    """A unit with pins tested its morale. `outcome` is "rallied", "pinned" or "broken"."""

    audience = "watchers"

    unit: str
    d20: int
    need: int
    outcome: str

    def sentence(self) -> str:
        """The roll, and what came of it."""
        fate = {"rallied": "rallies", "pinned": "stays pinned", "broken": "breaks"}[self.outcome]
        return f"{self.unit} tests morale (d20 {self.d20}, needs {self.need}) and {fate}"


class Pinning(System):
    """Hands out pins: one to a unit for each attacker in a volley."""

    name = "pinning"
    after = "casualties"
    steps = EVERY_STEP
    hears_stopped = True  # the fire that kills a mover may wound others

    def run(self, world: World) -> None:
        """Pin the targets of the step's volley."""
        _pin(world)

    def on_enter(self, world: World, unit: str, cell: Cell) -> bool:
        """A mover that takes a pin stops."""
        return unit in _pin(world)


def _pin(world: World) -> list[str]:
    """Pin the units wounded or suppressed since the last call, and give their ids."""
    units, under_fire = world.truth.units, dict[tuple[str, str | None], None]()
    for event in world.unread(Pinning):
        if isinstance(event, Wounded) and event.damage:
            under_fire[event.unit, event.by] = None
        elif isinstance(event, Attacked) and event.unit and event.target:
            used = [it for it in units[event.unit].weapons if it.name == event.weapon]
            if used and "suppressing" in used[0].tags:
                under_fire[event.target, event.unit] = None
    for unit, _ in under_fire:
        pins = (world.find(unit, Pins) or Pins(0)).count + 1
        if not units[unit].hp:
            world.remove(unit, Pins)
        elif pins <= world.battlefield.rules.max_pins:
            world.set(unit, Pins(pins))
            world.emit(PinTaken(unit, pins))
    return [unit for unit, _ in under_fire]


class Rallying(System):
    """Tests the morale of the units with pins, as their turn starts."""

    name = "morale"
    after = "turn_start"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """They test in order of id."""
        _pin(world)  # for any attack that a house rule has made since the volley
        for turn in world.reported(TurnStarted):
            for name, pins in world.query(Pins):
                unit = world.truth.units[name]
                if unit.side == turn.side and unit.at is not None:
                    _test(world, name, pins.count, 2 * unit.hp <= unit.max_hp)


def _test(world: World, unit: str, pins: int, badly_hurt: bool) -> None:
    rules, morale = world.battlefield.rules, world.find(unit, Morale) or Morale(0)
    need = rules.morale_test - morale.bonus + rules.pin_morale_penalty * pins
    d20, broken = world.roll(unit, "morale", 20), pins >= rules.max_pins or badly_hurt
    if d20 >= need:
        world.remove(unit, Pins)
        world.emit(MoraleTested(unit, d20, need, "rallied"))
        return
    world.set(unit, Shaken(broken))
    world.emit(MoraleTested(unit, d20, need, "broken" if broken else "pinned"))
    if broken:
        world.move(unit)


def unsteady(shot: Shot) -> dict[str, int] | None:
    """Each pin spoils a unit's attacks."""
    pins = shot.component(shot.attacker.id, Pins)
    if pins is None or shot.rules is None or shot.weapon is EYES:
        return None
    return {"pinned": -shot.rules.pin_penalty * pins.count}


def stay_down(view: Any, order: Order) -> None:
    """A pinned unit may not move, and a broken one may do nothing."""
    shaken = view.component(order.unit, Shaken)
    if shaken and (shaken.broken or isinstance(order, Move | Charge | Plunge | FallBack)):
        raise IllegalOrder("broken" if shaken.broken else "pinned")


MORALE = Extension(
    "morale",
    1,
    components=[Pins, Shaken],
    events=[PinTaken, MoraleTested],
    systems=[Pinning, Rallying],
    modifiers=[unsteady],
    vetoes=[stay_down],
)
