"""A unit as it stands at any moment."""

from typing import TYPE_CHECKING

from msgspec import Struct

from defilade.board import Cell
from defilade.rules.recruit import TRAITS, Compass, HitPoints, Hull, Recruit, Speed
from defilade.rules.terrain import MEDIUM
from defilade.rules.weapon import Shield, Weapon

# The names from `recruit` were here in version 1, and its pickles look for Recruit here.
__all__ = ["TRAITS", "Compass", "HitPoints", "Recruit", "Speed", "Unit"]


class Unit(Struct, frozen=True, gc=False):
    """All that a unit shows to anyone who sees it. `at` is None off the table, and once dead.

    `fired` is "melee" or "ranged" from an attack until the unit's next turn. `trail` is the mean
    concealment of the cells entered in its last turn, when that differs from its own cell's. A
    squad's `hp` is that of all its living `models` together.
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
    shield: Shield | None = None
    gone_to_ground: bool = False
    fired: str | None = None
    aware: bool = False
    ring: bool = False
    guarding: str | None = None
    blindness: int = 0
    trail: int | None = None
    shield_raised: bool = False
    models: int = 1
    altitude: int = 0
    hull: Hull | None = None

    @property
    def tall(self) -> int:
        """The levels from the ground to its top."""
        return (self.size or 1) + self.altitude

    if TYPE_CHECKING:

        @property
        def cell(self) -> Cell:
            """`at`, for a unit that is known to be on the board."""


if not TYPE_CHECKING:
    Unit.cell = Unit.at  # the same slot: the rules read it too often for a property
