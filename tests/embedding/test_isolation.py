"""Matches share nothing with each other or with a host's own esper."""

import asyncio
import gc
import os
import subprocess
import sys
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import esper
import pytest
from observe import mid_game, observed, turns

import defilade as d
from defilade.components import Health

GAMES = [(name, seed) for name in ("island", "barrage", "castle", "warehouse") for seed in (1, 2)]
TURNS = 8


def started(game):
    return d.Match(d.load_scenario(game[0]), game[1])


@pytest.fixture(scope="module")
def alone():
    digests = [turns(started(game), TURNS).digest() for game in GAMES]
    assert len(set(digests)) == len(GAMES)
    return digests


@pytest.fixture
def restless_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(usual)


def test_threads(alone, restless_threads):
    def play(game):
        match = started(game)
        for _ in range(TURNS):
            match = turns(match.fork(), 1)  # so that esper modules pass between threads
        return match.digest()

    assert list(restless_threads.map(play, GAMES)) == alone


def test_threads_may_share_a_view_while_its_match_goes_on(restless_threads):
    match = mid_game("barrage", count=4)
    view = match.view(match.active_side)
    names = [enemy.id for enemy in view.enemies]
    readers = [restless_threads.submit(observed, view, names, [(9, 9)]) for _ in range(4)]
    turns(match, 4)
    assert [each.result() for each in readers] == [observed(view, names, [(9, 9)])] * 4


def test_asyncio_tasks_beside_a_host_that_uses_esper(alone):
    ticks = []

    class Tick(esper.Processor):
        def process(self):
            ticks.append([health.hp for _, health in esper.get_component(Health)])

    async def host():
        for number in range(TURNS):
            esper.clear_database()
            esper.create_entity(Health(number))
            await asyncio.sleep(0)
            esper.process()

    async def play(game):
        match = started(game)
        for _ in range(TURNS):
            turns(match, 1)
            await asyncio.sleep(0)
        return match.digest()

    async def everything():
        return await asyncio.gather(host(), *map(play, GAMES))

    esper.switch_world("host")
    try:
        esper.add_processor(Tick())
        assert asyncio.run(everything())[1:] == alone
        assert (esper.current_world, esper.list_worlds()) == ("host", ["default", "host"])
    finally:
        esper.switch_world("default")
        esper.delete_world("host")
    assert ticks == [[number] for number in range(TURNS)]


def test_another_process_with_another_hash_seed(alone):
    code = (
        "from observe import Match, load_scenario, turns\n"
        f"for name, seed in {GAMES}:\n"
        f"    print(turns(Match(load_scenario(name), seed), {TURNS}).digest())"
    )
    env = os.environ | {"PYTHONHASHSEED": "99", "PYTHONPATH": str(Path(__file__).parent.parent)}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=env, text=True).split() == alone
    )


def test_a_dropped_match_goes_at_once_though_its_view_is_kept():
    match = mid_game()
    view, gone = match.view("red"), weakref.ref(match)
    before = view.to_json()
    del match
    assert gone() is None
    assert view.to_json() == before


def test_matches_dropped_in_cycles_leave_nothing_for_the_next(alone):
    for game in GAMES:
        match = turns(started(game), 1)
        match.add_listener(lambda step, match=match: None)
    del match
    gc.collect()
    assert [turns(started(game), TURNS).digest() for game in GAMES[:3]] == alone[:3]


def test_dropped_matches_give_their_memory_back():
    snapshot = mid_game("barrage", count=4).snapshot()

    def held_and_left():
        matches = [d.Match.restore(snapshot) for _ in range(100)]
        for match in matches:
            match.end_turn()
        held = tracemalloc.get_traced_memory()[0]
        del matches, match
        gc.collect()
        return held, tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        _, settled = held_and_left()  # fills the pool of esper modules, which is bounded
        held, left = held_and_left()
    finally:
        tracemalloc.stop()
    assert left - settled < (held - settled) / 50
