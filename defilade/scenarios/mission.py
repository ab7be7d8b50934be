"""A file's teams, zones and goals, checked against its sides, map and units."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from defilade.board import Cell
from defilade.rules.mission import Goal, Zone
from defilade.rules.recruit import Recruit
from defilade.rules.terrain import Terrain
from defilade.scenarios.catalogue import Definitions
from defilade.scenarios.errors import Problems, closest, refuse, shown
from defilade.scenarios.limits import MAX_ZONE_CELLS, MAX_ZONES
from defilade.scenarios.maps.layout import MapLayout
from defilade.scenarios.schema.forms import CheckedTable

_GOAL_KINDS = ("exit", "hold", "destroy", "survive")

Teams = tuple[tuple[str, ...], ...]


def check_side(side: str, sides: Sequence[str], place: str, problems: Problems) -> bool:
    """Whether a side is one of the scenario's. If not, that is noted."""
    if side not in sides:
        cause = f"{shown(side)} is not one of the scenario's sides"
        problems.add(place, cause, closest(side, sides))
    return side in sides


def read_teams(listed: Sequence[Sequence[str]], sides: Sequence[str], problems: Problems) -> Teams:
    """The teams of two or more, in the order of `sides`."""
    for side, times in Counter(side for team in listed for side in team).items():
        if check_side(side, sides, "teams", problems) and times > 1:
            several = sum(side in team for team in listed) > 1
            fault = "in two teams" if several else "listed twice"
            problems.add("teams", f"{shown(side)} is {fault}")
    teams = [tuple(side for side in sides if side in team) for team in listed]
    if len(sides) > 1 and tuple(sides) in teams:
        problems.add("teams", "every side is in one team, so there is no enemy")
    return tuple(sorted((t for t in teams if len(t) > 1), key=lambda t: sides.index(t[0])))


def read_zones(table: CheckedTable | None, layout: MapLayout, problems: Problems) -> Definitions:
    """The map's zones and the file's, by name. One that cannot be read is None."""
    zones: dict[str, Zone | None] = dict(layout.zones)
    if table is not None:
        zones |= dict.fromkeys(sorted(table.failed))
        zones |= {name: _zone(name, entry, layout, problems) for name, entry in table.items()}
    if len(zones) > MAX_ZONES:
        refuse("zones", f"there are {len(zones):,}, past the limit of {MAX_ZONES}")
    spans = (span for zone in zones.values() if zone for span in zone.spans)
    if sum(last - first + 1 for _, first, last in spans) > MAX_ZONE_CELLS:
        refuse("zones", f"together they have more cells than the limit of {MAX_ZONE_CELLS:,}")
    return Definitions("zone", dict(sorted(zones.items())))


def _zone(name: str, entry: CheckedTable, layout: MapLayout, problems: Problems) -> Zone | None:
    if entry.failed:
        return None
    if sorted(entry) not in (["cells"], ["from", "to"]) or entry.get("cells") == []:
        problems.add(entry.place, "needs either 'from' and 'to', or some 'cells'")
        return None
    cells = entry.get("cells") or (entry["from"], entry["to"])
    if not all(layout.check(cell, entry.place, problems) for cell in cells):
        return None
    if "cells" in entry:
        return Zone.of(name, cells)
    (left, right), (top, bottom) = (sorted(axis) for axis in zip(*cells, strict=True))
    return Zone(name, tuple((y, left, right) for y in range(top, bottom + 1)))


class GoalReader:
    """Checks goals against the rest of a scenario."""

    def __init__(
        self,
        teams: Mapping[str, Sequence[str]],
        units: Iterable[Recruit],
        zones: Definitions,
        layout: MapLayout,
        kinds: Mapping[str, Terrain],
        problems: Problems,
    ) -> None:
        self._teams, self._zones, self._layout, self._kinds = teams, zones, layout, kinds
        self._units = {unit.id: unit for unit in units}
        self._problems = problems

    def read(self, entry: CheckedTable) -> Goal | None:
        """The goal, or None with its problems noted."""
        before = len(self._problems.found)
        given = [kind for kind in _GOAL_KINDS if entry.given(kind)]
        if len(given) != 1:
            self._problems.add(entry.place, f"needs just one of {', '.join(_GOAL_KINDS)}")
        if len(given) != 1 or entry.failed or "side" not in entry or "name" not in entry:
            return None
        kind, side, place = given[0], entry["side"], f"{entry.place}.{given[0]}"
        if not check_side(side, list(self._teams), f"{entry.place}.side", self._problems):
            return None
        fields = self._fields(kind, entry[kind], self._teams[side], place)
        if fields is None or len(self._problems.found) > before:
            return None
        return Goal(entry["name"], side, kind, **fields)  # type: ignore[arg-type]

    def _fields(
        self, kind: str, value: Any, team: Sequence[str], place: str
    ) -> dict[str, Any] | None:
        if kind == "survive":
            return {"rounds": value}
        if kind == "destroy":
            return self._destroy(list(dict.fromkeys(value)), place)
        if value.failed or "zone" not in value:
            return None
        zone = self._zones.find(value["zone"], f"{place}.zone", self._problems)
        if kind == "hold":
            return {"zone": zone, "rounds": value.get("rounds", 1)}
        units = tuple(dict.fromkeys(value.get("units", ())))
        if bool(units) == ("count" in value):
            self._problems.add(place, "needs either 'count' or 'units', and not both")
        for unit in self._known(units, f"{place}.units"):
            if unit.side not in team or unit.off_table:
                why = "is off-table support" if unit.side in team else "is an enemy"
                self._problems.add(f"{place}.units", f"{shown(unit.id)} {why}")
        return {"zone": zone, "count": value.get("count", 0), "units": units}

    def _destroy(self, targets: Sequence[str | Cell], place: str) -> dict[str, Any]:
        if not targets:
            self._problems.add(place, "names no unit and no cell")
        units = tuple(target for target in targets if isinstance(target, str))
        cells = tuple(target for target in targets if not isinstance(target, str))
        for unit in self._known(units, place):
            if unit.off_table:
                self._problems.add(place, f"{shown(unit.id)} is off-table support")
        for cell in cells:
            if self._layout.check(cell, place, self._problems):
                kind = self._kinds[self._layout.name_at(cell)]
                if kind.durability is None or "indestructible" in kind.tags:
                    cause = f"{list(cell)} is {shown(kind.name)}, which cannot be destroyed"
                    self._problems.add(place, cause)
        return {"units": units, "cells": cells}

    def _known(self, ids: Sequence[str], place: str) -> list[Recruit]:
        for name in ids:
            if name not in self._units:
                self._problems.add(place, f"unknown unit {shown(name)}", closest(name, self._units))
        return [self._units[name] for name in ids if name in self._units]


def written_zone(zone: Zone) -> dict[str, Any]:
    """A zone as a file writes it."""
    (top, left, right), (bottom, _, _) = zone.spans[0], zone.spans[-1]
    if zone.spans == tuple((y, left, right) for y in range(top, bottom + 1)):
        return {"from": [left, top], "to": [right, bottom]}
    return {"cells": [list(cell) for cell in zone.cells]}


def written_goal(goal: Goal) -> dict[str, Any]:
    """A goal as a file writes it."""
    who = {"units": list(goal.units)} if goal.units else {"count": goal.count}
    terms = {
        "exit": {"zone": goal.zone, **who},
        "hold": {"zone": goal.zone, "rounds": goal.rounds},
        "destroy": [*goal.units, *map(list, goal.cells)],
        "survive": goal.rounds,
    }
    return {"name": goal.name, "side": goal.side, goal.kind: terms[goal.kind]}
