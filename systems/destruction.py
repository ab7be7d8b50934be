"""Terrain destruction: what has no durability left falls, and turns into what it becomes."""

from defilade.board import Cell
from defilade.components import Ground
from defilade.components.base import cell_entity
from defilade.components.events import Collapsed, TerrainDestroyed
from defilade.ecs.schedule import BROKEN, EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.terrain import destroy, wear
from defilade.effects.units import alert, wound
from defilade.rules.attacks.collapse import collapses, resilience
from defilade.rules.dice import Dice


class Destruction(System):
    """Runs collapse chains to their end, then changes the board."""

    name = "destruction"
    steps = (*EVERY_STEP, "reaction")
    _rare_work = BROKEN

    def run(self, world: World) -> None:
        """Cells are taken in reading order."""
        broken = world.truth.broken
        if not broken:
            return
        _collapse(world, [site for site, ground in broken if len(site) == 2 and not ground])
        for site, ground in sorted(broken, key=lambda each: (each[0][::-1], each[1])):
            if ground:
                _sink(world, (site[0], site[1]))
            else:
                destroy(world, site, world.truth.struck[site].terrain)


def _collapse(world: World, cells: list[Cell]) -> None:
    def roll(cell: Cell, dice: Dice) -> int:
        return dice.total(sum(world.roll_dice(cell_entity(cell), "collapse", dice)))

    for fall in collapses(world.truth, dict.fromkeys(cells, 0), roll):
        world.emit(Collapsed(fall.obstacle.at, fall.obstacle.terrain.name, fall.damage))
        for unit in fall.units:
            wound(world, unit.id, fall.damage, "collapse", toughness=resilience(unit))
            alert(world, unit)
        for obstacle, loss in fall.losses:
            wear(world, obstacle, loss)


def _sink(world: World, cell: Cell) -> None:
    truth, hill = world.truth, world.truth.field.hill
    height = truth.board.ground_at(cell) - 1
    world.set(cell_entity(cell), Ground(height, hill.durability))
    surface = truth.under_smoke(cell)
    if height == 0 and surface is hill:
        destroy(world, cell, hill)
    else:
        world.emit(TerrainDestroyed(cell, hill.name, surface.name, height))
