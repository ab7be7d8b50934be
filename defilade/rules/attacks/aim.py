"""Sizing up an attack: one plain description, which the real roll and its odds both use."""

from collections.abc import Mapping
from typing import Any

from defilade.board.grid import Cell
from defilade.rules.attacks.cover import FULL, HALF, HARD, best_cover
from defilade.rules.attacks.d10 import concealment, cover_bands, shield_armor
from defilade.rules.attacks.legality import defender_of, edge_before
from defilade.rules.dice import Dice
from defilade.rules.figures import Figures
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.shot import LEGS, LIMB_BY_ROLL, Band, Shot, amounts
from defilade.rules.tactics.melee import flanking_bonus, guard_of, place_of
from defilade.rules.terrain import Obstacle
from defilade.rules.weapon import Weapon

EYES = Weapon("eyes", Dice(), range=1)  # what a spotting roll is made with


class Aim:
    """An attack before any die is rolled. `Shot` is its public form, and explains the fields."""

    attacker: Row
    target: Row | None
    origin: Cell | None
    cell: Cell
    weapon: Weapon
    limb: str | None
    blast: int
    melee: bool
    indirect: bool
    from_above: bool
    at_cell: bool
    target_object: Obstacle | None  # what an attack on a cell strikes
    ward: str | None
    sight: str
    place: str | None
    modifiers: dict[str, int]
    bonus: int
    need: int
    cover: Obstacle | None
    protection: int
    covered: tuple[str, ...]
    toughness: int
    bands: tuple[Band, ...]
    concealment: int
    d10_bonus: int
    thinned: Any  # for a squad's plunge, the ways in which the fall costs it a model first

    def add(self, name: str, amount: int) -> None:
        """Add to the d20."""
        self.modifiers[name] = amount
        self.need -= amount

    def add_to_attack(self, more: Mapping[str, int]) -> None:
        """Add a house rule's modifiers, which a body in the way faces too."""
        for name, amount in more.items():
            self.modifiers[name] = self.modifiers.get(name, 0) + amount
            self.bonus += amount
            self.need -= amount

    def aims_at(self, thing: object) -> bool:
        """Whether something is the target."""
        return self.target is not None and self.target is thing

    def rolls(self, lost: int = 0) -> int:
        """How many times the attack is rolled, once the attacker has `lost` some models."""
        single = self.attacker.models == 1 or "single" in self.weapon.tags
        shots: int = self.weapon.shots
        return shots if single else shots * (self.attacker.living_models() - lost)

    def shot(self, picture: Picture, extras: dict[str, dict[type, Any]]) -> Shot:
        """The attack for house rules that may see some components."""
        target = None if self.target is None else self.target.unit()
        return Shot(
            self.attacker.unit(), target, self.cell, self.weapon, self.limb, dict(self.modifiers),
            extras, self.at_cell, self.ward, self.sight, self.place, self.bonus, self.need,
            self.cover, self.protection, self.covered, self.toughness, self.bands,
            self.concealment, self.d10_bonus, picture.field.rules,
        )  # fmt: skip


def _aim(attacker: Row, target: Row | None, cell: Cell, weapon: Weapon, sight: str) -> Aim:
    aim: Aim = Aim.__new__(Aim)
    aim.attacker, aim.target, aim.origin, aim.cell = attacker, target, attacker.at, cell
    aim.weapon, aim.blast, aim.melee = weapon, weapon.blast, weapon.range is None
    aim.sight, aim.indirect = sight, not aim.melee and sight == "blocked"
    aim.from_above = aim.indirect or (len(weapon.tags) > 0 and weapon.from_above)
    aim.limb = aim.target_object = aim.ward = aim.place = aim.cover = None
    aim.bonus = aim.need = aim.protection = aim.toughness = 0
    aim.concealment = aim.d10_bonus = aim.thinned = 0
    aim.modifiers, aim.covered, aim.bands, aim.at_cell = {}, (), (), False
    return aim


def own_defence(rules: Figures, aim: Aim, unit: Row) -> int:
    """What a unit takes off any roll against it, wherever that comes from."""
    lying = rules.ground_evasion if unit.gone_to_ground and rules.detection == "awareness" else 0
    return (0 if aim.blast else unit.armor) + unit.evasion + lying


def _elevation(picture: Picture, aim: Aim, leapt_from: Cell | None) -> int:
    rules, board = picture.rules, picture.board
    levels = board.ground_at(leapt_from or aim.attacker.cell) + aim.attacker.altitude
    levels -= board.ground_at(aim.cell) + (0 if aim.target is None else aim.target.altitude)
    if levels <= 0:
        return 0
    if leapt_from is not None and rules.plunge_bonus == "per_inch":
        levels //= 2
    stand_up_fight = aim.melee and leapt_from is None and "reach" not in aim.weapon.tags
    cap = rules.melee_elevation_cap if stand_up_fight else rules.elevation_cap
    return min(cap, levels * rules.elevation_per_level)


def _add_attack(picture: Picture, aim: Aim, leapt_from: Cell | None) -> None:
    rules, target = picture.rules, aim.target
    aim.need = rules.base_defence
    if aim.attacker.skill:
        aim.add("skill", aim.attacker.skill)
    if aim.weapon.bonus:
        aim.add("weapon", aim.weapon.bonus)
    if aim.limb is not None:
        aim.add("called_shot", -rules.called_shot_penalty)
    if aim.indirect:
        aim.add("indirect", -rules.indirect_penalty)
    elif rules.elevation_bonus and (height := _elevation(picture, aim, leapt_from)):
        aim.add("elevation", height)
    if target is not None and rules.surprise and not target.aware:
        aim.add("surprise", rules.surprise_bonus)
    if target is not None and aim.melee:
        aim.place = place_of(picture, aim.attacker, target)
        if flanking := flanking_bonus(picture, target, aim.place):
            aim.add(f"{aim.place}_attack", flanking)
        if target.shield_raised:
            aim.add("raised_shield", rules.raised_shield_bonus)
    aim.bonus = rules.base_defence - aim.need


def _add_cover(rules: Figures, aim: Aim, cover: Obstacle) -> None:
    worth = aim.protection
    if rules.cover_model == "limbs":
        aim.covered = LEGS if worth == HALF else LIMB_BY_ROLL
        if worth == FULL:
            aim.add("full_cover", -rules.full_cover_evasion)
        elif aim.limb is None or aim.limb in LEGS:
            aim.add("half_cover", -rules.half_cover_evasion)
    elif rules.cover_model == "armor_class":
        aim.add(f"{cover.terrain.cover_class}_cover", -worth)
    elif rules.cover_model == "soft_hard" and worth == HARD:
        aim.add("hard_cover", -rules.hard_cover_evasion)
        aim.toughness = rules.hard_cover_toughness
    elif rules.cover_model == "soft_hard":
        aim.add("soft_cover", -rules.soft_cover_evasion)


def _add_defence(picture: Picture, aim: Aim, target: Row, armored: bool) -> None:
    rules, attacker = picture.rules, aim.attacker
    if target.armor and armored and not aim.blast:
        aim.add("armor", -target.armor)
    if target.evasion:
        aim.add("evasion", -target.evasion)
    lying = target.gone_to_ground and rules.detection == "awareness"
    if lying:
        aim.add("gone_to_ground", -rules.ground_evasion)
    if lying or aim.sight == "difficult" or aim.sight == "hidden":
        aim.add("difficult", -rules.difficult_evasion)
    origin = None if aim.from_above else aim.origin
    if target.shield is not None and origin is not None and armored and not aim.blast:
        place = aim.place or picture.board.grid.arc(target.cell, target.facing, origin)
        if shield := shield_armor(rules, target, aim.weapon, place):
            aim.add("shield", -shield)
    if armored or rules.cover_model != "armor_class":
        aim.cover, aim.protection = best_cover(
            picture, origin, attacker.tall, target, aim.weapon, aim.melee
        )
    if aim.cover is not None:
        _add_cover(rules, aim, aim.cover)


def _add_d10(picture: Picture, aim: Aim, target: Row) -> None:
    rules, attacker, weapon = picture.rules, aim.attacker, aim.weapon
    aim.bands = cover_bands(picture, attacker, target, weapon, aim.cover, not aim.from_above)
    if rules.concealment_roll:
        aim.concealment = concealment(picture, attacker, target, not aim.indirect, weapon)
    aim.d10_bonus = weapon.bonus if rules.weapon_bonus_d10 else 0
    aim.d10_bonus += attacker.keen if rules.keen_bonus else 0


def _add_house_rules(picture: Picture, aim: Aim) -> Aim:
    modifiers = picture.modifiers
    if modifiers is not None and (modifiers.d20 or modifiers.d10):
        shot = aim.shot(picture, picture.extras)
        aim.add_to_attack(amounts(modifiers.d20, shot))
        aim.d10_bonus += sum(amounts(modifiers.d10, shot).values())
    return aim


def size_up(
    picture: Picture,
    attacker: Row,
    target: Row,
    weapon: Weapon,
    limb: str | None,
    leap: Cell | None,
) -> Aim:
    """An attack on a unit. `leap` is where a plunge began."""
    ward = None
    if weapon.range is None and (guard := guard_of(picture, target)) is not None:
        ward, target = target.id, guard
    aim = _aim(attacker, target, target.cell, weapon, picture.sight().of(attacker, target))
    aim.limb, aim.ward = limb, ward
    _add_attack(picture, aim, leap)
    _add_defence(picture, aim, target, True)
    _add_d10(picture, aim, target)
    return _add_house_rules(picture, aim)


def size_up_empty(picture: Picture, attacker: Row, cell: Cell, weapon: Weapon, sight: str) -> Aim:
    """An attack on a cell, as if nobody stood in it. It is "blocked" if meant for a unit."""
    aim = _aim(attacker, None, cell, weapon, sight)
    if sight == "easy":
        aim.at_cell = True
        aim.target_object = edge_before(picture, attacker, cell, weapon) or picture.target_at(cell)
    _add_attack(picture, aim, None)
    return _add_house_rules(picture, aim)


def size_up_cell(picture: Picture, attacker: Row, cell: Cell, weapon: Weapon) -> Aim:
    """An attack on a cell. An enemy in it that the attacker could target defends as usual."""
    occupant = defender_of(picture, attacker, cell)
    if occupant is None:
        return size_up_empty(picture, attacker, cell, weapon, "easy")
    aim = size_up(picture, attacker, occupant, weapon, None, None)
    aim.at_cell, aim.target_object = True, picture.target_at(aim.cell)
    return aim


def size_up_spot(picture: Picture, spotter: Row, target: Row) -> Aim:
    """A spotting roll: the roll to hit without armor, and the d10 against darkness."""
    aim = _aim(spotter, target, target.cell, EYES, picture.sight().of(spotter, target))
    _add_attack(picture, aim, None)
    _add_defence(picture, aim, target, False)
    if picture.rules.concealment_roll:
        aim.concealment = max(picture.darkness, spotter.blindness)
        aim.d10_bonus = spotter.keen if picture.rules.keen_bonus else 0
    return _add_house_rules(picture, aim)


def extra_damage(
    picture: Picture, aim: Aim, extras: dict[str, dict[type, Any]], d20: int, limb: str | None
) -> dict[str, int]:
    """What house rules that see some components add to the damage, after these dice."""
    if picture.modifiers is None or not picture.modifiers.damage:
        return {}
    shot = aim.shot(picture, extras)
    shot.d20, shot.limb_hit = d20, limb
    return amounts(picture.modifiers.damage, shot)
