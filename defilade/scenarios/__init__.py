"""Scenarios: their schema, their loaders and writers, the generator, and the built-in ones."""

from typing import TYPE_CHECKING

from defilade.lazy import on_first_use

if TYPE_CHECKING:
    from defilade.scenarios.catalogue import builtin_catalogue as builtin_catalogue
    from defilade.scenarios.catalogue import builtin_terrain as builtin_terrain
    from defilade.scenarios.errors import Problem, ScenarioError
    from defilade.scenarios.errors import Problems as Problems
    from defilade.scenarios.generator.battle import THEMES, generate_scenario
    from defilade.scenarios.house_components import check_components as check_components
    from defilade.scenarios.lint import scenario_warnings
    from defilade.scenarios.load import (
        build_scenario,
        builtin_scenarios,
        load_scenario,
        parse_scenario,
        recruit,
    )
    from defilade.scenarios.maps.tiled.export import export_tiled
    from defilade.scenarios.scenario import Scenario
    from defilade.scenarios.schema.json_schema import scenario_schema
    from defilade.scenarios.writing.export import scenario_to_data, scenario_to_toml

__all__ = [
    "THEMES",
    "Problem",
    "Scenario",
    "ScenarioError",
    "build_scenario",
    "builtin_scenarios",
    "export_tiled",
    "generate_scenario",
    "load_scenario",
    "parse_scenario",
    "recruit",
    "scenario_schema",
    "scenario_to_data",
    "scenario_to_toml",
    "scenario_warnings",
]

# Everything loads on first use, so that a match needs none of the readers.
_HOMES = {
    "catalogue": "builtin_catalogue builtin_terrain",
    "errors": "Problem Problems ScenarioError",
    "generator.battle": "THEMES generate_scenario",
    "house_components": "check_components",
    "lint": "scenario_warnings",
    "load": "build_scenario builtin_scenarios load_scenario parse_scenario recruit",
    "maps.tiled.export": "export_tiled",
    "scenario": "Scenario",
    "schema.json_schema": "scenario_schema",
    "writing.export": "scenario_to_data scenario_to_toml",
}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = on_first_use(__name__, _HOMES)
