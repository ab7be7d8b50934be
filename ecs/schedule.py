"""Systems, and the order that they run in."""

from collections.abc import Sequence
from typing import Any, ClassVar

import esper

from defilade.board import Cell

EVERY_STEP = ("start", "orders", "end_turn", "referee")
STANCES, BLASTS, BROKEN = 1, 2, 4  # work that most steps do not have
_KINDS = (*EVERY_STEP, "imagine", "reaction")


class System(esper.Processor):
    """One stage of a step. It keeps no state, since every match shares it.

    `steps` lists the kinds of step that it runs in: "start", "orders", "end_turn", "referee". A
    house rule's system names the one that it runs `after` or `before`. With `hears_stopped`, its
    `on_enter` is called even if an earlier system has just killed the mover or moved it away.
    """

    name: ClassVar[str]
    steps: ClassVar[tuple[str, ...]] = ("orders",)
    after: ClassVar[str | None] = None
    before: ClassVar[str | None] = None
    hears_stopped: ClassVar[bool] = False
    _rare_work: ClassVar[int] = 0  # to save time, it is not called unless a step has this to do

    def run(self, world: Any) -> None:
        """Do the system's work, through the World and never the global `esper` functions."""

    def on_enter(self, world: Any, unit: str, cell: Cell) -> bool | None:
        """React to a unit that has entered a cell of its move. True stops it there."""
        return None

    def process(self, world: Any) -> None:
        """`run`, by esper's name for it."""
        self.run(world)


class Schedule:
    """Systems in order: each one's name, method, whether it is a house rule's, and rare work."""

    def __init__(self, systems: Sequence[type[System]], house: Sequence[type[System]]) -> None:
        self.systems = tuple(system() for system in systems)
        self.by_step = {
            kind: tuple(
                (each.name, each.run, type(each) in house, each._rare_work)
                for each in self.systems
                if kind in each.steps
            )
            for kind in _KINDS
        }
        self.on_enter = tuple(
            (each.name, each.on_enter, type(each) in house, each.hears_stopped)
            for each in self.systems
            if type(each).on_enter is not System.on_enter
        )
        self.eventful = bool(self.on_enter or house)  # a route may not stay as it was planned
        self.extended = any(each.after or each.before for each in systems)


def arranged(core: Sequence[type[System]], added: Sequence[type[System]]) -> list[type[System]]:
    """One list. Systems that name the same place run in the order that they were given."""
    systems = list(core)
    for system in added:
        names = [each.name for each in systems]
        anchor = system.after or system.before
        if system.name in names:
            raise ValueError(f"there is already a system named {system.name!r}")
        if anchor not in names:
            raise ValueError(
                f"{system.name!r} is placed by {anchor!r}, which is not one of {names}"
            )
        place = names.index(anchor) + (system.after is not None)
        while system.after and place < len(systems) and systems[place].after == anchor:
            place += 1
        systems.insert(place, system)
    return systems
