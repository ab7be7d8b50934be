"""The bottom of the ladder."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from defilade.bots.legal import allowed
from defilade.components.orders import Attack, Move, Order
from defilade.match import View

T = TypeVar("T")

_EXTRA = 0.2  # how often a unit that could also move or attack gives one of its extra orders


def _one_of(choices: Sequence[T], share: float) -> T:
    place: int = int(share * len(choices))
    return choices[place]


class RandomBot:
    """Each unit attacks, moves, or gives an order of a house rule or optional rule, at random."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._played = -1

    def act(self, view: View) -> list[Order]:
        """The whole turn, in one step."""
        if self._played == view.round or not view.can_order:
            return []
        self._played = view.round
        draw, taken, unusual = self._random.random, set(), False
        orders: list[Order] = []
        for unit in view.units:
            name = unit.id
            targets, cells = view.targets(name), view.reachable(name)
            extras = view.extra_orders(name)
            if extras and (not (targets or cells) or draw() < _EXTRA):
                orders.append(_one_of(extras, draw()))
                unusual = True
            elif targets and (draw() < 0.5 or not cells):
                orders.append(Attack(name, _one_of(targets, draw())))
            elif cells and (cell := _one_of(cells, draw())) not in taken:
                taken.add(cell)
                orders.append(Move(name, cell))
        return allowed(view, orders) if unusual else orders
