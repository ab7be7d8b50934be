"""Opening and shutting doors, and what each side has seen of them."""

from defilade.board.grid import Edge
from defilade.components import Door
from defilade.components.base import cell_entity, ends_of, site_of
from defilade.components.events import DoorSeen
from defilade.ecs.world import World
from defilade.rules.picture import Picture
from defilade.rules.terrain import MEDIUM


def door_state(picture: Picture, edge: Edge) -> str | None:
    """Whether a door is "open" or "shut". None if the edge holds no door."""
    (at, toward), struck, start = ends_of(edge), picture.struck.get(edge), picture.field.board
    number = start.kind_between(at, toward or at)
    kind = struck.terrain if struck else None if number is None else picture.kinds[number]
    if kind is None or "door" not in kind.tags:
        return None
    return "open" if picture.terrain_of(edge) is None else "shut"


def set_door(world: World, edge: Edge, is_open: bool) -> None:
    """Open or shut a door."""
    entity = cell_entity(edge)
    world.set(entity, Door(is_open, (world.find(entity, Door) or Door()).seen_open))
    _look_at(world, entity, world.get(entity, Door))


def look_at_doors(world: World) -> None:
    """Let each side learn of the doors that it has a line to."""
    for entity, door in world.query(Door):
        if len(door.seen_open) != (len(world.truth.bits) if door.open else 0):
            _look_at(world, entity, door)


def _look_at(world: World, entity: str, door: Door) -> None:
    truth, edge = world.truth, site_of(entity)
    at, toward, sight = (edge[0], edge[1]), (edge[2], edge[3]), truth.sight()
    watching = sight.sides_watching(at, MEDIUM) | sight.sides_watching(toward, MEDIUM)
    think_open = sum([truth.bits[side] for side in door.seen_open])
    mistaken = watching & (~think_open if door.open else think_open)
    if mistaken and door_state(truth, edge):
        seen_open = [side for side, bit in truth.bits.items() if (think_open ^ mistaken) & bit]
        world.set(entity, Door(door.open, tuple(seen_open)))
        world.emit(DoorSeen(at, toward, door.open), mistaken)
