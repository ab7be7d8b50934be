"""Where an attack goes once its d20, d10 and limb are rolled, and what a direct one strikes."""

from functools import lru_cache

from defilade.board.grid import Cell
from defilade.rules.attacks.aim import Aim, own_defence
from defilade.rules.attacks.penetration import Resisted, penetrate
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import Impact
from defilade.rules.terrain import Obstacle, Terrain

# The things that one attack meets, in order. Each object passes on only what penetrates it.
Chain = tuple[Obstacle | Row, ...]

MISS, WILD = Impact("miss"), Impact("wild")


def hits(d20: int, need: int) -> bool:
    """A 1 always misses, and a 20 always hits."""
    return d20 == 20 or (d20 != 1 and d20 >= need)


def body_need(picture: Picture, aim: Aim, body: Row) -> int:
    """The d20 that the original roll needs against a body in the way."""
    return picture.rules.base_defence - aim.bonus + own_defence(picture.rules, aim, body)


@lru_cache(maxsize=256)
def _material(name: str, hardness: int) -> Terrain:
    return Terrain(name, hard=True, hardness=hardness, energy_resistance=hardness)


def hull_of(picture: Picture, unit: Row, origin: Cell | None) -> Obstacle | None:
    """The face of a unit's hull that is toward a cell. Fire from above meets the rear."""
    if unit.hull is None:
        return None
    arc = "rear" if origin is None else picture.board.grid.arc(unit.cell, unit.facing, origin)
    material = _material("hull", getattr(unit.hull, arc))
    return Obstacle(unit.cell, material, unit.size, None, carried=unit.id)


def reaching(picture: Picture, aim: Aim, unit: Row) -> Chain:
    """A unit as the end of a chain, behind its hull if it has one."""
    hull = hull_of(picture, unit, None if aim.from_above else aim.origin)
    return (unit,) if hull is None else (hull, unit)


def _shield_of(picture: Picture, bearer: Row) -> Chain:
    if bearer.shield is None or not picture.rules.penetration:
        return ()
    hardness = getattr(picture.rules, f"{bearer.shield.kind}_shield_hardness") + bearer.shield.bonus
    material = _material("shield", max(0, hardness))
    return (Obstacle(bearer.cell, material, bearer.size, None, carried=bearer.id),)


def unit_behind(picture: Picture, aim: Aim) -> Row | None:
    """The unit in the next cell on the line past an object that a direct attack is aimed at."""
    board, cell, struck = picture.board, aim.cell, aim.target_object
    if struck is None or struck.ground or aim.target is not None or aim.blast or aim.from_above:
        return None
    if not (struck.terrain.hard or struck.terrain.blocks_sight):  # or grass would betray a hider
        return None
    behind = picture.unit_at(cell) if struck.toward is not None else None
    line = picture.line().ways(aim.attacker.cell, cell, 2)
    for crossing in line[line.index(((cell,),)) + 1 :] if struck.toward is None else []:
        if len(crossing) == 1 and len(crossing[0][0]) == 2:
            behind = picture.unit_at((crossing[0][0][0], crossing[0][0][1]))
            break
        if all([any([picture.solid(site) for site in way]) for way in crossing]):
            break
    if behind is None:
        return None
    drop = abs(picture.level(behind) - board.ground_at(cell))
    return behind if drop <= picture.rules.melee_levels else None


def land(picture: Picture, aim: Aim, d20: int, d10: int, limb: str | None) -> Impact:
    """The fate of an attack with these dice. `d10` is 0 if it was not rolled."""
    hit, target = hits(d20, aim.need), aim.target
    if target is None:
        behind = unit_behind(picture, aim) if hit else None
        if behind is not None and hits(d20, body_need(picture, aim, behind)):
            return Impact("hit", behind=reaching(picture, aim, behind))
        return Impact("hit") if hit else MISS
    victim: Chain = reaching(picture, aim, target) if hit else ()
    percent: int = 10 * max(1, d10 + aim.d10_bonus)
    for band in aim.bands if d10 else ():
        if percent > band.upto:
            continue
        if band.unit is not None:
            body = picture.row(band.unit)
            struck = hits(d20, body_need(picture, aim, body))
            return Impact("body", reaching(picture, aim, body) if struck else (), band.at, body.id)
        if band.kind == "terrain" and aim.cover is not None:
            return Impact("cover", (aim.cover, *victim), band.at)
        shield = _shield_of(picture, target)
        return Impact("shield", shield and shield + victim, band.at)
    if d10 and percent <= aim.concealment:
        return WILD
    if not hit:
        return MISS
    if aim.cover is not None and limb is not None and limb in aim.covered:
        return Impact("hit", (aim.cover, *victim))
    return Impact("hit", victim)


def picks_limb(aim: Aim, impact: Impact) -> bool:
    """Whether a d10 is rolled for the limb."""
    return aim.limb is None and aim.target is not None and not aim.blast and impact.outcome == "hit"


def direct_chains(aim: Aim, impact: Impact) -> list[Chain]:
    """What a direct attack strikes. One aimed at a cell strikes its object whoever stands there."""
    chain: Chain = impact.chain
    chains, struck = [chain] if chain else [], aim.target_object
    if struck is not None and impact.outcome == "hit":
        met = [it.site for it in chain if isinstance(it, Obstacle) and not it.carried]
        if struck.site not in met:
            chains.append((struck, *impact.behind))
    return chains


def follow(
    picture: Picture, aim: Aim, chain: Chain, damage: int
) -> list[tuple[Obstacle | Row, int, Resisted | None]]:
    """Each thing that an attack reaches, the damage that reaches it, and how an object resists."""
    met: list[tuple[Obstacle | Row, int, Resisted | None]] = []
    for thing in chain:
        if isinstance(thing, Row):
            met.append((thing, damage, None))
            continue
        for each in (thing,) if thing.twin is None else (thing, thing.twin):
            obstacle = picture.now(each)
            resisted = penetrate(picture.rules, aim.weapon, obstacle, damage)
            met.append((obstacle, damage, resisted))
        if resisted.outcome != "penetrated":
            break
        damage = resisted.through
    return met


def toughness_of(aim: Aim, unit: Row) -> int:
    """What a unit takes off the damage of a direct attack."""
    return unit.toughness + (aim.toughness if aim.aims_at(unit) else 0)


def squad_loss(hp: int, model_hp: int, damage: int, models: int) -> int:
    """What a squad loses when some models each take some damage: the wounded one is first."""
    wounded = hp % model_hp or min(hp, model_hp)
    return min(damage, wounded) + min(damage, model_hp) * min(
        models - 1, (hp - wounded) // model_hp
    )
