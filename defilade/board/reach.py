# cython: cdivision=True
"""The cells in reach on level ground, found many at a time: each cell is a bit of a word."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.native import blank_tuple, count_bits, fill, longs, zeros
from defilade.board.paths import Search, Steps
from defilade.board.troops import Piece, Troops

BITS = 62  # of a word, so that it can be shifted once and keep its sign
FARTHEST = 29  # cells each way, so that a row fits in a word
DEAREST = 4  # tables 1 to 4 have the cells of those costs
IMPASSABLE, PASSABLE, ODD_ROWS, REACHED, SPENT = 0, 5, 6, 7, 8
_LONGS = array("q")


class Reach:
    """The window round a unit, as tables of words. A word has `per_word` rows of `stride` bits.

    Each row begins with a blank bit, and each table begins and ends with a blank word, so that
    nothing spills over. From SPENT on there is a table for each number of points: the cells that a
    way of that cost ends in.
    """

    def lay_out(self, board: Board, mover: Piece, budget: int) -> bool:
        """Fill the tables of terrain. False if the window has what only a Search can price."""
        grid, radius, one = board.grid, budget // board.straight, 1
        level = board.level(grid.index((mover.x, mover.y)))
        if board.has_edges or not mover.placed or budget < 0 or radius > FARTHEST:
            return False
        steps: Steps = Steps.__new__(Steps)
        steps.prepare(board, mover)
        self.board, self.dearest = board, 1
        self.left, self.top = max(0, mover.x - radius), max(0, mover.y - radius)
        self.stride = min(grid.width - 1, mover.x + radius) - self.left + 2
        self.rows = min(grid.height - 1, mover.y + radius) - self.top + 1
        self.per_word = BITS // self.stride
        self.last_row = (self.per_word - 1) * self.stride
        self.one_row, self.but_last = (one << self.stride) - 1, (one << self.last_row) - 1
        self.size = (self.rows - 1) // self.per_word + 3
        self.table = zeros(_LONGS, (SPENT + budget + 1 + DEAREST * board.diagonal) * self.size)
        self.work = longs(self.table)
        for row in range(self.rows):  # noqa: SIM110
            if not self.read_row(row, steps.costs, level):
                return False
        return True

    def read_row(self, row: int, costs: bytes, level: int) -> bool:
        """Sort the cells of a row by their cost. Most cost 1, so only the others are moved."""
        first = (self.top + row) * self.board.grid.width + self.left
        page, start, end = first >> 16, first & 65535, (first & 65535) + self.stride - 1
        if end > 65536:
            return False
        kinds, ground = self.board.kind_in[page], self.board.ground_in[page]
        work, size, word = self.work, self.size, 1 + row // self.per_word
        shift, one = row % self.per_word * self.stride, 1
        whole = usual = self.one_row - 1 << shift
        for index in range(start, end):
            cost = costs[kinds[index]]
            if cost != 1 or ground[index] != level:
                if cost > DEAREST or ground[index] != level:
                    return False
                usual ^= one << (shift + index - start + 1)
                work[cost * size + word] |= one << (shift + index - start + 1)
                self.dearest = max(self.dearest, cost)
        work[size + word] |= usual
        work[PASSABLE * size + word] |= whole & ~work[IMPASSABLE * size + word]
        work[ODD_ROWS * size + word] |= whole if (self.top + row) & 1 else 0
        return True

    def put(self, table: int, x: int, y: int, present: bool) -> None:
        """Put a cell in a table, or take it out."""
        column, row, bit = x - self.left + 1, y - self.top, 1
        if 0 < column < self.stride and 0 <= row < self.rows:
            bit <<= row % self.per_word * self.stride + column
            at = table * self.size + 1 + row // self.per_word
            self.work[at] = self.work[at] | bit if present else self.work[at] & ~bit

    def below(self, at: int) -> int:
        """The cells of a word that are just below those of its table."""
        return (self.work[at] & self.but_last) << self.stride | self.work[at - 1] >> self.last_row

    def above(self, at: int) -> int:
        """The cells of a word that are just above those of its table."""
        return self.work[at] >> self.stride | (self.work[at + 1] & self.one_row) << self.last_row

    def step(self, spent: int) -> None:
        """Take a step from each cell that is first reached with some points spent."""
        work, size, hexes = self.work, self.size, self.board.grid.hexes
        straight, diagonal = self.board.straight * size, self.board.diagonal * size
        for word in range(1, size - 1):
            work[(SPENT + spent) * size + word] &= ~work[REACHED * size + word]
        for word in range(1, size - 1):
            at, clear = (SPENT + spent) * size + word, PASSABLE * size + word
            below, above = self.below(at), self.above(at)
            if not work[at] | below | above:
                continue
            work[REACHED * size + word] |= work[at]
            ahead, aslant = work[at] << 1 | work[at] >> 1 | below | above, 0
            if hexes:  # a hex also touches one to its right in even rows, or to its left in odd
                odd = work[ODD_ROWS * size + word]
                ahead |= ((below | above) & ~odd) << 1 | ((below | above) & odd) >> 1
            else:  # no diagonal cuts the corner of an impassable cell
                below, above = below & work[clear], above & work[clear]
                aslant = (below << 1 | below >> 1) & self.below(clear)
                aslant |= (above << 1 | above >> 1) & self.above(clear)
            for cost in range(1, self.dearest + 1):
                work[at + cost * straight] |= ahead & work[cost * size + word]
                work[at + cost * diagonal] |= aslant & work[cost * size + word]

    def spread(self, mover: Piece, budget: int, barred: tuple[Cell, ...]) -> int:
        """Spend one point after another. The first step may not enter a barred cell."""
        work, size = self.work, self.size
        self.put(SPENT, mover.x, mover.y, True)
        self.step(0)
        for x, y in barred:
            for spent in range(1, budget + 1):
                self.put(SPENT + spent, x, y, False)
        for spent in range(1, budget + 1):
            if spent + self.board.straight <= budget:
                self.step(spent)
                continue
            for word in range(1, size - 1):
                work[REACHED * size + word] |= work[(SPENT + spent) * size + word]
        return 0

    def cells(self) -> tuple[Cell, ...]:
        """Those that were reached, in reading order."""
        grid, shared, count = self.board.grid, self.board.grid.cells, 0
        for word in range(self.size):
            count += count_bits(self.work[REACHED * self.size + word])
        found, count = blank_tuple(count), 0
        for row in range(self.rows):
            cells = self.work[REACHED * self.size + 1 + row // self.per_word]
            cells = (cells >> row % self.per_word * self.stride & self.one_row) >> 1
            place = first = (self.top + row) * grid.width + self.left
            while cells:
                if cells & 1:
                    if shared[place] is None:
                        grid.cell(self.left + place - first, self.top + row)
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
                reach.put(cost, piece.x, piece.y, False)
    reach.spread(mover, budget, barred)
    for piece in near:
        reach.put(REACHED, piece.x, piece.y, False)
    return reach.cells()
