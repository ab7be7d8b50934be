"""Carrying out a plan, step by step."""

from collections.abc import Generator

from defilade.bots.legal import allowed
from defilade.bots.tactician import drills
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.fire import Volley
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import Task
from defilade.bots.tactician.stances import guards, stances
from defilade.bots.tactician.survey import Post
from defilade.components.orders import Charge, Move, Order
from defilade.match import View
from defilade.optional.goals import Exit

_RUSH_MARGIN = 1.2  # how much better than its post's shot a charge must be
_VOLLEYS = 3  # the steps over which fire is spread, so that less of it falls on the dead

Script = Generator[list[Order], None, None]


class Turn:
    """The steps of one turn. Each is made from the newest view.

    `worth` adds up what the attacks were expected to do, whatever the dice made of them.
    """

    careful = False  # if so, its volleys ask for exact odds, and only its plan orders charges

    def __init__(
        self, view: View, forces: Forces, tasks: dict[str, Task], plan: dict[str, Post]
    ) -> None:
        self.view, self.forces, self.tasks, self.plan = view, forces, tasks, plan
        self.worth, self._over = 0.0, False
        self._steps = self.script()

    def act(self, view: View) -> list[Order]:
        """The next step's orders, or none when the turn is done."""
        if self._over or not view.can_order:
            self._steps.close()  # or it would hold the turn, and its views, in a cycle
            return []
        self.view = view
        self.forces.look(view)
        for step in self._steps:
            if step and (orders := allowed(view, step)):
                return orders
        return []

    def script(self) -> Script:
        """Early shots, moves, and then the rest."""
        yield from self.fire({name for name, post in self.plan.items() if post.fires_first})
        yield [order for unit in self.forces.fielded if (order := self.move(unit))]
        yield from self.after_moves()

    def after_moves(self) -> Script:
        """Exits, doors and spotting, the shots that are left, and stances."""
        forces = self.forces
        if forces.field.goals:
            yield [Exit(unit.id) for unit in forces.fielded if self._leaves(unit)]
        if forces.field.doors:
            yield [it for unit in forces.fielded for it in drills.peeks(self.view, forces, unit)]
        scouts = [unit for unit in forces.fielded if unit.spots]
        yield [order for unit in scouts if (order := drills.spot(self.view, forces, unit))]
        if forces.blades:
            yield guards(self.view, forces, spare=False)
        yield from self.fire({unit.id for unit in forces.own})
        if forces.blades:
            yield guards(self.view, forces, spare=True)
        self._over = True
        yield [order for unit in forces.fielded for order in self._leftovers(unit)]

    def fire(self, names: set[str]) -> Script:
        """The attacks of some units."""
        for left in reversed(range(_VOLLEYS)):
            if not (names and (self.forces.enemies or self.view.contacts)):
                return
            volley = Volley(self.view, self.forces, self.careful, left > 0)
            attacks = volley.attacks(names, self.plan)
            self.worth += volley.worth
            names = volley.held
            yield attacks

    def move(self, unit: Fighter) -> Order | None:
        """A unit's move to its post, or a charge or a retreat in its place."""
        view, forces, post = self.view, self.forces, self.plan.get(unit.id)
        if post is None or not view.can_move(unit.id):
            return None
        if post.charges and post.target:
            self.worth += post.fire
            return Charge(unit.id, post.target, unit.arms[0].name, to=post.cell)
        free = unit.brawls and not post.holds and self.tasks[unit.id].kind != "exit"
        to_beat = post.fire * _RUSH_MARGIN
        if free and (rush := drills.rush(view, forces, unit, to_beat, not self.careful)):
            self.worth += rush[1]
            return rush[0]
        if post.cell == unit.cell:
            return None
        return drills.retreat(view, forces, unit, post) or Move(unit.id, post.cell)

    def _leaves(self, unit: Fighter) -> bool:
        task = self.tasks.get(unit.id)
        return bool(task and task.kind == "exit" and task.zone and unit.cell in task.zone)

    def _leftovers(self, unit: Fighter) -> list[Order]:
        view, forces = self.view, self.forces
        task = self.tasks.get(unit.id) or Task("fight", unit.cell)  # a reinforcement has none yet
        if not (unit.unit.aware or forces.enemies or task.goal != unit.cell):
            return []  # a sentry, with nothing to rouse it
        acts, orders = view.can_act(unit.id), list[Order]()
        if acts and (attack := drills.breach(view, forces, unit, task, self.plan.get(unit.id))):
            acts, orders = False, [attack]
        if forces.field.doors and not orders:
            orders += drills.shut_out(view, forces, unit)
        return orders + stances(view, forces, unit, task.goal, acts)
