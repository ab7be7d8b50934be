"""The snapshot format: a whole match as one msgpack map."""

from hashlib import blake2b
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from defilade.ecs.codec import State
from defilade.scenarios.scenario import Scenario

FORMAT = "defilade-snapshot"
VERSION = 1


class SnapshotError(ValueError):
    """A snapshot, or a stored state, cannot be restored."""


class Saved(Struct, forbid_unknown_fields=True):
    """All that a match is. `stories` has the events that each side has been told."""

    rules_version: int
    extensions: list[tuple[str, int]]
    seed: Annotated[bytes, Meta(min_length=16, max_length=16)]
    scenario: Scenario
    state: State
    stories: dict[str, list[Any]]


class _Envelope(Struct):
    format: str
    version: int
    match: msgspec.Raw
    check: bytes


def _check(body: bytes | msgspec.Raw) -> bytes:
    return blake2b(body, digest_size=16).digest()


def pack(saved: Saved) -> bytes:
    """A snapshot's bytes."""
    body = msgspec.msgpack.encode(saved)
    return msgspec.msgpack.encode(_Envelope(FORMAT, VERSION, msgspec.Raw(body), _check(body)))


def unpack(data: bytes) -> Saved:
    """What a snapshot holds."""
    try:
        envelope = msgspec.msgpack.decode(data, type=_Envelope)
        if envelope.format != FORMAT:
            raise ValueError(f"its format is {envelope.format!r}")
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError) as error:
        raise SnapshotError(f"this is not a whole Defilade snapshot: {error}") from None
    if envelope.version != VERSION:
        raise SnapshotError(
            f"the snapshot has format version {envelope.version}; this release reads {VERSION}"
        )
    if envelope.check != _check(envelope.match):
        raise SnapshotError("the snapshot is damaged: its checksum does not match")
    try:
        return msgspec.msgpack.decode(envelope.match, type=Saved)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise SnapshotError(f"the snapshot is not valid: {error}") from None
