"""The checks that orders and previews share. Each reads only a side's knowledge."""

from msgspec.structs import replace

from defilade.board import Cell
from defilade.components.orders import Charge, Plunge
from defilade.ecs.knowledge import Knowledge
from defilade.rules import legality, movement
from defilade.rules.movement import Route
from defilade.rules.plunge import landings
from defilade.rules.refusals import IllegalOrder
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon


def refuse(fault: str | None) -> None:
    """Raise IllegalOrder if there is a fault."""
    if fault is not None:
        raise IllegalOrder(fault)


def turn_fault(known: Knowledge) -> str | None:
    """Why a side cannot give orders now."""
    if known.result is not None:
        return "match_over"
    if known.clock.active != known.side:
        return "not_your_turn"
    spare = known.clock.steps - known.rules.extra_steps
    if spare < 0:
        return None
    living = sum([unit.side == known.side and unit.hp > 0 for unit in known.units.values()])
    return "too_many_steps" if spare >= known.rules.steps_per_unit * living else None


def on_board(known: Knowledge, cell: Cell) -> None:
    """Refuse a cell that is off the board."""
    if not known.board.grid.contains(cell):
        raise IllegalOrder("off_board")


def enlisted(known: Knowledge, name: str) -> Unit:
    """One of the side's units, living or dead."""
    unit = known.units.get(name)
    if unit is None or unit.side != known.side:
        raise IllegalOrder("unknown_unit")
    return unit


def own_unit(known: Knowledge, name: str) -> Unit:
    """One of the side's living units."""
    unit = enlisted(known, name)
    if not unit.hp:
        raise IllegalOrder("dead")
    return unit


def enemy(known: Knowledge, name: str) -> Unit | None:
    """An enemy that the side sees, or None for one that it has only sensed or marked."""
    unit = known.units.get(name)
    if unit is None and name not in known.contacts and name not in known.marks:
        raise IllegalOrder("unknown_target")
    if unit is not None and unit.side == known.side:
        raise IllegalOrder("friendly_target")
    return unit


def located_enemy(known: Knowledge, name: str) -> Unit:
    """An enemy that the side sees."""
    unit = enemy(known, name)
    if unit is None:
        raise IllegalOrder("unknown_position")
    return unit


def loaded(known: Knowledge, unit: Unit, weapon: Weapon) -> bool:
    """Whether a weapon has ammunition, so far as the side knows."""
    return unit.id not in known.ammo or known.ammo[unit.id].get(weapon.name, 1) > 0


def weapon_of(known: Knowledge, unit: Unit, name: str | None, melee: bool = False) -> Weapon:
    """A unit's weapon by name, or else its first; with `melee`, its first melee weapon."""
    for weapon in unit.weapons:
        if weapon.name == name or (name is None and not (melee and weapon.range)):
            if melee and weapon.range:
                raise IllegalOrder("not_melee")
            if not loaded(known, unit, weapon):
                raise IllegalOrder("no_ammo")
            return weapon
    raise IllegalOrder("not_melee" if melee and name is None else "unknown_weapon")


def cell_attack(known: Knowledge, unit: Unit, cell: Cell, weapon: Weapon, limb: str | None) -> None:
    """Refuse an attack on a cell that cannot be made."""
    on_board(known, cell)
    refuse("no_called_shot" if limb else legality.cell_fault(known, unit, cell, weapon))


def blind_fault(
    known: Knowledge, unit: Unit, target: str, weapon: Weapon, moves: bool
) -> str | None:
    """Why a unit cannot try an attack on an enemy whose cell the side does not know."""
    if target in known.marks:
        return None if "indirect" in weapon.tags or moves else "no_line"
    senses = moves or unit.id in known.contacts[target]
    return None if senses and "acute_senses" in unit.traits else "hidden"


def approaches(
    known: Knowledge, unit: Unit, order: Charge | Plunge, free: Cell | None = None
) -> tuple[Unit, Weapon, dict[Cell, Route]]:
    """A charge's or plunge's target and weapon, and its route to each place, best first.

    `free` is a cell that will be empty by then, whoever holds it now.
    """
    plunging = type(order) is Plunge
    if plunging and not known.rules.plunging:
        raise IllegalOrder("plunging_off")
    weapon = weapon_of(known, unit, order.weapon, melee=True)
    target = located_enemy(known, order.target)
    if plunging:
        routes: dict[Cell, Route] = {cell: (cell,) for cell in landings(known, unit, target)}
    else:
        routes = _run_ups(known, unit, target, weapon)
    routes = {
        cell: route
        for cell, route in routes.items()
        if cell == free or known.troops.occupant(cell) in (None, unit.id)
    }
    if order.to is not None:
        routes = {order.to: routes[order.to]} if order.to in routes else {}
    if not routes:
        raise IllegalOrder("no_landing" if plunging else "unreachable")
    faults = {
        cell: legality.attack_fault(known, replace(unit, at=cell), target, weapon, order.limb)
        for cell in routes
    }
    if all(faults.values()):
        refuse(next(iter(faults.values())))
    return target, weapon, {cell: route for cell, route in routes.items() if not faults[cell]}


def _run_ups(known: Knowledge, unit: Unit, target: Unit, weapon: Weapon) -> dict[Cell, Route]:
    budget = movement.move_points(known, unit) * known.rules.charge_multiplier
    if not known.board.grid.within(unit.cell, target.cell, 2 * budget + known.rules.reach_cells):
        return {}
    ways = movement.search(known, unit, budget)
    places = [
        cell
        for cell in known.board.grid.disc(target.cell, known.rules.reach_cells)
        if ways.cost(cell) >= 0 and not legality.range_fault(known, cell, target.cell, weapon)
    ]
    return {cell: ways.path(cell) for cell in sorted(places, key=ways.cost)}
