"""Where the units stand: a spatial index, with the few facts about each that the board needs."""

from operator import attrgetter
from typing import Any

from defilade.board.grid import Cell, Grid
from defilade.board.native import lowest_bit, place_of

FEW = 32  # up to this many pieces, it is quicker to look at all than to keep them by sector
WHOLE_BOARD = 12  # a sector of 1 << 12 cells each way holds any board
EVERYONE = -1
_NOBODY: list[Any] = []
_NUMBER = attrgetter("number")


class Piece:
    """The board's part of a unit's row. Sets of sides are integers, with a bit for each."""

    def __init__(self, name: str, bit: int = 1, team: int = 0, tall: int = 2) -> None:
        self.id, self.number = name, 0
        self.bit, self.team = bit, team | bit  # its side, and that with its allies
        self.tall, self.altitude = tall, 0  # the levels from the ground to its top, and its feet
        self.placed, self.x, self.y = False, 0, 0
        self.vehicle = self.senses = self.gone_to_ground = self.has_fired = False
        self.marked = self.found = self.seen = self.blindness = 0
        self.own_concealment = -1  # the concealment that stands for its own cell's, if any does
        self.witness = -1  # the number of the piece that last saw it: the first to ask next time
        self.dirty = False  # changed since sight was last surveyed

    def hostile(self, other: "Piece") -> bool:
        """Whether two units are enemies."""
        return self.team != other.team


class Troops:
    """Pieces by id, in the order that they joined, and by sector.

    While there are few, the whole board is one sector, and `in_column` and `in_row` have a bit for
    each piece in a column or row, counted modulo 32. After that each sector is 16 x 16 cells.

    A `lens` is the same troops less those that a side does not see. It costs nothing to make, and
    is good until a piece changes. Every search goes through `get`, `near`, `picked` or `piece_at`,
    so these are all that apply it.
    """

    def __init__(self, grid: Grid) -> None:
        if grid is None:
            raise TypeError("troops need a Grid")
        self.grid = grid
        self.roster: list[Any] = []
        self.ids: list[str] = []
        self.places: dict[str, int] = {}  # filled only if `ids` will not do
        self.last: Piece | None = None  # the one last asked for, which is often the next too
        self.dirty: list[Any] = []
        self.vacated: list[Cell] = []  # what was seen from these cells needs looking at again too
        self.viewer = EVERYONE
        self.stand_in: Piece | None = None
        self.shown: list[Any] | None = None  # all on the board that a lens shows, once asked for
        self.in_column = [0] * 32
        self.in_row = [0] * 32
        self.shift, self.columns = WHOLE_BOARD, 1
        self.sectors: list[Any] = [[]]

    def lens(self, viewer: int, stand_in: Piece | None = None) -> "Troops":
        """These troops as some sides know them, with one piece swapped for its `stand_in`."""
        other: Troops = Troops.__new__(Troops)
        other.grid, other.roster = self.grid, self.roster
        other.ids, other.places = self.ids, self.places
        other.sectors, other.shift, other.columns = self.sectors, self.shift, self.columns
        other.dirty, other.vacated = self.dirty, self.vacated
        other.in_column = self.in_column
        other.in_row = self.in_row
        other.viewer, other.stand_in = viewer, stand_in
        other.shown = other.last = None
        return other

    def divide(self, shift: int) -> None:
        """Sort the pieces into sectors of `1 << shift` cells each way."""
        self.shift, self.columns = shift, ((self.grid.width - 1) >> shift) + 1
        self.sectors = [None] * self.columns * (((self.grid.height - 1) >> shift) + 1)
        for piece in self.roster:
            if piece.placed:
                self.sector(piece.x, piece.y).append(piece)

    def add(self, piece: Piece) -> None:
        """Index a piece, after those that are there."""
        if piece is None or not (
            0 <= piece.x < self.grid.width and 0 <= piece.y < self.grid.height
        ):
            raise ValueError("only a piece on this board can be added")
        if len(self.roster) == FEW:
            self.divide(4)
        piece.number = len(self.roster)
        self.roster.append(piece)
        self.ids.append(piece.id)
        if piece.placed:
            self.sector(piece.x, piece.y).append(piece)
        self.flip(piece)
        if piece.dirty:
            self.dirty.append(piece)

    def flip(self, piece: Piece) -> None:
        """Put a piece's bit in its column and row, or take it out."""
        if piece.placed and self.shift == WHOLE_BOARD:
            bit = 1
            self.in_column[piece.x & 31] ^= bit << piece.number
            self.in_row[piece.y & 31] ^= bit << piece.number

    def sector(self, x: int, y: int) -> list[Any]:
        """The pieces in the sector that holds a cell on the board."""
        place = (y >> self.shift) * self.columns + (x >> self.shift)
        pieces: list[Any] | None = self.sectors[place]
        if pieces is None:
            pieces = self.sectors[place] = []
        return pieces

    def mark_dirty(self, piece: Piece) -> None:
        """Note that what the piece sees, or who sees it, may have changed."""
        if not piece.dirty:
            piece.dirty = True
            self.dirty.append(piece)

    def mark_dirty_near(self, x: int, y: int, radius: int) -> None:
        """Mark dirty the pieces within a range of a cell."""
        for piece in self.near(x, y, radius):
            self.mark_dirty(piece)

    def place(self, piece: Piece, cell: Cell | None) -> None:
        """Put a piece in a cell, or take it off the board."""
        if cell is not None:
            self.grid.index(cell)
        left = self.sector(piece.x, piece.y) if piece.placed else None
        if left is not None and self.shift != WHOLE_BOARD:
            self.vacated.append((piece.x, piece.y))
        self.flip(piece)
        piece.placed = cell is not None
        if cell is not None:
            piece.x, piece.y = cell
        self.flip(piece)
        entered = self.sector(piece.x, piece.y) if piece.placed else None
        if left is not None and left is not entered:
            left.remove(piece)
        if entered is not None and entered is not left:
            entered.append(piece)
        self.mark_dirty(piece)

    def holds(self, piece: Piece) -> bool:
        """Whether a piece is on the board here, and is no copy."""
        listed = 0 <= piece.number < len(self.roster) and self.roster[piece.number] is piece
        return listed and piece.placed

    def shows(self, piece: Piece) -> bool:
        """Whether the lens lets a piece through."""
        return (piece.team | piece.seen) & self.viewer != 0

    def get(self, unit: str) -> Any:
        """The piece with an id, or None."""
        piece = self.last
        if piece is None or piece.id is not unit:
            piece = self.last = self.find(unit)
        if piece is None or not self.shows(piece):
            return None
        swapped = self.stand_in is not None and self.stand_in.number == piece.number
        return self.stand_in if swapped else piece

    def find(self, unit: str) -> Piece | None:
        """`get`, without the lens."""
        place = place_of(self.ids, unit) if self.shift == WHOLE_BOARD else -1
        if place < 0:
            for place in range(len(self.places), len(self.ids)):
                self.places[self.ids[place]] = place
            place = self.places.get(unit, -1)
        piece: Piece | None = None if place < 0 else self.roster[place]
        return piece

    def all(self) -> list[Any]:
        """Every piece, in order. Do not alter the list."""
        if self.viewer == EVERYONE and self.stand_in is None:
            return self.roster
        return [self.get(piece.id) for piece in self.roster if self.shows(piece)]

    def sectors_near(self, x: int, y: int, radius: int) -> list[list[Any]]:
        """The sectors within a range of a cell, the nearest first: they most often matter."""
        if self.shift == WHOLE_BOARD:
            return self.sectors
        found: list[list[Any]] = []
        shift, nearest = self.shift, 0
        left, right = max(0, x - radius) >> shift, min(self.grid.width - 1, x + radius) >> shift
        top, bottom = max(0, y - radius) >> shift, min(self.grid.height - 1, y + radius) >> shift
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                pieces = self.sectors[row * self.columns + column]
                if not pieces:
                    continue
                found.append(pieces)
                if abs((column << shift) + 8 - x) <= 16 and abs((row << shift) + 8 - y) <= 16:
                    found[len(found) - 1], found[nearest] = found[nearest], pieces
                    nearest += 1
        return found

    def near(self, x: int, y: int, radius: int) -> list[Any]:
        """Every piece within a range of a cell and some more, in no set order. Do not alter it."""
        if self.shift == WHOLE_BOARD:
            return self.picked(self.around(x, y, radius), 0) if radius < 3 else self.on_board()
        found: list[Any] = []
        swapped = -1
        if self.stand_in is not None:
            found.append(self.stand_in)
            swapped = self.stand_in.number
        for pieces in self.sectors_near(x, y, radius):
            for piece in pieces:
                close = abs(piece.x - x) <= radius and abs(piece.y - y) <= radius
                if close and self.shows(piece) and piece.number != swapped:
                    found.append(piece)
        return found

    def on_board(self) -> list[Any]:
        """All of a few pieces that are on the board."""
        if self.viewer == EVERYONE and self.stand_in is None:
            return self.sector(0, 0)
        if self.shown is None:
            self.shown = self.picked(self.around(0, 0, 16), 0)
        return self.shown

    def around(self, x: int, y: int, radius: int) -> int:
        """A bit for each of a few pieces that may be within a range of a cell."""
        columns = rows = 0
        for offset in range(-radius, radius + 1):
            columns |= self.in_column[(x + offset) & 31]
            rows |= self.in_row[(y + offset) & 31]
        return columns & rows

    def picked(self, bits: int, but_team: int) -> list[Any]:
        """The pieces that some bits stand for, and any stand-in. Do not alter the list."""
        found = _NOBODY if self.stand_in is None else [self.stand_in]
        swapped = -1 if self.stand_in is None else self.stand_in.number
        while bits:
            number = lowest_bit(bits)
            bits &= bits - 1
            piece = self.roster[number] if swapped != number < len(self.roster) else None
            if piece is not None and self.shows(piece) and piece.team != but_team:
                found = [] if found is _NOBODY else found
                found.append(piece)
        return found

    def piece_at(self, x: int, y: int) -> Any:
        """The piece in a cell. While one passes through a friend, the first that joined."""
        found: Piece | None = None
        swapped = -1
        if self.stand_in is not None:
            swapped = self.stand_in.number
            found = self.stand_in if self.stand_in.x == x and self.stand_in.y == y else None
        if self.shift == WHOLE_BOARD and not self.in_column[x & 31] & self.in_row[y & 31]:
            return found
        if 0 <= x < self.grid.width and 0 <= y < self.grid.height:
            for piece in self.sector(x, y):
                here = piece.x == x and piece.y == y and piece.number != swapped
                if here and self.shows(piece) and (found is None or piece.number < found.number):
                    found = piece
        return found

    def ordered(self, pieces: list[Any]) -> list[Any]:
        """Sort pieces into roster order: a sector's own order depends on its history."""
        if len(pieces) > FEW:
            pieces.sort(key=_NUMBER)
        for place in range(1, len(pieces)):
            piece = pieces[place]
            while place:
                earlier = pieces[place - 1]
                if earlier.number <= piece.number:
                    break
                pieces[place - 1], pieces[place] = piece, earlier
                place -= 1
        return pieces

    def within(self, cell: Cell, radius: int) -> list[Any]:
        """The pieces within a range of a cell, in order."""
        x, y = cell
        found = []
        for piece in self.near(x, y, radius):
            if self.grid.spans(x, y, piece.x, piece.y, radius):
                found.append(piece)
        return self.ordered(found)

    def meets_enemy(self, mover: Piece, path: tuple[Cell, ...]) -> bool:
        """Whether an enemy is next to a piece, or in or next to any cell of its path."""
        reach = len(path) + 1
        if self.shift == WHOLE_BOARD:
            bits = self.around(mover.x, mover.y, 1)
            for x, y in path:
                bits |= self.around(x, y, 1)
            if not bits & (bits - 1) and self.stand_in is None and self.holds(mover):
                return False  # the one bit is its own
            pieces = self.picked(bits, mover.team)
        else:
            pieces = self.near(mover.x, mover.y, reach)
        for piece in pieces:
            apart = max(abs(piece.x - mover.x), abs(piece.y - mover.y))
            if apart > reach or piece.team == mover.team:
                continue
            if self.grid.spans(mover.x, mover.y, piece.x, piece.y, 1):
                return True
            for x, y in path:
                if self.grid.spans(x, y, piece.x, piece.y, 1):
                    return True
        return False
