"""Keyed BLAKE2b, for dice. Compiled modules get its twin, from hashing.pxd."""

from hashlib import blake2b
from typing import Any


def keyed(key: bytes) -> Any:
    """A 256-bit hash that has had only a key, of 1 to 64 bytes."""
    return blake2b(key=key, digest_size=32)


def thrown(
    state: Any, turn: int, subject: str, purpose: str, index: int, sides: Any, count: int
) -> tuple[int, ...]:
    """Dice's faces: the last digits, in base `sides`, of the hash of what they are for."""
    hasher = state.copy()
    hasher.update(f"{turn}:{len(subject)}:{subject}{len(purpose)}:{purpose}{index}".encode())
    number = int.from_bytes(hasher.digest())
    return tuple([number // sides**place % sides + 1 for place in range(count)])
