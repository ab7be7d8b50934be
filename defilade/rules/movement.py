"""Where a unit can go, and where a move really ends."""

from collections.abc import Container

from defilade.board import Cell
from defilade.board.paths import MAX_BUDGET, Search
from defilade.rules.melee import blockers
from defilade.rules.picture import Picture
from defilade.rules.unit import Unit

Route = tuple[Cell, ...]


def move_points(picture: Picture, unit: Unit) -> int:
    """The points in one move."""
    return unit.speed * picture.rules.points_per_speed


def barred_cells(picture: Picture, unit: Unit) -> Route:
    """The first steps that would not take a blocked unit clear of the group that holds it."""
    if not picture.troops.meets_enemy(unit.id, ()):
        return ()
    group = blockers(picture, unit, unit.cell)
    around = picture.board.grid.neighbours(unit.cell) if group else []
    return tuple([at for enemy in group for at in around if picture.touching(at, enemy.cell)])


def search(picture: Picture, unit: Unit, budget: int, goal: Cell | None = None) -> Search:
    """The cheapest ways from a unit's cell, or the one way to a goal."""
    return Search(picture.board, picture.troops, unit.id, budget, goal, barred_cells(picture, unit))


def search_afar(picture: Picture, unit: Unit, goal: Cell) -> Search:
    """The way to a goal at any distance. Most are nearly straight, so try a small window first."""
    guess = picture.rules.diagonal_cost * (picture.board.grid.distance(unit.cell, goal) + 8)
    found = search(picture, unit, guess, goal)
    return found if found.cost(goal) >= 0 else search(picture, unit, MAX_BUDGET, goal)


def route_fault(picture: Picture, unit: Unit, route: Route) -> str | None:
    """Why a unit cannot set out along a given route."""
    steps = search(picture, unit, 0)
    spent = 0
    for here, there in zip((unit.cell, *route), route, strict=False):
        cost, occupant = steps.step_cost(here, there), picture.unit_at(there)
        if cost < 0 or (occupant is not None and occupant.side != unit.side):
            return "bad_path"
        spent += cost
    if spent > move_points(picture, unit):
        return "unreachable"
    return "held" if route[0] in barred_cells(picture, unit) else None


def walk(picture: Picture, unit: Unit, route: Route) -> tuple[Route, str | None]:
    """The part of a route that a unit covers, and the reason if that is not all of it."""
    length, reason = len(route), None
    if route and picture.troops.meets_enemy(unit.id, route):
        length, reason = _obstruction(picture, unit, route)
    while length and picture.troops.occupant(route[length - 1]) not in (None, unit.id):
        length, reason = length - 1, reason or "occupied"
    return route[:length], reason


def _obstruction(picture: Picture, unit: Unit, route: Route) -> tuple[int, str | None]:
    if route[0] in barred_cells(picture, unit):
        return 0, "held"
    for entered, cell in enumerate(route, 1):
        occupant = picture.unit_at(cell)
        if occupant is not None and occupant.side != unit.side:
            return entered - 1, "occupied"
        if entered < len(route) and blockers(picture, unit, cell):
            return entered, "held"
    return len(route), None


def trail_of(picture: Picture, route: Route) -> int | None:
    """The mean concealment along a route, if it is not that of the last cell."""
    mean = picture.board.concealment_along(route) // len(route) // 10 * 10
    return None if mean == picture.terrain(route[-1]).concealment else mean


def threats_to(picture: Picture, unit: Unit) -> list[Unit]:
    """The enemies within a unit's awareness range."""
    sight = picture.sight()
    near = [
        picture.units[other]
        for other in picture.troops.within(unit.cell, picture.rules.exposed_range)
    ]
    return [
        other
        for other in near
        if other.side != unit.side and sight.senses_threat(unit.id, other.id)
    ]


def retreat(picture: Picture, unit: Unit, threats: list[Unit], taken: Container[Cell]) -> Route:
    """The route to the reachable cell farthest from the nearest threat; of equals, the cheapest."""
    grid = picture.board.grid
    ways = search(picture, unit, move_points(picture, unit))

    def safety(cell: Cell) -> tuple[int, int]:
        return min(grid.separation(cell, threat.cell) for threat in threats), -ways.cost(cell)

    free = [cell for cell in ways.destinations() if cell not in taken]
    return ways.path(max([unit.cell, *free], key=safety))
