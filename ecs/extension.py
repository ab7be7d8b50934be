"""House rules: a host's own components, orders, events, systems and modifiers."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module

from msgspec import Struct
from msgspec.structs import force_setattr

from defilade.components.base import Component
from defilade.components.events import Event
from defilade.components.orders import Order
from defilade.ecs.schedule import System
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
        for event in self.events:
            owners = {"owner": {"unit", "side"}, "watchers": {"unit"}}.get(event.audience)
            if owners and not owners & set(event.__struct_fields__):
                fields = " or ".join(sorted(owners))
                raise TypeError(
                    f"{self.name}: {event.__name__} needs a {fields} field to say whose it is"
                )
        for system in self.systems:
            if not hasattr(system, "name") or (system.after is None) == (system.before is None):
                raise TypeError(f"{self.name}: {system.__name__} needs a name, and after or before")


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
