"""A scenario's [map] table: rows of symbols, or a map file."""

from pathlib import Path

from defilade.scenarios import maps
from defilade.scenarios.catalogue import Catalogue
from defilade.scenarios.errors import Problems, ScenarioError, refuse
from defilade.scenarios.maps.edges import read_edges
from defilade.scenarios.maps.layout import (
    MapLayout,
    TileLegend,
    drawn_heights,
    drawn_layout,
    split_rows,
)
from defilade.scenarios.maps.movingai import is_moving_ai, read_moving_ai
from defilade.scenarios.maps.uvtt.picture import is_uvtt, map_text
from defilade.scenarios.schema.forms import CheckedTable, within
from defilade.scenarios.text import parse_data


def locate(name: str, base: Path | None, place: str) -> Path:
    """The file that a scenario names, if it is allowed to name any."""
    if base is None:
        refuse(place, "this scenario is not read from a folder, so it may not name a file")
    return base / name.replace("\\", "/")


def read_map(
    table: CheckedTable, catalogue: Catalogue, base: Path | None, problems: Problems
) -> MapLayout | None:
    """The map, or None if too little of it can be read to check anything against."""
    legend = catalogue.checked_legend(table.get("legend"), problems)
    default = None
    if "default" in table:
        default = catalogue.terrain.find(table["default"], "map.default", problems) or "open"
    if table.given("rows") == table.given("file"):
        problems.add("map", "needs either 'rows' or 'file', and not both")
    if "legend" in table.failed:
        default = "open"
    try:
        if "rows" in table:
            layout = _drawn(table["rows"], catalogue.legend | legend, default, problems)
        elif "file" in table:
            path = locate(table["file"], base, "map.file")
            layout = _from_file(path, TileLegend(catalogue, legend, default), problems)
        else:
            return None
        if "heights" in table:
            layout.heights = drawn_heights(table["heights"], layout, "map.heights", problems)
    except ScenarioError as error:
        problems.absorb(error)
        return None
    layout.grid = layout.grid or table.get("grid", "square")
    if table.get("grid", layout.grid) != layout.grid:
        problems.add("map.grid", f"is {table['grid']!r}, but the file's grid is {layout.grid!r}")
    read_edges(table.get("edges", ()), layout, catalogue, problems)
    return layout


def _from_file(path: Path, key: TileLegend, problems: Problems) -> MapLayout:
    found = Problems()
    try:
        text = map_text(path)
        if is_moving_ai(text):
            layout = read_moving_ai(text, key, found)
        elif text.lstrip().startswith("{") and is_uvtt(data := parse_data(text)):
            layout = maps.read_uvtt(data, key, found)
        else:
            layout = maps.read_tiled(text, path, key, found)
    except ScenarioError as error:
        raise error.inside(f"map.file {path}") from None
    problems.absorb(ScenarioError(found.found).inside(f"map.file {path}"))
    return layout


def _drawn(
    block: str, legend: dict[str, str], default: str | None, problems: Problems
) -> MapLayout:
    for symbol in legend:
        if len(symbol) != 1:
            problems.add(within("map.legend", symbol), "a symbol must be one character")
    rows = split_rows(block, "map.rows", literal=" " in legend)
    return drawn_layout(rows, legend, default, "map.rows", problems)
