"""Makes sense of one file's records, given its header."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import msgspec

from defilade.components import Clock
from defilade.components.base import MATCH
from defilade.ecs.codec import State
from defilade.ecs.extension import Extension
from defilade.match import Match
from defilade.match.turns import Stories
from defilade.replays.engine import needed_extensions, offered_extensions
from defilade.replays.format.baseline import baseline, copied, put
from defilade.replays.format.errors import MAX_RELEASES, ReplayError, reading
from defilade.replays.format.frames import Change, Frame, FrameStage
from defilade.replays.format.header import Header
from defilade.replays.format.schema import (
    INTEL,
    TABLES,
    Classes,
    Declared,
    Tables,
    schema_of,
    tables_of,
    words_of,
)
from defilade.replays.format.sink import encode
from defilade.replays.format.stream import SNAPSHOT, STEP_KINDS, TYPES
from defilade.replays.format.unpacking import Unpacker, listed
from defilade.rules.ruleset import RULES_VERSION
from defilade.scenarios.scenario import Scenario

_KINDS = dict(enumerate(STEP_KINDS))
_SNAPSHOT = msgspec.msgpack.encode([SNAPSHOT, 0, 0])[:2]
_TYPES = msgspec.msgpack.encode([TYPES, 0, 0, 0])[:2]
_REFEREE = msgspec.msgpack.encode([STEP_KINDS.index("referee"), 0, 0, 0, 0])[:2]
_TypesRecord = tuple[int, int, Declared, bytes]
_decode = msgspec.msgpack.Decoder().decode


def is_snapshot(record: bytes) -> bool:
    """Whether a record after the header is a snapshot."""
    return record.startswith(_SNAPSHOT)


def is_step(record: bytes) -> bool:
    """Whether a record after the header is a step: not a snapshot, nor another release's types."""
    return not record.startswith((_SNAPSHOT, _TYPES))


def is_referees(record: bytes) -> bool:
    """Whether a record after the header is a step of the referee's."""
    return record.startswith(_REFEREE)


class Reader:
    """`extensions` are those of the given ones that the file names, and `missing` is the rest."""

    def __init__(self, name: str, record: bytes, given: Iterable[Extension]) -> None:
        self.name, self.record = name, record
        offered = offered_extensions(given)
        with reading(f"{name}: the header"):
            self.header = header = msgspec.msgpack.decode(record, type=Header)
            self.missing = tuple(each for each in header.extensions if each not in offered)
            self.extensions = tuple(offered[each] for each in header.extensions if each in offered)
            tables = tables_of(header.types, header.version)
            unpacker = Unpacker(tables, {}, words_of(None))
            plain = unpacker.part("Scenario", header.scenario)
            self.scenario = scenario = msgspec.convert(plain, Scenario)
            self._schema, self._words = schema_of(self.extensions), words_of(scenario)
            # Each release that added to the file: the steps before it did, and how it wrote.
            self._since, self._unpackers = list[int](), list[Unpacker]()
            self.components: dict[str, Any] = {}
            self.event_types: dict[str, Any] = {}
            self.component_names: dict[str, Any] = {}
            self.rules_versions: dict[int, int] = {}
            self._use(0, header.rules_version, tables)
            self._baseline = self._renewed(baseline(scenario))
            self._start = self._state(header.state, 0)
            self.sides = scenario.sides if header.side is None else (header.side,)
            fogged = header.side in scenario.sides and header.seed is None
            if not (fogged or (header.side is None and header.seed is not None)):
                raise ValueError("it must have either a seed, or one of the scenario's sides")
        self.seed = None if header.seed is None else int.from_bytes(header.seed)

    def _use(self, steps: int, rules_version: int, tables: Tables) -> None:
        schema = self._schema
        same_types = encode(tables) == encode(schema.tables)  # their order matters too
        unpacker = Unpacker(tables, self._classes(tables), self._words, outdated=not same_types)
        self._since.append(steps)
        self._unpackers.append(unpacker)
        self.components |= {name: it for name, it in unpacker.components.items() if name != INTEL}
        self.component_names |= tables["components"]
        self.event_types |= tables["events"]
        self.rules_versions[steps] = rules_version
        self.up_to_date = same_types and rules_version == RULES_VERSION

    def _classes(self, tables: Tables) -> Classes:
        """A missing house rule may have had a name that the engine has since taken."""
        if not self.missing:
            return self._schema.classes
        given = {
            kind
            for each in self.extensions
            for kind in (*each.components, *each.events, *each.orders, *each.referee_orders)
        }
        first = self.header.version == 1 and not self._since
        return {
            group: {
                name: kind
                for name, kind in kinds.items()
                if kind in given
                or (name in TABLES[1][group] if first else f"defilade.{name}" not in tables[group])
            }
            for group, kinds in self._schema.classes.items()
        }

    def change_types(self, record: bytes, steps: int) -> None:
        """Take in a record that says how the steps after it are written."""
        with reading(f"{self.name}: the types after step {steps}"):
            if len(self._since) > MAX_RELEASES:
                raise ValueError(f"the types change past the limit of {MAX_RELEASES} times")
            _, version, declared, _ = msgspec.msgpack.decode(record, type=_TypesRecord)
            self._use(steps, version, tables_of(declared))

    @property
    def changed_types(self) -> bool:
        """Whether more than one release has written to the file."""
        return len(self._since) > 1

    def _unpacker(self, number: int) -> Unpacker:
        return self._unpackers[max(0, bisect_left(self._since, number) - 1)]

    def _renewed(self, state: State) -> State:
        for held in state.values():
            for name, fields in held.items():
                kind = self.components.get(name)
                if kind and len(kind.__struct_fields__) != len(fields):
                    held[name] = self._unpackers[0].renewed(name, fields)
        return state

    def notes(self) -> list[str]:
        """What whoever opens the file should be told first."""
        notes = []
        if (made := self.header.rules_version) != RULES_VERSION:
            notes.append(f"made under rules version {made}; this release has {RULES_VERSION}")
        for steps, version in self.rules_versions.items():
            if version != made:
                notes.append(f"it goes on under rules version {version} after step {steps}")
            made = version
        notes += [f"needs the extension {name!r}, version {each}" for name, each in self.missing]
        if self.header.side is not None:
            notes.append(f"fogged: it holds only what {self.header.side} knew")
        return notes

    def require_side(self, side: str) -> None:
        """Refuse a side whose knowledge the file does not hold."""
        if side not in self.sides:
            sides = ", ".join(self.sides)
            raise ReplayError(f"{self.name} has no view for {side!r}, only for {sides}")

    def require_extensions(self) -> None:
        """Refuse to go on without the house rules that the match was played under."""
        try:
            needed_extensions(self.header.extensions, self.extensions)
        except ValueError as error:
            raise ReplayError(f"{self.name}: {error}") from None

    def _state(self, packed: Any, number: int) -> State:
        state = copied(self._baseline)
        for change in self._unpacker(number).changes(packed):
            put(state, *change)
        return state

    def start(self) -> State:
        """The state before the first step."""
        return copied(self._start)

    def stories(self) -> dict[str, list[Any]]:
        """What each side had been told before the first step."""
        with reading(f"{self.name}: the header"):
            stories = zip(self.sides, listed(self.header.stories), strict=True)
            return {side: self._unpacker(0).values("events", story) for side, story in stories}

    def snapshot(self, record: bytes, number: int) -> State:
        """The state in the snapshot that follows a step."""
        with reading(f"{self.name}: the snapshot after step {number}"):
            _, packed, _ = _decode(record)
            return self._state(packed, number)

    def advance(self, record: bytes, number: int, state: State) -> None:
        """Make a step's changes to a state, and read no more of it."""
        with reading(f"{self.name}: step {number}"):
            _, _, stages, _, _ = listed(_decode(record))
            for packed in listed(stages)[1::3]:
                for change in self._unpacker(number).changes(packed):
                    put(state, *change)

    def referee_orders(self, record: bytes, number: int) -> list[Any]:
        """The orders of a referee's step, and no more of it."""
        with reading(f"{self.name}: step {number}"):
            return self._unpacker(number).values("referee", _decode(record)[1])

    def told(self, record: bytes, number: int) -> dict[str, list[Any]]:
        """What each side was told in a step."""
        with reading(f"{self.name}: step {number}"):
            _, _, stages, told, _ = listed(_decode(record))
            events = [each for packed in listed(stages)[2::3] for each in listed(packed)]
            return self._told(told, self._unpacker(number).values("events", events), number)

    def _told(self, packed: Any, events: list[Any], number: int) -> dict[str, list[Any]]:
        shares = zip(self.sides, listed(packed), strict=True)
        return {side: self._unpacker(number).share(share, events) for side, share in shares}

    def frame(self, record: bytes, number: int, state: State) -> Frame:
        """A whole step. Its changes are made to `state`, which is the one before it."""
        unpacker, runs = self._unpacker(number), list[FrameStage]()
        events, systems, changes = list[Any](), list[str](), list[Change]()
        with reading(f"{self.name}: step {number}"):
            kind, orders, stages, told, _ = listed(_decode(record))
            kind, clock = _KINDS[kind], msgspec.convert(state[MATCH]["Clock"], Clock)
            names = map(unpacker.name, listed(stages)[::3])
            for system, written, reported in zip(names, stages[1::3], stages[2::3], strict=True):
                wrote, said = len(changes), len(events)
                changes += [
                    Change(system, entity, name, put(state, entity, name, new), new)
                    for entity, name, new in unpacker.changes(written)
                ]
                events += unpacker.values("events", reported)
                systems += [system] * len(reported)
                runs.append(FrameStage(system, (wrote, len(changes)), (said, len(events))))
            orders = unpacker.values("referee" if kind == "referee" else "orders", orders)
            told = self._told(told, events, number)
        return Frame(
            number, kind, clock.active, clock.round, orders, events, systems, told, changes, runs
        )

    def match(self, state: State, number: int, stories: Stories | None = None) -> Match:
        """A match in a state, less the components that no extension at hand defines."""
        known = self.components
        if self.missing or self.header.side is not None:
            state = {
                entity: {name: fields for name, fields in held.items() if name in known}
                for entity, held in state.items()
            }
        with reading(f"{self.name}: the state after step {number}"):
            return Match.from_state(self.scenario, self.seed or 0, state, self.extensions, stories)
