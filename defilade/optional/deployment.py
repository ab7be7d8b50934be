"""Deployment: before round 1, each side in turn places its units in their zones."""

from typing import Any

from defilade.board import Cell
from defilade.components import Reserve, Undeployed
from defilade.components.events import Event
from defilade.components.orders import Order
from defilade.ecs.extension import Extension
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.muster import set_down
from defilade.rules.refusals import IllegalOrder


class Deploy(Order, frozen=True):
    """Place a unit in a cell of its zone, before round 1."""

    spends = "move"
    while_deploying = True

    at: Cell

    def check(self, view: Any) -> None:
        """The cell must be in the zone, and free so far as the side knows."""
        waiting = view.component(self.unit, Undeployed)
        if waiting is None or view.round > 0:
            raise IllegalOrder("not_deploying")
        view.terrain_at(self.at)  # which refuses a cell off the board
        if self.at not in view.battlefield.zone[waiting.zone]:
            raise IllegalOrder("outside_zone")
        if fault := view.place_fault(self.unit, self.at):
            raise IllegalOrder(fault)

    def claimed_cell(self) -> Cell:
        """Its cell, which no other order of the step may name."""
        return self.at

    @classmethod
    def choices(cls, view: Any, unit: str) -> list[Order]:
        """One for each cell of the zone."""
        waiting = view.component(unit, Undeployed)
        cells = view.battlefield.zone[waiting.zone].cells if waiting else ()
        return [cls(unit, cell) for cell in cells]


class Deployed(Event, frozen=True):
    """A unit was placed before round 1."""

    unit: str
    at: Cell

    def sentence(self) -> str:
        """Who, and where."""
        return f"{self.unit} deploys at {self.at}"


class Deployment(System):
    """Places the units that are ordered to, and the rest as their side's turn ends."""

    name = "deployment"
    before = "movement"
    steps = ("orders", "end_turn")

    def run(self, world: World) -> None:
        """If an unseen enemy holds the cell, the unit takes the nearest free one."""
        clock = world.clock()
        placings: list[tuple[str, Cell | None]] = [(it.unit, it.at) for it in world.orders(Deploy)]
        if world.step.kind == "end_turn" and clock.round == 0:
            # Earlier sides too, since the referee may have given them more units.
            done = clock.order[: clock.order.index(clock.active) + 1]
            units = [unit for unit in world.truth.units.values() if unit.side in done]
            waiting = [it.id for it in units if world.find(it.id, Undeployed)]
            placings = [(name, None) for name in waiting if not world.find(name, Reserve)]
        for name, cell in placings:
            unit = world.truth.row(name)
            if set_down(world, unit, cell):
                world.emit(Deployed(name, unit.cell))
            else:
                world.set(name, Reserve(1))  # the board is full, so it waits


DEPLOYMENT = Extension("deployment", 1, orders=[Deploy], events=[Deployed], systems=[Deployment])
