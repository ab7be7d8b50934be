# cython: cdivision=True
"""The cells in reach on level ground, found a row at a time: each cell is a bit of its row."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.native import blank_tuple, count_bits, fill, longs, zeros
from defilade.board.paths import Search, Steps
from defilade.board.troops import Piece, Troops

FARTHEST = 29  # cells each way, so that a row and its rim fit in 63 bits
DEAREST = 4  # the costs of terrain that have a table
IMPASSABLE, PASSABLE, REACHED, FRESH, NEXT = 0, 5, 6, 7, 8
_LONGS = array("q")


class Reach:
    """The window round a unit, as tables with a number for each row.

    From NEXT on there are two tables for each number of points spent: the cells that are a
    straight step, and a diagonal one, from those first reached with that many.
    """

    def lay_out(self, board: Board, mover: Piece, budget: int) -> bool:
        """Fill the tables of terrain. False if the window has what only a Search can price."""
        grid, radius = board.grid, budget // board.straight
        level = board.level(grid.index((mover.x, mover.y)))
        if board.has_edges or not mover.placed or budget < 0 or radius > FARTHEST:
            return False
        steps: Steps = Steps.__new__(Steps)
        steps.prepare(board, mover)
        self.board, self.dearest = board, 1
        self.left, self.top = max(0, mover.x - radius) - 1, max(0, mover.y - radius) - 1
        self.columns = min(grid.width - 1, mover.x + radius) - self.left + 2
        self.rows = min(grid.height - 1, mover.y + radius) - self.top + 2
        self.table = zeros(_LONGS, (NEXT + 2 * budget + 2) * self.rows)
        self.work = longs(self.table)
        for row in range(1, self.rows - 1):  # noqa: SIM110
            if not self.read_row(row, steps.costs, level):
                return False
        return True

    def read_row(self, row: int, costs: bytes, level: int) -> bool:
        """Sort the cells of a row by their cost. Most cost 1, so only the others are looked at."""
        work, rows, bit = self.work, self.rows, 1
        first = (self.top + row) * self.board.grid.width + self.left + 1
        page, start, end = first >> 16, first & 65535, (first & 65535) + self.columns - 2
        kinds, ground = self.board.kind_in[page], self.board.ground_in[page]
        whole = usual = (bit << (self.columns - 1)) - 2
        if end > 65536:
            return False
        for index in range(start, end):
            cost = costs[kinds[index]]
            if cost != 1 or ground[index] != level:
                if cost > DEAREST or ground[index] != level:
                    return False
                usual ^= bit << (index - start + 1)
                work[cost * rows + row] |= bit << (index - start + 1)
                self.dearest = max(self.dearest, cost)
        work[rows + row] = usual
        work[PASSABLE * rows + row] = whole ^ work[IMPASSABLE * rows + row]
        return True

    def clear(self, table: int, x: int, y: int) -> None:
        """Take a cell out of a table."""
        column, row, bit = x - self.left, y - self.top, 1
        if 0 <= column < self.columns and 0 <= row < self.rows:
            self.work[table * self.rows + row] &= ~(bit << column)

    def enter(self, spent: int, first: int, end: int) -> None:
        """Take the FRESH cells of some rows as reached, with so many points spent."""
        work, rows, hexes = self.work, self.rows, self.board.grid.hexes
        for row in range(first, end):
            cells = work[FRESH * rows + row] & ~work[REACHED * rows + row]
            if not cells:
                continue
            straight, open_ = (NEXT + 2 * spent) * rows + row, PASSABLE * rows + row
            work[REACHED * rows + row] |= cells
            work[straight] |= cells << 1 | cells >> 1
            if hexes:
                cells |= cells << 1 if (self.top + row) & 1 else cells >> 1
            else:  # no diagonal cuts the corner of an impassable cell
                east, west = cells << 1 & work[open_], cells >> 1 & work[open_]
                above, below = work[open_ - 1], work[open_ + 1]
                work[straight + rows - 1] |= east & above << 1 | west & above >> 1
                work[straight + rows + 1] |= east & below << 1 | west & below >> 1
            work[straight - 1] |= cells
            work[straight + 1] |= cells

    def spread(self, x: int, y: int, budget: int, barred: tuple[Cell, ...]) -> int:
        """Spend one point after another, from a cell. The first step may not enter a barred one."""
        work, rows, start, bit = self.work, self.rows, y - self.top, 1
        straight, diagonal = self.board.straight, self.board.diagonal
        work[FRESH * rows + start] = bit << (x - self.left)
        self.enter(0, start, start + 1)
        for x, y in barred:
            self.clear(NEXT, x, y)
            self.clear(NEXT + 1, x, y)
        for spent in range(straight, budget + 1):
            steps = spent // straight
            first, end = max(1, start - steps), min(rows - 1, start + steps + 1)
            for cost in range(1, min(self.dearest, steps) + 1):
                ahead = slant = (NEXT + 2 * (spent - cost * straight)) * rows
                if spent >= cost * diagonal:
                    slant = (NEXT + 2 * (spent - cost * diagonal) + 1) * rows
                for row in range(first, end):
                    near = work[ahead + row] | work[slant + row]
                    work[FRESH * rows + row] |= near & work[cost * rows + row]
            self.enter(spent, first, end)
        return 0

    def cells(self) -> tuple[Cell, ...]:
        """Those that were reached, in reading order."""
        grid, shared, count = self.board.grid, self.board.grid.cells, 0
        for row in range(1, self.rows - 1):
            count += count_bits(self.work[REACHED * self.rows + row])
        found, count = blank_tuple(count), 0
        for row in range(1, self.rows - 1):
            cells, y = self.work[REACHED * self.rows + row] >> 1, self.top + row
            place = first = y * grid.width + self.left + 1
            while cells:
                if cells & 1:
                    if shared[place] is None:
                        grid.cell(self.left + 1 + place - first, y)
                    fill(found, count, shared[place])
                    count += 1
                cells, place = cells >> 1, place + 1
        return tuple(found)


def destinations(
    board: Board, troops: Troops, mover: Piece, budget: int, barred: tuple[Cell, ...]
) -> tuple[Cell, ...]:
    """What a Search's `destinations` gives, but quicker on level ground with no edges."""
    reach: Reach = Reach.__new__(Reach)
    if board is None or troops is None or not reach.lay_out(board, mover, budget):
        return Search(board, troops, mover, budget, None, barred).destinations()
    near = troops.near(mover.x, mover.y, budget // board.straight)
    for piece in near:
        if piece.team != mover.team and not (piece.altitude or mover.altitude):
            for cost in range(1, reach.dearest + 1):
                reach.clear(cost, piece.x, piece.y)
    reach.spread(mover.x, mover.y, budget, barred)
    for piece in near:
        reach.clear(REACHED, piece.x, piece.y)
    return reach.cells()
