"""Lays out a generated battle: checks the arguments, and puts its parts together."""

from collections.abc import Mapping
from typing import Any

from defilade.board import Grid
from defilade.board.grid import MAX_SIDE
from defilade.rules.ruleset import PRESETS
from defilade.scenarios.build import DEFAULT_SIDES, build
from defilade.scenarios.errors import Problems, refuse
from defilade.scenarios.generator import themes
from defilade.scenarios.generator.draft import Draft
from defilade.scenarios.generator.forces import Fields, Force, muster
from defilade.scenarios.generator.frontage import Frontage
from defilade.scenarios.limits import MAX_UNITS, oversize
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.schema.forms import Table
from defilade.scenarios.schema.spellings import choice, whole

THEMES = tuple(themes.THEMES)

_MOST_TOWN_CELLS = 512 * 512  # which keeps its walls within the limit on edges
_OPTIONS = Table(
    {
        "theme": choice(THEMES),
        "width": whole(4, MAX_SIDE),
        "height": whole(4, MAX_SIDE),
        "grid": choice(("square", "hex")),
        "units": whole(1, MAX_UNITS // 2),
        "ruleset": choice(PRESETS),
    },
    ("theme", "width", "height", "grid", "ruleset"),
)


def generate_scenario(
    theme: str = "village",
    *,
    seed: int = 0,
    width: int = 28,
    height: int = 28,
    grid: str = "square",
    units: int | None = None,
    ruleset: str = "combined",
    rounds: int | None = None,
    forces: Force | Mapping[str, Force] | None = None,
) -> Scenario:
    """A symmetric battle for red and blue, in which every unit can walk to every objective.

    The same arguments always give the same scenario. `forces` names templates, for both sides or
    by side. `units` is for each side: as many as `forces` names, or else ten, or fewer on a small
    map. `rounds` grows with the map. Raises ScenarioError for arguments out of range.
    """
    problems = Problems()
    given = {"theme": theme, "width": width, "height": height, "grid": grid, "units": units}
    options = _OPTIONS.read(given | {"ruleset": ruleset}, "", problems)
    if not isinstance(seed, int) or seed.bit_length() > 256:
        problems.add("seed", "must be a whole number of at most 256 bits")
    cells = options.get("width", 0) * options.get("height", 0)
    armies = muster(forces, options.get("units"), cells, problems)
    if options.get("theme") == "town" and cells > _MOST_TOWN_CELLS:
        problems.add("", f"a town has more cells than the limit of {_MOST_TOWN_CELLS:,}")
    problems.check()
    if fault := oversize(options["width"], options["height"]):
        refuse("", fault)
    return build(_battle(options, armies, seed, rounds), None)


def _battle(
    options: Mapping[str, Any], armies: list[list[Fields]], seed: int, rounds: int | None
) -> dict[str, Any]:
    theme, width, height = options["theme"], options["width"], options["height"]
    draft = Draft(Grid(width, height, options["grid"] == "hex"), f"{theme}/{seed}")
    front = Frontage(draft)
    starts = front.deploy(max(map(len, armies)), themes.SCREENS[theme])
    objectives = front.objectives()
    themes.furnish(draft, theme)
    army = [
        {"id": f"{side[0]}{number}", "side": side, "facing": facing, **fields}
        | {"at": cell if side == "red" else draft.twin(cell)}
        for side, facing, force in zip(DEFAULT_SIDES, front.facings, armies, strict=True)
        for number, (cell, fields) in enumerate(zip(starts, force, strict=False), 1)
    ]
    return {
        "name": f"{theme.capitalize()} {seed}",
        "description": f"A generated {theme} map. Symmetric: both sides have the same ground.",
        "ruleset": options["ruleset"],
        "rounds": 3 + front.length // 8 if rounds is None else rounds,
        "objectives": objectives,
        "map": draft.table(),
        "units": army,
    }
