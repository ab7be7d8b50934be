"""A shaped charge, which strikes only along its line and has to penetrate what it meets."""

from msgspec.structs import replace

from defilade.board.grid import Cell, Site
from defilade.board.walk import Crossing
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.blast import hard_things
from defilade.rules.attacks.burst import Detonation, on_a_hit
from defilade.rules.attacks.impact import Chain, reaching
from defilade.rules.attacks.penetration import sturdiness
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle
from defilade.rules.weapon import Weapon


def jet(picture: Picture, aim: Aim, burst: Detonation) -> Chain:
    """What a shaped charge meets. One that misses must still pierce all that a hit would have."""
    chain = _along(picture, aim, burst)
    if not burst.scatters or aim.target not in chain:
        return chain
    hit = _along(picture, aim, on_a_hit(picture, aim))
    cover = [it for it in hit[: _place(hit, aim)] if isinstance(it, Obstacle)]
    sites = {(part.site, part.carried) for each in cover for part in (each, each.twin) if part}
    rest = [it for it in chain if isinstance(it, Row) or (it.site, it.carried) not in sites]
    reached = _place(tuple(rest), aim)
    return (*rest[:reached], *cover, *rest[reached:])


def _place(chain: Chain, aim: Aim) -> int:
    return chain.index(aim.target) if aim.target in chain else len(chain)


def _along(picture: Picture, aim: Aim, burst: Detonation) -> Chain:
    """The line from the burst to its radius past what it hit."""
    start, radius = burst.at, aim.blast
    first: Crossing = ((start,),)
    crossings, origin, aimed_at = [first], aim.origin, start if burst.scatters else aim.cell
    if aim.from_above and not burst.scatters:
        crossings = [((aimed_at,),)]
    elif origin is not None and not aim.from_above and aimed_at != origin:
        line = picture.line().ways(origin, aimed_at, radius)
        crossings = line[line.index(first) :] if first in line else line
    if burst.stopped_at is not None:
        within, stop = picture.board.grid.within, burst.stopped_at
        crossings = [
            each
            for each in crossings
            if all(within((it[0], it[1]), stop, radius) for way in each for it in way)
        ]
    chain: list[Obstacle | Row] = []
    for crossing in crossings:
        options = [
            [it for site in way for it in _in_the_jet(picture, aim, site, start, aimed_at)]
            for way in crossing
        ]
        chain += _lesser(picture.rules, aim.weapon, options)
        at = crossing[0][0]
        unit = picture.unit_at(at) if len(crossing) == 1 and len(at) == 2 else None
        if (
            unit is not None
            and unit is not aim.attacker
            and (not unit.altitude or aim.aims_at(unit))
        ):
            chain += reaching(picture, aim, unit)
    return tuple(chain)


def _lesser(rules: Figures, weapon: Weapon, options: list[list[Obstacle]]) -> list[Obstacle]:
    """The side of a crossing that is easier to pierce. Equal sides are both struck."""
    ranks = [
        sorted((sturdiness(rules, each.terrain, weapon) for each in option), reverse=True)
        for option in options
    ]
    if len(options) == 2 and ranks[0] == ranks[1]:
        return [replace(one, twin=other) for one, other in zip(*options, strict=True)]
    return options[ranks.index(min(ranks))]


def _in_the_jet(
    picture: Picture, aim: Aim, site: Site, burst: Cell, aimed_at: Cell
) -> list[Obstacle]:
    """Hard objects and rising ground, and whatever the charge was aimed at or cannot pass."""
    found = hard_things(picture, site, burst, aimed_at)
    if found or not (site == aimed_at or picture.solid(site)):
        return found
    struck = (
        picture.target_at(aim.cell) if aim.at_cell and site == aim.cell else picture.object_at(site)
    )
    return [struck] if struck else []
