"""What each side knows of its enemies."""

from defilade.board.grid import Cell
from defilade.components import Position, Sightings
from defilade.components.events import LostSight, Sensed, Sighted
from defilade.ecs.step import Change
from defilade.ecs.world import World
from defilade.rules.row import Row


def survey(world: World, moved_from: dict[str, Cell] | None = None) -> None:
    """Look again along every line that may have changed. Nobody looks until all are deployed.

    A unit that a house rule has moved out of sight was last seen in the cell that it `moved_from`.
    """
    truth = world.truth
    if not truth.troops.dirty or world.clock().round == 0:
        return
    sight = truth.sight()
    disturbed = sight.disturbed()
    unit: Row
    now: int
    bit: int
    for unit, now in sight.survey(disturbed, truth.teams):
        before = unit.seen
        for side, bit in truth.bits.items():
            if now & bit and not before & bit:
                _gain_sight(world, unit, side)
            elif before & bit and not now & bit:
                lose_sight(world, unit, side, (moved_from and moved_from.get(unit.id)) or unit.cell)
    hiding = [(unit.id, unit) for unit in disturbed if unit.gone_to_ground or unit.sensed_by]
    for _, unit in sorted(hiding) if hiding else ():
        _sense(world, unit, sight.sensing(unit))


def origins(changes: list[Change]) -> dict[str, Cell]:
    """The cell from which some writes took each unit."""
    found: dict[str, Cell] = {}
    for entity, _, old, _ in changes:
        if isinstance(old, Position):
            found.setdefault(entity, old.at)
    return found


def _gain_sight(world: World, unit: Row, side: str) -> None:
    last_seen = {name: last for name, last in (unit.last_seen or {}).items() if name != side}
    seen_by = tuple(sorted((*unit.seen_by, side))) if unit.seen_by else (side,)
    world.set(unit.id, Sightings(seen_by, unit.sensed_by, last_seen))
    world.emit(Sighted(side, unit.id, unit.cell))


def lose_sight(world: World, unit: Row, side: str, cell: Cell) -> None:
    """Note that a side last saw a unit in a cell."""
    seen_by = tuple([name for name in unit.seen_by if name != side])
    last_seen = {side: (cell[0], cell[1], world.clock().round)}
    if unit.last_seen:
        last_seen = dict(sorted((unit.last_seen | last_seen).items()))
    world.set(unit.id, Sightings(seen_by, unit.sensed_by, last_seen))
    world.emit(LostSight(side, unit.id, cell))


def _sense(world: World, unit: Row, sensing: list[Row]) -> None:
    truth, names = world.truth, tuple([other.id for other in sensing])
    if unit.sensed_by == names:
        return
    already = 0
    for name in unit.sensed_by:
        already |= truth.row(name).team
    world.set(unit.id, Sightings(unit.seen_by, names, unit.last_seen or {}))
    for side, bit in truth.bits.items():
        ours = tuple([other.id for other in sensing if other.team & bit])
        if ours and not already & bit:
            world.emit(Sensed(side, unit.id, ours))
