# cython: auto_pickle=False, nonecheck=False
"""Choosing attacks, and sharing the targets out."""

from defilade.bots.tactician.fighter import Arm, Fighter
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.survey import Post
from defilade.components.orders import Attack, Order
from defilade.match.view import View
from defilade.rules.odds import Odds
from defilade.rules.refusals import IllegalOrder

_THRIFT = 0.9  # a weapon that can run out must be this much better to be used
_FROM_ABOVE = 0.7  # the exposure of a target to fire that falls on it
_FRATRICIDE = 4.0  # what a wound from a friend counts for, against one from an enemy
_PLANNED = 1.2  # how much better another target must be than the one in the plan
_PIN = 0.25  # the share of its fire that a unit loses to a pin

Choice = tuple[float, int, Arm, Fighter, float, bool]  # worth, rank, arm, target, damage, lob


class Volley:
    """Attacks being chosen together. Each counts on the damage expected of those before it.

    All of a unit's shots are ranked by rough figures, and the best by their odds. Only a `careful`
    volley has the mean damage worked out exactly, which is slow, and slower for a blast.
    """

    def __init__(self, view: View, forces: Forces, careful: bool, patient: bool) -> None:
        """If it is `patient`, a unit whose target may be dead already is `held` for the next."""
        self.view, self.forces, self.land = view, forces, forces.land
        self.scatter = forces.field.rules.scatter_cells
        self.careful, self.weighed = careful, 3 if careful else 2
        self.dealt: dict[str, float] = {}
        self.worth, self.patient, self.held = 0.0, patient, set[str]()
        self.favourite: str | None = None  # the target that the next unit's plan names

    def attacks(self, names: set[str], plan: dict[str, Post]) -> list[Order]:
        """The attacks of some units."""
        found: list[Order] = []
        for unit in self.forces.own:
            if unit.id not in names:
                continue
            post = plan.get(unit.id)
            self.favourite = None if post is None else post.target
            if self.view.can_act(unit.id) and (attack := self.aim(unit, False)):
                found.append(attack)
            if unit.has_secondary and (attack := self.aim(unit, True)):
                found.append(attack)
        return found

    def aim(self, unit: Fighter, secondary: bool) -> Attack | None:
        """Add a unit's best attack, with a main weapon or a secondary one, if any does good."""
        choices = self.choices(unit, secondary)
        choices.sort(reverse=True)
        top, best, asked = 0.0, None, 0
        for rough, _, arm, target, damage, lob in choices:
            if rough * (0.9 if asked >= self.weighed else 1.3) <= top or asked > 2 * self.weighed:
                break
            attack = Attack(unit.id, target.cell if lob else target.id, arm.name)
            worth = rough
            if lob and self.view.refusal(attack) is not None:
                continue
            if not arm.blast or (self.careful and not lob):
                asked += 1
                attack, damage, risk = self.by_odds(attack, unit, arm, target)
                worth = self.valued(unit, arm, target, damage) - risk
            if worth > top:
                top, best = worth, (attack, target, damage)
        if best is None:
            return None if secondary else self.blind(unit)
        attack, target, damage = best
        dealt = self.dealt.get(target.id, 0.0)
        if self.patient and dealt > 0.55 * target.hp:
            self.held.add(unit.id)
            return None
        self.dealt[target.id] = dealt + damage
        self.worth += top
        return attack

    def choices(self, unit: Fighter, secondary: bool) -> list[Choice]:
        """Each attack on a seen enemy that may do good."""
        forces = self.forces
        found: list[Choice] = []
        for arm in unit.arms:
            if arm.secondary != secondary:
                continue
            if unit.placed and arm.most < 3 and not forces.foes.within(unit.cell, arm.most):
                continue
            names = self.view.targets(unit.id, arm.name)
            for name in names:
                if name in forces.seen:
                    self.offer(found, unit, arm, forces.seen[name], False)
            lobs = arm.lobbed and unit.placed
            for target in forces.foes.within(unit.cell, arm.most) if lobs else []:
                if target.id not in names and target.id in forces.seen:
                    self.offer(found, unit, arm, target, True)
        return found

    def offer(
        self, found: list[Choice], unit: Fighter, arm: Arm, target: Fighter, lob: bool
    ) -> None:
        """List an attack with its rough worth."""
        share, arc = _FROM_ABOVE, "rear"
        if unit.placed and not (arm.lobbed or arm.indirect):
            share = 1.0
            if not arm.melee:
                share = self.land.share(unit.cell, unit.tall, target.cell, target.posture)
                share = max(share, 0.3) if arm.blast else share
            if target.shield or target.hull is not None:
                arc = self.land.grid.arc(target.cell, target.facing, unit.cell)
        damage = unit.harm(arm, target, arc) * share
        damage *= 0.85 if target.gone_to_ground and not arm.area else 1.0
        worth = self.valued(unit, arm, target, damage)
        if worth > 0:
            found.append((worth, -len(found), arm, target, damage, lob))

    def valued(self, unit: Fighter, arm: Arm, target: Fighter, damage: float) -> float:
        """The worth of an attack that does some damage to its target."""
        # A target that the volley should already kill may yet live, so it keeps a little worth.
        left = max(target.hp - self.dealt.get(target.id, 0.0), 1.0)
        worth = target.loss(damage, left) + target.menace * (arm.dazzle + _PIN * arm.pins)
        worth *= _PLANNED if target.id == self.favourite else 1.0
        if arm.area:
            worth += self.splash(unit, arm, target)
        return worth * _THRIFT if arm.name in unit.ammo else worth

    def splash(self, unit: Fighter, arm: Arm, target: Fighter) -> float:
        """What a blast does to the others near its target. A miss may scatter onto friends."""
        forces, at, worth = self.forces, target.cell, 0.0
        for other in forces.foes.within(at, arm.area):
            if other is not target:
                worth += 0.6 * other.certainty * self.caught(unit, arm, other)
        for other in forces.friends.within(at, arm.area + self.scatter):
            chance = 0.06
            if self.land.grid.within(at, other.cell, arm.area + 1):
                chance = 0.8 if self.land.grid.within(at, other.cell, arm.area) else 0.25
            worth -= _FRATRICIDE * chance * self.caught(unit, arm, other)
        return worth

    def caught(self, unit: Fighter, arm: Arm, victim: Fighter) -> float:
        """The worth of a blast that reaches a unit."""
        return victim.loss(unit.harm(arm, victim, "side"), victim.hp) + victim.menace * arm.dazzle

    def by_odds(
        self, attack: Attack, unit: Fighter, arm: Arm, target: Fighter
    ) -> tuple[Attack, float, float]:
        """An attack or a called shot over low cover, its damage, and the risk to friends."""
        odds = self.view.odds(attack)
        damage, risk, before = self.expected(odds, unit, arm, target), 0.0, 0
        for band in odds.bands:
            body = self.forces.friends.get(band.unit or "") if band.kind == "body" else None
            if body is not None:
                risk += _FRATRICIDE * (band.upto - before) / 100 * self.caught(unit, arm, body)
            before = band.upto
        if "half_cover" in odds.modifiers and not arm.blast and odds.sight != "blocked":
            called = Attack(unit.id, attack.target, arm.name, "torso")
            try:
                if (expected := self.expected(self.view.odds(called), unit, arm, target)) > damage:
                    return called, expected, risk
            except IllegalOrder:  # a house rule forbids called shots
                pass
        return attack, damage, risk

    def expected(self, odds: Odds, unit: Fighter, arm: Arm, target: Fighter) -> float:
        """The mean damage of an attack, or an estimate of it from the rolls that it needs."""
        if self.careful or target.hull is not None:
            return odds.expected
        stopped = max(odds.concealment, odds.bands[-1].upto if odds.bands else 0)
        lands = 1 - max(0, min(10, stopped // 10 - odds.d10_bonus)) / 10
        hit, damage = max(1, min(19, 21 - odds.need)) / 20, arm.mean
        modifiers = odds.modifiers
        covered = 1.0 if "full_cover" in modifiers else 0.4 if "half_cover" in modifiers else 0.0
        if covered and odds.cover is not None:
            damage -= covered * (damage - arm.through(odds.cover.terrain.hardness))
        damage = max(0.0, damage - target.toughness)
        if target.models > 1:
            damage = min(damage, target.model_hp)
        return lands * hit * damage * unit.rolls(arm)

    def blind(self, unit: Fighter) -> Attack | None:
        """An attack on an enemy that is only sensed or marked, and so has no odds."""
        for arm in unit.arms if self.view.contacts else []:
            for name in self.view.targets(unit.id, arm.name):
                if not arm.melee and name not in self.forces.seen:
                    return Attack(unit.id, name, arm.name)
        return None
