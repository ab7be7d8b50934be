"""What a type of component declares, read once into the form that the engine works from."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import fields, replace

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
    lapse: int  # its bit in a row's `lapsing`, if it has a lifetime

    def __init__(self, kind: type[Component], field: str, attribute: str) -> None:
        self.field, self.attribute, self.blank = field, attribute, getattr(BLANK, attribute)
        self.in_component, self.in_row = getattr(kind, field, None), getattr(Row, attribute, None)
        self.lapse = 0


class Lapse:
    """A type of component that ends with a lifetime, or one `field` that goes back to a default."""

    kind: type[Component]
    field: str | None
    default: Any
    bit: int  # that it has in the `lapsing` of a row where it is due, or 0 if rows do not keep it
    last: tuple[Any, ...]  # a component, and what it became: most entities share one

    def __init__(self, kind: type[Component], field: str | None, bit: int) -> None:
        self.kind, self.field, self.bit, self.last = kind, field, bit, (None, None)
        self.default = {each.name: each.default for each in fields(kind)}[field] if field else None

    def reset(self, component: Component) -> Any:
        """A component with the field at its default."""
        last = self.last
        if last[0] is not component:
            last = self.last = component, replace(component, **{str(self.field): self.default})
        return last[1]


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
    lapse: int  # its bit in a row's `lapsing`, if all of it ends with a lifetime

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
        self.lapse = 0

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
            row.lapsing = row.lapsing & ~kept.lapse | kept.lapse * (value is not kept.blank)
        row.lapsing = row.lapsing & ~self.lapse | self.lapse * (component is not None)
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

    def lapses(self, lifetime: str, bits: Iterator[int]) -> list[Lapse]:
        """What ends with a lifetime. Whatever of it rows keep takes one of the bits."""
        own, found = self.kind.lifetime, []
        if own == lifetime:
            self.lapse = next(bits) if self.reads else 0
            found.append(Lapse(self.kind, None, self.lapse))
        for field in [it for it in own if own[it] == lifetime] if isinstance(own, Mapping) else ():
            bit = 0
            for kept in self.reads:
                if kept.field == field:
                    bit = kept.lapse = next(bits)
            found.append(Lapse(self.kind, field, bit))
        return found
