"""An attack as house rules see it, and the functions with which they change it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec import Struct

from defilade.board import Cell
from defilade.rules.row import Row
from defilade.rules.ruleset import Ruleset
from defilade.rules.terrain import Obstacle
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon

T = TypeVar("T")

LEGS = ("left_leg", "right_leg")
LIMB_BY_ROLL = ("head", *["torso"] * 3, "left_arm", "right_arm", *sorted(LEGS * 2))


class Band(Struct, frozen=True, omit_defaults=True, gc=False):
    """The rolls of the d10, after the last band's and up to `upto` percent, that strike a cover."""

    upto: int
    kind: str  # "body", "terrain" or "shield"
    at: Cell
    unit: str | None = None


class Impact(Struct, frozen=True, gc=False):
    """An attack's fate. `stopped_at` is the cell of the cover that the d10 picked."""

    outcome: str  # "hit", "miss", "wild", "cover", "body" or "shield"
    chain: tuple[Obstacle | Row, ...] = ()  # what it meets, in order
    stopped_at: Cell | None = None
    body: str | None = None
    behind: tuple[Obstacle | Row, ...] = ()  # takes what passes an object attacked as a cell


class Shot(Struct, gc=False):
    """An attack. House modifiers are functions of one.

    `modifiers` are signed as they apply to the d20, so armor and cover are negative. `bonus` is
    the attacker's part of them, which a body in the way faces too.
    """

    attacker: Unit
    target: Unit | None  # None for an empty cell
    cell: Cell
    weapon: Weapon
    limb: str | None
    modifiers: dict[str, int]
    house: dict[str, dict[type, Any]]
    at_cell: bool = False  # aimed at the cell, whoever stands in it
    ward: str | None = None  # the unit that it was meant for, if it falls on a guard
    sight: str = "easy"
    place: str | None = None  # in melee: "front", "side" or "rear"
    bonus: int = 0
    need: int = 0  # the least d20 that hits, but for a 1 or a 20
    cover: Obstacle | None = None
    protection: int = 0
    covered: tuple[str, ...] = ()  # the limbs behind `cover`
    toughness: int = 0  # what the cover adds
    bands: tuple[Band, ...] = ()
    concealment: int = 0
    d10_bonus: int = 0
    rules: Ruleset | None = None
    d20: int | None = None  # this and the next are for damage modifiers, which come after the roll
    limb_hit: str | None = None

    @property
    def melee(self) -> bool:
        """Whether it is a melee attack."""
        return self.weapon.range is None

    @property
    def indirect(self) -> bool:
        """Whether it falls from above on a target that is blocked."""
        return self.sight == "blocked" and self.weapon.range is not None

    @property
    def from_above(self) -> bool:
        """Whether it falls from above, on a target in sight or not."""
        return self.indirect or self.weapon.from_above

    def aims_at(self, unit: Unit) -> bool:
        """Whether a unit is the target."""
        return self.target is not None and self.target.id == unit.id

    def component(self, unit: str, kind: type[T]) -> T | None:
        """A house rule's component on a unit. In odds, only one that the side may see."""
        component: T | None = self.house.get(unit, {}).get(kind)
        return component


Modifier = Callable[[Shot], Mapping[str, int] | None]


class Modifiers(Struct, frozen=True):
    """The house rules' functions for each of an attack's three rolls."""

    d20: tuple[Modifier, ...]
    d10: tuple[Modifier, ...]
    damage: tuple[Modifier, ...]


def amounts(modifiers: tuple[Modifier, ...], shot: Shot) -> dict[str, int]:
    """What some modifiers add, by name."""
    found: dict[str, int] = {}
    for modifier in modifiers:
        for name, value in checked_amounts(modifier(shot)).items():
            found[name] = found.get(name, 0) + value
    return found


def checked_amounts(given: Mapping[str, int] | None) -> Mapping[str, int]:
    """A house rule's modifiers, or an error."""
    if given and not hasattr(given, "items"):
        raise TypeError(f"modifiers are a dict of names and amounts, not {given!r}")
    for name, value in (given or {}).items():
        if type(name) is not str or type(value) is not int or abs(value) > 1_000_000:
            raise TypeError(
                f"a modifier is a name and an integer of up to a million, not {name!r}: {value!r}"
            )
    return given or {}
