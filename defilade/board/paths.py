"""Cheapest paths: Dijkstra's search, or A* toward a goal, on a ring of buckets."""

from array import array

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.troops import Troops

MAX_BUDGET = 1 << 30
_ZERO = array("i", [0])


class Search:
    """The cheapest ways from a unit's cell, for up to `budget` move points.

    With a `goal`, only the way there is worked out. The first step may not enter a `barred` cell.

    Only the window that the budget can reach is searched. `work` holds five tables with an entry
    for each node of that window: its cost plus one (0: not reached), the next and the previous
    node in its bucket, its parent, and its mark (1 a friend, 2 an enemy, 4 barred). The heads of
    the buckets follow. Nodes count from 1, so that 0 can mean none.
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
            self.work[self.marks + self.node(x, y)] |= 4
        self.flood()

    def lay_out(self, troops: Troops, unit: str) -> int:
        """Set the window and its tables, and mark the cells that units hold."""
        grid, mover = self.board.grid, troops.pieces[unit]
        if troops.grid is not grid or not mover.placed or not 0 <= self.budget <= MAX_BUDGET:
            raise ValueError("a search needs a unit on this board and a budget in range")
        self.hexes, self.width = grid.hexes, grid.width
        self.start_x, self.start_y = mover.x, mover.y
        radius = self.budget // self.board.straight
        self.left, self.top = max(0, mover.x - radius), max(0, mover.y - radius)
        self.columns = min(grid.width - 1, mover.x + radius) - self.left + 1
        self.rows = min(grid.height - 1, mover.y + radius) - self.top + 1
        size = self.columns * self.rows + 1
        self.links, self.backlinks, self.parents = size, 2 * size, 3 * size
        self.marks, self.heads = 4 * size, 5 * size
        self.ring = 1
        while self.ring <= self.board.dearest + self.board.diagonal:
            self.ring *= 2
        self.work = _ZERO * (self.heads + self.ring)
        for piece in troops.near(mover.x, mover.y, radius):
            self.work[self.marks + self.node(piece.x, piece.y)] = 1 + (piece.side != mover.side)
        return 0

    def node(self, x: int, y: int) -> int:
        """The node of a cell, or 0 outside the window."""
        x -= self.left
        y -= self.top
        return y * self.columns + x + 1 if 0 <= x < self.columns and 0 <= y < self.rows else 0

    def estimate(self, x: int, y: int) -> int:
        """The least that the rest of the way could cost."""
        if not self.aimed:
            return 0
        if self.hexes:
            return self.board.straight * self.board.grid.hex_steps(x, y, self.goal_x, self.goal_y)
        across, down = abs(x - self.goal_x), abs(y - self.goal_y)
        return self.board.diagonal * min(across, down) + self.board.straight * abs(across - down)

    def price(self, x: int, y: int, nx: int, ny: int) -> int:
        """The cost of a step to a neighbouring cell, or 0 if terrain forbids it."""
        index = ny * self.width + nx
        cost = self.board.costs[self.board.kinds[index]]
        climb = self.board.ground[index] - self.board.ground[y * self.width + x]
        if cost == 0 or abs(climb) > self.board.max_climb:
            return 0
        base = self.board.straight
        if x != nx and y != ny and not self.hexes:
            base = self.board.diagonal
            if not (
                self.board.costs[self.board.kinds[y * self.width + nx]]
                and self.board.costs[self.board.kinds[ny * self.width + x]]
            ):
                return 0
        return base * cost + self.board.climb * max(0, climb)

    def push(self, node: int, bucket: int) -> None:
        """Put a node at the front of a bucket."""
        head = self.heads + (bucket & (self.ring - 1))
        following = self.work[head]
        self.work[self.links + node] = following
        self.work[self.backlinks + node] = 0
        self.work[self.backlinks + following] = node
        self.work[head] = node
        self.waiting += 1

    def unlink(self, node: int, bucket: int) -> None:
        """Take a node out of its bucket."""
        previous, following = self.work[self.backlinks + node], self.work[self.links + node]
        if previous:
            self.work[self.links + previous] = following
        else:
            self.work[self.heads + (bucket & (self.ring - 1))] = following
        self.work[self.backlinks + following] = previous
        self.waiting -= 1

    def offer(self, node: int, spent: int, x: int, y: int, dx: int, dy: int) -> None:
        """Try a step, unless it leads to a node that it cannot reach more cheaply, as most do."""
        other = self.node(x + dx, y + dy)
        least = self.board.diagonal if dx and dy and not self.hexes else self.board.straight
        if other and spent + least <= self.budget and not 0 < self.work[other] <= spent + least + 1:
            self.relax(node, other, spent, x, y, x + dx, y + dy)

    def relax(self, node: int, other: int, spent: int, x: int, y: int, nx: int, ny: int) -> None:
        """Try the step from one node to another, which is the cell (nx, ny)."""
        known = self.work[other]
        mark = self.work[self.marks + other]
        price = 0 if mark & 2 or (mark & 4 and spent == 0) else self.price(x, y, nx, ny)
        cost, rest = spent + price, self.estimate(nx, ny)
        if price == 0 or cost + rest > self.budget or 0 < known <= cost + 1:
            return
        if known:
            self.unlink(other, known - 1 + rest)
        self.work[other] = cost + 1
        self.work[self.parents + other] = node
        self.push(other, cost + rest)

    def expand(self, node: int) -> None:
        """Try every step from a node. The last ones tried are the first followed."""
        row = (node - 1) // self.columns
        x, y = self.left + node - 1 - row * self.columns, self.top + row
        spent = self.work[node] - 1
        if spent + self.board.straight > self.budget:
            return
        self.offer(node, spent, x, y, 1, 0)
        self.offer(node, spent, x, y, -1, 0)
        self.offer(node, spent, x, y, 0, 1)
        self.offer(node, spent, x, y, 0, -1)
        if not self.hexes or y & 1:
            self.offer(node, spent, x, y, 1, 1)
            self.offer(node, spent, x, y, 1, -1)
        if not self.hexes or not y & 1:
            self.offer(node, spent, x, y, -1, 1)
            self.offer(node, spent, x, y, -1, -1)

    def flood(self) -> None:
        """Settle nodes, cheapest first, until the goal or the budget is reached."""
        goal = self.node(self.goal_x, self.goal_y) if self.aimed else 0
        node = self.node(self.start_x, self.start_y)
        bucket = self.estimate(self.start_x, self.start_y)
        self.waiting = 0
        self.work[node] = 1
        self.push(node, bucket)
        while self.waiting:
            node = self.work[self.heads + (bucket & (self.ring - 1))]
            if node == 0:
                bucket += 1
            elif node == goal:
                return
            else:
                self.unlink(node, bucket)
                self.expand(node)

    def destinations(self) -> tuple[Cell, ...]:
        """The free cells that were reached, in reading order."""
        cells = []
        node = 0
        for row in range(self.top, self.top + self.rows):
            for column in range(self.left, self.left + self.columns):
                node += 1
                if self.work[node] and not self.work[self.marks + node] & 3:
                    cells.append(self.board.grid.cell(column, row))
        return tuple(cells)

    def cost(self, cell: Cell) -> int:
        """The move points that it takes to enter a cell, or -1 if it was not reached."""
        x, y = cell
        return self.work[self.node(x, y)] - 1

    def path(self, cell: Cell) -> tuple[Cell, ...]:
        """The cells entered on the way to one that was reached."""
        cells = []
        node = self.node(cell[0], cell[1])
        while self.work[node] > 1:
            row = (node - 1) // self.columns
            column = node - 1 - row * self.columns
            cells.append(self.board.grid.cell(self.left + column, self.top + row))
            node = self.work[self.parents + node]
        cells.reverse()
        return tuple(cells)

    def step_cost(self, a: Cell, b: Cell) -> int:
        """The move points for one step, or -1 if it is not a step that can be taken."""
        grid = self.board.grid
        if grid.index(a) == grid.index(b) or not grid.within(a, b, 1):
            return -1
        return self.price(a[0], a[1], b[0], b[1]) or -1
