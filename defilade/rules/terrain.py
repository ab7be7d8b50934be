"""Kinds of terrain, and the objects that they make on the board."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from defilade.board import Cell
from defilade.board.grid import Site
from defilade.rules.dice import Dice
from defilade.rules.ruleset import Percent

SIZES = ("tiny", "small", "medium", "large", "huge")
MEDIUM = 2
CONCEALMENT_LEVELS = ("exposed", "obscured", "concealed")
TERRAIN_TAGS = (
    "blast_shielded",
    "brittle",
    "door",
    "fragile",
    "indestructible",
    "infantry_only",
    "reinforced",
    "structure",
    "unstable",
)

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Size = Annotated[int, Meta(ge=0, le=4)]
Amount = Annotated[int, Meta(ge=0, le=1_000_000)]
Level = Annotated[int, Meta(ge=0, le=255)]


class Terrain(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A kind of terrain. Without `durability` it cannot be damaged."""

    name: Name
    passable: bool = True
    cost: Annotated[int, Meta(ge=1, le=100)] = 1
    size: Size = MEDIUM
    height: Level = MEDIUM
    hard: bool = False
    soft: bool = False
    blocks_sight: bool = False
    screens: bool = False
    barrier: bool = False
    durability: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    hardness: Amount = 0
    energy_resistance: Amount = 0
    cover: Percent = 0
    concealment: Percent = 0
    cover_class: Literal["light", "medium", "heavy"] | None = None
    concealment_level: Literal["exposed", "obscured", "concealed"] = "exposed"
    tags: tuple[Name, ...] = ()
    collapse_damage: Dice = Dice()
    becomes: Name = "open"

    @property
    def shelters(self) -> bool:
        """Whether it is cover under any of the four models."""
        return self.hard or self.soft or self.cover > 0 or self.cover_class is not None

    @property
    def only_soft(self) -> bool:
        """Whether it is soft cover and not hard, which blasts ignore."""
        return self.soft and not self.hard

    @property
    def is_object(self) -> bool:
        """Whether there is something to strike. A hill is raised ground, and no object."""
        solid = self.shelters or self.blocks_sight or not self.passable
        return (solid or self.durability is not None) and self.name != "hill"


class Obstacle(Struct, frozen=True, gc=False):
    """The object in a cell or on an edge as it now stands, or with `ground` the raised ground."""

    at: Cell
    terrain: Terrain
    size: int
    durability: int | None
    ground: bool = False
    twin: "Obstacle | None" = None  # its equal across a corner, which is struck at the same time
    carried: str | None = None  # the unit whose shield or hull it is: these never wear out
    toward: Cell | None = None  # it is on the edge between `at` and this cell
    corner: bool = False  # it is beside the line, and so half cover at most

    @property
    def site(self) -> Site:
        """Its cell or its edge."""
        return self.at + (self.toward or ())


class Tile(Struct, frozen=True, gc=False):
    """What a cell holds now. A hill's `durability` is that of its top level."""

    at: Cell
    kind: str
    durability: int | None
    height: int
    terrain: Terrain
