"""The work of a step, which its systems pass along."""

from collections.abc import Mapping
from typing import Any

from defilade.board.grid import Cell
from defilade.components.orders import Order, Spot
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.burst import Detonation
from defilade.rules.shot import Impact
from defilade.rules.weapon import Weapon


class PlannedAttack:
    """An attack that is to be made. A plunge fills in two of the fields as it lands."""

    order: Order
    unit: str
    target: str | Cell
    weapon: Weapon
    limb: str | None
    leapt_from: Cell | None
    damage_bonus: int
    spends: str | None  # "action", "secondary", or nothing for a reaction
    modifiers: Mapping[str, int] | None

    def __init__(self, order: Order, target: str | Cell, weapon: Weapon, limb: str | None) -> None:
        self.order, self.unit, self.target = order, order.unit, target
        self.weapon, self.limb, self.spends, self.damage_bonus = weapon, limb, "action", 0
        self.leapt_from = self.modifiers = None


class PlannedMove:
    """A move that is to be made, and the attack that it leads to."""

    order: Order
    origin: Cell
    route: tuple[Cell, ...]
    attack: PlannedAttack | None

    def __init__(
        self, order: Order, origin: Cell, route: tuple[Cell, ...], attack: PlannedAttack | None
    ) -> None:
        self.order, self.origin, self.route, self.attack = order, origin, route, attack


class RolledAttack:
    """An attack that has yet to do its damage. `number` counts its unit's rolls in the step."""

    aim: Aim
    impact: Impact
    damage: int
    number: int
    burst: Detonation | None

    def __init__(self, aim: Aim, impact: Impact, damage: int, number: int) -> None:
        self.aim, self.impact, self.damage, self.number = aim, impact, damage, number
        self.burst = None


class Agenda:
    """What a step has to do, so that its cost follows its orders and not the number of units.

    `kind` is "start", "orders", "end_turn" or "referee"; or "reaction", for a volley in the middle
    of another step.
    """

    kind: str
    orders: list[Any]
    moves: list[PlannedMove]
    stances: list[Order]
    spots: list[Spot]
    attacks: list[PlannedAttack]
    direct: list[RolledAttack]
    blasts: list[RolledAttack]
    turn_over: bool
    opening: bool  # round 1 is about to begin
    unsettled: bool  # a volley has been rolled, and its dead have yet to be removed

    def __init__(self, kind: str, orders: list[Any] | None = None) -> None:
        self.kind, self.orders = kind, [] if orders is None else orders
        self.moves, self.stances, self.spots = [], [], []
        self.attacks, self.direct, self.blasts = [], [], []
        self.turn_over = self.opening = self.unsettled = False
