"""What a side could do, and what might come of it."""

from collections.abc import Mapping
from typing import Any

from defilade.board.grid import Cell
from defilade.board.native import blank_tuple, fill
from defilade.components.orders import (
    Attack,
    AttackOrder,
    Charge,
    Face,
    FallBack,
    FormRing,
    GoToGround,
    Guard,
    Order,
    Plunge,
    Spot,
)
from defilade.ecs.knowledge import Knowledge
from defilade.match.checks import (
    approaches,
    blind_fault,
    can_move,
    cell_attack,
    charge_range,
    checked_cell,
    enlisted,
    located_enemy,
    own_unit,
    place_fault,
    refuse,
    weapon_of,
)
from defilade.rules.attacks.aim import Aim, size_up, size_up_cell
from defilade.rules.attacks.legality import attack_fault, loaded
from defilade.rules.dice import distribution
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.tactics.movement import Route, door_in_the_way, flattened, in_reach, walk
from defilade.rules.tactics.plunge import drop_of
from defilade.rules.weapon import Weapon

# What Odds is made from: the picture, the aim, each bonus to damage with its weight, and the total
# weight. The weights fall short of the total if the attack may not be made.
Prospect = tuple[Knowledge, Aim, tuple[tuple[int, int], ...], int]
_CERTAIN = ((0, 1),)


def seen_targets(known: Knowledge, unit: Row, weapon: Weapon) -> list[Row]:
    """The enemies in sight that a unit could attack with a weapon."""
    special = weapon.tags and ("indirect" in weapon.tags or weapon.seeps)
    reach = weapon.range
    if reach and unit.placed and not special:
        acute = unit.senses and "acute_senses" in unit.traits
        return known.sight().targets(unit, weapon.min_range, reach, acute)
    reach = reach or known.rules.reach_cells
    near = known.troops.within(unit.cell, reach) if unit.placed else known.troops.all()
    enemies = [other for other in near if other.hostile(unit)]
    return [enemy for enemy in enemies if not attack_fault(known, unit, enemy, weapon, None)]


def reachable(known: Knowledge, name: str) -> tuple[Cell, ...]:
    """The cells that one of the side's units could move to now."""
    return in_reach(known, known.row(name)) if can_move(known, name) else ()


def targets(known: Knowledge, name: str, weapon_name: str | None, at: Any) -> tuple[str, ...]:
    """The enemies that one of the side's units could attack now, from where it is or a cell."""
    unit = enlisted(known, name)
    if not (known.playing and unit.in_play()):
        return ()
    if at is not None and unit.placed:
        unit = unit.moved_to(checked_cell(known, at))
    for weapon in unit.weapons:
        if weapon_name is None or weapon.name == weapon_name:
            spent = unit.acted and (unit.fired_secondary or "secondary" not in weapon.tags)
            return () if spent or not loaded(unit, weapon) else _all_targets(known, unit, weapon)
    refuse(None if weapon_name is None else "unknown_weapon")
    return ()


def _all_targets(known: Knowledge, unit: Row, weapon: Weapon) -> tuple[str, ...]:
    enemies = seen_targets(known, unit, weapon)
    names = blank_tuple(len(enemies))
    for place in range(len(enemies)):
        enemy: Row = enemies[place]
        fill(names, place, enemy.id)
    if not (known.contacts or known.marked_units):
        return tuple(names)
    unseen = [it for it in {*known.contacts, *known.marked_units} if known.troops.get(it) is None]
    return (
        *names,
        *sorted([it for it in unseen if not blind_fault(known, unit, it, weapon, False)]),
    )


def with_unit_at(known: Knowledge, unit: Row, cell: Cell) -> Knowledge:
    """A side's picture as it would be with one unit standing in another cell."""
    if cell == unit.at:
        return known
    refuse("off_table" if unit.off_table else place_fault(known, unit, cell))
    return known.supposing(unit.moved_to(cell))


def prospect(known: Knowledge, order: Order, at: Cell | None) -> Prospect:
    """An attack, whosever turn it is and whatever the unit has spent."""
    if not isinstance(order, AttackOrder):
        raise IllegalOrder("not_an_attack")
    unit = own_unit(known, order.unit)
    if at is not None:
        known = with_unit_at(known, unit, at)
        unit = known.row(unit.id)
    if not isinstance(order, Attack):
        refuse(None if unit.placed else "off_table")
        return _closing(known, unit, order)
    weapon = weapon_of(unit, order.weapon, False)
    if not isinstance(order.target, str):
        cell_attack(known, unit, order.target, weapon, order.limb)
        return known, size_up_cell(known, unit, order.target, weapon), _CERTAIN, 1
    target = located_enemy(known, order.target)
    refuse(attack_fault(known, unit, target, weapon, order.limb))
    return known, size_up(known, unit, target, weapon, order.limb, None), _CERTAIN, 1


def _closing(known: Knowledge, unit: Row, order: Charge | Plunge) -> Prospect:
    target, weapon, routes = approaches(known, unit, order, None)
    place, route = next(iter(routes.items()))
    if isinstance(order, Charge):
        run = walk(known, unit, route)[0]  # known blockers may halt it short
        after = on_its_way(known, unit, run) if run else known
        made = not attack_fault(after, after.row(unit.id), target, weapon, order.limb)
        after = after if made else on_its_way(known, unit, route)
        aim = size_up(after, after.row(unit.id), target, weapon, order.limb, None)
        return after, aim, ((0, int(made)),), 1
    drop, after = drop_of(known, unit, place), with_unit_at(known, unit, place)
    aim = size_up(after, after.row(unit.id), target, weapon, order.limb, unit.at)
    passes, falls = max(0, min(20, 21 - drop.need)), drop.fall.sides**drop.fall.count
    lethal = unit.hp - (unit.living_models() - 1) * unit.model_hp()  # to the model that is hurt
    survives = sum([ways for damage, ways in distribution(drop.fall) if damage < lethal])
    if unit.living_models() > 1:
        aim.thinned, survives = (20 - passes) * (falls - survives), falls
    bonuses = ((drop.damage_bonus, passes * falls), (0, (20 - passes) * survives))
    return after, aim, bonuses, 20 * falls


def on_its_way(known: Knowledge, unit: Row, route: Route) -> Knowledge:
    """A side's picture with a unit in the last cell of part of a move, facing as it then would."""
    mover = unit.moved_to(route[-1])
    if not unit.declared:
        mover.facing = known.board.grid.facing((unit.cell, *route)[-2], route[-1])
    after, here = known.supposing(mover), unit.cell
    for there in route if unit.vehicle or known.field.doors else ():
        _clear_the_way(after, unit, here, there)
        here = there
    return after


def _clear_the_way(known: Knowledge, unit: Row, here: Cell, there: Cell) -> None:
    door = door_in_the_way(known, unit, here, there)
    if door is not None:
        known.board = known.board.altered({}, {}, {door: None})
    for barrier in flattened(known, unit, here, there):
        kind, site = known.field.kinds[barrier.terrain.becomes], barrier.site
        cells, edges = ({}, {site: kind}) if barrier.toward else ({there: kind}, {})
        known.board = known.board.altered(cells, {}, edges)
        known.struck = {at: each for at, each in known.struck.items() if at != site}


def threat(
    known: Knowledge, enemy: Row, unit: Row, name: str | None, modifiers: Mapping[str, int]
) -> Prospect | None:
    """An enemy's attack on one of the side's units: with a weapon, or its first usable one."""
    for weapon in enemy.weapons if unit.placed else ():
        if name not in (None, weapon.name):
            continue
        later = known if weapon.range else known.next_turn()
        attacker, target = later.row(enemy.id), later.row(unit.id)
        if not attack_fault(later, attacker, target, weapon, None):
            aim = size_up(later, attacker, target, weapon, None, None)
            aim.add_to_attack(modifiers)
            return later, aim, _CERTAIN, 1
    return None


def other_orders(known: Knowledge, unit: Row) -> list[Order]:
    """Each core order, other than a move or a plain attack, that might be legal for a unit."""
    name, rules = unit.id, known.rules
    orders: list[Order] = []
    if not unit.placed:
        return orders
    for weapon in unit.weapons:
        if weapon.range is None and not (unit.moved or unit.acted):
            charged = _enemies_within(known, unit, charge_range(known, unit))
            orders += [Charge(name, each, weapon.name) for each in charged]
            below = _enemies_within(known, unit, rules.plunge_leap + 2)
            orders += [Plunge(name, each, weapon.name) for each in below]
    if "recon" in unit.traits:
        for each in (*_enemies_within(known, unit, rules.sight_limit), *known.contacts):
            orders += [Spot(name, each), Spot(name, each, "move")]
    orders += [FallBack(name), GoToGround(name), GoToGround(name, "action"), FormRing(name)]
    orders += [Guard(name, other.id) for other in known.neighbours(unit)]
    facings: Any = known.board.grid.facings
    return orders + [Face(name, facing) for facing in facings]


def _enemies_within(known: Knowledge, unit: Row, radius: int) -> list[str]:
    return [other.id for other in known.troops.within(unit.cell, radius) if other.hostile(unit)]
