"""The board as text."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from defilade.board import Cell
from defilade.match import Match, View
from defilade.rules.battlefield import Battlefield
from defilade.rules.terrain import Tile
from defilade.rules.unit import Unit
from defilade.scenarios.catalogue import builtin_catalogue

MAX_DRAWN = 120
_SPARE = "&$!?<>/|_-()[]{}"
_OBJECTIVE = "@"


def _symbols(field: Battlefield) -> dict[str, str]:
    """A symbol for each kind: the built-in legend's, a letter of its name, or a spare one."""
    sides = ascii_uppercase[: len(field.sides)]
    legend = builtin_catalogue().legend.items()
    symbols = {
        kind: symbol for symbol, kind in legend if kind in field.kinds and symbol not in sides
    }
    for kind in field.kinds:
        letters = [char for char in kind.lower() if char.isascii() and char.isalpha()]
        free = (char for char in (*letters, *_SPARE) if char not in symbols.values())
        symbols[kind] = symbols.get(kind) or next(free, "?")
    return symbols


def draw(field: Battlefield, tile_at: Callable[[Cell], Tile], units: Sequence[Unit]) -> str:
    """A map and its key. Each side is a capital letter, and bare raised ground is its height."""
    symbols, letters = _symbols(field), dict(zip(field.sides, ascii_uppercase, strict=False))
    pieces = dict.fromkeys(field.objectives, _OBJECTIVE) | {
        unit.at: letters[unit.side] for unit in units if unit.at
    }
    width, height = min(field.width, MAX_DRAWN), min(field.height, MAX_DRAWN)
    lines, used = ["    " + "".join(f"{x:<10}" for x in range(0, width, 5)).rstrip()], set()
    for y in range(height):
        row = []
        for x in range(width):
            tile = tile_at((x, y))
            used.add(tile.kind)
            raised = tile.height and tile.kind in ("open", "hill")
            row.append(
                pieces.get((x, y)) or (str(min(9, tile.height)) if raised else symbols[tile.kind])
            )
        lines.append(f"{y:>3} " + " " * (field.grid == "hex" and y % 2) + " ".join(row))
    if (width, height) != (field.width, field.height):
        lines.append(f"(the top left {width} x {height} cells of {field.width} x {field.height})")
    key = [f"{letter} {side}" for side, letter in letters.items()] + [
        f"{_OBJECTIVE} objective"
    ] * bool(field.objectives)
    key += [f"{symbols[kind]} {kind}" for kind in sorted(used - {"hill"})] + ["1-9 height"] * any(
        field.heights
    )
    return "\n".join([*lines, "    " + "  ".join(key)])


def draw_match(match: Match) -> str:
    """The board as the referee sees it."""
    return draw(match.scenario, match.terrain_at, match.units)


def draw_view(view: View) -> str:
    """The board as one side knows it."""
    return draw(view.battlefield, view.terrain_at, (*view.units, *view.enemies))
