"""A scenario's [map] table: rows of symbols, or a map file."""

from pathlib import Path

from defilade.scenarios.catalogue import Catalogue
from defilade.scenarios.errors import Problems, ScenarioError, refuse
from defilade.scenarios.forms import Entry, within
from defilade.scenarios.layout import Layout, drawn_heights, drawn_layout, split_rows


def locate(name: str, base: Path | None, place: str) -> Path:
    """The file that a scenario names, if it is allowed to name any."""
    if base is None:
        refuse(place, "this scenario is not read from a folder, so it may not name a file")
    return base / name.replace("\\", "/")


def read_map(
    table: Entry, catalogue: Catalogue, base: Path | None, problems: Problems
) -> Layout | None:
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
            locate(table["file"], base, "map.file")
            return None
        else:
            return None
        if "heights" in table:
            layout.heights = drawn_heights(table["heights"], layout, "map.heights", problems)
    except ScenarioError as error:
        problems.absorb(error, "")
        return None
    layout.grid = layout.grid or table.get("grid", "square")
    return layout


def _drawn(block: str, legend: dict[str, str], default: str | None, problems: Problems) -> Layout:
    for symbol in legend:
        if len(symbol) != 1:
            problems.add(within("map.legend", symbol), "a symbol must be one character")
    rows = split_rows(block, "map.rows", literal=" " in legend)
    return drawn_layout(rows, legend, default, "map.rows", problems)
