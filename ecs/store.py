"""Components in a private esper world, with a journal of every write."""

import sys
from collections import deque
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from threading import RLock
from typing import Any, TypeVar
from weakref import ref

import msgspec

from defilade.components import Component
from defilade.ecs.codec import Codec, State
from defilade.ecs.index import FOLLOWERS, Index, index_of
from defilade.ecs.schedule import Schedule
from defilade.ecs.step import Change

C = TypeVar("C", bound=Component)
Rows = list[Sequence[Component]]  # each entity's components, in esper's order

MOST_AWAKE = 256
_AWAKE: deque[Any] = deque()
_CANONICAL = msgspec.msgpack.Encoder(order="deterministic")


def _hash(entity: str, component: Component | None) -> int:
    if component is None:
        return 0
    packed = _CANONICAL.encode((entity, type(component).__name__, component))
    return int.from_bytes(blake2b(packed, digest_size=16).digest())


class Store:
    """Entities by name. esper's own numbers depend on history, so they never leave this class.

    An esper world is half of a match's memory, and only a step needs one. So a store sleeps, as
    plain rows, until its first step, and again once MOST_AWAKE others have woken since. Another
    thread may be the one to put it to sleep, which is all that the lock is for.
    """

    def __init__(self, schedule: Schedule, codec: Codec, index: Index) -> None:
        self._schedule, self._codec = schedule, codec
        self._lock, self._exiting = RLock(), sys.is_finalizing
        self._rows: Rows = []
        self._esper: Any = None
        self._find: Any = None
        self._add: Any = None
        self._keys: dict[str, int] = {}
        self._names: list[str] = [""]  # esper counts from 1
        self._journal: list[Change] = []
        self._sum: int | None = None  # of the components' hashes, kept only once it is asked for
        self._unsummed: dict[tuple[str, type[Component]], Component | None] = {}
        self._running = self._checking = False
        self.index = index
        self.truth = index.truth

    def __del__(self) -> None:
        if self._exiting():  # esper's globals, and ours, may be gone already
            return
        with self._lock:  # weak references still work here, so another thread may be in `doze`
            self._release()

    def _release(self) -> None:
        module, self._esper = self._esper, None
        self._find = self._add = None
        if module is not None:
            self._schedule.take_back(module)

    def _wake(self) -> None:
        if self._esper is not None:
            return
        module = self._schedule.lend()
        create = module.create_entity
        for held in self._rows:
            create(*held)
        self._esper, self._find, self._add = module, module.try_component, module.add_component
        self._rows = []
        _AWAKE.append(ref(self))
        if len(_AWAKE) > MOST_AWAKE and (oldest := _AWAKE.popleft()()) is not None:
            oldest.doze()

    def doze(self) -> None:
        """Give up the esper world, or go to the back of the queue if it is in use."""
        if not self._lock.acquire(blocking=False):
            _AWAKE.append(ref(self))
            return
        try:
            if self._running:
                _AWAKE.append(ref(self))
            else:
                self._rows = self._all_rows()
                self._release()
        finally:
            self._lock.release()

    def _all_rows(self) -> Rows:
        with self._lock:
            if self._esper is None:
                return self._rows
            return list(map(self._esper.components_for_entity, range(1, len(self._names))))

    def peek(self, entity: str, kind: type[C]) -> C | None:
        """`find`, from outside a step."""
        with self._lock:
            if self._esper is not None:
                return self.find(entity, kind)
            held = self._rows[self._keys[entity] - 1] if entity in self._keys else ()
        return next((each for each in held if type(each) is kind), None)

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

    def _create(self, entity: str) -> int:
        key: int = self._esper.create_entity()
        self._keys[entity] = key
        self._names.append(entity)
        return key

    def _entities(self) -> dict[str, Sequence[Component]]:
        rows = zip(self._names[1:], self._all_rows(), strict=True)
        return {entity: held for entity, held in rows if held}

    def load(self, entities: Mapping[str, Sequence[Component]]) -> None:
        """Fill an empty store."""
        self._rows, self._names = list(entities.values()), ["", *entities]
        self._keys = {entity: key for key, entity in enumerate(entities, 1)}
        self._reindex()

    def _reindex(self) -> None:
        self.index = index_of(self.truth.field, self.truth.modifiers, self._entities())
        self.truth = self.index.truth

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
        self._reindex()

    def _copy_to(self, other: "Store") -> None:
        other._rows, other._keys, other._names = (
            self._all_rows(),
            self._keys.copy(),
            self._names.copy(),
        )
        other._sum, other._unsummed = self._sum, self._unsummed.copy()

    def digest(self) -> int:
        """The sum of every component's hash, so that only those written since need hashing."""
        if self._sum is None:
            entities = self._entities().items()
            self._sum = sum(_hash(entity, each) for entity, held in entities for each in held)
        for (entity, kind), old in self._unsummed.items():
            self._sum += _hash(entity, self.peek(entity, kind)) - _hash(entity, old)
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
