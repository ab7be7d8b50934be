"""Groups, and what they do in melee: places, limits on attackers, blocking and guarding."""

from defilade.board import Cell
from defilade.rules.picture import NO_TALLY, Picture
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon

LARGE = 3


def in_ring(picture: Picture, unit: Unit) -> bool:
    """Whether a unit has formed a ring with at least one other."""
    return unit.ring and unit.side in [it.side for it in picture.beside(unit.cell) if it.ring]


def group_of(picture: Picture, unit: Unit) -> list[Unit]:
    """The allies joined to a unit by adjacency, itself first. A ring is a group of its own."""
    ring = in_ring(picture, unit)
    group, joined = [unit], {unit.id}
    for member in group:
        for other in picture.beside(member.cell):
            if other.side == unit.side and other.id not in joined:
                joined.add(other.id)
                if in_ring(picture, other) == ring:
                    group.append(other)
    return group


def backed_to_wall(picture: Picture, cell: Cell) -> bool:
    """Whether two adjoining hexes, or three adjoining squares, round a cell are impassable."""
    grid = picture.board.grid
    around = [grid.neighbour(cell, direction) for direction in range(len(grid.facings))]
    walls = "".join("#" if at and not picture.board.passable(at) else "." for at in around)
    return ("##" if grid.hexes else "###") in walls + walls


def _faced(picture: Picture, units: list[Unit]) -> tuple[int, int]:
    tallies = [picture.tallies.get(unit.id, NO_TALLY) for unit in units]
    return sum(tally.close for tally in tallies), sum(tally.reach for tally in tallies)


def place_of(picture: Picture, attacker: Unit, target: Unit) -> str:
    """Where a melee attacker counts as standing: "front", "side" or "rear"."""
    rules = picture.rules
    if rules.surprise and not target.aware and not any(_faced(picture, [target])):
        return "rear"
    if rules.flanking != "numbers":
        return picture.board.grid.arc(target.cell, target.facing, attacker.cell)
    group = group_of(picture, target)
    earlier = sum(_faced(picture, group))
    turn = earlier % (len(group) + 2)
    if turn < len(group):
        return "front"
    if backed_to_wall(picture, target.cell):
        return "side" if earlier < len(group) + 2 else "front"
    return "side" if turn == len(group) or in_ring(picture, target) else "rear"


def flanking_bonus(picture: Picture, target: Unit, place: str) -> int:
    """The bonus to hit from a place."""
    rules = picture.rules
    if rules.flanking == "off" or place == "front" or "unflankable" in target.traits:
        return 0
    if "wary" in target.traits:
        return rules.wary_side_bonus if place == "side" else rules.wary_rear_bonus
    return rules.side_bonus if place == "side" else rules.rear_bonus


def _frontage(picture: Picture, group: list[Unit]) -> int:
    """How many attackers fit round a group."""
    grid = picture.board.grid
    if len(group) == 1:
        return picture.rules.max_attackers
    if not grid.hexes:
        return len(group) + 6
    held = {member.cell for member in group}
    return len({cell for member in group for cell in grid.neighbours(member.cell)} - held)


def has_room(picture: Picture, target: Unit, weapon: Weapon) -> bool:
    """Whether a target and its group can face one more melee attacker this turn."""
    rules = picture.rules
    if rules.flanking == "off" or not picture.tallies:
        return True
    group = group_of(picture, target)
    walled = backed_to_wall(picture, target.cell)
    own_limit = min(rules.max_attackers, rules.wall_attackers) if walled else rules.max_attackers
    for units, limit in (([target], own_limit), (group, _frontage(picture, group))):
        close, reach = _faced(picture, units)
        if close + reach >= limit * (1 + rules.reach_ranks):
            return False
        if close >= limit and "reach" not in weapon.tags:
            return False
    return True


def guard_of(picture: Picture, ward: Unit) -> Unit | None:
    """The guard on whom the next melee attack on a unit would fall."""
    if ward.guarding is not None:
        return None
    for unit in picture.beside(ward.cell):
        deflected = picture.tallies.get(unit.id, NO_TALLY).deflected
        if unit.guarding == ward.id and deflected < picture.rules.guard_denies:
            return unit
    return None


def guard_fault(picture: Picture, guard: Unit, ward: Unit) -> str | None:
    """Why one unit cannot guard another."""
    if ward.side != guard.side or ward.id == guard.id:
        return "not_a_friend"
    if ward.at is None or not picture.touching(guard.cell, ward.at):
        return "not_adjacent"
    guarded = any(other.guarding == guard.id for other in picture.beside(guard.cell))
    return "guarded_guard" if guarded or ward.guarding is not None else None


def _has_arrived(picture: Picture, unit: Unit) -> bool:
    spent = picture.spent.get(unit.id)
    return spent is not None and spent.move and not (unit.gone_to_ground or unit.ring)


def blockers(picture: Picture, mover: Unit, cell: Cell) -> list[Unit]:
    """The members of every enemy group that would hold a unit in a cell.

    A group holds it unless it has its hands full. This turn's arrivals do not free a unit that was
    next to the group before them.
    """
    held: list[Unit] = []
    for enemy in picture.beside(cell) if picture.rules.blocking else ():
        if enemy.side == mover.side or enemy in held or in_ring(picture, enemy):
            continue
        group = group_of(picture, enemy)
        strength = sum([2 if member.size >= LARGE else 1 for member in group])
        engaged = {
            other.id
            for member in group
            for other in picture.beside(member.cell)
            if other.side != enemy.side and other.id != mover.id
            if cell != mover.at or not _has_arrived(picture, other)
        }
        if len(engaged) < strength + picture.rules.extra_blocked:
            held += group
    return held
