"""A scenario with every name resolved: what a match is made from, and what a replay stores."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from typing import Any

import msgspec

from defilade.rules.battlefield import Battlefield
from defilade.rules.defaults import always_written
from defilade.rules.recruit import Recruit
from defilade.rules.ruleset import Ruleset

# The keys of a version 1 ruleset. Stored digests count these always, and no others.
_FIRST_RULES = frozenset(
    """
    preset cover_model detection concealment_roll shields creature_cover flanking blocking surprise
    elevation_bonus plunging penetration attenuation destruction initiative weapon_bonus_d10
    keen_bonus shield_bonus slung_shields reach_ranks sight_limit points_per_speed step_cost
    diagonal_cost climb_cost max_climb charge_multiplier melee_levels reach_cells reach_levels
    steps_per_unit extra_steps objective_radius exposed_range obscured_range concealed_range
    difficult_evasion ground_evasion indirect_penalty base_defence called_shot_penalty scatter_cells
    half_cover_evasion full_cover_evasion light_cover_melee light_cover_ranged medium_cover_melee
    medium_cover_ranged heavy_cover_melee heavy_cover_ranged soft_cover_evasion hard_cover_evasion
    hard_cover_toughness cover_cap_melee cover_cap_ranged new_blindness adapted_blindness
    improvised_shield buckler_shield small_shield large_shield tower_shield shield_bonus_cover
    cowering_cover slung_cover shield_armor flail_negates body_cover melee_body_cover
    body_size_cover body_cover_cap threshold piercing_threshold reinforced_threshold
    reinforced_piercing_threshold shred_multiplier brittle_multiplier fragile_multiplier
    half_attenuation full_attenuation buster_attenuation shielded_attenuation
    shielded_buster_attenuation least_blast_loss side_bonus rear_bonus wary_side_bonus
    wary_rear_bonus max_attackers wall_attackers extra_blocked guard_denies surprise_bonus
    elevation_per_level elevation_cap melee_elevation_cap plunge_bonus plunge_leap plunge_test
    plunge_penalty plunge_damage_cap plunge_size_step fall_die
    """.split()  # noqa: SIM905
)
_LATER_DEFAULTS = {
    key: value for key, value in msgspec.to_builtins(Ruleset()).items() if key not in _FIRST_RULES
}


class Scenario(Battlefield, frozen=True, kw_only=True, dict=True):
    """A battlefield and the units that start on it."""

    name: str = always_written("")
    description: str = always_written("")
    units: tuple[Recruit, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_distinct("id", (unit.id for unit in self.units))
        _check_distinct(
            "cell", (unit.at for unit in self.units if unit.at and unit.arrives is None)
        )
        for unit in self.units:
            if fault := self.battlefield.fault_in(unit, self.battlefield.board):
                raise ValueError(f"unit {unit.id!r} {fault}")

    @classmethod
    def without_units(cls, field: Battlefield) -> "Scenario":
        """A battlefield as a scenario, for what may know nothing of the units that start on it."""
        return cls(**msgspec.structs.asdict(field), units=())

    @cached_property
    def battlefield(self) -> Battlefield:
        """The public part of the scenario, which says nothing of any unit."""
        return Battlefield(**{name: getattr(self, name) for name in Battlefield.__struct_fields__})

    @cached_property
    def openings(self) -> dict[Any, Any]:
        """Where the engine keeps what every match of this scenario starts from."""
        return {}

    @cached_property
    def import_warnings(self) -> list[Any]:
        """A Problem for whatever its map file held that was dropped or changed. Not stored."""
        return []

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the resolved scenario, the same however its file was written.

        A later rule changes it only for the scenarios that use the rule.
        """
        data = msgspec.to_builtins(self, builtin_types=(bytes,), order="deterministic")
        for key, default in _LATER_DEFAULTS.items():
            if data["rules"].get(key, default) == default:
                data["rules"].pop(key, None)
        return blake2b(msgspec.msgpack.encode(data), digest_size=16).hexdigest()

    def place_of(self, unit: str) -> str:
        """A unit's place as a Problem gives it, for mistakes that only a match can find."""
        number = [each.id for each in self.units].index(unit)
        return f"units[{number}] ({unit!r})"


def _check_distinct(what: str, values: Iterable[object]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise ValueError(f"two units have the {what} {value!r}")
        seen.add(value)
