"""Holding enemies up, and guarding a neighbour."""

import pytest
from arrange import of_type
from tabletop import attack, blue_turn, failures, lost, play, refused, table

from defilade import Attack, FormRing, Guard, Move
from defilade.components.events import Attacked

RUNNER = {"speed": 12}


def fight(rows, **rest):
    return table(rows, "percentile", **rest)


def gets_by(match):
    """Whether a can run the length of the top row."""
    path = tuple((x, 0) for x in range(1, 7))
    play(match, Move("a", path=path))
    return match.unit("a").at == path[-1]


@pytest.mark.parametrize(("grid", "stop"), [("square", (2, 0)), ("hex", (3, 0))])
def test_a_unit_stops_on_entering_a_cell_next_to_a_blocker(grid, stop):
    match = fight("a...... ...A...", grid=grid)
    assert not gets_by(match)
    assert match.unit("a").at == stop


@pytest.mark.parametrize(
    ("rows", "unit", "expected"),
    [
        ("a...... ...A... ..b....", {}, False),
        ("a...... ...A... ..bc...", {}, True),
        ("a...... ...AB.. ..bc...", {}, False),
        ("a...... ...AB.. ..bc.d.", {}, True),
        ("a...... ...A... ..bc...", {"size": "large"}, False),
        ("a...... ...A... ..bcd..", {"size": "huge"}, True),
    ],
)
def test_a_group_of_n_blocks_n_plus_one(rows, unit, expected):
    assert gets_by(fight(rows, A=unit)) == expected


def test_a_blocked_units_next_step_must_take_it_clear():
    match = fight("..... .a... ..A.. .....")
    assert refused(match, Move("a", path=((2, 1), (3, 0)))) == "held"
    assert failures(play(match, Move("a", path=((1, 0), (2, 0), (3, 0))))) == []


def test_those_already_there_count_before_arrivals():
    match = fight("..... .a... .bA.. ..... ..c..")
    play(match, Move("c", (2, 3)))
    assert refused(match, Move("a", path=((2, 1), (3, 1), (4, 1)))) == "held"


def test_a_ring_blocks_nobody():
    match = fight("a...... ...AB..")
    blue_turn(match, FormRing("A"), FormRing("B"))
    assert gets_by(match)


def test_a_ring_breaks_when_a_member_moves():
    match = fight("a...... ...AB.. .......")
    blue_turn(match, FormRing("A"), FormRing("B"))
    blue_turn(match, Move("B", (4, 2)))
    assert not gets_by(match)


def test_with_blocking_off_everyone_slips_by():
    assert gets_by(fight("a...... ...A...", rules={"blocking": False}))


def guarded(**rest):
    match = fight("aAB bc.", **rest)
    blue_turn(match, Guard("B", "A"))
    return match


def struck(match, *attackers, weapon="sword"):
    events = play(match, *[Attack(unit, "A", weapon) for unit in attackers], to_hit=[20] * 3)
    return "".join(event.target for event in of_type(events, Attacked))


def test_the_first_two_melee_attacks_on_a_ward_fall_on_its_guard():
    match = guarded()
    assert struck(match, "a") + struck(match, "b", "c") == "BBA"
    assert (lost(match, "B"), lost(match, "A")) == (10, 5)


def test_a_guard_takes_no_ranged_attacks():
    assert struck(guarded(), "a", weapon="gun") == "A"


def test_a_guard_lasts_until_its_next_turn():
    match = guarded()
    blue_turn(match)
    assert struck(match, "a") == "A"


def test_a_guard_denies_two_in_each_enemy_sides_turn():
    green = {"side": "green"}
    match = fight("aAB bCD", C=green, D=green)
    match.end_turn()
    play(match, Guard("B", "A"))
    match.end_turn()
    assert struck(match, "C", "D") == "BB"
    match.end_turn()
    assert struck(match, "a", "b") == "BB"


def test_the_ward_may_still_attack():
    match = fight("aAB")
    blue_turn(match, Guard("B", "A"), Attack("A", "a", "sword"))
    assert lost(match, "a") == 5


def test_a_guard_cannot_be_guarded():
    match = fight("abc..A")
    play(match, Guard("b", "a"))
    assert refused(match, Guard("c", "b")) == refused(match, Guard("a", "b")) == "guarded_guard"


def test_a_guard_is_not_guarded_by_one_who_walks_back_to_it():
    match = table("aA...BC ....... .......")
    match.end_turn()
    for order in Guard("C", "B"), Move("B", (1, 1)), Guard("B", "A"), Move("C", (2, 1)):
        match.act(order)
    match.end_turn()
    assert attack(match, Attack("a", "B", "sword")).target == "B"
