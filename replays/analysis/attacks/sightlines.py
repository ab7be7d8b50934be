"""The line between two units, and why each sees the other as it does."""

from bisect import bisect_left

from msgspec import Struct

from defilade.board import Cell, Line
from defilade.board.grid import Site
from defilade.components import Sightings, Visibility
from defilade.match import Match
from defilade.replays.analysis.narration import cell, counted, site, some, spaced
from defilade.replays.engine import picture_of
from defilade.rules.picture import Picture
from defilade.rules.terrain import CONCEALMENT_LEVELS, Terrain
from defilade.rules.unit import Unit


class Crossing(Struct, frozen=True):
    """A cell that a line crosses, or with `toward` an edge of it that holds something.

    `paired` is true where the line runs between this and another.
    """

    at: Cell
    terrain: str
    height: int
    unit: str | None
    paired: bool
    toward: Cell | None = None


class Look(Struct, frozen=True):
    """How a `unit` sees a `target`: "easy", "difficult", "hidden" or "blocked", and why."""

    unit: str
    target: str
    sight: str
    why: str


def _crossing(truth: Picture, place: Site, paired: bool) -> Crossing:
    at, toward = (place[0], place[1]), (place[2], place[3]) if len(place) == 4 else None
    kind, unit = truth.terrain_of(place), None if toward else truth.unit_at(at)
    height = 0 if toward else truth.board.ground_at(at)
    return Crossing(
        at, kind.name if kind else "open", height, unit.id if unit else None, paired, toward
    )


def _ways(match: Match, origin: Cell, goal: Cell) -> list[list[list[Crossing]]]:
    """Each thing that a line passes, or the two ways round a corner, which block only together."""
    truth = picture_of(match)
    return [
        [[_crossing(truth, place, len(ways) > 1) for place in way] for way in ways]
        for ways in Line(truth.board).ways(origin, goal)
    ]


def _flat(passed: list[list[list[Crossing]]]) -> list[Crossing]:
    return [each for ways in passed for way in ways for each in way]


def crossings(match: Match, origin: Cell, goal: Cell) -> list[Crossing]:
    """What lies between two cells, in order."""
    return _flat(_ways(match, origin, goal))


def _terrain(match: Match, it: Crossing) -> Terrain:
    truth = picture_of(match)
    return truth.kinds[truth.field.kinds[it.terrain]]


def _features(line: list[Crossing]) -> str:
    """All that is in some cells but bare ground."""
    features = []
    for it in line:
        terrain = None if it.terrain in ("open", "hill") else spaced(it.terrain)
        height = f"height {it.height}" if it.height else None
        if stack := " on ".join(filter(None, (it.unit, terrain, height))):
            features.append(f"{stack} {site(it.at, it.toward)}")
    return some(features)


def describe_line(
    match: Match, unit: Unit, goal: Cell, target: Unit | None, line: list[Crossing]
) -> str:
    """A unit's line to a cell, and what is on it."""
    span = counted(match.scenario.battlefield.board.grid.distance(unit.cell, goal), "cell")
    near, far = (
        f"{match.terrain_at(at).height + altitude}{' (flying)' * bool(altitude)}"
        for at, altitude in ((unit.cell, unit.altitude), (goal, target.altitude if target else 0))
    )
    slope = "" if near == far == "0" else f", from height {near} to {far}"
    parts = [
        f"{verb} {features}"
        for verb, paired in (("crossing", False), ("grazing", True))
        if (features := _features([it for it in line if it.paired == paired]))
    ]
    over = "; ".join(parts) or "with nothing between"
    return f"{cell(unit.cell)} to {cell(goal)}, {span}{slope}, {over}"


def _first_obstacle(match: Match, unit: Unit, target: Unit) -> list[Crossing]:
    """What stops a blocked line. The engine is asked again, with all that is beyond it cleared."""
    truth, passed = picture_of(match), _ways(match, unit.cell, target.cell)

    def blocked_by(last: int) -> bool:
        beyond = _flat(passed[last + 1 :])
        cells = [it.at for it in beyond if not it.toward]
        edges: dict[Site, None] = {(*it.at, *it.toward): None for it in beyond if it.toward}
        bare = dict.fromkeys(cells, truth.field.kinds["open"])
        cleared = truth.board.altered(bare, dict.fromkeys(cells, 0), edges)
        return not Line(cleared).is_open(unit.cell, unit.tall, target.cell, target.tall)

    first = bisect_left(range(len(passed) - 1), True, key=blocked_by)
    return _flat(passed[first : first + 1])


def _why_blocked(match: Match, unit: Unit, target: Unit) -> str:
    if unit.at is None or target.at is None:
        return f"{(target if unit.at else unit).id} is off the table"
    field = match.scenario.battlefield
    if not field.board.grid.within(unit.at, target.at, field.rules.sight_limit):
        return f"it is past the sight limit of {field.rules.sight_limit} cells"
    return f"the line does not clear {_features(_first_obstacle(match, unit, target))}"


def _open_line(match: Match, unit: Unit, target: Unit) -> str:
    walls = [
        [[it for it in way if _terrain(match, it).blocks_sight] for way in ways]
        for ways in _ways(match, unit.cell, target.cell)
    ]
    cleared = _flat([ways for ways in walls if all(ways)])
    return f"the line passes over {_features(cleared)}" if cleared else "the line is open"


def _out_of_range(match: Match, unit: Unit, target: Unit) -> str:
    """The awareness range in the open, and through the thickest terrain on the line."""
    rules = match.scenario.rules
    between = [_terrain(match, it) for it in crossings(match, unit.cell, target.cell)]
    kinds = [*between, match.terrain_at(target.cell).terrain]
    worst = max(kinds, key=lambda kind: CONCEALMENT_LEVELS.index(kind.concealment_level))
    ranges = f"{counted(rules.exposed_range, 'cell')} in the open"
    if worst.concealment_level != "exposed":
        reach = getattr(rules, f"{worst.concealment_level}_range")
        ranges += f", {reach} through {spaced(worst.name)}"
    return f"out of awareness range ({ranges})"


def _why_hidden(match: Match, unit: Unit, target: Unit) -> str:
    senses = f"; {unit.id} has acute senses" if "acute_senses" in unit.traits else ""
    if match.scenario.rules.detection == "percentile":
        return f"no d10 has beaten its concealment{senses}"
    return f"is {_out_of_range(match, unit, target)}{senses}"


def _why_not_hidden(match: Match, unit: Unit, target: Unit) -> str:
    shown = match.component(target.id, Visibility)
    if target.fired:
        return "it has attacked"
    if shown and shown.marked and not match.scenario.hostile(shown.marked, unit.side):
        return "it is marked"
    return {
        "sight": "these rules do not let it hide",
        "percentile": "a d10 has found it",
        "awareness": "it is within awareness range",
    }[match.scenario.rules.detection]


def _why(match: Match, unit: Unit, target: Unit, sight: str) -> str:
    if sight == "blocked":
        return _why_blocked(match, unit, target)
    line, prone = _open_line(match, unit, target), f"{target.id} has gone to ground"
    if sight == "hidden":
        return f"{line}, but {prone} and {_why_hidden(match, unit, target)}"
    if target.gone_to_ground:
        return f"{line}; {prone}, but {_why_not_hidden(match, unit, target)}"
    if sight == "difficult":
        return f"{line}, but {target.id} is {_out_of_range(match, unit, target)}"
    return line


def look(match: Match, unit: Unit, target: Unit) -> Look:
    """How one unit sees another."""
    sight = match.sight(unit.id, target.id)
    return Look(unit.id, target.id, sight, _why(match, unit, target, sight))


def watchers(match: Match, side: str, target: Unit) -> list[str]:
    """The units of a side's team that see an enemy."""
    known = match.component(target.id, Sightings)
    if known is None or side not in known.seen_by:
        return []
    friends = [unit.id for unit in match.units if not match.scenario.hostile(unit.side, side)]
    return [name for name in friends if match.sight(name, target.id) in ("easy", "difficult")]
