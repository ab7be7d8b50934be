"""Keyed dice: a roll is a hash of what it is for, so there is no generator to save or disturb."""

from typing import Any

from defilade.ecs.hashing import hashed, keyed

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
_USUAL = 8  # rolls for one purpose in a turn, whose keys are kept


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

    def number(self, roller: bytes, purpose: str, index: int, base: Any) -> Any:
        """256 random bits, modulo a base. In base n, its digits are n-sided dice's faces less 1."""
        kept: list[bytes] | None = _KEYS.get(purpose) if index < _USUAL else None
        key: bytes = _purpose_key(purpose, index) if kept is None else kept[index]
        return hashed(self.state, roller, key, base)


def roller_key(turn: int, subject: str) -> bytes:
    """The part of a roll's key that says who rolls, and when."""
    return f"{turn}:{len(subject)}:{subject}".encode()


def _purpose_key(purpose: str, index: int) -> bytes:
    return f"{len(purpose)}:{purpose}{index}".encode()


_KEYS = {it: [_purpose_key(it, index) for index in range(_USUAL)] for it in PURPOSES}
