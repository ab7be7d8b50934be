"""A view as it goes over the wire, and JSON Schemas for views, orders and events."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from defilade.board import Cell
from defilade.components import Result
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge, Sighting
from defilade.match.rulebook import Rulebook, rulebook
from defilade.rules.mission import Goal, Zone
from defilade.rules.row import Row
from defilade.rules.ruleset import Ruleset
from defilade.rules.terrain import Terrain
from defilade.rules.unit import Unit

_MOST_KEPT = 128 * 128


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


def _map(known: Knowledge, for_json: bool) -> Map:
    field = known.field
    # A server sends the same rows again and again. Large ones would be too much to keep.
    rows = _json_rows if for_json and len(field.cells) <= _MOST_KEPT else _rows
    struck = [*known.struck.values(), *(known.ground_at((at[0], at[1]), 0) for at in known.worn)]
    damage = [
        Damage(each.at, each.durability, each.ground)
        for each in sorted(struck, key=lambda each: (each.at, each.ground))
        if each.toward is None
        and each.durability is not None
        and each.durability != each.terrain.durability
    ]
    kinds, ground = rows(known.board.kinds, field.width), rows(known.board.ground, field.width)
    return Map(
        field.grid, field.width, field.height, field.terrain, kinds, ground, damage, _edges(known)
    )


def _edges(known: Knowledge) -> list[EdgeData]:
    field, found = known.field, []
    if not (field.edges or known.struck):
        return []
    kinds: dict[tuple[int, ...], int] = {a + b: kind for a, b, kind in field.edges}
    kinds |= {it.site: field.kinds[it.terrain.name] for it in known.struck.values() if it.toward}
    for edge, kind in sorted(kinds.items()):
        terrain, struck = field.terrain[kind], known.struck.get(edge)
        if terrain.name != "open":
            durability = struck.durability if struck else terrain.durability
            between = (edge[0], edge[1]), (edge[2], edge[3])
            found.append(EdgeData(between, kind, durability, known.terrain_of(edge) is None))
    return found


def _own(unit: Row) -> OwnUnit:
    # By place and not by name, which takes a third of the time.
    ammo = dict(sorted(unit.ammo.items())) if unit.ammo else {}
    own = (ammo, unit.moved, unit.acted, unit.zone, unit.arrives or None)
    return OwnUnit(*astuple(unit.unit()) + own)


def marks_of(held: dict[type, Any]) -> list[str]:
    """What some components put on a counter. A released one may have a field named `mark`."""
    methods = [held[kind].mark for kind in sorted(held, key=attrgetter("__name__", "__module__"))]
    return [str(mark) for method in methods if callable(method) and (mark := method())]


def view_data(known: Knowledge, book: Rulebook, cursor: int, for_json: bool = False) -> ViewData:
    """A side's knowledge, in an order that does not depend on how it came by it."""
    field, living = known.field, [unit for unit in known.troops.roster if unit.in_play()]
    names = book.codec.declarations
    return ViewData(
        side=known.side,
        sides=known.clock.order,
        active_side=known.clock.active,
        round=known.clock.round,
        rounds=field.rounds,
        result=known.result,
        points=known.standings[known.side].points,
        cursor=cursor,
        darkness=field.darkness,
        objectives=field.objectives,
        units=[_own(unit) for unit in living if unit.side == known.side],
        enemies=[unit.unit() for unit in living if unit.team != known.team],
        marked=sorted(known.marked_units),
        contacts=[Contact(*entry) for entry in known.contacts.items()],
        last_known=known.sightings(),
        components={
            entity: dict(sorted((names[kind].name, each) for kind, each in held.items()))
            for entity, held in known.extras.items()
        },
        map=_map(known, for_json),
        rules=field.rules,
        allies=[unit.unit() for unit in living if unit.bit & known.team - known.bit],
        reserves=[_own(it) for it in known.troops.roster if it.arrives and it.bit == known.bit],
        departed=[unit.id for unit in known.troops.roster if unit.exited],
        marks={entity: it for entity, held in known.extras.items() if (it := marks_of(held))},
        teams=field.teams,
        zones=field.zones,
        goals=field.goals,
    )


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
