"""What happens when damage meets an object."""

from msgspec import Struct

from defilade.rules.figures import Figures
from defilade.rules.terrain import Obstacle, Terrain
from defilade.rules.weapon import Weapon


class Resisted(Struct, frozen=True, gc=False):
    """What an object does to an attack. `threshold` is None where nothing can pass."""

    outcome: str  # "blocked", "chipped" or "penetrated"
    resistance: int
    threshold: int | None
    loss: int
    through: int


def resistance(terrain: Terrain, weapon: Weapon) -> int:
    """R: energy resistance against energy and incendiary blasts, else hardness."""
    burns = weapon.damage_type == "energy" or (weapon.blast and "incendiary" in weapon.tags)
    return terrain.energy_resistance if burns else terrain.hardness


def can_break(rules: Figures, terrain: Terrain) -> bool:
    """Whether an object can lose durability."""
    return (
        rules.destruction
        and terrain.durability is not None
        and "indestructible" not in terrain.tags
    )


def spares_terrain(weapon: Weapon) -> bool:
    """Gas harms only units, unless it burns."""
    return "gas" in weapon.tags and "incendiary" not in weapon.tags and "flame" not in weapon.tags


def _shrugs_off(terrain: Terrain, weapon: Weapon) -> bool:
    """A structure needs a blast or a breaching weapon."""
    if "structure" in terrain.tags and not (weapon.blast or "breach" in weapon.tags):
        return True
    return "indestructible" in terrain.tags


def _threshold(rules: Figures, terrain: Terrain, weapon: Weapon, carried: bool) -> int | None:
    """A hull can be penetrated under any ruleset, or nothing could stop a tank."""
    if not (rules.penetration or carried) or _shrugs_off(terrain, weapon):
        return None
    piercing = "armor_piercing" in weapon.tags
    if "reinforced" in terrain.tags:
        percent = rules.reinforced_piercing_threshold if piercing else rules.reinforced_threshold
    else:
        percent = rules.piercing_threshold if piercing else rules.threshold
    return -(-resistance(terrain, weapon) * percent // 100)


def sturdiness(rules: Figures, terrain: Terrain, weapon: Weapon) -> tuple[int, bool, int]:
    """What ranks objects: resistance, and between equals how hard they are to penetrate."""
    threshold = _threshold(rules, terrain, weapon, False)
    return resistance(terrain, weapon), threshold is None, threshold or 0


def penetrate(rules: Figures, weapon: Weapon, obstacle: Obstacle, damage: int) -> Resisted:
    """Strike an obstacle."""
    terrain = obstacle.terrain
    resists = resistance(terrain, weapon)
    threshold = _threshold(rules, terrain, weapon, obstacle.carried is not None)
    if damage <= resists or _shrugs_off(terrain, weapon):
        return Resisted("blocked", resists, threshold, 0, 0)
    loss = damage - resists if can_break(rules, terrain) and not spares_terrain(weapon) else 0
    if "shred" in weapon.tags:
        loss *= rules.shred_multiplier
    if "brittle" in terrain.tags and obstacle.durability != terrain.durability:
        loss *= rules.brittle_multiplier
    if threshold is None or damage < threshold:
        return Resisted("chipped", resists, threshold, loss, 0)
    through = damage - (resists if "breach" in weapon.tags else threshold)
    return Resisted("penetrated", resists, threshold, loss, through)
