"""A turn that is played a unit at a time, and planned again as it turns things up."""

from defilade.bots.search.beliefs import suppose
from defilade.bots.search.planner import Planner
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import assign_tasks
from defilade.bots.tactician.survey import Survey
from defilade.bots.tactician.turn import Script, Turn
from defilade.match import View

_GROUPS = 10  # a larger side goes several units at a time, so that its planning stays linear


class DeliberateTurn(Turn):
    """Each unit sees what the last one did."""

    careful = True

    def __init__(
        self, view: View, forces: Forces, doctrine: Doctrine, seed: int, breadth: int
    ) -> None:
        """Each unit weighs about `breadth` cells."""
        super().__init__(view, forces, assign_tasks(view, forces, seed), {})
        self.doctrine, self._seed, self._breadth = doctrine, seed, breadth
        self._settled: set[str] = set()
        self._facts: dict[str, int] = {}
        self._think()

    def _think(self) -> None:
        view, forces, breadth = self.view, self.forces, self._breadth
        survey = Survey(view, forces, self.tasks, self.doctrine, self._seed, breadth, breadth // 6)
        self.plan = Planner(survey, self._settled).plan(survey.caution)
        self._facts = {foe.id: foe.hp for foe in forces.enemies}

    def _think_again(self) -> None:
        """Plan afresh if an enemy has been hurt, found or lost."""
        view, forces = self.view, self.forces
        if self._facts != {foe.id: foe.hp for foe in forces.enemies}:
            if self._facts.keys() != forces.seen.keys():
                suppose(view, forces, self.doctrine.dread)
                self.tasks = assign_tasks(view, forces, self._seed)
            self._think()

    def script(self) -> Script:
        """Those that can shoot from where they are go first, and those with no shot last."""
        size = -(-len(self.plan) // _GROUPS)
        # A scout that could call down heavier fire than its own keeps its action for spotting.
        own = self.forces.own
        guns = max([it.menace for it in own if any(arm.indirect for arm in it.arms)], default=0)
        fired = {it.id for it in own if "recon" in it.unit.traits and 2 * it.menace <= guns}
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
