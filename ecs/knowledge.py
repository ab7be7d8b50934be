"""What one side knows: the truth through its lens, or a copy of only that."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from defilade.board.grid import Cell
from defilade.board.troops import Troops
from defilade.components import Clock, Component, Result, Standing
from defilade.components.base import side_entity
from defilade.ecs.tables import Tables
from defilade.ecs.truth import Truth
from defilade.rules.picture import Picture
from defilade.rules.row import Row

# It stands for every empty table, or which of them are shared would show in a pickle.
_NOTHING: dict[Any, Any] = {}
_UNSCORED = Standing()


class Sighting(Struct, frozen=True, gc=False):
    """Where and when a side last saw an enemy that it no longer sees."""

    id: str
    side: str
    at: Cell
    round: int


class Knowledge(Picture):
    """A side's picture, with the facts that only it has."""

    side: str
    bit: int
    team: int
    clock: Clock
    result: Result | None
    living: int  # how many of its units are in play
    steps_allowed: int  # in each of its turns
    turn_fault: str | None  # why it cannot give orders now
    playing: bool  # it can, and play has begun
    contacts: dict[str, tuple[str, ...]]
    # Only a copy has the rest.
    standings: dict[str, Standing]
    last_seen: dict[str, tuple[str, tuple[int, int, int]]]  # an enemy's side, and (x, y, round)
    scenery: dict[str, list[Component]]

    def supposing(self, stand_in: Row) -> "Knowledge":
        """The same knowledge with a changed copy of one unit in its place, for a preview."""
        known: Knowledge = Knowledge.__new__(Knowledge)
        known.share(self, self.troops.lens(self.bit, stand_in))
        known.side, known.bit, known.team = self.side, self.bit, self.team
        known.clock, known.result = self.clock, self.result
        known.turn_fault, known.playing = self.turn_fault, self.playing
        known.living, known.steps_allowed = self.living, self.steps_allowed
        known.contacts = self.contacts
        return known

    def next_turn(self) -> "Knowledge":
        """The same knowledge without this turn's melee, which an enemy's attack will not meet."""
        if not any([row.close or row.reach for row in self.troops.all()]):
            return self
        known = self.supposing(self.troops.all()[0])
        known.troops = Troops(self.board.grid)
        for row in self.troops.all():
            twin: Row = row.copy()
            twin.close = twin.reach = twin.deflected = 0
            twin.approached = None
            known.troops.add(twin)
        return known

    def sightings(self) -> list[Sighting]:
        """Where the side last saw each enemy that it has lost sight of, in order of id."""
        seen = sorted(self.last_seen.items())
        return [Sighting(name, side, (x, y), when) for name, (side, (x, y, when)) in seen]


def _known(tables: Tables, side: str, troops: Troops) -> Knowledge:
    truth = tables.truth
    known: Knowledge = Knowledge.__new__(Knowledge)
    known.share(truth, troops)
    known.side, known.bit, known.team = side, truth.bits[side], truth.team_bits[side]
    known.clock, known.result, known.living = truth.clock, truth.result, truth.living[known.bit]
    known.steps_allowed = truth.rules.extra_steps + truth.rules.steps_per_unit * known.living
    known.turn_fault = _turn_fault(known)
    known.playing = known.turn_fault is None and truth.clock.round > 0
    known.board = truth.boards.get(known.team, truth.board)
    known.marked_units = _NOTHING
    if truth.marked_units and known.clock.active == side:
        known.marked_units = truth.marked_units.copy()
    known.contacts = (truth.sensed and _contacts(truth, known.team)) or _NOTHING
    return known


def _turn_fault(known: Knowledge) -> str | None:
    if known.result is not None:
        return "match_over"
    if known.clock.active != known.side:
        return "not_your_turn"
    return "too_many_steps" if known.clock.steps >= known.steps_allowed else None


def _contacts(truth: Truth, team: int) -> dict[str, tuple[str, ...]]:
    ours = {
        hidden: tuple([name for name in sensing if truth.row(name).team == team])
        for hidden, sensing in sorted(truth.sensed.items())
    }
    return {hidden: sensing for hidden, sensing in ours.items() if sensing}


def through_lens(tables: Tables, side: str) -> Knowledge:
    """What a side knows, at no cost, for the engine's own use until the next write."""
    known = _known(tables, side, tables.truth.troops.lens(tables.truth.bits[side]))
    known.extras, known.kept_sight = _NOTHING, known.sight()
    return known


def known_to(tables: Tables, side: str) -> Knowledge:
    """What a side knows, as a copy that holds nothing else and never changes."""
    truth, troops = tables.truth, Troops(tables.truth.board.grid)
    known = _known(tables, side, troops)
    active, known.last_seen, guards = known.clock.active == side, {}, []
    for row in truth.troops.roster:
        if (row.team | row.seen) & known.bit:
            twin: Row = row.known_to(known.bit, known.team, active)
            troops.add(twin)
            twin.joined = twin.number
            if twin.guarding is not None:
                guards.append(twin)
        elif row.last_seen and side in row.last_seen:
            known.last_seen[row.id] = row.side, row.last_seen[side]
    for guard in guards:
        if troops.get(guard.guarding or "") is None:
            guard.guarding = guard.made = None
    known.extras = (truth.extras and extras_known_to(tables, side)) or _NOTHING
    known.scenery, truth.shared = truth.scenery, True
    known.clock = known.clock if active else replace(known.clock, steps=0)
    known.standings = {name: _standing(tables, name, known) for name in truth.bits}
    return known


def _standing(tables: Tables, side: str, known: Knowledge) -> Standing:
    standing = tables.standing(side)
    bit: int = tables.truth.bits[side]
    if bit & known.team:
        return standing
    return _UNSCORED if standing.conceded is None else Standing(0, standing.conceded)


def may_see(tables: Tables, side: str, entity: str, audience: str) -> bool:
    """Whether a side may see a component of an entity."""
    if audience == "everyone" or audience == "referee":
        return audience == "everyone"
    bit = tables.truth.bits[side]
    row: Row | None = tables.truth.troops.get(entity)
    if audience == "active" and tables.clock().active != side:
        return False
    if row is None:
        return entity == side_entity(side)
    return (row.bit if audience == "owner" else row.team | row.seen) & bit != 0


def extras_known_to(tables: Tables, side: str) -> dict[str, dict[type, Any]]:
    """The components of house and optional rules that a side may see."""
    known = {}
    for entity, held in sorted(tables.truth.extras.items()):
        seen = {kind: it for kind, it in held.items() if may_see(tables, side, entity, it.audience)}
        if seen:
            known[entity] = seen
    return known
