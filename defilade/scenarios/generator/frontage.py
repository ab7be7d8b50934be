"""Where the forces of a generated battle start, and what they fight over."""

from defilade.board import Cell
from defilade.scenarios.errors import refuse
from defilade.scenarios.generator.draft import Draft

_GAP = 2  # the width of a way through a screen
_OPEN_GROUND = 10  # the least that two screens leave between them


class Frontage:
    """The map as red sees it: `length` toward the enemy, and `breadth` along its own edge."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        grid = draft.grid
        self.southward = draft.mirrored or grid.height > grid.width
        self.length, self.breadth = self._cell(grid.width, grid.height)
        self.centre = self._cell((self.length - 1) // 2, (self.breadth - 1) // 2)
        eastward = ("se", "nw") if grid.hexes else ("e", "w")
        self.facings = ("s", "n") if self.southward else eastward

    def deploy(self, count: int, screen: str) -> list[Cell]:
        """Red's cells, near the middle of its edge, behind a screen, with lanes to the centre."""
        most = self.breadth * (self.length // 2 - 1)
        if count > most:
            refuse("units", f"this map has room for {most} a side, not {count}")
        span = min(self.breadth, 2 * count)
        depth = min(self.length // 2 - 1, max(3, -(-2 * count // span)))
        first = (self.breadth - span) // 2
        zone = [self._cell(rank, first + file) for rank in range(depth) for file in range(span)]
        self.draft.claim(zone)
        self.draft.keep_clear(self._cell(depth - 1, first + span // 2), self.centre)
        self.draft.keep_clear(self.centre, self.draft.twin(self.centre))
        if self.length - 2 * (depth + 4) >= _OPEN_GROUND:
            self._screen(depth + 1, screen)
        return [zone.pop(self.draft.between(0, len(zone) - 1)) for _ in range(count)]

    def objectives(self) -> list[Cell]:
        """The centre and a point on each flank, with their twins, each on a lane.

        They lie too far apart for a force that keeps together to hold most of them.
        """
        draft, middle, edge = self.draft, (self.length - 1) // 2, self.breadth // 8
        forward = self._cell(middle - draft.between(0, self.length // 20), draft.between(0, edge))
        across = self.breadth - 1 - draft.between(edge // 2, 2 * edge)
        back = self._cell(middle - self.length // 6, across)
        for cell in (forward, back):
            draft.keep_clear(cell, self.centre)
        pairs = ((cell, draft.twin(cell)) for cell in (self.centre, forward, back))
        return list(dict.fromkeys(cell for pair in pairs for cell in pair))

    def _screen(self, forward: int, terrain: str) -> None:
        """A line with gaps, and a short piece before each gap.

        Nobody is shot before moving, and a force that stays where it is covers no objective.
        """
        across = -self.draft.between(0, 4)
        while across < self.breadth:
            gap = across + self.draft.between(3, 6)
            for file in range(across, gap):
                self.draft.put(self._cell(forward, file), terrain)
            for file in range(gap - 1, gap + _GAP + 1):
                self.draft.put(self._cell(forward + 2, file), terrain)
            across = gap + _GAP

    def _cell(self, forward: int, across: int) -> Cell:
        return (across, forward) if self.southward else (forward, across)
