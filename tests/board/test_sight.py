"""Sight kept up to date a change at a time, against asking every pair afresh."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade.board import Board, Grid, Line, Piece, Sight, Troops

SIZE, SIDES = 40, 3
TABLES = ((1, 2, 0, 0, 0, 0), (0, 3, 3, 0, 0, 1), (1, 3, 0, 2, 60, 2))
CROWDS = st.sampled_from([15, 36])  # too few to be kept by sector, and enough


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.booleans(), st.integers(0, 2), CROWDS)
def test_the_survey_equals_asking_every_pair(random, hexes, mode, crowd):
    kinds = bytes(random.choices(range(3), [20, 2, 2], k=SIZE * SIZE))
    board = Board(Grid(SIZE, SIZE, hexes), kinds, bytes(SIZE * SIZE), TABLES, (2, 3, 2, 2))
    troops = Troops(board.grid)
    units = [Piece(str(n), 1 << n % SIDES, 0, random.randint(1, 4)) for n in range(crowd)]
    for unit in units:
        troops.add(unit)
    for _ in range(25):
        for unit in random.sample(units, random.choice([1, 1, 8])):
            if random.random() < 0.7:
                cell = (random.randrange(SIZE), random.randrange(SIZE))
                gone = troops.piece_at(*cell) or random.random() < 0.1
                troops.place(unit, None if gone else cell)
            else:
                unit.gone_to_ground, unit.has_fired = random.random() < 0.7, random.random() < 0.2
                unit.marked, unit.found = random.choice([0, 0, 1, 2]), random.randrange(8)
                troops.mark_dirty(unit)
        sight = Sight(board, troops, (mode, 20, 12, 8, 4, 0))
        for unit, seen in sight.survey(sight.disturbed(), (1, 2, 4)):
            unit.seen = seen
        sees = {
            unit: [
                other
                for other in units
                if other.bit != unit.bit and sight.of(unit, other) in ("easy", "difficult")
            ]
            for unit in units
        }
        for unit in units:
            assert unit.seen == sum({other.bit for other in units if unit in sees[other]})
            if unit.placed:
                assert sight.sees_an_enemy(unit) == bool(sees[unit])
                assert sight.targets(unit, 0, 100, False) == sees[unit]


@settings(max_examples=20)
@given(st.randoms(use_true_random=True), st.booleans(), CROWDS)
def test_the_bodies_on_a_line_are_those_in_its_crossings(random, hexes, crowd):
    flat = bytes(SIZE * SIZE)
    board = Board(Grid(SIZE, SIZE, hexes), flat, flat, TABLES, (2, 3, 2, 2))
    troops, area = Troops(board.grid), [(x, y) for x in range(8, 24) for y in range(8, 24)]
    held = {cell: Piece(str(cell)) for cell in random.sample(area, crowd)}
    for cell, unit in held.items():
        troops.add(unit)
        troops.place(unit, cell)
    sight = Sight(board, troops, (0, 48, 12, 8, 4, 0))
    for a in held:
        for b in held:
            assert sight.bodies(held[a], held[b]) == [
                tuple(held[cell] for cell in crossing)
                for crossing in Line(board).crossings(a, b)
                if all(cell in held for cell in crossing)
            ]


def test_too_few_detection_figures_are_refused():
    board = Board(Grid(1, 1, False), bytes(1), bytes(1), TABLES, (2, 3, 2, 2))
    with pytest.raises(ValueError, match="unpack"):
        Sight(board, Troops(board.grid), (0, 48, 12, 8, 4))
