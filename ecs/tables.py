"""Components in esper's tables, with a journal of every write."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec

from defilade.components import Clock, Component, Profile, Result, Standing
from defilade.ecs.codec import Codec, State
from defilade.ecs.declaration import Declaration
from defilade.ecs.queries import query
from defilade.ecs.step import Change
from defilade.ecs.truth import Truth

C = TypeVar("C", bound=Component)

_CANONICAL = msgspec.msgpack.Encoder(order="deterministic")


class Tables:
    """Entities by name. They change only by `set` and `remove`."""

    codec: Codec
    declarations: dict[type, Declaration]
    entities: dict[str, dict[type, Any]]
    holders: dict[type, set[str]]  # the entities that have each type
    owned: dict[type, set[str]]  # those of the sets that no fork shares
    truth: Truth
    journal: list[Change]
    checking: bool  # a house rule is running, so what it writes is checked
    recording: bool  # listeners will get the journal
    quiet: bool  # nobody will read the journal or the events
    total: Any  # of the components' hashes, kept only once it is asked for
    unsummed: dict[tuple[str, type[Component]], Component | None]

    def fill(self, codec: Codec, truth: Truth, entities: Mapping[str, Sequence[Component]]) -> None:
        """Start with some entities."""
        self.codec, self.declarations, self.truth = codec, codec.declarations, truth
        self.entities = {name: {type(it): it for it in held} for name, held in entities.items()}
        self.journal, self.total, self.unsummed = [], None, {}
        self.checking = self.recording = self.quiet = False
        self.reindex()

    def reindex(self) -> None:
        """Make the truth afresh. Units come first, in the order that they joined."""
        self.truth, self.holders = Truth(self.truth.field, self.truth.modifiers), {}
        units = [
            (held[Profile].number, name) for name, held in self.entities.items() if Profile in held
        ]
        for _, name in sorted(units):
            held = self.entities[name]
            self.truth.follow(name, self.declarations[Profile], held[Profile], held)
        for name, held in self.entities.items():
            for kind, component in held.items():
                self.holders.setdefault(kind, set()).add(name)
                if kind is not Profile:
                    self.truth.follow(name, self.declarations[kind], component, held)
        self.owned = self.holders.copy()

    def copy_from(self, source: "Tables") -> None:
        """Start as a copy of other tables. The components themselves are shared."""
        self.codec, self.declarations = source.codec, source.declarations
        self.entities, self.holders, self.truth = {}, source.holders.copy(), source.truth.copy()
        self.owned, source.owned = {}, {}
        held: dict[type, Any]
        for name, held in source.entities.items():
            self.entities[name] = held.copy()
        self.journal, self.total, self.unsummed = [], source.total, source.unsummed.copy()
        self.checking = self.recording = self.quiet = False

    def find(self, entity: str, kind: type[C]) -> C | None:
        """An entity's component, or None."""
        held: dict[type, Any] | None = self.entities.get(entity)
        return None if held is None else held.get(kind)

    def get(self, entity: str, kind: type[C]) -> C:
        """An entity's component. KeyError if it has none."""
        held: dict[type, Any] = self.entities[entity]
        component: C = held[kind]
        return component

    def query(self, kind: type[Component], *more: type[Component]) -> list[Any]:
        """`(entity, component, ...)` for each entity that has all these types, in order of name."""
        return query(self.entities, self.holders, (kind, *more)) if self.in_use(kind) else []

    def in_use(self, kind: type[Component]) -> bool:
        """Whether any entity has a type of component."""
        names: set[str] | None = self.holders.get(kind)
        return names is not None and len(names) > 0

    def clock(self) -> Clock:
        """Whose turn it is."""
        return self.truth.clock

    def result(self) -> Result | None:
        """How the match ended, if it has."""
        return self.truth.result

    def standing(self, side: str) -> Standing:
        """A side's points, and whether it has conceded."""
        return self.truth.standings[side]

    def _holders_to_change(self, kind: type) -> set[str]:
        names: set[str] | None = self.owned.get(kind)
        if names is None:
            names = self.owned[kind] = self.holders[kind] = set(self.holders.get(kind, ()))
        return names

    def set(self, entity: str, component: Component) -> None:
        """Give an entity a component, in place of any of its type. A new name is a new entity."""
        if self.checking:
            if type(entity) is not str:
                raise TypeError(f"an entity is named by a string, not {entity!r}")
            component = self.codec.checked(component)
        kind = type(component)
        held: dict[type, Any] | None = self.entities.get(entity)
        if held is None:
            held = self.entities[entity] = {}
        old = held.get(kind)
        if old is None:
            self._holders_to_change(kind).add(entity)
        elif old is component or ((self.recording or self.checking) and old == component):
            return
        if not self.quiet:
            self.journal.append((entity, kind, old, component))
        held[kind] = component
        self.truth.follow(entity, self.declarations[kind], component, held)

    def remove(self, entity: str, kind: type[Component]) -> None:
        """Take a component from an entity, if it has one."""
        held: dict[type, Any] | None = self.entities.get(entity)
        old = None if held is None else held.pop(kind, None)
        if held is None or old is None:
            return
        names = self._holders_to_change(kind)
        names.discard(entity)
        if not names:
            names.clear()  # which gives back its memory
        if not self.quiet:
            self.journal.append((entity, kind, old, None))
        self.truth.follow(entity, self.declarations[kind], None, held)

    def compact(self, entity: str) -> None:
        """Give back the room of the components that an entity has lost for good."""
        held: dict[type, Any] = self.entities[entity]
        if not self.quiet:
            self.entities[entity] = {kind: held[kind] for kind in held}

    def commit(self) -> None:
        """Keep the writes in the journal."""
        if self.total is not None:
            for entity, kind, old, _ in self.journal:
                self.unsummed.setdefault((entity, kind), old)
        self.journal = []

    def roll_back(self) -> None:
        """Undo the writes in the journal."""
        for entity, kind, old, _ in reversed(self.journal):
            if old is None:
                del self.entities[entity][kind]
            else:
                self.entities[entity][kind] = old
        self.journal = []
        self.reindex()

    def _hash(self, entity: str, component: Component | None) -> Any:
        if component is None:
            return 0
        packed = _CANONICAL.encode((entity, self.declarations[type(component)].name, component))
        return int.from_bytes(blake2b(packed, digest_size=16).digest())

    def digest(self) -> Any:
        """The sum of every component's hash, so that only those written since need hashing."""
        if self.total is None:
            entities = self.entities.items()
            self.total = sum(
                [self._hash(name, it) for name, held in entities for it in held.values()]
            )
        for (entity, kind), old in self.unsummed.items():
            self.total += self._hash(entity, self.find(entity, kind)) - self._hash(entity, old)
        self.unsummed = {}
        return self.total

    def state(self) -> State:
        """Every component as plain data, in an order that does not depend on history."""
        named = {
            entity: {self.declarations[kind].name: it for kind, it in held.items()}
            for entity, held in self.entities.items()
            if held
        }
        state: State = msgspec.msgpack.decode(_CANONICAL.encode(named))
        return state
