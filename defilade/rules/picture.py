"""A picture of the battle: the truth, or what one side knows. Every rule reads one."""

from collections.abc import Mapping
from typing import Any

from defilade.board.board import Board
from defilade.board.grid import Cell, Site
from defilade.board.line import Line
from defilade.board.sight import Sight
from defilade.board.troops import Troops
from defilade.rules.battlefield import Battlefield
from defilade.rules.figures import Figures
from defilade.rules.row import Row, Units
from defilade.rules.shot import Modifiers
from defilade.rules.terrain import MEDIUM, Obstacle, Terrain, Tile
from defilade.rules.unit import Unit


class Picture:
    """The units and terrain that somebody knows of. Rules cannot tell whose picture it is."""

    field: Battlefield
    rules: Figures
    darkness: int
    kinds: tuple[Terrain, ...]
    board: Board
    troops: Troops
    struck: dict[Site, Obstacle]  # objects that are no longer as the map has them
    worn: dict[Site, int | None]  # the durability of the top level of struck ground
    marked_units: dict[str, str]  # each marked unit, and the side that marked it
    extras: dict[str, dict[type, Any]]  # the components of house and optional rules, by entity
    modifiers: Modifiers | None
    blank_sight: Sight  # of no troops: what the others are made from
    kept_sight: Sight | None  # kept only by a picture that one thread has to itself

    def __init__(self, field: Battlefield, modifiers: Modifiers | None) -> None:
        self.field, self.rules, self.blank_sight = field, field.figures, field.sight
        self.kinds, self.board, self.troops = field.terrain, field.board, Troops(field.board.grid)
        self.struck, self.worn, self.marked_units, self.extras = {}, {}, {}, {}
        self.modifiers, self.kept_sight, self.darkness = modifiers, None, field.darkness

    def share(self, other: "Picture", troops: Troops) -> None:
        """Be another picture, with other troops."""
        self.field, self.rules, self.blank_sight = other.field, other.rules, other.blank_sight
        self.kinds, self.board, self.troops = other.kinds, other.board, troops
        self.struck, self.worn = other.struck, other.worn
        self.marked_units, self.extras = other.marked_units, other.extras
        self.modifiers, self.kept_sight, self.darkness = other.modifiers, None, other.darkness

    @property
    def units(self) -> Mapping[str, Unit]:
        """Every unit by id, in the order that they joined."""
        return Units(self.troops)

    def row(self, name: str) -> Row:
        """A unit's row. KeyError if the picture has no such unit."""
        row: Row | None = self.troops.get(name)
        if row is None:
            raise KeyError(f"there is no unit {name!r}")
        return row

    def in_play(self, sides: int) -> tuple[Unit, ...]:
        """The units in play of some sides."""
        return tuple([row.unit() for row in self.troops.all() if row.bit & sides and row.in_play()])

    def sight(self) -> Sight:
        """Who sees whom."""
        return (
            self.blank_sight.among(self.board, self.troops)
            if self.kept_sight is None
            else self.kept_sight
        )

    def line(self) -> Line:
        """What lies between cells."""
        return self.sight().line

    def terrain(self, cell: Cell) -> Terrain:
        """The kind of terrain in a cell."""
        return self.kinds[self.board.kind_at(cell)]

    def terrain_of(self, site: Site) -> Terrain | None:
        """The kind of terrain in a cell, or on an edge that holds some."""
        if len(site) == 2:
            return self.terrain(site)
        kind = self.board.kind_between((site[0], site[1]), (site[2], site[3]))
        return None if kind is None else self.kinds[kind]

    def under_smoke(self, cell: Cell) -> Terrain:
        """The kind of terrain in a cell, smoke aside."""
        struck = self.struck.get(cell)
        return struck.terrain if struck else self.kinds[self.field.board.kind_at(cell)]

    def object_at(self, site: Site) -> Obstacle | None:
        """The object that stands in a cell or on an edge."""
        if len(site) == 2:
            if not self.board.has_object(site):
                return None
            terrain = self.terrain(site)
            struck = self.struck.get(site) if self.struck else None
            return struck or Obstacle(site, terrain, terrain.size, terrain.durability)
        kind = self.terrain_of(site)
        if kind is None or not kind.is_object:
            return None
        at, toward = (site[0], site[1]), (site[2], site[3])
        return self.struck.get(site) or Obstacle(
            at, kind, kind.size, kind.durability, toward=toward
        )

    def solid(self, site: Site) -> bool:
        """Whether a cell or an edge is impassable."""
        kind = self.terrain_of(site)
        return kind is not None and not kind.passable

    def ground_at(self, cell: Cell, size: int) -> Obstacle:
        """A cell's raised ground, as an obstacle of some size."""
        hill = self.field.hill
        return Obstacle(cell, hill, size, self.worn.get(cell, hill.durability), ground=True)

    def target_at(self, cell: Cell) -> Obstacle | None:
        """What an attack on a cell strikes: its object, or failing that its raised ground."""
        height = self.board.ground_at(cell)
        return self.object_at(cell) or (self.ground_at(cell, height) if height else None)

    def now(self, obstacle: Obstacle) -> Obstacle:
        """An obstacle with the durability that it has left after earlier attacks."""
        if obstacle.ground:
            return self.ground_at(obstacle.at, obstacle.size)
        return obstacle if obstacle.carried else self.struck.get(obstacle.site, obstacle)

    def tile(self, cell: Cell) -> Tile:
        """What a cell holds."""
        terrain, on_hill = self.terrain(cell), self.under_smoke(cell) is self.field.hill
        solid = self.target_at(cell) if on_hill else self.object_at(cell)
        durability = solid.durability if solid else None
        return Tile(cell, terrain.name, durability, self.board.ground_at(cell), terrain)

    def has_line(self, unit: Row, cell: Cell) -> bool:
        """Whether a unit has a line to a cell: to its object's top, or a standing figure's."""
        tall = max(MEDIUM, self.terrain(cell).height if self.board.has_object(cell) else 0)
        return (
            unit.placed
            and self.board.grid.within(unit.cell, cell, self.rules.sight_limit)
            and self.line().is_open(unit.cell, unit.tall, cell, tall)
        )

    def unit_at(self, cell: Cell) -> Row | None:
        """The unit in a cell."""
        row: Row | None = self.troops.piece_at(cell[0], cell[1])
        return row

    def level(self, unit: Row) -> int:
        """The height of a unit's feet."""
        return self.board.ground_at(unit.cell) + unit.altitude

    def touching(self, cell: Cell, altitude: int, other: Row) -> bool:
        """Whether a unit in a cell is next to another, near its level and with no wall between."""
        board = self.board
        return (
            board.grid.within(cell, other.cell, 1)
            and abs(board.ground_at(cell) + altitude - self.level(other)) <= self.rules.melee_levels
            and self.line().is_open(cell, MEDIUM + altitude, other.cell, MEDIUM + other.altitude)
        )

    def beside(self, cell: Cell, altitude: int) -> list[Row]:
        """The units that one in a cell is next to."""
        x: int = cell[0]
        y: int = cell[1]
        return [
            other
            for other in self.troops.within(cell, 1)
            if (other.x != x or other.y != y) and self.touching(cell, altitude, other)
        ]

    def neighbours(self, unit: Row) -> list[Row]:
        """The units next to one."""
        return self.beside(unit.cell, unit.altitude)
