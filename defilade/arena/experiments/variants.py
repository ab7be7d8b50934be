"""A scenario with some of its figures changed, each named by its place in the file."""

import os
from collections.abc import Mapping
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

from defilade import scenarios
from defilade.scenarios.documents import scenario_data
from defilade.scenarios.errors import closest, refuse, shown
from defilade.scenarios.schema.spellings import fold
from defilade.scenarios.text import read_data

MAX_COPIES = 100

_PACKAGE = Path(scenarios.__file__).parent
_DEFINITIONS = ("weapons", "templates", "terrain")

Data = dict[str, Any]


class Variants:
    """Makes variants of a built-in scenario, a file or a Scenario. Raises ScenarioError."""

    def __init__(self, source: str | os.PathLike[str] | scenarios.Scenario) -> None:
        self._original = scenarios.load_scenario(source)
        self._data: Data = {}
        self._base = Path()
        if not isinstance(source, scenarios.Scenario):
            built_in = source in scenarios.builtin_scenarios()
            path = _PACKAGE / "builtin" / f"{source}.toml" if built_in else Path(source)
            self._data, self._base = scenario_data(path), path.parent
        units = self._data.get("units")
        if units is None or len(units) != len(self._original.units):  # a map may hold some
            self._data = scenarios.scenario_to_data(self._original)
        for written, unit in zip(self._data["units"], self._original.units, strict=True):
            written.update(id=unit.id, side=unit.side)

    def make(self, changes: Mapping[str, Any]) -> scenarios.Scenario:
        """The scenario with a value for each key. Copies of units are made last."""
        data = deepcopy(self._data)
        for key in sorted(changes, key=lambda key: key.endswith(".count")):
            first, *rest = key.split(".")
            if first == "units" and len(rest) >= 2:
                for unit in _units(data["units"], rest[0], key):
                    if rest[1:] == ["count"]:
                        self._copy(data["units"], unit, changes[key], key)
                    else:
                        _assign(unit, rest[1:], changes[key], key)
            else:
                if first in _DEFINITIONS and len(rest) >= 2:
                    rest[0] = self._define(data, first, rest[0], key)
                _assign(data, [first, *rest], changes[key], key)
        return scenarios.build_scenario(data, base=self._base)

    def _define(self, data: Data, kind: str, name: str, key: str) -> str:
        """Copy a definition from its catalogue, since a file's own would start blank."""
        named = data.get("catalogue") or []
        files = [self._base / each for each in ([named] if isinstance(named, str) else named)]
        known: Data = {}
        for source in (*map(read_data, [_PACKAGE / "catalogue.toml", *files]), data):
            known |= {fold(each): (each, body) for each, body in source.get(kind, {}).items()}
        if fold(name) not in known:
            refuse(key, f"{kind} has no {shown(name)}", closest(name, known))
        spelt, body = known[fold(name)]
        data.setdefault(kind, {})[spelt] = body
        return str(spelt)

    def _copy(self, units: list[Data], unit: Data, count: Any, key: str) -> None:
        """Leave `count` of a unit, the new ones on the nearest free cells of the same height."""
        if type(count) is not int or not 0 <= count <= MAX_COPIES:
            refuse(key, f"expected a whole number from 0 to {MAX_COPIES}, not {shown(count)}")
        if not count:
            units.remove(unit)
        for number in range(2, count + 1):
            copy = deepcopy(unit) | {"id": f"{unit['id']}_{number}"}
            if unit.get("at"):
                copy["at"] = self._free_cell(units, unit["at"], key)
            units.append(copy)

    def _free_cell(self, units: list[Data], near: list[int], key: str) -> list[int]:
        field, (x, y) = self._original, near
        taken = {tuple(each["at"]) for each in units if each.get("at")}
        free = [
            cell
            for cell in product(range(field.width), range(field.height))
            if cell not in taken and field.battlefield.board.passable(cell)
        ]
        if not free:
            refuse(key, "there is no free cell for another")

        def remoteness(cell: tuple[int, int]) -> tuple[bool, int]:
            heights = {field.heights[b * field.width + a] for a, b in (cell, (x, y))}
            return len(heights) > 1, (cell[0] - x) ** 2 + (cell[1] - y) ** 2

        return list(min(free, key=remoteness))


def _units(units: list[Data], name: str, key: str) -> list[Data]:
    """The unit of an id, or else all those of a side."""
    known = [each[field] for each in units for field in ("id", "side")]
    if name not in known:
        refuse(key, f"no unit or side is named {shown(name)}", closest(name, known))
    field = "id" if name in known[::2] else "side"
    return [each for each in units if each[field] == name]


def _assign(table: Any, path: list[str], value: Any, key: str) -> None:
    step: Any = path[0]
    if isinstance(table, list) and step.isdecimal() and int(step) < len(table):
        step = int(step)
    elif not isinstance(table, dict):
        refuse(key, f"there is no {shown(step)} in {shown(table)}")
    if len(path) == 1:
        table[step] = deepcopy(value)
    else:
        inner = table.setdefault(step, {}) if isinstance(table, dict) else table[step]
        _assign(inner, path[1:], value, key)
