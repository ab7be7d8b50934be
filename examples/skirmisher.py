"""A Python bot: each unit takes its best shot, then slips to the safest cell on its way.

From the top of the checkout:

    defilade play crossroads --bot examples.skirmisher:Skirmisher --bot random
"""

from random import Random

from defilade import Attack, Cell, Match, Move, Order, Unit, View, load_scenario
from defilade.bots import RandomBot, play


class Skirmisher:
    """It gives one order a step, so each choice sees what the last one did."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def act(self, view: View) -> list[Order]:
        for unit in view.units:
            if attack := self.best_shot(view, unit):
                return [attack]
        for unit in view.units:
            if cells := view.reachable(unit.id):
                some = self.random.sample(cells, min(12, len(cells)))
                return [Move(unit.id, min(some, key=lambda cell: self.cost(view, unit, cell)))]
        return []

    def best_shot(self, view: View, unit: Unit) -> Attack | None:
        targets = view.targets(unit.id)  # empty once the unit has acted
        shots = [Attack(unit.id, enemy.id) for enemy in view.enemies if enemy.id in targets]
        return max(shots, key=lambda shot: view.odds(shot).expected, default=None)

    def cost(self, view: View, unit: Unit, cell: Cell) -> float:
        threats = [view.threat(enemy.id, unit.id, at=cell) for enemy in view.enemies]
        danger = max((odds.expected for odds in threats if odds), default=0)
        goals = view.battlefield.objectives or [enemy.cell for enemy in view.enemies]
        return danger / 2 + min((view.distance(cell, goal) for goal in goals), default=0)


if __name__ == "__main__":
    match = Match(load_scenario("crossroads"), seed=1)
    play(match, {"red": Skirmisher(1), "blue": RandomBot(2)})
    print(match.result)
