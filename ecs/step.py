"""The record of a step, which listeners and replays get."""

from typing import Any

from msgspec import Struct

from defilade.components.base import Component
from defilade.components.events import Event

# An entity, a type of component, and its value before and after. None: it has none.
Change = tuple[str, type[Component], Component | None, Component | None]


class Stage(Struct, frozen=True):
    """What one system changed and reported in a step."""

    system: str
    changes: list[Change]
    events: list[Event]


class Step(Struct, frozen=True):
    """A step that has happened. `side` was active, and `told` has each side's share of events."""

    kind: str
    side: str
    orders: list[Any]
    stages: list[Stage]
    told: dict[str, list[Event]]
