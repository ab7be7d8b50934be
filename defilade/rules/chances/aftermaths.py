"""What the collapses that an attack sets off may add to its harm."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import prod

from defilade.board.grid import Cell
from defilade.rules.attacks import blast
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.collapse import collapses, joined, resilience, unstable_at
from defilade.rules.chances.outcomes import Harm, Landing, Victim, affected, harm, victim_of
from defilade.rules.dice import Dice, distribution
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle

MAX_COLLAPSE_OUTCOMES = 200

# How much durability some unstable objects have left, where that is less than they had.
Weakened = tuple[tuple[Cell, int], ...]


class Aftermaths:
    """What collapses may add to an attack. Unstable objects that touch make up one *stack*."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._stacks: dict[Cell, frozenset[Cell]] = {}
        self._under: dict[frozenset[Cell], list[Victim]] = {}
        self._listed: dict[Weakened, list[tuple[Fraction, Harm]]] = {}
        self._risks: dict[Weakened, dict[Victim, Fraction]] = {}

    @property
    def complete(self) -> bool:
        """Whether every chain asked about so far could be listed."""
        return all(self._listed.values())

    def stack(self, cell: Cell) -> frozenset[Cell]:
        """The stack that a cell's object is in: empty, unless it is unstable."""
        if cell not in self._stacks:
            stack = joined(self._picture, cell)
            self._stacks.update(dict.fromkeys((cell, *stack), stack))
        return self._stacks[cell]

    def weakened(self, lost: Harm) -> list[Weakened]:
        """What some harm leaves of each stack in which it brings something down."""
        stacks: dict[frozenset[Cell], dict[Cell, int]] = {}
        for victim, loss in lost.items():
            if not isinstance(victim, str) and not victim[1] and loss:
                standing = unstable_at(self._picture, victim[0])
                if standing and standing.durability:
                    left = stacks.setdefault(self.stack(standing.at), {})
                    left[standing.at] = max(0, standing.durability - loss)
        return [tuple(sorted(left.items())) for left in stacks.values() if 0 in left.values()]

    def falls(
        self, aim: Aim, landing: Landing, damages: Sequence[int]
    ) -> Iterator[tuple[range, Weakened]]:
        """What a landing leaves of each stack that it topples, by range of indexes in `damages`."""
        parts: dict[frozenset[Cell], list[blast.Exposure]] = {}
        for each in landing.exposures:
            if isinstance(each.victim, Obstacle) and each.victim.toward is None:
                parts.setdefault(self.stack(each.victim.at), []).append(each)
        yield from self._falls(aim, Landing(landing.chains, extra=landing.extra), damages)
        for part in parts.values():
            yield from self._falls(aim, Landing((), tuple(part), extra=landing.extra), damages)

    def _falls(
        self, aim: Aim, part: Landing, damages: Sequence[int]
    ) -> Iterator[tuple[range, Weakened]]:
        @cache
        def left(damage: int) -> list[Weakened]:
            return self.weakened(harm(self._picture, aim, part, damage))

        start = 0
        while start < len(damages):  # more damage never leaves more, so equal results lie in runs
            now = left(damages[start])
            stop = bisect_left(damages, True, start, key=lambda damage: left(damage) != now)
            yield from [(range(start, stop), each) for each in now]
            start = stop

    def under(self, left: Weakened) -> list[Victim]:
        """The units and objects that a stack could fall on."""
        stack, picture = self.stack(left[0][0]), self._picture
        if stack not in self._under:
            near = {at for cell in stack for at in picture.board.grid.disc(cell, 1)}
            things = [it for at in near for it in (picture.unit_at(at), picture.object_at(at))]
            self._under[stack] = [victim_of(thing) for thing in things if thing is not None]
        return self._under[stack]

    def of(self, left: Weakened) -> list[tuple[Fraction, Harm]]:
        """Each further harm that may follow, with its chance. Too many to list count as none."""
        if left not in self._listed:
            self._listed[left] = _every_chain(self._picture, left)
        return self._listed[left] or [(Fraction(1), {})]

    def risks(self, left: Weakened) -> dict[Victim, Fraction]:
        """The chance that each victim is affected by what follows."""
        if left not in self._risks:
            risks = self._risks[left] = {}
            for chance, lost in self.of(left):
                for victim in affected(lost):
                    risks[victim] = risks.get(victim, 0) + chance
        return self._risks[left]


def _every_chain(picture: Picture, left: Weakened) -> list[tuple[Fraction, Harm]]:
    """The harm of each way that a chain's dice can fall. Empty if there are too many."""
    fallen = [picture.terrain(cell).collapse_damage for cell, durability in left if not durability]
    if prod(len(distribution(dice)) for dice in fallen) > MAX_COLLAPSE_OUTCOMES:
        return []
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
        if len(found) + len(scripts) > MAX_COLLAPSE_OUTCOMES:
            return []
    return found


def _scripted_chain(
    picture: Picture, left: dict[Cell, int], script: tuple[int, ...]
) -> tuple[Dice | None, Harm]:
    """Run a chain on given rolls. Gives the first dice that the script has no roll for."""
    rolls, unrolled = list(script), []

    def roll(cell: Cell, dice: Dice) -> int:
        if not dice.count:
            return dice.total(0)
        if not rolls:
            unrolled.append(dice)
        return rolls.pop(0) if rolls else 0

    outcome: Harm = {}
    for fall in collapses(picture, left, roll):
        crushed: list[tuple[Row | Obstacle, int]] = [
            (unit, max(0, fall.damage - resilience(unit))) for unit in fall.units
        ]
        for thing, loss in (*crushed, *fall.losses):
            outcome[victim_of(thing)] = outcome.get(victim_of(thing), 0) + loss
    return (unrolled[0] if unrolled else None), outcome
