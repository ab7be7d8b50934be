# cython: nonecheck=True
"""The geometry of square and hex grids: distances, neighbours and compass points."""

from functools import lru_cache
from math import isqrt

Cell = tuple[int, int]
Edge = tuple[int, ...]  # the two cells that it lies between, in reading order: x, y, x2, y2
Site = tuple[int, ...]  # a cell or an edge

MAX_SIDE = 4096

# Offsets count hexes in half widths across, so they are the same on odd and even rows.
# All four tables run clockwise.
SQUARE_STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
SQUARE_FACINGS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
HEX_STEPS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))
HEX_CORNERS = {
    "n": (0, -2),
    "ne": (3, -1),
    "se": (3, 1),
    "s": (0, 2),
    "sw": (-3, 1),
    "nw": (-3, -1),
}
COMPASS = (("nw", "n", "ne"), ("w", "n", "e"), ("sw", "s", "se"))


@lru_cache(maxsize=8)
def _shared_cells(width: int, height: int) -> list[Cell | None]:
    # Handing out the same tuples again is several times quicker than making new ones.
    if width * height <= 4096:  # made together, they lie together in memory
        return [(x, y) for y in range(height) for x in range(width)]
    return [None] * (width * height)


class Grid:
    """A rectangle of squares, or of pointy-top hexes with odd rows shifted right."""

    def __init__(self, width: int, height: int, hexes: bool) -> None:
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise ValueError(f"a board is 1 to {MAX_SIDE} cells each way")
        if getattr(self, "width", 0):  # boards have been sized by it
            raise TypeError("a grid cannot be made again")
        self.width = width
        self.height = height
        self.hexes = hexes
        self.facings = tuple(HEX_CORNERS) if hexes else SQUARE_FACINGS
        self.cells = _shared_cells(width, height)

    def matches(self, other: "Grid") -> bool:
        """Whether another grid has the same cells."""
        return (
            self.width == other.width and self.height == other.height and self.hexes == other.hexes
        )

    def contains(self, cell: Cell) -> bool:
        """Whether the cell is on the board."""
        x, y = cell
        return 0 <= x < self.width and 0 <= y < self.height

    def index(self, cell: Cell) -> int:
        """The cell's place in a packed array. IndexError if it is off the board."""
        x, y = cell
        return self.place(x, y)

    def place(self, x: int, y: int) -> int:
        """`index`, for an unpacked cell."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise IndexError(f"{(x, y)} is off the board")
        return y * self.width + x

    def cell(self, x: int, y: int) -> Cell:
        """The shared tuple for a place known to be on the board."""
        cell = self.cells[y * self.width + x]
        if cell is None:
            cell = self.cells[y * self.width + x] = (x, y)
        return cell

    def share_side(self, a: Cell, b: Cell) -> bool:
        """Whether two cells are on the board, with an edge between them."""
        if not (self.contains(a) and self.contains(b)):
            return False
        return self.separation(a, b) == 1

    def edge(self, a: Cell, b: Cell) -> Edge:
        """The edge between two cells."""
        (ax, ay), (bx, by) = a, b
        return a + b if ay < by or (ay == by and ax < bx) else b + a

    def slot(self, edge: Edge) -> int:
        """An edge's place in a packed array. IndexError if there is no such edge."""
        ax, ay, bx, by = edge
        if not self.share_side((ax, ay), (bx, by)):
            raise IndexError(f"there is no edge between {(ax, ay)} and {(bx, by)}")
        return self.slot_between(ax, ay, bx, by)

    def slot_between(self, ax: int, ay: int, bx: int, by: int) -> int:
        """A cell has four slots, for its edges to the right and below. -1 off the board."""
        if by < ay or (by == ay and bx < ax):
            ax, ay, bx, by = bx, by, ax, ay
        if min(ax, bx, ay) < 0 or max(ax, bx) >= self.width or by >= self.height:
            return -1
        return 4 * (ay * self.width + ax) + (0 if ay == by else 2 + self.across(ax, ay, bx, by))

    def edge_in(self, slot: int) -> Edge:
        """The edge that has a slot."""
        y, x = divmod(slot // 4, self.width)
        if slot % 4 == 0:
            return x, y, x + 1, y
        return x, y, x + (slot % 4 - 2 + y % 2) // 2 if self.hexes else x, y + 1

    def across(self, ax: int, ay: int, bx: int, by: int) -> int:
        """How far right of one centre another lies: in half widths, on hexes."""
        return 2 * (bx - ax) + (by & 1) - (ay & 1) if self.hexes else bx - ax

    def hex_steps(self, ax: int, ay: int, bx: int, by: int) -> int:
        """The steps between two hexes."""
        across = abs(self.across(ax, ay, bx, by))
        down = abs(by - ay)
        return down + (max(0, across - down) >> 1)

    def spans(self, ax: int, ay: int, bx: int, by: int, reach: int) -> bool:
        """`within`, for unpacked cells."""
        if self.hexes:
            return self.hex_steps(ax, ay, bx, by) <= reach
        across, down = bx - ax, by - ay
        return across * across + down * down <= reach * reach + reach

    def within(self, a: Cell, b: Cell, reach: int) -> bool:
        """Whether one cell is within a range of another."""
        ax, ay = a
        bx, by = b
        return self.spans(ax, ay, bx, by, reach)

    def distance(self, a: Cell, b: Cell) -> int:
        """The least range that holds both cells."""
        if self.hexes:
            return self.separation(a, b)
        root = isqrt(self.separation(a, b))
        return root if self.within(a, b, root) else root + 1

    def separation(self, a: Cell, b: Cell) -> int:
        """A number that grows with distance and, unlike it, is not rounded on squares."""
        ax, ay = a
        bx, by = b
        if self.hexes:
            return self.hex_steps(ax, ay, bx, by)
        across, down = abs(bx - ax), abs(by - ay)
        return across * across + down * down

    def offset(self, a: Cell, b: Cell) -> Cell:
        """From one centre to another: across (in half widths, on hexes) and down."""
        ax, ay = a
        bx, by = b
        return self.across(ax, ay, bx, by), by - ay

    def neighbour(self, cell: Cell, direction: int) -> Cell | None:
        """The next cell in a direction, numbered clockwise from 0, or None at the edge."""
        if not 0 <= direction < len(self.facings):
            raise IndexError(f"there is no direction {direction}")
        x, y = cell
        dx, dy = HEX_STEPS[direction] if self.hexes else SQUARE_STEPS[direction]
        x += (dx + (y & 1)) >> 1 if self.hexes else dx
        y += dy
        return self.cell(x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells next to one, clockwise."""
        around = [self.neighbour(cell, direction) for direction in range(len(self.facings))]
        return [other for other in around if other is not None]

    def disc(self, centre: Cell, radius: int) -> list[Cell]:
        """The cells within a range of one, in reading order."""
        x, y = centre
        radius = min(radius, 2 * MAX_SIDE)
        self.index(centre)
        return [
            self.cell(column, row)
            for row in range(max(0, y - radius), min(self.height, y + radius + 1))
            for column in range(max(0, x - radius), min(self.width, x + radius + 1))
            if self.spans(x, y, column, row, radius)
        ]

    def facing(self, a: Cell, b: Cell) -> str:
        """The compass point from one cell toward another; between two, the clockwise one."""
        (ax, ay), (bx, by) = a, b
        dx, dy = self.across(ax, ay, bx, by), by - ay
        if not self.hexes:
            fx = (dx > 0) - (dx < 0) if 12 * abs(dx) > 5 * abs(dy) else 0
            fy = (dy > 0) - (dy < 0) if 12 * abs(dy) > 5 * abs(dx) else 0
            return COMPASS[fy + 1][fx + 1]
        found, best = "n", 0
        for name, (fx, fy) in HEX_CORNERS.items():
            score = 2 * (dx * fx + 3 * dy * fy) + (dx * fy - dy * fx > 0)
            if score > best:
                found, best = name, score
        return found

    def arc(self, at: Cell, facing: str, other: Cell) -> str:
        """Whether another cell is to the "front", "side" or "rear" of a unit."""
        fx, fy = HEX_CORNERS[facing] if self.hexes else SQUARE_STEPS[SQUARE_FACINGS.index(facing)]
        dx, dy = self.offset(at, other)
        stretch = 3 if self.hexes else 1
        dot = dx * fx + stretch * dy * fy
        # The cosine of 60 degrees is a half; squaring keeps the test in integers.
        if 4 * dot * dot < (dx * dx + stretch * dy * dy) * (fx * fx + stretch * fy * fy):
            return "side"
        return "front" if dot >= 0 else "rear"
