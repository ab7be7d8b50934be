"""Cover from terrain, under each of the four models."""

from typing import Any

from msgspec.structs import replace

from defilade.board.grid import Cell
from defilade.rules.attacks.penetration import resistance, sturdiness
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle, Terrain
from defilade.rules.weapon import Weapon

NONE, HALF, FULL = 0, 1, 2
SOFT, HARD = 1, 2
DEGREES = ("none", "half", "full")
_UNCOVERED = (None, 0)

# What one crossing of the line offers: the obstacles on its one way through, or on each of two.
Offer = list[list[Obstacle]]


def degree_by_size(size: int, obstacle: Obstacle) -> int:
    """How much of something a hard obstacle covers."""
    terrain: Terrain = obstacle.terrain
    over: int = size - obstacle.size
    return NONE if over > 1 or not terrain.hard else FULL if over <= 0 else HALF


def flies_over(unit: Row, obstacle: Obstacle) -> bool:
    """Whether a unit is in the air, clear of an obstacle."""
    if not unit.altitude:
        return False
    return unit.altitude >= (obstacle.size if obstacle.ground else obstacle.terrain.height)


def degree_for(unit: Row, obstacle: Obstacle) -> int:
    """How much of a unit a hard obstacle near it covers."""
    degree = degree_by_size(unit.size - unit.gone_to_ground, obstacle)
    if degree < FULL or unit.has_fired or obstacle.corner:
        return min(degree, HALF)
    return HALF if obstacle.toward is None and obstacle.at == unit.cell else FULL


def protection(rules: Figures, weapon: Weapon, target: Row, obstacle: Obstacle) -> int:
    """What an obstacle is worth under the cover model: a percentage, degree, bonus or grade."""
    terrain = obstacle.terrain
    if weapon.blast and terrain.only_soft:
        return 0
    if rules.cover_model == "limbs":
        return degree_for(target, obstacle)
    if rules.cover_model == "percentile":
        return min(50, terrain.cover) if obstacle.corner else terrain.cover
    if rules.cover_model == "soft_hard":
        return HARD if terrain.hard else SOFT if terrain.soft else 0
    if terrain.cover_class is None or weapon.damage_type != "physical":
        return 0
    manner = "melee" if weapon.range is None else "ranged"
    bonus: int = getattr(rules, f"{terrain.cover_class}_cover_{manner}")
    return bonus // 2 if obstacle.corner else bonus


def _along_line(picture: Picture, origin: Cell, tall: int, target: Row) -> list[Offer]:
    offers = []
    crossing: tuple[Any, ...]
    way: list[Any]
    for crossing in picture.line().shelters(origin, tall, target.cell, target.altitude):
        offer = []
        for way in crossing:
            obstacles = []
            for site, counts, rise in way:
                if counts and (standing := picture.object_at(site)) is not None:
                    obstacles.append(standing)
                if rise:
                    obstacles.append(picture.ground_at((site[0], site[1]), rise))
            offer.append(obstacles)
        offers.append(offer)
    return offers


def _barriers(picture: Picture, origin: Cell, target: Row) -> list[Offer]:
    offers = []
    for crossing in [((origin,),), *picture.line().ways(origin, target.cell)]:
        offer = []
        for way in crossing:
            objects = [it for site in way if (it := picture.object_at(site)) is not None]
            # One fights through a window as over a wall.
            held = [it for it in objects if it.terrain.barrier or it.toward is not None]
            offer.append([it for it in held if not flies_over(target, it)])
        offers.append(offer)
    return offers


def _corners(picture: Picture, origin: Cell, target: Row) -> list[Offer]:
    """Sight-blocking terrain that is next to the target and to the line's last cell before it."""
    grid, line = picture.board.grid, picture.line().crossings(origin, target.cell)
    crossed = [origin, *[crossing[0] for crossing in line if len(crossing) == 1]]
    offers = []
    for at in grid.neighbours(target.cell):
        standing = picture.object_at(at) if at not in crossed else None
        if standing is None or not standing.terrain.blocks_sight or flies_over(target, standing):
            continue
        if grid.within(at, crossed[-1], 1):
            offers.append([[replace(standing, corner=True)]])
    return offers


def _worth(
    picture: Picture, weapon: Weapon, target: Row, origin: Cell | None, obstacle: Obstacle
) -> int:
    """An obstacle's protection or, with no origin, the degree to which it shelters from a burst."""
    if origin is None:
        beside = obstacle.toward is not None or picture.board.grid.within(
            obstacle.at, target.cell, 1
        )
        return degree_for(target, obstacle) if beside else NONE
    worth = protection(picture.rules, weapon, target, obstacle)
    if worth > HALF and picture.rules.cover_model == "limbs" and obstacle.toward is None:
        return HALF if obstacle.at == origin else worth  # it counts the same for both
    return worth


def _best(
    picture: Picture, offers: list[Offer], weapon: Weapon, target: Row, origin: Cell | None
) -> tuple[Obstacle | None, int]:
    """Most protection, then highest resistance, then nearest the target; of a pair, the lesser."""
    best: Obstacle | None = None
    most: int = 1
    offer: list[Any]
    for offer in offers:
        first: list[Obstacle] = offer[0]
        if not first or (len(offer) > 1 and not all(offer)):
            continue
        obstacle: Obstacle = first[0]
        if len(offer) + len(first) > 2:
            obstacle = _weakest_way(picture, offer, weapon, target, origin)
        protects = _worth(picture, weapon, target, origin, obstacle)
        if protects > most or (protects == most and _as_hard(obstacle, best, weapon)):
            best, most = obstacle, protects
    return _UNCOVERED if best is None else (best, most)


def _as_hard(obstacle: Obstacle, other: Obstacle | None, weapon: Weapon) -> bool:
    if other is None or obstacle.terrain is other.terrain:
        return True
    return resistance(obstacle.terrain, weapon) >= resistance(other.terrain, weapon)


def _weakest_way(
    picture: Picture, offer: Offer, weapon: Weapon, target: Row, origin: Cell | None
) -> Obstacle:
    def rank(obstacle: Obstacle) -> tuple[int, ...]:
        worth = _worth(picture, weapon, target, origin, obstacle)
        return worth, *sturdiness(picture.rules, obstacle.terrain, weapon)

    return min([max(obstacles, key=rank) for obstacles in offer], key=rank)


def covers_own_cell(picture: Picture, own: Obstacle, unit: Row, origin: Cell | None) -> bool:
    """A unit stands behind a barrier in its own cell, not inside it: only its front is covered."""
    if flies_over(unit, own):
        return False
    if not own.terrain.barrier:
        return True
    return origin is not None and picture.board.grid.arc(unit.cell, unit.facing, origin) == "front"


def best_cover(
    picture: Picture, origin: Cell | None, tall: int, target: Row, weapon: Weapon, melee: bool
) -> tuple[Obstacle | None, int]:
    """The one obstacle that covers a target, and its protection. No origin: fire from above."""
    if weapon.tags and weapon.seeps:
        return _UNCOVERED
    rules, own = picture.rules, picture.object_at(target.cell)
    offers: list[Offer]
    if origin is not None and melee:
        offers = _barriers(picture, origin, target)
        counts = own is not None and (own.terrain.barrier or rules.cover_model == "armor_class")
        if own is not None and counts and not flies_over(target, own):
            offers.append([[own]])
    else:
        offers = [] if origin is None else _along_line(picture, origin, tall, target)
        if origin is not None and rules.corner_cover and origin != target.cell:
            offers = _corners(picture, origin, target) + offers
        if own is not None and covers_own_cell(picture, own, target, origin):
            offers.append([[own]])
    return _best(picture, offers, weapon, target, origin or target.cell) if offers else _UNCOVERED


def shelter(picture: Picture, attacker: Row, target: Row, weapon: Weapon) -> Obstacle | None:
    """The hard obstacle next to a target that a blast aimed straight at it bursts before."""
    offers = [] if weapon.seeps else _along_line(picture, attacker.cell, attacker.tall, target)
    return _best(picture, offers, weapon, target, None)[0]
