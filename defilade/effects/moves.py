"""Taking a unit along a route: in one write if nothing can interrupt it, or cell by cell."""

from defilade.board.grid import Cell
from defilade.board.paths import Steps
from defilade.components import Facing, Position, Ring, Trail, Visibility
from defilade.components.events import Moved
from defilade.ecs.world import World
from defilade.effects.doors import set_door
from defilade.effects.sightings import lose_sight, origins, survey
from defilade.effects.terrain import destroy
from defilade.rules.row import Row
from defilade.rules.tactics.movement import (
    Route,
    door_in_the_way,
    enemy_in_the_way,
    flattened,
    nearest_free,
    trail_of,
)

_FACINGS = {point: Facing(point) for point in ("n", "ne", "e", "se", "s", "sw", "w", "nw")}


def travel(world: World, unit: Row, route: Route, charging: bool, leaping: bool) -> str | None:
    """Move a unit, and give the reason if it stopped short."""
    truth, origin = world.truth, unit.cell
    if world.eventful or unit.vehicle or truth.boards:
        return MoveUnderWay(world, unit).make(route, charging, leaping)
    last, everyone = len(route) - 1, (1 << len(truth.bits)) - 1
    # With no events to tell, only a side that loses the mover needs the cells that it saw.
    unremarked = (
        world.quiet and truth.sight().glimpses(unit, (route[last],), everyone)[0] == everyone
    )
    watchers = None if unremarked else truth.sight().glimpses(unit, route, everyone)
    _step(world, unit, route[last - 1] if last else origin, route[last], charging)
    _leave_trail(world, unit, route)
    if watchers is not None:
        _report(world, unit, origin, route, watchers)
    return None


def open_door(world: World, unit: Row, cell: Cell) -> None:
    """Open any door between a unit and the next cell of its move."""
    edge = door_in_the_way(world.truth, unit, unit.cell, cell)
    if edge is not None:
        set_door(world, edge, True)


def _step(world: World, unit: Row, here: Cell, there: Cell, charging: bool) -> None:
    world.set(unit.id, Position(there))
    if charging or not unit.declared:
        world.set(unit.id, _FACINGS[world.truth.board.grid.facing(here, there)])
    if unit.gone_to_ground:
        world.set(unit.id, Visibility(False, unit.marked_by, unit.fired))
    if unit.ring:
        world.remove(unit.id, Ring)


def _leave_trail(world: World, unit: Row, route: Route) -> None:
    trail = None if unit.altitude else trail_of(world.truth, route)
    if trail is not None:
        world.set(unit.id, Trail(trail))


def _report(world: World, unit: Row, origin: Cell, route: Route, watchers: list[int]) -> None:
    """Tell each side of the cells that it saw the unit in, and no others."""
    before: int = unit.team | unit.seen
    sides: int
    differing: int = 0
    for sides in watchers:
        differing |= sides ^ before
    if not differing:
        if not world.quiet:
            world.emit(Moved(unit.id, origin, route), before)
        return
    versions, lost = [], []
    bit: int
    for side, bit in world.truth.bits.items():
        seen = tuple([route[place] for place in range(len(route)) if watchers[place] & bit])
        versions.append(Moved(unit.id, origin if before & bit else None, seen) if seen else None)
        if (seen or before & bit) and not watchers[len(route) - 1] & bit:
            lost.append((side, seen[len(seen) - 1] if seen else origin))
    if not world.quiet:
        world.emit_versions(Moved(unit.id, origin, route), versions)
    for side, cell in lost:
        lose_sight(world, unit, side, cell)


class MoveUnderWay:
    """A move made cell by cell. If nothing happens on the way, it is told as one event."""

    world: World
    unit: Row
    team: int
    origin: Cell  # of the part that has yet to be told
    unreported: list[Cell]
    watchers: list[int]

    def __init__(self, world: World, unit: Row) -> None:
        self.world, self.unit, self.team = world, unit, unit.team
        self.origin, self.unreported, self.watchers = unit.cell, [], []

    def make(self, route: Route, charging: bool, leaping: bool) -> str | None:
        """Go as far as the hooks and the terrain allow."""
        world, unit = self.world, self.unit
        outer, start, reason = world.moving, unit.cell, None
        covered: list[Cell] = []
        if outer is not None:
            outer.report()
        world.moving = self
        for cell in route:
            if not (leaping or self._way_is_open(cell)):
                reason = "bad_path"
                break
            self._enter(cell, charging, leaping)
            covered.append(cell)
            if world.entering(unit, cell) or not unit.hp or unit.at != cell or world.result():
                cut_short = len(covered) < len(route)
                reason = "dead" if not unit.hp else "interrupted" if cut_short else None
                break
        if unit.hp and covered and unit.at == covered[len(covered) - 1]:
            self._settle(start, covered)
        world.moving = outer
        self._report_cells()
        return reason

    def _way_is_open(self, cell: Cell) -> bool:
        truth, unit = self.world.truth, self.unit
        possible = Steps(truth.board, unit).cost(unit.cell, cell) >= 0
        return possible and not enemy_in_the_way(truth, unit, cell)

    def _enter(self, cell: Cell, charging: bool, leaping: bool) -> None:
        world, unit, truth = self.world, self.unit, self.world.truth
        here = unit.cell
        world.moving = None  # a door or a fence is no reason to stop and look
        if not leaping:
            open_door(world, unit, cell)
        for barrier in flattened(truth, unit, here, cell):
            destroy(world, barrier.site, barrier.terrain)
        world.moving = self
        if not self.unreported:
            self.origin = here
        self.watchers += truth.sight().glimpses(unit, (cell,), (1 << len(truth.bits)) - 1)
        self.unreported.append(cell)
        _step(world, unit, here, cell, charging)

    def _settle(self, start: Cell, covered: list[Cell]) -> None:
        """A move that stops in a friend's cell ends in the last free cell of its path."""
        world, unit = self.world, self.unit
        while covered and self._shared(covered[len(covered) - 1]):
            covered.pop()
        end = covered[len(covered) - 1] if covered else start
        if end != unit.cell:
            world.remove(unit.id, Position)
            end = nearest_free(world.truth, unit, end) or end
            if end in self.unreported:
                kept = self.unreported.index(end) + 1
                self.unreported, self.watchers = self.unreported[:kept], self.watchers[:kept]
            else:
                self._enter(end, False, True)
            world.set(unit.id, Position(end))
        if covered:
            _leave_trail(world, unit, tuple(covered))

    def _shared(self, cell: Cell) -> bool:
        return any([row is not self.unit for row in self.world.truth.troops.within(cell, 0)])

    def _report_cells(self) -> None:
        if self.unreported:
            route, watchers, self.unreported, self.watchers = (
                tuple(self.unreported),
                self.watchers,
                [],
                [],
            )
            moving, self.world.moving = self.world.moving, None
            _report(self.world, self.unit, self.origin, route, watchers)
            self.world.moving = moving

    def report(self, moved_from: dict[str, Cell] | None = None) -> None:
        """Report the move so far, and look round: something is about to happen to the mover."""
        world = self.world
        if self.unreported:
            checking, moving = world.checking, world.moving
            if checking:  # the house rule that is running may have moved somebody
                moved_from = origins(world.journal[world.first_checked :])
            world.checking, world.moving = False, None
            self._report_cells()
            survey(world, moved_from)
            world.checking, world.moving = checking, moving
