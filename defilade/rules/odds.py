"""The exact odds of an attack, from the same functions that resolve it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from defilade.board.grid import Cell, Site
from defilade.rules.attacks.aim import Aim
from defilade.rules.attacks.penetration import penetrate
from defilade.rules.chances import outcomes
from defilade.rules.chances.aftermaths import Aftermaths, Weakened
from defilade.rules.chances.bystanders import Bystanders
from defilade.rules.chances.outcomes import IMPACT_WAYS, victim_of
from defilade.rules.chances.repetition import Ways, repeated
from defilade.rules.dice import distribution
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import Band
from defilade.rules.terrain import Obstacle, Terrain
from defilade.rules.weapon import Weapon

_NO_COLLAPSE: list[tuple[Any, outcomes.Harm]] = [(1, {})]


@lru_cache(maxsize=4096)
def _direct(
    rules: Figures,
    weapon: Weapon,
    covers: tuple[tuple[Terrain, str | None], ...],
    bonus: int,
    toughness: int,
) -> tuple[tuple[int, int], ...]:
    """The damage of a hit, perhaps through cover. Few of these differ, so they are remembered."""
    ways: dict[int, int] = {}
    for rolled, count in distribution(weapon.damage):
        damage = max(0, rolled + bonus)
        for terrain, carried in covers:
            obstacle = Obstacle((0, 0), terrain, 0, None, carried=carried)
            damage = penetrate(rules, weapon, obstacle, damage).through
        lost = max(0, damage - toughness)
        ways[lost] = ways.get(lost, 0) + count
    return tuple(ways.items())


class Odds:
    """What an attack may do, given what the side knows. Each figure is worked out when first read.

    `modifiers` names all that is added to the d20, so armor and cover are negative, and `need` is
    the d20 that hits. `bands` and `concealment` are the d10. When the target is an empty cell,
    `damage` is the durability that its object loses, and `kill` the chance that it is destroyed.
    A squad or a machine gun makes several `rolls`: `hit` is for each, and the rest for them all.
    """

    def __init__(
        self,
        picture: Picture,
        aim: Aim,
        bonuses: Sequence[tuple[int, int]] = ((0, 1),),
        out_of: int = 1,
    ) -> None:
        """`bonuses` pairs each extra damage, such as a plunge's, with its ways out of `out_of`.

        In the ways that are left over, the attack is never made.
        """
        self._picture, self._aim, self._bonuses, self._out_of = picture, aim, bonuses, out_of
        self.modifiers: dict[str, int] = aim.modifiers
        self.need: int = aim.need
        self.sight: str = aim.sight
        self.bands: tuple[Band, ...] = aim.bands
        self.concealment: int = aim.concealment
        self.d10_bonus: int = aim.d10_bonus
        self.cover: Obstacle | None = aim.cover
        self.guard: str | None = aim.target.id if aim.ward and aim.target else None
        self.rolls: int = aim.rolls()
        self._listed = True  # until a volley proves too large to count exactly

    @cached_property
    def _subject(self) -> Row | Obstacle | None:
        aim = self._aim
        if aim.ward is not None:
            return self._picture.row(aim.ward)
        return aim.target or aim.target_object

    @cached_property
    def _impacts(self) -> list[tuple[int, Any, int]]:
        return list(outcomes.impacts(self._picture, self._aim))

    @cached_property
    def _aftermaths(self) -> Aftermaths:
        return Aftermaths(self._picture)

    def _overhead(self, at: Cell) -> set[Cell]:
        """The unstable objects whose fall could come to harm what is in a cell."""
        picture, found = self._picture, set[Cell]()
        if picture.rules.destruction and picture.field.unstable:
            for cell in picture.board.features(at, 1):
                if "unstable" in picture.terrain(cell).tags:
                    found |= self._aftermaths.stack(cell)
        return found

    def _direct_ways(self, target: Row) -> tuple[dict[int, int], int]:
        """The usual case, quickly: a direct attack on a unit, with nothing to collapse."""
        aim, rules, dice = self._aim, self._picture.rules, self._aim.weapon.damage
        total = self._out_of * IMPACT_WAYS * dice.sides**dice.count
        ways, toughness = {0: total}, target.toughness + aim.toughness
        for impact_ways, impact, extra in self._impacts:
            if not impact.chain or impact.chain[-1] is not target:
                continue
            covers = tuple([(each.terrain, each.carried) for each in impact.chain[:-1]])
            for bonus, bonus_ways in self._bonuses:
                for lost, count in _direct(rules, aim.weapon, covers, bonus + extra, toughness):
                    if lost:
                        count *= impact_ways * bonus_ways
                        ways[lost] = ways.get(lost, 0) + count
                        ways[0] -= count
        return ways, total

    @cached_property
    def _totals(self) -> list[tuple[int, int]]:
        """Each damage that the attack may be made with, rising, and its ways."""
        rolls = Counter[int]()
        for bonus, bonus_ways in self._bonuses:
            for rolled, count in distribution(self._aim.weapon.damage):
                rolls[rolled + bonus] += bonus_ways * count
        return sorted((+rolls).items())

    @property
    def _all_ways(self) -> int:
        dice, spread = self._aim.weapon.damage, outcomes.scatter_ways(self._picture)
        total: int = self._out_of * IMPACT_WAYS * spread * dice.sides**dice.count
        return total

    @cached_property
    def _single(self) -> bool:
        """Whether it is one roll, at anything but a squad."""
        return self.rolls == 1 and not (isinstance(self._subject, Row) and self._subject.models > 1)

    def _each_bonus(self) -> list[tuple[int, "Odds", int]]:
        """For each extra damage: its ways, the odds of one roll with it, and the number of rolls.

        All of an attack's rolls have the same extra damage.
        """
        if self._bonuses == ((0, 1),):
            return [(1, self, self.rolls)]
        aim = self._aim
        cases = [(it, ways, self.rolls) for it, ways in self._bonuses]
        if aim.thinned:  # a plunge whose fall kills a model rolls for one fewer
            cases += [(0, -aim.thinned, self.rolls), (0, aim.thinned, aim.rolls(1))]
        return [(ways, Odds(self._picture, aim, ((it, 1),)), rolls) for it, ways, rolls in cases]

    @cached_property
    def _ways(self) -> Ways:
        subject = self._subject
        if self._single or subject is None:
            return self._one_roll
        ways, total = Counter[int](), 1
        for count, odds, rolls in self._each_bonus():
            (table, out_of), listed = repeated(odds._one_roll, self._aim, rolls, subject)
            total = max(total, out_of)  # the most rolls come first, and the rest divide their ways
            ways.update({lost: count * each * (total // out_of) for lost, each in table.items()})
            self._listed &= listed
        ways[0] += self._out_of * total - ways.total()
        return ways, self._out_of * total

    @cached_property
    def _one_roll(self) -> Ways:
        subject = self._subject
        if subject is None or subject.at is None:
            return {0: 1}, 1
        overhead = self._overhead(subject.at)
        if isinstance(subject, Row) and not overhead and not self._aim.weapon.blast:
            return self._direct_ways(subject)
        first, victim = self._before_collapses(subject, overhead), victim_of(subject)
        ways: dict[int, Any] = {0: self._all_ways - first.total()}
        for (lost, left), count in first.items():
            for chance, more in self._aftermaths.of(left) if left else _NO_COLLAPSE:
                in_all = lost + more.get(victim, 0)
                ways[in_all] = ways.get(in_all, 0) + count * chance
        return ways, self._all_ways

    def _before_collapses(
        self, subject: Row | Obstacle, overhead: set[Cell]
    ) -> Counter[tuple[int, Weakened]]:
        """The ways of each loss to the target, with what is left of the objects over it."""
        picture, aim, first = self._picture, self._aim, Counter[tuple[int, Weakened]]()
        victim = victim_of(subject)
        involved = {victim, *[(cell, False) for cell in overhead]}
        alone = subject if isinstance(subject, Row) and not overhead else None
        landings = outcomes.landings(picture, aim, alone or (lambda it: victim_of(it) in involved))
        for landing, ways in landings.items():
            for damage, count in self._totals if landing.chains or landing.exposures else ():
                lost = outcomes.harm(picture, aim, landing, damage)
                stacks = self._aftermaths.weakened(lost) if overhead else ()
                left = tuple([each for stack in stacks for each in stack if each[0] in overhead])
                first[lost.get(victim, 0), left] += ways * count
        return first

    @cached_property
    def damage(self) -> dict[int, Fraction]:
        """The chance of each amount of damage to the target, not capped by its hit points."""
        ways, total = self._ways
        return {lost: Fraction(ways[lost], total) for lost in sorted(ways) if ways[lost]}

    @property
    def hit(self) -> Fraction:
        """The chance that the attack is made, the d20 hits and the d10 lets it by."""
        made = sum(ways for _, ways in self._bonuses)
        ways = sum(ways for ways, impact, _ in self._impacts if impact.outcome == "hit")
        return Fraction(made * ways, self._out_of * IMPACT_WAYS)

    @property
    def kill(self) -> Fraction:
        """The chance that the target is killed or destroyed."""
        (ways, total), subject = self._ways, self._subject
        left = subject.hp if isinstance(subject, Row) else subject and subject.durability
        return Fraction(sum(ways[lost] for lost in ways if left and lost >= left), total)

    @property
    def expected(self) -> float:
        """The mean damage to the target: the cheap number for ranking attacks."""
        ways, total = self._ways
        return float(sum([lost * count for lost, count in ways.items()]) / total)

    @cached_property
    def others(self) -> dict[str | Site, Fraction]:
        """The chance that each other unit (by id) is hurt, and each object (by site) is struck."""
        if self.rolls == 1:
            return self._others_in_one_roll
        chances: dict[str | Site, Fraction] = {}
        for ways, odds, rolls in self._each_bonus():
            for name, chance in odds._others_in_one_roll.items():
                share = Fraction(ways, self._out_of) * (1 - (1 - chance) ** rolls)
                chances[name] = chances.get(name, 0) + share
        return {name: chance for name, chance in chances.items() if chance}

    @cached_property
    def _others_in_one_roll(self) -> dict[str | Site, Fraction]:
        others = Bystanders(self._picture, self._aim, self._subject, self._aftermaths, self._totals)
        ways = others.ways()
        names = sorted(ways, key=lambda name: (isinstance(name, tuple), name))
        return {name: Fraction(ways[name], self._all_ways) for name in names if ways[name]}

    @cached_property
    def exact(self) -> bool:
        """False only if there were too many cases to list: of collapses, or of a huge volley."""
        if not self._single:
            _, subject = self._ways, self._subject
            brittle = isinstance(subject, Obstacle) and "brittle" in subject.terrain.tags
            toppling = subject is not None and subject.at and self._overhead(subject.at)
            return self._listed and not brittle and not toppling
        if self._picture.rules.destruction and self._picture.field.unstable:
            _ = self._ways, self.others  # working these out lists every chain of collapses
        return self._aftermaths.complete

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
            "cover": self.cover and _plain_cover(self.cover),
            "bands": [
                {"upto": band.upto, "kind": band.kind, "unit": band.unit} for band in self.bands
            ],
            "concealment": self.concealment,
            "d10_bonus": self.d10_bonus,
            "guard": self.guard,
            "rolls": self.rolls,
            "exact": self.exact,
        }

    def __repr__(self) -> str:
        return f"Odds(hit={self.hit}, kill={self.kill}, expected={self.expected:.2f})"


def _plain_cover(cover: Obstacle) -> dict[str, Any]:
    edge = {"toward": list(cover.toward)} if cover.toward else {}
    return {"at": list(cover.at), "terrain": cover.terrain.name, **edge}
