"""The snapshot format: a whole match as one msgpack map."""

from collections.abc import Container
from hashlib import blake2b
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from defilade import components as c
from defilade.components.base import MATCH, side_entity
from defilade.components.units import EVERY_UNIT
from defilade.ecs.codec import State
from defilade.scenarios.scenario import Scenario

FORMAT = "defilade-snapshot"
VERSION = 2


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
    match: msgspec.Raw = msgspec.Raw()  # a later version may hold anything
    check: bytes = b""


def _checksum(body: bytes | msgspec.Raw) -> bytes:
    return blake2b(body, digest_size=16).digest()


def pack(saved: Saved) -> bytes:
    """A snapshot's bytes."""
    body = msgspec.msgpack.encode(saved)
    return msgspec.msgpack.encode(_Envelope(FORMAT, VERSION, msgspec.Raw(body), _checksum(body)))


def unpack(data: bytes) -> Saved:
    """What a snapshot holds."""
    try:
        envelope = msgspec.msgpack.decode(data, type=_Envelope)
        if envelope.format != FORMAT:
            raise ValueError(f"its format is {envelope.format!r}")
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError) as error:
        raise SnapshotError(f"this is not a whole Defilade snapshot: {error}") from None
    if not 1 <= envelope.version <= VERSION:
        raise SnapshotError(
            f"the snapshot has format version {envelope.version}; this release reads 1 to {VERSION}"
        )
    if envelope.check != _checksum(envelope.match):
        raise SnapshotError("the snapshot is damaged: its checksum does not match")
    try:
        return msgspec.msgpack.decode(envelope.match, type=Saved)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise SnapshotError(f"the snapshot is not valid: {error}") from None


def check_entities(scenario: Scenario, entities: dict[str, list[c.Component]]) -> None:
    """Raise ValueError for a state that no match could be in."""
    held: dict[str, dict[type, Any]] = {
        entity: {type(each): each for each in components} for entity, components in entities.items()
    }
    clock = held.get(MATCH, {}).get(c.Clock)
    if clock is None:
        raise ValueError(f"{MATCH!r} has no Clock")
    if sorted(clock.order) != sorted(scenario.sides) or clock.active not in clock.order:
        raise ValueError("its sides are not the scenario's")
    for side in scenario.sides:
        if c.Standing not in held.get(side_entity(side), {}):
            raise ValueError(f"the side {side!r} has no Standing")
    units = {entity: kinds for entity, kinds in held.items() if c.Profile in kinds}
    for unit, kinds in units.items():
        if fault := _unit_fault(scenario, kinds, units):
            raise ValueError(f"{unit!r} {fault}")
    cells = [kinds[c.Position].at for kinds in units.values() if c.Position in kinds]
    if len(set(cells)) < len(cells):
        raise ValueError("two units hold one cell")


def _unit_fault(scenario: Scenario, held: dict[type, Any], units: Container[str]) -> str | None:
    if missing := EVERY_UNIT.difference(held):
        return f"has no {min(kind.__name__ for kind in missing)}"
    if held[c.Facing].direction not in scenario.battlefield.board.grid.facings:
        return "has an impossible facing"
    sightings, visibility = held[c.Sightings], held[c.Visibility]
    if not all(other in units for other in sightings.sensed_by):
        return "is sensed by a unit that is not there"
    for side in (held[c.Profile].side, visibility.marked, *visibility.found_by, *sightings.seen_by):
        if side is not None and side not in scenario.sides:
            return f"names the unknown side {side!r}"
    return None
