"""What goes into the d10: concealment, shields and bodies."""

from typing import Any

from defilade.board.grid import Cell
from defilade.rules.attacks.cover import protection
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import Band
from defilade.rules.terrain import Obstacle
from defilade.rules.weapon import Weapon

_NOBODY: list[Any] = []  # shared, since most attacks meet no body


def concealment(
    picture: Picture, attacker: Row, target: Row, direct: bool, weapon: Weapon | None
) -> int:
    """The greatest concealment that a target has from an attacker."""
    percent: int = max(picture.darkness, attacker.blindness)
    if weapon is not None and weapon.tags and weapon.seeps:
        return percent
    terrain, blast = picture.terrain(target.cell), weapon is not None and weapon.blast > 0
    own: int = terrain.concealment if target.own_concealment < 0 else target.own_concealment
    if target.altitude and target.altitude >= terrain.height:
        own = 0
    elif blast:  # soft terrain is ignored, underfoot and on the way there
        own = min(own, 0 if terrain.only_soft else terrain.concealment)
    percent = max(percent, own)
    if not direct:
        return percent
    line = picture.line()
    return max(
        percent, line.concealment(attacker.cell, attacker.tall, target.cell, blast, target.altitude)
    )


def lowest_concealment(picture: Picture, team: int, target: Row) -> int | None:
    """A unit's lowest concealment from any of a team's units, if one has a line to it."""
    sight = picture.sight()
    found = [
        concealment(picture, watcher, target, True, None)
        for watcher in picture.troops.within(target.cell, picture.rules.sight_limit)
        if watcher.team == team and sight.of(watcher, target) != "blocked"
    ]
    return min(found, default=None)


def _against(rules: Figures, weapon: Weapon, worth: int) -> int:
    return worth * (100 - rules.flail_negates) // 100 if "flail" in weapon.tags else worth


def shield_armor(rules: Figures, target: Row, weapon: Weapon, place: str) -> int:
    """A shield's armor bonus against an attack from a place."""
    shield = target.shield
    if shield is None or shield.slung or place != "front" or target.shield_raised:
        return 0
    if rules.shields and weapon.range is not None:
        return 0
    return _against(rules, weapon, rules.shield_armor + shield.bonus)


def _engaging(picture: Picture, target: Row) -> list[Row]:
    """The target's enemies next to it."""
    if not picture.troops.meets_enemy(target, ()):
        return _NOBODY
    return [unit for unit in picture.neighbours(target) if unit.hostile(target)]


def shield_cover(picture: Picture, attacker: Row, target: Row, weapon: Weapon) -> int:
    """The cover that a shield gives against a ranged attack."""
    rules, shield = picture.rules, target.shield
    if shield is None or not rules.shields or weapon.range is None:
        return 0
    arc = picture.board.grid.arc(target.cell, target.facing, attacker.cell)
    if shield.slung:
        guards = rules.slung_shields and shield.kind in ("small", "large") and arc == "rear"
        return _against(rules, weapon, rules.slung_cover) // 10 * 10 if guards else 0
    if arc != "front" or not target.aware:
        return 0
    if not target.shield_raised and _engaging(picture, target):
        return 0
    percent: int = getattr(rules, f"{shield.kind}_shield")
    percent += rules.shield_bonus_cover * shield.bonus if rules.shield_bonus else 0
    if shield.kind == "tower" and target.gone_to_ground:
        percent = max(percent, rules.cowering_cover)
    return _against(rules, weapon, max(0, min(100, percent))) // 10 * 10


def _bodies(picture: Picture, attacker: Row, target: Row) -> list[tuple[Row, int]]:
    """The units that cover a target, from the attacker's left, each with its percentage."""
    rules, grid = picture.rules, picture.board.grid
    origin, cell = attacker.cell, target.cell
    engaging, pairs = _engaging(picture, target), picture.sight().bodies(attacker, target)
    if not (engaging or pairs):
        return _NOBODY
    percents: dict[str, int] = {
        body.id: rules.melee_body_cover
        for body in engaging
        if 0 < grid.separation(origin, body.cell) < grid.separation(origin, cell)
    }
    pair: tuple[Row, ...]
    for pair in pairs:
        body: Row = pair[0] if len(pair) == 1 else _lesser(rules, pair, percents)
        if _in_the_way(picture, attacker, target, pair[0]) and (
            len(pair) == 1 or _in_the_way(picture, attacker, target, pair[1])
        ):
            percents.setdefault(body.id, rules.body_cover)
    found = []
    percent: int
    for name, percent in percents.items():
        body = picture.row(name)
        percent += rules.body_size_cover * (body.size - target.size)
        if percent > 0:
            found.append((body, percent))
    return _from_the_left(picture, origin, cell, found) if len(found) > 1 else found


def _from_the_left(
    picture: Picture, origin: Cell, cell: Cell, bodies: list[tuple[Row, int]]
) -> list[tuple[Row, int]]:
    grid, ranked = picture.board.grid, []
    for body, percent in bodies:
        (dx, dy), (x, y) = grid.offset(origin, cell), grid.offset(origin, body.cell)
        ranked.append((dx * y - dy * x, grid.separation(origin, body.cell), body.id, body, percent))
    return [(body, percent) for _, _, _, body, percent in sorted(ranked)]


def _lesser(rules: Figures, pair: tuple[Row, ...], counted: dict[str, int]) -> Row:
    """The body that gives less cover; of equals, one that counts already for being in the melee."""
    ranks = [
        (
            counted.get(body.id, rules.body_cover) + rules.body_size_cover * body.size,
            body.id not in counted,
        )
        for body in pair
    ]
    return pair[ranks.index(min(ranks))]


def _in_the_way(picture: Picture, attacker: Row, target: Row, body: Row) -> bool:
    """An attacker shoots past the friend at its shoulder, unless that one is in the melee."""
    if body.hostile(attacker) or not picture.touching(attacker.cell, attacker.altitude, body):
        return True
    return picture.touching(body.cell, body.altitude, target)


def cover_bands(
    picture: Picture,
    attacker: Row,
    target: Row,
    weapon: Weapon,
    cover: Obstacle | None,
    direct: bool,
) -> tuple[Band, ...]:
    """The greatest cover's share of the d10. Of equals: bodies, then terrain, then a shield."""
    rules = picture.rules
    terrain: int = 0
    if cover is not None and rules.cover_model == "percentile":
        terrain = protection(rules, weapon, target, cover)
    shield = (
        shield_cover(picture, attacker, target, weapon)
        if direct and target.shield is not None
        else 0
    )
    at_a_distance = weapon.range is not None or "reach" in weapon.tags
    bodies = (
        _bodies(picture, attacker, target)
        if direct and at_a_distance and rules.creature_cover
        else _NOBODY
    )
    if not (terrain or shield or bodies):
        return ()
    cap: int = 100
    if target.fired is not None:
        cap = rules.cover_cap_ranged if target.fired == "ranged" else rules.cover_cap_melee
    percent: int
    in_all: int = 0
    for _, percent in bodies:
        in_all += percent
    if min(rules.body_cover_cap, in_all) >= max(terrain, shield):
        return _body_bands(bodies, min(cap, rules.body_cover_cap))
    if cover and terrain >= shield:
        return (Band(min(cap, terrain), "terrain", cover.at),)
    return (Band(min(cap, shield), "shield", target.cell),)


def _body_bands(bodies: list[tuple[Row, int]], cap: int) -> tuple[Band, ...]:
    bands = []
    upto: int = 0
    percent: int
    body: Row
    for body, percent in bodies:
        if upto < cap:
            upto = min(cap, upto + percent)
            bands.append(Band(upto, "body", body.cell, body.id))
    return tuple(bands)
