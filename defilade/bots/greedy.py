"""A bot that always takes the best expected damage, and otherwise walks toward the fight."""

from random import Random

from defilade.board import Cell
from defilade.components.orders import Attack, Move, Order
from defilade.match import View
from defilade.rules.refusals import IllegalOrder
from defilade.rules.unit import Unit


def best_attack(view: View, unit: Unit) -> Attack | None:
    """A unit's attack with the most expected damage, of those on enemies that the side sees."""
    seen = {enemy.id for enemy in view.enemies}
    attacks = [
        Attack(unit.id, target, weapon.name)
        for weapon in unit.weapons
        for target in view.targets(unit.id, weapon.name)
        if target in seen
    ]
    scored = [(view.odds(attack).expected, attack) for attack in attacks]
    worth, attack = max(scored, key=lambda entry: entry[0], default=(0, None))
    return attack if worth > 0 else None


def step_toward(view: View, unit: Unit, goal: Cell, taken: set[Cell]) -> Cell | None:
    """The free cell in a unit's reach that lies farthest along the way to a goal, or next to it."""
    free = set(view.reachable(unit.id)) - taken
    around = view.battlefield.board.grid.neighbours(goal)
    for end in (goal, *sorted(around, key=lambda cell: view.distance(unit.cell, cell))):
        try:
            cells = view.path(unit.id, end).cells
        except IllegalOrder:
            continue
        return next((cell for cell in reversed(cells) if cell in free), None)
    return None


class GreedyBot:
    """Units with nothing to attack advance; then every unit that can attacks."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._moved = self._attacked = 0

    def act(self, view: View) -> list[Order]:
        """One step of moves, then one of attacks."""
        if self._moved != view.round:
            self._moved = view.round
            if moves := self._advance(view):
                return moves
        if self._attacked == view.round:
            return []
        self._attacked = view.round
        return [attack for unit in view.units if (attack := best_attack(view, unit))]

    def _advance(self, view: View) -> list[Order]:
        moves: list[Order] = []
        taken: set[Cell] = set()
        for unit in view.units:
            armed = any(view.targets(unit.id, weapon.name) for weapon in unit.weapons)
            if (
                view.can_move(unit.id)
                and not armed
                and (cell := step_toward(view, unit, self._goal(view, unit), taken))
            ):
                taken.add(cell)
                moves.append(Move(unit.id, cell))
        return moves

    def _goal(self, view: View, unit: Unit) -> Cell:
        field = view.battlefield
        goals = [enemy.cell for enemy in view.enemies] or list(field.objectives)
        if not goals:
            return self._random.randrange(field.width), self._random.randrange(field.height)
        return min(goals, key=lambda goal: view.distance(unit.cell, goal))
