"""Systems, and the private copies of esper that run them.

esper keeps its world in module globals, with no lock. So each match gets a module of its own, made
by running esper's code again: matches, threads and a host's own esper then never meet.
"""

from collections.abc import Callable, Sequence
from functools import cache
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

import esper

from defilade.board import Cell

if TYPE_CHECKING:
    from defilade.ecs.world import World

POOL_SIZE = 64
EVERY_STEP = ("start", "orders", "end_turn", "referee")


class System(esper.Processor):
    """One stage of a step. It keeps no state, since every match shares it.

    `steps` lists the kinds of step that it runs in: "start", "orders", "end_turn", "referee". A
    house rule's system names the one that it runs `after` or `before`.
    """

    name: ClassVar[str]
    steps: ClassVar[tuple[str, ...]] = ("orders",)
    after: ClassVar[str | None] = None
    before: ClassVar[str | None] = None

    def run(self, world: "World") -> None:
        """Do the system's work, through `world` and never the global `esper` functions."""
        raise NotImplementedError

    def process(self, world: "World") -> None:
        """What esper calls."""
        if world.begin(self):
            self.run(world)


@cache
def _esper_code() -> CodeType:
    code: CodeType = esper.__spec__.loader.get_code("esper")  # type: ignore[union-attr]
    return code


class Schedule:
    """Systems in order, and a pool of emptied esper modules that already hold them.

    `survey` brings sight up to date after a house rule has moved units from the cells given.
    """

    __slots__ = ("_pool", "has_house_rules", "survey", "systems")

    def __init__(
        self, systems: Sequence[type[System]], survey: Callable[["World", dict[str, Cell]], None]
    ) -> None:
        self.survey = survey
        self.systems = tuple(system() for system in systems)
        self.has_house_rules = any(each.after or each.before for each in systems)
        self._pool: list[Any] = []

    def lend(self) -> Any:
        """An esper module with no entities."""
        try:
            return self._pool.pop()
        except IndexError:
            module: Any = ModuleType("esper")
            exec(_esper_code(), module.__dict__)
            for place, system in enumerate(self.systems):
                module.add_processor(system, priority=-place)
            return module

    def take_back(self, module: Any) -> None:
        """Empty a module that its match is done with."""
        module.clear_database()
        if len(self._pool) < POOL_SIZE:
            self._pool.append(module)
