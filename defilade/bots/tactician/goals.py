"""Where each unit should be heading, and in how much haste."""

from random import Random
from typing import Literal

from msgspec import Struct

from defilade.board import Cell
from defilade.bots.landmarks import heart, landmarks, standing
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.forces import Forces
from defilade.match import View
from defilade.optional.goals import Exited
from defilade.rules.mission import Goal, Zone

_PATROL = 4  # the rounds spent heading for one place when there is nothing to go on
_WATCHFUL = 0.3  # the haste of a unit whose side wins by waiting


class Task(Struct, frozen=True):
    """A unit's job. `haste` multiplies the worth of getting there."""

    kind: Literal["fight", "hold", "exit", "demolish"]
    goal: Cell
    zone: Zone | None = None  # where the job is done, if not round the goal
    haste: float = 1.0
    home: Cell | None = None  # the objective that a fighting unit should not stray far from


def assign_tasks(view: View, forces: Forces, seed: int) -> dict[str, Task]:
    """Goals come first. Then the nearest unit makes for each objective, and the rest fight."""
    field, tasks = view.battlefield, dict[str, Task]()
    movers = [unit for unit in forces.fielded if unit.speed]
    ours = [goal for goal in field.goals if not field.hostile(goal.side, view.side)]
    for goal in ours:
        if goal.kind == "exit":
            tasks = _runners(view, forces, goal) | tasks
        for cell in standing(view, goal):
            _claim(tasks, movers, forces, [Task("demolish", cell, haste=2.0)], len(movers))
    for name in dict.fromkeys(goal.zone for goal in field.goals if goal.kind == "hold"):
        zone = field.zone[name or ""]
        holding = Task("hold", heart(field, zone), zone, 1.5)
        _claim(tasks, movers, forces, [holding], (len(movers) + 1) // 2)
    _claim(tasks, movers, forces, [Task("hold", cell) for cell in field.objectives], 1)
    homes = [task.goal for task in tasks.values() if task.kind == "hold"]
    waits = any(goal.kind == "survive" for goal in ours)
    hunted = {name for goal in ours if goal.kind == "destroy" for name in goal.units}
    quarry = [foe.cell for foe in forces.foes.roster if foe.id in hunted] if hunted else []
    for unit in forces.fielded:
        if unit.id not in tasks:
            goal_cell = _prey(view, forces, unit, quarry, waits, seed)
            home = _nearest(forces, unit.cell, homes) if homes else None
            tasks[unit.id] = Task("fight", goal_cell, None, _WATCHFUL if waits else 1.0, home)
    return tasks


def _claim(
    tasks: dict[str, Task], units: list[Fighter], forces: Forces, jobs: list[Task], each: int
) -> None:
    """Give every job to the free units that are soonest there, `each` of them to a job."""
    distance, left = forces.land.apart, [each] * len(jobs)
    claims = [
        (distance(unit.cell, job.goal) / unit.speed, number, place)
        for number, unit in enumerate(units)
        for place, job in enumerate(jobs)
    ]
    for _, number, place in sorted(claims):
        if left[place] and units[number].id not in tasks:
            tasks[units[number].id] = jobs[place]
            left[place] -= 1


def _runners(view: View, forces: Forces, goal: Goal) -> dict[str, Task]:
    """Those that make for an exit, the faster as time runs out. None if too few are left."""
    field, zone = view.battlefield, view.battlefield.zone[goal.zone or ""]
    gone = {it.unit for it in view.events() if type(it) is Exited and it.at in zone}
    able = gone | {unit.id for unit in (*view.units, *view.allies, *view.reserves)}
    if len(able) < goal.count or not (view.allies or able.issuperset(goal.units)):
        return {}
    deadline = min([field.rounds, *[it.rounds for it in field.goals if it.kind == "survive"]])
    cell, tasks = heart(field, zone), {}
    for unit in forces.fielded:
        if unit.speed and (unit.id in goal.units or goal.count > len(goal.units)):
            walk = forces.land.walks_to(cell, unit, [unit.cell])[0]
            pace = min(1.0, walk / unit.speed / max(1, deadline - view.round))
            tasks[unit.id] = Task("exit", cell, zone, 1.5 + 12 * pace * pace)
    return tasks


def _prey(
    view: View, forces: Forces, unit: Fighter, quarry: list[Cell], waits: bool, seed: int
) -> Cell:
    """The nearest enemy, or the best guess at where to meet one."""
    field = view.battlefield
    if quarry:
        return _nearest(forces, unit.cell, quarry)
    if foes := forces.nearest(forces.foes, unit.cell, 1):
        return foes[0].cell
    if waits and not view.last_known:
        return unit.cell
    if places := landmarks(field):
        return _nearest(forces, unit.cell, places)
    random = Random(f"{seed}/{view.round // _PATROL}")
    return random.randrange(field.width), random.randrange(field.height)


def _nearest(forces: Forces, cell: Cell, places: list[Cell]) -> Cell:
    separation = forces.land.grid.separation
    return min([(separation(cell, at), at) for at in places])[1]
