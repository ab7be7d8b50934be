"""What each kind of cover is roughly worth against a typical shot."""

from functools import lru_cache

from defilade.rules.attacks.cover import FULL, NONE, degree_by_size
from defilade.rules.ruleset import Ruleset
from defilade.rules.terrain import MEDIUM, Obstacle, Terrain

# How much of itself a unit shows over its cover.
FIRING, STANDING, LYING = POSTURES = range(3)

_SOUND_HIT = 15  # the faces of the d20 that a typical attack hits on


def leak(rules: Ruleset, terrain: Terrain, posture: int) -> float:
    """The share of a shot's damage that gets past some terrain to a medium unit."""
    if rules.cover_model == "percentile":
        return 1 - terrain.cover / 100
    if rules.cover_model == "limbs":
        obstacle = Obstacle((0, 0), terrain, terrain.size, None)
        degree = degree_by_size(MEDIUM - (posture == LYING), obstacle)
        if degree == NONE:
            return 1.0
        pierced = rules.penetration and "structure" not in terrain.tags
        through = max(0.05, 1 - terrain.hardness / 5) if pierced else 0.0
        return 0.73 * through if degree == FULL and posture != FIRING else 0.52 + 0.35 * through
    if rules.cover_model == "soft_hard":
        return 0.82 if terrain.hard else 0.93 if terrain.soft else 1.0
    bonus: int = getattr(rules, f"{terrain.cover_class}_cover_ranged", 0)
    return max(1, _SOUND_HIT - bonus) / _SOUND_HIT


@lru_cache(maxsize=16)
def leaks(rules: Ruleset, kinds: tuple[Terrain, ...]) -> list[list[float]]:
    """`leak` for each posture and each kind of terrain."""
    return [[leak(rules, it, pose) if it.is_object else 1.0 for it in kinds] for pose in POSTURES]
