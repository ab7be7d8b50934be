import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from defilade import Attack, Extension, Match, View, load_scenario, to_plain
from defilade.bots.faults import BotFault
from defilade.bots.hosting.messages import Briefing, OrdersReply, Ready, read_message
from defilade.bots.hosting.questions import MAX_CELLS, MAX_GUESSED, MAX_MATCHES, Session

SHOT = {"type": "attack", "unit": "r1", "target": "b1"}


@pytest.fixture
def view():
    return Match(load_scenario("duel.toml"), 99).view("red")


@pytest.fixture
def ask(view):
    return asker(view)


def asker(view):
    """Asks as a client does that writes every number as a float."""
    session = Session(view, lambda: None)

    def answer(kind, **fields):
        line = json.dumps(json.loads(json.dumps({"type": kind, **fields}), parse_int=float))
        return json.loads(bytes(session.answer(read_message(line.encode()))))

    return answer


def test_a_view_is_asked_as_python_asks_it(view, ask):
    threat = view.threat("b1", "r1", (3, 1))
    assert ask("threat", enemy="b1", unit="r1", at=[3, 1])["odds"]["kill"] == float(threat.kill)
    assert ask("targets", unit="r1", at=[3, 1])["targets"] == list(view.targets("r1", at=(3, 1)))
    assert ask("sight", unit="r1", target="b2")["sight"] == view.sight("r1", "b2")
    assert ask("distance", a=[0, 0], b=[3, 0])["distance"] == 3
    assert ask("view", map=True)["view"] == view.to_dict()
    after = ask("orders_after", unit="r1", to=[1, 0])["orders"]
    assert after and after == to_plain(view.orders_after("r1", (1, 0)))
    assert ask("check", orders={})["refused"] is None


def test_every_method_of_a_view_is_a_question_or_is_in_its_data(ask):
    reason = ask("unheard_of")["refused"]["reason"]
    questions = set(reason.partition("there are ")[2].split(", "))
    renamed = {"refusal", "place_fault", "legal_orders", "to_dict", "to_json", "to_msgpack"}
    sent = {"events", "reachable", "unit", "component", "marks", "ammo", "can_move", "can_act"}
    sent |= {"terrain_at", "edge", "door"}
    methods = {name for name in dir(View) if name[0] != "_" and callable(getattr(View, name))}
    assert methods - questions == renamed | sent


def test_lines_exposure_and_odds_from_many_cells():
    units = [
        {"id": "r1", "side": "red", "at": [0, 0], "template": "rifleman"},
        {"id": "b1", "side": "blue", "at": [4, 0], "template": "rifleman"},
    ]
    rows = [".....", "#####", "....."]
    view = Match(load_scenario({"map": {"rows": rows}, "units": units})).view("red")
    ask, cells = asker(view), [[2, 0], [2, 2], [2, 0]]
    assert [ask("line", a=[0, 0], b=cell)["line"] for cell in cells] == [True, False, True]
    assert ask("exposure", cells=cells)["exposure"] == [1, 0, 1]
    assert ask("exposure", cells={})["exposure"] == []
    seen = ask("visible_cells")["cells"]
    assert seen[:5] == [[x, 0] for x in range(5)] and not [cell for cell in seen if cell[1] == 2]
    near, walled_off, again = ask("odds_from", order=SHOT, cells=cells)["odds"]
    assert walled_off is None and near == again
    assert near["kill"] == float(view.odds(SHOT, (2, 0)).kill)
    assert ask("odds", order=SHOT, details=True)["details"] == view.odds(SHOT).to_dict()
    assert ask("exposure", cells=[[9, 9]])["refused"]["code"] == "off_board"
    assert ask("exposure", cells=[[0, 0]] * (MAX_CELLS + 1))["refused"]["code"] == "too_many"


def test_a_path_has_the_fire_that_it_would_draw():
    data = tomllib.loads(Path("duel.toml").read_text()) | {"rules": {"overwatch": True}}
    match = Match(load_scenario(data))
    watch = {"type": "overwatch", "unit": "r1", "weapon": None}
    assert "overwatch" in [
        each["type"] for each in asker(match.view("red"))("extra_orders", unit="r1")["orders"]
    ]
    match.act([watch])
    match.end_turn()
    view = match.view("blue")
    (reaction,) = asker(view)("path", unit="b1", to=[5, 0])["reactions"]
    assert (reaction["unit"], reaction["at"]) == ("r1", [6, 0])
    assert reaction["odds"]["hit"] == float(view.path("b1", (5, 0)).reactions[0].odds.hit)


@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_a_rollout_is_pythons_and_leaves_its_match_alone(policy, view, ask):
    expected = view.imagine(5).rollout(7, policy, record=True)
    ask("imagine", match="a", seed=5)
    played = ask("rollout", match="a", seed=7, policy=policy, record=True, into="b")
    assert (played["result"], played["count"]) == (to_plain(expected.result), expected.count)
    assert played["steps"] == to_plain(expected.steps)
    assert played["hp"]["red"] == sum(
        each["hp"] for each in ask("view", match="b")["view"]["units"]
    )
    assert ask("check", match="a", orders=[SHOT])["refused"] is None
    assert ask("rollout", match="a", rounds=1)["round"] == 2


def test_a_bot_can_guess_at_enemies_in_an_imagined_match_only(view, ask):
    def guess(number):
        return {"type": "reinforce", "unit": {"id": f"g{number}", "side": "blue", "hp": 3}}

    ask("imagine", match="a")
    before = ask("referee", match="a", orders=[])["hp"]["blue"]
    assert ask("referee", match="a", orders=[guess(0)])["hp"]["blue"] == before + 3
    crowd = [guess(number + 1) for number in range(MAX_GUESSED)]
    assert ask("referee", match="a", orders=crowd)["refused"]["code"] == "too_many"
    with pytest.raises(BotFault, match="missing required field `match`"):
        ask("referee", orders=[guess(0)])


def test_a_house_rule_that_fails_on_a_question_only_refuses_it():
    def fragile(shot):
        raise KeyError("general")

    rules = [Extension("fragile", 1, damage_modifiers=[fragile])]
    ask = asker(Match(load_scenario("duel.toml"), 1, rules).view("red"))
    refused = ask("odds", order=SHOT)["refused"]
    assert refused["code"] == "failed" and "KeyError: 'general'" in refused["reason"]


def test_an_imagined_match_plays_as_pythons_does_and_forks_apart(view, ask):
    expected = view.imagine(5)
    ask("imagine", match="a", seed=5)
    ask("fork", match="a", into=2)
    acted = ask("act", match="a", orders=[SHOT], end_turn=True)
    events = [*expected.act([Attack("r1", "b1")]), *expected.end_turn()]
    assert (acted["events"], acted["active_side"]) == (to_plain(events), "blue")
    assert ask("view", match="a", side="blue", map=True)["view"] == expected.view("blue").to_dict()
    assert ask("check", match=2, orders=[SHOT])["refused"] is None
    assert ask("check", match="a", orders=[SHOT])["refused"]["code"] == "not_your_turn"


def test_a_batch_answers_each_question_and_refuses_what_it_must(ask):
    questions = [
        {"type": "distance", "a": [0, 0], "b": [1, 0]},
        {"type": "view", "side": "blue"},
        {"type": "weather"},
        {},
        {"type": "act", "match": "none", "orders": []},
        *({"type": "imagine", "match": number} for number in range(MAX_MATCHES + 1)),
    ]
    first, *others = ask("batch", questions=questions)["answers"]
    codes = [each["refused"]["code"] for each in others if each["refused"]]
    assert first["distance"] == 1
    assert codes == ["unknown_side", *["unknown_question"] * 2, "unknown_match", "too_many"]
    with pytest.raises(BotFault, match="malformed 'path' message"):
        ask("path", unit="r1", to=[0.5, 0])


@pytest.mark.parametrize(
    "question",
    [
        {"type": "batch", "questions": [{"type": "legal"}] * 3},
        {"type": "odds_from", "order": SHOT, "cells": [[1, 0], [2, 0], [3, 0]]},
    ],
)
def test_a_long_answer_stops_when_time_runs_out(question, view):
    allowed = iter(range(3))

    def keep_time():
        if next(allowed, None) is None:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        Session(view, keep_time).answer(question)


@pytest.mark.parametrize("field", [',"orders":{}', ',"orders":null', ""])
def test_no_orders_as_lua_writes_them(field):
    assert read_message(b'{"type":"orders"%s}' % field.encode()) == OrdersReply([])


def test_the_map_is_sent_again_only_when_it_has_changed():
    units = [
        {"id": "r1", "side": "red", "at": [0, 0], "template": "gun_crew"},
        {"id": "b1", "side": "blue", "at": [9, 1], "template": "rifleman"},
    ]
    match = Match(load_scenario({"map": {"rows": [".....H....", "." * 10]}, "units": units}))
    briefing = Briefing(Ready("on_change"))

    def sent():
        whole = match.view("red").to_dict()
        told = msgspec.json.decode(msgspec.json.encode(briefing.situation(match.view("red"), 0)))
        assert whole | told["view"] == whole
        return whole.keys() - told["view"].keys()

    assert sent() == set()
    match.load_dice(to_hit=20)
    assert sent() == {"map", "rules"}
    match.act(Attack("r1", (5, 0)))
    assert sent() == {"rules"}
