"""The host's own orders."""

import pytest
from arrange import arranged, of_type
from msgspec.structs import replace
from observe import whole
from tabletop import play, table

import defilade as d
from defilade import events

THREE = {"units": {"g": {"side": "green"}}, "sides": ["red", "blue", "green"]}


def reinforce(match, **fields):
    plain = {"id": "n", "side": "red", "template": "rifleman"}
    return d.Reinforce(d.recruit(match.scenario, **plain | fields))


def test_a_reinforcement_sees_is_seen_and_acts_at_once():
    match = arranged("a#..A")
    match.referee(reinforce(match, at=(2, 0)))
    assert match.view("blue").events()[-1:] == [events.Sighted("blue", "n", (2, 0))]
    assert not of_type(match.view("blue").events(), events.Reinforced)
    assert match.view("red").targets("n") == ("A",)
    assert whole(d.Match.restore(match.snapshot())) == whole(match)


def test_referee_orders_have_a_wire_form():
    match = arranged("a#..A")
    other, orders = match.fork(), [reinforce(match, at=(2, 0)), d.Heal("a", 1), d.Remove("a")]
    assert match.referee(d.to_plain(orders)) == other.referee(orders)
    assert match.digest() == other.digest()


def test_healing_stops_at_full_health():
    match = arranged("a.A")
    match.load_dice(to_hit=20)
    match.act(d.Attack("a", "A"))
    told = match.referee([d.Heal("A", 2), d.Heal("A", 50)])
    assert told == [events.Healed("A", 97), events.Healed("A", 100)]


def test_removing_the_last_unit_ends_the_match():
    match = arranged("a.A")
    match.referee(d.Remove("a"))
    assert match.result == d.Result("blue", "elimination")
    with pytest.raises(d.IllegalOrder, match="over"):
        match.referee(d.Heal("A", 1))


@pytest.mark.parametrize(
    ("order", "reason"), [(d.Resign("blue"), "resignation"), (d.Forfeit("blue", "late"), "forfeit")]
)
def test_a_side_may_concede_out_of_turn(order, reason):
    match = arranged("a.A")
    match.referee(order)
    assert match.result == match.view("blue").result == d.Result("red", reason)


def test_the_others_play_on_when_one_of_three_resigns():
    match = arranged("a.A.g", **THREE)
    match.referee(d.Resign("red"))
    assert (match.result, match.active_side) == (None, "blue")
    assert [unit.id for unit in match.view("blue").enemies] == ["g"]
    match.end_turn()
    match.end_turn()
    assert (match.round, match.active_side) == (2, "blue")
    for order in (d.Resign("red"), reinforce(match, at=(0, 0))):
        with pytest.raises(d.IllegalOrder) as refusal:
            match.referee(order)
        assert refusal.value.code == "side_out"


def test_a_refused_order_undoes_those_before_it():
    match = arranged("ab#.A")
    before, recruit = whole(match), reinforce(match).unit
    for order, code in [
        (reinforce(match, id="b"), "duplicate_id"),
        (reinforce(match, at=(4, 0)), "occupied"),
        (d.Reinforce(replace(recruit, at=(2, 0))), "bad_recruit"),
        (d.Reinforce(replace(recruit, side="mauve")), "bad_recruit"),
        (d.Reinforce(replace(recruit, id="@match")), "bad_recruit"),
        (d.Heal("b", 1), "dead"),
        (d.Remove("nobody"), "unknown_unit"),
        (d.Resign("mauve"), "unknown_side"),
        (d.Heal("a", -1), "malformed"),
        (d.Reinforce(replace(recruit, speed=10**9)), "malformed"),
        (d.GoToGround("a"), "malformed"),
    ]:
        with pytest.raises(d.IllegalOrder) as refusal:
            match.referee([d.Remove("b"), reinforce(match, id="o", at=(3, 0)), order])
        assert refusal.value.code == code
        assert whole(match) == before


def test_an_imagined_match_ends_when_the_guesses_are_dead():
    guess = table("a..#B").view("red").imagine()
    guess.referee(d.Reinforce(d.recruit(guess.scenario, id="B", side="blue", at=(2, 0), hp=1)))
    play(guess, d.Attack("a", "B"))
    assert guess.result is not None
