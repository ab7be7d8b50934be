"""Whether an attack can be made. Orders ask a side's picture, and the systems ask the truth."""

from defilade.board.grid import Cell
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.tactics.melee import has_room
from defilade.rules.terrain import MEDIUM, Obstacle
from defilade.rules.weapon import Weapon


def range_fault(
    picture: Picture, origin: Cell, cell: Cell, rise: int, weapon: Weapon
) -> str | None:
    """Why a weapon cannot span two cells. `rise` is the target's altitude less the attacker's."""
    rules, board, farthest = picture.rules, picture.board, weapon.range
    if farthest is not None:
        if not board.grid.within(origin, cell, farthest):
            return "out_of_range"
        near = weapon.min_range and board.grid.within(origin, cell, weapon.min_range - 1)
        return "too_close" if near else None
    reaches = "reach" in weapon.tags
    drop = abs(board.ground_at(cell) + rise - board.ground_at(origin))
    if drop > (rules.reach_levels if reaches else rules.melee_levels):
        return "out_of_range"
    return (
        None
        if board.grid.within(origin, cell, rules.reach_cells if reaches else 1)
        else "out_of_range"
    )


def walled_off(picture: Picture, origin: Cell, cell: Cell) -> bool:
    """Whether sight-blocking terrain of any height lies between two cells."""
    return any(
        all(any(_is_wall(picture, site) for site in way) for way in crossing)
        for crossing in picture.line().ways(origin, cell)
    )


def _is_wall(picture: Picture, site: tuple[int, ...]) -> bool:
    kind = picture.terrain_of(site)
    return kind is not None and kind.blocks_sight


def loaded(unit: Row, weapon: Weapon) -> bool:
    """Whether a weapon has ammunition, so far as the row says."""
    return unit.ammo is None or unit.ammo.get(weapon.name, 1) > 0


def attack_fault(
    picture: Picture, attacker: Row, target: Row, weapon: Weapon, limb: str | None
) -> str | None:
    """Why a unit cannot attack another."""
    if attacker.placed:
        rise = target.altitude - attacker.altitude
        if fault := range_fault(picture, attacker.cell, target.cell, rise, weapon):
            return fault
    sight = picture.sight().hindrance(attacker, target)
    if sight == "blocked":
        if "indirect" not in weapon.tags or weapon.range is None:
            return "no_line"
        if not target.marked & attacker.bit:
            return "not_marked"
        return "no_called_shot" if limb else None
    if sight is not None and "acute_senses" not in attacker.traits:
        return "hidden"
    if weapon.tags and weapon.seeps and walled_off(picture, attacker.cell, target.cell):
        return "no_line"
    return None if weapon.range or has_room(picture, target, weapon) else "no_room"


def cell_fault(picture: Picture, attacker: Row, cell: Cell, weapon: Weapon) -> str | None:
    """Why a unit cannot attack a cell."""
    if not attacker.placed:
        return "off_table"
    if cell == attacker.cell:
        return "too_close"
    if fault := range_fault(picture, attacker.cell, cell, -attacker.altitude, weapon):
        return fault
    if not (
        _can_aim(picture, attacker, cell, weapon) or edge_before(picture, attacker, cell, weapon)
    ):
        return "no_line"
    occupant = None if weapon.range else defender_of(picture, attacker, cell)
    return "no_room" if occupant is not None and not has_room(picture, occupant, weapon) else None


def _can_aim(picture: Picture, attacker: Row, cell: Cell, weapon: Weapon) -> bool:
    if "lobbed" in weapon.tags and weapon.range is not None:
        near = picture.troops.within(cell, picture.rules.sight_limit)
        return any([picture.has_line(other, cell) for other in near if not other.hostile(attacker)])
    if weapon.seeps and walled_off(picture, attacker.cell, cell):
        return False
    return picture.has_line(attacker, cell)


def edge_before(picture: Picture, attacker: Row, cell: Cell, weapon: Weapon) -> Obstacle | None:
    """The wall, door or window on a cell's near side, if an attack on that cell strikes it.

    A blast goes on into the cell wherever it has a line.
    """
    board, line = picture.board, picture.line()
    if not board.has_edges or not board.grid.within(attacker.cell, cell, picture.rules.sight_limit):
        return None
    if _can_aim(picture, attacker, cell, weapon):
        if weapon.blast or weapon.seeps or weapon.from_above or board.has_object(cell):
            return None
    elif not line.reaches_edge(attacker.cell, attacker.tall, cell, MEDIUM):
        return None
    for crossing in line.ways(attacker.cell, cell)[-1:]:
        held = [[it for site in way if (it := picture.object_at(site))] for way in crossing]
        for obstacle in [it for way in held for it in way if all(held)]:
            if obstacle.toward is not None and cell in (obstacle.at, obstacle.toward):
                return obstacle
    return None


def defender_of(picture: Picture, attacker: Row, cell: Cell) -> Row | None:
    """The enemy in a cell, if the attacker could target it."""
    occupant = picture.unit_at(cell)
    if occupant is None or not occupant.hostile(attacker):
        return None
    sight = picture.sight().of(attacker, occupant)
    unseen = sight == "blocked" or (sight == "hidden" and "acute_senses" not in attacker.traits)
    return None if unseen else occupant


def spot_fault(picture: Picture, spotter: Row, target: Row) -> str | None:
    """Why a recon unit cannot spot an enemy."""
    return "no_line" if picture.sight().of(spotter, target) == "blocked" else None
