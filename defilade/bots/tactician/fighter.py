# cython: auto_pickle=False, nonecheck=False
"""Units and weapons, boiled down to the figures that quick estimates need."""

from functools import lru_cache

from defilade.board.grid import Cell
from defilade.board.paths import Search
from defilade.board.troops import Piece
from defilade.bots.tactician.cover import FIRING, LYING, STANDING
from defilade.rules.battlefield import Battlefield
from defilade.rules.dice import distribution
from defilade.rules.ruleset import Ruleset
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon


class Arm:
    """A weapon under a ruleset."""

    def __init__(self, weapon: Weapon, rules: Ruleset) -> None:
        dice, tags, reach = weapon.damage, weapon.tags, "reach" in weapon.tags
        self.weapon, self.name, self.melee = weapon, weapon.name, weapon.range is None
        self.least = weapon.min_range
        self.most = weapon.range or (rules.reach_cells if reach else 1)
        self.levels = rules.reach_levels if reach else rules.melee_levels
        self.mean = max(0.0, dice.count * (dice.sides + 1) / 2 + dice.bonus)
        self.bonus, self.shots, self.blast = weapon.bonus, weapon.shots, weapon.blast
        self.area = 0 if "shaped_charge" in tags else weapon.blast
        self.lobbed, self.indirect = "lobbed" in tags and not self.melee, "indirect" in tags
        self.single, self.secondary = "single" in tags, "secondary" in tags
        self.wrecks = bool(self.mean and (weapon.blast or "breach" in tags)) and not self.indirect
        self.pins = rules.morale and "suppressing" in tags
        self.dazzle = 0.0  # the turns of fire that its victims lose
        if weapon.blinds and rules.concealment_roll:
            self.dazzle = weapon.blinds.percent / 100 * min(2, weapon.blinds.rounds or 2)
        # A miss that scatters no farther than the radius still reaches the target.
        self.forgives = min(1.0, self.area / rules.scatter_cells)
        piercing = rules.piercing_threshold if "armor_piercing" in tags else rules.threshold
        self.threshold = rules.full_attenuation * rules.attenuation if self.area else piercing
        self.pierced: dict[int, float] = {}

    def through(self, hardness: int) -> float:
        """The mean damage that passes a hull."""
        if hardness not in self.pierced:
            ways, stopped = distribution(self.weapon.damage), hardness * self.threshold // 100
            passing = sum([max(0, damage - stopped) * count for damage, count in ways])
            self.pierced[hardness] = passing / sum([count for _, count in ways])
        return self.pierced[hardness]


arm_of = lru_cache(maxsize=1024)(Arm)


class Fighter(Piece):
    """A unit as a bot knows it, or supposes it to be."""

    cell: Cell
    arms: list[Arm]  # those that are loaded and do something
    brawls: bool  # the first of them is for melee
    indirect: Arm | None  # the first that can fire at what another has marked
    span: int  # the longest range of any
    menace: float  # the most mean damage of any
    vantages: list[Cell]  # a sample of the cells that an enemy could shoot from after a move
    lairs: list[Cell]  # the other places where a lost enemy may be
    away: int  # its separation from the last cell that Forces.nearest was asked about
    ceiling: float  # the most damage that the unit being planned for could do it, on level ground
    feared: dict[int, float]  # an enemy's best line to a cell, from any vantage
    ways: Search | None  # of an enemy's charge
    stamp: object  # when and where its vantages and ways were worked out

    def __init__(self, unit: Unit, field: Battlefield) -> None:
        Piece.__init__(self, unit.id, field.bits[unit.side], field.team_bits[unit.side])
        self.rules, self.unit, self.ammo = field.rules, unit, dict[str, int]()
        self.weight = 1.0  # how much it matters to the goals
        self.certainty = 1.0  # the chance that it is there
        self.vantages, self.feared, self.lairs = [], {}, []
        self.stamp = self.ways = None
        self.load()
        self.follow()
        self.describe()

    def update(self, unit: Unit, ammo: dict[str, int], in_full: bool) -> None:
        """Take in a newer sight of the unit. An enemy's `ammo` is a secret, and so is empty.

        Figures that seldom change, such as its skill, are read again only `in_full`.
        """
        before, self.unit = self.unit, unit
        if ammo != self.ammo or unit.weapons != before.weapons:
            self.ammo, in_full = ammo, True
            self.load()
        self.follow()
        if in_full or (self.models > 1 and unit.models != self.models):
            self.describe()

    def load(self) -> None:
        """Work out which weapons are of use."""
        arms = [arm_of(it, self.rules) for it in self.unit.weapons if self.ammo.get(it.name, 1)]
        self.arms, self.indirect, self.span = [], None, 0
        self.brawls = self.has_secondary = False
        for arm in arms:
            if arm.mean or arm.dazzle:
                self.brawls = self.brawls or (arm.melee and not self.arms)
                self.has_secondary = self.has_secondary or arm.secondary
                self.indirect = self.indirect or (arm if arm.indirect else None)
                self.span = max(self.span, arm.most)
                self.arms.append(arm)

    def follow(self) -> None:
        """Read what changes from one step to the next."""
        unit = self.unit
        self.stand(unit.at)
        self.hp, self.facing = unit.hp, unit.facing
        self.gone_to_ground, self.has_fired = unit.gone_to_ground, unit.fired is not None
        self.posture = FIRING if self.has_fired else LYING if self.gone_to_ground else STANDING

    def describe(self) -> None:
        """Work out the rest of the figures."""
        unit = self.unit
        self.speed, self.altitude, self.tall = unit.speed, unit.altitude, unit.tall
        self.vehicle, self.spots = "vehicle" in unit.traits, "recon" in unit.traits
        self.need = self.rules.base_defence - unit.skill  # on the d20, against no defence
        self.armor, self.evasion, self.toughness = unit.armor, unit.evasion, unit.toughness
        self.models = max(1, unit.models)  # the living: a view does not say how many it began with
        self.model_hp = (self.hp + self.models - 1) // self.models
        self.hull, self.shield = unit.hull, 0.0
        if unit.shield and not unit.shield.slung and self.rules.shields:
            self.shield = getattr(self.rules, f"{unit.shield.kind}_shield") / 100
        self.menace = 0.0
        for arm in self.arms:
            self.menace = max(self.menace, arm.mean * self.rolls(arm) * self.chance(arm, 0))

    def stand(self, cell: Cell | None) -> None:
        """Suppose it to be in a cell, or off the board."""
        self.placed = cell is not None
        if cell is not None:
            self.cell = cell
            self.x, self.y = cell

    def rolls(self, arm: Arm) -> int:
        """The rolls in one attack."""
        return arm.shots if arm.single else arm.shots * self.models

    def chance(self, arm: Arm, defence: int) -> float:
        """The chance that a roll reaches a target in the open."""
        hit = max(1, min(19, 21 - self.need + arm.bonus - defence)) / 20.0
        return hit + (1 - hit) * arm.forgives

    def harm(self, arm: Arm, target: "Fighter", arc: str) -> float:
        """The mean damage of an attack on a target in the open, that strikes it in an arc."""
        above = arm.lobbed or arm.indirect
        damage = arm.mean
        if target.hull is not None:
            damage = arm.through(getattr(target.hull, "rear" if above else arc))
        damage = max(0.0, damage - target.toughness)
        if target.models > 1:
            damage = min(damage, target.model_hp) * min(target.models, 1 + arm.area)
        if target.shield and not (arm.melee or above) and arc == "front":
            damage *= 1 - target.shield
        defence = target.evasion if arm.blast else target.evasion + target.armor
        return damage * self.rolls(arm) * self.chance(arm, defence)

    def priority(self, hp: float) -> float:
        """What a point of damage to it is worth: more, the sooner that silences a good weapon."""
        return self.weight * (0.4 + 1.2 * self.menace / max(hp, 5.0))

    def loss(self, damage: float, hp: float) -> float:
        """The worth of some damage to it when it has `hp` left. Overkill adds little."""
        if damage > 0.7 * hp:
            damage = hp - 0.09 * hp * hp / (damage - 0.4 * hp)
        return damage * self.priority(hp)
