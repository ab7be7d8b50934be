"""Weapons, shields and blindness."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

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
    "reach",
    "shaped_charge",
    "shred",
)

Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Rounds = Annotated[int, Meta(ge=1, le=100_000)]
ShieldKind = Literal["improvised", "buckler", "small", "large", "tower"]


class Blinding(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Concealment that a unit gives all its targets, for some of its turns or for good."""

    percent: Percent
    rounds: Rounds | None = None


class ShieldGear(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A shield, held or slung on the back."""

    kind: ShieldKind
    bonus: Annotated[int, Meta(ge=-10, le=10)] = 0
    slung: bool = False


class Weapon(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A weapon: melee if it has no `range`. Ammunition is a secret, so the unit holds it."""

    name: Name
    damage: Dice
    range: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    min_range: Annotated[int, Meta(ge=0, le=10_000)] = 0
    blast: Annotated[int, Meta(ge=0, le=32)] = 0
    bonus: Bonus = 0
    damage_type: Literal["physical", "energy"] = "physical"
    tags: tuple[Name, ...] = ()
    blinds: Blinding | None = None
    smoke: Annotated[int, Meta(ge=0, le=100_000)] = 0  # rounds

    @property
    def seeps(self) -> bool:
        """Whether it is flame or gas, which ignore cover."""
        return "flame" in self.tags or "gas" in self.tags
