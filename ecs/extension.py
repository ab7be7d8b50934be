"""House rules: a host's own components, orders, events, systems and modifiers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import get_args

from msgspec import Struct
from msgspec.structs import fields, force_setattr

from defilade.components.base import Audience, Component
from defilade.components.events import Event
from defilade.components.orders import Order, Spending
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.rules.shot import Shot

_BASES = {"components": Component, "orders": Order, "events": Event, "systems": System}


class Extension(Struct, frozen=True):
    """A named, versioned set of house rules, to pass as `extensions=`.

    Raise `version` whenever the same orders would play out differently. A modifier is a pure
    function from a Shot to the named amounts that it adds to the d20.
    """

    name: str
    version: int
    components: Sequence[type[Component]] = ()
    orders: Sequence[type[Order]] = ()
    events: Sequence[type[Event]] = ()
    systems: Sequence[type[System]] = ()
    modifiers: Sequence[Callable[[Shot], Mapping[str, int] | None]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or type(self.version) is not int:
            raise TypeError("an extension's name is a string, and its version an integer")
        for field in (*_BASES, "modifiers"):
            force_setattr(self, field, tuple(getattr(self, field)))
        for field, base in _BASES.items():
            for kind in getattr(self, field):
                if not (isinstance(kind, type) and issubclass(kind, base)):
                    raise TypeError(f"{self.name}: {kind!r} is not a subclass of {base.__name__}")
        for fault in _faults(self):
            raise TypeError(f"{self.name}: {fault}")


def _faults(extension: Extension) -> Iterator[str]:
    secrets: list[type[Component | Event]] = [*extension.components, *extension.events]
    for shown in secrets:
        if shown.audience not in get_args(Audience):
            yield f"the audience of {shown.__name__} must be one of {get_args(Audience)}"
    for event in extension.events:
        types = {field.name: field.type for field in fields(event)}
        owners = {"owner": {"unit", "side"}, "watchers": {"unit"}}.get(event.audience)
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
    for modifier in extension.modifiers:
        if not callable(modifier):
            yield f"the modifier {modifier!r} is not a function"


def import_extension(spec: str) -> Extension:
    """The Extension at `module:name`. Only ever call this on what the user typed."""
    module, _, name = spec.partition(":")
    if not module or not name:
        raise ValueError(f"an extension is given as module:name, not {spec!r}")
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot load the extension {spec!r}: {error}") from error
    if not isinstance(found, Extension):
        raise ValueError(f"{spec!r} is not an Extension")
    return found
