"""Who is still playing, and how turns, rounds and the match end."""

from defilade.components import Result
from defilade.components.base import MATCH
from defilade.components.events import Conceded, MatchEnded
from defilade.ecs.world import World


def turn_is_over(world: World) -> bool:
    """Whether this step ends the active side's turn, as it does if that side is out."""
    if world.step.kind == "end_turn":
        return True
    active: int = world.truth.bits[world.clock().active]
    return not active & world.truth.playing and world.step.kind != "start"


def first_to_play(world: World, sides: int, after: str | None) -> str | None:
    """The first of some sides in the order of play, or the first that comes after another."""
    order: tuple[str, ...] = world.clock().order
    for side in order:
        bit: int = world.truth.bits[side]
        if after is None and bit & sides:
            return side
        after = None if side == after else after
    return None


def at_war(world: World) -> bool:
    """Whether the sides that are playing have an enemy."""
    team: int
    for team in world.truth.teams:
        if team & world.truth.playing:
            return world.truth.playing & ~team != 0
    return False


def end(world: World, team: int, reason: str) -> None:
    """End the match for a team, or with 0 as a draw. The first ending stands."""
    if world.result() is None:
        members = [side for side, bit in world.truth.bits.items() if bit & team]
        winners = [side for side in members if not world.standing(side).conceded] or members
        winner, allies = winners[0] if winners else None, tuple(winners[1:])
        world.set(MATCH, Result(winner, reason, allies))
        world.emit(MatchEnded(winner, reason, allies))


def teams_left(world: World) -> list[int]:
    """The teams that have a side playing."""
    return [team for team in world.truth.teams if team & world.truth.playing]


def end_if_alone(world: World) -> None:
    """End the match if the sides that are left have no enemy."""
    if not at_war(world):
        conceded = world.reported(Conceded)
        end(world, sum(teams_left(world)), conceded.pop().manner if conceded else "elimination")
