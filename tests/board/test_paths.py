"""The bucket search against plain relaxation, written from the rule for a step's cost."""

import pytest
from geometry import adjacent
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade.board import Board, Grid, Piece, Search, Troops
from defilade.board.paths import way_to
from defilade.board.reach import destinations

WIDTH, HEIGHT = 11, 8
COSTS = (1, 0, 2, 3)
CELLS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]


def step_cost(board, a, b):
    climb, cost = board.ground_at(b) - board.ground_at(a), COSTS[board.kind_at(b)]
    diagonal = not board.grid.hexes and a[0] != b[0] and a[1] != b[1]
    cuts = diagonal and not (
        COSTS[board.kind_at((a[0], b[1]))] and COSTS[board.kind_at((b[0], a[1]))]
    )
    if not adjacent(a, b, board.grid.hexes) or not cost or abs(climb) > 2 or cuts:
        return None
    return (3 if diagonal else 2) * cost + 2 * max(0, climb)


def slow_costs(board, start, enemies):
    costs, fresh = {start: 0}, [start]
    for a in fresh:
        for b in [
            cell for cell in CELLS if adjacent(a, cell, board.grid.hexes) and cell not in enemies
        ]:
            step = step_cost(board, a, b)
            if step and costs[a] + step < costs.get(b, 10**9):
                costs[b] = costs[a] + step
                fresh.append(b)
    return costs


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.booleans(), st.integers(0, 40), st.booleans())
def test_reach_and_paths_equal_the_slow_search(random, hexes, budget, level):
    kinds = bytes(random.choices(range(4), [10, 2, 2, 1], k=len(CELLS)))
    ground = bytes(random.choices([0, 1, 3], [8, 2, 1] if not level else [1, 0, 0], k=len(CELLS)))
    tables = tuple((cost, 2, 0, 0, 0, 0) for cost in COSTS)
    board = Board(Grid(WIDTH, HEIGHT, hexes), kinds, ground, tables, (2, 3, 2, 2))
    places = random.sample([cell for cell in CELLS if board.passable(cell)], 7)
    troops = Troops(board.grid)
    for number, cell in enumerate(places):
        troops.add(Piece(str(number), 1 << number // 4))
        troops.place(troops.get(str(number)), cell)
    mover = troops.get("0")
    costs = slow_costs(board, places[0], places[4:])

    within = [cell for cell in CELLS if costs.get(cell, 10**9) <= budget and cell not in places]
    assert list(Search(board, troops, mover, budget).destinations()) == within
    assert list(destinations(board, troops, mover, budget, ())) == within
    for goal in CELLS:
        near, far = (Search(board, troops, mover, points, goal) for points in (budget, 10**6))
        assert far.cost(goal) == costs.get(goal, -1)
        route = (places[0], *far.path(goal))
        assert sum(map(step_cost, [board] * len(route), route, route[1:])) == costs.get(goal, 0)
        # A move takes the very path that a preview showed.
        assert near.path(goal) == (far.path(goal) if far.cost(goal) <= budget else ())
        assert way_to(board, troops, mover, budget, goal, ()) == near.path(goal)


@pytest.mark.parametrize("cell", [(), (1,)], ids=repr)
def test_the_path_to_half_a_cell_is_refused(cell):
    board = Board(Grid(2, 1, False), bytes(2), bytes(2), ((1, 0, 0, 0, 0, 0),), (2, 3, 2, 2))
    troops = Troops(board.grid)
    troops.place(mover := Piece("a"), (0, 0))
    with pytest.raises(ValueError, match="unpack"):
        Search(board, troops, mover, 9).path(cell)


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.booleans(), st.integers(0, 62), st.integers(0, 3))
def test_reach_by_rows_equals_the_search_up_to_the_widest_window(random, hexes, budget, altitude):
    kinds = bytes(random.choices(range(5), [20, 4, 2, 1, 1], k=64 * 64))
    tables = tuple((cost, 2, 0, 0, 0, 0) for cost in (*COSTS, 4))
    board = Board(Grid(64, 64, hexes), kinds, bytes(64 * 64), tables, (2, 3, 2, 2))
    troops = Troops(board.grid)
    for number, cell in enumerate([(31, 32), *random.sample(board.grid.disc((9, 32), 21), 40)]):
        troops.add(piece := Piece(str(number), 1 << number % 2))
        piece.altitude = altitude if number % 5 == 0 else 0
        troops.place(piece, cell)
    for mover in troops.roster[:3]:
        around = board.grid.neighbours((mover.x, mover.y))
        for barred in ((), tuple(random.sample(around, 3))):
            found = Search(board, troops, mover, budget, None, barred).destinations()
            assert destinations(board, troops, mover, budget, barred) == found
