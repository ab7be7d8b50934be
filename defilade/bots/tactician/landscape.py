# cython: auto_pickle=False, nonecheck=False, cdivision=True, wraparound=False
"""Quick questions about the terrain, for sifting many cells."""

from functools import lru_cache
from typing import Any

from defilade.board import reach
from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.line import Shelter
from defilade.board.native import sqrt
from defilade.board.paths import Search
from defilade.board.sight import Sight
from defilade.board.troops import Piece, Troops
from defilade.bots.tactician.cover import FIRING, leak, leaks
from defilade.bots.tactician.fighter import Fighter
from defilade.rules.battlefield import Battlefield

_FARTHEST_WALK = 300  # move points; beyond them a walk is taken to be straight
_WALKS_KEPT = 16
_ASIDE = 0.35  # how far from a goal its waypoint may be, as a share of the way there


def _through(concealment: int) -> float:
    return max(0.05, 1 - concealment / 100.0)


def _flood(board: Board, goal: Cell, vehicle: bool, altitude: int, points: int) -> Search:
    """Ways are searched from the goal, so that one search serves many cells."""
    walker = Piece("walker")
    walker.x, walker.y = goal
    walker.placed, walker.vehicle, walker.altitude = True, vehicle, altitude
    return Search(board, Troops(board.grid), walker, points)


# Every game on a map, and every rollout of one, asks for the same ways to its objectives.
_shared_flood = lru_cache(maxsize=_WALKS_KEPT)(_flood)


class Landscape:
    """The board as a side knows it, with the walks that have been worked out on it.

    A `place` is a cell's index in the board's arrays.
    """

    def __init__(self, field: Battlefield, board: Board) -> None:
        rules = field.rules
        self.field, self.grid, self.nobody = field, board.grid, Troops(board.grid)
        self.conceals, self.heights = rules.concealment_roll, rules.elevation_bonus
        self.leaks, self.hill_leak = leaks(rules, field.terrain), leak(rules, field.hill, FIRING)
        self.footing = self.leaks[FIRING]  # what a unit stands in is half cover at most
        self.concealments = bytes([kind.concealment for kind in field.terrain])
        self.objects = bytes([kind.is_object for kind in field.terrain])
        self.watcher, self.lurker = Piece("watcher", 1), Piece("lurker", 2)
        self.watcher.placed = self.lurker.placed = self.lurker.gone_to_ground = True
        self.walks: dict[tuple[Cell, bool, int], tuple[Search, int, Board]] = {}
        self.take(board)

    def take(self, board: Board) -> None:
        """Go on with a newer board."""
        detection = self.field.detection
        self.board, self.kinds, self.levels = board, board.kinds, board.ground
        self.sight = Sight(board, self.nobody, detection)
        self.plain_sight = Sight(board, self.nobody, (0, *detection[1:]))  # nothing can hide
        self.shelters = bytearray(len(self.kinds))  # 0: not yet known, 1: no, 2: yes

    def apart(self, cell: Cell, other: Cell) -> float:
        """The distance between two cells, unrounded."""
        separation = self.grid.separation(cell, other)
        return separation if self.grid.hexes else sqrt(separation)

    def sees(
        self, x: int, y: int, tall: int, to_x: int, to_y: int, to_tall: int, lying: bool
    ) -> bool:
        """Whether a unit in one cell would see one that is standing, or lying still, in another."""
        watcher, lurker = self.watcher, self.lurker
        watcher.x, watcher.y, watcher.tall = x, y, tall
        lurker.x, lurker.y, lurker.tall = to_x, to_y, to_tall
        if lying:
            return self.sight.of(watcher, lurker) not in ("blocked", "hidden")
        return self.plain_sight.of(watcher, lurker) != "blocked"

    def share(self, origin: Cell, tall: int, cell: Cell, posture: int) -> float:
        """What a shot along an open line does to a unit in a posture. Open, level ground is 1."""
        line, place = self.sight.line, self.grid.index(cell)
        kind = self.kinds[place]
        share = self.footing[kind]
        if self.shelter_at(place):
            for crossing in line.shelters(origin, tall, cell):
                share = min(share, self.passes(crossing, self.leaks[posture]))
        if self.conceals:
            share *= _through(max(line.concealment(origin, tall, cell), self.concealments[kind]))
        return share * self.height_bonus(self.grid.index(origin), place)

    def underfoot(self, place: int) -> float:
        """The most that `share` can be on level ground: what the target's own cell lets by."""
        kind = self.kinds[place]
        share = self.footing[kind]
        return share * _through(self.concealments[kind]) if self.conceals else share

    def height_bonus(self, start: int, place: int) -> float:
        """What a shot from one place to another is multiplied by, for being downhill."""
        levels = self.levels[start] - self.levels[place] if self.heights else 0
        return 1 + min(6, levels) / 16.0 if levels > 0 else 1.0

    def passes(self, crossing: tuple[list[Shelter], ...], leaks: list[float]) -> float:
        """The share of a shot that gets by the weaker way through one crossing of its line."""
        most = 0.0
        for way in crossing:
            least = 1.0
            for site, counts, rise in way:
                if counts:
                    share = leaks[self.kind_of(site)]
                    least = min(least, share)
                if rise:
                    least = min(least, self.hill_leak)
            most = max(most, least)
        return most

    def kind_of(self, site: Any) -> int:
        """The kind of terrain in a cell, or on an edge that holds some."""
        if len(site) == 2:
            return self.board.kind_at(site)
        return self.board.kind_between(site[:2], site[2:]) or 0

    def sheltered(self, cell: Cell) -> bool:
        """Whether a cell holds an object, or is next to one, to an edge or to raised ground."""
        return self.shelter_at(self.grid.index(cell))

    def shelter_at(self, place: int) -> bool:
        """`sheltered`, for a place."""
        if not self.shelters[place]:
            self.shelters[place] = 1 + self.find_shelter(place)
        return self.shelters[place] == 2

    def find_shelter(self, place: int) -> bool:
        """`shelter_at`, worked out afresh."""
        grid, board = self.grid, self.board
        x, y = place % grid.width, place // grid.width
        for row in range(max(0, y - 1), min(grid.height, y + 2)):
            for column in range(max(0, x - 1), min(grid.width, x + 2)):
                other = row * grid.width + column
                found = self.objects[self.kinds[other]] or (self.levels[other] and other != place)
                if found and (not grid.hexes or grid.within((x, y), (column, row), 1)):
                    return True
                if board.has_edges and board.kind_between((x, y), (column, row)) is not None:
                    return True
        return False

    def ways(self, mover: Piece, points: int) -> Search:
        """The ways from where a piece stands, whoever may be in them."""
        return Search(self.board, self.nobody, mover, points)

    def waypoint(self, goal: Cell, unit: Fighter) -> Cell:
        """A goal, or a cell whose walks are known and that lies in much the same direction."""
        best, near = goal, self.field.rules.step_cost * self.apart(unit.cell, goal) * _ASIDE
        for key, (ways, _, _) in self.walks.items():
            if key[1:] == (unit.vehicle, unit.altitude) and 0 <= ways.cost(goal) < near:
                best, near = key[0], ways.cost(goal)
        return best

    def walks_to(self, goal: Cell, unit: Fighter, cells: list[Cell]) -> list[float]:
        """The steps to a goal from cells in a unit's reach. With no way, more than any."""
        key, rules = (goal, unit.vehicle, unit.altitude), self.field.rules
        margin, step = 2 * unit.speed * rules.points_per_speed, rules.step_cost
        straight = rules.diagonal_cost * self.apart(unit.cell, goal)
        ways, points, board = self.walks.get(key) or (None, 0, self.board)
        if board is not self.board and ways and not 0 <= ways.cost(unit.cell) <= straight:
            ways, points = None, 0  # a breach may have shortened a roundabout way
        while ways is None or (
            points < _FARTHEST_WALK and not 0 <= ways.cost(unit.cell) <= points - margin
        ):
            points = min(_FARTHEST_WALK, max(int(straight) + margin, 2 * points + 1))
            flood = _shared_flood if goal in self.field.objectives else _flood
            ways = flood(self.board, goal, unit.vehicle, unit.altitude, points)
            if len(self.walks) >= _WALKS_KEPT:
                del self.walks[next(iter(self.walks))]
            self.walks[key] = ways, points, self.board
        walks = []
        for cell in cells:
            cost: float = ways.cost(cell)
            if cost < 0:
                cost = points + step * self.apart(cell, goal)
            walks.append(cost / step)
        return walks

    def vantages(self, foe: Fighter, toward: Cell, points: int, more: int) -> list[Cell]:
        """The ends of a move ahead, to the left and to the right, and a spread of `more` cells."""
        cells = reach.destinations(self.board, self.nobody, foe, points, ())
        dx, dy = toward
        dx, dy = dx - foe.x, dy - foe.y
        found = [foe.cell, foe.cell, foe.cell]
        farthest = leftmost = rightmost = 0
        for cell in cells:
            x, y = cell
            ahead = dx * (x - foe.x) + dy * (y - foe.y)
            left = 3 * (dy * (x - foe.x) - dx * (y - foe.y))
            if ahead > farthest:
                found[0], farthest = cell, ahead
            if ahead + left > leftmost:
                found[1], leftmost = cell, ahead + left
            if ahead - left > rightmost:
                found[2], rightmost = cell, ahead - left
        if more:
            found += cells[:: 1 + len(cells) // more]
        return found
