"""A scenario with every name resolved: what a match is made from, and what a replay stores."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from typing import Any

import msgspec

from defilade.rules.battlefield import Battlefield
from defilade.rules.unit import Recruit


class Scenario(Battlefield, frozen=True, kw_only=True, dict=True):
    """A battlefield and the units that start on it."""

    name: str = ""
    description: str = ""
    units: tuple[Recruit, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_distinct("id", (unit.id for unit in self.units))
        _check_distinct("cell", (unit.at for unit in self.units if unit.at is not None))
        for unit in self.units:
            if fault := self.battlefield.fault_in(unit, self.battlefield.board):
                raise ValueError(f"unit {unit.id!r} {fault}")

    @cached_property
    def battlefield(self) -> Battlefield:
        """The public part of the scenario, which says nothing of any unit."""
        return Battlefield(**{name: getattr(self, name) for name in Battlefield.__struct_fields__})

    @cached_property
    def openings(self) -> dict[Any, Any]:
        """Where the engine keeps what every match of this scenario starts from."""
        return {}

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the resolved scenario, the same however its file was written."""
        return blake2b(
            msgspec.msgpack.encode(self, order="deterministic"), digest_size=16
        ).hexdigest()


def _check_distinct(what: str, values: Iterable[object]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise ValueError(f"two units have the {what} {value!r}")
        seen.add(value)
