"""What a type of component declares, read once into the form that the engine works from."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import fields

from defilade.board.native import read_slot, write_slot
from defilade.components import Component, Rolls, Script
from defilade.components.cells import Scenery
from defilade.components.match import Clock, MoreTerrain, Result, Standing
from defilade.components.units import EVERY_UNIT
from defilade.rules.component import PRESENT, WHOLE
from defilade.rules.row import BLANK, Row

_HIDING = {"gone_to_ground", "fired", "marked_by", "found_by", "blindness", "trail"}
_IN_PLAY = {"side", "at", "hp", "zone", "arrives", "exited"}
_OF_THE_MATCH = (Clock, Result, Standing, Rolls, Script, MoreTerrain)


class KeptField:
    """A field of a component that the rules read, and the attribute of a row that keeps it."""

    field: str
    attribute: str
    blank: Any
    in_component: Any  # their descriptors, which compiled code calls directly
    in_row: Any

    def __init__(self, kind: type[Component], field: str, attribute: str) -> None:
        self.field, self.attribute, self.blank = field, attribute, getattr(BLANK, attribute)
        self.in_component, self.in_row = getattr(kind, field, None), getattr(Row, attribute, None)


class Lapse:
    """A type of component that ends with a lifetime, or one `field` that goes back to a default."""

    kind: type[Component]
    field: str | None
    default: Any
    kept: KeptField | None  # if rows keep the field

    def __init__(self, kind: type[Component], field: str | None, kept: KeptField | None) -> None:
        self.kind, self.field, self.kept = kind, field, kept
        self.default = {each.name: each.default for each in fields(kind)}[field] if field else None

    def is_due(self, row: Row) -> bool:
        """Whether a row keeps the field, and it is not at its default."""
        kept = self.kept
        return kept is not None and read_slot(row, kept.attribute, kept.in_row) is not self.default


class Declaration:
    """One type of component. `name` is what files and digests call it."""

    kind: type[Component]
    name: str
    reads: list[KeptField]
    counts: bool  # it decides whether, or where, a unit is in play
    enlists: bool
    hides: bool
    reveals: bool
    scenery: bool
    extra: bool  # kept beside the rows, for views and modifiers

    def __init__(self, kind: type[Component], name: str, house: bool) -> None:
        self.kind, self.name = kind, name
        reads = {} if house else kind.reads
        self.reads = [KeptField(kind, field, attribute) for field, attribute in reads.items()]
        kept = set(reads.values())
        self.counts = bool(kept & _IN_PLAY)
        self.enlists = "side" in kept or "altitude" in kept
        self.hides, self.reveals = bool(kept & _HIDING), "seen_by" in kept
        self.scenery = issubclass(kind, Scenery)
        self.extra = not (reads or self.scenery or kind in _OF_THE_MATCH)

    def write(self, row: Row, component: Component | None) -> None:
        """Put a component, or its absence, into a row."""
        for kept in self.reads:
            if component is None:
                value = kept.blank
            elif kept.in_component is not None:
                value = read_slot(component, kept.field, kept.in_component)
            else:
                value = component if kept.field is WHOLE else True
            write_slot(row, kept.attribute, kept.in_row, value)
        row.made = None

    def from_row(self, row: Row) -> Any:
        """The component that a row stands for, or None."""
        values = {it.field: getattr(row, it.attribute) for it in self.reads}
        if self.kind not in EVERY_UNIT and list(values.values()) == [it.blank for it in self.reads]:
            return None
        if WHOLE in values:
            return values[WHOLE]
        copied = {key: dict(it) if type(it) is dict else it for key, it in values.items()}
        return self.kind() if PRESENT in values else self.kind(**copied)

    def lapses(self, lifetime: str) -> list[Lapse]:
        """What ends with a lifetime."""
        own = self.kind.lifetime
        if not isinstance(own, Mapping):
            return [Lapse(self.kind, None, None)] if own == lifetime else []
        kept = {it.field: it for it in self.reads}
        return [Lapse(self.kind, it, kept.get(it)) for it in own if own[it] == lifetime]
