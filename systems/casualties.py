"""Casualties: units with no hit points leave the board."""

from defilade.components.events import Killed
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.terrain import leave_wreck
from defilade.effects.units import take_off


class Casualties(System):
    """Removes the dead, once the whole volley is over."""

    name = "casualties"
    steps = (*EVERY_STEP, "reaction")

    def run(self, world: World) -> None:
        """They go in order of id. A vehicle leaves its wreck."""
        world.step.unsettled = False
        for name in sorted(world.truth.dying) if world.truth.dying else ():
            unit = world.truth.row(name)
            world.emit(Killed(name, unit.cell))
            take_off(world, unit)
            if unit.vehicle and not unit.altitude:
                leave_wreck(world, unit.cell)
