"""The one line that sight, cover and blasts share: what blocks it, and what intervenes."""

from defilade.board.grid import Cell, Site
from defilade.board.walk import Walk

Shelter = tuple[Site, bool, int]  # whether its terrain counts, and the levels of ground that do


class Line(Walk):
    """A walk between two heights. `b_low` is how far above the ground a target's feet are."""

    def aim(self, ax: int, ay: int, a_tall: int, bx: int, by: int, b_tall: int) -> None:
        """Start a line whose ends are some levels above the ground."""
        self.start(ax, ay, bx, by)
        self.start_x, self.start_y = ax, ay
        self.near_top, self.far_top = self.level(ax, ay) + a_tall, self.level(bx, by) + b_tall

    def kind(self, x: int, y: int) -> int:
        """The kind of terrain in a cell."""
        index = y * self.width + x
        return self.board.kind_in[index >> 16][index & 65535]

    def level(self, x: int, y: int) -> int:
        """The height of a cell's ground."""
        index = y * self.width + x
        return self.board.ground_in[index >> 16][index & 65535]

    def excess(self, top: int, along: int) -> int:
        """Positive when a height is above the line, and zero when it just reaches it."""
        return (top - self.near_top) * self.length - (self.far_top - self.near_top) * along

    def blocks(self, x: int, y: int, along: int) -> bool:
        """Whether a cell's ground and sight-blocking terrain reach the line."""
        top = self.level(x, y) + self.board.walls[self.kind(x, y)]
        return top > 0 and self.excess(top, along) >= 0

    def blocked(self, ax: int, ay: int, a_tall: int, bx: int, by: int, b_tall: int) -> bool:
        """`is_open`, reversed and for unpacked cells."""
        if ax == bx and ay == by:
            return False
        self.aim(ax, ay, a_tall, bx, by, b_tall)
        if self.board.has_edges:
            return self.worst_with_edges(self.board.walls, True, True) > 0
        while self.advance_to(self.board.walls):
            if self.blocks(self.x, self.y, self.along) and (
                not self.paired or self.blocks(self.x2, self.y2, self.along2)
            ):
                return True
        return False

    def intervening(self, table: bytes, x: int, y: int, along: int) -> int:
        """The table's value for a cell's terrain if its top is above the line, else 0."""
        kind = self.kind(x, y)
        if table[kind] == 0:
            return 0
        above = self.excess(self.level(x, y) + self.board.heights[kind], along) > 0
        return table[kind] if above else 0

    def worst(
        self, table: bytes, ax: int, ay: int, a_tall: int, bx: int, by: int, b_low: int
    ) -> int:
        """The table's greatest value for the terrain that intervenes between two cells."""
        if ax == bx and ay == by:
            return 0
        self.aim(ax, ay, a_tall, bx, by, b_low)
        if self.board.has_edges:
            return self.worst_with_edges(table, False, True)
        worst = 0
        while self.advance_to(table):
            value = self.intervening(table, self.x, self.y, self.along)
            if value > worst and self.paired:
                value = min(value, self.intervening(table, self.x2, self.y2, self.along2))
            worst = max(worst, value)
        return worst

    def worst_with_edges(self, table: bytes, blocking: bool, last_edges: bool) -> int:
        """`worst`, or with `blocking` whether anything blocks, on a board that has edges."""
        self.table, self.blocking, worst, going = table, blocking, 0, True
        while going and not (blocking and worst):
            going = self.stride()
            own = self.x0 == self.start_x and self.y0 == self.start_y
            # Nobody is hindered by the window that they shoot from.
            self.counts_edges = (blocking or not own) if going else last_edges
            if self.corners == 2:
                value = self.by_way_of(self.x1, self.y1, self.along1)
            else:
                value = self.on_edge(self.x0, self.y0, self.x, self.y, self.along0 + self.along)
            if value > worst and self.corners:
                value = min(value, self.by_way_of(self.x2, self.y2, self.along2))
            worst = max(worst, value, self.in_cell(self.x, self.y, self.along) if going else 0)
        return worst

    def in_cell(self, x: int, y: int, along: int) -> int:
        """A cell's value to `worst_with_edges`."""
        if self.blocking:
            return self.blocks(x, y, along)
        return self.intervening(self.table, x, y, along)

    def on_edge(self, ax: int, ay: int, bx: int, by: int, alongs: int) -> int:
        """An edge's value. It stands on the higher ground, and is measured at its middle."""
        kind = self.board.edge(ax, ay, bx, by)
        if kind < 0 or self.table[kind] == 0 or not self.counts_edges:
            return 0
        top = max(self.level(ax, ay), self.level(bx, by)) + self.board.heights[kind]
        excess = self.excess(top, 0) + self.excess(top, alongs)
        return self.table[kind] if excess > 0 or (self.blocking and excess == 0) else 0

    def by_way_of(self, x: int, y: int, along: int) -> int:
        """The greatest value on one way round a corner."""
        return max(
            self.on_edge(self.x0, self.y0, x, y, self.along0 + along),
            self.in_cell(x, y, along),
            self.on_edge(x, y, self.x, self.y, along + self.along),
        )

    def is_open(self, a: Cell, a_tall: int, b: Cell, b_tall: int) -> bool:
        """Whether nothing blocks the line between the tops of two things."""
        self.check(a, b)
        return not self.blocked(a[0], a[1], a_tall, b[0], b[1], b_tall)

    def reaches_edge(self, a: Cell, a_tall: int, b: Cell, b_tall: int) -> bool:
        """Whether nothing blocks a line before the edges by which it enters its far cell."""
        if self.check(a, b) or not self.board.has_edges:
            return False
        self.aim(a[0], a[1], a_tall, b[0], b[1], b_tall)
        return self.worst_with_edges(self.board.walls, True, False) == 0

    def concealment(
        self, a: Cell, a_tall: int, b: Cell, blast: bool = False, b_low: int = 0
    ) -> int:
        """The greatest concealment that intervenes between an attacker and a target's cell."""
        self.check(a, b)
        if blast:
            return self.worst(self.board.blast_concealments, a[0], a[1], a_tall, b[0], b[1], b_low)
        return self.worst(self.board.concealments, a[0], a[1], a_tall, b[0], b[1], b_low)

    def shelters(
        self, a: Cell, a_tall: int, b: Cell, b_low: int = 0
    ) -> list[tuple[list[Shelter], ...]]:
        """The crossings that may cover a target, from the attacker on, each as its ways through."""
        found: list[tuple[list[Shelter], ...]] = []
        if self.check(a, b):
            return found
        self.aim(a[0], a[1], a_tall, b[0], b[1], b_low)
        self.from_above = self.near_top - a_tall > self.far_top
        if self.board.has_edges:
            return self.shelters_with_edges()
        while self.advance_to(self.board.shelters):
            first = self.shelter(self.x, self.y, self.along)
            if first is not None and not self.paired:
                found.append(([first],))
            elif first is not None:
                second = self.shelter(self.x2, self.y2, self.along2)
                if second is not None:
                    found.append(([first], [second]))
        return found

    def shelter(self, x: int, y: int, along: int) -> Shelter | None:
        """What one cell on the line offers the target."""
        kind, ground = self.intervening(self.board.shelters, x, y, along), self.level(x, y)
        if kind == 0 and ground <= self.far_top:
            return None
        beside = self.board.grid.spans(x, y, self.end_x, self.end_y, 1)
        counts = kind == 2 or (kind == 1 and beside)
        overlooked = self.from_above and self.excess(ground, along) <= 0
        rise = max(0, ground - self.far_top) if beside and not overlooked else 0
        return (self.board.grid.cell(x, y), counts, rise) if counts or rise else None

    def shelters_with_edges(self) -> list[tuple[list[Shelter], ...]]:
        """`shelters`, on a board that has edges."""
        found: list[tuple[list[Shelter], ...]] = []
        self.table, self.blocking, going = self.board.shelters, False, True
        while going:
            going = self.stride()
            self.counts_edges = not going or self.x0 != self.start_x or self.y0 != self.start_y
            if self.corners == 2:
                way = self.shelters_by(self.x1, self.y1, self.along1)
            else:
                way = self.screen(self.x0, self.y0, self.x, self.y, self.along0 + self.along)
            other = self.shelters_by(self.x2, self.y2, self.along2) if self.corners else way
            if way and other:
                found.append((way, other) if self.corners else (way,))
            inside = self.shelter(self.x, self.y, self.along) if going else None
            if inside is not None:
                found.append(([inside],))
        return found

    def screen(self, ax: int, ay: int, bx: int, by: int, alongs: int) -> list[Shelter]:
        """An edge covers the cell that the line enters by it or, if it screens, any behind it."""
        last = self.x == self.end_x and self.y == self.end_y
        if self.on_edge(ax, ay, bx, by, alongs) + last < 2:
            return []
        return [(self.board.grid.edge((ax, ay), (bx, by)), True, 0)]

    def shelters_by(self, x: int, y: int, along: int) -> list[Shelter]:
        """What one way round a corner offers the target."""
        way = self.screen(self.x0, self.y0, x, y, self.along0 + along)
        inside = self.shelter(x, y, along)
        if inside is not None:
            way.append(inside)
        return way + self.screen(x, y, self.x, self.y, along + self.along)
