"""Bad input and limits: a quick 4xx with a code."""

import asyncio
import json
import sys
from importlib import import_module

import pytest

from defilade.server.workers import previews

pytestmark = pytest.mark.anyio

TOML = """
units = [{id = "a", side = "red", at = [0, 0]}, {id = "A", side = "blue", at = [2, 0]}]
map.rows = "..."
"""


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


async def test_a_scenario_can_be_sent_as_text(site, code):
    assert list((await site.create(scenario_text=TOML)).json()["tokens"]) == ["red", "blue"]
    wrong = await site.create(scenario_text=TOML + "colour = 1")
    assert code(wrong) == (422, "bad_scenario") and "colour" in wrong.json()["message"]
    assert code(await site.create(scenario="crossroads", scenario_text=TOML)) == (400, "malformed")
    assert code(await site.create()) == (400, "malformed")


async def test_a_body_may_begin_with_a_byte_order_mark(site):
    body = '{"scenario": "castle"}'.encode("utf-8-sig")
    assert (await site.client.post("/matches", content=body)).status_code == 200


async def test_a_request_names_no_file_and_no_code(site, field, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(TOML)
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 6\nmap\n......\n")
    (tmp_path / "more.toml").write_text("")
    for name in ("mine.toml", str(tmp_path / "mine.toml"), "../builtin/crossroads"):
        assert code(await site.create(scenario=name)) == (422, "unknown_scenario")
    for data in (field() | {"map": {"file": "a.map"}}, field(catalogue=["more.toml"])):
        assert code(await site.create(scenario=data)) == (422, "bad_scenario")
        assert code(await site.create(scenario_text=json.dumps(data))) == (422, "bad_scenario")
    for bot in ("defilade.bots:GreedyBot", "cmd:true"):
        assert code(await site.create(scenario=field(), bots={"red": bot})) == (422, "unknown_bot")
    assert code(await site.create(scenario=field(), bots={"x": "random"})) == (422, "unknown_side")
    assert code(await site.create(scenario=field(), extensions=["a:b"])) == (400, "malformed")


async def test_malformed_bodies_and_queries(site, code):
    red, *_ = await site.match()
    bodies = [b"", b"[]", b"\xff", b'{"seq": -1}', b'{"seq": "0"}', b'{"seq": 0, "end": true}']
    orders = [b"1", b"null", b'{"type": "resign", "side": "blue"}', b'{"type": "\\ud800"}']
    orders += [b'{"type": "move", "unit": "a", "to": [%s, 0]}' % x for x in (b"1.5", b"9" * 30)]
    orders += [b"[" * depth + b"]" * depth for depth in (*range(900, 1000, 3), 50_000)]
    for body in (*bodies, *(b'{"seq": 0, "orders": [%s]}' % order for order in orders)):
        assert code(await red.send("POST", "/orders", content=body)) == (400, "malformed")
    for route in ("/path?unit=a&x=1", "/path?x=1&y=0", "/events?since=²", "/events?wait=61"):
        assert code(await red.send("GET", route)) == (400, "malformed")
    assert code(await red.send("GET", f"/path?unit=a&x={10**14}&y=0")) == (422, "off_board")
    for seconds in (0, -1, 1e300):
        bad_clock = await site.create(scenario="crossroads", turn_seconds=seconds)
        assert code(bad_clock) == (400, "malformed")
    assert code(await red.send("GET", "/nothing")) == (404, "unknown_route")
    assert code(await red.send("PUT", "/view")) == (405, "wrong_method")
    assert (await site.client.put("/matches")).headers["allow"] == "GET, HEAD, POST"
    assert code(await site.client.get("/matches/'%00/view")) == (404, "unknown_match")
    assert (await red.get("/view"))["seq"] == 0


async def test_a_body_is_read_no_further_than_the_limit(site, code):
    await site.start(body_bytes=1000, body_seconds=0.1)
    red, *_ = await site.match()
    sent = []

    async def endless():
        while True:
            sent.append(1)
            yield b" " * 300

    async def stalled():
        yield b"{"
        await asyncio.sleep(60)

    assert code(await red.send("POST", "/orders", content=endless())) == (413, "too_large")
    assert len(sent) == 4
    slow = asyncio.create_task(red.send("POST", "/orders", content=stalled()))
    exact = b'{"seq": 0}'.ljust(1000)
    assert (await red.send("POST", "/orders", content=exact)).status_code == 200
    assert code(await red.send("POST", "/orders", content=exact + b" ")) == (413, "too_large")
    assert code(await slow) == (408, "too_slow")


async def test_the_limit_on_orders(site, code):
    await site.start(orders=2)
    red, *_ = await site.match()
    face = {"type": "face", "unit": "a", "facing": "n"}
    assert code(await red.order(0, face, face, face)) == (413, "too_many_orders")
    assert (await red.order(0, face, face)).status_code == 200


async def test_the_limits_on_an_upload(site, field, code):
    data = field(rounds=9, weapons={"gun": {"damage": "2d6", "range": 9, "blast": 2}})
    sizes = {"cells": 6, "units": 2, "rounds": 9, "dice": 12, "blast": 2}
    for name, size in sizes.items():
        await site.start(**{name: size - 1})
        refused = await site.create(scenario=data)
        assert code(refused) == (413, "scenario_too_large") and name in refused.json()["message"]
    await site.start(**sizes)
    assert (await site.create(scenario=data)).status_code == 200
    assert (await site.client.get("/")).json()["limits"].items() >= sizes.items()


DAWDLING = """
import pathlib, time

def job(*_):
    pathlib.Path(__file__).with_name("begun").touch()
    time.sleep(600)
"""


@pytest.fixture
def dawdling(monkeypatch, tmp_path):
    """Makes `/legal` take for ever. Gives whether it has begun."""
    (tmp_path / "dawdling.py").write_text(DAWDLING)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(previews, "legal_orders", import_module("dawdling").job)
    yield (tmp_path / "begun").exists
    del sys.modules["dawdling"]


async def test_a_costly_preview_is_cut_short(site, code, dawdling):
    await site.start(preview_seconds=0.05)
    red, *_ = await site.match()
    assert code(await red.send("GET", "/legal")) == (422, "too_costly")


async def test_a_costly_preview_holds_up_no_order(site, dawdling, eventually):
    await site.start(preview_seconds=float("inf"))
    red, *_ = await site.match()
    costly = asyncio.create_task(red.send("GET", "/legal"))
    await eventually(dawdling)
    assert (await red.order(0, end_turn=True)).status_code == 200 and not costly.done()
    costly.cancel()
