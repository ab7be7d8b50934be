"""Targeting: the step's attacks are rolled, in the order given, as one volley."""

from defilade.components import Ammo, Approached, Engaged, FiredSecondary, Visibility
from defilade.components.events import Attacked, CoverRolled
from defilade.ecs.agenda import PlannedAttack, RolledAttack
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.fog import report_attack
from defilade.effects.units import ACTION, alert, fail, raise_alarm, spend
from defilade.rules.attacks.aim import Aim, extra_damage, size_up, size_up_cell, size_up_empty
from defilade.rules.attacks.burst import detonation
from defilade.rules.attacks.impact import land, picks_limb
from defilade.rules.attacks.legality import attack_fault, cell_fault, loaded
from defilade.rules.dice import Dice
from defilade.rules.row import Row
from defilade.rules.shot import LIMB_BY_ROLL
from defilade.rules.tactics.melee import first_approach

_HAS_FIRED = {manner: Visibility(fired=manner) for manner in ("melee", "ranged")}


class Targeting(System):
    """Rolls each attack. Penetration and Blast then deal the damage."""

    name = "targeting"
    steps = ("orders", "reaction")

    def run(self, world: World) -> None:
        """The alarm is raised only after the volley, so all of it may surprise its targets."""
        truth = world.truth
        fighting: list[Row] = []
        bodies: list[str] = []
        for planned in world.step.attacks:
            attacker = truth.row(planned.unit)
            if fault := _fault(world, attacker, planned):
                fail(world, planned.order, fault)
                continue
            aim, world.step.unsettled = _size_up(world, attacker, planned), True
            for _ in range(aim.rolls()):
                _roll(world, aim, planned, bodies)
            _pay(world, aim, planned)
            if truth.unaware:
                ward = None if aim.ward is None else truth.row(aim.ward)
                fighting += [unit for unit in (attacker, aim.target, ward) if unit is not None]
        for unit in fighting:
            alert(world, unit)
            if unit.placed:
                raise_alarm(world, unit.cell, unit.team)
        for name in bodies:
            alert(world, truth.row(name))


def _fault(world: World, attacker: Row, planned: PlannedAttack) -> str | None:
    truth = world.truth
    if not attacker.in_play():
        return "not_in_play" if attacker.hp else "dead"
    if world.result() is not None or not loaded(attacker, planned.weapon):
        return "no_ammo" if world.result() is None else "match_over"
    if not isinstance(planned.target, str):
        return cell_fault(truth, attacker, planned.target, planned.weapon)
    target = _as_believed(attacker, truth.row(planned.target))
    # Where a spot has failed, not even the range to the contact is given away.
    known = (target.seen | target.marked | target.team) & attacker.bit
    if not known and ("acute_senses" not in attacker.traits or not target.placed):
        return "hidden"
    return attack_fault(truth, attacker, target, planned.weapon, planned.limb)


def _as_believed(attacker: Row, target: Row) -> Row:
    """A marked unit that has died unseen is still fired on, where it was last seen."""
    last = None if target.placed or not target.last_seen else target.last_seen.get(attacker.side)
    if last is not None:
        target = target.copy()
        target.cell = last[0], last[1]
    return target


def _size_up(world: World, attacker: Row, planned: PlannedAttack) -> Aim:
    truth, weapon = world.truth, planned.weapon
    if not isinstance(planned.target, str):
        aim = size_up_cell(truth, attacker, planned.target, weapon)
    else:
        target = _as_believed(attacker, truth.row(planned.target))
        if target.placed:
            aim = size_up(truth, attacker, target, weapon, planned.limb, planned.leapt_from)
        else:
            aim = size_up_empty(truth, attacker, target.cell, weapon, "blocked")
    if planned.modifiers:
        aim.add_to_attack(planned.modifiers)
    return aim


def _roll(world: World, aim: Aim, planned: PlannedAttack, bodies: list[str]) -> None:
    truth, name, weapon, limb = world.truth, aim.attacker.id, aim.weapon, aim.limb
    attack: int = 0
    if not world.quiet:  # only events show the number
        attack = world.rolls_made.get(name, 0)
        world.rolls_made[name] = attack + 1
    d20: int = world.roll(name, "to_hit", 20)
    d10: int = world.roll(name, "d10", 10) if aim.bands or aim.concealment else 0
    impact = land(truth, aim, d20, d10, limb)
    if picks_limb(aim, impact):
        pick: int = world.roll(name, "limb", 10)
        limb = LIMB_BY_ROLL[pick - 1]
        if aim.covered:
            impact = land(truth, aim, d20, d10, limb)
    if impact.body is not None:
        bodies.append(impact.body)
    dice: tuple[int, ...] = ()
    damage = extra = None
    if aim.blast or aim.at_cell or len(impact.chain):
        expression: Dice = weapon.damage
        dice = world.roll_dice(name, "damage", expression)
        total: int = expression.bonus
        face: int
        for face in dice:
            total += face
        damage = max(0, total) + planned.damage_bonus
        if truth.modifiers is not None:
            extra = extra_damage(truth, aim, truth.extras, d20, limb)
            damage = max(0, damage + sum(extra.values())) if extra else damage
        rolled = RolledAttack(aim, impact, damage, attack)
        rolled.burst = detonation(truth, aim, impact) if aim.blast else None
        if not aim.blast:
            world.step.direct.append(rolled)
        if aim.blast or (weapon.smoke and impact.outcome == "hit"):
            world.step.blasts.append(rolled)
    if world.quiet:
        return
    event = Attacked(
        name, None if aim.target is None else aim.target.id, aim.cell, impact.outcome, weapon.name,
        d20, aim.need, aim.modifiers, d10 or None, limb, dice, damage, aim.place, impact.body,
        aim.ward, attack, {} if extra is None else extra,
    )  # fmt: skip
    report_attack(world, aim, event, planned.target)
    if d10:
        world.emit(CoverRolled(name, d10, aim.d10_bonus, aim.bands, aim.concealment, attack), 0)


def _pay(world: World, aim: Aim, planned: PlannedAttack) -> None:
    """Spend the action and the ammunition, and take a place in the melee."""
    unit, weapon, target = aim.attacker, aim.weapon, aim.target
    if planned.spends == "action":
        spend(world, unit, ACTION)
    elif planned.spends == "secondary":
        world.set(unit.id, FiredSecondary())
    fired = "melee" if aim.melee else "ranged"
    if unit.gone_to_ground or unit.marked or unit.found:
        world.set(unit.id, Visibility(unit.gone_to_ground, unit.marked_by, fired, unit.found_by))
    else:
        world.set(unit.id, _HAS_FIRED[fired])
    if unit.ammo is not None and weapon.name in unit.ammo:
        world.set(unit.id, Ammo({**unit.ammo, weapon.name: unit.ammo[weapon.name] - 1}))
    if aim.melee and target is not None:
        if offset := first_approach(world.truth, unit, target):
            world.set(target.id, Approached(offset))
        reach, deflected = "reach" in weapon.tags, target.deflected + (aim.ward is not None)
        world.set(target.id, Engaged(target.close + (not reach), target.reach + reach, deflected))
