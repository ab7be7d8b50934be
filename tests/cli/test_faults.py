"""A fault in a bot or a house rule is shown at its author's own line, with no traceback."""

import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from defilade.cli.app import app

DUEL = """
map.rows = "...."
rounds = 1
units = [
  { id = "r1", side = "red", at = [0, 0], template = "rifleman" },
  { id = "b1", side = "blue", at = [3, 0], template = "rifleman" },
]
"""
FAULTY = """\
import random
from defilade import Attack, Extension, System
def no_choice(self, world): return random.choice([])
def no_greatest(self, world): return max([])
class Blind:
    def __init__(self, seed): pass
    def act(self, view): return view.odds(Attack("r1", "nobody"))
class Seedless: pass
class Rule(System): name, after, steps = "rule", "referee", ("start",)
class NoChoice(Rule): run = no_choice
class NoGreatest(Rule): run = no_greatest
SOUND = Extension("house", 1)
INDEX = Extension("house", 1, systems=[NoChoice])
VALUE = Extension("house", 1, systems=[NoGreatest])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("duel.toml").write_text(DUEL)
    Path("faulty_rules.py").write_text(FAULTY)
    yield
    sys.modules.pop("faulty_rules", None)


def run(line, status):
    result = CliRunner().invoke(app, line, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def at(line):
    return f"{os.sep}faulty_rules.py, line {line})"


@pytest.mark.parametrize(("rule", "line"), [("INDEX", 3), ("VALUE", 4)])
@pytest.mark.parametrize(
    "command",
    [
        "play duel.toml",
        "odds duel.toml r1 b1",
        "check-bot greedy --scenario duel.toml",
        "tournament duel.toml --bot greedy --bot greedy --games 2 --seed 1 --workers 1",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_house_rule_that_raises(command, rule, line):
    assert at(line) in run(f"{command} --extension faulty_rules:{rule}", 2)


def test_verify_says_where_a_changed_house_rule_raises():
    run("play duel.toml -o a.dfr --extension faulty_rules:SOUND", 0)
    assert at(3) in run("verify a.dfr --extension faulty_rules:INDEX", 1)


def test_a_refused_question_is_shown_where_the_bot_asked_it():
    assert at(7) in run("play duel.toml --bot faulty_rules:Blind", 2)


def test_a_bot_that_cannot_be_made_is_named():
    said = run("play duel.toml --bot greedy --bot faulty_rules:Seedless", 2)
    assert "blue (faulty_rules:Seedless) failed: TypeError" in said and ", line " not in said
