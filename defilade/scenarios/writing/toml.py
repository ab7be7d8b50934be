"""Writes a scenario's data as TOML that a person would want to edit."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item, String, StringType, Trivia

from defilade.scenarios.errors import refuse

_SHELVES = ("terrain", "weapons")
_TABLES = ("rules", "zones", "map")
_ROWS = ("units", "goals", "edges")


def to_toml(data: Mapping[str, Any]) -> str:
    """The text of a file: settings, then a unit a line, then the tables."""
    file = _pairs({key: data[key] for key in data if key not in (*_TABLES, *_SHELVES)})
    file |= {key: _pairs(data[key]) for key in _TABLES if key in data}
    for shelf in _SHELVES:
        if shelf in data:
            file[shelf] = {name: _pairs(entry) for name, entry in data[shelf].items()}
    return tomlkit.dumps(file)


def inline(value: Any) -> str:
    """One value in TOML."""
    return _item(value).as_string()


def _pairs(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _item(value, key in _ROWS) for key, value in table.items()}


def _item(value: Any, a_line_each: bool = False) -> Item:
    if value is None:
        refuse("", "data for a house rule holds a null, which only a JSON file can keep")
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(item) for key, item in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array().multiline(a_line_each)
        array.extend(map(_item, value))
        return array
    if isinstance(value, str) and value.find("\n") > 0 and "\r" not in value:
        # A line end after the opening quotes counts for nothing, and lines up a map's rows.
        escaped = tomlkit.string(value, multiline=True).as_string()[3:-3]
        return String(StringType.MLB, value, f"\n{escaped}", Trivia())
    found: Item = tomlkit.item(value)
    return found
