"""What each side knows of its enemies."""

from msgspec.structs import replace

from defilade.board import Cell
from defilade.components import Sightings
from defilade.components.events import LostSight, Sensed, Sighted
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World


class Reports(System):
    """Brings each side's knowledge up to date with all that the step has done."""

    name = "reports"
    steps = (*EVERY_STEP, "imagine")

    def run(self, world: World) -> None:
        """Shots, casualties and fallen walls all change who sees whom."""
        survey(world)


def survey(world: World, moved_from: dict[str, Cell] | None = None) -> None:
    """Look again along every line that may have changed.

    A unit that a house rule has moved out of sight was last seen in the cell that it `moved_from`.
    """
    truth = world.truth
    if not truth.troops.stirred_sides:
        return
    sight, bits = truth.sight(), truth.bits
    for unit, now in sight.survey(len(bits)):
        before, owner = truth.troops.audience(unit), bits[truth.units[unit].side]
        for side, bit in bits.items():
            if now & bit and not before & bit:
                _gain_sight(world, unit, side)
            elif before & bit and not (now | owner) & bit:
                cell = (moved_from or {}).get(unit) or truth.units[unit].cell
                lose_sight(world, unit, side, cell)
    contacts = sight.contacts()
    if contacts or world.index.sensed:
        for unit in sorted({*contacts, *world.index.sensed}):
            _sense(world, unit, tuple(contacts.get(unit, ())))


def _gain_sight(world: World, unit: str, side: str) -> None:
    known = world.get(unit, Sightings)
    last_seen = {name: last for name, last in known.last_seen.items() if name != side}
    world.set(unit, Sightings(tuple(sorted((*known.seen_by, side))), known.sensed_by, last_seen))
    world.emit(Sighted(side, unit, world.truth.units[unit].cell))


def lose_sight(world: World, unit: str, side: str, cell: Cell) -> None:
    """Note that a side last saw a unit in a cell."""
    known = world.get(unit, Sightings)
    seen_by = tuple([name for name in known.seen_by if name != side])
    last_seen = dict(sorted({**known.last_seen, side: (*cell, world.index.clock.round)}.items()))
    world.set(unit, Sightings(seen_by, known.sensed_by, last_seen))
    world.emit(LostSight(side, unit, cell))


def _sense(world: World, unit: str, sensing: tuple[str, ...]) -> None:
    known, units = world.get(unit, Sightings), world.truth.units
    if known.sensed_by == sensing:
        return
    world.set(unit, replace(known, sensed_by=sensing))
    for side in world.truth.field.sides:
        ours = tuple(each for each in sensing if units[each].side == side)
        if ours and not any(units[each].side == side for each in known.sensed_by):
            world.emit(Sensed(side, unit, ours))
