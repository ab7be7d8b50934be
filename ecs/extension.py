"""House rules: a host's own components, orders, events, systems and modifiers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, get_args

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields, force_setattr

from defilade.board import Cell
from defilade.components.base import Audience, Component
from defilade.components.events import Event
from defilade.components.orders import Order, Spending
from defilade.components.referee import RefereeOrder
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.rules.component import Lifetime
from defilade.rules.shot import Modifier

_BASES = {
    "components": Component,
    "orders": Order,
    "events": Event,
    "systems": System,
    "referee_orders": RefereeOrder,
}
_FUNCTIONS = ("modifiers", "damage_modifiers", "d10_modifiers", "vetoes", "reactions")


class Extension(Struct, frozen=True):
    """A named, versioned set of house rules, to pass as `extensions=`.

    Raise `version` whenever the same orders would play out differently. A modifier is a pure
    function from a Shot to the named amounts that it adds to the d20, the d10 or the damage. A veto
    takes a View and any order, and may raise IllegalOrder. `reactions` take a View, a unit and the
    cells of its path, and give the Reactions that it would draw.
    """

    name: str
    version: int
    components: Sequence[type[Component]] = ()
    orders: Sequence[type[Order]] = ()
    events: Sequence[type[Event]] = ()
    systems: Sequence[type[System]] = ()
    modifiers: Sequence[Modifier] = ()
    damage_modifiers: Sequence[Modifier] = ()
    d10_modifiers: Sequence[Modifier] = ()
    vetoes: Sequence[Callable[[Any, Order], object]] = ()
    referee_orders: Sequence[type[RefereeOrder]] = ()
    reactions: Sequence[Callable[[Any, str, tuple[Cell, ...]], Iterable[Any]]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or type(self.version) is not int:
            raise TypeError("an extension's name is a string, and its version an integer")
        for field in (*_BASES, *_FUNCTIONS):
            given = getattr(self, field)
            if not isinstance(given, Iterable):
                raise TypeError(f"{self.name}: its {field} must be a list, not {given!r}")
            force_setattr(self, field, tuple(given))
        for field, base in _BASES.items():
            for kind in getattr(self, field):
                if not (isinstance(kind, type) and issubclass(kind, base)):
                    raise TypeError(f"{self.name}: {kind!r} is not a subclass of {base.__name__}")
        for fault in _faults(self):
            raise TypeError(f"{self.name}: {fault}")


def _faults(extension: Extension) -> Iterator[str]:
    kinds: list[type[Component | Event]] = [*extension.components, *extension.events]
    for kind in kinds:
        if kind.audience not in get_args(Audience):
            yield f"the audience of {kind.__name__} must be one of {get_args(Audience)}"
    for event in extension.events:
        types = {field.name: field.type for field in fields(event)}
        owners = {"owner": {"unit", "side"}, "watchers": {"unit"}, "active": {"unit"}}.get(
            event.audience
        )
        if owners and not owners & set(types):
            yield f"{event.__name__} needs a {' or '.join(sorted(owners))} field to say whose it is"
        for name in event.mentions:
            if type(None) not in get_args(types.get(name)):
                yield f"{event.__name__} mentions {name!r}, which must be a `str | None` field"
    for order in extension.orders:
        if order.spends not in get_args(Spending):
            yield f"what {order.__name__} spends must be one of {get_args(Spending)}"
    for system in extension.systems:
        if not hasattr(system, "name") or (system.after is None) == (system.before is None):
            yield f"{system.__name__} needs a name, and after or before"
        if not set(system.steps) <= set(EVERY_STEP):
            yield f"the steps of {system.__name__} must be a tuple of some of {EVERY_STEP}"
    for field in _FUNCTIONS:
        for function in getattr(extension, field):
            if not callable(function):
                yield f"{function!r}, among its {field}, is not a function"
    for component in extension.components:
        yield from _lifetime_faults(component)


def _lifetime_faults(kind: type[Component]) -> Iterator[str]:
    if "lifetime" in kind.__struct_fields__:  # a field of its own, and no declaration
        return
    by_field = kind.lifetime if isinstance(kind.lifetime, Mapping) else {}
    for lifetime in by_field.values() if by_field else [kind.lifetime]:
        if lifetime not in get_args(Lifetime):
            yield f"the lifetime of {kind.__name__} must be one of {get_args(Lifetime)}"
    defaults = {field.name for field in fields(kind) if field.default is not NODEFAULT}
    for name in sorted(by_field.keys() - defaults):
        yield f"{kind.__name__} gives {name!r} a lifetime, so it must be a field with a default"


def import_extension(spec: str) -> Extension:
    """The Extension at `module:name`. Only ever call this on what the user typed."""
    module, _, name = spec.partition(":")
    if not module or not name:
        raise ValueError(f"an extension is given as module:name, not {spec!r}")
    if module.startswith(".") or "/" in module or "\\" in module:
        raise ValueError(f"an extension is given as module:name, not by a path: {spec!r}")
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot load the extension {spec!r}: {error}") from error
    if not isinstance(found, Extension):
        raise ValueError(f"{spec!r} is not an Extension")
    return found
