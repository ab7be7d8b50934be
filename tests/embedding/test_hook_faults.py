"""A house rule that fails, never ends or misuses the world changes nothing."""

import pytest
from hooks import WALK, house
from observe import whole
from tabletop import SHOOT, table

import defilade as d
from defilade import events as e


def boom(*given):
    raise ZeroDivisionError("the author's own")


def busy(world, unit, cell):
    """Do all that a hook can, so that there is much to undo."""
    if cell == (1, 0):
        world.set_terrain((0, 0), "crate")
        world.attack("A", unit)
        world.set_figures(unit, skill=9)
        world.reinforce(id="z", side="blue", at=(6, 0))
    return cell == (3, 0) and boom()


FAULTY = {
    "on_enter": house(on_enter=busy),
    "run": house(lambda world: (world.end_match("red", "early"), boom())),
    "modifier": house(modifiers=[boom]),
    "damage modifier": house(damage_modifiers=[boom]),
    "d10 modifier": house(d10_modifiers=[boom]),
    "modifier in a reaction": house(on_enter=lambda w, *_: w.attack("A", "a"), modifiers=[boom]),
    "veto": house(vetoes=[boom]),
}


@pytest.mark.parametrize("hook", FAULTY)
def test_a_hook_that_raises_undoes_the_step_and_shows_its_authors_line(hook):
    match, heard = table("a......A", extensions=FAULTY[hook]), []
    match.load_dice(to_hit=[20, 20])
    before = whole(match)
    match.add_listener(heard.append)
    with pytest.raises(ZeroDivisionError) as raised:
        match.act([WALK, SHOOT])
    assert (raised.traceback[-1].name, heard) == ("boom", [])
    assert whole(match.fork()) == whole(d.Match.restore(match.snapshot(), match.extensions))
    assert whole(match) == before
    assert match.end_turn() == [e.TurnStarted("blue", 1)]


def forever(world):
    while True:
        world.attack("a", "A")


ENDLESS = {
    "16 deep": house(on_enter=lambda world, unit, cell: world.move(unit, (cell[0] % 2 + 1, 0))),
    "over 100 times": house(forever),
}


@pytest.mark.parametrize("limit", ENDLESS)
def test_hooks_without_end_meet_a_stated_limit(limit):
    match = table("a......A", extensions=ENDLESS[limit], gun={"damage": 0})
    before = whole(match)
    with pytest.raises(RuntimeError, match=limit):
        match.act(WALK)
    assert whole(match) == before


MISUSES = {
    "no weapon 'bow'": lambda world: world.attack("a", "A", "bow"),
    "no unit 'Z'": lambda world: world.attack("a", "Z"),
    "no unit 'Y'": lambda world: world.set_figures("Y", speed=1),
    "no unit 'X'": lambda world: world.sight("a", "X"),
    "no unit 'V'": lambda world: d.wound(world, "V", 1, "spite"),
    "a limb is": lambda world: world.attack("a", "A", limb="tail"),
    "a modifier is": lambda world: world.attack("a", "A", modifiers={"half": 0.5}),
    "modifiers are a dict": lambda world: world.attack("a", "A", modifiers=-2),
    "off the board": lambda world: world.move("a", (99, 0)),
    "the terrain 'lava'": lambda world: world.set_terrain((1, 0), "lava"),
    "no edge": lambda world: world.set_terrain((1, 0), "window", (3, 0)),
    "stands in": lambda world: world.set_terrain((0, 0), "wall"),
    "a door can be added only": lambda world: world.set_terrain((1, 0), "door", (2, 0)),
    "no figure 'luck'": lambda world: world.set_figures("a", luck=1),
    "speed": lambda world: world.set_figures("a", speed=-1),
    "a match ends for": lambda world: world.end_match("mauve", "why"),
    "another unit holds": lambda world: world.reinforce(id="z", side="red", at=(0, 0)),
}


@pytest.mark.parametrize("cause", MISUSES)
def test_a_misused_call_names_its_cause_and_changes_nothing(cause):
    match = table("a....A", extensions=house(MISUSES[cause]))
    before = whole(match)
    with pytest.raises((ValueError, TypeError, KeyError), match=cause):
        match.act(d.Face("a", "n"))
    assert whole(match) == before
