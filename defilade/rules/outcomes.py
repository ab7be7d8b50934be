"""Every way that an attack's dice can fall, and the harm done in each."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct

from defilade.board import Cell
from defilade.rules import blast
from defilade.rules.collapse import collapses
from defilade.rules.dice import Dice, distribution
from defilade.rules.impact import (
    Chain,
    Impact,
    body_need,
    direct_chains,
    follow,
    land,
    toughness_of,
)
from defilade.rules.picture import Picture
from defilade.rules.shot import LEGS, LIMB_BY_ROLL, Shot
from defilade.rules.terrain import Obstacle
from defilade.rules.unit import Unit

IMPACT_WAYS = 20 * 10 * 10  # the d20, the d10 and the limb

# Who or what is harmed: a unit's id, or an obstacle's cell and whether it is the ground there.
Victim = str | tuple[Cell, bool]


class Landing(Struct, frozen=True, gc=False):
    """One way that an attack can come down, with only its damage left to roll."""

    ways: int
    chains: list[Chain]
    exposures: list[blast.Exposure]


class _Burst(Struct, frozen=True, gc=False):
    at: Cell
    against: Obstacle | None
    scattered: bool
    stopped_at: Cell | None


def victim_of(thing: Unit | Obstacle) -> Victim:
    """The key that harm to a thing is listed under."""
    return thing.id if isinstance(thing, Unit) else (thing.at, thing.ground)


def _runs(first_faces: list[int], sides: int) -> list[tuple[int, int]]:
    """A die's faces split where something changes: the first face of each run, and its length."""
    cuts = sorted({1, sides + 1, *[max(1, min(sides + 1, face)) for face in first_faces]})
    return [(first, following - first) for first, following in pairwise(cuts)]


def impacts(picture: Picture, shot: Shot) -> Iterator[tuple[int, Impact]]:
    """Each fate of an attack, with its ways out of IMPACT_WAYS."""
    need = max(2, min(20, shot.need))
    d20s = [(1, need - 1), (need, 21 - need)]
    d10s: list[tuple[int, int]] | list[tuple[None, int]] = [(None, 10)]
    if shot.bands or shot.concealment:
        bodies = [picture.units[band.unit] for band in shot.bands if band.unit]
        if bodies:
            d20s = _runs([2, 20, need, *[body_need(picture, shot, body) for body in bodies]], 20)
        edges = [shot.concealment, *[band.upto for band in shot.bands]]
        d10s = _runs([edge // 10 - shot.d10_bonus + 1 for edge in edges], 10)
    limbs = [(shot.limb or "torso", 10)]
    if shot.covered == LEGS and shot.limb is None:
        legs = sum(map(LIMB_BY_ROLL.count, LEGS))
        limbs = [("torso", 10 - legs), (LEGS[0], legs)]
    for d20, d20_ways in d20s:
        for d10, d10_ways in d10s:
            for limb, limb_ways in limbs:
                yield d20_ways * d10_ways * limb_ways, land(picture, shot, d20, d10, limb)


def scatter_ways(picture: Picture) -> int:
    """The ways that a blast can scatter."""
    return len(picture.board.grid.facings) * picture.rules.scatter_cells


def landings(picture: Picture, shot: Shot, only: Unit | None = None) -> list[Landing]:
    """Each landing, with its ways out of IMPACT_WAYS * scatter_ways.

    With `only`, a blast's other victims are left out, which is much quicker.
    """
    spread = scatter_ways(picture)
    if not shot.weapon.blast:
        return [
            Landing(ways * spread, direct_chains(picture, shot, impact), [])
            for ways, impact in impacts(picture, shot)
        ]
    bursts: Counter[_Burst] = Counter()
    for ways, impact in impacts(picture, shot):
        cell, against = blast.burst_point(picture, shot, impact)
        bursts[_Burst(cell, against, blast.scatters(impact), impact.stopped_at)] += ways
    found = []
    for burst, ways in bursts.items():
        if not burst.scattered:
            found.append(_landing(picture, shot, only, ways * spread, burst))
            continue
        for direction in range(len(picture.board.grid.facings)):
            for cells in range(1, picture.rules.scatter_cells + 1):
                cell = blast.scatter(picture, burst.at, direction, cells)
                found.append(_landing(picture, shot, only, ways, _Burst(cell, None, True, None)))
    return found


def _landing(picture: Picture, shot: Shot, only: Unit | None, ways: int, burst: _Burst) -> Landing:
    if "shaped_charge" in shot.weapon.tags:
        return Landing(
            ways, [blast.jet(picture, shot, burst.at, burst.scattered, burst.stopped_at)], []
        )
    if only is None:
        return Landing(ways, [], blast.exposures(picture, shot, burst.at, burst.against))
    exposure = blast.expose(picture, shot, burst.at, burst.against, only)
    return Landing(ways, [], [exposure] if exposure else [])


def harm(picture: Picture, shot: Shot, landing: Landing, damage: int) -> dict[Victim, int]:
    """What each thing that is struck loses, collapses aside."""
    lost = {}
    for chain in landing.chains:
        for thing, reaching, answer in follow(picture, shot, chain, damage):
            if isinstance(thing, Unit):
                lost[victim_of(thing)] = max(0, reaching - toughness_of(shot, thing))
            elif answer is not None:
                lost[victim_of(thing)] = answer.loss
    for exposure in landing.exposures:
        loss = blast.blast_loss(picture.rules, shot.weapon, exposure, damage)
        lost[victim_of(exposure.victim)] = loss
    return lost


# How much durability each unstable object has left, where that is less than it had.
Weakened = tuple[tuple[Cell, int], ...]


def weakened(picture: Picture, lost: dict[Victim, int]) -> Weakened:
    """What some harm leaves of unstable objects. Nothing, if none of them falls."""
    left = {}
    for victim, loss in lost.items():
        standing = None if isinstance(victim, str) or victim[1] else picture.object_at(victim[0])
        if standing and standing.durability and "unstable" in standing.terrain.tags:
            left[standing.at] = max(0, standing.durability - loss)
    return tuple(sorted(left.items())) if 0 in left.values() else ()


def aftermaths(
    picture: Picture, left: Weakened, most: int
) -> list[tuple[Fraction, dict[Victim, int]]]:
    """Each further harm that collapses may do, with its chance. Empty if there are over `most`."""
    found = []
    scripts: list[tuple[Fraction, tuple[int, ...]]] = [(Fraction(1), ())]
    while scripts:
        chance, script = scripts.pop()
        unrolled, outcome = _scripted_chain(picture, dict(left), script)
        if unrolled is None:
            found.append((chance, outcome))
            continue
        chance /= unrolled.sides**unrolled.count
        scripts += [(chance * ways, (*script, roll)) for roll, ways in distribution(unrolled)]
        if len(found) + len(scripts) > most:
            return []
    return found


def _scripted_chain(
    picture: Picture, left: dict[Cell, int], script: tuple[int, ...]
) -> tuple[Dice | None, dict[Victim, int]]:
    """Run a chain on given rolls. Gives the first dice that the script has no roll for."""
    rolls, unrolled = list(script), []

    def roll(cell: Cell, dice: Dice) -> int:
        if not dice.count:
            return dice.total(0)
        if not rolls:
            unrolled.append(dice)
        return rolls.pop(0) if rolls else 0

    outcome: dict[Victim, int] = {}
    for fall in collapses(picture, left, roll):
        crushed: list[tuple[Unit | Obstacle, int]] = [
            (unit, max(0, fall.damage - unit.toughness)) for unit in fall.units
        ]
        for thing, loss in (*crushed, *fall.losses):
            outcome[victim_of(thing)] = outcome.get(victim_of(thing), 0) + loss
    return (unrolled[0] if unrolled else None), outcome
