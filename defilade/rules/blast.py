"""Where a blast bursts, and how much of it reaches each thing."""

from msgspec import Struct
from msgspec.structs import replace

from defilade.board import Cell
from defilade.rules.cover import (
    DEGREES,
    FULL,
    HALF,
    HARD,
    best_cover,
    degree_by_size,
    degree_for,
    shelter,
)
from defilade.rules.impact import Chain, Impact
from defilade.rules.legality import walled_off
from defilade.rules.penetration import can_break, resistance, sturdiness
from defilade.rules.picture import Picture
from defilade.rules.ruleset import Ruleset
from defilade.rules.shot import Shot
from defilade.rules.terrain import Obstacle
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon


class Reduction(Struct, frozen=True, gc=False):
    """What one obstacle takes off a blast."""

    at: Cell
    terrain: str
    degree: str
    amount: int


class Exposure(Struct, frozen=True, gc=False):
    """A unit or an obstacle that a blast reaches, with what lies between."""

    victim: Unit | Obstacle
    reductions: tuple[Reduction, ...]
    toughness: int = 0

    def reaching(self, damage: int) -> int:
        """The damage that arrives."""
        return max(0, damage - sum(reduction.amount for reduction in self.reductions))


def _before(picture: Picture, shot: Shot, cell: Cell) -> Cell:
    """The last cell that a burst can lie in before one on the line."""
    if shot.indirect:
        return shot.cell
    last = shot.attacker.cell
    for crossing in picture.line().crossings(last, shot.cell):
        if cell in crossing:
            break
        if len(crossing) == 1 and picture.board.passable(crossing[0]):
            last = crossing[0]
    return last


def burst_point(picture: Picture, shot: Shot, impact: Impact) -> tuple[Cell, Obstacle | None]:
    """Where a blast comes down before any scatter, and the obstacle that it burst against."""
    if impact.stopped_at is not None:
        against = shot.cover if impact.outcome == "cover" else None
        return _before(picture, shot, impact.stopped_at), against
    if impact.outcome == "hit" and shot.target and not shot.indirect:
        against = shelter(picture, shot.attacker, shot.target, shot.weapon)
        if against is not None:
            return _before(picture, shot, against.at), against
    if picture.board.passable(shot.cell):
        return shot.cell, None
    against = picture.object_at(shot.cell) if impact.outcome == "hit" else None
    return _before(picture, shot, shot.cell), against


def scatters(impact: Impact) -> bool:
    """Whether a blast with this fate scatters."""
    return impact.outcome in ("miss", "wild")


def scatter(picture: Picture, cell: Cell, direction: int, cells: int) -> Cell:
    """Where a burst scatters to. It stops before impassable terrain and the board's edge."""
    board = picture.board
    for _ in range(cells):
        onward = board.grid.neighbour(cell, direction)
        if onward is None or not board.passable(onward):
            break
        corners = ((cell[0], onward[1]), (onward[0], cell[1]))
        if not board.grid.hexes and not any(board.passable(corner) for corner in corners):
            break
        cell = onward
    return cell


def _percent(rules: Ruleset, weapon: Weapon, obstacle: Obstacle, degree: int) -> int:
    if degree != FULL:
        return rules.half_attenuation if degree == HALF and "concussive" not in weapon.tags else 0
    buster = "bunker_buster" in weapon.tags
    if "blast_shielded" in obstacle.terrain.tags:
        return rules.shielded_buster_attenuation if buster else rules.shielded_attenuation
    return rules.buster_attenuation if buster else rules.full_attenuation


def _reduction(
    picture: Picture, weapon: Weapon, victim: Unit | Obstacle, obstacle: Obstacle
) -> Reduction:
    if isinstance(victim, Obstacle):
        degree = degree_by_size(victim.size, obstacle)
    elif picture.board.grid.within(obstacle.at, victim.cell, 1):
        degree = degree_for(victim, obstacle)
    else:  # a unit that has fired is exposed only over the cover that it stands behind
        degree = degree_by_size(victim.size - victim.gone_to_ground, obstacle)
    percent = _percent(picture.rules, weapon, obstacle, degree)
    amount = resistance(obstacle.terrain, weapon) * percent // 100
    return Reduction(obstacle.at, obstacle.terrain.name, DEGREES[degree], amount)


def _obstacles(picture: Picture, at: Cell, burst: Cell, cell: Cell) -> list[Obstacle]:
    """A cell's hard object, and its ground if that is above both the burst and the victim."""
    standing, ground = picture.object_at(at), picture.board.ground_at
    found = [standing] if standing and standing.terrain.hard else []
    if ground(at) > max(ground(burst), ground(cell)):
        found.append(picture.ground_at(at, ground(at) - ground(cell)))
    return found


def _reductions(
    picture: Picture, weapon: Weapon, burst: Cell, victim: Unit | Obstacle, against: Obstacle | None
) -> list[Reduction]:
    cell = _cell_of(victim)
    crossings = picture.line().crossings(burst, cell)
    if isinstance(victim, Unit) and cell != burst:
        crossings.append((cell,))
    board, reductions = picture.board, []
    level = max(board.ground_at(burst), board.ground_at(cell))
    for crossing in crossings:
        if not board.has_object(crossing[0]) and board.ground_at(crossing[0]) <= level:
            continue  # as most are
        options = [
            [
                _reduction(picture, weapon, victim, each)
                for each in _obstacles(picture, at, burst, cell)
            ]
            for at in crossing
        ]
        if all(options):
            reductions += min(options, key=lambda option: sum(each.amount for each in option))
            against = None if against and against.at in crossing else against
    # From the burst the line may only graze the obstacle that the shot came down against.
    return [_reduction(picture, weapon, victim, against), *reductions] if against else reductions


def _cell_of(thing: Unit | Obstacle) -> Cell:
    return thing.cell if isinstance(thing, Unit) else thing.at


def reaches(
    picture: Picture, weapon: Weapon, burst: Cell, against: Obstacle | None, victim: Unit | Obstacle
) -> bool:
    """Whether a blast gets to a thing at all, however weakened."""
    cell = _cell_of(victim)
    # Along the edges of hexes, the cell before an object is two steps from it.
    if not picture.board.grid.within(burst, cell, weapon.blast) and victim != against:
        return False
    return _attenuates(picture.rules, weapon) or not walled_off(picture, burst, cell)


def _attenuates(rules: Ruleset, weapon: Weapon) -> bool:
    return rules.attenuation and not weapon.seeps


def expose(
    picture: Picture, shot: Shot, burst: Cell, against: Obstacle | None, victim: Unit | Obstacle
) -> Exposure:
    """What lies between a blast and a thing that it reaches."""
    rules, weapon = picture.rules, shot.weapon
    reductions = []
    if _attenuates(rules, weapon):
        sheltering = against if isinstance(victim, Unit) and shot.aims_at(victim) else None
        reductions = _reductions(picture, weapon, burst, victim, sheltering)
    counted = tuple(each for each in reductions if each.degree != "none")
    if isinstance(victim, Obstacle):
        return Exposure(victim, counted)
    toughness = victim.toughness
    if (
        rules.cover_model == "soft_hard"
        and best_cover(picture, burst, 1, victim, weapon, False)[1] == HARD
    ):
        toughness += rules.hard_cover_toughness
    return Exposure(victim, counted, toughness)


def victims(
    picture: Picture, shot: Shot, burst: Cell, against: Obstacle | None
) -> list[Unit | Obstacle]:
    """Every unit and then every obstacle that a blast reaches."""
    board, radius = picture.board, shot.weapon.blast
    things: list[Unit | Obstacle] = [
        picture.units[each] for each in picture.troops.within(burst, radius)
    ]
    floor = board.ground_at(burst)
    for cell in board.features(burst, radius):
        if standing := picture.object_at(cell):
            things.append(standing)
        height = board.ground_at(cell)
        aimed_at = shot.at_cell and cell == shot.cell and standing is None
        on_hill = height and picture.under_smoke(cell) is picture.field.hill
        if height > floor or on_hill or (height and aimed_at):
            things.append(picture.ground_at(cell, height))
    if against is not None and not board.grid.within(burst, against.at, radius):
        things.append(against)
    return [thing for thing in things if reaches(picture, shot.weapon, burst, against, thing)]


def exposures(
    picture: Picture, shot: Shot, burst: Cell, against: Obstacle | None
) -> list[Exposure]:
    """How a blast reaches each of its victims."""
    reached = victims(picture, shot, burst, against)
    return [expose(picture, shot, burst, against, thing) for thing in reached]


def blast_loss(rules: Ruleset, weapon: Weapon, exposure: Exposure, damage: int) -> int:
    """What a blast takes from a unit's hit points or an obstacle's durability."""
    victim, reaching = exposure.victim, exposure.reaching(damage)
    if isinstance(victim, Unit):
        return max(0, reaching - exposure.toughness)
    if not damage or not can_break(rules, victim.terrain):
        return 0
    loss = max(rules.least_blast_loss, reaching - resistance(victim.terrain, weapon))
    return loss * rules.fragile_multiplier if "fragile" in victim.terrain.tags else loss


def jet(
    picture: Picture, shot: Shot, burst: Cell, scattered: bool, stopped_at: Cell | None
) -> Chain:
    """What a shaped charge meets along its line, from the burst to its radius past what it hit."""
    crossings: list[tuple[Cell, ...]] = [(burst,)]
    origin, mark = shot.attacker.at, burst if scattered else shot.cell
    if origin is not None and not shot.indirect and mark != origin:
        line = picture.line().crossings(origin, mark, shot.weapon.blast)
        crossings = line[line.index((burst,)) :] if (burst,) in line else line
    if stopped_at is not None:
        within = picture.board.grid.within
        crossings = [
            each
            for each in crossings
            if all(within(at, stopped_at, shot.weapon.blast) for at in each)
        ]
    chain: list[Obstacle | Unit] = []
    for crossing in crossings:
        options = [_in_the_jet(picture, shot, at, burst, mark) for at in crossing]
        chain += _lesser(picture.rules, shot.weapon, options)
        unit = picture.unit_at(crossing[0]) if len(crossing) == 1 else None
        if unit is not None and unit.id != shot.attacker.id:
            chain.append(unit)
    return tuple(chain)


def _lesser(rules: Ruleset, weapon: Weapon, options: list[list[Obstacle]]) -> list[Obstacle]:
    """The side of a crossing that is easier to pierce. Equal sides take the blow together."""
    ranks = [
        sorted((sturdiness(rules, each.terrain, weapon) for each in option), reverse=True)
        for option in options
    ]
    if len(options) == 2 and ranks[0] == ranks[1]:
        return [replace(one, twin=other) for one, other in zip(*options, strict=True)]
    return options[ranks.index(min(ranks))]


def _in_the_jet(picture: Picture, shot: Shot, at: Cell, burst: Cell, mark: Cell) -> list[Obstacle]:
    """Hard objects and rising ground, and whatever the charge was aimed at or cannot pass."""
    found = _obstacles(picture, at, burst, mark)
    if found or not (at == mark or not picture.board.passable(at)):
        return found
    struck = picture.mark_at(at) if shot.at_cell and at == shot.cell else picture.object_at(at)
    return [struck] if struck else []


def smoke_cells(picture: Picture, centre: Cell, radius: int) -> list[Cell]:
    """The cells that smoke fills: bare ones, not behind sight-blocking terrain."""
    return [
        cell
        for cell in picture.board.grid.disc(centre, radius)
        if not picture.board.has_object(cell)
        and picture.terrain(cell).cost == picture.field.terrain[picture.field.kinds["smoke"]].cost
        and not walled_off(picture, centre, cell)
    ]
