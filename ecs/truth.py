"""The true picture, which follows every write. It can always be made again from the components."""

from typing import Any

from msgspec.structs import replace

from defilade.board.board import Board
from defilade.board.grid import Site
from defilade.board.troops import Troops
from defilade.components import Clock, Component, CoverObject, Door, Ground, Result, Smoke, Standing
from defilade.components.base import MATCH, SIDE, ends_of, site_of
from defilade.ecs.declaration import Declaration
from defilade.rules.battlefield import Battlefield
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import Modifiers
from defilade.rules.terrain import Obstacle, Terrain

_LIVING = 1
_PRESENT = 2


def _put(table: dict[Any, Any], key: Any, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value


class Truth(Picture):
    """Everything, and the few lists that save a step from looking at every unit."""

    clock: Clock
    result: Result | None
    standings: dict[str, Standing]
    ranked: list[int]  # what `by_name` last gave
    unaware: int  # the number of units that are unaware
    bits: dict[str, int]
    team_bits: dict[str, int]
    teams: tuple[int, ...]
    playing: int  # the sides that have units on the board or to come, and have not conceded
    living: dict[int, int]  # by a side's bit, its units in play
    present: dict[int, int]  # likewise those on the board, or still to come onto it
    sensed: dict[str, tuple[str, ...]]  # each contact, and the units that sense it
    dying: dict[str, bool]  # on the board with no hit points
    broken: dict[tuple[Site, bool], bool]  # objects, and ground, with no durability
    scenery: dict[str, list[Component]]  # what all may see of cells and edges
    boards: dict[int, Board]  # where there are doors, the board as each team last saw it
    shared: bool  # whether forks or views hold `scenery`, `struck` and `worn` too

    def __init__(self, field: Battlefield, modifiers: Modifiers | None) -> None:
        Picture.__init__(self, field, modifiers)
        self.bits, self.team_bits, self.result = field.bits, field.team_bits, None
        self.teams, self.playing, self.ranked = field.alliances, 0, []
        self.living = dict.fromkeys((0, *self.bits.values()), 0)
        self.present, self.unaware, self.standings = self.living.copy(), 0, {}
        self.sensed, self.dying, self.broken, self.scenery, self.shared = {}, {}, {}, {}, False
        self.boards = dict.fromkeys(field.alliances if field.doors else (), self.board)
        self.kept_sight = self.blank_sight.among(self.board, self.troops)

    def copy(self) -> "Truth":
        """A truth for a fork."""
        troops = Troops(self.board.grid)
        for row in self.troops.roster:
            troops.add(row.copy())
        troops.vacated.extend(self.troops.vacated)
        twin: Truth = Truth.__new__(Truth)
        twin.share(self, troops)
        twin.marked_units, twin.extras = self.marked_units.copy(), self.extras.copy()
        twin.bits, twin.team_bits, twin.boards = self.bits, self.team_bits, self.boards
        twin.clock, twin.result, twin.unaware = self.clock, self.result, self.unaware
        twin.playing = self.playing
        twin.standings, twin.teams, twin.ranked = self.standings, self.teams, self.by_name()
        twin.living, twin.present = self.living.copy(), self.present.copy()
        twin.sensed, twin.dying = self.sensed.copy(), self.dying.copy()
        twin.broken, twin.scenery = self.broken.copy(), self.scenery
        twin.kept_sight = self.blank_sight.among(self.board, troops)
        twin.shared = self.shared = True
        return twin

    def by_name(self) -> list[int]:
        """The rows' numbers, in order of id."""
        if len(self.ranked) != len(self.troops.roster):
            ranked = sorted([(row.id, row.number) for row in self.troops.roster])
            self.ranked = [number for _, number in ranked]
        return self.ranked

    def take_field(self, field: Battlefield, entities: dict[str, dict[type, Any]]) -> None:
        """Change to a battlefield that has more kinds of terrain, and is otherwise the same."""
        self.field, self.kinds, self.board = field, field.terrain, field.board
        self.boards = dict.fromkeys(self.boards, self.board)
        self.kept_sight = self.blank_sight.among(self.board, self.troops)
        for entity, held in entities.items():
            if entity in self.scenery or Door in held:
                self._follow_scenery(entity, held)

    def follow(
        self, entity: str, declared: Declaration, component: Any, held: dict[type, Any]
    ) -> None:
        """Take in a write. `component` is None for a removal, and `held` is all the entity has."""
        if declared.reads:
            self._follow_row(entity, declared, component)
        elif declared.extra:
            extras = dict(self.extras.get(entity, ()))
            _put(extras, declared.kind, component)
            _put(self.extras, entity, extras or None)
        elif declared.scenery:
            self._follow_scenery(entity, held)
        elif entity == MATCH:
            self.clock, self.result = held[Clock], held.get(Result)
        elif declared.kind is Standing and entity.startswith(SIDE):
            self.standings = self.standings.copy()  # forks share it
            _put(self.standings, entity.removeprefix(SIDE), component)
            self._count_sides()

    def _follow_row(self, name: str, declared: Declaration, component: Any) -> None:
        troops = self.troops
        row: Row | None = troops.get(name)
        if row is None:
            if not hasattr(component, "side"):
                raise ValueError(f"{name!r} is not a unit, so it cannot have {declared.name}")
            row = Row(name)
            troops.add(row)
            self.unaware += 1
        was_lying, was_blind, was_aware = row.gone_to_ground, row.blindness, row.aware
        declared.write(row, component)
        self.unaware += was_aware - row.aware
        if declared.enlists:
            self._enlist(row)
        elif declared.hides:
            self._hide(row)
            if was_lying or row.gone_to_ground or was_blind != row.blindness:
                troops.mark_dirty(row)  # a standing unit is seen or not whatever else it does
        elif declared.reveals:
            row.seen = self._sides(row.seen_by)
            _put(self.sensed, name, row.sensed_by or None)
        elif not declared.counts:
            return
        elif row.at is None and row.placed:
            troops.place(row, None)
        elif row.at is not None and (row.at is not row.cell or not row.placed):
            troops.place(row, row.at)
            row.cell = row.at
        if declared.counts:
            self._count(row)

    def _enlist(self, row: Row) -> None:
        row.bit, row.team = self.bits[row.side], self.team_bits[row.side]
        row.tall, row.vehicle = max(1, row.size) + row.altitude, "vehicle" in row.traits
        row.senses = "recon" in row.traits or "acute_senses" in row.traits
        self.troops.mark_dirty(row)

    def _hide(self, row: Row) -> None:
        row.has_fired, row.own_concealment = (
            row.fired is not None,
            -1 if row.trail is None else row.trail,
        )
        row.found = self._sides(row.found_by) if row.found_by else 0
        row.marked = 0 if row.marked_by is None else self.team_bits[row.marked_by]
        if row.marked or self.marked_units:
            _put(self.marked_units, row.id, row.marked_by)

    def _sides(self, sides: tuple[str, ...]) -> int:
        found = 0
        for side in sides:
            found |= self.team_bits[side]
        return found

    def _count(self, row: Row) -> None:
        coming: bool = (
            row.hp > 0 and not row.off_table and (row.arrives > 0 or row.zone is not None)
        )
        counts: int = 4 * row.bit + _LIVING * row.in_play() + _PRESENT * (row.placed or coming)
        if counts != row.counted:
            self._tally(row.counted, -1)
            self._tally(counts, 1)
            row.counted = counts
            _put(self.dying, row.id, (row.placed and row.hp <= 0) or None)
            if (self.present[row.bit] > 0) != (self.playing & row.bit > 0):
                self._count_sides()

    def _tally(self, counts: int, change: int) -> None:
        if counts & _LIVING:
            self.living[counts >> 2] += change
        if counts & _PRESENT:
            self.present[counts >> 2] += change

    def _count_sides(self) -> None:
        self.playing = 0
        for side, bit in self.bits.items():
            standing: Standing = self.standings.get(side) or Standing()
            if (self.present[bit] or standing.unlocated) and not standing.conceded:
                self.playing |= bit

    def _follow_scenery(self, entity: str, held: dict[type, Any]) -> None:
        if self.shared:
            self.scenery, self.struck, self.worn = {**self.scenery}, {**self.struck}, {**self.worn}
            self.shared = False
        site, cover, ground = site_of(entity), held.get(CoverObject), held.get(Ground)
        at, toward = ends_of(site)
        at = site if len(site) == 2 else at  # the tuple that matches share
        _put(
            self.scenery,
            entity,
            [held[it] for it in (CoverObject, Ground, Smoke) if it in held] or None,
        )
        if cover is None:
            self.struck.pop(site, None)
        else:
            terrain = self._as_struck(cover)
            self.struck[site] = Obstacle(at, terrain, terrain.size, cover.durability, toward=toward)
        _put(self.broken, (site, False), (cover and cover.durability == 0) or None)
        _put(self.broken, (site, True), (ground and ground.durability == 0) or None)
        if ground is not None:
            self.worn[site] = ground.durability
        door, board = held.get(Door) or Door(), self.board
        self.board = self._painted(board, site, held, door.open)
        self.boards = {
            team: self._painted(each, site, held, self._sides(door.seen_open) & team != 0)
            for team, each in self.boards.items()
        }
        if self.board is not board:
            self.kept_sight = self.blank_sight.among(self.board, self.troops)
            self.troops.mark_dirty_near(at[0], at[1], self.rules.sight_limit + 1)

    def _as_struck(self, cover: CoverObject) -> Terrain:
        usual = self.kinds[self.field.kinds[cover.kind]]
        own = replace(
            usual,
            hardness=cover.hardness,
            energy_resistance=cover.energy_resistance,
            tags=cover.tags,
        )
        return usual if own == usual else own

    def _painted(self, board: Board, site: Site, held: dict[type, Any], is_open: bool) -> Board:
        """A board with a site as its components say."""
        field, at = self.field, (site[0], site[1])
        cover, ground = held.get(CoverObject), held.get(Ground)
        if len(site) == 4:
            toward = (site[2], site[3])
            edge = field.kinds[cover.kind] if cover else field.board.kind_between(at, toward)
            if edge == field.kinds["open"] or (
                is_open and edge is not None and "door" in self.kinds[edge].tags
            ):
                edge = None
            same = edge == board.kind_between(at, toward)
            return board if same else board.altered({}, {}, {site: edge})
        kind = field.kinds[cover.kind] if cover else field.board.kind_at(at)
        kind = field.kinds["smoke"] if Smoke in held else kind
        height = ground.height if ground else field.board.ground_at(at)
        kinds = {} if kind == board.kind_at(at) else {at: kind}
        heights = {} if height == board.ground_at(at) else {at: height}
        return board.altered(kinds, heights) if kinds or heights else board
