"""The geometry of the line: the cells and edges that the segment between two centres meets."""

from defilade.board.board import Board
from defilade.board.grid import Cell, Site

# What a line meets at one point: one way through or, at a corner, the two ways round.
Crossing = tuple[tuple[Site, ...], ...]


class Walk:
    """Walks the line a crossing at a time, in exact integers.

    A crossing is the cell (x, y) and, where the line runs through a corner or along an edge, its
    pair (x2, y2). `along / length` is how far along the line the point nearest that cell lies.
    It holds the state of its walk, so it is not to be shared between threads.
    """

    def __init__(self, board: Board) -> None:
        self.take(board)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.board,)

    def take(self, board: Board) -> None:
        """Walk on a board."""
        if board is None or board.grid is None:
            raise TypeError("a line needs a Board")
        self.board, self.hexes, self.width = board, board.grid.hexes, board.grid.width

    def start(self, ax: int, ay: int, bx: int, by: int) -> None:
        """Stand at the centre of one cell, heading for another."""
        self.at_along, self.along, self.paired, self.grazed = 0, 0, False, False
        self.end_x, self.end_y = bx, by
        if self.hexes:
            self.start_on_hexes(ax, ay, bx, by)
            return
        self.x, self.y = self.at_x, self.at_y = ax, ay
        self.run, self.rise = abs(bx - ax), abs(by - ay)
        self.dx, self.dy = (1 if bx > ax else -1), (1 if by > ay else -1)
        self.error = self.run - self.rise
        self.length = self.run * self.run + self.rise * self.rise

    def start_on_hexes(self, ax: int, ay: int, bx: int, by: int) -> None:
        """Pick the step u nearest the line's heading, and the steps to its left and right."""
        self.x, self.y = ax, ay
        self.at_x, self.at_y = 2 * ax + (ay & 1), ay  # in half widths across
        self.dx, self.dy = 2 * bx + (by & 1) - self.at_x, by - ay
        self.length = self.dx * self.dx + 3 * self.dy * self.dy
        self.error = 0
        if abs(self.dx) >= 3 * abs(self.dy):
            self.ux, self.uy = (2 if self.dx > 0 else -2), 0
        else:
            self.ux, self.uy = (1 if self.dx > 0 else -1), (1 if self.dy > 0 else -1)
        self.lx, self.ly = (self.ux + 3 * self.uy) >> 1, (self.uy - self.ux) >> 1
        self.rx, self.ry = self.ux - self.lx, self.uy - self.ly

    def advance(self) -> bool:
        """Go to the next crossing. False on arriving at the far cell."""
        if self.hexes:
            self.advance_on_hexes()
        else:
            self.advance_on_squares()
        return self.paired or self.x != self.end_x or self.y != self.end_y

    def advance_to(self, table: bytes) -> bool:
        """`advance`, but it may pass over level cells whose terrain is 0 in a table: most are."""
        page = min(self.y, self.end_y) * self.width >> 16
        if self.hexes or self.paired or (max(self.y, self.end_y) + 1) * self.width - 1 >> 16 > page:
            return self.advance()
        kinds, ground, error = self.board.kind_in[page], self.board.ground_in[page], self.error
        place = self.y * self.width + self.x - (page << 16)
        end = self.end_y * self.width + self.end_x - (page << 16)
        right, below, rise, run = self.dx, self.dy * self.width, 2 * self.rise, 2 * self.run
        across = steps = 0
        while True:
            if error:
                sideways = -error >> 63  # all ones or none: a branch here is often mispredicted
                place += below + (sideways & right - below)
                error += run - (sideways & run + rise)
                across, steps = across - sideways, steps + 1
            elif (ground[place + right] | table[kinds[place + right]]) and (
                ground[place + below] | table[kinds[place + below]]
            ):
                self.skip(across, steps - across, 0)
                return self.advance()
            else:  # a pair matters only if both of its cells do
                place, error, across, steps = (
                    place + right + below,
                    run - rise,
                    across + 1,
                    steps + 2,
                )
            if ground[place] | table[kinds[place]] or place == end:
                self.skip(across, steps - across, error)
                return place != end

    def skip(self, across: int, down: int, error: int) -> None:
        """Go to the square that is some columns and rows further along the line."""
        self.x = self.at_x = self.at_x + across * self.dx
        self.y = self.at_y = self.at_y + down * self.dy
        self.along = self.at_along = self.at_along + across * self.run + down * self.rise
        self.error = error

    def advance_on_squares(self) -> None:
        """`error` is positive when the line meets the next column before the next row."""
        self.paired = self.error == 0 and self.x == self.at_x and self.y == self.at_y
        if self.paired:
            self.x, self.along = self.at_x + self.dx, self.at_along + self.run
            self.x2, self.y2 = self.at_x, self.at_y + self.dy
            self.along2 = self.at_along + self.rise
            return
        across, down = self.error >= 0, self.error <= 0
        self.at_x += self.dx * across
        self.at_y += self.dy * down
        self.at_along += self.run * across + self.rise * down
        self.error += 2 * (self.run * down - self.rise * across)
        self.x, self.y, self.along = self.at_x, self.at_y, self.at_along

    def advance_on_hexes(self) -> None:
        """`error` is how far right of the line the hex's centre lies; its corners pick the exit."""
        ahead = self.dx * self.uy - self.dy * self.ux
        left = self.dx * self.ly - self.dy * self.lx
        right = ahead - left
        left_corner, right_corner = 3 * self.error + ahead + left, 3 * self.error + ahead + right
        on_edge = self.error == 0 and (left_corner == 0 or right_corner == 0)
        if left_corner > 0 or (on_edge and left_corner == 0):
            sx, sy = self.lx, self.ly
        elif right_corner < 0 or on_edge:
            sx, sy = self.rx, self.ry
        else:
            sx, sy = self.ux, self.uy
        self.grazed = not on_edge and (left_corner == 0 or right_corner == 0)
        if self.grazed:
            gx, gy = (self.lx, self.ly) if left_corner == 0 else (self.rx, self.ry)
            self.x2, self.y2 = (self.at_x + gx) >> 1, self.at_y + gy
            self.along2 = self.at_along + self.dx * gx + 3 * self.dy * gy
        self.paired = on_edge and self.x == self.at_x >> 1 and self.y == self.at_y
        if self.paired:
            self.x, self.y = (self.at_x + sx) >> 1, self.at_y + sy
            self.x2, self.y2 = (self.at_x + self.ux) >> 1, self.at_y + self.uy
            self.along = self.along2 = self.at_along + self.dx * sx + 3 * self.dy * sy
            # Off the board is no gap: where one of the pair is not there, the other counts alone.
            if not self.on_board(self.x, self.y):
                self.x, self.y, self.paired = self.x2, self.y2, False
            elif not self.on_board(self.x2, self.y2):
                self.paired = False
        elif on_edge:
            self.step_on_hexes(sx + self.ux, sy + self.uy)
        else:
            self.step_on_hexes(sx, sy)

    def step_on_hexes(self, sx: int, sy: int) -> None:
        """Move into another hex."""
        self.at_x += sx
        self.at_y += sy
        self.at_along += self.dx * sx + 3 * self.dy * sy
        self.error += self.dx * sy - self.dy * sx
        self.x, self.y, self.along = self.at_x >> 1, self.at_y, self.at_along

    def on_board(self, x: int, y: int) -> bool:
        """A line along the jagged edge of a hex board touches hexes that are not there."""
        return 0 <= x < self.width and 0 <= y < self.board.grid.height

    def stride(self) -> bool:
        """Go from one cell to the next that the line enters. False if that is the far cell.

        It came from (x0, y0), through `corners` ways round: by (x1, y1) and by (x2, y2). With one,
        it only grazed a hex's corner, and the other way is straight across.
        """
        self.x0, self.y0, self.along0 = self.x, self.y, self.along
        going = self.advance()
        self.corners = 2 if self.paired else self.grazed and self.on_board(self.x2, self.y2)
        if self.paired:
            self.x1, self.y1, self.along1 = self.x, self.y, self.along
            going = self.advance()
        return going

    def check(self, a: Cell, b: Cell) -> int:
        """Refuse cells that are off the board. 1 if the two are the same cell."""
        if self.board is None:
            raise TypeError("a line needs a Board")
        return self.board.grid.index(a) == self.board.grid.index(b)

    def crossings(self, a: Cell, b: Cell, beyond: int = -1) -> list[tuple[Cell, ...]]:
        """The cells and pairs between two cells, in order.

        With `beyond`, the far cell too, and those that the line goes on to within that range of it.
        """
        found: list[tuple[Cell, ...]] = []
        if self.check(a, b):
            return found
        grid = self.board.grid
        bx, by = b
        self.start(a[0], a[1], bx, by)
        passed = False
        while True:
            passed |= not self.advance()
            if self.paired:
                if self.on_board(self.x, self.y) and self.on_board(self.x2, self.y2):
                    found.append((grid.cell(self.x, self.y), grid.cell(self.x2, self.y2)))
            elif passed and (beyond < 0 or not grid.spans(self.x, self.y, bx, by, beyond)):
                return found
            elif self.on_board(self.x, self.y):
                found.append((grid.cell(self.x, self.y),))
            elif passed:
                return found

    def ways(self, a: Cell, b: Cell, beyond: int = -1) -> list[Crossing]:
        """`crossings`, each as its ways through, with the edges on them that hold something."""
        found: list[Crossing] = []
        if not self.board.has_edges:
            for cells in self.crossings(a, b, beyond):
                found.append((cells,) if len(cells) == 1 else (cells[:1], cells[1:]))
            return found
        if self.check(a, b):
            return found
        grid, (bx, by), passed = self.board.grid, b, False
        self.start(a[0], a[1], bx, by)
        while True:
            going = self.stride()
            if not self.on_board(self.x, self.y):
                return found
            direct = () if self.corners == 2 else self.held(self.x0, self.y0, self.x, self.y)
            if self.corners == 2:
                found.append((self.way_by(self.x1, self.y1), self.way_by(self.x2, self.y2)))
            elif direct:
                found.append((direct, self.way_by(self.x2, self.y2)) if self.corners else (direct,))
            passed = passed or not going
            if passed and (beyond < 0 or not grid.spans(self.x, self.y, bx, by, beyond)):
                return found
            found.append(((grid.cell(self.x, self.y),),))

    def held(self, ax: int, ay: int, bx: int, by: int) -> tuple[Site, ...]:
        """The edge between two cells, if it holds something."""
        if self.board.edge(ax, ay, bx, by) < 0:
            return ()
        return (self.board.grid.edge((ax, ay), (bx, by)),)

    def way_by(self, x: int, y: int) -> tuple[Site, ...]:
        """One way round the corner of the last stride."""
        first, second = self.held(self.x0, self.y0, x, y), self.held(x, y, self.x, self.y)
        return (*first, self.board.grid.cell(x, y), *second)
