"""The manual's examples run, its tables are the code's, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import manual_tables
import pytest
from typer.main import get_command

from defilade import View
from defilade.cli.app import app
from defilade.rules.terrain import TERRAIN_TAGS
from defilade.rules.unit import TRAITS
from defilade.rules.weapon import WEAPON_TAGS
from defilade.scenarios import build_scenario, scenario_schema

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# Each name that the manual or an example has ever shown. It stays public when its example goes.
SHOWN = {
    "defilade": "MATCH PRESETS REFUSALS RULES_VERSION Attack Cell Charge Close Component Deploy "
    "Event Exit Extension Face FallBack Forfeit FormRing GoToGround Guard Heal IllegalOrder "
    "LoadDice Match Move Open Order Overwatch Plunge RaiseShield Reaction RefereeOrder Reinforce "
    "Remove Resign Scenario ScenarioError Shot SnapshotError Spot Step System Tile Unit View "
    "build_scenario cell_entity events json_schema load_scenario recruit side_entity "
    "to_plain wound",
    "defilade.arena": "TournamentError balance build_site check_bot elo evaluate load_tournament "
    "read_results rematch run_league run_tournament sprt_llr",
    "defilade.arena.rl": "FEATURES PLANES Layout actions_for as_bot demonstration env gym_env "
    "parallel_env vector_env",
    "defilade.bots": "BotError GreedyBot RandomBot SearchBot TacticianBot bot_seed load_bot play "
    "play_turn",
    "defilade.bots.legal": "allowed",
    "defilade.components": "Blindness Clock Facing Health Position Spent",
    "defilade.ecs": "Extension System World",
    "defilade.events": "Attacked OrderFailed Wounded",
    "defilade.replays": "Entry Frame Recorder Replay ReplayError attack_rows branch diff explain "
    "explain_step export_fogged load log narrate record resume shrink trace transcript verify",
    "defilade.replays.viewer": "page",
    "defilade.scenarios": "THEMES Scenario ScenarioError build_scenario builtin_scenarios "
    "export_tiled generate_scenario load_scenario parse_scenario recruit scenario_schema "
    "scenario_to_data scenario_to_toml scenario_warnings",
    "defilade.server": "Limits Refusal Server StoreError create_app",
}


@pytest.mark.parametrize("path", SHOWN)
def test_a_name_that_the_manual_has_shown_stays_importable(path):
    module = import_module(path)
    assert [name for name in SHOWN[path].split() if not hasattr(module, name)] == []


def examples(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(examples(page)), encoding="utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_commands_of_a_page_exist_and_have_those_flags(page):
    text = page.read_text("utf-8").replace("\\\n", "")
    commands = get_command(app).commands
    for command, rest in re.findall(r"(?:^|`|\$ )defilade ([a-z][a-z-]*)([^`\n]*)", text, re.M):
        known = {flag for it in commands[command].params for flag in it.opts} | {"--help"}
        given = {word for word in shlex.split(rest, comments=True) if word.startswith("-")}
        assert given <= known, command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_generated_tables_of_a_page_are_fresh(page):
    text = page.read_text("utf-8")
    assert text == manual_tables.refreshed(text), "run python tests/manual_tables.py"


def unmentioned(names, page):
    spans = " ".join(re.findall(r"`+[^`]+`+", (ROOT / "docs" / page).read_text("utf-8")))
    return sorted(set(names) - set(re.findall(r"\w+", spans)))


def keys_in(schema):
    """The keys that a JSON Schema names at any depth, less the rules', which have their pages."""
    if isinstance(schema, dict):
        for key, inner in schema.get("properties", {}).items():
            yield key.lstrip("$")
            yield from () if key == "rules" else keys_in(inner)
        schema = [inner for word, inner in schema.items() if word != "properties"]
    for inner in schema if isinstance(schema, list) else ():
        yield from keys_in(inner)


def test_every_key_tag_and_trait_of_a_scenario_is_in_the_manual():
    keys = {*keys_in(scenario_schema()), *TERRAIN_TAGS, *WEAPON_TAGS, *TRAITS}
    assert {"map", "hardness", "slung"} <= keys
    assert unmentioned(keys, "scenarios.md") == []


def test_every_member_of_a_view_is_in_the_manual():
    assert unmentioned([it for it in dir(View) if not it.startswith("_")], "embedding.md") == []


def test_the_example_of_a_mission_loads():
    (mission,) = examples(ROOT / "docs" / "scenarios.md", "toml")
    sides = ["red", "green", "blue", "grey"]
    units = [{"id": f"{side[0]}{n}", "side": side, "at": [n, 4]} for n, side in enumerate(sides, 1)]
    field = {"map": {"rows": ["....#"] * 3 + ["....."] * 2}, "units": units}
    assert len(build_scenario(tomllib.loads(mission) | field).goals) == 4


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [
        page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme
    ] == []
