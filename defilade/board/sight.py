"""Who sees whom, under each kind of detection."""

from typing import Any

from defilade.board.board import Board
from defilade.board.grid import Cell
from defilade.board.line import Line
from defilade.board.troops import Piece, Troops

MODES = ("sight", "awareness", "percentile")
BY_AWARENESS, BY_PERCENTILE = 1, 2
_NOBODY: list[Any] = []


class Sight:
    """Questions about sight among some troops. Cheap to make, and not to be shared by threads.

    `detection` is the place of the mode in MODES, the sight limit, the three awareness ranges and
    the darkness.
    """

    def __init__(self, board: Board, troops: Troops, detection: tuple[int, ...]) -> None:
        self.line = Line(board)
        self.board, self.troops = board, troops
        if troops is None or not self.board.grid.matches(self.troops.grid):
            raise ValueError("the troops stand on another board")
        self.mode, self.limit, self.exposed, self.obscured, self.concealed, self.darkness = (
            detection
        )

    def __reduce__(self) -> tuple[object, ...]:
        ranges = [self.exposed, self.obscured, self.concealed]
        return Sight, (self.board, self.troops, (self.mode, self.limit, *ranges, self.darkness))

    def among(self, board: Board, troops: Troops) -> "Sight":
        """The same detection, for other troops on a board of the same grid. It is quick to make."""
        if board is None or troops is None or not board.grid.matches(troops.grid):
            raise ValueError("the troops stand on another board")
        other: Sight = Sight.__new__(Sight)
        other.line = Line.__new__(Line)
        other.line.take(board)
        other.board, other.troops, other.mode, other.limit = board, troops, self.mode, self.limit
        other.exposed, other.obscured = self.exposed, self.obscured
        other.concealed, other.darkness = self.concealed, self.darkness
        return other

    def has_line(self, watcher: Piece, x: int, y: int, tall: int) -> bool:
        """Whether something in a cell is not blocked from a piece."""
        return self.board.grid.spans(
            watcher.x, watcher.y, x, y, self.limit
        ) and not self.line.blocked(watcher.x, watcher.y, watcher.tall, x, y, tall)

    def between(self, table: bytes, watcher: Piece, target: Piece) -> int:
        """A table's greatest value for what intervenes before a target's cell."""
        x, y = target.x, target.y
        return self.line.worst(table, watcher.x, watcher.y, watcher.tall, x, y, target.altitude)

    def underfoot(self, table: bytes, piece: Piece) -> int:
        """A table's value for the terrain that a piece stands in, and does not fly over."""
        kind = self.board.kind(piece.y * self.board.grid.width + piece.x)
        return 0 if piece.altitude and piece.altitude >= self.board.heights[kind] else table[kind]

    def in_awareness(self, watcher: Piece, target: Piece) -> bool:
        """Whether a target is within the range that the worst intervening terrain sets."""
        grid, levels = self.board.grid, self.board.levels
        if grid.spans(watcher.x, watcher.y, target.x, target.y, self.concealed):
            return True
        level = max(self.between(levels, watcher, target), self.underfoot(levels, target))
        level -= target.marked & watcher.bit != 0
        reach = self.exposed if level <= 0 else self.obscured if level == 1 else self.concealed
        return grid.spans(watcher.x, watcher.y, target.x, target.y, reach)

    def hides(self, watcher: Piece, target: Piece) -> bool:
        """Whether a target that is not blocked is hidden."""
        if not target.gone_to_ground or target.has_fired or target.marked & watcher.bit:
            return False
        if self.mode == BY_AWARENESS:
            return not self.in_awareness(watcher, target)
        if self.mode != BY_PERCENTILE or target.found & watcher.bit:
            return False
        if self.board.grid.spans(watcher.x, watcher.y, target.x, target.y, 1):
            return False
        own = (
            self.underfoot(self.board.concealments, target)
            if target.own_concealment < 0
            else target.own_concealment
        )
        if own or self.darkness or watcher.blindness:
            return True
        return self.between(self.board.concealments, watcher, target) > 0

    def sees(self, watcher: Piece, target: Piece) -> bool:
        """Whether a target is easy or difficult."""
        return self.has_line(watcher, target.x, target.y, target.tall) and not self.hides(
            watcher, target
        )

    def hindrance(self, watcher: Piece, target: Piece) -> str | None:
        """Why one piece does not see another: it is "blocked" or "hidden"."""
        if not (watcher.placed and target.placed):
            return "blocked"
        if not self.has_line(watcher, target.x, target.y, target.tall):
            return "blocked"
        return "hidden" if self.hides(watcher, target) else None

    def of(self, watcher: Piece, target: Piece) -> str:
        """How one piece sees another."""
        unseen = self.hindrance(watcher, target)
        if unseen is not None:
            return unseen
        if self.mode == BY_AWARENESS and (
            target.gone_to_ground or not self.in_awareness(watcher, target)
        ):
            return "difficult"
        return "easy"

    def senses_threat(self, watcher: Piece, target: Piece) -> bool:
        """Whether a target is in a piece's sight and awareness range."""
        return self.sees(watcher, target) and self.in_awareness(watcher, target)

    def targets(self, watcher: Piece, nearest: int, farthest: int, acute: bool) -> list[Any]:
        """The enemies that a piece sees between two ranges; with `acute`, hidden ones too."""
        grid, found = self.board.grid, []
        for piece in self.troops.near(watcher.x, watcher.y, min(farthest, self.limit)):
            if (
                piece.team != watcher.team
                and grid.spans(watcher.x, watcher.y, piece.x, piece.y, farthest)
                and not (
                    nearest and grid.spans(watcher.x, watcher.y, piece.x, piece.y, nearest - 1)
                )
                and self.has_line(watcher, piece.x, piece.y, piece.tall)
                and (acute or not self.hides(watcher, piece))
            ):
                found.append(piece)
        return self.troops.ordered(found)

    def bodies(self, attacker: Piece, target: Piece) -> list[tuple[Any, ...]]:
        """The standing pieces on the line between two, alone or as a pair. Do not alter it.

        One whose head is no higher than the line between their feet is shot over.
        """
        line, ax, ay, bx, by = self.line, attacker.x, attacker.y, target.x, target.y
        if (ax == bx and ay == by) or not self.crowded(ax, ay, bx, by):
            return _NOBODY
        found: list[tuple[Any, ...]] = []
        line.aim(ax, ay, attacker.altitude, bx, by, target.altitude)
        overhead = max(attacker.tall - attacker.altitude, target.tall - target.altitude)
        while line.advance():
            first = self.body_at(line.x, line.y, line.along, overhead)
            if first is not None and not line.paired:
                found.append((first,))
            elif first is not None:
                second = self.body_at(line.x2, line.y2, line.along2, overhead)
                if second is not None:
                    found.append((first, second))
        return found

    def crowded(self, ax: int, ay: int, bx: int, by: int) -> bool:
        """Whether any unit is near enough to the line between two cells that it may be on it."""
        grid = self.board.grid
        dx, dy = grid.across(ax, ay, bx, by), by - ay
        radius = (max(abs(bx - ax), abs(dy)) >> 1) + 2
        for piece in self.troops.near((ax + bx) >> 1, (ay + by) >> 1, radius):
            x, y = grid.across(ax, ay, piece.x, piece.y), piece.y - ay
            if abs(dx * y - dy * x) * (1 if grid.hexes else 2) <= abs(dx) + abs(dy):
                between = min(0, dx) - 1 <= x <= max(0, dx) + 1 and min(0, dy) <= y <= max(0, dy)
                if between and (x != 0 or y != 0) and (x != dx or y != dy):
                    return True
        return False

    def body_at(self, x: int, y: int, along: int, overhead: int) -> Piece | None:
        """The piece in a cell of the line, if the shot passes neither over nor under it."""
        piece: Piece | None = self.troops.piece_at(x, y)
        if piece is None or piece.gone_to_ground:
            return None
        ground = self.line.level(x, y)
        if piece.altitude and self.line.excess(ground + piece.altitude - overhead, along) >= 0:
            return None
        return piece if self.line.excess(ground + piece.tall, along) > 0 else None

    def sees_an_enemy(self, watcher: Piece) -> bool:
        """Whether any enemy is easy or difficult for a piece."""
        for piece in self.troops.near(watcher.x, watcher.y, self.limit):
            if piece.hostile(watcher) and self.sees(watcher, piece):
                return True
        return False

    def sides_watching(self, cell: Cell, tall: int) -> int:
        """The sides that have an open line to a cell, or an ally that has."""
        self.board.grid.index(cell)
        x, y = cell
        sides = 0
        for piece in self.troops.near(x, y, self.limit):
            if not sides & piece.bit and self.has_line(piece, x, y, tall):
                sides |= piece.team
        return sides

    def visible_cells(self, team: int, tall: int) -> list[Cell]:
        """The cells in which a team would see something standing, in reading order."""
        grid, limit, found = self.board.grid, self.limit, set()
        for piece in self.troops.all():
            if not piece.placed or piece.team != team:
                continue
            for y in range(max(0, piece.y - limit), min(grid.height, piece.y + limit + 1)):
                for x in range(max(0, piece.x - limit), min(grid.width, piece.x + limit + 1)):
                    index = y * grid.width + x
                    if index not in found and self.has_line(piece, x, y, tall):
                        found.add(index)
        return [grid.cell(index % grid.width, index // grid.width) for index in sorted(found)]

    def exposure(self, team: int, cells: list[Cell], tall: int) -> list[int]:
        """For each cell, how many of a team's enemies have a line to something standing in it."""
        counts = []
        for cell in cells:
            self.board.grid.index(cell)
            x, y = cell
            count = 0
            for piece in self.troops.near(x, y, self.limit):
                count += piece.team != team and self.has_line(piece, x, y, tall)
            counts.append(count)
        return counts

    def glimpses(self, mover: Piece, path: tuple[Cell, ...], everyone: int) -> list[int]:
        """For each cell of a path, the sides that see a piece cross it, its own among them."""
        x, y = path[0] if path else (mover.x, mover.y)
        sectors = self.troops.sectors_near(x, y, self.limit + len(path))
        witness, found = mover if mover.witness < 0 else self.troops.roster[mover.witness], []
        for cell in path:
            self.board.grid.index(cell)
            x, y = cell
            seen = mover.team
            # Whoever saw the last cell likely sees this one.
            if (
                witness.placed
                and not seen & witness.bit
                and self.has_line(witness, x, y, mover.tall)
            ):
                seen |= witness.team
            for sector in sectors:
                for piece in sector:
                    if seen == everyone:
                        break
                    if not seen & piece.bit and self.has_line(piece, x, y, mover.tall):
                        seen, witness = seen | piece.team, piece
            found.append(seen)
        mover.witness = -1 if witness is mover else witness.number
        return found

    def disturbed(self) -> list[Any]:
        """The pieces that are dirty, or within sight of one or of where it was, in order."""
        troops = self.troops
        if len(troops.sectors) == 1 or 8 * len(troops.dirty) > len(troops.roster):
            return troops.roster
        near = {}
        for x, y in troops.vacated + [(piece.x, piece.y) for piece in troops.dirty]:
            for sector in troops.sectors_near(x, y, self.limit):
                near[id(sector)] = sector
        found = [piece for piece in troops.dirty if not piece.placed]
        for sector in near.values():
            found += sector
        return troops.ordered(found)

    def survey(self, pieces: list[Any], teams: tuple[int, ...]) -> list[tuple[Any, int]]:
        """Each disturbed piece whose watchers have changed, with the sides that see it."""
        changed, dirty = [], 0
        for target in self.troops.dirty:
            dirty |= target.team
        for target in pieces:
            seen = 0
            for team in teams:
                if target.placed and team != target.team and self.watched(target, team, dirty):
                    seen |= team
            if seen != target.seen:
                changed.append((target, seen))
        for target in self.troops.dirty:
            target.dirty = False
        self.troops.dirty.clear()
        if self.troops.vacated:
            self.troops.vacated.clear()
        return changed

    def watched(self, target: Piece, team: int, dirty: int) -> bool:
        """Whether a team sees a target. Only lines with a dirty end can have changed."""
        was_seen = target.seen & team != 0
        if not target.dirty and not dirty & team:
            return was_seen
        if was_seen and target.witness >= 0:
            witness = self.troops.roster[target.witness]
            changed = target.dirty or witness.dirty
            if (
                witness.team == team
                and witness.placed
                and (not changed or self.sees(witness, target))
            ):
                return True
        for sector in self.troops.sectors_near(target.x, target.y, self.limit):
            for watcher in sector:
                worth_asking = was_seen or target.dirty or watcher.dirty
                if watcher.team == team and worth_asking and self.sees(watcher, target):
                    target.witness = watcher.number
                    return True
        return False

    def sensing(self, target: Piece) -> list[Any]:
        """The sharp-sensed enemies with a line to a hidden piece that their side does not see."""
        found: list[Any] = []
        if not target.placed or not target.gone_to_ground or target.has_fired:
            return found
        for piece in self.troops.near(target.x, target.y, self.limit):
            unseen = piece.senses and piece.hostile(target) and not target.seen & piece.bit
            if unseen and self.has_line(piece, target.x, target.y, target.tall):
                found.append(piece)
        return self.troops.ordered(found)
