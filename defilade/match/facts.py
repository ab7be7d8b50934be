"""What a side knows: the part of a View that asks nothing about orders."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, SupportsIndex, TypeVar

import msgspec

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.components import Result
from defilade.components.base import MATCH, side_entity
from defilade.components.events import Event
from defilade.ecs.knowledge import Knowledge, Sighting
from defilade.effects.doors import door_state
from defilade.match.checks import (
    can_act,
    can_move,
    checked_cell,
    located_enemy,
    own_unit,
    place_fault,
)
from defilade.match.rulebook import Rulebook
from defilade.match.story import Story
from defilade.match.wire import Contact, marks_of, view_data
from defilade.rules.battlefield import Battlefield
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.terrain import MEDIUM, Obstacle, Tile
from defilade.rules.unit import Unit

T = TypeVar("T")


class Facts:
    """The state of play, the units and the terrain, as one side knows them."""

    __slots__ = ("_book", "_known", "_story")

    _known: Knowledge
    _story: Story
    _book: Rulebook

    @property
    def side(self) -> str:
        """The side whose view it is."""
        return self._known.side

    @property
    def active_side(self) -> str:
        """The side whose turn it is."""
        return self._known.clock.active

    @property
    def round(self) -> int:
        """The round, from 1. It is 0 while units are being deployed."""
        return self._known.clock.round

    @property
    def result(self) -> Result | None:
        """None until the match ends."""
        return self._known.result

    @property
    def points(self) -> int:
        """The side's objective points."""
        return self._known.standings[self._known.side].points

    @property
    def can_order(self) -> bool:
        """Whether it is the side's turn, with steps left, in a match that goes on."""
        return self._known.turn_fault is None

    @property
    def battlefield(self) -> Battlefield:
        """The rules, size, grid, objectives and round limit, and the map as it began."""
        return self._known.field

    @property
    def board(self) -> Board:
        """The map as the side last saw it. Its `kinds` and `ground` have a byte for each cell."""
        return self._known.board

    @property
    def units(self) -> tuple[Unit, ...]:
        """The side's units in play: off-table support and those to deploy too."""
        return self._known.in_play(self._known.bit)

    @property
    def reserves(self) -> tuple[Unit, ...]:
        """The side's units that have yet to arrive."""
        rows = self._known.troops.roster
        return tuple([row.unit() for row in rows if row.bit == self._known.bit and row.arrives])

    @property
    def allies(self) -> tuple[Unit, ...]:
        """The units in play of the other sides in its team."""
        return self._known.in_play(self._known.team - self._known.bit)

    @property
    def enemies(self) -> tuple[Unit, ...]:
        """The enemies that the side sees."""
        return self._known.in_play(~self._known.team)

    @property
    def contacts(self) -> tuple[Contact, ...]:
        """The hidden enemies that the side senses."""
        return tuple([Contact(*entry) for entry in self._known.contacts.items()])

    @property
    def marked(self) -> tuple[str, ...]:
        """The enemies that the side has marked this turn."""
        return tuple(sorted(self._known.marked_units))

    @property
    def last_known(self) -> tuple[Sighting, ...]:
        """Where the side last saw each enemy that it has lost sight of."""
        return tuple(self._known.sightings())

    @property
    def cursor(self) -> int:
        """How many events the side has been told: the `since` that gives only later ones."""
        return self._story.length

    def events(self, since: SupportsIndex = 0) -> list[Event]:
        """The side's own story, less its first `since` events."""
        return self._story.since(max(0, index(since)))

    def unit(self, name: str) -> Unit:
        """One of the team's units, living or dead, or an enemy that it sees."""
        row: Row | None = self._known.troops.get(name)
        if row is None:
            raise IllegalOrder("unknown_unit", "the side knows of no such unit")
        return row.unit()

    def component(self, entity: str, kind: type[T]) -> T | None:
        """A component, built in or a house rule's, so far as the side may see it."""
        known, declared = self._known, self._book.codec.declarations.get(kind)
        found: Any = known.extras.get(entity, {}).get(kind)
        if declared is None or declared.extra:
            return found  # type: ignore[no-any-return]
        row: Row | None = known.troops.get(entity)
        if row is not None and declared.reads and declared.kind.audience != "referee":
            found = (
                None
                if declared.kind.audience == "owner" and row.bit != known.bit
                else declared.from_row(row)
            )
        own = {
            MATCH: (known.clock, known.result),
            side_entity(known.side): (known.standings[known.side],),
        }
        for each in own.get(entity) or known.scenery.get(entity, ()):
            found = each if type(each) is kind else found
        return found  # type: ignore[no-any-return]

    def marks(self, entity: str) -> list[str]:
        """What the components that the side may see put on a unit's counter."""
        return marks_of(self._known.extras.get(entity, {}))

    def ammo(self, unit: str) -> dict[str, int]:
        """The attacks left in each of a unit's weapons that can run out."""
        return dict(own_unit(self._known, unit).ammo or {})

    def can_move(self, unit: str) -> bool:
        """Whether a unit has its move to spend now."""
        return can_move(self._known, unit)

    def can_act(self, unit: str) -> bool:
        """Whether a unit has its action to spend now."""
        return can_act(self._known, unit)

    def terrain_at(self, cell: Sequence[int]) -> Tile:
        """What a cell holds."""
        return self._known.tile(checked_cell(self._known, cell))

    def edge(self, a: Sequence[int], b: Sequence[int]) -> Obstacle | None:
        """The wall, window or shut door between two cells, as the side last saw it."""
        known = self._known
        return known.object_at(
            known.board.grid.edge(checked_cell(known, a), checked_cell(known, b))
        )

    def door(self, a: Sequence[int], b: Sequence[int]) -> str | None:
        """Whether the door between two cells was "open" or "shut" when last seen. None: no door."""
        known = self._known
        return door_state(
            known, known.board.grid.edge(checked_cell(known, a), checked_cell(known, b))
        )

    def distance(self, a: Sequence[int], b: Sequence[int]) -> int:
        """The least range that spans two cells."""
        known = self._known
        return known.board.grid.distance(checked_cell(known, a), checked_cell(known, b))

    def line(self, a: Sequence[int], b: Sequence[int]) -> bool:
        """Whether known terrain leaves a line between medium units standing in two cells."""
        known = self._known
        here, there = checked_cell(known, a), checked_cell(known, b)
        near = known.board.grid.within(here, there, known.rules.sight_limit)
        return near and known.line().is_open(here, MEDIUM, there, MEDIUM)

    def visible_cells(self) -> tuple[Cell, ...]:
        """Where the side would see a standing medium unit, in reading order."""
        known = self._known
        return tuple(known.sight().visible_cells(known.team, MEDIUM)) if known.clock.round else ()

    def exposure(self, cells: Iterable[Sequence[int]]) -> list[int]:
        """For each cell, how many seen enemies have a line to a medium unit standing in it."""
        known = self._known
        return known.sight().exposure(known.team, [checked_cell(known, at) for at in cells], MEDIUM)

    def sight(self, unit: str, target: str, at: Sequence[int] | None = None) -> str:
        """How a unit, where it is or `at` a cell, sees an enemy that the side sees."""
        known = self._known
        watcher = own_unit(known, unit)
        watcher = watcher if at is None else watcher.moved_to(checked_cell(known, at))
        return known.sight().of(watcher, located_enemy(known, target))

    def place_fault(self, unit: str, at: Sequence[int]) -> str | None:
        """Why a unit could not stand in a cell: "impassable" or "occupied"."""
        return place_fault(self._known, own_unit(self._known, unit), checked_cell(self._known, at))

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON-ready data. `json_schema("view")` describes it."""
        plain: dict[str, Any] = msgspec.json.decode(self.to_json())
        return plain

    def to_json(self) -> bytes:
        """`to_dict`, as JSON."""
        return msgspec.json.encode(view_data(self._known, self._book, self.cursor, for_json=True))

    def to_msgpack(self) -> bytes:
        """`to_dict`, as msgpack."""
        return msgspec.msgpack.encode(view_data(self._known, self._book, self.cursor))
