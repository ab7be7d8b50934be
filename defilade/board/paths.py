# cython: cdivision=True
"""Cheapest paths: Dijkstra's search, or A* toward a goal, on a ring of buckets."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.native import blank_tuple, fill, ints, take_spare, zeros
from defilade.board.troops import Piece, Troops

MAX_BUDGET = 1 << 30
CLOSED = MAX_BUDGET + 2  # more points than any step could leave
PASSED, BARRED = 1, 2
_INTS = array("i")
ROOMY = 4096  # a table no longer than this is kept for the next way
_IDLE: list["Search"] = []


class Steps:
    """What single steps cost one piece."""

    def __init__(self, board: Board, mover: Piece) -> None:
        self.prepare(board, mover)

    def prepare(self, board: Board, mover: Piece) -> None:
        """The body of `__init__`, as a method so that its arguments are typed."""
        if board is None or board.grid is None or mover is None:
            raise TypeError("steps need a Board and a Piece")
        self.board, self.width, self.hexes = board, board.grid.width, board.grid.hexes
        self.vehicle, self.altitude = mover.vehicle, mover.altitude
        self.costs = board.costs
        if mover.vehicle or mover.altitude:
            self.table = board.costs_for(mover.vehicle, mover.altitude)
            self.costs = self.table

    def cost_in(self, place: int) -> int:
        """The cost of the terrain at a place in the board's arrays."""
        return self.costs[self.board.kind_in[place >> 16][place & 65535]]

    def price(self, x: int, y: int, dx: int, dy: int) -> int:
        """The cost of a step from a cell, or 0 if terrain forbids it."""
        here = y * self.width + x
        there, ground = here + dy * self.width + dx, self.board.ground_in
        cost = self.cost_in(there)
        climb = ground[there >> 16][there & 65535] - ground[here >> 16][here & 65535]
        if cost == 0 or abs(climb) > self.board.max_climb + self.altitude:
            return 0
        slanting = dx != 0 and dy != 0 and not self.hexes
        if slanting and not (self.cost_in(here + dx) and self.cost_in(there - dx)):
            return 0
        if self.board.has_edges:
            cost = self.with_edges(cost, x, y, dx, dy, slanting)
        cost *= self.board.diagonal if slanting else self.board.straight
        return cost + self.board.climb * climb if climb > 0 and cost and not self.altitude else cost

    def with_edges(self, cost: int, x: int, y: int, dx: int, dy: int, slanting: bool) -> int:
        """A step's cost with the edges that it crosses."""
        toll = self.round_corner(x, y, dx, dy) if slanting else self.toll(x, y, dx, dy, True)
        return max(cost, toll) if toll else 0

    def toll(self, x: int, y: int, dx: int, dy: int, opening: bool) -> int:
        """The cost of what is on an edge, or 0 if it stops a step. A move opens a door."""
        kind = self.board.edge(x, y, x + dx, y + dy)
        if kind < 0:
            return 1
        opens = opening and self.board.doors[kind] and not self.vehicle
        return self.costs[kind] or opens

    def round_corner(self, x: int, y: int, dx: int, dy: int) -> int:
        """No diagonal passes the end of an impassable edge. It pays for the cheaper way round."""
        first, second = self.toll(x, y, dx, 0, False), self.toll(x + dx, y, 0, dy, False)
        third, fourth = self.toll(x, y, 0, dy, False), self.toll(x, y + dy, dx, 0, False)
        if min(first, second, third, fourth) == 0:
            return 0
        return min(max(first, second), max(third, fourth))

    def fits(self, cell: Cell) -> bool:
        """Whether the piece may stand in a cell."""
        return self.cost_in(self.board.grid.index(cell)) > 0

    def cost(self, a: Cell, b: Cell) -> int:
        """The move points for one step, or -1 if it is not a step that can be taken."""
        grid, (x, y), (to_x, to_y) = self.board.grid, a, b
        if grid.place(x, y) == grid.place(to_x, to_y) or not grid.spans(x, y, to_x, to_y, 1):
            return -1
        return self.price(x, y, to_x - x, to_y - y) or -1


class Search:
    """The cheapest ways from a unit's cell, for up to `budget` move points.

    With a `goal`, only the way there is worked out. The first step may not enter a `barred` cell.

    Only the window that the budget can reach is searched. `work` holds five tables with an entry
    for each node of that window: the points left on reaching it, plus one (0: not reached), the
    next and the previous node in its bucket, its parent, and its marks. The heads of the buckets
    follow. The window's rim is CLOSED, as enemies' cells are, so no step needs a check of its
    bounds, and node 0 can mean none.
    """

    def __init__(
        self,
        board: Board,
        troops: Troops,
        mover: Piece,
        budget: int,
        goal: Cell | None = None,
        barred: tuple[Cell, ...] = (),
    ) -> None:
        self.steps, self.table = Steps.__new__(Steps), _INTS
        self.run(board, troops, mover, budget, goal, barred)

    def run(
        self,
        board: Board,
        troops: Troops,
        mover: Piece,
        budget: int,
        goal: Cell | None,
        barred: tuple[Cell, ...],
    ) -> None:
        """Search, in place of any earlier search."""
        if troops is None:
            raise TypeError("a search needs Troops")
        self.board, self.budget = board, budget
        self.steps.prepare(board, mover)
        self.aimed = goal is not None
        self.goal_x = self.goal_y = 0
        if goal is not None:
            self.board.grid.index(goal)
            self.goal_x, self.goal_y = goal
        self.lay_out(troops, mover)
        for x, y in barred:
            self.work[self.marks + self.node(x, y)] |= BARRED
        self.flood()

    def lay_out(self, troops: Troops, mover: Piece) -> int:
        """Set the window and its tables, and mark the cells that units hold."""
        grid = self.board.grid
        grid.place(mover.x, mover.y)
        if not grid.matches(troops.grid) or not mover.placed or not 0 <= self.budget <= MAX_BUDGET:
            raise ValueError("a search needs a unit on this board and a budget in range")
        self.hexes, self.width = grid.hexes, grid.width
        self.straight = self.board.straight
        self.slant = self.straight if self.hexes else self.board.diagonal
        self.start_x, self.start_y = mover.x, mover.y
        radius = self.frame(self.budget // self.straight)
        size = self.columns * self.rows
        self.links, self.backlinks, self.parents = size, 2 * size, 3 * size
        self.marks, self.heads = 4 * size, 5 * size
        self.ring = 1
        while self.ring <= self.board.dearest + self.board.diagonal:
            self.ring *= 2
        self.table = zeros(self.table, self.heads + self.ring)
        self.work = ints(self.table)
        for node in range(self.columns):
            self.work[node] = self.work[size - 1 - node] = CLOSED
        for row in range(1, self.rows):
            self.work[row * self.columns - 1] = self.work[row * self.columns] = CLOSED
        for piece in troops.near(self.left + self.columns // 2, self.top + self.rows // 2, radius):
            if piece.altitude or mover.altitude or piece.team == mover.team:
                self.work[self.marks + self.node(piece.x, piece.y)] = PASSED
            else:
                self.work[self.node(piece.x, piece.y)] = CLOSED
        return 0

    def frame(self, steps: int) -> int:
        """Set the window to the cells that a way of so many steps can enter. Gives its radius."""
        x, y = self.start_x, self.start_y
        to_x, to_y, spare = x, y, steps
        if self.aimed and max(abs(self.goal_x - x), abs(self.goal_y - y)) <= steps:
            to_x, to_y, spare = self.goal_x, self.goal_y, 0  # a step aside must be taken back
        across = spare or (steps - abs(to_x - x)) // 2
        down = spare or (steps - abs(to_y - y)) // 2
        self.left, self.top = max(0, min(x, to_x) - across) - 1, max(0, min(y, to_y) - down) - 1
        self.columns = min(self.width - 1, max(x, to_x) + across) - self.left + 2
        self.rows = min(self.board.grid.height - 1, max(y, to_y) + down) - self.top + 2
        return max(self.columns, self.rows) // 2

    def node(self, x: int, y: int) -> int:
        """The node of a cell, or 0 outside the window."""
        x -= self.left
        y -= self.top
        return y * self.columns + x if 0 <= x < self.columns and 0 <= y < self.rows else 0

    def estimate(self, x: int, y: int) -> int:
        """The least that the rest of the way could cost."""
        if not self.aimed:
            return 0
        if self.hexes:
            return self.straight * self.board.grid.hex_steps(x, y, self.goal_x, self.goal_y)
        across, down = abs(x - self.goal_x), abs(y - self.goal_y)
        return self.slant * min(across, down) + self.straight * abs(across - down)

    def push(self, node: int, slack: int) -> None:
        """Put a node at the front of the bucket of those that could end with `slack` points."""
        head = self.heads + (slack & (self.ring - 1))
        following = self.work[head]
        self.work[self.links + node] = following
        self.work[self.backlinks + node] = head - self.links
        self.work[self.backlinks + following] = self.work[head] = node
        self.waiting += 1

    def unlink(self, node: int) -> None:
        """Take a node out of its bucket. The first one's previous "node" stands for the head."""
        previous, following = self.work[self.backlinks + node], self.work[self.links + node]
        self.work[self.links + previous] = following
        self.work[self.backlinks + following] = previous
        self.waiting -= 1

    def offer(self, node: int, points: int, x: int, y: int, dx: int, dy: int) -> None:
        """Try one step from a node, which is the cell (x, y) and was reached with some points."""
        other = node + dy * self.columns + dx
        known = self.work[other]
        if points - (self.slant if dx and dy else self.straight) <= known:  # as for most steps
            return
        price, rest = self.steps.price(x, y, dx, dy), self.estimate(x + dx, y + dy)
        left = points - price
        if price == 0 or left <= known or left <= rest:
            return
        if points > self.budget and self.work[self.marks + other] & BARRED:
            return
        if known:
            self.unlink(other)
        self.work[other] = left
        self.work[self.parents + other] = node
        self.push(other, left - rest)

    def expand(self, node: int) -> None:
        """Try every step from a node. The last ones tried are the first followed."""
        points = self.work[node]
        if points <= self.straight:
            return
        row = node // self.columns
        x, y = self.left + node - row * self.columns, self.top + row
        self.offer(node, points, x, y, 1, 0)
        self.offer(node, points, x, y, -1, 0)
        self.offer(node, points, x, y, 0, 1)
        self.offer(node, points, x, y, 0, -1)
        if not self.hexes or y & 1:
            self.offer(node, points, x, y, 1, 1)
            self.offer(node, points, x, y, 1, -1)
        if not self.hexes or not y & 1:
            self.offer(node, points, x, y, -1, 1)
            self.offer(node, points, x, y, -1, -1)

    def flood(self) -> None:
        """Settle nodes, cheapest first, until the goal or the budget is reached."""
        goal = self.node(self.goal_x, self.goal_y) if self.aimed else 0
        node = self.node(self.start_x, self.start_y)
        slack = self.budget + 1 - self.estimate(self.start_x, self.start_y)
        self.waiting = self.settled = 0
        self.work[node] = self.budget + 1
        self.push(node, slack)
        while self.waiting:
            node = self.work[self.heads + (slack & (self.ring - 1))]
            if node == 0:
                slack -= 1
            elif node == goal:
                break
            else:
                self.settled += 1
                self.unlink(node)
                self.expand(node)

    def destinations(self) -> tuple[Cell, ...]:
        """The free cells that were reached, in reading order."""
        grid, shared, found = self.board.grid, self.board.grid.cells, 0
        cells: list[Cell] = [(0, 0)] * (self.settled + self.waiting)
        for row in range(1, self.rows - 1):
            for column in range(1, self.columns - 1):
                node = row * self.columns + column
                if 0 < self.work[node] < CLOSED and not self.work[self.marks + node] & PASSED:
                    x, y = self.left + column, self.top + row
                    cell = shared[y * self.width + x]
                    cells[found] = grid.cell(x, y) if cell is None else cell
                    found += 1
        del cells[found:]
        return tuple(cells)

    def cost(self, cell: Cell) -> int:
        """The move points that it takes to enter a cell, or -1 if it was not reached."""
        x, y = cell
        points = self.work[self.node(x, y)]
        return self.budget + 1 - points if 0 < points < CLOSED else -1

    def path(self, cell: Cell) -> tuple[Cell, ...]:
        """The cells entered on the way to one that was reached."""
        x, y = cell
        node = end = self.node(x, y)
        length = 0
        while 0 < self.work[node] <= self.budget:
            node, length = self.work[self.parents + node], length + 1
        cells, node, grid = blank_tuple(length), end, self.board.grid
        for place in range(length - 1, -1, -1):
            row = node // self.columns
            fill(cells, place, grid.cell(self.left + node - row * self.columns, self.top + row))
            node = self.work[self.parents + node]
        return tuple(cells)


def way_to(
    board: Board, troops: Troops, mover: Piece, budget: int, goal: Cell, barred: tuple[Cell, ...]
) -> tuple[Cell, ...]:
    """What a Search's `path` gives, but quicker, as it uses an earlier search's table again."""
    search: Search | None = take_spare(_IDLE)
    if search is None:
        search = Search(board, troops, mover, budget, goal, barred)
    else:
        search.run(board, troops, mover, budget, goal, barred)
    found = search.path(goal)
    if search.heads < ROOMY:
        _IDLE.append(search)
    return found
