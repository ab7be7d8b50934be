"""Short words for the rule tests: set a table, load the dice, give one order."""

import pytest
from arrange import WEAPONS, arranged, of_type

from defilade import Attack, IllegalOrder
from defilade.components.events import Attacked, OrderFailed

# Unless a test says otherwise the attack hits, clears the d10 and lands on the torso.
FAIR_DICE = {"to_hit": 20, "d10": 10, "limb": 2}
SHOOT = Attack("a", "A")
STAB = Attack("a", "A", "sword")


def table(rows, ruleset="combined", *, gun=None, sword=None, rules=None, **rest):
    """A match on a drawn map, in which x, y and z are terrain given by keyword, as units are."""
    terrain = {symbol: rest.pop(symbol) for symbol in "xyz" if symbol in rest}
    units = {name: rest.pop(name) for name in list(rest) if len(name) == 1}
    weapons = {"gun": WEAPONS["gun"] | (gun or {}), "sword": WEAPONS["sword"] | (sword or {})}
    return arranged(
        rows,
        ruleset=ruleset,
        rules=rules or {},
        units=units | rest.pop("units", {}),
        terrain=terrain,
        legend={symbol: symbol for symbol in terrain} | rest.pop("legend", {}),
        weapons=weapons | rest.pop("weapons", {}),
        **rest,
    )


def block(size="medium", hardness=5, **fields):
    """A hard object that can be seen over."""
    plain = {"passable": False, "hard": True, "height": 1, "durability": 100}
    return plain | {"size": size, "hardness": hardness} | fields


def play(match, *orders, **dice):
    """The events of one step, with loaded dice."""
    match.load_dice(**FAIR_DICE | dice)
    return match.act(orders)


def attack(match, order=SHOOT, **dice):
    """The one Attacked event of an order."""
    (event,) = of_type(play(match, order, **dice), Attacked)
    return event


def modifiers(match, order=SHOOT):
    return attack(match, order).modifiers


def total(match, order=SHOOT):
    """What an attack adds to its d20, all told."""
    return 10 - attack(match, order).need


def lost(match, unit="A"):
    return match.unit(unit).max_hp - match.unit(unit).hp


def wound(match, order=SHOOT, **dice):
    """What A has lost once an order is carried out."""
    play(match, order, **dice)
    return lost(match)


def worn(match, cell):
    """The durability that an object has lost."""
    tile = match.terrain_at(cell)
    return tile.terrain.durability - tile.durability


def d10_outcomes(match, order=SHOOT):
    """What each face of the d10 leads to: a body's id, or else the outcome."""
    events = [attack(match.fork(), order, d10=face) for face in range(1, 11)]
    return [event.body or event.outcome for event in events]


def share(match, outcome, order=SHOOT):
    """The percentage of the d10 that leads to an outcome."""
    return 10 * d10_outcomes(match, order).count(outcome)


def refused(match, *orders, side=None):
    """The code that a step is refused with. The refusal must change nothing."""
    before = match.digest()
    with pytest.raises(IllegalOrder) as refusal:
        match.act(orders, side)
    assert match.digest() == before
    return refusal.value.code


def failures(events):
    return [(event.unit, event.reason) for event in of_type(events, OrderFailed)]


def blue_turn(match, *orders, **dice):
    """End red's turn, give blue's orders, and come back to red."""
    match.end_turn()
    events = play(match, *orders, **dice)
    match.end_turn()
    return events


def lane(cells, end="A", before=""):
    """A row in which `end` is some cells from a, with `before` just in front of it."""
    return "a" + "." * (cells - 1 - len(before)) + before + end
