"""The exact odds of an attack, from the same functions that resolve it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from defilade.board import Cell
from defilade.rules import outcomes
from defilade.rules.d10 import Band
from defilade.rules.dice import distribution
from defilade.rules.outcomes import IMPACT_WAYS, Victim, Weakened
from defilade.rules.penetration import penetrate
from defilade.rules.picture import Picture
from defilade.rules.ruleset import Ruleset
from defilade.rules.shot import Shot
from defilade.rules.terrain import Obstacle, Terrain
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon

Harm = dict[Victim, int]

MAX_COLLAPSE_OUTCOMES = 200
_NO_COLLAPSE: list[tuple[Any, Harm]] = [(1, {})]


@lru_cache(maxsize=4096)
def _direct(
    rules: Ruleset, weapon: Weapon, cover: Terrain | None, bonus: int, toughness: int
) -> tuple[tuple[int, int], ...]:
    """The damage of a hit, perhaps through cover. Few of these differ, so they are remembered."""
    ways: dict[int, int] = {}
    for rolled, count in distribution(weapon.damage):
        damage = rolled + bonus
        if cover is not None:
            damage = penetrate(rules, weapon, Obstacle((0, 0), cover, 0, None), damage).through
        lost = max(0, damage - toughness)
        ways[lost] = ways.get(lost, 0) + count
    return tuple(ways.items())


class Odds:
    """What an attack may do, given what the side knows. Each figure is worked out when first read.

    `modifiers` names all that is added to the d20, so armor and cover are negative, and `need` is
    the d20 that hits. `bands` and `concealment` are the d10. When the target is an empty cell,
    `damage` is the durability that its object loses, and `kill` the chance that it is destroyed.
    """

    def __init__(
        self,
        picture: Picture,
        shot: Shot,
        bonuses: Sequence[tuple[int, int]] = ((0, 1),),
        out_of: int = 1,
    ) -> None:
        """`bonuses` has the ways, `out_of` some number, that it is made with each extra damage."""
        self._picture, self._shot, self._bonuses, self._out_of = picture, shot, bonuses, out_of
        self._chains: dict[Weakened, list[tuple[Fraction, Harm]]] = {}
        self.modifiers: dict[str, int] = shot.modifiers
        self.need: int = shot.need
        self.sight: str = shot.sight
        self.bands: tuple[Band, ...] = shot.bands
        self.concealment: int = shot.concealment
        self.d10_bonus: int = shot.d10_bonus
        self.cover: Obstacle | None = shot.cover
        self.guard: str | None = shot.target.id if shot.ward and shot.target else None

    @cached_property
    def _subject(self) -> Unit | Obstacle | None:
        shot = self._shot
        if shot.ward is not None:
            return self._picture.units[shot.ward]
        return shot.target or self._picture.mark_at(shot.cell)

    @cached_property
    def _impacts(self) -> list[tuple[int, Any]]:
        return list(outcomes.impacts(self._picture, self._shot))

    def _under_threat(self) -> bool:
        """Whether an unstable object stands next to the target, where it could fall on it."""
        picture, subject = self._picture, self._subject
        if not (picture.rules.destruction and picture.field.unstable and subject and subject.at):
            return False
        near = map(picture.terrain, picture.board.features(subject.at, 1))
        return any("unstable" in terrain.tags for terrain in near)

    def _direct_ways(self, target: Unit) -> tuple[dict[int, int], int]:
        """The usual case, quickly: a direct attack on a unit, with nothing to collapse."""
        shot, rules, dice = self._shot, self._picture.rules, self._shot.weapon.damage
        total = self._out_of * IMPACT_WAYS * dice.sides**dice.count
        ways = {0: total}
        for impact_ways, impact in self._impacts:
            if not impact.chain or impact.chain[-1] is not target:
                continue
            cover = impact.chain[0].terrain if len(impact.chain) > 1 else None
            for bonus, bonus_ways in self._bonuses:
                table = _direct(rules, shot.weapon, cover, bonus, target.toughness + shot.toughness)
                for lost, count in table:
                    if lost:
                        count *= impact_ways * bonus_ways
                        ways[lost] = ways.get(lost, 0) + count
                        ways[0] -= count
        return ways, total

    def _harms(self, only: Unit | None, falls: bool) -> Iterator[tuple[int, Harm, Weakened]]:
        """Every outcome in which the attack is made, with its ways out of `_all_ways`."""
        picture, shot = self._picture, self._shot
        alike = Counter[tuple[Any, Any]]()  # most scattered bursts reach one victim the same way
        for each in outcomes.landings(picture, shot, only):
            if each.chains or each.exposures:
                alike[tuple(each.chains), tuple(each.exposures)] += each.ways
        for (chains, exposures), ways in alike.items():
            landing = outcomes.Landing(ways, chains, exposures)
            for bonus, bonus_ways in self._bonuses:
                for rolled, count in distribution(shot.weapon.damage):
                    lost = outcomes.harm(picture, shot, landing, rolled + bonus)
                    left = outcomes.weakened(picture, lost) if falls else ()
                    yield ways * bonus_ways * count, lost, left

    def _aftermaths(self, left: Weakened) -> list[tuple[Fraction, Harm]]:
        if left not in self._chains:
            self._chains[left] = outcomes.aftermaths(self._picture, left, MAX_COLLAPSE_OUTCOMES)
        return self._chains[left] or [(Fraction(1), {})]

    @property
    def _all_ways(self) -> int:
        dice, spread = self._shot.weapon.damage, outcomes.scatter_ways(self._picture)
        total: int = self._out_of * IMPACT_WAYS * spread * dice.sides**dice.count
        return total

    @cached_property
    def _ways(self) -> tuple[dict[int, Any], int]:
        subject, falls = self._subject, self._under_threat()
        unit = subject if isinstance(subject, Unit) else None
        if unit is not None and not falls and not self._shot.weapon.blast:
            return self._direct_ways(unit)
        if subject is None:
            return {0: 1}, 1
        victim, first = outcomes.victim_of(subject), Counter[tuple[int, Weakened]]()
        for count, harm, left in self._harms(None if falls else unit, falls):
            first[harm.get(victim, 0), left] += count
        ways: dict[int, Any] = {0: self._all_ways - first.total()}
        for (lost, left), count in first.items():
            for chance, more in self._aftermaths(left) if left else _NO_COLLAPSE:
                in_all = lost + more.get(victim, 0)
                ways[in_all] = ways.get(in_all, 0) + count * chance
        return ways, self._all_ways

    @cached_property
    def damage(self) -> dict[int, Fraction]:
        """The chance of each amount of damage to the target, not capped by its hit points."""
        ways, total = self._ways
        return {lost: Fraction(ways[lost], total) for lost in sorted(ways) if ways[lost]}

    @property
    def hit(self) -> Fraction:
        """The chance that the attack is made, the d20 hits and the d10 lets it by."""
        made = sum(ways for _, ways in self._bonuses)
        ways = sum(ways for ways, impact in self._impacts if impact.outcome == "hit")
        return Fraction(made * ways, self._out_of * IMPACT_WAYS)

    @property
    def kill(self) -> Fraction:
        """The chance that the target is killed or destroyed."""
        (ways, total), subject = self._ways, self._subject
        left = subject.hp if isinstance(subject, Unit) else subject and subject.durability
        return Fraction(sum(ways[lost] for lost in ways if left and lost >= left), total)

    @property
    def expected(self) -> float:
        """The mean damage to the target: the cheap number for ranking attacks."""
        ways, total = self._ways
        return float(sum([lost * count for lost, count in ways.items()]) / total)

    @cached_property
    def others(self) -> dict[str | Cell, Fraction]:
        """The chance that each other unit (by id) is hurt, and each object (by cell) is struck."""
        subject = self._subject and outcomes.victim_of(self._subject)

        def named(harm: Harm) -> frozenset[str | Cell]:
            return frozenset(
                victim if isinstance(victim, str) else victim[0]
                for victim, lost in harm.items()
                if victim != subject and (lost or not isinstance(victim, str))
            )

        first = Counter[tuple[frozenset[str | Cell], Weakened]]()
        for count, harm, left in self._harms(None, self._picture.field.unstable):
            first[named(harm), left] += count
        ways: dict[str | Cell, Any] = {}
        for (struck, left), count in first.items():
            for chance, more in self._aftermaths(left) if left else _NO_COLLAPSE:
                for name in struck | named(more):
                    ways[name] = ways.get(name, 0) + count * chance
        names = sorted(ways, key=lambda name: (isinstance(name, tuple), name))
        return {name: Fraction(ways[name], self._all_ways) for name in names if ways[name]}

    @property
    def exact(self) -> bool:
        """False only if a chain of collapses had too many rolls to list, and was left out."""
        return bool(self._ways) and all(self._chains.values())

    def to_dict(self) -> dict[str, Any]:
        """The odds as JSON-ready data. Chances are strings such as "11/20"."""
        return {
            "hit": str(self.hit),
            "kill": str(self.kill),
            "expected": self.expected,
            "damage": {str(lost): str(chance) for lost, chance in self.damage.items()},
            "others": [
                {"target": name if isinstance(name, str) else list(name), "chance": str(chance)}
                for name, chance in self.others.items()
            ],
            "modifiers": dict(self.modifiers),
            "need": self.need,
            "sight": self.sight,
            "cover": self.cover and {"at": list(self.cover.at), "terrain": self.cover.terrain.name},
            "bands": [
                {"upto": band.upto, "kind": band.kind, "unit": band.unit} for band in self.bands
            ],
            "concealment": self.concealment,
            "d10_bonus": self.d10_bonus,
            "guard": self.guard,
            "exact": self.exact,
        }

    def __repr__(self) -> str:
        return f"Odds(hit={self.hit}, kill={self.kill}, expected={self.expected:.2f})"
