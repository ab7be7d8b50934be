"""The board: ranges, move points, facing, and the orders that move a unit."""

import pytest
from arrange import of_type
from tabletop import STAB, blue_turn, failures, lane, lost, play, refused, table, wound

from defilade import Attack, Charge, Face, FallBack, GoToGround, Move
from defilade.components.events import Attacked, LostSight, Moved

HEX_RING = {"nw": (1, 1), "ne": (2, 1), "e": (3, 2), "se": (2, 3), "sw": (1, 3), "w": (1, 2)}
FIELD = "..... ..... ..a.. ..... ....A"


@pytest.mark.parametrize(
    ("grid", "cell", "reaches"),
    [
        ("square", (3, 1), True),  # 10 <= 12
        ("square", (2, 2), True),
        ("square", (3, 2), False),  # 13 > 12
        ("square", (4, 0), False),
        ("hex", (3, 0), True),
        ("hex", (1, 3), True),
        ("hex", (2, 3), False),
        ("hex", (3, 1), False),
    ],
)
def test_a_range_of_three(grid, cell, reaches):
    match = table("a.... ..... ..... .....", grid=grid, gun={"range": 3}, A={"at": cell})
    assert match.view("red").targets("a") == (("A",) if reaches else ())


@pytest.mark.parametrize(
    ("rows", "heights", "to", "cost"),
    [
        ("a..A", None, (1, 0), 2),
        ("a..A ....", None, (1, 1), 3),
        ("ax.A", None, (1, 0), 6),
        ("a..A", "0200", (1, 0), 2 + 4),
        ("a..A", "2000", (1, 0), 2),
        ("ax.A", "0100", (1, 0), 6 + 2),
    ],
)
def test_the_cost_of_a_step(rows, heights, to, cost):
    assert table(rows, heights=heights, x={"cost": 3}).view("red").path("a", to).cost == cost


def test_every_step_on_hexes_costs_two():
    match = table(FIELD, grid="hex", a={"speed": 1})
    assert set(match.view("red").reachable("a")) == set(HEX_RING.values())


def test_a_move_has_twice_speed_in_points():
    match = table(lane(9), a={"speed": 3})
    assert refused(match, Move("a", (4, 0))) == "unreachable"
    play(match, Move("a", (3, 0)))
    assert match.unit("a").at == (3, 0)


@pytest.mark.parametrize("heights", ["0300", "3000"])
def test_no_step_changes_height_by_more_than_two(heights):
    assert refused(table("a..A", heights=heights), Move("a", (1, 0))) == "unreachable"


def test_no_step_cuts_an_impassable_corner():
    match = table("a#.A ....")
    assert refused(match, Move("a", path=((1, 1),))) == "bad_path"
    assert match.view("red").path("a", (1, 1)).cost == 4


def test_a_unit_passes_through_a_friend_but_does_not_stop_there():
    match = table("ab...A")
    assert refused(match, Move("a", (1, 0))) == "occupied"
    play(match, Move("a", (2, 0)))
    assert match.unit("a").at == (2, 0)


def test_no_step_enters_an_enemys_cell():
    match = table("a.A..", "penetration")
    assert refused(match, Move("a", (3, 0))) == "unreachable"
    assert refused(match, Move("a", path=((1, 0), (2, 0), (3, 0)))) == "bad_path"


def test_a_given_path_is_followed_though_it_is_dearer():
    path = ((0, 1), (1, 1), (2, 1), (2, 0))
    assert of_type(play(table("a....A ......"), Move("a", path=path)), Moved)[0].path == path


def test_moves_resolve_in_the_order_given():
    match = table("ab...A")
    play(match, Move("b", (2, 0)), Move("a", (1, 0)))
    assert (match.unit("a").at, match.unit("b").at) == ((1, 0), (2, 0))


def ambush(rows):
    return table(rows, "awareness", A={"on": "T", "gone_to_ground": True}, a={"speed": 12})


def test_a_move_that_meets_an_unseen_enemy_stops_there():
    match = ambush("a.......A..")
    assert failures(play(match, Move("a", (9, 0)))) == [("a", "occupied")]
    assert match.unit("a").at == (7, 0)


def test_a_move_cut_short_ends_in_the_last_free_cell():
    match = ambush("ab......A..")
    play(match, Move("b", (7, 0)), Move("a", (9, 0)))
    assert match.unit("a").at == (6, 0)


def test_watchers_see_a_mover_cross_but_it_looks_only_from_where_it_stops():
    match = table("a.... ##.## ##.## ##A##")
    play(match, Move("a", (4, 0)))
    told = match.view("blue").events()
    assert [event.path for event in of_type(told, Moved)] == [((2, 0),)]
    assert of_type(told, LostSight)[0].at == (2, 0)
    assert match.view("red").enemies == match.view("red").last_known == ()


@pytest.mark.parametrize(
    ("to", "facing"), [((2, 1), "n"), ((3, 1), "ne"), ((3, 2), "e"), ((1, 3), "sw")]
)
def test_a_unit_faces_the_way_it_stepped(to, facing):
    match = table(FIELD)
    play(match, Move("a", to))
    assert match.unit("a").facing == facing


@pytest.mark.parametrize(
    ("step", "facing"),
    [("nw", "n"), ("ne", "ne"), ("e", "se"), ("se", "s"), ("sw", "sw"), ("w", "nw")],
)
def test_on_hexes_it_faces_the_corner_clockwise_of_its_step(step, facing):
    match = table(FIELD, grid="hex")
    play(match, Move("a", HEX_RING[step]))
    assert match.unit("a").facing == facing


def test_a_declared_facing_lasts_until_the_next_turn():
    match = table(lane(9))
    play(match, Face("a", "s"))
    play(match, Move("a", (1, 0)))
    assert match.unit("a").facing == "s"
    blue_turn(match)
    play(match, Move("a", (2, 0)))
    assert match.unit("a").facing == "e"


@pytest.mark.parametrize(
    ("rows", "heights", "tags", "spans"),
    [
        ("aA", "02", [], True),
        ("aA", "03", [], False),
        ("a.A", "000", [], False),
        ("a.A", "004", ["reach"], True),
        ("a.A", "005", ["reach"], False),
        ("a..A", "0000", ["reach"], False),
    ],
)
def test_the_span_of_melee(rows, heights, tags, spans):
    match = table(rows, heights=heights, sword={"tags": tags})
    assert wound(match, STAB) == 5 if spans else refused(match, STAB) == "out_of_range"


def test_a_charge_runs_at_double_speed_and_attacks():
    assert refused(table(lane(8), a={"speed": 3}), Charge("a", "A")) == "unreachable"
    match = table(lane(7), a={"speed": 3})
    assert wound(match, Charge("a", "A")) == 5
    assert match.unit("a").at == (6, 0)
    assert not match.view("red").can_move("a")
    assert not match.view("red").can_act("a")


def test_a_charger_faces_the_way_it_ran():
    match = table(lane(5))
    play(match, Face("a", "n"))
    assert failures(play(match, Charge("a", "A"), Face("a", "s"))) == [("a", "charged")]
    assert match.unit("a").facing == "e"


def test_a_charge_that_is_stopped_short_keeps_its_action():
    match = table("a.....A ..B....")
    events = play(match, Charge("a", "A"))
    assert (of_type(events, Attacked), lost(match)) == ([], 0)
    assert wound(match, Attack("a", "A")) == 5


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_falling_back_goes_as_far_as_it_can_from_the_nearest_enemy(grid):
    match = table("A..a......", grid=grid, a={"speed": 4})
    play(match, FallBack("a"))
    assert match.unit("a").at == (7, 0)


def test_falling_back_stops_between_two_enemies():
    match = table("A.a.......B")
    play(match, FallBack("a"))
    assert match.unit("a").at == (5, 0)


def test_falling_back_ignores_an_enemy_beyond_the_awareness_range():
    match = table("A.a.......B", B={"on": "T"})  # concealed, and 8 cells off
    play(match, FallBack("a"))
    assert match.unit("a").at == (8, 0)


def test_a_cornered_unit_stays():
    assert failures(play(table("a..A"), FallBack("a"))) == [("a", "cornered")]


def test_going_to_ground_lasts_until_the_unit_moves_and_it_may_still_attack():
    match = table(lane(5))
    play(match, GoToGround("a"), Attack("a", "A"))
    blue_turn(match)
    assert (lost(match), match.unit("a").gone_to_ground) == (5, True)
    play(match, Move("a", (1, 0)))
    assert not match.unit("a").gone_to_ground
