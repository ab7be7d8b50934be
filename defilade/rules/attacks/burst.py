"""Where a blast goes off."""

from msgspec import Struct

from defilade.board.grid import Cell, Site
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.cover import shelter
from defilade.rules.attacks.legality import walled_off
from defilade.rules.picture import Picture
from defilade.rules.shot import Impact
from defilade.rules.tactics.tight_ground import sealed
from defilade.rules.terrain import Obstacle


class Detonation(Struct, frozen=True, gc=False):
    """Where a blast goes off, the attack's `outcome`, and the obstacle that it burst `against`."""

    at: Cell
    outcome: str
    against: Obstacle | None = None
    stopped_at: Cell | None = None  # the cell of the cover that the d10 picked

    @property
    def scatters(self) -> bool:
        """Whether it missed, and so scatters."""
        return self.outcome in ("miss", "wild")


def _before(picture: Picture, aim: Aim, site: Site) -> Cell:
    """The last cell that a burst can lie in before a cell or an edge on the line."""
    last = aim.origin
    if last is None or (aim.from_above and len(site) == 2 and picture.board.passable(aim.cell)):
        return aim.cell
    for crossing in picture.line().ways(last, aim.cell):
        if any(site in way for way in crossing):
            break
        at = crossing[0][0]
        if len(crossing) == 1 and len(at) == 2 and picture.board.passable((at[0], at[1])):
            last = at[0], at[1]
    return last


def detonation(picture: Picture, aim: Aim, impact: Impact) -> Detonation:
    """Where a blast comes down, before any scatter."""
    outcome, stopped_at, target, struck = (
        impact.outcome,
        impact.stopped_at,
        aim.target,
        aim.target_object,
    )
    if stopped_at is not None:
        against = aim.cover if outcome == "cover" else None
        site = against.site if against else stopped_at
        return Detonation(_before(picture, aim, site), outcome, against, stopped_at)
    if outcome == "hit" and target is not None and not aim.from_above:
        against = shelter(picture, aim.attacker, target, aim.weapon)
        if against is not None:
            return Detonation(_before(picture, aim, against.site), outcome, against)
    if struck is None or struck.toward is None:
        if picture.board.passable(aim.cell) or target is not None:
            return Detonation(aim.cell, outcome)
        struck = picture.object_at(aim.cell)
    site = struck.site if struck else aim.cell
    return Detonation(_before(picture, aim, site), outcome, struck if outcome == "hit" else None)


def on_a_hit(picture: Picture, aim: Aim) -> Detonation:
    """Where a blast would go off if it hit."""
    return detonation(picture, aim, Impact("hit"))


def scatter(picture: Picture, burst: Detonation, direction: int, cells: int) -> Detonation:
    """Where a burst scatters to. It stops before impassable terrain and the board's edge."""
    board, cell = picture.board, burst.at
    for _ in range(cells):
        onward = board.grid.neighbour(cell, direction)
        if onward is None or not board.passable(onward) or sealed(picture, cell, onward):
            break
        cell = onward
    return Detonation(cell, "miss")


def smoke_cells(picture: Picture, centre: Cell, radius: int) -> list[Cell]:
    """The cells that smoke fills: bare ones, not behind sight-blocking terrain."""
    cost = picture.field.terrain[picture.field.kinds["smoke"]].cost
    return [
        cell
        for cell in picture.board.grid.disc(centre, radius)
        if not picture.board.has_object(cell)
        and picture.terrain(cell).cost == cost  # so that smoke changes no path
        and not walled_off(picture, centre, cell)
    ]
