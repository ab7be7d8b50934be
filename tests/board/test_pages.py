"""A board of several pages gives the answers that a small board with the same terrain does."""

from random import Random

import pytest

from defilade.board import Board, Grid, Line, Piece, Troops
from defilade.board.board import PAGE
from defilade.board.reach import destinations

SMALL, WIDE = 16, 300
LEFT, TOP = PAGE % WIDE - 8, PAGE // WIDE - 8  # the first page ends in the middle of the patch
TABLES = ((1, 0, 0, 0, 0), (0, 2, 2, 0, 0), (2, 3, 0, 1, 30))
CELLS = [(x, y) for y in range(SMALL) for x in range(SMALL)]


def far(cell):
    return cell[0] + LEFT, cell[1] + TOP


def reach(board, cell):
    troops = Troops(board.grid)
    troops.add(mover := Piece("a"))
    troops.place(mover, cell)
    return destinations(board, troops, mover, 8, ())


@pytest.mark.parametrize("hexes", [False, True])
def test_lines_and_reach_cross_the_end_of_a_page(hexes):
    random = Random(1)
    kinds = bytes(random.choices(range(3), [12, 1, 1], k=len(CELLS)))
    small = Board(Grid(SMALL, SMALL, hexes), kinds, bytes(len(CELLS)), TABLES, (2, 3, 2, 2))
    blank = bytes(WIDE * WIDE)
    big = Board(Grid(WIDE, WIDE, hexes), blank, blank, TABLES, (2, 3, 2, 2))
    big = big.altered({far(cell): small.kind_at(cell) for cell in CELLS}, {})
    inner = [cell for cell in CELLS if all(0 < each < SMALL - 1 for each in cell)]
    for a, b in [random.sample(inner, 2) for _ in range(400)]:
        assert Line(big).is_open(far(a), 2, far(b), 2) == Line(small).is_open(a, 2, b, 2)
        assert Line(big).concealment(far(a), 2, far(b)) == Line(small).concealment(a, 2, b)
    for cell in [cell for cell in CELLS if all(4 <= each < SMALL - 4 for each in cell)]:
        assert reach(big, far(cell)) == tuple(map(far, reach(small, cell)))
