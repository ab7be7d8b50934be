"""Weapons, shields and blindness."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from defilade.rules.component import WHOLE, Component
from defilade.rules.defaults import always_written
from defilade.rules.dice import Dice
from defilade.rules.ruleset import Percent
from defilade.rules.terrain import Name

WEAPON_TAGS = (
    "armor_piercing",
    "breach",
    "bunker_buster",
    "concussive",
    "flail",
    "flame",
    "gas",
    "incendiary",
    "indirect",
    "lobbed",
    "reach",
    "secondary",
    "shaped_charge",
    "shred",
    "single",
    "suppressing",
)

Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Rounds = Annotated[int, Meta(ge=1, le=100_000)]
ShieldKind = Literal["improvised", "buckler", "small", "large", "tower"]


class Blinding(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Concealment that a unit gives all its targets, for some of its turns or for good."""

    percent: Percent
    rounds: Rounds | None = None


class Shield(Component, frozen=True):
    """A shield, held or slung on the back."""

    audience = "watchers"
    reads = {WHOLE: "shield"}

    kind: ShieldKind
    bonus: Annotated[int, Meta(ge=-10, le=10)] = 0
    slung: bool = False


class Weapon(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A weapon: melee if it has no `range`. Ammunition is a secret, so the unit holds it."""

    name: Name
    damage: Dice
    range: Annotated[int, Meta(ge=1, le=10_000)] | None = always_written(None)
    min_range: Annotated[int, Meta(ge=0, le=10_000)] = always_written(0)
    blast: Annotated[int, Meta(ge=0, le=32)] = always_written(0)
    bonus: Bonus = always_written(0)
    damage_type: Literal["physical", "energy"] = always_written("physical")
    tags: tuple[Name, ...] = always_written(())
    blinds: Blinding | None = always_written(None)
    smoke: Annotated[int, Meta(ge=0, le=100_000)] = always_written(0)  # rounds
    shots: Annotated[int, Meta(ge=1, le=20)] = 1  # for each model

    @property
    def from_above(self) -> bool:
        """Whether its fire falls from above, so that nothing on the way stops it."""
        return self.range is not None and ("indirect" in self.tags or "lobbed" in self.tags)

    @property
    def seeps(self) -> bool:
        """Whether it is flame or gas, which ignore cover."""
        return "flame" in self.tags or "gas" in self.tags


ShieldGear = Shield  # the name that pickles from version 1 use
