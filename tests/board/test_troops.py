"""The index of pieces against looking at every one."""

from hypothesis import given, settings
from hypothesis import strategies as st

from defilade.board import Grid, Piece, Troops

SIZE = 70  # so that columns and rows share their bits


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.booleans(), st.sampled_from([5, 32, 33]), st.booleans())
def test_a_lens_finds_just_the_pieces_that_it_shows(random, hexes, count, supposing):
    grid = Grid(SIZE, SIZE, hexes)
    cells = [(x + far, y + 32) for x in range(6) for y in range(6) for far in (0, 32, 64)]
    troops = Troops(grid)
    for number in range(count):
        troops.add(piece := Piece(f"u{number}", 1 << number % 2))
        piece.seen = random.randrange(4)
    for _ in range(2):
        for piece, cell in zip(troops.roster, random.sample(cells, count), strict=True):
            troops.place(piece, cell if piece.number == 0 or random.random() < 0.9 else None)
    mover = troops.roster[0]
    if supposing:
        mover = Piece("u0")
        mover.placed, (mover.x, mover.y) = True, random.choice(cells)
    lens = troops.lens(1, mover if supposing else None)
    shown = [mover, *[it for it in troops.roster[1:] if (it.team | it.seen) & 1]]
    placed = [it for it in shown if it.placed]

    for piece in [mover, *troops.roster[1:]]:
        name = "".join(piece.id)  # equal, but not the same object
        assert lens.get(piece.id) is lens.get(name) is (piece if piece in shown else None)
    for cell in cells[::5]:
        here = [it for it in placed if (it.x, it.y) == cell]
        assert lens.piece_at(*cell) is next(iter(here), None)
        for radius in (0, 1, 11, 12, 40):
            near = [it for it in placed if grid.within(cell, (it.x, it.y), radius)]
            assert lens.within(cell, radius) == near
    path = [(mover.x, mover.y)]
    for _ in range(random.randrange(4)):
        path.append(random.choice(grid.neighbours(path[-1])))
    met = [it for it in placed for cell in path if grid.within(cell, (it.x, it.y), 1)]
    assert lens.meets_enemy(mover, tuple(path[1:])) == any(it.hostile(mover) for it in met)
