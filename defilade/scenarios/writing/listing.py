"""The built-in definitions, as plain data in the file's shape."""

from typing import Any

from defilade.scenarios.catalogue import builtin_catalogue
from defilade.scenarios.load import builtin_scenarios, load_scenario
from defilade.scenarios.writing.export import plain

Listing = dict[str, dict[str, Any]]


def list_scenarios() -> Listing:
    """The gist of each built-in scenario."""
    scenarios = {name: load_scenario(name) for name in builtin_scenarios()}
    return {
        name: {
            "ruleset": scenario.rules.preset,
            "grid": scenario.grid,
            "width": scenario.width,
            "height": scenario.height,
            "units": len(scenario.units),
            "description": " ".join(scenario.description.split()),
        }
        for name, scenario in scenarios.items()
    }


def list_definitions(sort: str) -> Listing:
    """The built-in "terrain", "weapons" or "templates". Terrain comes with its map symbol."""
    catalogue = builtin_catalogue()
    listing = {
        name: {key: plain(key, value) for key, value in entry.items()}
        for name, entry in getattr(catalogue, sort).items()
    }
    if sort == "terrain":
        for symbol, name in catalogue.legend.items():
            listing[name] = {"symbol": symbol} | listing[name]
    return listing
