"""Where a blast bursts, and how much of it reaches each thing."""

import pytest
from arrange import of_type
from tabletop import SHOOT, block, lost, play, table, worn, wound

from defilade import Attack
from defilade.components.events import Burst

OPEN = "......... ......... a....A... ......... ........."
EAST = 3  # on squares, clockwise from north


def shelled(rows, *tags, ruleset="penetration", damage=20, blast=2, **rest):
    gun = {"damage": damage, "blast": blast, "tags": list(tags)} | rest.pop("gun", {})
    return table(rows, ruleset, gun=gun, **rest)


def burst(match, order=SHOOT, **dice):
    (event,) = of_type(play(match, order, **dice), Burst)
    return event.at


def missed(match, direction, cells, order=SHOOT):
    return burst(match, order, to_hit=1, scatter_direction=direction, scatter_cells=cells)


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize(
    ("x", "at", "takes"),
    [({}, 6, 20), ({"soft": True}, 6, 20), (block("tiny"), 6, 20), (block("small"), 4, 15)],
)
def test_a_hit_bursts_on_the_target_or_before_the_hard_object_that_covers_it(grid, x, at, takes):
    match = shelled("a....xA", x=x, grid=grid)
    assert (burst(match), lost(match)) == ((at, 0), takes)


def test_a_screen_that_is_not_next_to_the_target_does_not_stop_the_burst():
    assert burst(shelled("a.R...A")) == (6, 0)


@pytest.mark.parametrize(
    ("grid", "cells", "expected"),
    [
        ("square", 1, {(x, y) for x in (4, 5, 6) for y in (1, 2, 3)} - {(5, 2)}),
        ("square", 2, {(x, y) for x in (3, 5, 7) for y in (0, 2, 4)} - {(5, 2)}),
        ("hex", 1, {(4, 1), (5, 1), (6, 2), (5, 3), (4, 3), (4, 2)}),
        ("hex", 2, {(4, 0), (6, 0), (7, 2), (6, 4), (4, 4), (3, 2)}),
    ],
)
def test_a_miss_scatters_toward_any_neighbour(grid, cells, expected):
    faces = range(1, len(expected) + 1)
    assert {missed(shelled(OPEN, grid=grid), face, cells) for face in faces} == expected


def test_a_wild_shot_scatters():
    match = shelled(OPEN, ruleset="percentile", darkness=50)
    assert burst(match, d10=5, scatter_direction=EAST, scatter_cells=2) == (7, 2)


@pytest.mark.parametrize(
    ("rows", "unit", "at"),
    [("a....=A", {}, 4), ("a..B..A", {}, 2), ("a.....A", {"shield": "large"}, 5)],
)
def test_a_blast_that_the_d10_stops_bursts_before_that_cover(rows, unit, at):
    assert burst(shelled(rows, ruleset="percentile", A=unit), d10=1) == (at, 0)


@pytest.mark.parametrize(("rows", "at"), [("a...A#..", 4), ("a...A.#.", 5), ("a...A.", 5)])
def test_a_scatter_stops_before_impassable_terrain_and_the_edge(rows, at):
    assert missed(shelled(rows), EAST, 2) == (at, 0)


def test_a_scatter_does_not_slip_through_a_diagonal_wall():
    assert missed(shelled("a..A#. ...#.. ......"), EAST + 1, 2) == (3, 0)


def test_a_burst_never_lies_in_impassable_terrain():
    assert burst(shelled("a....#A"), Attack("a", (5, 0))) == (4, 0)


def test_a_hit_along_a_hex_edge_reaches_the_wall_that_it_was_aimed_at():
    match = shelled(".a. ... ... ... .#. ... .A.", grid="hex", blast=1)
    play(match, Attack("a", (1, 4)))
    assert worn(match, (1, 4)) == 20 - 8


def test_damage_is_rolled_once_and_reaches_friend_and_foe_in_the_radius():
    match = shelled("a...cb.AB.C", damage="2d6", B={"toughness": 2})
    play(match, SHOOT, damage=[6, 3, 1, 1])
    assert [lost(match, unit) for unit in "cbABC"] == [0, 9, 9, 7, 0]


@pytest.mark.parametrize(
    ("size", "weapon", "cover", "takes"),
    [
        ("tiny", [], [], 20),
        ("small", ["concussive"], [], 20),
        ("medium", ["concussive"], [], 10),
        ("small", ["bunker_buster"], [], 15),
        ("small", [], ["blast_shielded"], 15),
        ("medium", ["bunker_buster"], ["blast_shielded"], 10),
        ("medium", ["incendiary"], [], 16),
        ("medium", ["armor_piercing", "breach"], ["reinforced"], 10),  # no penetration test
    ],
)
def test_the_attenuation_table(size, weapon, cover, takes):
    match = shelled("a....xA", *weapon, x=block(size, energy_resistance=2, tags=cover))
    assert wound(match, Attack("a", (4, 0))) == takes


def test_an_energy_blast_meets_energy_resistance():
    match = shelled("a....xA", x=block(energy_resistance=2), gun={"damage_type": "energy"})
    assert (wound(match), worn(match, (5, 0))) == (16, 18)


def test_each_hard_object_on_the_line_reduces_it_in_turn():
    match = shelled("a....xyA", blast=3, x=block("medium", 3), y=block("small", 4))
    assert wound(match, Attack("a", (4, 0))) == 20 - 6 - 4
    assert (worn(match, (5, 0)), worn(match, (6, 0))) == (20 - 3, 20 - 6 - 4)


def test_the_victims_cell_counts_and_the_bursts_does_not():
    x = block("small", passable=True)
    match = shelled("a....AB", x=x, A={"on": "x"}, B={"on": "x"})
    play(match, SHOOT)
    assert (lost(match, "A"), lost(match, "B")) == (20, 15)


def test_only_the_lesser_of_a_pair_attenuates():
    match = shelled("a... .... ...x ..yA", x=block("small", 10), y=block("medium", 3))
    assert wound(match) == 20 - 6


def test_a_hill_attenuates_as_hard_cover():
    assert wound(shelled("a.....A", heights="0000010")) == 20 - 10


def test_damage_falls_to_zero_but_never_below_and_objects_always_lose_some():
    match = shelled("a....xA", x=block(hardness=50))
    assert (wound(match), worn(match, (5, 0))) == (0, 1)


@pytest.mark.parametrize(
    ("hardness", "tags", "loses"),
    [(5, [], 15), (5, ["fragile"], 30), (50, ["fragile"], 2), (5, ["indestructible"], 0)],
)
def test_what_an_object_loses_once_a_blast(hardness, tags, loses):
    match = shelled("a....xAB", blast=3, x=block(hardness=hardness, tags=tags))
    play(match, SHOOT)
    assert worn(match, (5, 0)) == loses


def test_a_blast_reaches_a_victim_behind_a_wall_that_survives():
    match = shelled("a....#A")
    assert wound(match, Attack("a", (4, 0))) == 20 - 16
    assert match.terrain_at((5, 0)).kind == "wall"


@pytest.mark.parametrize(("rows", "takes"), [("a....xA", 20), ("a....#A", 0)])
def test_with_attenuation_off_only_sight_blocking_terrain_stops_a_blast(rows, takes):
    match = shelled(rows, x=block(), rules={"attenuation": False})
    assert wound(match, Attack("a", (4, 0))) == takes


def test_a_shaped_charge_penetrates_and_strikes_only_along_its_line():
    match = shelled("....BC. a....xA", "shaped_charge", damage=14, x=block())
    assert (wound(match), worn(match, (5, 1))) == (14 - 10, 14 - 5)
    assert (lost(match, "B"), lost(match, "C")) == (0, 0)


def test_a_shaped_charge_must_penetrate_a_hill():
    assert wound(shelled("a.....A", "shaped_charge", damage=24, heights="0000010")) == 24 - 20


def test_a_shaped_charge_through_a_corner_treats_equal_objects_alike():
    match = shelled("a... .... ...x ..xA", "shaped_charge", damage=14, x=block())
    assert wound(match) == 14 - 10
    assert worn(match, (3, 2)) == worn(match, (2, 3))  # the board is its own mirror image
