"""What gets through an object, and what the object loses."""

import pytest
from arrange import of_type
from tabletop import SHOOT, block, blue_turn, lost, play, table, worn, wound

from defilade.components.events import Struck


def behind(damage, weapon=(), cover=(), **rest):
    gun = {"damage": damage, "tags": list(weapon)} | rest.pop("gun", {})
    x = block(tags=list(cover), energy_resistance=2, cover=50)
    return table("a..xA", "penetration", x=x, gun=gun, **rest)


@pytest.mark.parametrize(
    ("damage", "weapon", "cover", "outcome", "loses", "takes"),
    [
        (5, [], [], "blocked", 0, 0),
        (6, [], [], "chipped", 1, 0),
        (10, [], [], "penetrated", 5, 0),
        (11, [], [], "penetrated", 6, 1),
        (7, ["armor_piercing"], [], "chipped", 2, 0),
        (8, ["armor_piercing"], [], "penetrated", 3, 0),  # 7.5, rounded up
        (9, ["breach"], [], "chipped", 4, 0),
        (10, ["breach"], [], "penetrated", 5, 5),
        (8, ["breach", "armor_piercing"], [], "penetrated", 3, 3),
        (14, ["shred"], [], "penetrated", 18, 4),
        (14, [], ["reinforced"], "chipped", 9, 0),
        (17, [], ["reinforced"], "penetrated", 12, 2),
        (12, ["armor_piercing"], ["reinforced"], "chipped", 7, 0),
        (17, ["armor_piercing"], ["reinforced"], "penetrated", 12, 4),  # 12.5, rounded up
        (90, ["breach", "shred"], ["indestructible"], "blocked", 0, 0),
    ],
)
def test_the_penetration_table(damage, weapon, cover, outcome, loses, takes):
    match = behind(damage, weapon, cover)
    (struck,) = of_type(play(match, SHOOT), Struck)
    assert (struck.outcome, worn(match, (3, 0)), lost(match)) == (outcome, loses, takes)


def test_energy_meets_energy_resistance():
    match = behind(9, gun={"damage_type": "energy"})
    assert (wound(match), worn(match, (3, 0))) == (9 - 4, 9 - 2)


def test_toughness_comes_off_what_gets_through():
    assert wound(behind(14, A={"toughness": 3})) == 1


def test_an_object_with_no_resistance_lets_everything_through():
    assert wound(table("a..xA", "penetration", x=block(hardness=0))) == 5


@pytest.mark.parametrize(("weapon", "losses"), [([], [3, 3 + 6]), (["shred"], [6, 6 + 12])])
def test_a_brittle_object_loses_double_once_chipped_and_doublings_multiply(weapon, losses):
    match, found = behind(8, weapon, ["brittle"]), []
    for _ in losses:
        play(match, SHOOT)
        found.append(worn(match, (3, 0)))
        blue_turn(match)
    assert found == losses


def test_with_penetration_off_an_object_stops_what_strikes_it():
    assert wound(behind(90, rules={"penetration": False})) == 0


def test_with_destruction_off_an_object_is_penetrated_but_loses_nothing():
    match = behind(14, rules={"destruction": False})
    assert (wound(match), worn(match, (3, 0))) == (4, 0)


@pytest.mark.parametrize(("d20", "takes"), [(9, 0), (10, 4)])
def test_what_passes_an_object_that_the_d10_picked_hurts_only_if_the_d20_hit(d20, takes):
    match = behind(14, rules={"cover_model": "percentile"})
    assert (wound(match, to_hit=d20, d10=5), worn(match, (3, 0))) == (takes, 9)


@pytest.mark.parametrize("rows", ["a... .... ...x ..yA", "a... .... ...y ..xA"])
@pytest.mark.parametrize("gun", [{}, {"blast": 1, "tags": ["shaped_charge"]}])
def test_the_lesser_of_a_pair_is_penetrated_on_either_hand(rows, gun):
    x, y = block(), block(tags=["reinforced"])
    assert wound(table(rows, "penetration", x=x, y=y, gun=gun | {"damage": 14})) == 14 - 10
