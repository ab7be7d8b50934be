"""The bottom of the ladder."""

from random import Random

from defilade.components.orders import Attack, Move, Order
from defilade.match import View


class RandomBot:
    """Each unit attacks or moves, at random."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._played = 0

    def act(self, view: View) -> list[Order]:
        """The whole turn, in one step."""
        if self._played == view.round:
            return []
        self._played = view.round
        draw, taken = self._random.random, set()
        orders: list[Order] = []
        for unit in view.units:
            targets, cells = view.targets(unit.id), view.reachable(unit.id)
            if targets and (draw() < 0.5 or not cells):
                orders.append(Attack(unit.id, targets[int(draw() * len(targets))]))
            elif cells and (cell := cells[int(draw() * len(cells))]) not in taken:
                taken.add(cell)
                orders.append(Move(unit.id, cell))
        return orders
