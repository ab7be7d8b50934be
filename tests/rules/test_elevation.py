"""The bonus for height, and plunges."""

import pytest
from arrange import of_type
from tabletop import SHOOT, STAB, lost, modifiers, play, refused, table, total, wound

from defilade import Plunge
from defilade.components.events import Attacked, Plunged

PLUNGE = Plunge("a", "A")
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def ledge(levels, **rest):
    return table("a.A", "elevation", heights=DIGITS[levels] + "00", **rest)


@pytest.mark.parametrize(
    ("rows", "heights", "order", "tags", "bonus"),
    [
        ("a.A", "522", SHOOT, [], 3),
        ("a.A", "003", SHOOT, [], 0),
        ("aA", "20", STAB, [], 1),
        ("aA", "02", STAB, [], 0),
        ("a.A", "400", STAB, ["reach"], 4),
    ],
)
def test_the_bonus_for_height(rows, heights, order, tags, bonus):
    assert total(table(rows, "elevation", heights=heights, sword={"tags": tags}), order) == bonus


def test_the_bonus_can_be_switched_off():
    assert total(ledge(4, rules={"elevation_bonus": False})) == 0


@pytest.mark.parametrize(
    ("levels", "rules", "bonus"),
    [(2, {}, 2), (8, {}, 8), (14, {}, 10), (8, {"plunge_bonus": "per_inch"}, 4)],
)
def test_a_plunge_lands_next_to_the_target_and_attacks_with_the_bonus(levels, rules, bonus):
    match = ledge(levels, rules=rules)
    assert modifiers(match, PLUNGE) == {"elevation": bonus}
    assert match.unit("a").at == (1, 0)
    assert not match.view("red").can_move("a")
    assert not match.view("red").can_act("a")


def test_a_plunge_needs_a_whole_inch():
    assert refused(ledge(1), PLUNGE) == "no_landing"


@pytest.mark.parametrize(
    ("levels", "agility", "need"), [(2, 0, 10), (3, 0, 10), (4, 0, 13), (8, 0, 19), (8, 5, 14)]
)
def test_the_agility_test(levels, agility, need):
    for d20, passed in ((need - 1, False), (need, True)):
        events = play(ledge(levels, a={"agility": agility}), PLUNGE, agility=d20)
        assert of_type(events, Plunged)[0].passed == passed


@pytest.mark.parametrize(
    ("inches", "size", "extra"),
    [(1, "medium", 1), (8, "medium", 6), (8, "huge", 10), (3, "large", 5), (1, "tiny", 0)],
)
def test_passing_adds_damage_and_costs_nothing(inches, size, extra):
    match = ledge(2 * inches, a={"size": size, "agility": 40})
    assert (wound(match, PLUNGE, agility=10), lost(match, "a")) == (5 + extra, 0)


@pytest.mark.parametrize(("size", "takes"), [("tiny", 0), ("medium", 3), ("large", 5)])
def test_failing_hurts_whatever_the_toughness_and_the_attack_goes_on(size, takes):
    match = ledge(4, a={"size": size, "toughness": 9})
    assert (wound(match, PLUNGE, agility=2, fall=[1, 2]), lost(match, "a")) == (5, takes)


def test_a_plunger_that_the_fall_kills_does_not_attack():
    match = ledge(4, a={"hp": 12})
    assert of_type(play(match, PLUNGE, agility=2, fall=[6, 6]), Attacked) == []
    assert match.result.winner == "blue"


def test_a_plunge_on_hexes():
    match = table("a. .. .A", "elevation", grid="hex", heights="40 00 00")
    assert (total(match, PLUNGE), match.unit("a").at) == (4, (0, 1))
