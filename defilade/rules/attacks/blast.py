"""How much of a blast reaches each thing."""

from msgspec import Struct

from defilade.board.grid import Cell, Site
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.burst import Detonation, on_a_hit
from defilade.rules.attacks.cover import (
    DEGREES,
    FULL,
    HALF,
    HARD,
    NONE,
    best_cover,
    covers_own_cell,
    degree_by_size,
    degree_for,
    flies_over,
)
from defilade.rules.attacks.impact import hull_of
from defilade.rules.attacks.legality import walled_off
from defilade.rules.attacks.penetration import can_break, resistance, spares_terrain
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle
from defilade.rules.weapon import Weapon


class Reduction(Struct, frozen=True, gc=False):
    """What one obstacle takes off a blast."""

    at: Cell
    terrain: str
    degree: str
    amount: int


class Exposure(Struct, frozen=True, gc=False):
    """A unit or an obstacle that a blast reaches, with what lies between."""

    victim: Row | Obstacle
    reductions: tuple[Reduction, ...]
    toughness: int = 0

    @property
    def absorbed(self) -> int:
        """What the reductions take off in all."""
        return sum([reduction.amount for reduction in self.reductions])

    def reaching(self, damage: int) -> int:
        """The damage that arrives."""
        return max(0, damage - self.absorbed)


def _percent(rules: Figures, weapon: Weapon, obstacle: Obstacle, degree: int) -> int:
    """The share of its resistance that an obstacle takes off a blast."""
    if degree != FULL:
        return rules.half_attenuation if degree == HALF and "concussive" not in weapon.tags else 0
    buster = "bunker_buster" in weapon.tags
    if "blast_shielded" in obstacle.terrain.tags:
        return rules.shielded_buster_attenuation if buster else rules.shielded_attenuation
    return rules.buster_attenuation if buster else rules.full_attenuation


def _degree(picture: Picture, aim: Aim, victim: Row | Obstacle, obstacle: Obstacle) -> int:
    if isinstance(victim, Obstacle):
        return degree_by_size(victim.size, obstacle)
    if obstacle.carried or flies_over(victim, obstacle):
        return FULL if obstacle.carried else NONE
    within = picture.board.grid.within
    if not all(within(at, victim.cell, 1) for at in (obstacle.at, obstacle.toward) if at):
        # A unit that has fired is exposed only over the cover that it stands behind.
        return degree_by_size(victim.size - victim.gone_to_ground, obstacle)
    return min(degree_for(victim, obstacle), HALF if victim is aim.attacker else FULL)


def _reduction(picture: Picture, aim: Aim, victim: Row | Obstacle, obstacle: Obstacle) -> Reduction:
    degree = _degree(picture, aim, victim, obstacle)
    percent = _percent(picture.rules, aim.weapon, obstacle, degree)
    amount = resistance(obstacle.terrain, aim.weapon) * percent // 100
    return Reduction(obstacle.at, obstacle.terrain.name, DEGREES[degree], amount)


def hard_things(picture: Picture, site: Site, burst: Cell, cell: Cell) -> list[Obstacle]:
    """A site's hard object, and its ground if that is above both the burst and the victim."""
    standing, ground = picture.object_at(site), picture.board.ground_at
    found = [standing] if standing and standing.terrain.hard else []
    if len(site) == 2 and ground(site) > max(ground(burst), ground(cell)):
        found.append(picture.ground_at(site, ground(site) - ground(cell)))
    return found


def _reductions(
    picture: Picture, aim: Aim, burst: Cell, victim: Row | Obstacle, against: Obstacle | None
) -> list[Reduction]:
    cell = _cell_of(picture, victim, burst)
    crossings = picture.line().ways(burst, cell)
    if isinstance(victim, Row) and cell != burst:
        own = picture.object_at(cell)
        if own is not None and covers_own_cell(picture, own, victim, burst):
            crossings.append(((cell,),))
    board, reductions = picture.board, []
    level = max(board.ground_at(burst), board.ground_at(cell))
    for crossing in crossings:
        first = crossing[0][0]
        alone = len(crossing[0]) == 1
        if (
            alone
            and len(first) == 2
            and not board.has_object(first)
            and board.ground_at(first) <= level
        ):
            continue  # a bare cell, as most are
        options = [
            [
                _reduction(picture, aim, victim, each)
                for site in way
                for each in hard_things(picture, site, burst, cell)
            ]
            for way in crossing
        ]
        if all(options):
            reductions += min(options, key=lambda option: sum(each.amount for each in option))
            if against and any(against.site in way for way in crossing):
                against = None
    # From the burst the line may only graze the obstacle that the shot came down against.
    return [_reduction(picture, aim, victim, against), *reductions] if against else reductions


def _cell_of(picture: Picture, thing: Row | Obstacle, burst: Cell) -> Cell:
    """A thing's cell: of an edge's two, the nearer to the burst."""
    if isinstance(thing, Row):
        return thing.cell
    apart, toward = picture.board.grid.separation, thing.toward
    return toward if toward and apart(burst, toward) < apart(burst, thing.at) else thing.at


def _in_radius(picture: Picture, burst: Cell, radius: int, victim: Row | Obstacle) -> bool:
    """Two levels of height count as a cell. An obstacle is reached at its nearest point."""
    board, cell = picture.board, _cell_of(picture, victim, burst)
    low = high = board.ground_at(cell) + (victim.altitude if isinstance(victim, Row) else 0)
    if isinstance(victim, Obstacle):
        low, high = (0, high) if victim.ground else (low, high + victim.terrain.height)
    floor = board.ground_at(burst)
    rise, apart = max(low - floor, floor - high, 0) // 2, board.grid.separation(burst, cell)
    return (apart * apart if board.grid.hexes else apart) + rise * rise <= radius * radius + radius


def _is_target(aim: Aim, thing: Row | Obstacle) -> bool:
    """Whether a thing is the target, and has not been moved by a house rule since the roll."""
    return isinstance(thing, Row) and aim.aims_at(thing) and thing.at == aim.cell


def reaches(picture: Picture, aim: Aim, burst: Detonation, victim: Row | Obstacle) -> bool:
    """Whether a blast gets to a thing at all, however weakened. A hit gets to its target."""
    if isinstance(victim, Obstacle) and spares_terrain(aim.weapon):
        return False
    if (burst.outcome == "hit" and _is_target(aim, victim)) or victim == burst.against:
        return True
    if not _in_radius(picture, burst.at, aim.blast, victim):
        return False
    if _attenuates(picture.rules, aim.weapon):
        return True
    return not walled_off(picture, burst.at, _cell_of(picture, victim, burst.at))


def _attenuates(rules: Figures, weapon: Weapon) -> bool:
    return rules.attenuation and not weapon.seeps


def expose(picture: Picture, aim: Aim, burst: Detonation, victim: Row | Obstacle) -> Exposure:
    """What lies between a blast and a thing that it reaches.

    Wherever a miss lands, its target keeps at least the cover that it had against a hit.
    """
    found = _exposure(picture, aim, burst, victim)
    if burst.scatters and _is_target(aim, victim):
        hit = _exposure(picture, aim, on_a_hit(picture, aim), victim)
        best = hit if hit.absorbed > found.absorbed else found
        return Exposure(victim, best.reductions, max(found.toughness, hit.toughness))
    return found


def _exposure(picture: Picture, aim: Aim, burst: Detonation, victim: Row | Obstacle) -> Exposure:
    rules, weapon = picture.rules, aim.weapon
    reductions = []
    if _attenuates(rules, weapon):
        sheltering = burst.against if _is_target(aim, victim) else None
        reductions = _reductions(picture, aim, burst.at, victim, sheltering)
    counted = tuple(each for each in reductions if each.degree != "none")
    if isinstance(victim, Obstacle):
        return Exposure(victim, counted)
    origin = burst.at if burst.at != victim.cell else None if aim.from_above else aim.origin
    if hull := hull_of(picture, victim, origin):
        counted += (_reduction(picture, aim, victim, hull),)
    toughness = victim.toughness
    if (
        rules.cover_model == "soft_hard"
        and best_cover(picture, burst.at, 1, victim, weapon, False)[1] == HARD
    ):
        toughness += rules.hard_cover_toughness
    return Exposure(victim, counted, toughness)


def victims(picture: Picture, aim: Aim, burst: Detonation) -> list[Row | Obstacle]:
    """Every unit and then every obstacle that a blast reaches."""
    board, radius, against = picture.board, aim.blast, burst.against
    things: list[Row | Obstacle] = picture.troops.within(burst.at, radius)
    if aim.target is not None and _is_target(aim, aim.target) and aim.target not in things:
        things.append(aim.target)
    floor = board.ground_at(burst.at)
    for cell in board.features(burst.at, radius):
        if standing := picture.object_at(cell):
            things.append(standing)
        height = board.ground_at(cell)
        aimed_at = aim.at_cell and cell == aim.cell and standing is None
        on_hill = height and picture.under_smoke(cell) is picture.field.hill
        if height > floor or on_hill or (height and aimed_at):
            things.append(picture.ground_at(cell, height))
    edges = board.edges_near(burst.at, radius)
    things += filter(None, map(picture.object_at, edges))
    # Along the edges of hexes, the cell before an object is two steps from it.
    missed = against and (against.toward or not board.grid.within(burst.at, against.at, radius))
    if against is not None and missed and against.site not in edges:
        things.append(against)
    return [thing for thing in things if reaches(picture, aim, burst, thing)]


def blast_loss(rules: Figures, weapon: Weapon, exposure: Exposure, damage: int) -> int:
    """What a blast takes from a unit's hit points or an obstacle's durability."""
    victim, reaching = exposure.victim, exposure.reaching(damage)
    if isinstance(victim, Row):
        return max(0, reaching - exposure.toughness)
    if not damage or not can_break(rules, victim.terrain):
        return 0
    loss = max(rules.least_blast_loss, reaching - resistance(victim.terrain, weapon))
    return loss * rules.fragile_multiplier if "fragile" in victim.terrain.tags else loss
