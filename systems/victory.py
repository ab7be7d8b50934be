"""Victory: a side wins when it alone is left."""

from defilade.components import Result
from defilade.components.base import MATCH
from defilade.components.events import Conceded, MatchEnded
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World


class Victory(System):
    """Ends the match when fewer than two sides are playing. TurnEnd ends it at the round limit."""

    name = "victory"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """If the active side is out and the match goes on, its turn is over."""
        left, step = playing(world), world.step
        if len(left) > 1:
            active = world.index.clock.active
            step.turn_over = step.kind == "end_turn" or (
                step.kind != "start" and active not in left
            )
            return
        conceded = world.reported(Conceded)
        end(world, left[0] if left else None, conceded[-1].manner if conceded else "elimination")


def playing(world: World) -> list[str]:
    """The sides that have units on the board and have not conceded, in scenario order."""
    present, standings = world.truth.troops.sides_present(), world.index.standings
    return [
        side
        for side, bit in world.truth.bits.items()
        if (present & bit or standings[side].unlocated) and not standings[side].conceded
    ]


def end(world: World, winner: str | None, reason: str) -> None:
    """End the match."""
    world.set(MATCH, Result(winner, reason))
    world.emit(MatchEnded(winner, reason))
