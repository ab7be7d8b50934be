"""Keyed dice: a roll is a hash of what it is for, so there is no generator to save or disturb."""

from hashlib import blake2b
from typing import Any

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
_SMALL = 0x40_0000_0000_0000  # so that a remainder and one more byte fit in 64 bits


def seed_bytes(seed: Any) -> bytes:
    """A seed as it is stored."""
    if not hasattr(seed, "__index__") or not 0 <= seed < 1 << 128:
        raise ValueError(f"a seed is an integer from 0 to 2**128 - 1, not {seed!r}")
    return int(seed).to_bytes(16, "big")


class KeyedDice:
    """The dice of one seed. It never changes, so forks share it."""

    seed: Any
    keyed: Any  # a hash that has had only the seed

    def __init__(self, seed: Any) -> None:
        self.keyed = blake2b(key=seed_bytes(seed), digest_size=32)
        self.seed = int(seed)

    def bits(self, roller: bytes, purpose: str, index: int) -> bytes:
        """256 random bits. As a number in base n, its digits are n-sided dice's faces less one."""
        kept: list[bytes] | None = _KEYS.get(purpose) if index < _USUAL else None
        hasher = self.keyed.copy()
        hasher.update(roller + (_purpose_key(purpose, index) if kept is None else kept[index]))
        digest: bytes = hasher.digest()
        return digest


def roller_key(turn: int, subject: str) -> bytes:
    """The part of a roll's key that says who rolls, and when."""
    return f"{turn}:{len(subject)}:{subject}".encode()


def _purpose_key(purpose: str, index: int) -> bytes:
    return f"{len(purpose)}:{purpose}{index}".encode()


_KEYS = {it: [_purpose_key(it, index) for index in range(_USUAL)] for it in PURPOSES}


def last_digit(bits: bytes, base: Any) -> Any:
    """`int.from_bytes(bits) % base`, without making a big integer for a small die."""
    if base >= _SMALL:
        return int.from_bytes(bits) % base
    small: int = base
    rest: int = 0
    for byte in bits:
        rest = (rest if rest < _SMALL else rest % small) << 8 | byte
    return rest % small
