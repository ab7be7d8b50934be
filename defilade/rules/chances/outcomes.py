"""Every way that an attack's dice can fall, and the harm done in each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from defilade.board.grid import Site
from defilade.rules.attacks import blast
from defilade.rules.attacks.aim import Aim, extra_damage
from defilade.rules.attacks.burst import Detonation, detonation, scatter
from defilade.rules.attacks.impact import (
    Chain,
    body_need,
    direct_chains,
    follow,
    land,
    picks_limb,
    toughness_of,
    unit_behind,
)
from defilade.rules.attacks.jet import jet
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import LEGS, LIMB_BY_ROLL, Impact
from defilade.rules.terrain import Obstacle

IMPACT_WAYS = 20 * 10 * 10  # the d20, the d10 and the limb

# Who or what is harmed: a unit's id, or an obstacle's site and whether it is the ground there.
Victim = str | tuple[Site, bool]
Harm = dict[Victim, int]
# The victims of a blast whose losses are wanted: one unit, or those that a function picks.
Wanted = Row | Callable[[Row | Obstacle], bool]


class Landing(Struct, frozen=True, gc=False):
    """One way that an attack can come down, with only its damage left to roll.

    `unweighed` are the other victims of its blast, whose losses were not wanted.
    """

    chains: tuple[Chain, ...] = ()
    exposures: tuple[blast.Exposure, ...] = ()
    unweighed: tuple[Victim, ...] = ()
    extra: int = 0  # what house rules add to the damage


def victim_of(thing: Row | Obstacle) -> Victim:
    """The key that harm to a thing is listed under."""
    return thing.id if isinstance(thing, Row) else (thing.site, thing.ground)


def _runs(first_faces: list[int], sides: int) -> list[tuple[int, int]]:
    """A die's faces split where something changes: the first face of each run, and its length."""
    cuts = sorted({1, sides + 1, *[max(1, min(sides + 1, face)) for face in first_faces]})
    return [(first, following - first) for first, following in pairwise(cuts)]


def impacts(picture: Picture, aim: Aim) -> Iterator[tuple[int, Impact, int]]:
    """Each impact, with its ways out of IMPACT_WAYS and the damage that house rules add to it."""
    need = max(2, min(20, aim.need))
    d20s, d10s, limbs = [(1, need - 1), (need, 21 - need)], [(0, 10)], [(aim.limb or "torso", 10)]
    bodies = [picture.row(band.unit) for band in aim.bands if band.unit]
    if (behind := unit_behind(picture, aim)) is not None:
        bodies.append(behind)
    if bodies:
        d20s = _runs([2, 20, need, *[body_need(picture, aim, body) for body in bodies]], 20)
    if aim.bands or aim.concealment:
        limits = [aim.concealment, *[band.upto for band in aim.bands]]
        d10s = _runs([limit // 10 - aim.d10_bonus + 1 for limit in limits], 10)
    if aim.covered == LEGS and aim.limb is None:
        legs = sum(map(LIMB_BY_ROLL.count, LEGS))
        limbs = [("torso", 10 - legs), (LEGS[0], legs)]
    modified = picture.modifiers is not None and picture.modifiers.damage
    if modified:  # a house rule may treat every face differently
        d20s = [(face, 1) for face in range(1, 21)]
        limbs = limbs if aim.limb else list(Counter(LIMB_BY_ROLL).items())
    for d20, d20_ways in d20s:
        for d10, d10_ways in d10s:
            for limb, limb_ways in limbs:
                impact, extra = land(picture, aim, d20, d10, limb), 0
                if modified:
                    hit = aim.limb or (limb if picks_limb(aim, impact) else None)
                    extra = sum(extra_damage(picture, aim, picture.extras, d20, hit).values())
                yield d20_ways * d10_ways * limb_ways, impact, extra


def scatter_ways(picture: Picture) -> int:
    """The ways that a blast can scatter."""
    return len(picture.board.grid.facings) * picture.rules.scatter_cells


def landings(picture: Picture, aim: Aim, wanted: Wanted) -> Counter[Landing]:
    """Each landing, with its ways out of IMPACT_WAYS * scatter_ways."""
    spread, found = scatter_ways(picture), Counter[Landing]()
    bursts = Counter[tuple[Detonation, int]]()
    for ways, impact, extra in impacts(picture, aim):
        if aim.blast:
            bursts[detonation(picture, aim, impact), extra] += ways
        else:
            found[Landing(tuple(direct_chains(aim, impact)), extra=extra)] += ways * spread
    for (burst, extra), ways in bursts.items():
        if not burst.scatters:
            found[replace(_landing(picture, aim, wanted, burst), extra=extra)] += ways * spread
            continue
        for direction in range(len(picture.board.grid.facings)):
            for cells in range(1, picture.rules.scatter_cells + 1):
                landed = scatter(picture, burst, direction, cells)
                found[replace(_landing(picture, aim, wanted, landed), extra=extra)] += ways
    return found


def _landing(picture: Picture, aim: Aim, wanted: Wanted, burst: Detonation) -> Landing:
    """Following the line to a victim is the slow part, so only those wanted get one."""
    if "shaped_charge" in aim.weapon.tags:
        return Landing((jet(picture, aim, burst),))
    if isinstance(wanted, Row):
        reached = blast.reaches(picture, aim, burst, wanted)
        return Landing((), (blast.expose(picture, aim, burst, wanted),) if reached else ())
    victims = blast.victims(picture, aim, burst)
    return Landing(
        (),
        tuple([blast.expose(picture, aim, burst, it) for it in victims if wanted(it)]),
        tuple([victim_of(it) for it in victims if not wanted(it)]),
    )


def harm(picture: Picture, aim: Aim, landing: Landing, damage: int) -> Harm:
    """What each thing that is struck loses, collapses aside."""
    lost, damage = {}, max(0, damage + landing.extra)
    for chain in landing.chains:
        for thing, reaching, resisted in follow(picture, aim, chain, damage):
            if isinstance(thing, Row):
                lost[victim_of(thing)] = max(0, reaching - toughness_of(aim, thing))
            elif resisted is not None and not thing.carried:
                lost[victim_of(thing)] = resisted.loss
    for exposure in landing.exposures:
        loss = blast.blast_loss(picture.rules, aim.weapon, exposure, damage)
        lost[victim_of(exposure.victim)] = loss
    return lost


def affected(lost: Harm) -> list[Victim]:
    """The units that some harm hurts, and the obstacles that it strikes."""
    return [victim for victim, loss in lost.items() if loss or not isinstance(victim, str)]


def first_affected(
    picture: Picture, aim: Aim, landing: Landing, damages: Sequence[int]
) -> dict[Victim, int]:
    """For each victim, the index of the first of some rising damages that affects it."""
    first = dict.fromkeys(landing.unweighed, 0)
    modified = [max(0, damage + landing.extra) for damage in damages] if landing.extra else damages
    for exposure in landing.exposures:
        victim, loss = exposure.victim, partial(blast.blast_loss, picture.rules, aim.weapon)
        least = 1 if isinstance(victim, Row) else 0
        first[victim_of(victim)] = bisect_left(modified, least, key=partial(loss, exposure))
    for place, damage in enumerate(damages if landing.chains else ()):
        for each in affected(harm(picture, aim, landing, damage)):
            first.setdefault(each, place)
    return first
