"""Victory: a team wins when it alone is left."""

from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.ending import end_if_alone, turn_is_over


class Victory(System):
    """Ends the match when nobody has an enemy. TurnEnd ends it at the round limit."""

    name = "victory"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """If the active side is out and the match goes on, its turn is over."""
        end_if_alone(world)
        world.step.turn_over = world.result() is None and turn_is_over(world)
