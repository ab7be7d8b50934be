"""Doorways, corridors and unbroken lines, where the ground decides who can get round whom."""

from defilade.board import Cell
from defilade.rules.picture import Picture
from defilade.rules.row import Row

LARGE = 3
# A *strip* is a straight run of cells, written with a letter for what each holds.
_SMALL, _LARGE, _GAP, _OBSTACLE, _RIM = "s", "L", ".", "#", "|"


def _axes(picture: Picture) -> tuple[tuple[int, int], ...]:
    """The pairs of opposite directions along which cells share sides."""
    return ((0, 3), (1, 4), (2, 5)) if picture.board.grid.hexes else ((0, 4), (2, 6))


def sealed(picture: Picture, here: Cell, there: Cell) -> bool:
    """Whether something impassable lies on every way between two neighbouring cells."""
    return any(
        all(any(map(picture.solid, way)) for way in crossing)
        for crossing in picture.line().ways(here, there)
    )


def _bars(picture: Picture, here: Cell, there: Cell) -> bool:
    """Whether terrain forbids a step on foot."""
    board = picture.board
    climb = abs(board.ground_at(there) - board.ground_at(here))
    if not board.passable(there) or climb > picture.rules.max_climb:
        return True
    return board.has_edges and sealed(picture, here, there)


def _strip(picture: Picture, unit: Row, direction: int, gaps: int) -> str:
    """The friends in one direction from a unit, to the first obstacle or past so many gaps."""
    strip, here = "", unit.cell
    while not strip.endswith(_GAP * (gaps + 1)):
        there = picture.board.grid.neighbour(here, direction)
        if there is None or _bars(picture, here, there):
            return strip + (_RIM if there is None else _OBSTACLE)
        other, here = picture.unit_at(there), there
        if other is None or other.hostile(unit) or other.altitude or (gaps and other.ring):
            strip += _GAP
        else:
            strip += _LARGE if other.size >= LARGE else _SMALL
    return strip


def _closed(one: str, other: str) -> bool:
    """The rim of the map closes one end of a strip, but two rims make no corridor."""
    return one[-1] + other[-1] in (_OBSTACLE * 2, _OBSTACLE + _RIM, _RIM + _OBSTACLE)


def walls_of(picture: Picture, unit: Row) -> Cell | None:
    """The way that the walls run through a unit in tight ground, alone or with friends abreast."""
    grid, cell = picture.board.grid, unit.cell
    for one, other in _axes(picture):
        if _closed(_strip(picture, unit, one, 0), _strip(picture, unit, other, 0)):
            beside = grid.neighbour(cell, one) or grid.neighbour(cell, other)
            return grid.offset(cell, beside or cell)
    if grid.hexes:
        return None
    corners = [grid.neighbour(cell, direction) for direction in (1, 3, 5, 7)]
    barred = [at is None or _bars(picture, cell, at) for at in corners]
    if barred == [True, False, True, False]:  # a gap in a diagonal wall, open on both faces
        return 1, -1
    return (1, 1) if barred == [False, True, False, True] else None


def face_of(walls: Cell, offset: Cell) -> int:
    """Which face of tight ground an offset from the defender lies on: 1, -1, or 0 for neither."""
    across = walls[0] * offset[1] - walls[1] * offset[0]
    return (across > 0) - (across < 0)


def in_unbroken_line(picture: Picture, unit: Row) -> bool:
    """Whether a unit is in a line between two obstacles. A large one also fills a gap beside it."""
    for one, other in _axes(picture):
        left, right = _strip(picture, unit, one, 2), _strip(picture, unit, other, 2)
        if _closed(left, right):
            strip = left[::-1] + (_LARGE if unit.size >= LARGE else _SMALL) + right
            if _filled(list(strip)):
                return True
    return False


def _filled(strip: list[str]) -> bool:
    """Whether every gap has a large unit of its own beside it."""
    for place, held in enumerate(strip):
        if held == _GAP:
            filler = place - 1 if strip[place - 1] == _LARGE else place + 1
            if strip[filler] != _LARGE:
                return False
            strip[filler] = _SMALL
    return True
