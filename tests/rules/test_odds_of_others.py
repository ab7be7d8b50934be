"""What else an attack may harm, and chains of collapses in the odds."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from tabletop import SHOOT, block, lost, play, table

from defilade import Attack

SHELL = {"damage": 9, "blast": 3}


def prop(collapse_damage, **fields):
    """An unstable object that any blast brings down, and that is too small to be cover."""
    frail = {"durability": 1, "tags": ["unstable"], "collapse_damage": collapse_damage}
    return block("tiny", 0, **frail | fields)


@pytest.mark.parametrize("first_read", ["exact", "damage", "others"])
@pytest.mark.parametrize(("rows", "exact"), [("a....A.x..", True), ("a....A.xxx", False)])
def test_exact_is_the_same_whatever_was_read_before(rows, exact, first_read):
    # Three rolls of 2d6 have 11 ** 3 outcomes. None of these objects is next to the target.
    odds = table(rows, "penetration", x=prop("2d6"), gun=SHELL).view("red").odds(SHOOT)
    getattr(odds, first_read)
    assert odds.exact is odds.to_dict()["exact"] is exact


def test_collapses_elsewhere_in_a_blast_do_not_crowd_out_the_one_on_the_target():
    def odds(rows):
        match = table(rows, "penetration", x=prop("2d6"), gun=SHELL | {"blast": 9})
        return match.view("red").odds(SHOOT)

    crowded = odds("a....Ax.x.x.x")
    assert crowded.exact
    assert crowded.damage == {
        9 + fall: Fraction(6 - abs(fall - 7), 36) for fall in range(2, 13)
    }  # every scatter still reaches both


def test_a_unit_between_two_stacks_may_be_hurt_by_either():
    match = table(
        "a..A.xBx",
        "penetration",
        x=prop("1d4"),
        gun={"damage": 1, "blast": 9},
        B={"toughness": 3},
    )
    assert match.view("red").odds(SHOOT).others["B"] == 1 - Fraction(3, 4) ** 2


@pytest.mark.parametrize("tags", [[], ["shaped_charge"], ["gas"]])
@pytest.mark.parametrize("target", ["A", (4, 1)])
def test_others_equal_the_count_of_every_roll(tags, target):
    match = table(
        ".....yB.. a.b.yAxxC ....D#.E.",
        "penetration",
        x=prop(3, durability=5),
        y=block("small", 2),
        gun={"damage": "1d6+2", "blast": 2, "tags": tags},
        B={"toughness": 4},
        C={"toughness": 2},
    )
    order = Attack("a", target)
    odds = match.view("red").odds(order)
    unseen = {unit.id for unit in match.units} - {"a", "b"}
    unseen -= {unit.id for unit in match.view("red").enemies}
    fates = [({"to_hit": 20}, odds.hit)] + [
        ({"to_hit": 1, "scatter_direction": way, "scatter_cells": cells}, (1 - odds.hit) / 16)
        for way, cells in product(range(1, 9), (1, 2))
    ]
    counted = Counter()
    for (dice, chance), face in product(fates, range(1, 7)):
        events = play(match.fork(), order, damage=face, **dice)
        hurt = {event.unit for event in events if event.type == "wounded" and event.damage}
        struck = {event.at for event in events if event.type in ("struck", "terrain_damaged")}
        for name in (hurt | struck) - unseen - {target}:
            counted[name] += chance / 6
    assert odds.others == counted


def test_a_thrower_is_exposed_to_its_own_blast():
    # Full cover would stop the 9. Having attacked, the thrower has half, which takes off 5.
    match = table("ax.A", "penetration", x=block(), gun=SHELL | {"blast": 9})
    assert match.view("red").odds(SHOOT).others["a"] == 1
    play(match, SHOOT)
    assert lost(match, "a") == 4
