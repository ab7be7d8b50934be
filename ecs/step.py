"""A step: the work that its systems pass along, and the record that listeners get."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from defilade.board import Cell
from defilade.components.base import Component
from defilade.components.events import Event
from defilade.components.orders import Order, Spot
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.burst import Detonation
from defilade.rules.attacks.impact import Impact
from defilade.rules.weapon import Weapon

# An entity, a type of component, and its value before and after. None: it has none.
Change = tuple[str, type[Component], Component | None, Component | None]


class PlannedAttack(Struct, gc=False):
    """An attack that is to be made. A plunge fills in two of the fields as it lands."""

    order: Order
    target: str | Cell
    weapon: Weapon
    limb: str | None
    leapt_from: Cell | None = None
    damage_bonus: int = 0
    spends: str | None = "action"  # or "secondary", or nothing for a reaction
    modifiers: Mapping[str, int] | None = None


class PlannedMove(Struct, gc=False):
    """A move that is to be made, and the attack that it leads to."""

    order: Order
    origin: Cell
    route: tuple[Cell, ...]
    attack: PlannedAttack | None = None


class RolledAttack(Struct, gc=False):
    """An attack that has been rolled, and has yet to do its damage."""

    aim: Aim
    impact: Impact
    damage: int
    attack: int
    burst: Detonation | None = None


class Agenda(Struct):
    """What a step has to do, so that its cost follows its orders and not the number of units.

    `kind` is "start", "orders", "end_turn" or "referee"; or "reaction", for a volley in the middle
    of another step.
    """

    kind: str
    orders: list[Any] = []
    moves: list[PlannedMove] = []
    stances: list[Order] = []
    spots: list[Spot] = []
    attacks: list[PlannedAttack] = []
    direct: list[RolledAttack] = []
    blasts: list[RolledAttack] = []
    turn_over: bool = False
    opening: bool = False  # round 1 is about to begin
    unsettled: bool = False  # a volley has been rolled, and its dead have yet to be removed


class Stage(Struct, frozen=True):
    """What one system changed and reported in a step."""

    system: str
    changes: list[Change]
    events: list[Event]


class Step(Struct, frozen=True):
    """A step that has happened. `side` was active, and `told` has each side's share of events."""

    kind: str
    side: str
    orders: list[Any]
    stages: list[Stage]
    told: dict[str, list[Event]]
