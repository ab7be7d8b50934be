"""Where the enemy probably is, and where each unit should be heading."""

from random import Random

from msgspec.structs import replace

from defilade.board import Cell
from defilade.bots.tactician.ground import Ground, menace
from defilade.match import View
from defilade.rules.unit import Unit

_MEMORY = 2  # the rounds for which a sighting is believed
_SLIP = 3  # how far from where it vanished an enemy is looked for
_PATROL = 4  # the rounds spent heading for one place when there is nothing to go on


def fielded(view: View) -> list[Unit]:
    """The side's units that are on the board."""
    return [unit for unit in view.units if unit.at is not None]


def suspects(view: View, ground: Ground) -> list[Unit]:
    """A stand-in for each enemy lately lost from sight, armed like a middling known unit."""
    own = fielded(view)
    models = sorted(view.enemies or own, key=menace)
    held = {unit.at for unit in (*own, *view.enemies)}
    found = []
    for seen in view.last_known if models else ():
        if view.round - seen.round > _MEMORY:
            continue
        model = models[(len(models) - 1) // 2]
        at = _hiding_place(ground, own, seen.at, model.tall, held)
        if at is not None:
            held.add(at)
            found.append(replace(model, id=seen.id, side=seen.side, at=at, hp=model.max_hp))
    return found


def _hiding_place(
    ground: Ground, watchers: list[Unit], last: Cell, tall: int, held: set[Cell | None]
) -> Cell | None:
    """The free cell nearest to where an enemy vanished that no watcher has a line to."""
    grid = ground.board.grid
    for cell in sorted(grid.disc(last, _SLIP), key=lambda cell: grid.separation(cell, last)):
        free = cell not in held and ground.board.passable(cell)
        if free and not any(ground.exposure(each.cell, each.tall, cell, tall) for each in watchers):
            return cell
    return None


def assign_goals(view: View, foes: list[Unit], seed: int) -> dict[str, Cell]:
    """The nearest unit makes for each objective, and the rest for the enemy or in support."""
    field, units = view.battlefield, fielded(view)
    distance = field.board.grid.distance
    claims = sorted(
        (distance(unit.cell, objective) / unit.speed, number, objective)
        for number, unit in enumerate(units)
        for objective in field.objectives
        if unit.speed
    )
    goals: dict[str, Cell] = {}
    claimed = set()
    for _, number, objective in claims:
        if units[number].id not in goals and objective not in claimed:
            claimed.add(objective)
            goals[units[number].id] = objective
    places = [foe.cell for foe in foes] or list(field.objectives) or [_patrol(view, seed)]
    for unit in units:
        if unit.id not in goals:
            goals[unit.id] = min([(distance(unit.cell, at), at) for at in places])[1]
    return goals


def _patrol(view: View, seed: int) -> Cell:
    random, field = Random(f"{seed}/{view.round // _PATROL}"), view.battlefield
    return random.randrange(field.width), random.randrange(field.height)
