"""Casualties: units with no hit points leave the board."""

from defilade.components.events import Killed
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.systems.effects import take_off


class Casualties(System):
    """Removes the dead, once the whole volley is over."""

    name = "casualties"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """They go in order of id."""
        for unit in sorted(world.index.dying):
            world.emit(Killed(unit, world.truth.units[unit].cell))
            take_off(world, unit)
