"""Thin walls and doors: from a map's [[map.edges]] to the pairs of cells that they lie between."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from defilade.board import Cell, Grid
from defilade.scenarios.catalogue import Catalogue
from defilade.scenarios.errors import Problems
from defilade.scenarios.maps.layout import MapLayout, Pair, ordered
from defilade.scenarios.schema.forms import CheckedTable


def along(start: Cell, end: Cell) -> Iterator[Pair]:
    """The edges on a grid line between two corners. Corner [x, y] is the top left of that cell."""
    (left, top), (right, bottom) = sorted((start, end))
    if top == bottom:
        return (((x, top - 1), (x, top)) for x in range(left, right))
    return (((left - 1, y), (left, y)) for y in range(top, bottom))


def read_edges(
    entries: Iterable[CheckedTable], layout: MapLayout, catalogue: Catalogue, problems: Problems
) -> None:
    """Add a file's edges to its map."""
    grid = Grid(layout.width, layout.height, layout.grid == "hex")
    for entry in entries:
        if entry.given("between") == entry.given("run"):
            problems.add(entry.place, "needs either 'between' or 'run', and not both")
        kind = entry.get("kind") and catalogue.terrain.find(
            entry["kind"], f"{entry.place}.kind", problems
        )
        pairs: Iterable[Pair] = ()
        if "between" in entry:
            pairs = _between(entry["between"], layout, grid, f"{entry.place}.between", problems)
        elif "run" in entry:
            pairs = _run(entry["run"], grid, f"{entry.place}.run", problems)
        for pair in pairs:
            layout.spend(1, entry.place)
            layout.lay(pair, kind or "open")


def _between(
    cells: Sequence[Cell], layout: MapLayout, grid: Grid, place: str, problems: Problems
) -> list[Pair]:
    if len(cells) != 2:
        problems.add(place, "expected two cells, as [[x, y], [x, y]]")
    elif all(layout.check(cell, place, problems) for cell in cells):
        if grid.share_side(*cells):
            return [ordered(*cells)]
        problems.add(place, f"{list(cells[0])} and {list(cells[1])} do not share a side")
    return []


def _run(corners: Sequence[Cell], grid: Grid, place: str, problems: Problems) -> Iterator[Pair]:
    outside = [(x, y) for x, y in corners if not (0 <= x <= grid.width and 0 <= y <= grid.height)]
    if grid.hexes:
        problems.add(place, "hexes have no grid lines; use 'between'")
    elif len(corners) < 2:
        problems.add(place, "needs at least two corners")
    elif outside:
        last = [grid.width, grid.height]
        problems.add(place, f"{list(outside[0])} is off the map, whose corners end at {last}")
    else:
        for start, end in pairwise(corners):
            if start[0] == end[0] or start[1] == end[1]:
                yield from along(start, end)
            else:
                problems.add(place, f"{list(start)} to {list(end)} is not along a grid line")


def written_edges(edges: Mapping[Pair, str], hexes: bool) -> list[dict[str, Any]]:
    """The entries that give these edges, with each straight stretch as one run."""
    entries: list[dict[str, Any]] = []
    ends: dict[tuple[Cell, bool, str], dict[str, Any]] = {}
    for (a, b), kind in edges.items():
        upright = a[1] == b[1]
        end = (b[0], b[1] + 1) if upright else (b[0] + 1, b[1])
        entry = None if hexes else ends.pop((b, upright, kind), None)
        if entry is None:
            entry = {"kind": kind, "between": [list(a), list(b)]}
            entries.append(entry)
        else:
            start = entry.pop("between")[1] if "between" in entry else entry["run"][0]
            entry["run"] = [start, list(end)]
        ends[end, upright, kind] = entry
    return entries
