"""What happens to terrain: wear, destruction and replacement."""

from defilade.board.grid import Cell, Site
from defilade.components import CoverObject, Ground, Smoke, Trail
from defilade.components.base import cell_entity, ends_of
from defilade.components.events import TerrainDamaged, TerrainDestroyed, TerrainSet
from defilade.ecs.world import World
from defilade.rules.terrain import Obstacle, Terrain


def _cover_object(terrain: Terrain, durability: int | None) -> CoverObject:
    return CoverObject(
        terrain.name, durability, terrain.hardness, terrain.energy_resistance, terrain.tags
    )


def wear(world: World, obstacle: Obstacle, loss: int) -> None:
    """Take durability from an obstacle. Destruction removes it at 0."""
    obstacle = world.truth.now(obstacle)
    if not loss or not obstacle.durability:
        return
    left, entity = max(0, obstacle.durability - loss), cell_entity(obstacle.site)
    if obstacle.ground:
        world.set(entity, Ground(world.truth.board.ground_at(obstacle.at), left))
    else:
        world.set(entity, _cover_object(obstacle.terrain, left))
    world.emit(TerrainDamaged(obstacle.at, obstacle.terrain.name, loss, left, obstacle.toward))


def _replace(world: World, site: Site, terrain: Terrain) -> None:
    world.set(cell_entity(site), _cover_object(terrain, terrain.durability))
    if len(site) == 2:
        forget_trail(world, site)


def destroy(world: World, site: Site, terrain: Terrain) -> None:
    """Turn the terrain of a cell or an edge into what it becomes."""
    truth, (at, toward) = world.truth, ends_of(site)
    _replace(world, site, truth.kinds[truth.field.kinds[terrain.becomes]])
    height = truth.board.ground_at(at)
    world.emit(TerrainDestroyed(at, terrain.name, terrain.becomes, height, toward))


def set_terrain(world: World, site: Site, terrain: Terrain) -> None:
    """Put new terrain in a cell or on an edge. An object takes the place of smoke."""
    if terrain.is_object:
        world.remove(cell_entity(site), Smoke)
    _replace(world, site, terrain)
    at, toward = ends_of(site)
    if TerrainSet in world.codec.types:  # unless a house rule has an event of that name
        world.emit(TerrainSet(at, terrain.name, toward))


def leave_wreck(world: World, cell: Cell) -> None:
    """Leave a wreck in an empty cell. No map lists one in advance: that would betray a vehicle."""
    if world.truth.board.passable(cell) and world.truth.unit_at(cell) is None:
        world.set_terrain(cell, "wreck")


def forget_trail(world: World, cell: Cell) -> None:
    """When the terrain under a unit changes, the new terrain conceals it, not its last path."""
    unit = world.truth.unit_at(cell)
    if unit is not None:
        world.remove(unit.id, Trail)
