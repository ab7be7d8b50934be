"""The line between two units, and why each sees the other as it does."""

from typing import Any

from msgspec import Struct

from defilade.board import Cell, Line
from defilade.components import Sightings, Visibility
from defilade.match import Match
from defilade.replays.narration import cell, counted, spaced
from defilade.rules.unit import Unit

MAX_NAMED = 8


class Crossing(Struct, frozen=True):
    """A cell that a line crosses. `paired` is true where it runs between this one and another."""

    at: Cell
    terrain: str
    height: int
    unit: str | None
    paired: bool


class Look(Struct, frozen=True):
    """How a `unit` sees a `target`: "easy", "difficult", "hidden" or "blocked", and why."""

    unit: str
    target: str
    sight: str
    why: str


def _pairs(match: Match, origin: Cell, goal: Cell) -> list[list[Crossing]]:
    """Each cell that a line enters, or the two that it runs between, which block only together."""
    standing = {unit.at: unit.id for unit in match.units}
    return [
        [
            Crossing(tile.at, tile.kind, tile.height, standing.get(tile.at), len(pair) > 1)
            for tile in map(match.terrain_at, pair)
        ]
        for pair in Line(match.scenario.battlefield.board).crossings(origin, goal)
    ]


def crossings(match: Match, origin: Cell, goal: Cell) -> list[Crossing]:
    """What lies between two cells, in order."""
    return [each for pair in _pairs(match, origin, goal) for each in pair]


def _named(things: list[str]) -> str:
    more = len(things) - MAX_NAMED
    return ", ".join(things[:MAX_NAMED]) + f" and {more} more" * (more > 0)


def _feature(it: Crossing) -> str:
    what = [it.unit] if it.unit else []
    what += [spaced(it.terrain)] * (it.terrain not in ("open", "hill"))
    what += [f"height {it.height}"] * bool(it.height)
    return f"{' on '.join(what)} at {cell(it.at)}" if what else ""


def describe_line(match: Match, origin: Cell, goal: Cell, line: list[Crossing]) -> str:
    """A line, and all that is on it but bare ground."""
    span = counted(match.scenario.battlefield.board.grid.distance(origin, goal), "cell")
    heights = match.terrain_at(origin).height, match.terrain_at(goal).height
    slope = f", from height {heights[0]} to {heights[1]}" * any(heights)
    parts = [
        f"{verb} {_named(features)}"
        for verb, paired in (("crossing", False), ("grazing", True))
        if (features := [text for it in line if it.paired == paired and (text := _feature(it))])
    ]
    over = "; ".join(parts) or "with nothing between"
    return f"{cell(origin)} to {cell(goal)}, {span}{slope}, {over}"


def _why_blocked(match: Match, unit: Unit, target: Unit) -> str:
    if unit.at is None or target.at is None:
        return f"{(target if unit.at else unit).id} is off the table"
    field = match.scenario.battlefield
    if not field.board.grid.within(unit.at, target.at, field.rules.sight_limit):
        return f"it is past the sight limit of {field.rules.sight_limit} cells"
    opaque = [
        _feature(each)
        for pair in _pairs(match, unit.at, target.at)
        if all(it.height or match.terrain_at(it.at).terrain.blocks_sight for it in pair)
        for each in pair
    ]
    return f"the line does not clear {_named(opaque)}"


def _why_seen(match: Match, unit: Unit, target: Unit, sight: str) -> str:
    percentile = match.scenario.rules.detection == "percentile"
    if sight == "hidden":
        unfound = "no d10 has beaten its concealment" if percentile else "is out of awareness range"
        return f"the line is open, but {target.id} has gone to ground and {unfound}"
    if not target.gone_to_ground:
        far = ", but it is out of awareness range" * (sight == "difficult")
        return f"the line is open{far}"
    shown: Any = match.component(target.id, Visibility)
    if target.fired or shown.marked == unit.side:
        but = "it has attacked" if target.fired else "it is marked"
    elif match.scenario.rules.detection == "sight":
        but = "these rules do not let it hide"
    else:
        but = "a d10 has found it" if percentile else "it is within awareness range"
    return f"the line is open; {target.id} has gone to ground, but {but}"


def look(match: Match, unit: Unit, target: Unit) -> Look:
    """How one unit sees another."""
    sight = match.sight(unit.id, target.id)
    if sight == "blocked":
        return Look(unit.id, target.id, sight, _why_blocked(match, unit, target))
    return Look(unit.id, target.id, sight, _why_seen(match, unit, target, sight))


def watchers(match: Match, side: str, target: Unit) -> list[str]:
    """The units of a side that see an enemy."""
    known = match.component(target.id, Sightings)
    if known is None or side not in known.seen_by:
        return []
    friends = [unit.id for unit in match.units if unit.side == side]
    return [name for name in friends if match.sight(name, target.id) in ("easy", "difficult")]


def describe_watchers(side: str, target: str, names: list[str]) -> str:
    """Which of a side's units see a target."""
    return f"{side} sees {target} through {_named(names)}"
