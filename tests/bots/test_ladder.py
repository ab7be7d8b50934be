"""What every built-in bot promises. `play` raises on an illegal order."""

import runpy
from itertools import pairwise
from math import comb
from pathlib import Path
from random import Random

import pytest
from arrange import arranged, scenario
from skirmishes import any_rules, mission

from defilade import PRESETS, Match, load_scenario
from defilade.bots import (
    BotError,
    GreedyBot,
    RandomBot,
    SearchBot,
    TacticianBot,
    bot_seed,
    play,
    play_turn,
)
from defilade.bots.search import bot as search
from defilade.scenarios import builtin_scenarios, generate_scenario


def brief_search(seed):
    return SearchBot(seed, rollouts=2)


BOTS = [RandomBot, GreedyBot, TacticianBot, brief_search]
each_bot = pytest.mark.parametrize("make", BOTS)


def played(field, makers, seed=0):
    match = Match(field, seed)
    seats = zip(field.sides, makers, strict=False)
    play(match, {side: make(bot_seed(seed, side)) for side, make in seats})
    return match


@each_bot
@pytest.mark.parametrize("name", sorted(set(builtin_scenarios()) - {"crossroads"}))
def test_it_finishes_the_built_in_scenarios(make, name):
    assert played(load_scenario(name), [make] * 4).result


@each_bot
@pytest.mark.parametrize("grid", ["square", "hex"])
def test_it_finishes_random_missions_under_random_rules(make, grid):
    for seed in range(8):
        field = mission(seed, grid, any_rules(Random(seed)))
        assert played(field, [make] * len(field.sides), seed).result


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("ruleset", PRESETS)
def test_they_finish_under_every_ruleset(ruleset, grid):
    for seed, pair in enumerate(pairwise([*BOTS, BOTS[0]])):
        field = generate_scenario(
            "ruins", seed=seed, width=16, height=14, grid=grid, units=5, ruleset=ruleset, rounds=5
        )
        assert played(field, pair, seed).result


ODD = {
    "unarmed and rooted": {"units": {"a": {"weapons": []}, "A": {"speed": 0}}},
    "few steps": {"rules": {"steps_per_unit": 1, "extra_steps": 0}},
    "arcs": {"rules": {"flanking": "arcs"}, "units": {"a": {"weapons": ["sword"]}}},
    "objective in a wall": {"objectives": [[3, 0]]},
    "three sides": {"units": {"B": {"side": "green", "hp": 5}}},
    "no ammunition": {"weapons": {"gun": {"damage": 5, "range": 30, "ammo": 1}}},
    "own blast": {"weapons": {"gun": {"damage": 200, "range": 30, "blast": 9}}},
    "a lob from off the table": {
        "weapons": {"bomb": {"damage": 9, "range": 99, "blast": 1, "tags": ["lobbed"]}},
        "units": {"m": {"weapons": ["bomb", "sword"]}},
    },
    "off the table": {
        "weapons": {"shell": {"damage": 9, "range": 99, "blast": 1, "tags": ["indirect"]}},
        "units": {"m": {"weapons": ["shell"]}, "a": {"traits": ["recon", "acute_senses"]}},
    },
}


@each_bot
@pytest.mark.parametrize("case", ODD)
def test_it_copes_with_odd_scenarios(make, case):
    field = scenario("a..#..A\nb.....B\n...#...", rounds=6, **ODD[case])
    assert played(field, [make] * 3).result


@each_bot
def test_its_seed_decides_its_game(make):
    def orders(seed):
        match, steps = Match(load_scenario("crossroads")), []
        match.add_listener(lambda step: steps.append(step.orders))
        bots = {side: make(seed) for side in match.sides}
        for _ in range(5):
            play_turn(match, bots[match.active_side])
        return steps

    assert orders(1) == orders(1) != orders(2)


@each_bot
def test_a_fresh_one_can_take_over_at_any_step(make):
    match = Match(load_scenario("barrage"), 2)
    while match.result is None and match.round < 5:
        side = match.active_side
        match.act(TacticianBot(match.round).act(match.view(side)))
        if match.result is None:
            play_turn(match, make(match.round))
            assert match.result or match.active_side != side


@each_bot
def test_it_gives_no_orders_out_of_turn(make):
    assert not make(0).act(arranged("a..A").view("blue"))


@each_bot
def test_a_hidden_enemy_does_not_change_its_orders(make):
    one, other = arranged("a.B.#A.\n....#.."), arranged("a.B.#..\n....#.A", seed=9)
    assert make(3).act(one.view("red")) == make(3).act(other.view("red")) != []


@pytest.mark.parametrize(("lower", "upper"), [(RandomBot, GreedyBot), (GreedyBot, TacticianBot)])
def test_a_rung_beats_the_one_below_by_a_sign_test(lower, upper):
    field, games = load_scenario("crossroads"), 16
    wins = sum(
        (played(field, [upper, lower], seed).result.winner == "red")
        + (played(field, [lower, upper], seed).result.winner == "blue")
        for seed in range(games // 2)
    )
    assert sum(comb(games, more) for more in range(wins, games + 1)) / 2**games < 0.05


@pytest.mark.parametrize("budget", [0, 1, 2, 9])
def test_search_keeps_to_its_budget_and_never_sees_the_real_dice(budget, monkeypatch):
    tried, real = [], search.tried
    monkeypatch.setattr(search, "tried", lambda it, *rest: tried.append(it) or real(it, *rest))
    match, bots, most = Match(load_scenario("warehouse"), 5), {}, 0
    while match.round < 3:
        side = match.active_side
        play_turn(match, bots.setdefault(side, SearchBot(1, rollouts=budget)))
        assert all(each.seed != match.seed for each in tried)
        most = max(most, len(tried))
        tried.clear()
    assert budget // 2 <= most <= budget


def test_search_refuses_a_negative_budget():
    with pytest.raises(ValueError, match="rollouts"):
        SearchBot(1, rollouts=-1)


def test_the_example_bot_beats_random():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "skirmisher.py"))
    match = played(load_scenario("crossroads"), [example["Skirmisher"], RandomBot])
    assert match.result.winner == "red"


@pytest.mark.parametrize(
    ("bots", "said"), [({}, "no bot is given for the side 'red'"), ({"red": "greedy"}, "load_bot")]
)
def test_play_says_what_is_wrong_with_its_bots(bots, said):
    with pytest.raises(BotError, match=said):
        play(arranged("a..A"), bots)
