# cython: cdivision=True
"""The cells in reach on level ground, found many at a time: each cell is a bit of a word."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.native import (
    blank_tuple,
    count_bits,
    fill,
    fill_from,
    longs,
    lowest_bit,
    take_spare,
    zeros,
)
from defilade.board.paths import Search, Steps
from defilade.board.troops import Piece, Troops

BITS = 62  # of a word, so that it can be shifted once and keep its sign
FARTHEST = 29  # cells each way, so that a row fits in a word
DEAREST = 4  # tables 1 to 4 have the cells of those costs
IMPASSABLE, PASSABLE, ODD_ROWS, HELD, REACHED, SPENT = 0, 5, 6, 7, 8, 9
_IDLE: list["Reach"] = []  # kept, since making a table takes a fifth of the time


def _place(corner: int, bit: int, inverse: int, skipped: int) -> int:
    """Where a bit's cell is in the board's arrays. Its row is found without dividing."""
    return corner + bit + (bit * inverse >> 16) * skipped


class Reach:
    """The window round a unit, as tables of words. A word has `per_word` rows of `stride` bits.

    Each row begins with a blank bit, and each table begins and ends with a blank word, so that
    nothing spills over. From SPENT on there is a table for each number of points: the cells that a
    way of that cost ends in.
    """

    def __init__(self) -> None:
        self.table = array("q")

    def lay_out(self, board: Board, mover: Piece, budget: int) -> bool:
        """Fill the tables of terrain. False if the window has what only a Search can price."""
        grid, radius, one = board.grid, budget // board.straight, 1
        level = board.level(grid.place(mover.x, mover.y))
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
        self.table = zeros(self.table, (SPENT + budget + 1 + DEAREST * board.diagonal) * self.size)
        self.work = longs(self.table)
        self.skipped, self.inverse = grid.width - self.stride, 65536 // self.stride + 1
        for word in range(1, self.size - 1):  # noqa: SIM110
            if not self.read_word(word, steps.costs, level):
                return False
        return True

    def corner(self, word: int) -> int:
        """Where the cell that a word's first bit would stand for is in the board's arrays."""
        return (self.top + (word - 1) * self.per_word) * self.board.grid.width + self.left - 1

    def read_word(self, word: int, costs: bytes, level: int) -> bool:
        """Sort the cells of a word by their cost. Most cost 1, so only the others are moved."""
        work, size, first = self.work, self.size, (word - 1) * self.per_word
        corner, skipped, inverse = self.corner(word), self.skipped, self.inverse
        whole = unusual = slope = 0
        for row in range(min(self.per_word, self.rows - first)):
            place = corner + row * (self.stride + skipped) + 1
            kinds, ground = self.board.kind_in[place >> 16], self.board.ground_in[place >> 16]
            start, cells = place & 65535, 0
            if start + self.stride - 1 > 65536:
                return False
            for index in range(start + self.stride - 2, start - 1, -1):
                cells = 2 * cells + (costs[kinds[index]] != 1)
                slope |= ground[index] ^ level
            unusual |= cells << row * self.stride + 1
            whole |= self.one_row - 1 << row * self.stride
            odd = (self.top + first + row) & 1
            work[ODD_ROWS * size + word] |= odd * (self.one_row - 1) << row * self.stride
        work[size + word] = whole ^ unusual
        while unusual:
            cost = costs[self.board.kind(_place(corner, lowest_bit(unusual), inverse, skipped))]
            if cost > DEAREST:
                return False
            work[cost * size + word] |= unusual & -unusual
            self.dearest, unusual = max(self.dearest, cost), unusual & unusual - 1
        work[PASSABLE * size + word] = whole & ~work[IMPASSABLE * size + word]
        return slope == 0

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

    def hold(self, troops: Troops, mover: Piece, radius: int) -> int:
        """Mark the cells that units hold. An enemy's cannot even be entered."""
        for piece in troops.near(mover.x, mover.y, radius):
            if max(abs(piece.x - mover.x), abs(piece.y - mover.y)) > radius:
                continue
            self.put(HELD, piece.x, piece.y, True)
            if piece.team != mover.team and not (piece.altitude or mover.altitude):
                for cost in range(1, self.dearest + 1):
                    self.put(cost, piece.x, piece.y, False)
        return 0

    def cells(self) -> tuple[Cell, ...]:
        """The free ones that were reached, in reading order."""
        grid, shared, work, count = self.board.grid, self.board.grid.cells, self.work, 0
        for word in range(1, self.size - 1):
            work[REACHED * self.size + word] &= ~work[HELD * self.size + word]
            count += count_bits(work[REACHED * self.size + word])
        found, count, skipped, inverse = blank_tuple(count), 0, self.skipped, self.inverse
        for word in range(1, self.size - 1):
            cells, corner = work[REACHED * self.size + word], self.corner(word)
            while cells:
                place = _place(corner, lowest_bit(cells), inverse, skipped)
                if not fill_from(found, count, shared, place):
                    fill(found, count, grid.cell(place % grid.width, place // grid.width))
                cells, count = cells & cells - 1, count + 1
        return tuple(found)


def destinations(
    board: Board, troops: Troops, mover: Piece, budget: int, barred: tuple[Cell, ...]
) -> tuple[Cell, ...]:
    """What a Search's `destinations` gives, but quicker on level ground with no edges."""
    reach: Reach = take_spare(_IDLE) or Reach()
    if board is None or troops is None or not reach.lay_out(board, mover, budget):
        found = Search(board, troops, mover, budget, None, barred).destinations()
    else:
        reach.hold(troops, mover, budget // board.straight)
        reach.spread(mover, budget, barred)
        found = reach.cells()
    _IDLE.append(reach)
    return found
