"""Where the enemies that a side has lost sight of may be by now."""

from defilade.bots.tactician.forces import Forces
from defilade.ecs.knowledge import Sighting
from defilade.match import View

_BELIEF = (0.95, 0.95, 0.8, 0.6, 0.45, 0.3)  # in a sighting, by the rounds since
_EARLY = 4  # the rounds in which enemies that have not been met are reckoned with
_LAIRS = 2  # the places, beside the likeliest, that each is feared from


def suppose(view: View, forces: Forces, dread: float) -> None:
    """Stand in for the enemies that the side does not see."""
    forces.forget()
    if forces.fielded:
        _lost(view, forces)
        field = forces.field  # the guess suits only two teams that want the same thing
        if len(field.alliances) == 2 and all(goal.kind == "hold" for goal in field.goals):
            _unmet(view, forces, dread)


def _unmet(view: View, forces: Forces, dread: float) -> None:
    """Early on, the enemy is taken to be as strong as the side, and as far on from the far edge."""
    grid, team = forces.land.grid, forces.fielded[0].team
    met = {name for name, it in forces.known.items() if it.team != team and name[0] != "@"}
    unmet = len(forces.fielded) - len(met.union([it.id for it in view.last_known]))
    sides = [side for side in forces.field.sides if forces.field.hostile(side, view.side)]
    for number, unit in enumerate(forces.fielded if sides and view.round <= _EARLY else ()):
        across = grid.width - 1 - unit.x, grid.height - 1 - unit.y
        if unmet > 0 and not forces.friends.within(across, unit.speed):
            unmet -= 1
            if cell := forces.hiding_place(across):
                guess = Sighting(f"@{number}", sides[0], cell, view.round)
                forces.believe(forces.suspect(guess, cell, dread))


def _lost(view: View, forces: Forces) -> None:
    """Put each lost enemy in the nearest cell that it could have reached unseen.

    The others that it could have reached are its `lairs`.
    """
    lost = [it for it in view.last_known if view.round - it.round < len(_BELIEF)]
    if not lost:
        return
    land, in_sight = forces.land, set(view.visible_cells())
    for sighting in lost:
        age, last = view.round - sighting.round, sighting.at
        foe = forces.suspect(sighting, last, _BELIEF[age])
        points = foe.speed * forces.field.rules.points_per_speed
        ways = land.ways(foe, points * max(1, age) * 2 // 3)
        cells = [at for at in ways.destinations() if at not in in_sight and forces.is_free(at)]
        cells.sort(key=ways.cost)
        watchers = forces.nearest(forces.friends, last, 12)
        if forces.is_free(last) and forces.unseen(watchers, last, True):
            cells.insert(0, last)  # it may only have gone to ground
        if cells:
            near = cells[: len(cells) * 2 // 3 + 1]
            foe.stand(cells[0])
            foe.lairs = near[:: -(len(near) // _LAIRS + 1)]
            forces.believe(foe)
