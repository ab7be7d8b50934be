"""Sight, awareness ranges, recon, contacts, indirect fire and percentile hiding."""

import pytest
from arrange import of_type
from tabletop import (
    SHOOT,
    blue_turn,
    failures,
    lane,
    lost,
    modifiers,
    play,
    refused,
    table,
    wound,
)

from defilade import Attack, Contact, GoToGround, IllegalOrder, Move, Spot
from defilade.components.events import HideRolled, SpotRolled

PRONE = {"gone_to_ground": True}
RECON, ACUTE = {"traits": ["recon"]}, {"traits": ["acute_senses"]}
VEIL = {"concealment_level": "concealed"}
IN_HIDING = PRONE | {"on": "x"}
RANGES = [("exposed", 24), ("obscured", 12), ("concealed", 6)]


def hiding(rows, **rest):
    return table(rows, "awareness", **{"x": VEIL, "A": IN_HIDING} | rest)


def test_under_sight_every_enemy_that_is_not_blocked_is_easy():
    match = table(lane(30), "penetration", x=VEIL, A=IN_HIDING)
    assert (match.sight("a", "A"), modifiers(match)) == ("easy", {})


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize(("level", "reach"), RANGES)
@pytest.mark.parametrize(
    ("unit", "expected"), [({}, ["easy", "difficult"]), (PRONE, ["difficult", "hidden"])]
)
def test_the_awareness_table(grid, level, reach, unit, expected):
    x = {"concealment_level": level}
    matches = [
        table(lane(cells, before="x"), "awareness", grid=grid, x=x, A=unit)
        for cells in (reach, reach + 1)
    ]
    assert [match.sight("a", "A") for match in matches] == expected


def test_the_worst_terrain_anywhere_on_the_line_sets_the_range():
    match = table("ax....yA", "awareness", x=VEIL, y={"concealment_level": "obscured"})
    assert match.sight("a", "A") == "difficult"


def test_difficult_is_one_evasion_whatever_the_concealment_level():
    assert modifiers(hiding(lane(25), A={"on": "x"})) == {"difficult": -1}


def test_gone_to_ground_is_one_more():
    assert modifiers(hiding(lane(6))) == {"difficult": -1, "gone_to_ground": -1}


def test_a_unit_that_has_fired_is_not_hidden_until_its_next_turn():
    match = hiding(lane(10))
    blue_turn(match, Attack("A", "a"))
    assert match.sight("a", "A") == "difficult"
    match.end_turn()
    assert match.sight("a", "A") == "hidden"


def test_a_blocked_unit_stays_unseen_whatever_it_does():
    match = table("a.#..A", "awareness", a={"traits": ["recon", "acute_senses"]})
    blue_turn(match, Attack("A", (3, 0)))
    assert match.view("red").enemies == match.view("red").contacts == ()
    assert refused(match, SHOOT) == refused(match, Spot("a", "A")) == "unknown_target"


def test_a_side_knows_what_any_unit_sees_but_each_attacker_needs_its_own_sight():
    match = hiding("a......b..A")
    assert [enemy.id for enemy in match.view("red").enemies] == ["A"]
    assert refused(match, SHOOT) == "hidden"
    assert wound(match, Attack("b", "A")) == 5


def test_acute_senses_fire_on_a_hidden_target_as_difficult_and_help_nobody():
    match = hiding("ab........A", a=ACUTE)
    assert modifiers(match) == {"difficult": -1, "gone_to_ground": -1}
    assert (lost(match), match.view("red").enemies) == (5, ())
    assert refused(match, Attack("b", "A")) == "hidden"


@pytest.mark.parametrize("unit", [RECON, ACUTE])
def test_a_contact_is_an_id_and_who_senses_it(unit):
    view = hiding("ab........A", a=unit).view("red")
    assert (view.contacts, view.enemies) == ((Contact("A", ("a",)),), ())
    with pytest.raises(IllegalOrder) as refusal:
        view.odds(SHOOT)
    assert refusal.value.code == "unknown_position"


def test_an_attack_on_a_contact_out_of_range_is_accepted_fails_and_is_not_spent():
    match = hiding(lane(10), a=ACUTE, gun={"range": 9})
    assert failures(play(match, SHOOT)) == [("a", "out_of_range")]
    assert match.view("red").can_act("a")


@pytest.mark.parametrize(("d20", "marked"), [(10, False), (11, True)])
def test_spotting_is_the_roll_to_hit_without_armor(d20, marked):
    # 10 + 1 evasion + 1 difficult + 1 gone to ground, less a skill of 2
    match = hiding(lane(10), a=RECON | {"skill": 2}, A=IN_HIDING | {"armor": 9, "evasion": 1})
    (roll,) = of_type(play(match, Spot("a", "A"), spot=d20), SpotRolled)
    assert (roll.marked, match.view("red").marked) == (marked, ("A",) * marked)


def test_a_mark_serves_the_whole_side_for_this_turn_only():
    match = hiding("ab........A", a=RECON)
    play(match, Spot("a", "A"), spot=20)
    assert wound(match, Attack("b", "A")) == 5
    blue_turn(match)
    assert match.sight("b", "A") == "hidden"


@pytest.mark.parametrize(
    ("level", "cells", "expected"),
    [
        ("concealed", 12, "easy"),
        ("concealed", 13, "difficult"),
        ("obscured", 24, "easy"),
        ("exposed", 25, "difficult"),
    ],
)
def test_a_mark_drops_concealment_one_level(level, cells, expected):
    match = hiding(lane(cells), a=RECON, A={"on": "x"}, x={"concealment_level": level})
    play(match, Spot("a", "A"), spot=20)
    assert match.sight("a", "A") == expected


def test_a_mark_does_nothing_for_a_third_side():
    match = hiding("a.........A.........B", a=RECON, B={"side": "green"})
    play(match, Spot("a", "A"), spot=20)
    assert (match.sight("a", "A"), match.sight("B", "A")) == ("difficult", "hidden")


@pytest.mark.parametrize(("d20", "damage", "failed"), [(20, 5, []), (1, 0, [("b", "hidden")])])
def test_an_attack_on_a_contact_is_legal_if_the_step_spots_it(d20, damage, failed):
    match = hiding("ab........A", a=RECON)
    assert failures(play(match, Attack("b", "A"), Spot("a", "A"), spot=d20)) == failed
    assert (lost(match), match.view("red").can_act("b")) == (damage, bool(failed))


def test_a_side_is_not_told_that_its_unit_is_marked():
    found, missed = hiding(lane(10), a=RECON), hiding(lane(10), a=RECON)
    play(found, Spot("a", "A"), spot=20)
    play(missed, Spot("a", "A"), spot=1)
    assert found.view("blue").to_dict() == missed.view("blue").to_dict()


def behind_a_wall(**rest):
    gun = {"tags": ["indirect"]} | rest.pop("gun", {})
    return table("a...#.A.b", b=RECON, gun=gun, **rest)


def test_indirect_fire_needs_a_mark_and_is_at_minus_four_with_no_elevation():
    match = behind_a_wall(heights="100000000")
    assert refused(match, SHOOT) == "not_marked"
    play(match, Spot("b", "A"), spot=20)
    assert refused(match, Attack("a", "A", limb="head")) == "no_called_shot"
    assert modifiers(match) == {"indirect": -4}


def test_indirect_fire_keeps_its_minimum_range():
    assert refused(behind_a_wall(gun={"min_range": 7}), Spot("b", "A"), SHOOT) == "too_close"


def test_a_mark_does_not_let_a_direct_weapon_through_a_wall():
    assert refused(behind_a_wall(gun={"tags": []}), Spot("b", "A"), SHOOT) == "no_line"


def test_an_indirect_weapon_with_a_line_fires_as_any_other():
    assert modifiers(table(lane(5), gun={"tags": ["indirect"]})) == {}


def test_off_table_support_fires_only_on_marks_and_runs_out():
    match = table("b..A", b=RECON, a={"weapons": ["gun"]}, gun={"tags": ["indirect"], "ammo": 1})
    assert refused(match, SHOOT) == "not_marked"
    assert refused(match, Attack("a", (3, 0))) == refused(match, Move("a", (1, 0))) == "off_table"
    play(match, Spot("b", "A"), spot=20)
    assert modifiers(match) == {"indirect": -4}
    match.end_turn()
    assert refused(match, Attack("A", "a")) == "unknown_target"
    match.end_turn()
    assert refused(match, Spot("b", "A"), SHOOT) == "no_ammo"


def test_a_seen_enemy_shows_everything_but_its_ammunition():
    match = table(lane(4), gun={"ammo": 3}, A={"armor": 2})
    assert match.view("red").enemies == (match.unit("A"),)
    with pytest.raises(IllegalOrder):
        match.view("red").ammo("A")


def sought(match, d10):
    """Come round to red's turn, with a loaded roll to find A."""
    match.end_turn()
    match.load_dice(hide=d10)
    return of_type(match.end_turn(), HideRolled)


@pytest.mark.parametrize(("d10", "expected"), [(8, "hidden"), (9, "easy")])
def test_percentile_hiding_lasts_unless_a_d10_beats_the_concealment(d10, expected):
    match = table(lane(3), "percentile", x={"concealment": 80}, A=IN_HIDING)
    sought(match, d10)
    assert match.sight("a", "A") == expected


def test_percentile_hiding_is_one_roll_against_the_lowest_concealment():
    match = table("a.xAy.b", "percentile", x={"concealment": 80}, y={"concealment": 30}, A=PRONE)
    assert [(roll.concealment, roll.found) for roll in sought(match, 4)] == [(30, True)]
    assert match.sight("a", "A") == "easy"


def test_percentile_hiding_needs_a_unit_that_has_gone_to_ground_and_not_fired():
    match = table(lane(3), "percentile", x={"concealment": 100}, A={"on": "x"})
    assert match.sight("a", "A") == "easy"
    blue_turn(match, GoToGround("A"), Attack("A", "a"))
    assert match.sight("a", "A") == "easy"
    blue_turn(match)
    assert match.sight("a", "A") == "hidden"
