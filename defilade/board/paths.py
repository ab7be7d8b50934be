# cython: cdivision=True
"""Cheapest paths: Dijkstra's search, or A* toward a goal, on a ring of buckets."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.troops import Troops

MAX_BUDGET = 1 << 30
CLOSED = MAX_BUDGET + 2  # more points than any step could leave
FRIEND, BARRED = 1, 2
_ZERO = array("i", [0])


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
        unit: str,
        budget: int,
        goal: Cell | None = None,
        barred: tuple[Cell, ...] = (),
    ) -> None:
        self.board, self.budget = board, budget
        self.aimed = goal is not None
        self.goal_x = self.goal_y = 0
        if goal is not None:
            self.board.grid.index(goal)
            self.goal_x, self.goal_y = goal
        self.lay_out(troops, unit)
        for x, y in barred:
            self.work[self.marks + self.node(x, y)] |= BARRED
        self.flood()

    def lay_out(self, troops: Troops, unit: str) -> int:
        """Set the window and its tables, and mark the cells that units hold."""
        grid, mover = self.board.grid, troops.pieces[unit]
        if troops.grid is not grid or not mover.placed or not 0 <= self.budget <= MAX_BUDGET:
            raise ValueError("a search needs a unit on this board and a budget in range")
        self.hexes, self.width = grid.hexes, grid.width
        self.straight = self.board.straight
        self.slant = self.straight if self.hexes else self.board.diagonal
        self.start_x, self.start_y = mover.x, mover.y
        radius = self.budget // self.straight
        self.left, self.top = max(0, mover.x - radius) - 1, max(0, mover.y - radius) - 1
        self.columns = min(grid.width - 1, mover.x + radius) - self.left + 2
        self.rows = min(grid.height - 1, mover.y + radius) - self.top + 2
        size = self.columns * self.rows
        self.links, self.backlinks, self.parents = size, 2 * size, 3 * size
        self.marks, self.heads = 4 * size, 5 * size
        self.ring = 1
        while self.ring <= self.board.dearest + self.board.diagonal:
            self.ring *= 2
        self.table = _ZERO * (self.heads + self.ring)
        self.work = memoryview(self.table)
        for node in range(self.columns):
            self.work[node] = self.work[size - 1 - node] = CLOSED
        for row in range(1, self.rows):
            self.work[row * self.columns - 1] = self.work[row * self.columns] = CLOSED
        for piece in troops.near(mover.x, mover.y, radius):
            if piece.side == mover.side:
                self.work[self.marks + self.node(piece.x, piece.y)] = FRIEND
            else:
                self.work[self.node(piece.x, piece.y)] = CLOSED
        return 0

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

    def cost_in(self, place: int) -> int:
        """The cost of the terrain at a place in the board's arrays."""
        return self.board.costs[self.board.kind_in[place]]

    def price(self, place: int, dx: int, dy: int) -> int:
        """The cost of a step from a place in the board's arrays, or 0 if terrain forbids it."""
        there = place + dy * self.width + dx
        cost = self.cost_in(there)
        climb = self.board.ground_in[there] - self.board.ground_in[place]
        if cost == 0 or abs(climb) > self.board.max_climb:
            return 0
        if dx == 0 or dy == 0:
            cost *= self.straight
        elif self.hexes or (self.cost_in(place + dx) and self.cost_in(there - dx)):
            cost *= self.slant
        else:
            return 0
        return cost + self.board.climb * climb if climb > 0 else cost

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
        price, rest = self.price(y * self.width + x, dx, dy), self.estimate(x + dx, y + dy)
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
                if 0 < self.work[node] < CLOSED and not self.work[self.marks + node] & FRIEND:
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
        node = self.node(x, y)
        cells = []
        while 0 < self.work[node] <= self.budget:
            row = node // self.columns
            cells.append(
                self.board.grid.cell(self.left + node - row * self.columns, self.top + row)
            )
            node = self.work[self.parents + node]
        cells.reverse()
        return tuple(cells)

    def step_cost(self, a: Cell, b: Cell) -> int:
        """The move points for one step, or -1 if it is not a step that can be taken."""
        grid = self.board.grid
        if grid.index(a) == grid.index(b) or not grid.within(a, b, 1):
            return -1
        return self.price(grid.index(a), b[0] - a[0], b[1] - a[1]) or -1
