"""The end of a side's turn, and of a round."""

from msgspec.structs import replace

from defilade.components import Blindness, Clock, Health, Profile
from defilade.components.base import MATCH, side_entity
from defilade.components.events import Scored
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.ending import end, first_to_play, teams_left
from defilade.effects.muster import still_deploying
from defilade.effects.units import look_round
from defilade.rules.tactics.victory import holders, on_points


class TurnEnd(System):
    """Counts the step, or clears what lasts for one turn and passes play on."""

    name = "turn_end"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """A round ends after the turn of the last side that is still playing."""
        clock = world.clock()
        if not world.step.turn_over:
            if world.step.kind == "orders":
                steps = clock.steps + 1
                world.set(MATCH, Clock(clock.order, clock.active, clock.round, clock.turn, steps))
        elif world.result() is None:
            _pass_on(world, clock)


def _pass_on(world: World, clock: Clock) -> None:
    left = world.truth.playing
    if clock.round:
        look_round(world, clock.active)
        if world.in_use(Blindness):
            _clear_eyes(world, clock.active)
    active = first_to_play(
        world, left if clock.round else left & still_deploying(world), clock.active
    )
    world.expire("turn", None)
    new_round = active is None
    if new_round and clock.round:
        _score(world)
        if clock.round >= world.truth.field.rounds:
            _decide(world)
            return
    active = active or first_to_play(world, left, None) or clock.active
    world.step.opening = new_round and not clock.round
    world.set(MATCH, Clock(clock.order, active, clock.round + new_round, clock.turn + 1))


def _clear_eyes(world: World, side: str) -> None:
    for name, blindness in world.query(Blindness):
        if blindness.rounds is None or world.truth.row(name).side != side:
            continue
        if blindness.rounds > 1:
            world.set(name, Blindness(blindness.percent, blindness.rounds - 1))
        else:
            world.remove(name, Blindness)


def _score(world: World) -> None:
    for objective in world.truth.field.objectives:
        holding = holders(world.truth, objective) & world.truth.playing
        for side, bit in world.truth.bits.items():
            if holding & bit:
                standing = world.standing(side)
                world.set(side_entity(side), replace(standing, points=standing.points + 1))
                world.emit(Scored(side, objective, standing.points + 1))


def _decide(world: World) -> None:
    sides = [side for side, bit in world.truth.bits.items() if bit & world.truth.playing]
    team_of, teams = world.truth.team_bits, teams_left(world)
    points = {team_of[side]: world.standing(side).points for side in sides}
    strength = dict.fromkeys(teams, (0, 0))
    for _, profile, health in world.query(Profile, Health):
        if team_of[profile.side] in strength and not profile.off_table:
            left, in_all = strength[team_of[profile.side]]
            strength[team_of[profile.side]] = left + health.hp, in_all + profile.max_hp
    for side in sides:
        if world.standing(side).unlocated and not strength[team_of[side]][1]:
            strength[team_of[side]] = 1, 1
    team, reason = on_points(points, strength)
    end(world, team, reason)
