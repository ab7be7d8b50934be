"""Where a unit can go, and where a move really ends."""

from collections.abc import Container

from defilade.board.grid import Cell, Edge
from defilade.board.paths import MAX_BUDGET, Search, Steps, way_to
from defilade.board.reach import destinations
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.tactics.melee import blockers, could_hold
from defilade.rules.terrain import Obstacle

Route = tuple[Cell, ...]


def move_points(picture: Picture, unit: Row) -> int:
    """The points in one move."""
    return unit.speed * picture.rules.points_per_speed


def fits(picture: Picture, unit: Row, cell: Cell) -> bool:
    """Whether terrain lets a unit stand in a cell."""
    if unit.vehicle or unit.altitude:
        return Steps(picture.board, unit).fits(cell)
    return picture.board.passable(cell)


def barred_cells(picture: Picture, unit: Row) -> Route:
    """The first steps that would not take a blocked unit clear of the group that holds it."""
    if not picture.troops.meets_enemy(unit, ()):
        return ()
    group = blockers(picture, unit, unit.cell)
    around = picture.board.grid.neighbours(unit.cell) if group else []
    return tuple(
        [
            at
            for enemy in group
            for at in around
            if picture.touching(at, 0, enemy) and could_hold(picture, enemy, at)
        ]
    )


def search(picture: Picture, unit: Row, budget: int, goal: Cell | None) -> Search:
    """The cheapest ways from a unit's cell, or the one way to a goal."""
    return Search(picture.board, picture.troops, unit, budget, goal, barred_cells(picture, unit))


def route_to(picture: Picture, unit: Row, goal: Cell) -> Route:
    """The cheapest route to a goal in one move. It is empty if there is none."""
    points, barred = move_points(picture, unit), barred_cells(picture, unit)
    return way_to(picture.board, picture.troops, unit, points, goal, barred)


def in_reach(picture: Picture, unit: Row) -> tuple[Cell, ...]:
    """The free cells that a unit can get to in one move, in reading order."""
    points, barred = move_points(picture, unit), barred_cells(picture, unit)
    return destinations(picture.board, picture.troops, unit, points, barred)


def search_afar(picture: Picture, unit: Row, goal: Cell) -> Search:
    """The way to a goal at any distance. Most are nearly straight, so try a small window first."""
    guess = picture.rules.diagonal_cost * (picture.board.grid.distance(unit.cell, goal) + 8)
    found = search(picture, unit, guess, goal)
    return found if found.cost(goal) >= 0 else search(picture, unit, MAX_BUDGET, goal)


def enemy_in_the_way(picture: Picture, unit: Row, cell: Cell) -> bool:
    """Whether a cell holds an enemy that a unit can pass neither over nor under."""
    occupant = picture.unit_at(cell)
    if occupant is None or occupant.altitude or unit.altitude:
        return False
    return occupant.hostile(unit)


def route_fault(picture: Picture, unit: Row, route: Route) -> str | None:
    """Why a unit cannot set out along a given route."""
    steps, spent, here = Steps(picture.board, unit), 0, unit.cell
    for there in route:
        cost = steps.cost(here, there)
        if cost < 0 or enemy_in_the_way(picture, unit, there):
            return "bad_path"
        spent, here = spent + cost, there
    if spent > move_points(picture, unit):
        return "unreachable"
    return "held" if route[0] in barred_cells(picture, unit) else None


def walk(picture: Picture, unit: Row, route: Route) -> tuple[Route, str | None]:
    """The part of a route that a unit covers, and the reason if that is not all of it."""
    length: int = len(route)
    reason = None
    if route and picture.troops.meets_enemy(unit, route):
        length, reason = _obstruction(picture, unit, route)
    while length and taken(picture, unit, route[length - 1]):
        length, reason = length - 1, reason or "occupied"
    if length < len(route):
        return route[:length], reason
    return route, reason


def taken(picture: Picture, unit: Row, cell: Cell) -> bool:
    """Whether another unit holds a cell."""
    occupant = picture.unit_at(cell)
    return occupant is not None and occupant.id != unit.id


def _obstruction(picture: Picture, unit: Row, route: Route) -> tuple[int, str | None]:
    if route[0] in barred_cells(picture, unit):
        return 0, "held"
    for entered, cell in enumerate(route, 1):
        if enemy_in_the_way(picture, unit, cell):
            return entered - 1, "occupied"
        if entered < len(route) and blockers(picture, unit, cell):
            return entered, "held"
    return len(route), None


def door_in_the_way(picture: Picture, unit: Row, here: Cell, there: Cell) -> Edge | None:
    """The shut door that a step opens."""
    grid = picture.board.grid
    if unit.vehicle or not picture.board.has_edges or not grid.share_side(here, there):
        return None
    door = picture.terrain_of(grid.edge(here, there))
    opens = door is not None and "door" in door.tags and unit.altitude <= door.height
    return grid.edge(here, there) if opens else None


def flattened(picture: Picture, unit: Row, here: Cell, there: Cell) -> list[Obstacle]:
    """The barriers that a vehicle's step destroys."""
    if not unit.vehicle or unit.altitude:
        return []
    crossed = picture.object_at(picture.board.grid.edge(here, there))
    met = [it for it in (crossed, picture.object_at(there)) if it is not None]
    return [it for it in met if it.terrain.barrier and "indestructible" not in it.terrain.tags]


def trail_of(picture: Picture, route: Route) -> int | None:
    """The mean concealment along a route, if it is not that of the last cell."""
    mean: int = picture.board.concealment_along(route) // len(route) // 10 * 10
    last: int = picture.terrain(route[len(route) - 1]).concealment
    return None if mean == last else mean


def threats_to(picture: Picture, unit: Row) -> list[Row]:
    """The enemies within a unit's awareness range."""
    sight, near = picture.sight(), picture.troops.within(unit.cell, picture.rules.exposed_range)
    return [other for other in near if other.hostile(unit) and sight.senses_threat(unit, other)]


def retreat(picture: Picture, unit: Row, threats: list[Row], claimed: Container[Cell]) -> Route:
    """The route to the reachable cell farthest from the nearest threat; of equals, the cheapest."""
    grid = picture.board.grid
    ways = search(picture, unit, move_points(picture, unit), None)
    cells = [unit.cell, *[cell for cell in ways.destinations() if cell not in claimed]]
    safety = [
        (min([grid.separation(cell, enemy.cell) for enemy in threats]), -ways.cost(cell))
        for cell in cells
    ]
    return ways.path(cells[safety.index(max(safety))])


def nearest_free(picture: Picture, unit: Row, cell: Cell) -> Cell | None:
    """A cell if a unit can stand there, or else the nearest where it can; then in reading order."""
    grid, radius = picture.board.grid, 0
    while radius <= 2 * (grid.width + grid.height):
        cells = [at for at in grid.disc(cell, radius) if fits(picture, unit, at)]
        free = [
            (grid.separation(cell, at), at[::-1]) for at in cells if not taken(picture, unit, at)
        ]
        if free:
            y, x = min(free)[1]
            return x, y
        radius = 2 * radius + 1
    return None
