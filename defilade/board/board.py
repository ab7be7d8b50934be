# cython: nonecheck=True
"""The terrain and heights of every cell, and what is on the edges between them, packed."""

from collections.abc import Mapping, Sequence

from defilade.board.grid import Cell, Edge, Grid
from defilade.board.native import addresses, pointers

KINDS = 256
TABLES = 9
# Arrays are kept in pages, so that a board that differs in one cell shares all but one of them.
PAGE = 1 << 16  # cells; the look-ups below, and in the other modules, spell this out for speed


def _paged(packed: bytes, size: int) -> list[bytes]:
    return [packed[start : start + size] for start in range(0, len(packed), size)]


def _patched(pages: list[bytes], size: int, changes: Mapping[int, int]) -> list[bytes]:
    edited: dict[int, bytearray] = {}
    for index, value in changes.items():
        if index // size not in edited:
            edited[index // size] = bytearray(pages[index // size])
        edited[index // size][index % size] = value
    pages = pages.copy() if edited else pages
    for number, page in edited.items():
        pages[number] = bytes(page)
    return pages


class Board:
    """One byte of terrain kind and one of ground height for each cell. It never changes.

    `tables` has a row for each kind: its cost (0: impassable), its height, the height that it
    blocks sight to, its concealment level, its concealment percentage, whether it may shelter a
    target (1: one next to it; 2: one anywhere behind it), its concealment from a blast, whether
    it bars vehicles, and whether it is a door. `stepping` is the price of a straight step, of a
    diagonal one and of a level climbed, and the most levels that one step may change. `edges`
    has the kind on each edge that holds one.
    """

    def __init__(
        self,
        grid: Grid,
        kinds: bytes,
        ground: bytes,
        tables: tuple[Sequence[int], ...],
        stepping: tuple[int, int, int, int],
        edges: Mapping[Edge, int] | None = None,
    ) -> None:
        if not isinstance(grid, Grid) or not isinstance(kinds, bytes) or type(ground) is not bytes:
            raise TypeError("a board is made of a Grid, and bytes for its terrain and heights")
        if not 0 < len(kinds) == len(ground) == grid.width * grid.height or len(tables) > KINDS:
            raise ValueError("the terrain and heights must have one entry for each cell")
        straight, diagonal, _, _ = bytes(stepping)
        if not 0 < straight <= diagonal <= 2 * straight:
            raise ValueError("a diagonal step must cost from one to two straight steps")
        # Padding makes any byte a safe index.
        rows = [bytes(row).ljust(TABLES, b"\0") for row in tables]
        columns = [bytes([row[i] for row in rows]).ljust(KINDS, b"\0") for i in range(TABLES)]
        slots = bytearray(4 * len(kinds) if edges else 0)
        for edge, kind in (edges or {}).items():
            slots[grid.slot(edge)] = kind + 1
        self.tables, self.gaits = tables, {0: columns[0]}
        self.set_tables(grid, tuple(columns), stepping)
        self.dearest = self.diagonal * max(1, max(columns[0])) + self.climb * self.max_climb
        self.set_pages(_paged(kinds, PAGE), _paged(ground, PAGE), _paged(bytes(slots), 4 * PAGE))

    def set_tables(self, grid: Grid, columns: tuple[bytes, ...], stepping: tuple[int, ...]) -> None:
        """Compiled, each table is a pointer into `columns`."""
        self.grid, self.columns, self.stepping = grid, columns, stepping
        self.costs, self.heights, self.walls = columns[0], columns[1], columns[2]
        self.levels, self.concealments, self.shelters = columns[3], columns[4], columns[5]
        self.blast_concealments, self.footpaths, self.doors = columns[6], columns[7], columns[8]
        self.straight, self.diagonal, self.climb, self.max_climb = stepping

    def set_pages(self, kinds: list[bytes], ground: list[bytes], edges: list[bytes]) -> None:
        """Compiled, the last three are arrays of pointers into the first three."""
        self.kind_pages, self.ground_pages, self.edge_pages = kinds, ground, edges
        self.held = addresses(kinds), addresses(ground), addresses(edges)
        self.kind_in, self.ground_in = pointers(self.held[0]), pointers(self.held[1])
        self.edge_in, self.has_edges = pointers(self.held[2]), len(edges) > 0

    def __reduce__(self) -> tuple[object, ...]:
        return Board, (self.grid, self.kinds, self.ground, self.tables, self.stepping, self.edges)

    @property
    def kinds(self) -> bytes:
        """The number of each cell's terrain kind, in reading order."""
        return b"".join(self.kind_pages)

    @property
    def ground(self) -> bytes:
        """Each cell's ground height, in reading order."""
        return b"".join(self.ground_pages)

    @property
    def edges(self) -> dict[Edge, int]:
        """The kind on each edge that holds one, in reading order."""
        slots = b"".join(self.edge_pages)
        return {self.grid.edge_in(slot): kind - 1 for slot, kind in enumerate(slots) if kind}

    def same_as(self, other: "Board") -> bool:
        """Whether a board of the same grid has the same terrain, heights and edges."""
        same = self.kind_pages == other.kind_pages and self.ground_pages == other.ground_pages
        return same and self.edge_pages == other.edge_pages

    def kind(self, index: int) -> int:
        """`kind_at`, for a place in the arrays."""
        return self.kind_in[index >> 16][index & 65535]

    def level(self, index: int) -> int:
        """`ground_at`, for a place in the arrays."""
        return self.ground_in[index >> 16][index & 65535]

    def edge(self, ax: int, ay: int, bx: int, by: int) -> int:
        """The kind between two cells that share a side, or -1. The board must have edges."""
        slot = self.grid.slot_between(ax, ay, bx, by)
        return self.edge_in[slot >> 18][slot & 262143] - 1 if slot >= 0 else -1

    def kind_at(self, cell: Cell) -> int:
        """The number of the cell's terrain kind."""
        return self.kind(self.grid.index(cell))

    def ground_at(self, cell: Cell) -> int:
        """The cell's ground height, in levels."""
        return self.level(self.grid.index(cell))

    def kind_between(self, a: Cell, b: Cell) -> int | None:
        """The number of the kind on the edge between two cells, if there is one."""
        self.grid.index(a)
        self.grid.index(b)
        if not self.has_edges or not self.grid.share_side(a, b):
            return None
        kind = self.edge(a[0], a[1], b[0], b[1])
        return None if kind < 0 else kind

    def passable(self, cell: Cell) -> bool:
        """Whether a unit on foot may stand in the cell."""
        kind = self.kind_at(cell)
        return self.costs[kind] > 0

    def has_object(self, cell: Cell) -> bool:
        """Whether there is an object in the cell."""
        kind = self.kind_at(cell)
        return self.shelters[kind] > 0

    def costs_for(self, vehicle: bool, altitude: int) -> bytes:
        """The cost of each kind to a vehicle or a flyer. What it flies over costs the least."""
        gait = 2 * altitude + vehicle
        if gait not in self.gaits:
            costs = bytearray(KINDS)
            for kind in range(KINDS):
                if self.heights[kind] < altitude:
                    costs[kind] = 1
                elif not (vehicle and self.footpaths[kind]):
                    costs[kind] = self.costs[kind]
            self.gaits[gait] = bytes(costs)
        return self.gaits[gait]

    def concealment_along(self, path: tuple[Cell, ...]) -> int:
        """The sum of the concealment of some cells."""
        total = 0
        for cell in path:
            kind = self.kind_at(cell)
            total += self.concealments[kind]
        return total

    def features(self, centre: Cell, radius: int) -> list[Cell]:
        """The cells in range of one that hold an object or raised ground, in reading order."""
        found = []
        for cell in self.grid.disc(centre, radius):
            index = self.grid.index(cell)
            if self.shelters[self.kind(index)] or self.level(index):
                found.append(cell)
        return found

    def edges_near(self, centre: Cell, radius: int) -> list[Edge]:
        """The edges that hold something, of the cells in range of one."""
        found = set()
        for cell in self.grid.disc(centre, radius) if self.has_edges else []:
            for other in self.grid.neighbours(cell):
                if self.kind_between(cell, other) is not None:
                    found.add(self.grid.slot(cell + other))
        return [self.grid.edge_in(slot) for slot in sorted(found)]

    def altered(
        self,
        new_kinds: Mapping[Cell, int],
        new_ground: Mapping[Cell, int],
        new_edges: Mapping[Edge, int | None] | None = None,
    ) -> "Board":
        """A board that differs from this one in some cells and edges."""
        grid, edge_pages = self.grid, self.edge_pages
        kinds = {grid.index(cell): kind for cell, kind in new_kinds.items()}
        ground = {grid.index(cell): level for cell, level in new_ground.items()}
        slots = {grid.slot(at): 0 if it is None else it + 1 for at, it in (new_edges or {}).items()}
        if slots and not self.has_edges:
            edge_pages = _paged(bytes(4 * grid.width * grid.height), 4 * PAGE)
        return self.with_pages(
            _patched(self.kind_pages, PAGE, kinds),
            _patched(self.ground_pages, PAGE, ground),
            _patched(edge_pages, 4 * PAGE, slots),
        )

    def with_pages(self, kinds: list[bytes], ground: list[bytes], edges: list[bytes]) -> "Board":
        """A board with the same tables."""
        other: Board = Board.__new__(Board)
        other.tables, other.gaits, other.dearest = self.tables, self.gaits, self.dearest
        other.set_tables(self.grid, self.columns, self.stepping)
        other.set_pages(kinds, ground, edges)
        return other
