"""Orders as numbers: one Discrete space for a scenario, and the mask of what is legal now."""

import numpy as np
from numpy.typing import NDArray

from defilade.arena.rl.encoding.numbering import PASS
from defilade.arena.rl.layout import FACINGS
from defilade.components.orders import (
    Attack,
    Charge,
    Face,
    FallBack,
    FormRing,
    GoToGround,
    Guard,
    Move,
    Order,
    Plunge,
    Spot,
)
from defilade.match import View
from defilade.rules.unit import Unit
from defilade.scenarios import Scenario

_STANCES = (GoToGround, FallBack, FormRing)
_STRIKES = (Attack, Charge, Plunge)


class Actions:
    """The numbering of one unit's orders. Number 0 passes to the next unit.

    Then come a move to each cell, the three stances, the eight facings, three orders on each unit
    (spot with the action, spot with the move, guard) and, for each place in a list of weapons, an
    attack, a charge and a plunge on each unit and an attack on each cell.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._width, self._cells = scenario.width, scenario.width * scenario.height
        self._slots = {unit.id: slot for slot, unit in enumerate(scenario.units)}
        self._stances = 1 + self._cells
        self._facings = self._stances + len(_STANCES)
        self._aids = self._facings + len(FACINGS)
        self._weapons = self._aids + 3 * len(self._slots)
        self._per_weapon = len(_STRIKES) * len(self._slots) + self._cells
        most = max([len(unit.weapons) for unit in scenario.units], default=0)
        self.size = self._weapons + most * self._per_weapon

    def legal(self, view: View, unit: str) -> dict[int, Order]:
        """Each order that a unit may be given now, by its number."""
        actor = view.unit(unit)
        orders = [*view.legal_orders(unit), *_demolitions(view, actor)]
        # A facing is free, so one that changes nothing would let an agent stall.
        idle = Face(unit, actor.facing)  # type: ignore[arg-type]
        numbered = [order for order in orders if _has_number(order) and order != idle]
        return {self._number(actor, order): order for order in numbered}

    def mask(self, legal: dict[int, Order] | None) -> NDArray[np.int8]:
        """1 for passing and for each legal order. With None, for a side that waits, all 0."""
        mask = np.zeros(self.size, np.int8)
        if legal is not None:
            mask[[PASS, *legal]] = 1
        return mask

    def _number(self, actor: Unit, order: Order) -> int:
        slots = self._slots
        match order:
            case Move(to=(x, y)):
                return 1 + y * self._width + x
            case Face():
                return self._facings + FACINGS.index(order.facing)
            case Spot():
                return self._aids + (order.using == "move") * len(slots) + slots[order.target]
            case Guard():
                return self._aids + 2 * len(slots) + slots[order.ward]
            case Attack() | Charge() | Plunge():
                place = [weapon.name for weapon in actor.weapons].index(str(order.weapon))
                first = self._weapons + place * self._per_weapon
                if isinstance(order.target, str):
                    return first + _STRIKES.index(type(order)) * len(slots) + slots[order.target]
                x, y = order.target
                return first + len(_STRIKES) * len(slots) + y * self._width + x
        return self._stances + _STANCES.index(type(order))


def _has_number(order: Order) -> bool:
    """The action space has a fixed size, so orders added since have no number."""
    if isinstance(order, GoToGround):
        return order.using == "move"
    return isinstance(order, (Move, Face, Spot, Guard, *_STANCES, *_STRIKES))


def _demolitions(view: View, unit: Unit) -> list[Order]:
    """The attacks on cells whose terrain can be destroyed, which `legal_orders` leaves out."""
    rules = view.battlefield.rules
    if unit.at is None or not rules.destruction or not view.can_act(unit.id):
        return []
    orders: list[Order] = []
    for weapon in unit.weapons:
        span = min(weapon.range or rules.reach_cells, rules.sight_limit)
        for cell in view.board.features(unit.at, span):
            attack = Attack(unit.id, cell, weapon.name)
            if view.terrain_at(cell).durability is not None and view.refusal(attack) is None:
                orders.append(attack)
    return orders
