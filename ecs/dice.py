"""Keyed dice: a roll is a hash of what it is for, so there is no generator to save or disturb."""

from typing import Any

from defilade.ecs.hashing import keyed, thrown

DICE_PER_HASH = 16
PURPOSES = (
    "to_hit",
    "d10",
    "limb",
    "damage",
    "scatter_direction",
    "scatter_cells",
    "spot",
    "hide",
    "agility",
    "fall",
    "collapse",
    "initiative",
    "morale",
)


def seed_bytes(seed: Any) -> bytes:
    """A seed as it is stored."""
    if not hasattr(seed, "__index__") or not 0 <= seed < 1 << 128:
        raise ValueError(f"a seed is an integer from 0 to 2**128 - 1, not {seed!r}")
    return int(seed).to_bytes(16, "big")


class KeyedDice:
    """The dice of one seed. It never changes, so forks share it."""

    seed: Any
    state: Any  # of a hash that has had only the seed

    def __init__(self, seed: Any) -> None:
        self.state, self.seed = keyed(seed_bytes(seed)), int(seed)

    def faces(
        self, turn: int, subject: str, purpose: str, index: int, sides: Any, count: int
    ) -> tuple[int, ...]:
        """Up to DICE_PER_HASH dice. `index` counts the subject's rolls for a purpose in a turn."""
        return thrown(self.state, turn, subject, purpose, index, sides, count)
