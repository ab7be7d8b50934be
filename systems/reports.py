"""Reports: each side's knowledge is brought up to date."""

from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.doors import look_at_doors
from defilade.effects.ending import end_if_alone
from defilade.effects.sightings import survey


class Reports(System):
    """Looks again, after all that the step has done."""

    name = "reports"
    steps = (*EVERY_STEP, "imagine")

    def run(self, world: World) -> None:
        """Shots, casualties and fallen walls all change who sees whom."""
        survey(world)
        if world.truth.boards:
            look_at_doors(world)
        if world.reactions:  # one may have come after Victory
            end_if_alone(world)
