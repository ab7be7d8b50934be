"""Choosing attacks by their exact odds, and sharing the targets out."""

from collections.abc import Iterator

from defilade.bots.tactician.ground import Ground, firepower, loaded_weapons, mean_damage, menace
from defilade.components.orders import Attack
from defilade.match import View
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon

_SHOTS_WEIGHED = 3
_AMONG_SHIELDS = 9  # more are weighed, as a rough worth cannot tell which shields are in the way
_SPLASH = 0.7  # the share of a blast's worth that each further unit in it adds
_THRIFT = 0.9  # a weapon that can run out must be this much better to be used
_FROM_ABOVE = 0.7  # the exposure of a marked target to indirect fire


def priority(unit: Unit, hp: float) -> float:
    """What one point of damage to a unit is worth: more, the sooner it silences a good weapon."""
    return 0.5 + menace(unit) / max(hp, 5)


class Volley:
    """Attacks being chosen together. Each counts on the damage expected of those before it."""

    def __init__(self, view: View, ground: Ground) -> None:
        self._view, self._ground = view, ground
        self._enemies = {enemy.id: enemy for enemy in view.enemies}
        self._left: dict[str, float] = {enemy.id: enemy.hp for enemy in view.enemies}
        shields = any(enemy.shield for enemy in view.enemies)
        self._weighed = _AMONG_SHIELDS if shields else _SHOTS_WEIGHED
        self.worth = 0.0

    def aim(self, unit: Unit) -> Attack | None:
        """Add a unit's best attack to the volley, if it has one that is worth making."""
        shots = sorted(self._shots(unit), key=lambda shot: -shot[0])[: self._weighed]
        best, chosen, dealt = 0.0, None, 0.0
        for place, (_, weapon, target) in enumerate(shots):
            if weapon.blast and place and chosen:  # the odds of a blast are slow to work out
                continue
            attack, expected = self._placed(unit, weapon, target)
            worth = self._worth(unit, weapon, target, expected)
            if worth > best:
                best, chosen, dealt = worth, attack, expected
        if chosen is None:
            return self._blind(unit)
        self._left[str(chosen.target)] -= dealt
        self.worth += best
        return chosen

    def _shots(self, unit: Unit) -> Iterator[tuple[float, Weapon, Unit]]:
        """Each attack on a seen enemy that may do good, with a rough worth."""
        for weapon in loaded_weapons(self._view, unit):
            for name in self._view.targets(unit.id, weapon.name):
                if target := self._enemies.get(name):
                    share = unit.at and self._ground.exposure(
                        unit.at, unit.tall, target.cell, target.tall
                    )
                    expected = firepower(weapon, unit.skill) * (share or _FROM_ABOVE)
                    if (worth := self._worth(unit, weapon, target, expected)) > 0:
                        yield worth, weapon, target

    def _placed(self, unit: Unit, weapon: Weapon, target: Unit) -> tuple[Attack, float]:
        """A plain attack, or a called shot over low cover, with its expected damage."""
        attack = Attack(unit.id, target.id, weapon.name)
        odds = self._view.odds(attack)
        if "half_cover" in odds.modifiers and not weapon.blast and odds.sight != "blocked":
            called = Attack(unit.id, target.id, weapon.name, "torso")
            if (expected := self._view.odds(called).expected) > odds.expected:
                return called, expected
        return attack, odds.expected

    def _worth(self, unit: Unit, weapon: Weapon, target: Unit, expected: float) -> float:
        # A target that the volley should already kill may yet live, so it keeps a little worth.
        left = max(self._left[target.id], 1.0)
        worth = expected * min(1, left / mean_damage(weapon)) * priority(target, left)
        if weapon.blast and "shaped_charge" not in weapon.tags:
            worth += _SPLASH * expected * self._bystanders(target, weapon.blast)
        return worth * _THRIFT if weapon.name in self._view.ammo(unit.id) else worth

    def _bystanders(self, target: Unit, radius: int) -> int:
        """The other enemies in a blast, less twice the friends in it or a scatter away."""
        within, at = self._ground.board.grid.within, target.cell
        enemies = sum([within(at, enemy.cell, radius) for enemy in self._enemies.values()]) - 1
        friends = [unit.at for unit in self._view.units if unit.at]
        return enemies - 2 * sum([within(at, cell, radius + 1) for cell in friends])

    def _blind(self, unit: Unit) -> Attack | None:
        """An attack on an enemy that is only sensed or marked, and so has no odds."""
        for weapon in loaded_weapons(self._view, unit) if self._view.contacts else ():
            for name in self._view.targets(unit.id, weapon.name):
                if weapon.range and name not in self._enemies:
                    return Attack(unit.id, name, weapon.name)
        return None
