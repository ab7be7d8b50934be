"""What happened, as data. A side is told only its share, with the names it cannot know blanked."""

from typing import ClassVar

from msgspec import Struct

from defilade.board import Cell
from defilade.components.base import Audience, wire_name
from defilade.rules.attacks.blast import Reduction
from defilade.rules.shot import Band


class Event(Struct, frozen=True, tag=wire_name, forbid_unknown_fields=True, gc=False):
    """Something that happened.

    `audience` says which sides are told. The owner is the event's `side`, or else its `unit`'s.
    `mentions` names the fields that hold other units' ids: they are None for a side that does not
    see that unit.
    """

    audience: ClassVar[Audience] = "owner"
    mentions: ClassVar[tuple[str, ...]] = ()

    @property
    def type(self) -> str:
        """The event's name on the wire."""
        return str(self.__struct_config__.tag)

    def sentence(self) -> str | None:
        """A line for logs, if the event has its own. A name in `mentions` may be None."""
        return None


class InitiativeRolled(Event, frozen=True):
    """A side rolled for its place in the order of play."""

    audience = "everyone"

    side: str
    d20: int


class TurnStarted(Event, frozen=True):
    """A side's turn began."""

    audience = "everyone"

    side: str
    round: int


class Moved(Event, frozen=True):
    """A unit entered some cells. An enemy is told only of those that it saw, `origin` included."""

    audience = "watchers"

    unit: str
    origin: Cell | None
    path: tuple[Cell, ...]


class OrderFailed(Event, frozen=True):
    """A legal order was stopped, or cut short. `reason` is one of the refusal codes."""

    unit: str
    order: str
    reason: str


class Faced(Event, frozen=True):
    """A unit declared a facing."""

    audience = "watchers"

    unit: str
    facing: str


class WentToGround(Event, frozen=True):
    """A unit went to ground."""

    audience = "watchers"

    unit: str


class ShieldRaised(Event, frozen=True):
    """A unit raised its shield against missiles."""

    audience = "watchers"

    unit: str


class RingFormed(Event, frozen=True):
    """A unit took its place in a ring."""

    audience = "watchers"

    unit: str


class GuardSet(Event, frozen=True):
    """A unit began to guard a neighbour."""

    audience = "watchers"
    mentions = ("ward",)

    unit: str
    ward: str | None


class Sighted(Event, frozen=True):
    """An enemy came into a side's sight."""

    side: str
    unit: str
    at: Cell


class LostSight(Event, frozen=True):
    """An enemy left a side's sight. It was last seen `at`."""

    side: str
    unit: str
    at: Cell


class Sensed(Event, frozen=True):
    """A hidden enemy became a contact."""

    side: str
    unit: str
    by: tuple[str, ...]


class SpotRolled(Event, frozen=True):
    """A recon unit tried to mark an enemy. One that stays unseen gives away no modifiers."""

    unit: str
    target: str
    d20: int
    modifiers: dict[str, int]
    marked: bool
    d10: int | None = None  # against darkness and the spotter's blindness


class HideRolled(Event, frozen=True):
    """A side's d10 was rolled against the concealment of a unit that has gone to ground."""

    audience = "referee"

    unit: str
    side: str
    d10: int
    concealment: int
    found: bool


class Plunged(Event, frozen=True):
    """A plunging unit tested its agility. `dice` are those of its fall, if it failed."""

    audience = "watchers"

    unit: str
    inches: int
    d20: int
    need: int
    passed: bool
    damage_bonus: int
    dice: tuple[int, ...]


class Attacked(Event, frozen=True, omit_defaults=True):
    """An attack was rolled.

    `outcome` is "hit", "miss", "wild", or what the d10 picked: "cover", "shield" or a `body`.
    `ward` is the unit that the attack was meant for, when it fell on a guard. A side that does not
    see both ends of an attack is told little: its outcome is "unknown" if the target is unseen.
    `attack` counts the unit's earlier rolls in the step, and each consequence carries it.
    """

    audience = "watchers"

    unit: str | None
    target: str | None
    at: Cell | None
    outcome: str
    weapon: str | None = None
    d20: int | None = None
    need: int | None = None
    modifiers: dict[str, int] = {}
    d10: int | None = None
    limb: str | None = None
    dice: tuple[int, ...] = ()
    damage: int | None = None
    place: str | None = None
    body: str | None = None
    ward: str | None = None
    attack: int = 0
    damage_modifiers: dict[str, int] = {}


class CoverRolled(Event, frozen=True, omit_defaults=True):
    """What the d10 of an attack was rolled against. The bands may hold unseen units."""

    audience = "referee"

    by: str
    d10: int
    bonus: int
    bands: tuple[Band, ...]
    concealment: int
    attack: int = 0


class Struck(Event, frozen=True, omit_defaults=True):
    """An attack struck an object. `outcome` is "blocked", "chipped" or "penetrated"."""

    audience = "watchers"
    mentions = ("by",)

    by: str | None
    at: Cell
    terrain: str
    damage: int
    resistance: int
    threshold: int | None
    outcome: str
    loss: int
    through: int
    attack: int = 0
    toward: Cell | None = None  # the object is on the edge between `at` and this cell


class Scattered(Event, frozen=True, omit_defaults=True):
    """A blast missed its target. Directions count clockwise from 1."""

    audience = "referee"

    by: str
    origin: Cell
    direction: int
    cells: int
    attack: int = 0


class Burst(Event, frozen=True, omit_defaults=True):
    """A blast went off. The sides with a line to its cell are told, and the one that fired it."""

    audience = "watchers"
    mentions = ("by",)

    by: str | None
    at: Cell
    radius: int
    damage: int
    attack: int = 0


class Caught(Event, frozen=True, omit_defaults=True):
    """A blast reached a unit, less the reductions of what lay between."""

    audience = "watchers"
    mentions = ("by",)

    unit: str
    by: str | None
    reductions: tuple[Reduction, ...]
    damage: int
    attack: int = 0


class Wounded(Event, frozen=True, omit_defaults=True):
    """A unit lost `damage`, after its toughness, to an "attack", "blast", "fall" or "collapse"."""

    audience = "watchers"
    mentions = ("by",)

    unit: str
    by: str | None
    cause: str
    damage: int
    toughness: int
    hp: int
    attack: int = 0


class Blinded(Event, frozen=True):
    """A weapon blinded a unit."""

    audience = "watchers"

    unit: str
    percent: int
    rounds: int | None


class SmokeLaid(Event, frozen=True):
    """Smoke filled some cells."""

    audience = "everyone"

    cells: tuple[Cell, ...]
    rounds: int


class SmokeCleared(Event, frozen=True):
    """Smoke left some cells."""

    audience = "everyone"

    cells: tuple[Cell, ...]


class TerrainDamaged(Event, frozen=True, omit_defaults=True):
    """An object, or the top level of a hill, lost durability."""

    audience = "everyone"

    at: Cell
    terrain: str
    loss: int
    durability: int
    toward: Cell | None = None


class Collapsed(Event, frozen=True):
    """An unstable object fell on its neighbours."""

    audience = "everyone"

    at: Cell
    terrain: str
    damage: int


class TerrainDestroyed(Event, frozen=True, omit_defaults=True):
    """An object was destroyed, or a hill lost a level. `height` is the ground's now."""

    audience = "everyone"

    at: Cell
    terrain: str
    becomes: str
    height: int
    toward: Cell | None = None


class TerrainSet(Event, frozen=True):
    """A cell, or its edge `toward` another, was given new terrain: a wreck, say."""

    audience = "everyone"

    at: Cell
    terrain: str
    toward: Cell | None = None

    def sentence(self) -> str:
        """What is there now."""
        place = f"between {self.at} and {self.toward}" if self.toward else f"at {self.at}"
        return f"there is now {self.terrain.replace('_', ' ')} {place}"


class DoorSeen(Event, frozen=True):
    """A door is not as the side last saw it. The sides with a line to it are told."""

    audience = "referee"

    at: Cell
    toward: Cell
    open: bool

    def sentence(self) -> str:
        """How it stands."""
        return f"the door between {self.at} and {self.toward} is {'open' if self.open else 'shut'}"


class Killed(Event, frozen=True):
    """A unit was removed as a casualty."""

    audience = "watchers"

    unit: str
    at: Cell


class Scored(Event, frozen=True):
    """A side held an objective at the end of a round, and now has `points`."""

    side: str
    at: Cell
    points: int


class Reinforced(Event, frozen=True):
    """A unit came into play: a reserve, or one that the referee brought."""

    unit: str
    at: Cell | None


class Healed(Event, frozen=True):
    """The referee healed a unit, which now has `hp`."""

    audience = "watchers"

    unit: str
    hp: int


class Removed(Event, frozen=True):
    """The referee took a unit out."""

    audience = "watchers"

    unit: str


class Conceded(Event, frozen=True):
    """A side left the match, by "resignation" or "forfeit"."""

    audience = "everyone"

    side: str
    manner: str
    reason: str


class MatchEnded(Event, frozen=True, omit_defaults=True):
    """The match is over. With no `winner` it is a draw."""

    audience = "everyone"

    winner: str | None
    reason: str
    allies: tuple[str, ...] = ()  # the other sides that won


EVENTS: tuple[type[Event], ...] = tuple(
    kind for kind in Event.__subclasses__() if kind.__module__ == __name__
)
