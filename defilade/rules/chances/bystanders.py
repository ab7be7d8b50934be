"""What one roll of an attack may do to the units and objects that are not its target."""

from fractions import Fraction
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from defilade.board.grid import Site
from defilade.rules.attacks.aim import Aim
from defilade.rules.chances.aftermaths import Aftermaths
from defilade.rules.chances.outcomes import Landing, Victim, first_affected, landings, victim_of
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle

Bystander = str | Site  # a unit's id, or a site: an object and the ground beneath it count as one


def _loss_matters(thing: Row | Obstacle) -> bool:
    """Of any other object, it is enough to know that the blast reaches it."""
    return isinstance(thing, Row) or "unstable" in thing.terrain.tags


class Bystanders:
    """Counts the ways in which each is hurt or struck. A `place` is an index into `damages`."""

    def __init__(
        self,
        picture: Picture,
        aim: Aim,
        target: Row | Obstacle | None,
        aftermaths: Aftermaths,
        totals: list[tuple[int, int]],
    ) -> None:
        """`totals` has each damage that may be rolled, rising, with its ways."""
        self.picture, self.aim, self.aftermaths = picture, aim, aftermaths
        self.target = None if target is None else victim_of(target)
        self.damages = [damage for damage, _ in totals]
        # For each place, and the end, the ways of all the lesser damages.
        self.below = list(accumulate([count for _, count in totals], initial=0))

    def ways(self) -> dict[Bystander, Any]:
        """Each one's ways, out of those of the landings times those of the damage."""
        ways: dict[Bystander, Any] = {}
        for landing, landing_ways in landings(self.picture, self.aim, _loss_matters).items():
            for name, count in self._in_landing(landing).items():
                ways[name] = ways.get(name, 0) + landing_ways * count
        return ways

    def _name(self, victim: Victim) -> Bystander | None:
        if victim == self.target:
            return None
        return victim if isinstance(victim, str) else victim[0]

    def _in_landing(self, landing: Landing) -> dict[Bystander, Any]:
        """The ways of the damage roll in which one landing affects each."""
        below, first = self.below, dict[Bystander, int]()
        for victim, place in first_affected(self.picture, self.aim, landing, self.damages).items():
            if name := self._name(victim):
                first[name] = min(place, first.get(name, place))
        ways: dict[Bystander, Any] = {name: below[-1] - below[at] for name, at in first.items()}
        for name, risks in self._risks(landing, first).items():
            cuts = sorted({cut for places, _ in risks for cut in (places.start, places.stop)})
            for start, stop in pairwise(cuts):  # stacks share no dice, so they are independent
                spared = prod([1 - risk for places, risk in risks if start in places])
                ways[name] = ways.get(name, 0) + (below[stop] - below[start]) * (1 - spared)
        return ways

    def _risks(
        self, landing: Landing, first: dict[Bystander, int]
    ) -> dict[Bystander, list[tuple[range, Fraction]]]:
        """Each stack's chance to fall on each, at the places where the attack itself spares it."""
        aftermaths = self.aftermaths
        found: dict[Bystander, list[tuple[range, Fraction]]] = {}

        def sparing(victim: Victim, places: range) -> range:
            name = self._name(victim)
            return places[: max(0, first.get(name, places.stop) - places.start) if name else 0]

        for places, left in aftermaths.falls(self.aim, landing, self.damages):
            if not any(sparing(victim, places) for victim in aftermaths.under(left)):
                continue  # the blast itself has struck all that this stack could
            for victim, risk in aftermaths.risks(left).items():
                if (name := self._name(victim)) and (spared := sparing(victim, places)):
                    found.setdefault(name, []).append((spared, risk))
        return found
