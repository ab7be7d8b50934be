"""The fast line against a slow one that clips the segment to each cell's outline."""

from fractions import Fraction
from itertools import pairwise

import pytest
from geometry import SIZE, TABLES, centre, height_over, outline
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade.board import Board, Grid, Line

QUICK = settings(max_examples=150)
cells = st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1))


def clip(a, b, cell, hexes):
    """The part of the segment in the closed cell, and whether any of it is strictly inside."""
    (ax, ay), (bx, by) = centre(a, hexes), centre(b, hexes)
    corners = outline(cell, hexes)
    first, last, along_edge = Fraction(0), Fraction(1), False
    for (px, py), (qx, qy) in pairwise([*corners, corners[0]]):
        start = (qx - px) * (ay - py) - (qy - py) * (ax - px)
        rate = (qx - px) * (by - ay) - (qy - py) * (bx - ax)
        if rate == 0 and start < 0:
            return None
        along_edge |= rate == 0 and start == 0
        if rate > 0:
            first = max(first, Fraction(-start, rate))
        elif rate < 0:
            last = min(last, Fraction(-start, rate))
    return (first, last, first < last and not along_edge) if first <= last else None


def slow_crossings(a, b, hexes):
    found = {}
    for cell in [(x, y) for x in range(SIZE) for y in range(SIZE) if (x, y) not in (a, b)]:
        part = clip(a, b, cell, hexes) if a != b else None
        if part and (part[2] or not hexes or part[0] < part[1]):
            found.setdefault(part, set()).add(cell)
    # Off the board is no gap: a hex whose edge is the rim counts alone.
    return [found[part] for part in sorted(found) if part[2] or hexes or len(found[part]) == 2]


@st.composite
def boards(draw):
    random = draw(st.randoms(use_true_random=True))
    kinds = bytes(random.choices(range(5), [12, 1, 1, 2, 2], k=SIZE * SIZE))
    ground = bytes(
        random.choices([0, 1, 2, 5], [draw(st.sampled_from([6, 60])), 2, 1, 1], k=SIZE * SIZE)
    )
    return Board(Grid(SIZE, SIZE, draw(st.booleans())), kinds, ground, TABLES, (2, 3, 2, 2))


def flat(hexes):
    return Board(
        Grid(SIZE, SIZE, hexes), bytes(SIZE * SIZE), bytes(SIZE * SIZE), TABLES, (2, 3, 2, 2)
    )


@pytest.mark.parametrize("hexes", [False, True])
@pytest.mark.parametrize("a", [(4, 4), (0, 0), (8, 1), (0, 8)])
def test_the_line_crosses_the_cells_that_geometry_says(a, hexes):
    line = Line(flat(hexes))
    for b in [(x, y) for x in range(SIZE) for y in range(SIZE)]:
        assert [set(each) for each in line.crossings(a, b)] == slow_crossings(a, b, hexes), b


@QUICK
@given(boards(), cells, cells, st.integers(1, 4), st.integers(1, 4))
def test_blocking_and_concealment_equal_the_slow_line(board, a, b, a_tall, b_tall):
    hexes, ground = board.grid.hexes, board.ground_at
    crossings, a_top = slow_crossings(a, b, hexes), ground(a) + a_tall

    def blocks(cell):
        top = ground(cell) + TABLES[board.kind_at(cell)][2]
        return top >= height_over(cell, a, a_top, b, ground(b) + b_tall, hexes)

    def veil(cell):
        row = TABLES[board.kind_at(cell)]
        return row[4] * (ground(cell) + row[1] > height_over(cell, a, a_top, b, ground(b), hexes))

    assert Line(board).is_open(a, a_tall, b, b_tall) != any(
        all(map(blocks, each)) for each in crossings
    )
    assert Line(board).concealment(a, a_tall, b) == max(
        (min(map(veil, each)) for each in crossings), default=0
    )


@QUICK
@given(boards(), cells, st.integers(1, 4), st.integers(1, 4))
def test_being_blocked_is_mutual(board, a, a_tall, b_tall):
    line = Line(board)
    for b in [(x, y) for x in range(SIZE) for y in range(SIZE)]:
        assert line.is_open(a, a_tall, b, b_tall) == line.is_open(b, b_tall, a, a_tall)


def test_a_line_goes_on_past_its_mark_to_the_edge():
    line = Line(flat(False))
    assert line.crossings((4, 0), (6, 0), 1) == [((5, 0),), ((6, 0),), ((7, 0),)]
    assert line.crossings((4, 0), (7, 0), 5) == [((5, 0),), ((6, 0),), ((7, 0),), ((8, 0),)]


@pytest.mark.parametrize("cell", [(-1, 0), (SIZE, 0), (0, SIZE), (2**40, 0)])
def test_a_cell_off_the_board_never_reaches_the_arrays(cell):
    with pytest.raises((IndexError, OverflowError)):
        Line(flat(False)).is_open((0, 0), 2, cell, 2)


def test_far_cells_do_not_overflow_into_range():
    assert not Grid(10, 10, False).within((0, 0), (46_341, 0), 1)
