"""`defilade odds`, used as a designer would."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from defilade.cli.app import app

# A rifleman has skill 4 and deals 2d6+2, which is 9 on average.
SCENARIO = {
    "map": {
        "rows": ["..........", "......=...", "....#.....", ".........T"],
        "heights": ["0000000000", "0000000000", "0000000000", "0100400000"],
    },
    "units": [
        {"id": "r1", "side": "red", "at": [0, 1], "template": "rifleman"},
        {"id": "scout", "side": "red", "at": [9, 0], "template": "scout"},
        {"id": "battery", "side": "red", "template": "battery"},
        {"id": "b1", "side": "blue", "at": [7, 1], "template": "rifleman"},
        {"id": "b2", "side": "blue", "at": [9, 3], "gone_to_ground": True},
        {"id": "b3", "side": "blue", "at": [2, 3], "template": "rifleman"},
    ],
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0, **changes):
        Path("a.json").write_text(json.dumps(SCENARIO | changes))
        result = CliRunner().invoke(app, ["odds", "a.json", *line.split()], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in line else result.output

    return invoke


def rows(text, name):
    return [re.split(r" {2,}", it.strip())[1:] for it in text.splitlines() if it.startswith(name)]


def test_the_breakdown_has_the_odds_with_the_wall_and_without(run):
    text = run("r1 b1")
    assert rows(text, "  half_cover") == [["-2"]]
    assert rows(text, "d20 needed") == [["8"]]
    assert rows(text, "hit") == [["65.0%"], ["75.0%"]]
    assert "without low_wall at 6,1" in text
    assert "may also strike the terrain at 6,1: 26.0%" in text  # a hit, on the legs


def test_five_rulesets_side_by_side(run):
    text = run("r1 b1 --compare")
    assert text.split()[3:8] == ["percentile", "penetration", "elevation", "awareness", "combined"]
    assert rows(text, "hit") == [["37.5%", "65.0%", "5.0%", "70.0%", "65.0%"], ["75.0%"] * 5]
    assert rows(text, "d10") == [["1-5 terrain", "-", "-", "-", "-"]]
    assert rows(text, "damage that it saves")[0][2] == "6.30"  # 9 * (75% - 5%)


def test_a_scenarios_own_rules_are_a_sixth_column(run):
    report = run("r1 b1 --compare --json", rules={"half_cover_evasion": 3})
    assert report["need"] == report["rulesets"]["combined, as changed"]["need"] == 9
    assert (len(report["rulesets"]), report["rulesets"]["combined"]["need"]) == (6, 8)


@pytest.mark.parametrize(
    ("line", "hit", "modifiers"),
    [
        ("r1 b1", "13/20", {"skill": 4, "half_cover": -2}),
        ("r1 b1 --limb head", "11/20", {"skill": 4, "called_shot": -4}),
        ("r1 b1 --from 7,3", "3/4", {"skill": 4}),
        ("r1 b1 --from 8,1 --weapon bayonet", "3/4", {"skill": 4}),
        ("r1 b1 --order charge", "3/4", {"skill": 4}),
        ("r1 b3 --from 4,3 --order plunge", "19/20", {"skill": 4, "elevation": 4}),
        ("r1 4,2", "3/4", {"skill": 4}),
        ("b1 r1", "3/4", {"skill": 4}),
        ("battery b1 --spotter scout", "13/20", {"skill": 6, "indirect": -4}),
    ],
)
def test_the_options(run, line, hit, modifiers):
    tough = [unit | {"hp": 50} for unit in SCENARIO["units"]]  # so that no fall kills
    report = run(line + " --json", units=tough)
    assert (report["hit"], report["modifiers"]) == (hit, modifiers)


def test_raised_ground_is_weighed_by_levelling_it(run):
    report = run("r1 b3 --from 0,3 --json")
    assert report["removed"] == [{"at": [1, 3], "terrain": "hill"}]
    assert (report["need"], report["without"]["need"]) == (8, 6)


def test_a_wall_that_blocks_can_be_weighed_by_name(run):
    report = run("r1 b1 --from 2,2 --without 4,2 --json")
    assert (report["refused"], report["without"]["hit"]) == ("no_line", "13/20")


def test_a_unit_that_hides_by_the_d10_is_taken_as_found(run):
    assert run("scout b2 --json", ruleset="percentile")["concealment"] == 30


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("r1 b1 --from 2,2", "blocked"),
        ("r1 b1 --weapon bayonet", "out of range"),
        ("r1 b2 --from 0,0", "hidden"),
        ("battery b1", "needs a marked target"),
    ],
)
def test_no_attack_is_an_answer(run, line, answer):
    assert re.fullmatch(f"No attack .*{answer}.*\n", run(line))
    assert run(line + " --compare --json")["hit"] == "0"


def test_a_target_that_its_enemies_cannot_see_is_blocked_not_unknown(run):
    units = [SCENARIO["units"][0], SCENARIO["units"][3]]
    assert "blocked" in run("r1 b1 --from 2,2", units=units)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scuot b1", "try 'scout'"),
        ("r1 nobody", "no unit 'nobody'"),
        ("r1 scout", "is a friend"),
        ("b1 battery", "off the table"),
        ("battery b1 --from 1,1", "off the table"),
        ("r1 b1 --weapon bow", "no such weapon"),
        ("r1 b1 --from here", "X,Y"),
        ("r1 b1 --from 10,0", "off the map"),
        ("r1 b1 --from 4,2", "impassable"),
        ("r1 b1 --from 7,1", "two units"),
        ("r1 b1 --spotter b3", "attacker's side"),
        ("battery b1 --spotter r1", "recon"),
        ("r1 b1 --limb tail", "left_leg"),
    ],
)
def test_a_wrong_question_is_bad_input(run, line, cause):
    assert cause in run(line, 2)


DUEL = [SCENARIO["units"][0], SCENARIO["units"][3]]
BARE = {"rows": ["........"] * 2}


def test_cover_on_an_edge_is_weighed_by_taking_that_edge_away(run):
    walled = BARE | {"edges": [{"kind": "low_wall", "between": [[6, 1], [7, 1]]}]}
    report = run("r1 b1 --json", map=walled, units=DUEL)
    assert report["removed"] == [{"at": [6, 1], "terrain": "low_wall", "toward": [7, 1]}]
    assert (report["need"], report["without"]["need"]) == (8, 6)  # half cover is worth 2
    assert "without low_wall between 6,1 and 7,1" in run("r1 b1", map=walled, units=DUEL)


def test_the_odds_are_those_after_deployment(run):
    late = {"id": "late", "side": "red", "deploy": "camp", "template": "rifleman"}
    setting = {"map": BARE, "units": [*DUEL, late], "zones": {"camp": {"cells": [[0, 0]]}}}
    for line in ("r1 b1", "b1 r1", "late b1 --from 3,0"):
        assert run(f"{line} --json", **setting)["hit"] == "3/4"  # skill 4 against 10
    assert "has no cell until it deploys" in run("b1 late", 2, **setting)
