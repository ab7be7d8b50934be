"""A turn that is played a unit at a time, and planned again as it turns things up."""

from contextlib import suppress

from defilade.bots.search.beliefs import suppose
from defilade.bots.search.planner import Planner
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import assign_tasks
from defilade.bots.tactician.survey import Post, Survey
from defilade.bots.tactician.turn import Script, Turn
from defilade.components.orders import Attack
from defilade.match import View
from defilade.rules.refusals import IllegalOrder

_GROUPS = 10  # a larger side goes several units at a time, so that its planning stays linear


class DeliberateTurn(Turn):
    """A turn in which each unit sees what the last one did."""

    careful = True

    def __init__(
        self, view: View, forces: Forces, doctrine: Doctrine, seed: int, breadth: int
    ) -> None:
        """Each unit weighs about `breadth` cells."""
        super().__init__(view, forces, assign_tasks(view, forces, seed), {})
        self.doctrine, self._seed, self._breadth = doctrine, seed, breadth
        self._settled: set[str] = set()
        self._foes_hp: dict[str, int] = {}
        self._think()

    def _think(self) -> None:
        view, forces = self.view, self.forces
        survey = Survey(
            view, forces, self.tasks, self.doctrine, self._seed, self._breadth, thorough=True
        )
        self.plan = Planner(survey, self._settled).plan(survey.caution)
        self._foes_hp = {foe.id: foe.hp for foe in forces.enemies}
        for name, post in self.plan.items():
            if post.target in forces.seen and not post.charges and name not in self._settled:
                self._time_shot(forces.known[name], post)

    def _time_shot(self, unit: Fighter, post: Post) -> None:
        """Choose by the exact odds whether a unit shoots before its move or after it."""
        if post.cell == unit.cell or any(arm.weapon.blast for arm in unit.arms):
            return  # the odds of a blast are slow
        damage = {unit.cell: 0.0, post.cell: 0.0}
        for arm in unit.arms:
            with suppress(IllegalOrder):  # a house rule's veto
                attack = Attack(unit.id, post.target or "", arm.name)
                for cell, odds in self.view.odds_from(attack, damage).items():
                    damage[cell] = max(damage[cell], odds.expected)
        post.fires_first = 0 < damage[unit.cell] >= damage[post.cell]

    def _think_again(self) -> None:
        """Plan afresh if an enemy has been hurt, found or lost."""
        view, forces = self.view, self.forces
        if self._foes_hp != {foe.id: foe.hp for foe in forces.enemies}:
            if self._foes_hp.keys() != forces.seen.keys():
                suppose(view, forces, self.doctrine.dread)
                self.tasks = assign_tasks(view, forces, self._seed)
            self._think()

    def script(self) -> Script:
        """Those that can shoot from where they are go first, and those with no shot last."""
        size = -(-len(self.plan) // _GROUPS)
        # A scout that could call down heavier fire than its own keeps its action for spotting.
        own = self.forces.own
        guns = max([it.menace for it in own if it.indirect], default=0)
        fired = {it.id for it in own if it.spots and 2 * it.menace <= guns}
        scouts = set(fired)
        while waiting := [name for name in self.plan if name not in self._settled]:
            self._think_again()
            plan, seen = self.plan, self.forces.seen
            waiting = [name for name in waiting if name in plan]
            early = [name for name in waiting if plan[name].fires_first and name not in fired]
            if early:
                fired.update(early[:size])
                yield from self.fire(set(early[:size]))
                continue
            group = sorted(waiting, key=lambda name: -plan[name].fire)[:size]
            self._settled.update(group)
            yield [order for name in group if (order := self.move(self.forces.known[name]))]
            if seen.keys() == self.forces.seen.keys():
                yield from self.fire({name for name in group if plan[name].fire} - scouts)
        yield from self.after_moves()
