"""Moves, charges, retreats and plunges, in the order given."""

from msgspec.structs import replace

from defilade.board import Cell
from defilade.components import Facing, Position, Ring, Trail, Visibility
from defilade.components.events import Moved, Plunged
from defilade.components.orders import Charge, FallBack, Plunge
from defilade.ecs.schedule import System
from defilade.ecs.step import Assault, March
from defilade.ecs.world import World
from defilade.rules.movement import Route, trail_of, walk
from defilade.rules.plunge import drop_of
from defilade.rules.unit import Unit
from defilade.systems.effects import fail, spend, wound
from defilade.systems.reports import lose_sight


class Movement(System):
    """Takes each unit as far along its route as the truth allows."""

    name = "movement"

    def run(self, world: World) -> None:
        """Each mover finds the earlier ones where they stopped."""
        for march in world.step.marches:
            unit = world.truth.units[march.order.unit]
            spend(world, unit.id, "move")
            if type(march.order) is Plunge and march.assault is not None:
                _plunge(world, unit, march, march.assault)
            else:
                _march(world, unit, march)


def _march(world: World, unit: Unit, march: March) -> None:
    route, reason = walk(world.truth, unit, march.route)
    charging = type(march.order) is Charge
    if route:
        _travel(world, unit, route, charging)
    if charging:
        spend(world, unit.id, "charged")
    if type(march.order) is FallBack and not march.route:
        reason = "cornered"
    if reason is not None:
        fail(world, march.order, reason)


def _plunge(world: World, unit: Unit, march: March, assault: Assault) -> None:
    landing = march.route[0]
    if world.truth.unit_at(landing) is not None:
        world.step.assaults.remove(assault)
        fail(world, march.order, "occupied")
        return
    drop = drop_of(world.truth, unit, landing)
    _travel(world, unit, march.route, False)
    d20 = world.roll(unit.id, "agility", 20)
    passed = d20 >= drop.need
    dice = () if passed else world.roll_dice(unit.id, "fall", drop.fall)
    assault.leapt_from, assault.damage_bonus = unit.at, drop.damage_bonus if passed else 0
    world.emit(Plunged(unit.id, drop.inches, d20, drop.need, passed, assault.damage_bonus, dice))
    if not passed:
        wound(world, unit.id, drop.fall.total(sum(dice)), "fall")


def _travel(world: World, unit: Unit, route: Route, charging: bool) -> None:
    truth, name = world.truth, unit.id
    watchers = truth.sight().glimpses(name, route, len(truth.field.sides))
    world.set(name, Position(route[-1]))
    if charging or not world.get(name, Facing).declared:
        last_but_one = route[-2] if len(route) > 1 else unit.cell
        world.set(name, Facing(truth.board.grid.facing(last_but_one, route[-1])))
    if unit.gone_to_ground:
        world.set(name, replace(world.get(name, Visibility), gone_to_ground=False, found_by=()))
    if unit.ring:
        world.remove(name, Ring)
    if (trail := trail_of(truth, route)) is not None:
        world.set(name, Trail(trail))
    _report(world, Moved(name, unit.at, route), unit.cell, watchers)


def _report(world: World, moved: Moved, origin: Cell, watchers: list[int]) -> None:
    """Tell each side of the cells that it saw the unit in, and no others."""
    before = world.truth.troops.audience(moved.unit)
    if watchers.count(before) == len(watchers):
        world.emit(moved, before)
        return
    versions, lost = [], []
    for side, bit in world.truth.bits.items():
        seen = tuple(
            [cell for cell, sides in zip(moved.path, watchers, strict=True) if sides & bit]
        )
        versions.append(Moved(moved.unit, origin if before & bit else None, seen) if seen else None)
        if (seen or before & bit) and not watchers[-1] & bit:
            lost.append((side, seen[-1] if seen else origin))
    world.emit_versions(moved, versions)
    for side, cell in lost:
        lose_sight(world, moved.unit, side, cell)
