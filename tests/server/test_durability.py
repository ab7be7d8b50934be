"""Restarts, failures, and matches leaving memory."""

import asyncio
import threading
import weakref
from pathlib import Path

import pytest

from defilade import Component, Extension, IllegalOrder, Match, System, replays
from defilade.server.storage.sqlite import SQLite
from defilade.server.storage.store import MatchStore

pytestmark = pytest.mark.anyio

SAMPLE = Path(__file__).parents[1] / "samples" / "server-v1"
SHOOT = {"type": "attack", "unit": "a", "target": "A"}


def at_end_of_turn(action):
    class Meddler(System):
        name, after, steps = "meddler", "victory", ("end_turn",)

        def run(self, world):
            action()

    return Extension("meddling", 1, systems=[Meddler])


async def test_a_match_resumes_without_running_a_step(site, monkeypatch):
    red, blue, _ = await site.match()
    answer = await red.order(0, SHOOT, end_turn=True)
    before = [await seat.get(route) for seat in (red, blue) for route in ("/view", "/events", "")]
    await site.start()
    with monkeypatch.context() as patch:
        patch.setattr(Match, "_run", None)
        after = [await seat.get(to) for seat in (red, blue) for to in ("/view", "/events", "")]
        assert (await red.order(0, SHOOT, end_turn=True)).content == answer.content
    assert after == before
    await blue.order(0, end_turn=True)
    await red.send("POST", "/resign")
    replay = (await red.send("GET", "/replay")).content
    await site.start()
    assert (await blue.get("/view"))["result"]["winner"] == "blue"
    assert (await blue.send("GET", "/replay")).content == replay
    assert replays.verify(replay).ok and len(replays.load(replay)) == 4


@pytest.mark.parametrize("lands", [False, True])
async def test_after_a_failed_write_memory_is_as_the_disk_is(site, monkeypatch, code, lands):
    red, blue, _ = await site.match()
    append, db = MatchStore._append, site.app._registry.resources.store.db

    def failing(store, rows):
        if lands:
            append(store, rows)
        raise db.failure("disk I/O error")

    with monkeypatch.context() as patch:
        patch.setattr(MatchStore, "_append", failing)
        patch.setattr("defilade.server.storage.store.insert_match", lambda *_: failing(None, []))
        assert code(await red.order(0, SHOOT, end_turn=True)) == (503, "not_stored")
        lands, landed = False, lands
        assert code(await site.create(scenario="crossroads")) == (503, "not_stored")
    view = await red.get("/view")
    assert (view["seq"], view["active_side"]) == ((1, "blue") if landed else (0, "red"))
    assert (await red.order(0, SHOOT, end_turn=True)).status_code == 200
    await site.start(open_matches=2)
    assert [each["type"] for each in await blue.get("/events")].count("attacked") == 1
    assert (await site.create(scenario="crossroads")).status_code == 200


async def test_nothing_is_answered_or_shown_before_it_is_written(site, monkeypatch, eventually):
    red, blue, _ = await site.match()
    other, *_ = await site.match()
    insert, writing, disk = MatchStore._append, threading.Event(), threading.Event()

    def slow(*args):
        writing.set()
        disk.wait(60)
        return insert(*args)

    monkeypatch.setattr(MatchStore, "_append", slow)
    order = asyncio.create_task(red.order(0, end_turn=True))
    await eventually(writing.is_set)
    look = asyncio.create_task(blue.get("/view"))
    await other.get("/view")
    early, _ = await asyncio.wait([order, look], timeout=0.05)
    disk.set()
    assert not early
    assert ((await order).status_code, (await look)["active_side"]) == (200, "blue")


@pytest.mark.parametrize(
    ("error", "expected"),
    [(KeyError("a secret"), (500, "server_error")), (IllegalOrder("not_yet"), (422, "not_yet"))],
)
async def test_orders_are_undone_if_the_end_of_the_turn_fails(site, code, error, expected):
    def fail():
        raise error

    await site.start(extensions=[at_end_of_turn(fail)])
    red, *_ = await site.match()
    before = await red.get("/view")
    answer = await red.order(0, SHOOT, end_turn=True)
    assert code(answer) == expected and "secret" not in answer.text
    assert await red.get("/view") == before


async def test_a_slow_house_rule_holds_up_only_its_own_match(site, eventually):
    begun, release = threading.Event(), threading.Event()
    await site.start(extensions=[at_end_of_turn(lambda: begun.set() or release.wait(60))])
    (red, *_), (other, *_) = await site.match("crossroads"), await site.match()
    slow = asyncio.create_task(red.order(0, end_turn=True))
    await eventually(begun.is_set)
    assert (await other.order(0, SHOOT)).status_code == 200
    assert not slow.done()
    release.set()
    assert (await slow).status_code == 200


async def test_a_match_goes_on_under_a_release_with_other_types(site):
    class Morale(Component, frozen=True):
        level: int

    await site.start(extensions=[Extension("house", 1)])
    red, blue, _ = await site.match()
    await red.order(0, SHOOT, end_turn=True)
    before = await red.get("/view")
    newer = [Extension("house", 1, components=[Morale])]
    await site.start(extensions=newer)
    assert await red.get("/view") == before
    assert (await blue.order(0, end_turn=True)).status_code == 200
    await site.start(extensions=newer)
    await red.send("POST", "/resign")
    replay = replays.load((await red.send("GET", "/replay")).content, newer)
    assert (len(replay), replay.result.winner) == (4, "blue")
    assert "attacked" in [each["type"] for each in await red.get("/events")]


@pytest.mark.parametrize("limit", [{"idle_seconds": 0.1}, {"resident_matches": 1}])
async def test_an_idle_match_leaves_memory_and_comes_back(site, limit, eventually):
    await site.start(**limit)
    red, blue, _ = await site.match(turn_seconds=600)
    await red.order(0, SHOOT)
    before = await red.get("/view")
    held = weakref.ref((await site.app._registry.find(red.id)).runner.copy.match)
    waiting, left = await red.waiting(), (await blue.get())["seconds_left"]
    await site.match()
    await eventually(lambda: held() is None)
    assert await red.get("/view") == before
    assert (await blue.get())["seconds_left"] <= left
    await red.order(1, end_turn=True)
    assert (await waiting).json()[-1]["side"] == "blue"


async def test_an_order_that_arrives_as_the_server_closes_is_told_to_come_again(site, code):
    red, *_ = await site.match()
    site.app._registry.resources.store.db.close()
    assert code(await red.order(0, end_turn=True)) == (503, "not_stored")


async def test_the_limit_on_open_matches_holds_in_a_race_and_after_a_restart(site, code):
    await site.start(open_matches=3)
    red, _, host = await site.match()
    assert code(await site.create(scenario="nowhere")) == (422, "unknown_scenario")
    racing = await asyncio.gather(*(site.create(scenario="crossroads") for _ in range(5)))
    assert sorted(each.status_code for each in racing) == [200, 200, 429, 429, 429]
    await site.start(open_matches=3)
    assert code(await site.create(scenario="crossroads")) == (429, "too_many_matches")
    await red.send("POST", "/resign")
    await host.send("DELETE")  # which frees no second place
    *_, host = await site.match()
    assert code(await site.create(scenario="crossroads")) == (429, "too_many_matches")
    await host.send("DELETE")
    assert (await site.create(scenario="crossroads")).status_code == 200


def test_sqlite_waits_for_the_disk_at_each_commit(tmp_path):
    """No test can cut the power, so this holds the settings that survive it. 2 is FULL."""
    database = SQLite(tmp_path)
    settings = [database.execute(f"PRAGMA {name}") for name in ("synchronous", "fullfsync")]
    database.close()
    assert settings == [[(2,)], [(1,)]]
