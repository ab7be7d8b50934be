"""Components, orders and events to and from plain data, house rules included."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import count
from operator import or_
from typing import Any

import msgspec
from msgspec import inspect

from defilade import components
from defilade.components.base import Component
from defilade.components.events import EVENTS, Event
from defilade.components.orders import ORDERS, Order
from defilade.components.referee import REFEREE_ORDERS, RefereeOrder
from defilade.ecs.declaration import Declaration
from defilade.ecs.extension import Extension
from defilade.rules.refusals import IllegalOrder

# Each entity's components by name, each as its fields by name.
State = dict[str, dict[str, dict[str, Any]]]

BUILT_IN = tuple(getattr(components, name) for name in components.__all__ if name != "Component")
_FIRST = frozenset(  # the components of version 1
    """
    Ammo Awareness Blindness Clock CoverObject Engaged Facing Ground Guarding Health Position
    Profile Result Ring Rolls Script Shield Sightings Smoke Spent Standing Trail Visibility Weapons
    """.split()  # noqa: SIM905
)


def _plain_number(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's integers and arrays
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain_number)


def _check_fields(name: str, info: Any) -> None:
    """Refuse the field types that would let a float or a set's order into the state."""
    if isinstance(
        info, inspect.FloatType | inspect.SetType | inspect.FrozenSetType | inspect.AnyType
    ):
        raise TypeError(f"{name} may hold only integers, strings, tuples and the like")
    if isinstance(info, inspect.DictType) and not isinstance(info.key_type, inspect.StrType):
        raise TypeError(f"{name} may hold only dicts whose keys are strings")
    inner = [field.type for field in getattr(info, "fields", ())]
    inner += [*getattr(info, "types", ()), *getattr(info, "item_types", ())]
    inner += [getattr(info, part) for part in ("item_type", "value_type") if hasattr(info, part)]
    for each in inner:
        _check_fields(name, each)


def name_of(kind: Any) -> str:
    """What files and the wire call a type."""
    return str(kind.__struct_config__.tag or kind.__name__)


def _by_name(kinds: Iterable[Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for kind in kinds:
        if named.setdefault(name_of(kind), kind) is not kind:
            raise ValueError(f"the name {kind.__name__} is taken")
    return named


def _components(built_in: Sequence[Any], house: Sequence[Any]) -> dict[str, Any]:
    """A house rule keeps a name that the engine took after version 1, and ours is prefixed."""
    named = _by_name([*[kind for kind in built_in if kind.__name__ in _FIRST], *house])
    later = [kind for kind in built_in if kind.__name__ not in _FIRST]
    return named | {"defilade." * (it.__name__ in named) + it.__name__: it for it in later}


class Codec:
    """The types of one set of extensions. `order_type` and the like are unions for msgspec.

    `optional` are the engine's own extensions. One is left out if a house rule has its names.
    """

    def __init__(self, extensions: Sequence[Extension], optional: Sequence[Extension]) -> None:
        house, orders, events, referee = (
            [kind for each in extensions for kind in getattr(each, group)]
            for group in ("components", "orders", "events", "referee_orders")
        )
        for kind in (*house, *orders, *events, *referee):
            _check_fields(kind.__name__, inspect.type_info(kind))
        taken = {(group, name_of(it)) for group, its in enumerate((orders, events)) for it in its}
        self.displaced = {
            each.name: kind.__name__
            for each in optional
            for group, kinds in enumerate((each.orders, each.events))
            for kind in kinds
            if (group, name_of(kind)) in taken
        }
        gone = [
            it
            for each in optional
            if each.name in self.displaced
            for it in (*each.orders, *each.events)
        ]
        orders = [*ORDERS, *[it for each in optional for it in each.orders], *orders]
        events = [*EVENTS, *[it for each in optional for it in each.events], *events]
        own = [*BUILT_IN, *[kind for each in optional for kind in each.components]]
        self.components: dict[str, type[Component]] = _components(own, house)
        self.house = {kind.__name__: kind for kind in house}
        self.declarations: dict[type, Declaration] = {
            kind: Declaration(kind, name, kind in house) for name, kind in self.components.items()
        }
        bits, declared = (1 << place for place in count()), self.declarations.values()
        self.lapses = {
            lifetime: [it for each in declared for it in each.lapses(lifetime, bits)]
            for lifetime in ("step", "turn", "next_turn")
        }
        self.types = frozenset([*own, *house, *orders, *events]).difference(gone)
        self.order_type: Any = reduce(or_, _by_name(it for it in orders if it not in gone).values())
        self.event_type: Any = reduce(or_, _by_name(it for it in events if it not in gone).values())
        self.referee_type: Any = reduce(or_, _by_name([*REFEREE_ORDERS, *referee]).values())
        self._orders = msgspec.msgpack.Decoder(self._list_of(self.order_type))

    @staticmethod
    def _list_of(kind: Any) -> Any:
        return list[kind]

    def orders(self, given: Any) -> list[Order]:
        """Well-formed orders, from objects or their wire form."""
        orders: list[Order] = self._checked(given, self._orders)
        return orders

    def referee_orders(self, given: Any) -> list[RefereeOrder]:
        """Well-formed referee orders, from objects or their wire form."""
        decoder = msgspec.msgpack.Decoder(self._list_of(self.referee_type))
        orders: list[RefereeOrder] = self._checked(given, decoder)
        return orders

    @staticmethod
    def _checked(given: Any, decoder: msgspec.msgpack.Decoder[Any]) -> Any:
        # Constructors do not check types. A round trip does, and is quicker than checks by hand.
        if type(given) is not list:
            single = isinstance(given, Mapping) or not isinstance(given, Iterable)
            given = [given] if single else list(given)
        try:
            return decoder.decode(_ENCODER.encode(given))
        except (
            msgspec.MsgspecError,
            TypeError,
            ValueError,
            OverflowError,
            RecursionError,
        ) as error:
            place = re.search(r" - at `\$\[(\d+)\][^`]*`$", str(error))
            reason = f"an order is not well formed: {error}"
            raise IllegalOrder("malformed", reason, int(place[1]) if place else None) from None

    def events(self, plain: Any) -> list[Event]:
        """Events from their plain form."""
        events: list[Event] = msgspec.convert(plain, self._list_of(self.event_type))
        return events

    def entities(self, state: State) -> dict[str, list[Component]]:
        """Components from their plain form."""
        for entity, held in state.items():
            for name in held:
                if name not in self.components:
                    raise ValueError(f"{entity!r} has {name!r}, a component of no rule in play")
        return {
            entity: [
                msgspec.convert(fields, self.components[name]) for name, fields in held.items()
            ]
            for entity, held in state.items()
        }

    def checked(self, value: Any) -> Any:
        """A component or event as it will come back from a file, or an error."""
        if type(value) not in self.types:
            raise TypeError(f"{type(value).__name__} is not listed in any Extension of this match")
        return msgspec.msgpack.decode(_ENCODER.encode(value), type=type(value))
