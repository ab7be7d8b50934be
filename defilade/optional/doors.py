"""The orders that open and shut doors. A move opens those on its way by itself."""

from typing import Any, ClassVar

from defilade.board import Cell
from defilade.components.events import DoorSeen
from defilade.components.orders import Order
from defilade.ecs.extension import Extension
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.doors import door_state, set_door
from defilade.rules.refusals import IllegalOrder


class DoorOrder(Order, frozen=True):
    """An order for the door between a unit's cell and the one that it is `toward`."""

    spends = "nothing"
    leaves: ClassVar[str]  # the door "open" or "shut"

    toward: Cell

    def check_from(self, view: Any, at: Cell | None) -> None:
        """The door may be by where the unit stands, or by where its move ends."""
        start = view.unit(self.unit).at
        before, after = (cell and view.door(cell, self.toward) for cell in (start, at))
        if not (before or after):
            raise IllegalOrder("no_door")
        if before == self.leaves and at == start:
            raise IllegalOrder(f"already_{self.leaves}")

    @classmethod
    def choices(cls, view: Any, unit: str) -> list[Order]:
        """One for each door beside the unit."""
        at = view.unit(unit).at
        around = view.board.grid.neighbours(at) if at else []
        return [cls(unit, cell) for cell in around if view.door(at, cell)]


class Open(DoorOrder, frozen=True):
    """Open the door toward a neighbouring cell."""

    leaves = "open"


class Close(DoorOrder, frozen=True):
    """Shut the door toward a neighbouring cell."""

    leaves = "shut"


def _door(world: World, order: DoorOrder) -> tuple[int, ...] | None:
    at, grid = world.truth.units[order.unit].at, world.truth.board.grid
    edge = grid.edge(at, order.toward) if at and grid.share_side(at, order.toward) else None
    return edge if edge and door_state(world.truth, edge) else None


class DoorsFirst(System):
    """Carries out the door orders that are given before their unit's move."""

    name = "doors"
    before = "movement"

    def run(self, world: World) -> None:
        """This runs before moves, so that a unit may shut a door and then walk away."""
        moves, moved = {id(move.order) for move in world.step.moves}, set()
        for order in world.step.orders:
            if id(order) in moves:
                moved.add(order.unit)
            elif (
                isinstance(order, DoorOrder)
                and order.unit not in moved
                and (edge := _door(world, order))
            ):
                set_door(world, edge, order.leaves == "open")
                world.step.stances.remove(order)


class DoorsLast(System):
    """Carries out the other door orders, from where the moves have ended."""

    name = "doors_after_moves"
    after = "movement"

    def run(self, world: World) -> None:
        """This runs after moves, so that a unit may walk through a door and then shut it."""
        for order in [it for it in world.step.stances if isinstance(it, DoorOrder)]:
            if edge := _door(world, order):
                set_door(world, edge, order.leaves == "open")
            else:
                world.fail(order, "no_door")


DOORS = Extension(
    "doors", 1, orders=[Open, Close], events=[DoorSeen], systems=[DoorsFirst, DoorsLast]
)
