"""The checks that orders and previews share. Each reads only a side's knowledge."""

from operator import index
from typing import Any

from defilade.board.grid import Cell
from defilade.board.native import is_ascii
from defilade.components.orders import Attack, Charge, Move, Order, Plunge
from defilade.ecs.codec import Codec
from defilade.ecs.knowledge import Knowledge
from defilade.rules.attacks.legality import attack_fault, cell_fault, loaded, range_fault
from defilade.rules.picture import Picture
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.tactics.movement import Route, fits, move_points, search, taken
from defilade.rules.tactics.plunge import landings
from defilade.rules.weapon import Weapon

_FAR: Any = 1_000_000


def refuse(fault: str | None) -> None:
    """Raise IllegalOrder if there is a fault."""
    if fault is not None:
        raise IllegalOrder(fault)


def checked_cell(picture: Picture, given: Any) -> Cell:
    """A caller's cell as two integers on the board: all that compiled code may be given."""
    try:
        x, y = given if isinstance(given, (tuple, list)) else given.tolist()  # NumPy's arrays
        if isinstance(x, bool) or isinstance(y, bool):
            raise TypeError
        cell = index(x), index(y)
    except (TypeError, ValueError, AttributeError):
        raise IllegalOrder("malformed", f"a cell is two integers, not {given!r}") from None
    on_board(picture, cell)
    return cell


def checked_orders(codec: Codec, given: Any) -> list[Order]:
    """A caller's orders, well formed. The commonest kinds need no trip through the codec."""
    return list(given) if _plainly_typed(given) else codec.orders(given)


def _plainly_typed(orders: Any) -> bool:
    if type(orders) is not list:
        return False
    for order in orders:
        kind = type(order)
        if not (_plain_move(order) if kind is Move else kind is Attack and _plain_attack(order)):
            return False
    return True


def _plain_move(order: Move) -> bool:
    return order.path is None and _is_cell(order.to) and _is_name(order.unit)


def _plain_attack(order: Attack) -> bool:
    named = _is_name(order.unit) and _is_name(order.target)
    return named and order.limb is None and (order.weapon is None or _is_name(order.weapon))


def _is_name(given: Any) -> bool:
    return type(given) is str and (is_ascii(given) or given.isprintable())  # no lone surrogate


def _is_cell(given: Any) -> bool:
    if type(given) is not tuple or len(given) != 2:
        return False
    x, y = given
    return type(x) is int and type(y) is int and 0 <= x < _FAR and 0 <= y < _FAR


def on_board(picture: Picture, cell: Cell) -> None:
    """Refuse a cell that is off the board."""
    if not picture.board.grid.contains(cell):
        raise IllegalOrder("off_board")


def place_fault(known: Knowledge, unit: Row, cell: Cell) -> str | None:
    """Why a unit could not stand in a cell."""
    if not fits(known, unit, cell):
        return "impassable"
    return "occupied" if taken(known, unit, cell) else None


def enlisted(known: Knowledge, name: str) -> Row:
    """One of the side's units, living or dead."""
    unit: Row | None = known.troops.get(name)
    if unit is None or unit.bit != known.bit:
        raise IllegalOrder("unknown_unit")
    return unit


def own_unit(known: Knowledge, name: str) -> Row:
    """One of the side's units that is in play."""
    unit = enlisted(known, name)
    if not unit.in_play():
        raise IllegalOrder("not_in_play" if unit.hp else "dead")
    return unit


def can_move(known: Knowledge, name: str) -> bool:
    """Whether one of the side's units has its move to spend now."""
    unit = enlisted(known, name)
    return known.playing and unit.placed and not unit.moved


def can_act(known: Knowledge, name: str) -> bool:
    """Whether one of the side's units has its action to spend now."""
    unit = enlisted(known, name)
    return known.playing and unit.in_play() and not unit.acted


def known_enemy(known: Knowledge, name: str) -> Row | None:
    """An enemy that the side sees, or None for one that it has only sensed or marked."""
    unit: Row | None = known.troops.get(name)
    if unit is None and name not in known.contacts and name not in known.marked_units:
        raise IllegalOrder("unknown_target")
    if unit is not None and unit.team == known.team:
        raise IllegalOrder("friendly_target")
    return unit


def located_enemy(known: Knowledge, name: str) -> Row:
    """An enemy that the side sees."""
    unit = known_enemy(known, name)
    if unit is None:
        raise IllegalOrder("unknown_position")
    return unit


def weapon_of(unit: Row, name: str | None, melee: bool) -> Weapon:
    """A unit's weapon by name, or else its first; with `melee`, its first melee weapon."""
    for weapon in unit.weapons:
        if not (melee and weapon.range) if name is None else weapon.name == name:
            if melee and weapon.range:
                raise IllegalOrder("not_melee")
            if not loaded(unit, weapon):
                raise IllegalOrder("no_ammo")
            return weapon
    raise IllegalOrder("not_melee" if melee and name is None else "unknown_weapon")


def cell_attack(known: Knowledge, unit: Row, cell: Cell, weapon: Weapon, limb: str | None) -> None:
    """Refuse an attack on a cell that cannot be made."""
    on_board(known, cell)
    refuse("no_called_shot" if limb else cell_fault(known, unit, cell, weapon))


def blind_fault(known: Knowledge, unit: Row, name: str, weapon: Weapon, moves: bool) -> str | None:
    """Why a unit cannot try an attack on an enemy whose cell the side does not know."""
    if name in known.marked_units:
        return None if "indirect" in weapon.tags or moves else "no_line"
    senses = moves or unit.id in known.contacts[name]
    return None if senses and "acute_senses" in unit.traits else "hidden"


def approaches(
    known: Knowledge, unit: Row, order: Charge | Plunge, free: Cell | None
) -> tuple[Row, Weapon, dict[Cell, Route]]:
    """A charge's or plunge's target and weapon, and its route to each place, best first.

    `free` is a cell that will be empty by then, whoever holds it now.
    """
    plunging = type(order) is Plunge
    if plunging and (unit.vehicle or unit.altitude or not known.rules.plunging):
        raise IllegalOrder("vehicle" if known.rules.plunging else "plunging_off")
    weapon, target = weapon_of(unit, order.weapon, True), located_enemy(known, order.target)
    if plunging:
        routes: dict[Cell, Route] = {cell: (cell,) for cell in landings(known, unit, target)}
    else:
        routes = _run_ups(known, unit, target, weapon)
    routes = {at: way for at, way in routes.items() if at == free or not taken(known, unit, at)}
    if order.to is not None:
        routes = {order.to: routes[order.to]} if order.to in routes else {}
    if not routes:
        raise IllegalOrder("no_landing" if plunging else "unreachable")
    faults = {
        at: attack_fault(known, unit.moved_to(at), target, weapon, order.limb) for at in routes
    }
    if all(faults.values()):
        refuse(next(iter(faults.values())))
    return target, weapon, {at: way for at, way in routes.items() if not faults[at]}


def charge_range(known: Knowledge, unit: Row) -> int:
    """A range that holds every target that a unit could charge."""
    budget = move_points(known, unit) * known.rules.charge_multiplier
    diagonal = 3 * budget // (2 * known.rules.diagonal_cost)  # a diagonal is under 1.5 cells
    return max(budget // known.rules.step_cost, diagonal) + known.rules.reach_cells + 1


def _run_ups(known: Knowledge, unit: Row, target: Row, weapon: Weapon) -> dict[Cell, Route]:
    if not known.board.grid.within(unit.cell, target.cell, charge_range(known, unit)):
        return {}
    ways = search(known, unit, move_points(known, unit) * known.rules.charge_multiplier, None)
    rise = target.altitude - unit.altitude
    places = [
        cell
        for cell in known.board.grid.disc(target.cell, known.rules.reach_cells)
        if ways.cost(cell) >= 0 and not range_fault(known, cell, target.cell, rise, weapon)
    ]
    ranked = sorted([(ways.cost(cell), place, cell) for place, cell in enumerate(places)])
    return {cell: ways.path(cell) for _, _, cell in ranked}
