"""What blocks a line, and what intervenes on it."""

import pytest
from tabletop import block, lane, modifiers, share, table


def sight(rows, **rest):
    match = table(rows, "penetration", **rest)
    assert match.sight("a", "A") == match.sight("A", "a")
    return match.sight("a", "A")


@pytest.mark.parametrize(
    ("rows", "grid", "expected"),
    [
        ("a#A", "square", "blocked"),
        ("a# .A", "square", "easy"),
        ("a# #A", "square", "blocked"),
        ("a#.. ...A", "square", "blocked"),
        ("a.#. ...A", "square", "easy"),
        ("a.#. .#.A", "square", "blocked"),
        (".a. #.. .A.", "hex", "easy"),
        (".a. .#. .A.", "hex", "easy"),
        (".a. ##. .A.", "hex", "blocked"),
    ],
)
def test_a_corner_or_an_edge_blocks_only_with_both_cells(rows, grid, expected):
    assert sight(rows, grid=grid) == expected


def test_the_lesser_of_a_pair_counts_for_each_effect_separately():
    match = table(
        "a.. ..x .yA",
        "percentile",
        x={"cover": 20, "concealment": 80},
        y={"cover": 60, "concealment": 50},
    )
    assert (share(match, "cover"), share(match, "wild")) == (20, 50 - 20)


@pytest.mark.parametrize(
    ("heights", "expected"),
    [
        ("00100", "easy"),
        ("00200", "blocked"),  # it just reaches the line between two medium units' tops
        ("10200", "easy"),  # the line is at 2.5
        ("20300", "blocked"),
        ("40400", "blocked"),
        ("44000", "easy"),
        ("40030", "blocked"),
    ],
)
def test_ground_blocks_when_it_reaches_the_line_between_tops(heights, expected):
    assert sight("a...A", heights=heights) == expected


@pytest.mark.parametrize(
    ("size", "height", "expected"),
    [("tiny", 1, "blocked"), ("small", 1, "blocked"), ("medium", 1, "easy"), ("huge", 3, "easy")],
)
def test_a_unit_stands_as_many_levels_high_as_its_size(size, height, expected):
    wall, unit = {"blocks_sight": True, "height": height}, {"size": size}
    assert sight("a.x.A", x=wall, a=unit, A=unit) == expected


def test_terrain_stands_on_its_ground():
    assert sight("a.x.A", heights="00100", x={"blocks_sight": True, "height": 1}) == "blocked"


@pytest.mark.parametrize(("level", "expected"), [("1", {"half_cover": -2}), ("2", {})])
def test_height_sees_over_low_cover(level, expected):
    # From 4 levels up and 4 cells off, the line to the feet is at 1 over the cover.
    match = table("a..xA", "penetration", heights=level + "0000", x=block("small"))
    assert modifiers(match) == expected


def test_terrain_in_the_targets_cell_intervenes_from_any_height():
    match = table("a...A", "penetration", heights="z0000", A={"on": ":"})
    assert modifiers(match) == {"half_cover": -2}


def test_the_attackers_own_cell_never_intervenes():
    assert modifiers(table("aA", "awareness", a={"on": "T"})) == {}


def test_sight_blocking_terrain_too_low_to_block_may_intervene():
    match = table("a..xA", "penetration", x=block("small", blocks_sight=True))
    assert modifiers(match) == {"half_cover": -2}


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_beyond_the_sight_limit_everything_is_blocked(grid):
    assert (sight(lane(48), grid=grid), sight(lane(49), grid=grid)) == ("easy", "blocked")
