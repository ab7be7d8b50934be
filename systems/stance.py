"""Stance and facing: the orders that a unit carries out where it stands."""

from msgspec.structs import replace

from defilade.components import Facing, Guarding, RaisedShield, Ring, Visibility
from defilade.components.events import Faced, GuardSet, RingFormed, ShieldRaised, WentToGround
from defilade.components.orders import ORDERS, Face, FormRing, GoToGround, Guard, Order, RaiseShield
from defilade.ecs.schedule import STANCES, System
from defilade.ecs.world import World
from defilade.effects.units import SPENDING, fail, spend
from defilade.rules.row import Row
from defilade.rules.tactics.melee import guard_fault


class Stance(System):
    """Facings, going to ground, rings and guards. House rules' orders are paid for here too."""

    name = "stance"
    _rare_work = STANCES

    def run(self, world: World) -> None:
        """An order that fails is not paid for."""
        for order in world.step.stances:
            unit = world.truth.row(order.unit)
            if fault := _carry_out(world, unit, order) if unit.hp else "dead":
                fail(world, order, fault)
            else:
                spend(world, unit, SPENDING[order.spending()])


def _carry_out(world: World, unit: Row, order: Order) -> str | None:
    name, truth = unit.id, world.truth
    if unit.exited is not None and type(order) in ORDERS:
        return "not_in_play"
    match order:
        case Face(facing=facing):
            if unit.charged:
                return "charged"
            world.set(name, Facing(facing, declared=True))
            world.emit(Faced(name, facing))
        case GoToGround():
            world.set(name, replace(world.get(name, Visibility), gone_to_ground=True))
            world.emit(WentToGround(name))
        case RaiseShield():
            world.set(name, RaisedShield())
            world.emit(ShieldRaised(name))
        case FormRing():
            world.set(name, Ring())
            world.emit(RingFormed(name))
        case Guard(ward=ward):
            if fault := guard_fault(truth, unit, truth.row(ward)):
                return fault
            world.set(name, Guarding(ward))
            world.emit(GuardSet(name, ward))
    return None
