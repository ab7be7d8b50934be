"""Moves, charges, retreats and plunges, in the order given."""

from defilade.components.events import Plunged
from defilade.components.orders import Charge, FallBack, Plunge
from defilade.ecs.agenda import PlannedAttack, PlannedMove
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.moves import open_door, travel
from defilade.effects.units import CHARGE, MOVE, fail, spend, wound
from defilade.rules.row import Row
from defilade.rules.tactics.movement import Route, walk
from defilade.rules.tactics.plunge import drop_of


class Movement(System):
    """Takes each unit as far along its route as the truth allows."""

    name = "movement"

    def run(self, world: World) -> None:
        """Each mover finds the earlier ones where they stopped."""
        for move in world.step.moves:
            unit = world.truth.row(move.order.unit)
            if not unit.hp or not unit.is_at(move.origin) or world.result() is not None:
                fail(world, move.order, "interrupted" if unit.hp else "dead")  # by a reaction
                continue
            spend(world, unit, MOVE)
            if type(move.order) is Plunge and move.attack is not None:
                _plunge(world, unit, move, move.attack)
            else:
                _walk(world, unit, move)


def _walk(world: World, unit: Row, move: PlannedMove) -> None:
    route: Route
    route, reason = walk(world.truth, unit, move.route)
    charging = type(move.order) is Charge
    if route:
        reason = travel(world, unit, route, charging, False) or reason
    if reason is not None and unit.hp:
        _look_ahead(world, unit, move, route, reason)
    if charging:
        spend(world, unit, CHARGE)
    if type(move.order) is FallBack and not move.route:
        reason = "cornered"
    if reason is not None:
        fail(world, move.order, reason)


def _look_ahead(world: World, unit: Row, move: PlannedMove, covered: Route, reason: str) -> None:
    """A mover opens a door to look at what bars its way."""
    if reason == "occupied" and unit.is_at(covered[len(covered) - 1] if covered else move.origin):
        open_door(world, unit, move.route[len(covered)])


def _plunge(world: World, unit: Row, move: PlannedMove, planned: PlannedAttack) -> None:
    landing = move.route[0]
    if world.truth.unit_at(landing) is not None or not world.truth.board.passable(landing):
        world.step.attacks.remove(planned)
        fail(world, move.order, "occupied")
        return
    drop = drop_of(world.truth, unit, landing)
    travel(world, unit, move.route, False, True)
    if not unit.hp:
        return
    d20 = world.roll(unit.id, "agility", 20)
    passed = d20 >= drop.need
    dice = () if passed else world.roll_dice(unit.id, "fall", drop.fall)
    planned.leapt_from, planned.damage_bonus = move.origin, drop.damage_bonus if passed else 0
    world.emit(Plunged(unit.id, drop.inches, d20, drop.need, passed, planned.damage_bonus, dice))
    if not passed:
        wound(world, unit.id, drop.fall.total(sum(dice)), "fall")
