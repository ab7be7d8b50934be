"""A match gives up its esper world when many others are busy, and plays on as if it had not."""

import sys
from concurrent.futures import ThreadPoolExecutor

from arrange import arranged, scenario

import defilade as d
from defilade.components import Health
from defilade.ecs.store import MOST_AWAKE

DUEL = scenario("a...A")


def crowd_out():
    return [d.Match(DUEL) for _ in range(MOST_AWAKE + 1)]


def volleys(match, between):
    for unit, target in ("aA", "Aa", "aA"):
        match.act(d.Attack(unit, target))
        between()
        assert match.component(target, Health).hp == match.unit(target).hp
        assert match.fork().digest() == match.digest()
        match.end_turn()
    return match.snapshot(), match.digest()


def test_a_crowded_out_match_plays_on_the_same():
    assert volleys(d.Match(DUEL, 5), crowd_out) == volleys(d.Match(DUEL, 5), list)


def test_threads_crowd_each_other_out_safely():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            crowded = list(pool.map(lambda n: volleys(d.Match(DUEL, n), crowd_out), range(4)))
    finally:
        sys.setswitchinterval(usual)
    assert crowded == [volleys(d.Match(DUEL, seed), list) for seed in range(4)]


def test_a_match_is_not_crowded_out_in_mid_step():
    class Crowd(d.System):
        name, after = "crowd", "targeting"

        def run(self, world):
            crowd_out()

    match = arranged("a...A", extensions=[d.Extension("crowd", 1, systems=[Crowd])])
    match.load_dice(to_hit=20)
    match.act(d.Attack("a", "A"))
    assert match.unit("A").hp == 95
