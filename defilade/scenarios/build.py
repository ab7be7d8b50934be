"""From a file's data to a Scenario, or to everything that is wrong with it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from defilade.rules.battlefield import MAX_SIDES
from defilade.rules.recruit import Recruit
from defilade.rules.ruleset import PRESETS, Ruleset
from defilade.rules.terrain import Terrain
from defilade.scenarios.catalogue import Catalogue, Definitions, builtin_catalogue
from defilade.scenarios.errors import Problems, ScenarioError, shown
from defilade.scenarios.limits import MAX_KINDS, MAX_UNITS
from defilade.scenarios.maps.layout import TOO_MANY_KINDS, MapLayout
from defilade.scenarios.maps.table import locate, read_map
from defilade.scenarios.mission import GoalReader, Teams, check_side, read_teams, read_zones
from defilade.scenarios.placement import (
    Placed,
    check_cells,
    check_objectives,
    check_room,
    with_zones,
)
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.schema.forms import CheckedTable
from defilade.scenarios.schema.keys import SCENARIO, UNIT
from defilade.scenarios.schema.spellings import fold
from defilade.scenarios.units import UnitResolver

DEFAULT_ROUNDS = 20
DEFAULT_SIDES = ("red", "blue")  # these make up two, on a map that still lacks a force


def build(data: object, base: Path | None) -> Scenario:
    """The scenario that a file's data describes."""
    problems = Problems()
    file: CheckedTable | None = SCENARIO.read(data, "", problems)
    if file is None:
        raise ScenarioError(problems.found)
    rules = _ruleset(file, problems)
    catalogue = _catalogue(file, base, problems)
    layout = read_map(file["map"], catalogue, base, problems) if "map" in file else None
    resolver = UnitResolver(catalogue, rules, problems)
    resolver.inspect(file)
    units = _units(file, layout, resolver, problems)
    terrain = _terrain(file, layout, catalogue, problems)
    sides = _sides(file, units, problems)
    teams = read_teams(file.get("teams", ()), sides, problems)
    _check_ids(units, problems)
    placed = _on_map(file, layout, terrain, units, sides, teams, problems) if layout else {}
    problems.check()
    assert layout is not None
    scenario = Scenario(
        name=file.get("name", ""),
        description=file.get("description", ""),
        rules=rules,
        rounds=file.get("rounds", DEFAULT_ROUNDS),
        darkness=file.get("darkness", 0),
        sides=sides,
        teams=teams,
        extra=file.get("extra", {}),
        **placed,
        **_ground(layout, terrain),
    )
    scenario.import_warnings.extend(layout.warnings)
    return scenario


def enlist(scenario: Scenario, fields: Mapping[str, Any]) -> Recruit:
    """One more unit for a scenario, from its fields in the file's shape."""
    problems = Problems()
    resolver = UnitResolver(builtin_catalogue(), scenario.rules, problems)
    resolver.adopt(scenario.units)
    unit = resolver.recruit(UNIT.read(fields, "unit", problems))
    if unit is not None:
        _check_ids([("unit", unit)], problems)
        _check_sides([("unit", unit)], scenario.sides, problems)
        [(_, unit)] = with_zones([("unit", unit)], Definitions("zone", scenario.zone), problems)
    problems.check()
    assert unit is not None
    return unit


def hill_heights(cells: bytes, terrain: tuple[Terrain, ...]) -> bytes:
    """The ground of a map that gives no heights: flat, but for its hills."""
    raised = bytes(kind.height if kind.name == "hill" else 0 for kind in terrain)
    return cells.translate(raised.ljust(MAX_KINDS, b"\0"))


def _ruleset(file: CheckedTable, problems: Problems) -> Ruleset:
    preset = PRESETS[file.get("ruleset", "combined")]
    try:
        return Ruleset(**asdict(preset) | file.get("rules", {}))
    except ValueError as error:
        problems.add("rules", str(error))
        return preset


def _catalogue(file: CheckedTable, base: Path | None, problems: Problems) -> Catalogue:
    catalogue = builtin_catalogue()
    for name in file.get("catalogue", ()):
        catalogue = catalogue.with_shared(locate(name, base, "catalogue"), problems)
    return catalogue.extended(file)


def _units(
    file: CheckedTable, layout: MapLayout | None, resolver: UnitResolver, problems: Problems
) -> Placed:
    entries = [UNIT.read(unit, place, problems) for place, unit in (layout.units if layout else ())]
    entries += file.get("units", ())
    if len(entries) > MAX_UNITS:
        problems.add("units", f"there are {len(entries):,}, past the limit of {MAX_UNITS:,}")
    return [(entry.place, unit) for entry in entries if (unit := resolver.recruit(entry))]


def _terrain(
    file: CheckedTable, layout: MapLayout | None, catalogue: Catalogue, problems: Problems
) -> tuple[Terrain, ...]:
    """The kinds that the map has, that the file defines, and that play may leave behind."""
    names = catalogue.terrain.named(file.get("terrain", ()))
    if layout is not None:
        drawn = [layout.names[number] for number in sorted(set(layout.cells))]
        names = [*drawn, *dict.fromkeys(layout.edges.values()), *names]
    fallen = file.get("rules", {}).get("fallen", False)
    names += catalogue.terrain.named(["fallen"] * fallen)
    terrain = catalogue.kinds(names, problems)
    if len(terrain) > MAX_KINDS:
        problems.add("terrain", TOO_MANY_KINDS)
    return terrain


def _on_map(
    file: CheckedTable,
    layout: MapLayout,
    terrain: tuple[Terrain, ...],
    units: Placed,
    sides: tuple[str, ...],
    teams: Teams,
    problems: Problems,
) -> dict[str, Any]:
    """The fields of a Scenario that put things on the map."""
    kinds = {kind.name: kind for kind in terrain}
    zones = read_zones(file.get("zones"), layout, problems)
    if "zones" not in file.failed:
        units = with_zones(units, zones, problems)
    check_cells(units, layout, kinds, problems)
    check_room(units, zones, layout, kinds, problems)
    objectives = (*file.get("objectives", ()), *layout.objectives)
    check_objectives(objectives, layout, problems)
    recruits = tuple(unit for _, unit in units)
    friends = {side: (side,) for side in sides} | {side: team for team in teams for side in team}
    reader = GoalReader(friends, recruits, zones, layout, kinds, problems)
    goals = tuple(map(reader.read, file.get("goals", ())))
    return {
        "units": recruits,
        "objectives": objectives,
        "zones": (*zones.values(),),
        "goals": goals,
    }


def _sides(file: CheckedTable, units: Placed, problems: Problems) -> tuple[str, ...]:
    present = dict.fromkeys(unit.side for _, unit in units)
    spare = [side for side in DEFAULT_SIDES if side not in map(fold, present)]
    sides = tuple(file.get("sides", [*present, *spare][: max(2, len(present))]))
    if len(sides) > MAX_SIDES:
        problems.add("units", f"there are {len(sides)} sides, past the limit of {MAX_SIDES}")
        return sides
    for side in dict.fromkeys(side for side in sides if sides.count(side) > 1):
        problems.add("sides", f"{shown(side)} is listed twice")
    if len(sides) < 2:
        only = f"only {shown(sides[0])}" if sides else "none"
        problems.add("sides", f"a battle needs at least two sides, but there is {only}")
        return sides
    _check_sides(units, sides, problems)
    return sides


def _check_sides(units: Placed, sides: tuple[str, ...], problems: Problems) -> None:
    for place, unit in units:
        check_side(unit.side, sides, f"{place}.side", problems)


def _check_ids(units: Placed, problems: Problems) -> None:
    first: dict[str, str] = {}
    for place, unit in units:
        if unit.id.startswith("@"):
            problems.add(f"{place}.id", "may not start with @, which marks what is not a unit")
        if unit.id in first:
            problems.add(f"{place}.id", f"duplicate id: {first[unit.id]} has it too")
        first.setdefault(unit.id, place)


def _ground(layout: MapLayout, terrain: tuple[Terrain, ...]) -> dict[str, Any]:
    """The fields of a Scenario that hold the map."""
    numbers = {kind.name: number for number, kind in enumerate(terrain)}
    table = bytes(numbers.get(name, 0) for name in layout.names)
    cells = layout.cells.translate(table.ljust(MAX_KINDS, b"\0"))
    pairs = sorted(layout.edges, key=lambda pair: (pair[0][::-1], pair[1][::-1]))
    return {
        "edges": tuple((*pair, numbers[layout.edges[pair]]) for pair in pairs),
        "grid": layout.grid,
        "width": layout.width,
        "height": layout.height,
        "terrain": terrain,
        "cells": cells,
        "heights": layout.heights or hill_heights(cells, terrain),
    }
