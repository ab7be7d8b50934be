"""Keyed BLAKE2b, for dice. Compiled modules get its twin, from hashing.pxd."""

from hashlib import blake2b
from typing import Any


def keyed(key: bytes) -> Any:
    """A 256-bit hash that has had only a key, of 1 to 64 bytes."""
    return blake2b(key=key, digest_size=32)


def hashed(state: Any, head: bytes, tail: bytes, base: Any) -> Any:
    """The keyed hash of a message in two parts, not both empty, as a number modulo a base."""
    hasher = state.copy()
    hasher.update(head + tail)
    return int.from_bytes(hasher.digest()) % base
