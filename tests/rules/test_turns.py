"""Turns, steps, volleys, initiative and victory."""

import pytest
from arrange import of_type
from tabletop import SHOOT, block, blue_turn, failures, lane, lost, play, refused, table, wound

from defilade import Attack, Face, FormRing, GoToGround, Guard, Move, Resign, Result, Spot
from defilade.components.events import Attacked, InitiativeRolled, Killed, Wounded

GREEN = {"side": "green"}


def turns(match, count):
    seen = []
    for _ in range(count):
        seen.append((match.round, match.active_side))
        match.end_turn()
    return seen


def test_sides_take_turns_in_scenario_order():
    match = table("a.A.B", B=GREEN, sides=["green", "red", "blue"])
    assert turns(match, 4) == [(1, "green"), (1, "red"), (1, "blue"), (2, "green")]


def test_initiative_is_one_roll_a_side_and_holds_for_the_match():
    orders = set()
    for seed in range(30):
        match = table("a.A.B", B=GREEN, rules={"initiative": True}, seed=seed)
        rolls = {it.side: it.d20 for it in of_type(match.view("red").events(), InitiativeRolled)}
        order = sorted(["red", "blue", "green"], key=lambda side: -rolls[side])
        assert [side for _, side in turns(match, 6)] == order * 2
        orders.add(tuple(order))
    assert len(orders) == 6


@pytest.mark.parametrize(
    ("order", "move_left", "action_left"),
    [
        (Move("a", (0, 1)), False, True),
        (Face("a", "n"), True, True),
        (GoToGround("a"), False, True),
        (FormRing("a"), False, True),
        (Guard("a", "b"), True, False),
        (SHOOT, True, False),
        (Spot("a", "A"), True, False),
        (Spot("a", "A", "move"), False, True),
    ],
)
def test_what_an_order_spends(order, move_left, action_left):
    match = table("ab..A .....", a={"traits": ["recon"]})
    play(match, order)
    view = match.view("red")
    assert (view.can_move("a"), view.can_act("a")) == (move_left, action_left)
    blue_turn(match)
    assert match.view("red").can_move("a")
    assert match.view("red").can_act("a")


def test_a_unit_may_attack_and_then_move_in_a_later_step():
    match = table(lane(5))
    play(match, SHOOT)
    play(match, Move("a", (1, 0)))
    assert (lost(match), match.unit("a").at) == (5, (1, 0))


def test_a_step_runs_its_systems_in_order_whatever_the_order_of_its_orders():
    match = table("a...xA bcd...", c={"traits": ["recon"]}, x=block(hardness=0, durability=1),
                  A={"hp": 1})  # fmt: skip
    events = play(match, SHOOT, Spot("c", "A"), Face("d", "n"), Move("a", (1, 0)))
    expected = ["moved", "faced", "spot_rolled", "attacked", "struck", "wounded"]
    expected += ["terrain_destroyed", "killed", "match_ended"]
    assert [event.type for event in events if event.type in expected] == expected


def test_an_attack_is_checked_from_where_the_moves_end():
    match = table("..a....A", gun={"range": 5})
    assert refused(match, SHOOT, Move("a", (1, 0))) == "out_of_range"
    match = table(lane(7), gun={"range": 5})
    play(match, SHOOT, Move("a", (2, 0)))
    assert lost(match) == 5


def test_a_volley_resolves_in_order_and_its_dead_are_removed_after_it():
    match = table("a..A.B b.....", A={"hp": 5})
    events = play(match, Attack("b", "A"), SHOOT, to_hit=[20, 20])
    assert [event.by for event in of_type(events, Wounded)] == ["b", "a"]
    assert len(of_type(events, Killed)) == 1
    assert match.unit("A").at is None


def test_cover_that_a_volley_destroys_stands_until_its_end():
    match = table("ab.xA", "penetration", x=block(durability=1), gun={"damage": 9})
    play(match, SHOOT, Attack("b", "A"), to_hit=[20, 20])
    assert (lost(match), match.terrain_at((3, 0)).kind) == (0, "open")


def test_one_illegal_order_refuses_the_whole_step():
    assert refused(table("ab..A"), SHOOT, Move("b", (9, 9))) == "off_board"


def test_an_order_that_an_earlier_one_makes_impossible_fails_and_is_not_spent():
    match = table("abc..A")
    assert failures(play(match, Guard("a", "b"), Guard("b", "c"))) == [("b", "guarded_guard")]
    assert wound(match, Attack("b", "A")) == 5


def test_harm_to_a_unit_that_the_side_cannot_see_is_not_reported():
    match = table("a...#A", gun={"damage": 30, "blast": 2})
    match.load_dice(to_hit=20)
    told = match.act(Attack("a", (3, 0)), side="red")
    assert lost(match) == 30 - 2 * 8
    assert of_type(told, Attacked)
    assert not [event for event in told if getattr(event, "unit", None) == "A"]


def test_a_step_without_orders_is_no_step():
    match = table("a.A")
    before = match.digest()
    assert (match.act([]), match.digest()) == ([], before)


def test_a_turn_has_four_steps_a_unit_and_sixteen_more():
    match = table("ab.A")
    for _ in range(2 * 4 + 16):
        match.act(Face("a", "n"))
    assert refused(match, Face("a", "n")) == "too_many_steps"
    blue_turn(match)
    assert match.act(Face("a", "n"))


def test_a_side_wins_when_it_alone_has_units_on_the_board():
    battery = {"weapons": ["howitzer"]}
    match = table("a.A", A={"hp": 5}, B=battery)
    play(match, SHOOT)
    assert match.result == Result("red", "elimination")


def test_it_is_a_draw_when_nobody_is_left():
    match = table("aA", gun={"damage": 200, "blast": 1})
    play(match, SHOOT)
    assert match.result.winner is None


def test_with_three_sides_one_falls_and_its_turn_is_skipped():
    match = table("a.A.B", A={"hp": 5}, B=GREEN)
    play(match, SHOOT)
    assert match.result is None
    assert turns(match, 3) == [(1, "red"), (1, "green"), (2, "red")]


def test_with_three_sides_every_other_side_is_an_enemy():
    match = table("a.A.B", B=GREEN)
    match.end_turn()
    assert set(match.view("blue").targets("A")) == {"a", "B"}


def test_a_side_that_wipes_itself_out_passes_play_on():
    match = table("a....A.B", B=GREEN, gun={"damage": 200, "blast": 1})
    play(match, Attack("a", (1, 0)))
    assert (match.result, match.active_side) == (None, "blue")


def test_with_three_sides_the_match_outlives_one_resignation():
    match = table("a.A.B", B=GREEN)
    match.referee(Resign("red"))
    assert (match.result, match.active_side, match.unit("a").at) == (None, "blue", None)
    match.referee(Resign("green"))
    assert match.result == Result("blue", "resignation")


def test_an_objective_scores_once_a_round_unless_contested():
    match = table("a...b.A", objectives=[(0, 0), (5, 0)], rounds=2)
    match.end_turn()
    assert match.points == {"red": 0, "blue": 0}
    turns(match, 3)
    assert match.points == {"red": 2, "blue": 0}


def test_at_the_round_limit_objectives_come_before_hit_points():
    match = table("a...A", objectives=[(4, 0)], rounds=1)
    play(match, SHOOT)
    turns(match, 2)
    assert match.result == Result("blue", "objectives")


def test_then_the_share_of_hit_points_decides_and_not_their_number():
    match = table("a...A", rounds=1, a={"hp": 10}, gun={"damage": 5})
    play(match, SHOOT)
    turns(match, 2)
    assert match.result == Result("red", "hit_points")


def test_otherwise_it_is_a_draw():
    match = table("a...A", rounds=1, a={"hp": 10})
    turns(match, 2)
    assert match.result == Result(None, "round_limit")
