"""A rollout is a game that could have been played, by sides that know only what they see."""

import gc
import signal
from random import Random

import pytest
from arrange import arranged
from hypothesis import given
from hypothesis import strategies as st
from skirmishes import GRIDS, RULES, SEEDS, mission, play_at_random, quick, skirmish
from tabletop import lane, table

import defilade as d
from defilade.bots import RandomBot, play

POLICIES = ["random", "greedy"]
CORE = {"overwatch": False, "morale": False, "fallen": False}


def replayed(match, steps):
    for orders in steps:
        match.act(orders) if orders else match.end_turn()
    return match


@quick(40)
@given(SEEDS, GRIDS, RULES, st.sampled_from(POLICIES), st.booleans())
def test_its_orders_reach_the_same_state_through_act(seed, grid, rules, policy, core):
    scenario = skirmish(seed, grid, rules | CORE) if core else mission(seed, grid, rules)
    match = play_at_random(d.Match(scenario, seed), seed, rounds=seed % 3 - 1)
    before = match.digest()
    playout = match.rollout(seed, policy, rounds=4, record=True)
    assert match.digest() == before
    replayed(match, playout.steps)
    assert (playout.match.state(), playout.result) == (match.state(), match.result)
    assert (playout.match.digest(), playout.count) == (match.digest(), sum(map(len, playout.steps)))


def test_it_plays_to_the_end_or_for_some_rounds_with_the_dice_of_its_seed():
    match = table("a...A", rounds=9, gun={"damage": "1d4"})
    assert (match.rollout(rounds=2).result, match.rollout(rounds=2).match.round) == (None, 3)
    ends = [match.rollout(seed, "greedy").match for seed in (1, 1, 2)]
    assert ends[0].digest() == ends[1].digest() != ends[2].digest()
    assert {(end.round, end.result.reason) for end in ends} == {(9, "hit_points")}
    assert ends[0].rollout().count == 0


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("seed", range(20))
def test_its_first_orders_do_not_depend_on_what_is_unseen(policy, seed):
    def first_step(random):
        hiding = {"gone_to_ground": True}
        units = {name: hiding | {"hp": random.randint(1, 99)} for name in "BC"}
        rows = [[*"." * 9] for _ in range(3)]
        rows[0][0], rows[1][0], rows[2][0], rows[1][8] = "abcA"
        for name, y in zip("BC", random.sample(range(3), random.randint(0, 2)), strict=False):
            rows[y][random.randint(2, 7)] = name
        drawn = " ".join(map("".join, rows))
        units = {name: unit for name, unit in units.items() if name in drawn}
        near = {"exposed_range": 1, "obscured_range": 1, "concealed_range": 1}
        match = table(drawn, rules=near, gun={"range": 4 + 4 * (seed % 2), "blast": 1}, **units)
        assert [enemy.id for enemy in match.view("red").enemies] == ["A"]
        return match.rollout(seed, policy, rounds=1, record=True).steps[0]

    assert first_step(Random(seed)) == first_step(Random(seed + 100))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"policy": "wise"}, "a policy is"), ({"rounds": 0}, "one round"), ({"seed": -1}, "a seed")],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        table(lane(3)).rollout(**arguments)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there are no timers' signals here")
def test_a_signal_stops_a_long_game_that_runs_no_python():
    match = arranged("a#A", rounds=100_000)
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    gc.disable()  # hypothesis has a callback there, which would swallow the exception
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
            play(match, {side: RandomBot(0) for side in match.sides})
    finally:
        gc.enable()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    assert match.result is None
