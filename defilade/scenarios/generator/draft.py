"""A map that is being generated. Whatever is drawn on it is drawn for both sides."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import count
from typing import TypeVar

from defilade.board import Cell, Grid
from defilade.scenarios.catalogue import builtin_catalogue, builtin_terrain
from defilade.scenarios.maps.layout import HEIGHT_DIGITS, Pair, ordered

T = TypeVar("T")


class Draft:
    """Terrain and heights that stay symmetric, with lanes that stay walkable.

    One half is the other rotated by 180 degrees, or mirrored where hexes do not allow that.
    """

    def __init__(self, grid: Grid, key: str) -> None:
        self.grid = grid
        # Turning an odd number of hex rows about would shift the wrong ones.
        self.mirrored = grid.hexes and grid.height % 2 == 1
        self._symbols = {name: symbol for symbol, name in builtin_catalogue().legend.items()}
        self._solid = {kind.name for kind in builtin_terrain() if not kind.passable}
        self._rows = [["."] * grid.width for _ in range(grid.height)]
        self._levels = [bytearray(grid.width) for _ in range(grid.height)]
        self._lanes: set[Cell] = set()
        self._claimed: set[Cell] = set()
        self._edges: dict[Pair, str] = {}
        # Not `random`, whose integers may differ between versions of Python.
        self._draws = (blake2b(f"{key}/{n}".encode(), digest_size=8).digest() for n in count())

    def between(self, low: int, high: int) -> int:
        """A random number from `low` to `high`."""
        return low + int.from_bytes(next(self._draws)) % (high - low + 1)

    def pick(self, options: Sequence[T]) -> T:
        """A random one of the options."""
        return options[self.between(0, len(options) - 1)]

    def anywhere(self) -> Cell:
        """A random cell."""
        return self.between(0, self.grid.width - 1), self.between(0, self.grid.height - 1)

    def twin(self, cell: Cell) -> Cell:
        """The matching cell in the other side's half."""
        x, y = cell
        return x if self.mirrored else self.grid.width - 1 - x, self.grid.height - 1 - y

    def keep_clear(self, start: Cell, end: Cell) -> None:
        """Reserve a wandering lane. It steps along rows and columns, which suits both grids."""
        x, y = start
        while True:
            self._lanes.update(((x, y), self.twin((x, y))))
            dx, dy = end[0] - x, end[1] - y
            if not (dx or dy):
                return
            if self.between(1, abs(dx) + abs(dy)) <= abs(dx):
                x += 1 if dx > 0 else -1
            else:
                y += 1 if dy > 0 else -1

    def claim(self, cells: Sequence[Cell]) -> None:
        """Keep cells walkable, and free of any later building."""
        both = [*cells, *map(self.twin, cells)]
        self._lanes.update(both)
        self._claimed.update(both)

    def can_build(self, cells: Sequence[Cell]) -> bool:
        """Whether cells are empty, unclaimed, and clear of their own twins."""
        twins = set(map(self.twin, cells))
        return all(self._is_empty(c) and c not in self._claimed and c not in twins for c in cells)

    def put_edge(self, pair: Pair, terrain: str) -> None:
        """Draw terrain between two cells."""
        for a, b in (pair, map(self.twin, pair)):
            self._edges[ordered(a, b)] = terrain

    def has_room(self, cells: Sequence[Cell]) -> bool:
        """Whether all the cells are on the map, empty and clear of the lanes."""
        return all(self._is_empty(cell) and cell not in self._lanes for cell in cells)

    def put(self, cell: Cell, terrain: str) -> None:
        """Draw terrain, unless the cell is taken or it would block a lane."""
        if self._is_empty(cell) and not (terrain in self._solid and cell in self._lanes):
            for x, y in (cell, self.twin(cell)):
                self._rows[y][x] = self._symbols[terrain]

    def lift(self, cell: Cell, level: int) -> None:
        """Raise the ground to at least a level."""
        for x, y in (cell, self.twin(cell)):
            self._levels[y][x] = max(self._levels[y][x], level)

    def table(self) -> dict[str, object]:
        """The finished [map] table. Bare raised ground is drawn as hill."""
        rows = [
            "".join(
                self._symbols["hill"] if level and symbol == "." else symbol
                for symbol, level in zip(row, levels, strict=True)
            )
            for row, levels in zip(self._rows, self._levels, strict=True)
        ]
        heights = ["".join(HEIGHT_DIGITS[level] for level in levels) for levels in self._levels]
        edges = [{"kind": kind, "between": pair} for pair, kind in self._edges.items()]
        grid = "hex" if self.grid.hexes else "square"
        return {"grid": grid, "rows": rows, "heights": heights, "edges": edges}

    def _is_empty(self, cell: Cell) -> bool:
        return self.grid.contains(cell) and self._rows[cell[1]][cell[0]] == "."
