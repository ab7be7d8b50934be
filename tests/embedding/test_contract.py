"""The names and shapes that outside programs are written against."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest
from arrange import arranged, of_type
from observe import turns, whole

import defilade
from defilade import (
    Attack,
    IllegalOrder,
    Match,
    Move,
    ScenarioError,
    events,
    load_scenario,
    replays,
)
from defilade.arena import elo, sprt_llr
from defilade.bots import play

FORD = """
name = "The ford"
ruleset = "combined"
rounds = 20
darkness = 0
objectives = [[4, 1]]
rules = { flanking = "arcs" }
map = { grid = "square", legend = { s = "sandbags" }, rows = ".........\\n......s..\\n........." }
terrain.sandbags = { passable = false, size = "small", hard = true, durability = 20, hardness = 6 }
weapons.rifle = { damage = "2d6+2", range = 24 }
units = [
    { id = "r1", side = "red", at = [0, 1], facing = "e", weapons = ["rifle"] },
    { id = "r2", side = "red", at = [0, 0], weapons = ["rifle"] },
    { id = "b2", side = "blue", at = [7, 1], template = "rifleman" },
]
"""


@pytest.fixture
def match(tmp_path):
    path = tmp_path / "ford.toml"
    path.write_text(FORD)
    return Match(load_scenario(path), seed=7)


def test_every_public_name_exists():
    assert all(hasattr(defilade, name) for name in defilade.__all__)
    assert {"Attack", "Move", "Plunge", "Spot", "ScenarioError"} <= set(defilade.__all__)
    with pytest.raises(ScenarioError):
        load_scenario("nowhere")


def test_importing_loads_no_extra_and_no_command_line_library():
    heavy = "{'typer', 'rich', 'fastapi', 'scipy', 'numpy', 'matplotlib', 'dask', 'pettingzoo'}"
    code = f"import sys, defilade; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_built_in_scenario_opens_by_name():
    match = Match(load_scenario("crossroads"), seed=7)
    assert (match.active_side, match.round, match.result) == ("red", 1, None)
    assert match.view("red").reachable("r1")


def test_a_view(match):
    view = match.view(match.active_side)
    assert [(each.id, each.at, each.hp) for each in view.units] == [
        ("r1", (0, 1), 10),
        ("r2", (0, 0), 10),
    ]
    assert [(each.id, each.at, each.hp) for each in view.enemies] == [("b2", (7, 1), 10)]
    assert (5, 1) in view.reachable("r1")
    assert not {(0, 0), (0, 1), (6, 1), (8, 1)} & set(view.reachable("r1"))
    assert list(view.targets("r1")) == ["b2"]
    assert view.path("r1", (8, 2)).cost == 3 + 7 * 2
    assert view.events(since=0)[0] == events.TurnStarted("red", 1)
    assert json.loads(json.dumps(view.to_dict())) == view.to_dict()


def test_odds(match):
    view, order = match.view("red"), Attack("r1", target="b2", weapon="rifle", limb="head")
    odds = view.odds(order)
    assert (odds.modifiers, odds.hit) == ({"called_shot": -4}, Fraction(7, 20))
    assert odds.damage[14] == odds.hit / 36  # more than the target's 10 hit points
    assert sum(odds.damage.values()) == 1
    assert odds.kill == odds.hit * Fraction(15, 36)
    assert view.odds(Attack("r1", "b2")).modifiers == {"half_cover": -2}
    assert view.odds(Attack("r1", "b2"), at=(8, 1)).modifiers == {}


def test_a_step_and_the_referees_queries(match):
    match.load_dice(to_hit=20, damage=[6, 6])
    told = match.act([Move("r1", to=(4, 2)), Attack("r2", target=(6, 1))])
    assert of_type(told, events.Moved)[0].path[-1] == match.unit("r1").at == (4, 2)
    tile = match.terrain_at((6, 1))
    assert (tile.kind, tile.durability) == ("sandbags", 20 - (14 - 6))
    assert (match.unit("b2").hp, match.sight("r1", "b2")) == (10 - (14 - 2 * 6), "easy")


def test_orders_on_the_wire(match):
    other = match.fork()
    wire = [{"type": "move", "unit": "r1", "to": [4, 2]}, {"type": "go_to_ground", "unit": "r2"}]
    orders = [Move("r1", (4, 2)), defilade.GoToGround("r2")]
    assert defilade.to_plain(orders) == wire
    assert match.act(wire) == other.act(iter(orders))


def test_a_refusal_has_a_code_and_changes_nothing(match):
    before = whole(match)
    for call, code, index in [
        (lambda: match.act([Move("r1", (4, 2)), Move("r2", (6, 1))]), "impassable", 1),
        (lambda: match.act([Move("b2", (8, 1))], side="blue"), "not_your_turn", None),
        (lambda: match.end_turn(side="blue"), "not_your_turn", None),
        (lambda: match.end_turn(side="mauve"), "unknown_side", None),
    ]:
        with pytest.raises(IllegalOrder) as refusal:
            call()
        assert (refusal.value.code, refusal.value.index) == (code, index)
    assert match.act([]) == []
    assert whole(match) == before


def test_naming_the_side_gives_only_its_events():
    match = arranged("a#A ...")
    other, cursor = match.fork(), match.view("red").cursor
    told = match.act([Move("a", (2, 1))], side="red")
    assert told == match.view("red").events(since=cursor)
    assert [event.unit for event in of_type(told, events.Sighted)] == ["A"]
    assert len(of_type(other.act([Move("a", (2, 1))]), events.Sighted)) == 2


def test_a_bot_plays_to_a_result(match):
    class Shooter:
        def __init__(self, seed):
            pass

        def act(self, view):
            armed = [each.id for each in view.units if view.targets(each.id)]
            return [Attack(unit, view.targets(unit)[0]) for unit in armed]

    play(match, {side: Shooter(0) for side in match.sides})
    assert {unit.side for unit in match.units} == {match.result.winner}
    assert match.result.reason == "elimination"
    with pytest.raises(IllegalOrder, match="over"):
        match.end_turn()


def test_a_replay_seeks_to_a_live_match(tmp_path):
    match, digests = Match(load_scenario("crossroads"), seed=7), []
    match.add_listener(lambda step: digests.append(match.digest()))
    with replays.record(match, tmp_path / "a.dfr"):
        turns(match, 8)
    live = replays.load(tmp_path / "a.dfr").seek(12)
    assert live.digest() == digests[11]
    assert live.end_turn()


def test_ratings():
    even, better = [5, 20, 50, 20, 5], [0, 5, 40, 35, 20]
    assert elo(even).elo == pytest.approx(0, abs=1e-9)
    assert 0 < elo([0, 0, 9, 0, 0]).error < float("inf")
    assert sprt_llr(better, elo0=0, elo1=2) > 0 > sprt_llr(better[::-1], elo0=0, elo1=2)


def test_a_host_may_subclass_a_match_and_patch_a_view(monkeypatch):
    class Counted(Match):
        turns = 0

        def end_turn(self, side=None):
            self.turns += 1
            return super().end_turn(side)

    match = Counted(arranged("a...A").scenario)
    match.end_turn()
    assert (match.turns, match.active_side, type(match.fork())) == (1, "blue", Counted)
    monkeypatch.setattr(defilade.View, "reachable", lambda view, unit: ())
    assert not of_type(match.view("blue").legal_orders(), defilade.Move)


@pytest.mark.parametrize("cell", [(2**63, 0), (0, 2**64 - 1), (-(2**63), 0)])
def test_a_move_to_a_cell_too_far_for_a_machine_integer_is_off_the_board(cell):
    match = arranged("a...A")
    for order in (defilade.Move("a", cell), defilade.Move("a", path=(cell,))):
        assert match.view("red").refusal(order).code == "off_board"
