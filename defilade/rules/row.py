"""A unit as the rules read it: one typed row, which follows the components that say so."""

from collections.abc import Iterator, Mapping

from defilade.board.grid import Cell
from defilade.board.troops import Piece, Troops
from defilade.rules.recruit import Hull
from defilade.rules.unit import Unit
from defilade.rules.weapon import Shield, Weapon


class Row(Piece):
    """The only cache of a unit. Its attributes are grouped by who may know them."""

    side: str
    joined: int
    off_table: bool
    at: Cell | None
    cell: Cell  # `at`, or the last cell that it held
    facing: str
    hp: int
    max_hp: int
    models: int  # that it began with
    speed: int
    size: int
    skill: int
    armor: int
    evasion: int
    toughness: int
    agility: int
    keen: int
    traits: tuple[str, ...]
    weapons: tuple[Weapon, ...]
    shield: Shield | None
    hull: Hull | None
    fired: str | None
    aware: bool
    sentry: bool
    ring: bool
    shield_raised: bool
    guarding: str | None
    blind_rounds: int | None
    trail: int | None

    ammo: dict[str, int] | None
    declared: bool
    moved: bool
    acted: bool
    charged: bool
    fired_secondary: bool
    zone: str | None
    arrives: int
    entry: Cell | None
    exited: Cell | None

    marked_by: str | None
    close: int
    reach: int
    deflected: int
    approached: Cell | None

    found_by: tuple[str, ...]
    seen_by: tuple[str, ...]
    sensed_by: tuple[str, ...]
    last_seen: dict[str, tuple[int, int, int]] | None
    counted: int  # what it adds to its side's counts of units
    lapsing: int  # a bit for each thing that it has which will end with a lifetime

    made: Unit | None  # its public form, once somebody has asked

    def __init__(self, name: str) -> None:
        Piece.__init__(self, name)
        self.side, self.facing, self.models = "", "n", 1
        self.cell = (0, 0)
        self.joined = self.hp = self.max_hp = self.speed = self.size = self.skill = self.armor = 0
        self.evasion = self.toughness = self.agility = self.keen = self.arrives = 0
        self.close = self.reach = self.deflected = self.counted = self.lapsing = 0
        self.off_table = self.aware = self.sentry = self.ring = self.shield_raised = False
        self.declared = self.moved = self.acted = self.charged = False
        self.fired_secondary = False
        self.traits = self.weapons = self.found_by = self.seen_by = self.sensed_by = ()
        self.at = self.shield = self.hull = self.fired = self.guarding = self.blind_rounds = None
        self.trail = self.ammo = self.zone = self.entry = self.marked_by = self.approached = None
        self.last_seen = self.made = self.exited = None

    def take_shown(self, other: "Row") -> None:
        """Copy what anybody who sees a unit may know."""
        self.id, self.number, self.side = other.id, other.number, other.side
        self.bit, self.team, self.off_table = other.bit, other.team, other.off_table
        self.at, self.placed, self.x, self.y = other.at, other.placed, other.x, other.y
        self.cell, self.facing = other.cell, other.facing
        self.tall, self.altitude = other.tall, other.altitude
        self.hp, self.max_hp, self.models = other.hp, other.max_hp, other.models
        self.speed, self.size, self.skill = other.speed, other.size, other.skill
        self.armor, self.evasion, self.toughness = other.armor, other.evasion, other.toughness
        self.agility, self.keen, self.traits = other.agility, other.keen, other.traits
        self.vehicle, self.senses, self.weapons = other.vehicle, other.senses, other.weapons
        self.shield, self.shield_raised, self.hull = other.shield, other.shield_raised, other.hull
        self.gone_to_ground, self.ring = other.gone_to_ground, other.ring
        self.fired, self.has_fired, self.guarding = other.fired, other.has_fired, other.guarding
        self.aware, self.sentry = other.aware, other.sentry
        self.blindness, self.blind_rounds = other.blindness, other.blind_rounds
        self.trail, self.own_concealment, self.made = other.trail, other.own_concealment, other.made

    def take_owned(self, other: "Row") -> None:
        """Copy what only a unit's own side and its allies may know."""
        self.ammo, self.declared, self.charged = other.ammo, other.declared, other.charged
        self.moved, self.acted, self.fired_secondary = (
            other.moved,
            other.acted,
            other.fired_secondary,
        )
        self.zone, self.arrives, self.entry = other.zone, other.arrives, other.entry
        self.exited = other.exited

    def take_turn(self, other: "Row") -> None:
        """Copy what only the side whose turn it is may know."""
        self.marked_by, self.marked, self.approached = (
            other.marked_by,
            other.marked,
            other.approached,
        )
        self.close, self.reach, self.deflected = other.close, other.reach, other.deflected

    def take_secrets(self, other: "Row") -> None:
        """Copy what no side may know."""
        self.joined, self.counted, self.last_seen = other.joined, other.counted, other.last_seen
        self.found_by, self.found, self.sensed_by = other.found_by, other.found, other.sensed_by
        self.seen_by, self.seen = other.seen_by, other.seen
        self.witness, self.dirty, self.lapsing = other.witness, other.dirty, other.lapsing

    def copy(self) -> "Row":
        """A row that can change apart from this one."""
        row: Row = Row.__new__(Row)
        row.take_shown(self)
        row.take_owned(self)
        row.take_turn(self)
        row.take_secrets(self)
        return row

    def known_to(self, bit: int, team: int, active: bool) -> "Row":
        """A new row of only what a side may know of a unit that it owns or sees."""
        row: Row = Row.__new__(Row)
        row.take_shown(self)
        row.take_owned(self if self.team == team else BLANK)
        row.ammo = self.ammo if self.bit == bit else None
        row.take_turn(self if active else BLANK)
        row.take_secrets(BLANK)
        row.seen, row.found = self.seen & team, self.found & team
        return row

    def moved_to(self, cell: Cell) -> "Row":
        """The unit as it would be after a move to a cell."""
        row = self.copy()
        row.at, row.cell, row.placed, row.made = cell, cell, True, None
        row.x, row.y = cell
        if cell != self.at:
            row.gone_to_ground, row.ring, row.trail, row.own_concealment = False, False, None, -1
        return row

    def is_at(self, cell: Cell) -> bool:
        """Whether it stands in a cell."""
        return self.placed and self.x == cell[0] and self.y == cell[1]

    def in_play(self) -> bool:
        """Whether it is alive, has arrived and has not left."""
        return self.hp > 0 and not self.arrives and self.exited is None

    def model_hp(self) -> int:
        """The hit points of one unhurt model."""
        return max(1, self.max_hp // self.models)

    def living_models(self) -> int:
        """How many of its models are alive."""
        return (self.hp + self.model_hp() - 1) // self.model_hp()

    def unit(self) -> Unit:
        """Its public form."""
        if self.made is None:
            self.made = Unit(
                self.id, self.side, self.at, self.facing, self.hp, self.max_hp, self.speed,
                self.size, self.skill, self.armor, self.evasion, self.toughness, self.agility,
                self.keen, self.traits, self.weapons, self.shield, self.gone_to_ground, self.fired,
                self.aware, self.ring, self.guarding, self.blindness, self.trail,
                self.shield_raised, self.living_models(), self.altitude, self.hull,
            )  # fmt: skip
        return self.made


BLANK = Row("")


class Units(Mapping[str, Unit]):
    """Every unit by id, each made when it is asked for."""

    def __init__(self, troops: Troops) -> None:
        self._troops = troops

    def __getitem__(self, name: str) -> Unit:
        row: Row | None = self._troops.get(name)
        if row is None:
            raise KeyError(name)
        return row.unit()

    def __iter__(self) -> Iterator[str]:
        return iter([row.id for row in self._troops.all()])

    def __len__(self) -> int:
        return len(self._troops.all())
