"""A view as it goes over the wire, and JSON Schemas for views, orders and events."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from defilade.board import Board, Cell
from defilade.board.grid import Edge
from defilade.components import Result
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge, Sighting
from defilade.match.rulebook import Rulebook, rulebook
from defilade.rules.battlefield import Battlefield
from defilade.rules.mission import Goal, Zone
from defilade.rules.row import Row
from defilade.rules.ruleset import Ruleset
from defilade.rules.terrain import Terrain
from defilade.rules.unit import Unit

_MOST_CELLS_KEPT = 128 * 128
_MOST_EDGES_KEPT = 1000
_BY_PLACE = attrgetter("at", "ground")


class Contact(Struct, frozen=True):
    """A hidden enemy whose cell is not known, and the side's units that sense it."""

    id: str
    sensed_by: tuple[str, ...]


class OwnUnit(Unit, frozen=True):
    """One of the side's units, with what only its side knows."""

    ammo: dict[str, int] = {}
    moved: bool = False
    acted: bool = False
    deploy: str | None = None  # the zone that it has yet to be placed in
    arrives: int | None = None


class Damage(Struct):
    """The durability left in an object, or with `ground` in the top level of raised ground."""

    at: Cell
    durability: int
    ground: bool


class EdgeData(Struct):
    """What is between two cells, as the side last saw it. `kind` is a place in `terrain`."""

    between: tuple[Cell, Cell]
    kind: int
    durability: int | None
    open: bool


class Map(Struct):
    """The terrain as it stands. `cells` has rows of places in `terrain`; `heights` has rows too."""

    grid: Literal["square", "hex"]
    width: int
    height: int
    terrain: tuple[Terrain, ...]
    cells: list[list[int]]
    heights: list[list[int]]
    damage: list[Damage]
    edges: list[EdgeData]


class ViewData(Struct):
    """All that a side knows. `cursor` counts the events that it has been told."""

    side: str
    sides: tuple[str, ...]
    active_side: str
    round: int
    rounds: int
    result: Result | None
    points: int
    cursor: int
    darkness: int
    objectives: tuple[Cell, ...]
    units: list[OwnUnit]
    enemies: list[Unit]
    marked: list[str]
    contacts: list[Contact]
    last_known: list[Sighting]
    components: dict[str, dict[str, Any]]
    map: Map
    rules: Ruleset
    allies: list[Unit]
    reserves: list[OwnUnit]
    departed: list[str]
    marks: dict[str, list[str]]
    teams: tuple[tuple[str, ...], ...]
    zones: tuple[Zone, ...]
    goals: tuple[Goal, ...]


def _rows(packed: bytes, width: int) -> list[list[int]]:
    return [list(packed[start : start + width]) for start in range(0, len(packed), width)]


@lru_cache(maxsize=64)
def _json_rows(packed: bytes, width: int) -> Any:
    return msgspec.Raw(msgspec.json.encode(_rows(packed, width)))


def _edge(edge: Edge, kind: int, durability: int | None, is_open: bool) -> EdgeData:
    return EdgeData(((edge[0], edge[1]), (edge[2], edge[3])), kind, durability, is_open)


def _first_edges(field: Battlefield) -> dict[Edge, EdgeData]:
    """The edges as the match began, in order."""
    return {
        a + b: _edge(a + b, kind, field.terrain[kind].durability, False)
        for a, b, kind in sorted(field.edges)
        if field.terrain[kind].name != "open"
    }


@lru_cache(maxsize=64)
def _json_constants(board: Board, field: Battlefield) -> tuple[Any, Any, dict[Edge, EdgeData]]:
    """The terrain, rules and first edges. The board in the key saves comparing battlefields."""
    terrain, rules = msgspec.json.encode(field.terrain), msgspec.json.encode(field.rules)
    return msgspec.Raw(terrain), msgspec.Raw(rules), _first_edges(field)


def _map_and_rules(known: Knowledge, for_json: bool) -> tuple[Map, Ruleset]:
    field, board = known.field, known.board
    # A server sends these parts again and again. A large map's would be too much to keep.
    kept = for_json and len(field.cells) <= _MOST_CELLS_KEPT
    if kept and len(field.edges) <= _MOST_EDGES_KEPT:
        terrain, rules, first = _json_constants(field.board, field)
    else:
        terrain, rules, first = field.terrain, field.rules, _first_edges(field)
    rows = _json_rows if kept else _rows
    cells, heights = rows(board.kinds, field.width), rows(board.ground, field.width)
    damage = _damage(known) if known.struck or known.worn else []
    edges = _edges(known, first) if known.struck or first else []
    return Map(field.grid, field.width, field.height, terrain, cells, heights, damage, edges), rules


def _damage(known: Knowledge) -> list[Damage]:
    struck = [*known.struck.values(), *[known.ground_at((at[0], at[1]), 0) for at in known.worn]]
    return [
        Damage(each.at, each.durability, each.ground)
        for each in sorted(struck, key=_BY_PLACE)
        if each.toward is None
        and each.durability is not None
        and each.durability != each.terrain.durability
    ]


def _edges(known: Knowledge, first: dict[Edge, EdgeData]) -> list[EdgeData]:
    """Only doors and what has been struck can differ from the first edges."""
    field, found = known.field, first.copy()
    for door in field.doors:
        if door in found and known.terrain_of(door) is None:
            found[door] = replace(found[door], open=True)
    for edge, struck in known.struck.items():
        if struck.toward and struck.terrain.name == "open":
            found.pop(edge, None)
        elif struck.toward:
            kind, is_open = field.kinds[struck.terrain.name], known.terrain_of(edge) is None
            found[edge] = _edge(edge, kind, struck.durability, is_open)
    return [found[edge] for edge in sorted(found)] if known.struck else [*found.values()]


def _own(unit: Row) -> OwnUnit:
    # Positional arguments take a third of the time of named ones.
    ammo = dict(sorted(unit.ammo.items())) if unit.ammo else {}
    own = (ammo, unit.moved, unit.acted, unit.zone, unit.arrives or None)
    return OwnUnit(*astuple(unit.unit()) + own)


def marks_of(held: dict[type, Any]) -> list[str]:
    """What some components put on a counter. In an older house rule, `mark` may be a field."""
    methods = [held[kind].mark for kind in sorted(held, key=attrgetter("__name__", "__module__"))]
    return [str(mark) for method in methods if callable(method) and (mark := method())]


def view_data(known: Knowledge, book: Rulebook, cursor: int, for_json: bool = False) -> ViewData:
    """A side's knowledge, in an order that does not depend on how it came by it."""
    field, clock, (whole_map, rules) = known.field, known.clock, _map_and_rules(known, for_json)
    data = ViewData(
        side=known.side,
        sides=clock.order,
        active_side=clock.active,
        round=clock.round,
        rounds=field.rounds,
        result=known.result,
        points=known.standings[known.side].points,
        cursor=cursor,
        darkness=field.darkness,
        objectives=field.objectives,
        units=[],
        enemies=[],
        marked=sorted(known.marked_units),
        contacts=[*starmap(Contact, known.contacts.items())],
        last_known=known.sightings(),
        components={},
        map=whole_map,
        rules=rules,
        allies=[],
        reserves=[],
        departed=[],
        marks={},
        teams=field.teams,
        zones=field.zones,
        goals=field.goals,
    )
    _add_units(data, known)
    for entity, held in known.extras.items():
        named = [(book.codec.declarations[kind].name, each) for kind, each in held.items()]
        data.components[entity] = dict(sorted(named))
        if marks := marks_of(held):
            data.marks[entity] = marks
    return data


def _add_units(data: ViewData, known: Knowledge) -> None:
    bit, team = known.bit, known.team
    for unit in known.troops.roster:
        if not unit.in_play():
            if unit.arrives and unit.bit == bit:
                data.reserves.append(_own(unit))
            if unit.exited:
                data.departed.append(unit.id)
        elif unit.bit == bit:
            data.units.append(_own(unit))
        else:
            (data.allies if unit.team == team else data.enemies).append(unit.unit())


def to_plain(value: Any) -> Any:
    """An order, an event, a unit or a list of them as JSON-ready dicts and lists."""
    return msgspec.json.decode(msgspec.json.encode(value))


def json_schema(
    what: Literal["order", "event", "view"], extensions: Iterable[Extension] = ()
) -> dict[str, Any]:
    """The JSON Schema of one order, one event or a view."""
    codec = rulebook(extensions).codec
    kinds = {"order": codec.order_type, "event": codec.event_type, "view": ViewData}
    if what not in kinds:
        raise ValueError(f"there are schemas for {', '.join(kinds)}, and none for {what!r}")
    return msgspec.json.schema(kinds[what])
