"""The components of units. A unit's entity is its id."""

from defilade.board import Cell
from defilade.rules.component import PRESENT, Component
from defilade.rules.recruit import HitPoints, Speed
from defilade.rules.recruit import Hull as Hull
from defilade.rules.ruleset import Percent
from defilade.rules.terrain import Amount, Level, Size
from defilade.rules.weapon import Shield as Shield
from defilade.rules.weapon import Weapon

FIGURES = ("max_hp", "speed", "size", "skill", "armor", "evasion", "toughness", "agility", "keen")


class Profile(Component, frozen=True):
    """What a unit is. `number` is its place in the order that units joined the match."""

    audience = "watchers"
    reads = {name: name for name in ("side", *FIGURES, "traits", "off_table")} | {
        "number": "joined"
    }

    side: str
    number: int
    max_hp: HitPoints
    speed: Speed
    size: Size
    skill: int
    armor: int
    evasion: int
    toughness: int
    agility: int
    keen: int
    traits: tuple[str, ...]
    off_table: bool


class Position(Component, frozen=True):
    """The cell that a unit holds. Off-table support and the dead have none."""

    audience = "watchers"
    reads = {"at": "at"}

    at: Cell


class Facing(Component, frozen=True):
    """Where a unit faces. A declared facing is not changed by steps until its next turn."""

    audience = "watchers"
    lifetime = {"declared": "next_turn"}
    reads = {"direction": "facing", "declared": "declared"}

    direction: str
    declared: bool = False


class Health(Component, frozen=True):
    """Hit points left. At 0 a unit is a casualty."""

    audience = "watchers"
    reads = {"hp": "hp"}

    hp: Amount


class Weapons(Component, frozen=True):
    """What a unit carries. The first is its default."""

    audience = "watchers"
    reads = {"carried": "weapons"}

    carried: tuple[Weapon, ...]


class Ammo(Component, frozen=True):
    """The attacks left in each weapon that can run out."""

    reads = {"shots": "ammo"}

    shots: dict[str, int]


class Visibility(Component, frozen=True):
    """How hard a unit is to see.

    `marked` is the side that has marked it this turn. `fired` is "melee" or "ranged" from an attack
    until its next turn. `found_by` lists the sides whose last d10 beat its concealment.
    """

    audience = "watchers"
    lifetime = {"marked": "turn", "fired": "next_turn"}
    reads = {name: name for name in ("gone_to_ground", "fired", "found_by")} | {
        "marked": "marked_by"
    }

    gone_to_ground: bool = False
    marked: str | None = None
    fired: str | None = None
    found_by: tuple[str, ...] = ()


class Sightings(Component, frozen=True):
    """What enemies know of a unit: who sees it, who senses it, and their last (x, y, round)."""

    audience = "referee"
    reads = {name: name for name in ("seen_by", "sensed_by", "last_seen")}

    seen_by: tuple[str, ...] = ()
    sensed_by: tuple[str, ...] = ()
    last_seen: dict[str, tuple[int, int, int]] = {}


class Awareness(Component, frozen=True):
    """Whether a unit knows that an enemy is about."""

    audience = "watchers"
    reads = {"aware": "aware"}

    aware: bool


class Sentry(Component, frozen=True):
    """The unit has yet to notice an enemy, and looks only to its front."""

    audience = "watchers"
    reads = {PRESENT: "sentry"}


class RaisedShield(Component, frozen=True):
    """The unit holds its shield up against missiles."""

    audience = "watchers"
    lifetime = "next_turn"
    reads = {PRESENT: "shield_raised"}


class Approached(Component, frozen=True):
    """The `Grid.offset` from a unit in tight ground to its first melee attacker this turn."""

    audience = "active"
    lifetime = "turn"
    reads = {"offset": "approached"}

    offset: Cell


class Spent(Component, frozen=True):
    """What a unit has used of this turn."""

    lifetime = "turn"
    reads = {"move": "moved", "action": "acted", "charged": "charged"}

    move: bool = False
    action: bool = False
    charged: bool = False


class FiredSecondary(Component, frozen=True):
    """The unit has had the turn's free shot with a secondary weapon."""

    lifetime = "turn"
    reads = {PRESENT: "fired_secondary"}


class Engaged(Component, frozen=True):
    """The melee attacks that a unit has faced, and how many were meant for its ward."""

    audience = "active"
    lifetime = "turn"
    reads = {name: name for name in ("close", "reach", "deflected")}

    close: int = 0
    reach: int = 0
    deflected: int = 0


class Ring(Component, frozen=True):
    """The unit stands back to back with its neighbours, until it moves."""

    audience = "watchers"
    reads = {PRESENT: "ring"}


class Guarding(Component, frozen=True):
    """The neighbour that a unit guards."""

    audience = "watchers"
    lifetime = "next_turn"
    reads = {"ward": "guarding"}

    ward: str


class Blindness(Component, frozen=True):
    """Concealment that a unit gives its targets, for `rounds` more of its turns or for good."""

    audience = "watchers"
    reads = {"percent": "blindness", "rounds": "blind_rounds"}

    percent: Percent
    rounds: int | None = None


class Trail(Component, frozen=True):
    """The mean concealment along a unit's last move, where that is not its own cell's."""

    audience = "watchers"
    lifetime = "next_turn"
    reads = {"concealment": "trail"}

    concealment: Percent


class Squad(Component, frozen=True):
    """How many models share a unit's `max_hp`."""

    audience = "watchers"
    reads = {"models": "models"}

    models: HitPoints


class Altitude(Component, frozen=True):
    """The levels that a unit flies above its cell's ground."""

    audience = "watchers"
    reads = {"levels": "altitude"}

    levels: Level


class Morale(Component, frozen=True):
    """What a unit adds to its tests of morale."""

    audience = "watchers"

    bonus: int


class Undeployed(Component, frozen=True):
    """The zone that a unit has yet to be placed in."""

    reads = {"zone": "zone"}

    zone: str


class Reserve(Component, frozen=True):
    """The round in which a unit arrives, and its cell if it has one."""

    reads = {"round": "arrives", "at": "entry"}

    round: int
    at: Cell | None = None


class Departed(Component, frozen=True):
    """The cell from which a unit has left the board."""

    reads = {"at": "exited"}

    at: Cell


class Notes(Component, frozen=True):
    """A unit's x_ keys, as JSON."""

    text: str


EVERY_UNIT = frozenset([Profile, Facing, Health, Weapons, Visibility, Sightings, Awareness])
