"""Scenarios: their schema, their loaders, and the built-in ones."""

from defilade.scenarios.errors import Problem, ScenarioError
from defilade.scenarios.load import (
    build_scenario,
    builtin_scenarios,
    load_scenario,
    parse_scenario,
    recruit,
)
from defilade.scenarios.scenario import Scenario

__all__ = [
    "Problem",
    "Scenario",
    "ScenarioError",
    "build_scenario",
    "builtin_scenarios",
    "load_scenario",
    "parse_scenario",
    "recruit",
]
