"""The host's orders: reinforcements, healing, removals, concessions and loaded dice."""

from msgspec.structs import replace

from defilade.components import Health, Script
from defilade.components.base import MATCH, side_entity
from defilade.components.events import Conceded, Healed, Removed
from defilade.components.referee import (
    Forfeit,
    Heal,
    LoadDice,
    RefereeOrder,
    Reinforce,
    Remove,
    Resign,
)
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.ending import at_war
from defilade.effects.muster import reinforce
from defilade.effects.units import take_off
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row


class Referee(System):
    """Carries out referee orders. The referee sees everything, so they are checked as they run."""

    name = "referee"
    steps = ("referee",)

    def run(self, world: World) -> None:
        """A refusal undoes the orders before it."""
        for place, order in enumerate(world.step.orders):
            try:
                _carry_out(world, order)
            except IllegalOrder as refusal:
                raise IllegalOrder(refusal.code, refusal.reason, place) from None


def _carry_out(world: World, order: RefereeOrder) -> None:
    match order:
        case Reinforce(recruit):
            reinforce(world, recruit)
        case Heal(name, hp):
            unit = _living(world, name)
            world.set(name, Health(min(unit.living_models() * unit.model_hp(), unit.hp + hp)))
            world.emit(Healed(name, unit.hp))
        case Remove(name):
            _remove(world, _living(world, name))
        case Resign(side):
            _concede(world, side, "resignation", "")
        case Forfeit(side, reason):
            _concede(world, side, "forfeit", reason)
        case LoadDice(faces):
            loaded = world.find(MATCH, Script)
            world.set(MATCH, Script({**(loaded.faces if loaded else {}), **faces}))


def _living(world: World, name: str) -> Row:
    unit: Row | None = world.truth.troops.get(name)
    if unit is None:
        raise IllegalOrder("unknown_unit", "the match has no such unit")
    if not unit.hp:
        raise IllegalOrder("dead")
    return unit


def _remove(world: World, unit: Row) -> None:
    world.emit(Removed(unit.id))
    take_off(world, unit)


def _concede(world: World, side: str, manner: str, reason: str) -> None:
    if side not in world.truth.bits:
        raise IllegalOrder("unknown_side")
    if not world.truth.bits[side] & world.truth.playing:
        raise IllegalOrder("side_out")
    world.set(side_entity(side), replace(world.standing(side), conceded=manner))
    world.emit(Conceded(side, manner, reason))
    if at_war(world):  # else the match ends, with the board as it stood
        for unit in world.truth.troops.roster:
            if unit.side == side and unit.hp and not unit.exited:
                _remove(world, unit)
