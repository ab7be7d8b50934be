# cython: annotation_typing=False
"""Components in a private esper world, with a journal of every write."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, Self, TypeVar

import msgspec

from defilade.components import Component, Profile
from defilade.ecs.codec import Codec, State
from defilade.ecs.index import FOLLOWERS, Index
from defilade.ecs.schedule import Schedule
from defilade.ecs.step import Change
from defilade.rules.battlefield import Battlefield

C = TypeVar("C", bound=Component)

_CANONICAL = msgspec.msgpack.Encoder(order="deterministic")


def _hash(entity: str, component: Component | None) -> int:
    if component is None:
        return 0
    packed = _CANONICAL.encode((entity, type(component).__name__, component))
    return int.from_bytes(blake2b(packed, digest_size=16).digest())


class Store:
    """Entities by name. esper's own numbers depend on history, so they never leave this class."""

    def __init__(self, schedule: Schedule, codec: Codec, index: Index) -> None:
        self._schedule, self._codec = schedule, codec
        self._esper = module = schedule.lend()
        self._find, self._add = module.try_component, module.add_component
        self._keys: dict[str, int] = {}
        self._names: list[str] = [""]  # esper counts from 1
        self._journal: list[Change] = []
        self._sum: int | None = None  # of the components' hashes, kept only once it is asked for
        self._unsummed: dict[tuple[str, type], Component | None] = {}
        self._checking = False
        self.index = index
        self.truth = index.truth

    def __del__(self) -> None:
        self._schedule.take_back(self._esper)

    def find(self, entity: str, kind: type[C]) -> C | None:
        """An entity's component, or None."""
        component: C | None = self._find(self._keys.get(entity), kind)
        return component

    def get(self, entity: str, kind: type[C]) -> C:
        """An entity's component. KeyError if it has none."""
        component: C = self._esper.component_for_entity(self._keys[entity], kind)
        return component

    def query(self, kind: type[C]) -> list[tuple[str, C]]:
        """Every entity that has a component, with it, in order of name."""
        names = self._names
        return sorted([(names[key], each) for key, each in self._esper.get_component(kind)])

    def set(self, entity: str, component: Component) -> None:
        """Give an entity a component, in place of any of its type. A new name is a new entity."""
        kind = type(component)
        follow = FOLLOWERS.get(kind)
        if self._checking:
            if type(entity) is not str:
                raise TypeError(f"an entity is named by a string, not {entity!r}")
            component = self._codec.checked(component)
        key = self._keys.get(entity) or self._create(entity)
        old = self._find(key, kind)
        if old == component:
            return
        self._journal.append((entity, kind, old, component))
        self._add(key, component)
        if follow is None:
            self.index.on_house(entity, kind, component)
        else:
            follow(self.index, entity, component)

    def remove(self, entity: str, kind: type[Component]) -> None:
        """Take a component from an entity, if it has one."""
        key = self._keys.get(entity)
        old = None if key is None else self._esper.try_remove_component(key, kind)
        if old is None:
            return
        self._journal.append((entity, kind, old, None))
        if kind in FOLLOWERS:
            FOLLOWERS[kind](self.index, entity, None)
        else:
            self.index.on_house(entity, kind, None)

    def _create(self, entity: str, *held: Component) -> int:
        key: int = self._esper.create_entity(*held)
        self._keys[entity] = key
        self._names.append(entity)
        return key

    def _entities(self) -> dict[str, tuple[Component, ...]]:
        held = self._esper.components_for_entity
        return {entity: each for entity, key in self._keys.items() if (each := held(key))}

    def load(self, entities: Mapping[str, Sequence[Component]]) -> None:
        """Fill an empty store."""
        for entity, held in entities.items():
            self._create(entity, *held)
        self._reindex(self.truth.field)

    def _reindex(self, field: Battlefield) -> None:
        self.index = index = Index(field, self.truth.modifiers)
        self.truth = index.truth
        for entity, profile in sorted(self.query(Profile), key=lambda entry: entry[1].number):
            FOLLOWERS[Profile](index, entity, profile)
        # Positions come before Health, which looks at them.
        for kind, follow in FOLLOWERS.items():
            for key, component in self._esper.get_component(kind) if kind is not Profile else ():
                follow(index, self._names[key], component)
        for kind in self._codec.components.values():
            for entity, component in self.query(kind) if kind not in FOLLOWERS else ():
                index.on_house(entity, kind, component)

    def _commit(self) -> None:
        if self._sum is not None:
            for entity, kind, old, _ in self._journal:
                self._unsummed.setdefault((entity, kind), old)
        self._journal = []

    def _roll_back(self) -> None:
        for entity, kind, old, _ in reversed(self._journal):
            if old is None:
                self._esper.try_remove_component(self._keys[entity], kind)
            else:
                self._add(self._keys[entity], old)
        self._journal = []
        self._reindex(self.truth.field)

    def _copy_to(self, other: Self) -> None:
        create, held = other._esper.create_entity, self._esper.components_for_entity
        for key in range(1, len(self._names)):
            create(*held(key))
        other._keys, other._names = self._keys.copy(), self._names.copy()
        other._sum, other._unsummed = self._sum, self._unsummed.copy()

    def digest(self) -> int:
        """The sum of every component's hash, so that only those written since need hashing."""
        if self._sum is None:
            entities = self._entities().items()
            self._sum = sum(_hash(entity, each) for entity, held in entities for each in held)
        for (entity, kind), old in self._unsummed.items():
            self._sum += _hash(entity, self.find(entity, kind)) - _hash(entity, old)
        self._unsummed = {}
        return self._sum

    def state(self) -> State:
        """Every component as plain data, in an order that does not depend on history."""
        named: dict[str, Any] = {
            entity: {type(each).__name__: each for each in held}
            for entity, held in self._entities().items()
        }
        state: State = msgspec.msgpack.decode(_CANONICAL.encode(named))
        return state
