"""Sending an attack through the objects and units in its way."""

from defilade.components.events import Struck
from defilade.ecs.agenda import RolledAttack
from defilade.ecs.world import World
from defilade.effects.terrain import wear
from defilade.effects.units import alert, blind, harm
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.impact import Chain, follow, toughness_of
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle


def strike(world: World, rolled: RolledAttack, chain: Chain) -> None:
    """Deal an attack's damage along one chain."""
    aim: Aim = rolled.aim
    by = aim.attacker.id
    for thing, reaching, resisted in follow(world.truth, aim, chain, rolled.damage):
        if isinstance(thing, Row):
            unit: Row = thing
            harm(world, unit, reaching, toughness_of(aim, unit), 1, "attack", by, rolled.number)
            alert(world, unit)
            if aim.weapon.blinds is not None:
                blind(world, unit.id, aim.weapon.blinds)
        elif resisted is not None:
            event = Struck(
                by, thing.at, thing.terrain.name, reaching, resisted.resistance, resisted.threshold,
                resisted.outcome, resisted.loss, resisted.through, rolled.number, thing.toward,
            )  # fmt: skip
            world.emit(event, _witnesses(world, aim, thing))
            wear(world, thing, resisted.loss)


def _witnesses(world: World, aim: Aim, obstacle: Obstacle) -> int:
    """Which cover was struck would show where an unseen target is, unless a cell was aimed at."""
    if obstacle.carried is not None:
        return world.audience(obstacle.carried)
    if aim.at_cell and (aim.target is None or aim.blast or obstacle.site == aim.cell):
        return aim.attacker.team | aim.attacker.seen
    return 0 if aim.target is None else aim.target.team | aim.target.seen
