"""A unit as it joins a match, and as it stands at any moment."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from defilade.board import Cell
from defilade.rules.terrain import MEDIUM, Amount, Name, Size
from defilade.rules.weapon import Blinding, Bonus, ShieldGear, Weapon

TRAITS = ("acute_senses", "recon", "unflankable", "wary")

Compass = Literal["n", "ne", "e", "se", "s", "sw", "w", "nw"]
HitPoints = Annotated[int, Meta(ge=1, le=1_000_000)]
Speed = Annotated[int, Meta(ge=0, le=1000)]


class Recruit(Struct, frozen=True, forbid_unknown_fields=True):
    """A unit as a scenario or the referee sets it down, with its template and weapons resolved.

    With no `at` it is off-table support. With no `facing` it faces the middle of the board.
    `ammo` lists only the weapons that can run out.
    """

    id: Name
    side: Name
    at: Cell | None = None
    facing: Compass | None = None
    hp: HitPoints = 10
    speed: Speed = 6
    size: Size = MEDIUM
    skill: Bonus = 0
    armor: Bonus = 0
    evasion: Bonus = 0
    toughness: Amount = 0
    agility: Bonus = 0
    keen: Bonus = 0
    traits: tuple[Name, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    ammo: dict[Name, Amount] = {}
    shield: ShieldGear | None = None
    gone_to_ground: bool = False
    blindness: Blinding | None = None


class Unit(Struct, frozen=True, gc=False):
    """All that a unit shows to anyone who sees it. `at` is None off the table, and once dead.

    `fired` is "melee" or "ranged" from an attack until the unit's next turn. `trail` is the mean
    concealment of the cells entered in its last turn, when that differs from its own cell's.
    """

    id: str
    side: str
    at: Cell | None = None
    facing: str = "n"
    hp: int = 0
    max_hp: int = 0
    speed: int = 0
    size: int = MEDIUM
    skill: int = 0
    armor: int = 0
    evasion: int = 0
    toughness: int = 0
    agility: int = 0
    keen: int = 0
    traits: tuple[str, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    shield: ShieldGear | None = None
    gone_to_ground: bool = False
    fired: str | None = None
    aware: bool = False
    ring: bool = False
    guarding: str | None = None
    blindness: int = 0
    trail: int | None = None

    @property
    def tall(self) -> int:
        """The levels that it stands above the ground."""
        return self.size or 1

    if TYPE_CHECKING:

        @property
        def cell(self) -> Cell:
            """`at`, for a unit that is known to be on the board."""


if not TYPE_CHECKING:
    Unit.cell = Unit.at  # the same slot: the rules read it too often for a property
