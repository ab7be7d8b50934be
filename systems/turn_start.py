"""The start of the match, and of each side's turn."""

from defilade.components import Clock, Reserve, Smoke, Visibility
from defilade.components.base import MATCH, cell_of, side_entity
from defilade.components.events import HideRolled, InitiativeRolled, SmokeCleared, TurnStarted
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.muster import arrive, still_deploying
from defilade.effects.terrain import forget_trail
from defilade.effects.units import look_round
from defilade.rules.attacks.d10 import lowest_concealment


class TurnStart(System):
    """Clears what lasts until a unit's next turn, brings on reserves, and looks for hiders."""

    name = "turn_start"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """Round 1 is preceded by initiative, deployment and every unit's first look round."""
        step = world.step
        if not (step.turn_over or step.kind == "start") or world.result() is not None:
            return
        if step.kind == "start":
            _open(world)
        if step.opening:
            look_round(world, None)
        clock = world.clock()
        world.emit(TurnStarted(clock.active, clock.round))
        if clock.round:
            world.expire("next_turn", clock.active)
            if world.in_use(Smoke):
                _clear_smoke(world, clock)
            if world.in_use(Reserve):
                _bring_on(world, clock)
            if world.truth.rules.detection == "percentile":
                _seek(world, clock.active)


def _open(world: World) -> None:
    order = world.truth.field.sides
    if world.truth.rules.initiative:
        rolls = {side: world.roll(side_entity(side), "initiative", 20) for side in order}
        for side, d20 in rolls.items():
            world.emit(InitiativeRolled(side, d20))
        order = tuple(sorted(order, key=rolls.__getitem__, reverse=True))
    deploying = still_deploying(world)
    first = [side for side in order if world.truth.bits[side] & (deploying or world.truth.playing)]
    world.step.opening = not deploying
    world.set(MATCH, Clock(order, first[0], 0 if deploying else 1))


def _clear_smoke(world: World, clock: Clock) -> None:
    cleared = []
    for entity, smoke in world.query(Smoke):
        due = (smoke.round, clock.order.index(smoke.side))
        if due <= (clock.round, clock.order.index(clock.active)):
            world.remove(entity, Smoke)
            forget_trail(world, cell_of(entity))
            cleared.append(cell_of(entity))
    if cleared:
        world.emit(SmokeCleared(tuple(sorted(cleared))))


def _bring_on(world: World, clock: Clock) -> None:
    due = [world.truth.row(name) for name, it in world.query(Reserve) if it.round <= clock.round]
    for _, unit in sorted([(unit.number, unit) for unit in due if unit.side == clock.active]):
        arrive(world, unit)


def _seek(world: World, side: str) -> None:
    """Roll one d10 for each enemy that hides. What it finds stays found until the next roll."""
    truth, team = world.truth, world.truth.team_bits[side]
    for unit in truth.troops.roster:
        if unit.team == team or not unit.placed or not unit.gone_to_ground:
            continue
        found_by = [name for name in unit.found_by if truth.team_bits[name] != team]
        concealment = None if unit.fired else lowest_concealment(truth, team, unit)
        if concealment is not None:
            d10 = world.roll(unit.id, "hide", 10)
            world.emit(HideRolled(unit.id, side, d10, concealment, 10 * d10 > concealment))
            found_by += [side] if 10 * d10 > concealment else []
        world.set(unit.id, Visibility(True, unit.marked_by, unit.fired, tuple(sorted(found_by))))
