"""Keyed dice, as a host meets them."""

from collections import Counter

import pytest
from arrange import arranged, of_type, scenario
from observe import observed
from scipy.stats import chisquare

import defilade as d
from defilade import events

ROWS = "a....A b....B c....C"
RULES = {"darkness": 20, "weapons": {"gun": {"damage": "3d6", "range": 30}}}
VOLLEY = [d.Attack(name, name.upper()) for name in "abc"]


def rolls(told):
    attacks = of_type(told, events.Attacked)
    return {each.unit: (each.d20, each.d10, each.limb, each.dice) for each in attacks}


@pytest.mark.parametrize("seed", range(3))
def test_previews_refusals_forks_and_reloads_draw_nothing(seed):
    plain, fussy = (arranged(ROWS, seed=seed, **RULES) for _ in range(2))
    observed(fussy.view("red"), "ABC", [(3, 1)])
    fussy.fork().act(VOLLEY)
    with pytest.raises(d.IllegalOrder):
        fussy.act([*VOLLEY, d.Attack("a", "B")])
    assert d.Match.restore(fussy.snapshot()).act(VOLLEY) == fussy.act(VOLLEY) == plain.act(VOLLEY)


@pytest.mark.parametrize("seed", range(5))
def test_one_units_order_leaves_the_others_dice_alone(seed):
    match = arranged(ROWS, seed=seed, **RULES)
    usual = rolls(match.fork().act(VOLLEY))
    assert rolls(match.fork().act(VOLLEY[::-1])) == usual
    del usual["a"]
    assert rolls(match.fork().act([d.GoToGround("a"), *VOLLEY[1:]])) == usual
    match.act(d.Attack("a", (3, 0)))
    assert rolls(match.act(VOLLEY[2]) + match.act(VOLLEY[1])) == usual


def test_faces_are_fair_and_independent():
    field, turns = scenario(ROWS, units={name: {"hp": 9999} for name in "ABC"}, **RULES), []
    for seed in range(60):
        match = d.Match(field, seed)
        for _ in range(15):
            turns.append(rolls(match.act(VOLLEY)))
            match.end_turn()
            match.end_turn()
    thrown = [each for turn in turns for each in turn.values()]
    samples = [
        (20, [d20 for d20, *_ in thrown]),
        (10, [d10 for _, d10, *_ in thrown]),
        (200, [(d20, d10) for d20, d10, *_ in thrown]),
        (216, [dice for *_, dice in thrown if dice]),
        (20, [(turn["a"][0] - turn["b"][0]) % 20 for turn in turns]),
        (20, [(one[0] - next_[0]) % 20 for one, next_ in zip(thrown, thrown[3:], strict=False)]),
    ]
    for outcomes, sample in samples:
        counts = list(Counter(sample).values())
        assert len(counts) <= outcomes
        assert chisquare(counts + [0] * (outcomes - len(counts))).pvalue > 0.001
    assert set(samples[0][1]) == set(range(1, 21))


def test_loaded_dice_run_out_and_are_saved():
    match = arranged(ROWS, **RULES)
    keyed = rolls(match.fork().act(VOLLEY))
    match.load_dice(to_hit=[20, 1])
    loaded = rolls(d.Match.restore(match.snapshot()).act(VOLLEY))
    assert (loaded["a"][0], loaded["b"][0], loaded["c"]) == (20, 1, keyed["c"])
    with pytest.raises(ValueError, match="to_hit"):
        match.load_dice(tohit=3)
