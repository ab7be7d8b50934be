"""Groups, and what they do in melee: places, limits on attackers, blocking and guarding."""

from defilade.board import Cell
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.tactics.tight_ground import LARGE, face_of, in_unbroken_line, sealed, walls_of
from defilade.rules.weapon import Weapon


def in_ring(picture: Picture, unit: Row) -> bool:
    """Whether a unit has formed a ring with at least one other."""
    return unit.ring and any([other.ring for other in _friends_beside(picture, unit)])


def _friends_beside(picture: Picture, unit: Row) -> list[Row]:
    return [other for other in picture.neighbours(unit) if not other.hostile(unit)]


def group_of(picture: Picture, unit: Row) -> list[Row]:
    """The allies joined to a unit by adjacency, itself first. A ring is a group of its own."""
    ring = in_ring(picture, unit)
    group: list[Row] = [unit]
    joined = {unit.id}
    for member in group:
        for other in _friends_beside(picture, member):
            if other.id not in joined:
                joined.add(other.id)
                if in_ring(picture, other) == ring:
                    group.append(other)
    return group


def backed_to_wall(picture: Picture, cell: Cell) -> bool:
    """Whether two adjoining hexes, or three adjoining squares, round a cell are walled off."""
    grid = picture.board.grid
    around = [grid.neighbour(cell, direction) for direction in range(len(grid.facings))]
    walls = "".join(["#" if at and _walled(picture, cell, at) else "." for at in around])
    return ("##" if grid.hexes else "###") in walls + walls


def _walled(picture: Picture, cell: Cell, other_cell: Cell) -> bool:
    if not picture.board.passable(other_cell):
        return True
    return picture.board.has_edges and sealed(picture, cell, other_cell)


def _faced(units: list[Row]) -> tuple[int, int]:
    return sum([unit.close for unit in units]), sum([unit.reach for unit in units])


def place_of(picture: Picture, attacker: Row, target: Row) -> str:
    """Where a melee attacker counts as standing: "front", "side" or "rear"."""
    rules = picture.rules
    if rules.surprise and not target.aware and not any(_faced([target])):
        return "rear"
    if rules.flanking != "numbers":
        return picture.board.grid.arc(target.cell, target.facing, attacker.cell)
    group = group_of(picture, target)
    if walls := walls_of(picture, target):
        place = _place_in_tight_ground(picture, attacker, group, walls)
    elif "sneaky" in attacker.traits:
        place = "side" if backed_to_wall(picture, target.cell) else "rear"
    else:
        place = _place_in_turn(picture, group)
    return "side" if place == "rear" and in_ring(picture, target) else place


def _place_in_turn(picture: Picture, group: list[Row]) -> str:
    earlier = sum(_faced(group))
    turn = earlier % (len(group) + 2)
    if turn < len(group):
        return "front"
    if backed_to_wall(picture, group[0].cell):
        return "side" if earlier < len(group) + 2 else "front"
    return "side" if turn == len(group) else "rear"


def _place_in_tight_ground(picture: Picture, attacker: Row, group: list[Row], walls: Cell) -> str:
    """The defenders turn to meet their first attacker."""
    face = face_of(walls, picture.board.grid.offset(group[0].cell, attacker.cell))
    if not face:
        return "side"
    for member in group:
        if first := face_of(walls, member.approached or (0, 0)):
            return "front" if face == first else "rear"
    return "front"


def first_approach(picture: Picture, attacker: Row, target: Row) -> Cell | None:
    """The offset to remember, if this attack is what turns a defender in tight ground."""
    if picture.rules.flanking != "numbers" or not (walls := walls_of(picture, target)):
        return None
    for member in group_of(picture, target):
        if face_of(walls, member.approached or (0, 0)):
            return None
    offset = picture.board.grid.offset(target.cell, attacker.cell)
    return offset if face_of(walls, offset) else None


def flanking_bonus(picture: Picture, target: Row, place: str) -> int:
    """The bonus to hit from a place."""
    rules = picture.rules
    if rules.flanking == "off" or place == "front" or "unflankable" in target.traits:
        return 0
    if "wary" in target.traits:
        return rules.wary_side_bonus if place == "side" else rules.wary_rear_bonus
    return rules.side_bonus if place == "side" else rules.rear_bonus


def _frontage(picture: Picture, group: list[Row]) -> int:
    """How many attackers fit round a group."""
    grid = picture.board.grid
    if len(group) == 1:
        return picture.rules.max_attackers
    if not grid.hexes:
        return len(group) + 6
    held = {member.cell for member in group}
    return len({cell for member in group for cell in grid.neighbours(member.cell)} - held)


def has_room(picture: Picture, target: Row, weapon: Weapon) -> bool:
    """Whether a target and its group can face one more melee attacker this turn."""
    rules = picture.rules
    if rules.flanking == "off":
        return True
    group = group_of(picture, target)
    walled = backed_to_wall(picture, target.cell)
    own_limit = min(rules.max_attackers, rules.wall_attackers) if walled else rules.max_attackers
    for units, limit in (([target], own_limit), (group, _frontage(picture, group))):
        close, reach = _faced(units)
        if close + reach >= limit * (1 + rules.reach_ranks):
            return False
        if close >= limit and "reach" not in weapon.tags:
            return False
    return True


def guard_of(picture: Picture, ward: Row) -> Row | None:
    """The guard on whom the next melee attack on a unit would fall."""
    if ward.guarding is not None:
        return None
    for unit in picture.neighbours(ward):
        if unit.guarding == ward.id and unit.deflected < picture.rules.guard_denies:
            return unit
    return None


def guard_fault(picture: Picture, guard: Row, ward: Row) -> str | None:
    """Why one unit cannot guard another."""
    if ward.hostile(guard) or ward.id == guard.id:
        return "not_a_friend"
    if not ward.placed or not picture.touching(guard.cell, guard.altitude, ward):
        return "not_adjacent"
    guarded = any([other.guarding == guard.id for other in picture.neighbours(guard)])
    return "guarded_guard" if guarded or ward.guarding is not None else None


def _has_arrived(unit: Row) -> bool:
    if not unit.moved or unit.ring:
        return False
    return not unit.gone_to_ground or (unit.acted and not unit.has_fired)  # it ran, then crouched


def could_hold(picture: Picture, unit: Row, cell: Cell) -> bool:
    """Whether a unit could hold one in a cell next to it. It cannot through a window."""
    if not picture.board.has_edges:
        return True
    for crossing in picture.line().ways(unit.cell, cell):
        if all([any([len(it) == 4 and picture.solid(it) for it in way]) for way in crossing]):
            return False
    return True


def blockers(picture: Picture, mover: Row, cell: Cell) -> list[Row]:
    """The members of every enemy group that would hold a unit in a cell.

    A group holds it unless it has its hands full, which an unbroken line never has. This turn's
    arrivals do not free a unit that was next to the group before them. Flyers take no part.
    """
    held: list[Row] = []
    if not picture.rules.blocking or mover.altitude:
        return held
    for enemy in picture.troops.within(cell, 1):
        if not enemy.hostile(mover) or enemy.altitude or enemy.is_at(cell) or enemy in held:
            continue
        if not picture.touching(cell, 0, enemy):
            continue
        if in_ring(picture, enemy) or not could_hold(picture, enemy, cell):
            continue
        group: list[Row] = [member for member in group_of(picture, enemy) if not member.altitude]
        if _has_a_hand_free(picture, group, mover, cell) or in_unbroken_line(picture, enemy):
            held.extend(group)
    return held


def _has_a_hand_free(picture: Picture, group: list[Row], mover: Row, cell: Cell) -> bool:
    hands: int = picture.rules.extra_blocked
    engaged: set[str] = set()
    for member in group:
        hands += 2 if member.size >= LARGE else 1
        for other in picture.neighbours(member):
            counts = other.hostile(member) and other.id != mover.id and not other.altitude
            if counts and (cell != mover.cell or not _has_arrived(other)):
                engaged.add(other.id)
    return len(engaged) < hands
