"""The commands that list, make and convert scenarios."""

import json
from collections.abc import Mapping
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import typer

from defilade import scenarios
from defilade.bots import BUILTIN
from defilade.cli.common import (
    JsonOption,
    ScenarioArgument,
    say,
    say_json,
    say_table,
)
from defilade.files import write_files
from defilade.scenarios import Scenario, load_scenario
from defilade.scenarios.maps.tiled.export import tiled_files
from defilade.scenarios.text import parse_data
from defilade.scenarios.writing.listing import list_definitions, list_scenarios
from defilade.scenarios.writing.toml import inline

OutOption = Annotated[
    Path | None, typer.Option("--out", "-o", help="The file to write; by default, standard output.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
ForcesOption = Annotated[
    list[str] | None,
    typer.Option(help="Templates, as '3 rifle_squad + tank'. Give it twice for red, then blue."),
]


class Topic(StrEnum):
    """What `list` can show."""

    SCENARIOS = "scenarios"
    TERRAIN = "terrain"
    WEAPONS = "weapons"
    TEMPLATES = "templates"
    BOTS = "bots"


def new(
    file: Annotated[Path, typer.Argument(help="The file to write.")] = Path("scenario.toml"),
    force: ForceOption = False,
) -> None:
    """Write a commented starter scenario.

    Example: defilade new ford.toml
    """
    text = files("defilade.scenarios").joinpath("starter.toml").read_text("utf-8")
    if file.suffix.lower() == ".tmx":
        _save(scenarios.parse_scenario(text), file, force)
        return
    if file.suffix.lower() == ".json":
        text = _json(parse_data(text))
    _deliver(text, file, force)


def list_(
    topic: Annotated[Topic | None, typer.Argument(help="By default, all of them.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the built-in scenarios, bots and catalogue.

    Example: defilade list weapons
    """
    listings = {str(each): _listing(each) for each in ([topic] if topic else Topic)}
    if as_json:
        say_json(listings)
        return
    for heading, listing in listings.items():
        say_table((heading, ""), [(name, _line(entry)) for name, entry in listing.items()])
        say()


def generate(
    theme: Annotated[
        str, typer.Argument(help="village, forest, ruins, hills or town.")
    ] = "village",
    seed: Annotated[int, typer.Option(help="The same seed gives the same map.")] = 0,
    width: Annotated[int, typer.Option(help="In cells.")] = 28,
    height: Annotated[int, typer.Option(help="In cells.")] = 28,
    grid: Annotated[str, typer.Option(help="square or hex.")] = "square",
    units: Annotated[int | None, typer.Option(help="For each side; usually 10.")] = None,
    ruleset: Annotated[str, typer.Option(help="The preset to play under.")] = "combined",
    rounds: Annotated[int | None, typer.Option(help="By default, to suit the map.")] = None,
    out: OutOption = None,
    force: ForceOption = False,
    forces: ForcesOption = None,
) -> None:
    """Generate a symmetric battle from a seed.

    It is written as TOML, unless the file is .json or .tmx.

    Example: defilade generate ruins --seed 7 --grid hex -o ruins.toml
    """
    if forces and len(forces) > 2:
        raise ValueError("give --forces once for both sides, or twice for red and then blue")
    made = scenarios.generate_scenario(
        theme,
        seed=seed,
        width=width,
        height=height,
        grid=grid,
        units=units,
        ruleset=ruleset,
        rounds=rounds,
        forces={"red": forces[0], "blue": forces[-1]} if forces else None,
    )
    _save(made, out, force)


def export(
    scenario: ScenarioArgument,
    out: Annotated[Path, typer.Option("--out", "-o", help="A .tmx, .toml or .json file.")],
    force: ForceOption = False,
) -> None:
    """Write a scenario as a Tiled map, TOML or JSON.

    The TOML or JSON file needs no other.

    Example: defilade export crossroads -o crossroads.tmx
    """
    if out.suffix.lower() not in (".tmx", ".toml", ".json"):
        raise ValueError(f"{out}: the name must end in .tmx (for Tiled), .toml or .json")
    _save(load_scenario(scenario), out, force)


def schema(
    catalogue: Annotated[bool, typer.Option("--catalogue", help="For a catalogue file.")] = False,
    out: OutOption = None,
    force: ForceOption = False,
) -> None:
    """Give the JSON Schema of scenario files, for an editor.

    Example: defilade schema -o scenario.schema.json
    """
    _deliver(_json(scenarios.scenario_schema(catalogue=catalogue)), out, force)


def _listing(topic: Topic) -> dict[str, dict[str, Any]]:
    if topic is Topic.BOTS:
        summaries = {name: (bot.__doc__ or "").partition("\n")[0] for name, bot in BUILTIN.items()}
        return {name: {"description": summary} for name, summary in summaries.items()}
    return list_scenarios() if topic is Topic.SCENARIOS else list_definitions(topic)


def _line(entry: Mapping[str, Any]) -> str:
    values = ", ".join(f"{k} = {inline(v)}" for k, v in entry.items() if k != "description")
    return "\n".join(filter(None, (entry.get("description"), values)))


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _save(scenario: Scenario, out: Path | None, force: bool) -> None:
    """Write a scenario in the format that the file's name asks for, or else as TOML."""
    if out is not None and out.suffix.lower() == ".tmx":
        _write(tiled_files(scenario, out), force)
    elif out is not None and out.suffix.lower() == ".json":
        _deliver(_json(scenarios.scenario_to_data(scenario)), out, force)
    else:
        _deliver(scenarios.scenario_to_toml(scenario), out, force)


def _deliver(text: str, out: Path | None, force: bool) -> None:
    if out is None:
        say(text.removesuffix("\n"))
    else:
        _write({out: text.encode()}, force)


def _write(contents: Mapping[Path, bytes], force: bool) -> None:
    for path in contents:
        if path.exists() and not force:
            raise ValueError(f"{path} already exists; pass --force to replace it")
    write_files(contents)
    for path in contents:
        say(f"wrote {path}")
