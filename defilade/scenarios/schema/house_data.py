"""The data that a scenario keeps for house rules: x_ keys and components."""

from collections.abc import Mapping
from datetime import date, time
from typing import Any

from defilade.escaping import is_storable
from defilade.scenarios.errors import Problems, shown
from defilade.scenarios.limits import MAX_DEPTH
from defilade.scenarios.schema.forms import Form, Misfit, checked, within


class HouseData(Form):
    """A table of a house rule's own. It may reach a match's state, so it holds no fractions."""

    def __init__(self) -> None:
        self.written = dict

    def _read(self, value: Any, place: str, problems: Problems) -> Any:
        return _plain(checked(value, dict), place, problems, 0)


def _plain(value: Any, place: str, problems: Problems, depth: int) -> Any:
    """The value, with the keys of its tables in order."""
    if depth > MAX_DEPTH:
        raise Misfit(f"lists and tables are nested past the limit of {MAX_DEPTH}")
    if isinstance(value, Mapping) and all(map(_is_text, value)):
        return {k: _plain(value[k], within(place, k), problems, depth + 1) for k in sorted(value)}
    if isinstance(value, list | tuple):
        return [_plain(it, f"{place}[{n}]", problems, depth + 1) for n, it in enumerate(value)]
    if isinstance(value, date | time):
        return value.isoformat()
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if value is None or _is_text(value) or (isinstance(value, int) and -(2**63) <= value < 2**63):
        return str.__str__(value) if isinstance(value, str) else value  # NumPy's cannot be stored
    if isinstance(value, float):
        problems.add(place, f"{value} is not a whole number; scale it up, or put it in quotes")
    else:
        problems.add(place, f"{shown(value)} cannot be kept for a house rule")
    return 0


def _is_text(value: object) -> bool:
    return isinstance(value, str) and is_storable(value)
