"""The bot that plans a turn when first asked, and then plays it out."""

from random import Random

from defilade.bots.deployment import deployment
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import assign_tasks
from defilade.bots.tactician.survey import Survey
from defilade.bots.tactician.turn import Turn
from defilade.components.orders import Order
from defilade.match import View

_BELIEF = (0.9, 0.9, 0.6)  # that an enemy is near its last sighting, by the rounds since


class TacticianBot:
    """Takes cover, flanks, lies low, keeps watch, spots, breaches walls and pursues goals."""

    doctrine = Doctrine()

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._forces: Forces | None = None
        self._turn: Turn | None = None
        self._round = -1

    def act(self, view: View) -> list[Order]:
        """The next step: early shots, moves, spotting, the other shots, then stances."""
        if not view.can_order:
            return []
        if self._round != view.round:
            self._forces = forces = self._forces or Forces(view)
            forces.look(view)
            self._round, self._turn = view.round, None
            if not view.round:
                draw, sheltered = Random(self._seed).random, forces.land.sheltered
                return deployment(view, lambda cell: 2 * draw() + sheltered(cell), 1)
            self._turn = self._plan(view, forces)
        return self._turn.act(view) if self._turn else []

    def _plan(self, view: View, forces: Forces) -> Turn:
        return quick_turn(view, forces, self.doctrine, self._seed)


def quick_turn(view: View, forces: Forces, doctrine: Doctrine, seed: int) -> Turn:
    """A turn planned a unit at a time, with each lost enemy put just out of sight."""
    forces.forget()
    for sighting in view.last_known if forces.fielded else ():
        age = view.round - sighting.round
        if age < len(_BELIEF) and (cell := forces.hiding_place(sighting.at)):
            forces.believe(forces.suspect(sighting, cell, _BELIEF[age]))
    tasks, doctrine = assign_tasks(view, forces, seed), doctrine.among(len(forces.field.alliances))
    return Turn(view, forces, tasks, Survey(view, forces, tasks, doctrine, seed).plan())
