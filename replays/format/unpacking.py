"""The arrays of a file as plain data. Nothing in a file is trusted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec import ValidationError, convert, msgpack

from defilade.board import Cell
from defilade.components.base import cell_entity
from defilade.replays.format.baseline import Fields, Write
from defilade.replays.format.errors import MAX_DEPTH
from defilade.replays.format.schema import FROZEN, Classes, Tables, can_hold, omits_defaults

_OBJECTS = ("events", "orders", "referee")  # the other groups are read as data
_SCALARS = frozenset([int, str, bool, bytes, type(None)])
_STRIDES = {3 * dy + dx + 4: (dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
_STOCK = {-number: entry for number, entry in enumerate(FROZEN["stock"], 1)}


def _plain(value: Any, depth: int = 0) -> Any:
    if type(value) in _SCALARS:
        return value
    if depth >= MAX_DEPTH:
        raise ValueError(f"a field is nested past the limit of {MAX_DEPTH} levels")
    if type(value) is list:
        return [_plain(each, depth + 1) for each in value]
    if type(value) is dict:
        return {_text(key): _plain(each, depth + 1) for key, each in value.items()}
    raise ValueError(f"it holds a {type(value).__name__}")


def _text(value: Any) -> str:
    if type(value) is not str:
        raise ValueError(f"a name was expected, not a {type(value).__name__}")
    return value


def listed(value: Any) -> list[Any]:
    """A value that has to be an array."""
    if type(value) is not list:
        raise ValueError(f"an array was expected, not a {type(value).__name__}")
    return value


def _path(origin: Any, packed: list[Any]) -> list[Any]:
    cells = []
    for each in packed:
        if type(each) is int:
            (x, y), (dx, dy) = origin, _STRIDES[each]
            each = [x + dx, y + dy]
        cells.append(origin := each)
    return cells


class _TypeReader(NamedTuple):
    """How one type is read. `readers` has the fields that cannot be taken just as they are."""

    name: str
    fields: tuple[str, ...]
    readers: list[tuple[str, Callable[[Any], Any]]]
    kind: Any  # the class of an order or event, if it is at hand

    def read(self, packed: list[Any]) -> Fields:
        if len(self.fields) != len(packed):
            raise ValueError(f"{self.name} has {len(self.fields)} fields, not {len(packed)}")
        fields = dict(zip(self.fields, packed, strict=False))
        for name, read in self.readers:
            fields[name] = read(fields[name])
        return fields


class Unpacker:
    """Reads values by a file's tables, and makes objects of those whose classes are at hand.

    `components` has the classes that can hold the file's. If the tables are `outdated`, components
    go through these, and so gain the fields that they have now. Without classes, all is unchecked.
    """

    def __init__(
        self, tables: Tables, classes: Classes, words: Sequence[str], outdated: bool = False
    ) -> None:
        self._words, self._checked = dict(enumerate(words)), bool(classes)
        usable = {
            group: {
                name: kind
                for name, kind in classes.get(group, {}).items()
                if name in types and can_hold(kind, types[name])
            }
            for group, types in tables.items()
        }
        self.components = usable["components"]
        self._renewed = {
            name: kind for name, kind in self.components.items() if outdated or omits_defaults(kind)
        }
        # Dicts, since a list would take a negative number for a place from its end.
        self._forms = {
            group: {
                number: self._form(name, shapes, group in _OBJECTS and usable[group].get(name))
                for number, (name, shapes) in enumerate(types.items())
            }
            for group, types in tables.items()
        }
        self._parts = {form.name: form for form in self._forms["parts"].values()}
        self._walks = "path" in tables["events"]["moved"].values()

    def _form(self, name: str, shapes: dict[str, Any], kind: Any) -> _TypeReader:
        # What becomes an object is checked by msgspec, which is much quicker than `_plain`.
        unread = ("any", "path") if kind or not self._checked else ()
        readers = [(key, self._reader(it)) for key, it in shapes.items() if it not in unread]
        return _TypeReader(name, tuple(shapes), readers, kind)

    def _reader(self, shape: Any) -> Callable[[Any], Any]:
        match shape:
            case "any" | "path":
                return _plain
            case "word":
                return self._word
            case ["list", inner]:
                read = self._reader(inner)
                return lambda it: None if it is None else [read(each) for each in listed(it)]
            case ["map", inner]:
                read = self._reader(inner)
                return lambda it: None if it is None else {k: read(v) for k, v in self._pairs(it)}
        return partial(self.part, shape)

    def _word(self, value: Any) -> Any:
        return self._words[value] if type(value) is int else _plain(value)

    def name(self, value: Any) -> str:
        """A word that has to be a string."""
        return self._words[value] if type(value) is int else _text(value)

    def _entity(self, value: Any) -> str:
        if type(value) is list:
            return cell_entity(convert(value, Cell))
        return self.name(value)

    def _pairs(self, packed: Any) -> Iterator[tuple[str, Any]]:
        return zip(map(self.name, listed(packed)[::2]), packed[1::2], strict=True)

    def part(self, name: str, packed: Any) -> Fields | None:
        """A value that is not numbered, since its place says what it is."""
        return None if packed is None else self._parts[name].read(listed(packed))

    def values(self, group: str, packed: Any) -> list[Any]:
        """Orders or events. Those of a missing extension are left in their wire form."""
        forms, values = self._forms[group], []
        for each in listed(packed):
            form = forms[listed(each)[0]]
            fields = form.read(each[1:])
            if form.name == "moved" and group == "events" and self._walks:
                fields["path"] = _path(fields["origin"], listed(fields["path"]))
            values.append(convert(fields, form.kind) if form.kind else fields | {"type": form.name})
        return values

    def renewed(self, name: str, fields: Fields) -> Fields:
        """A component as this release would give it."""
        kind = self.components.get(name)
        try:
            return msgpack.decode(msgpack.encode(convert(fields, kind))) if kind else fields
        except ValidationError:  # it is shown as recorded, and refused if a match is made of it
            return fields

    def changes(self, packed: Any) -> Iterator[Write]:
        """The writes in an array of changes."""
        forms, half = self._forms["components"], len(listed(packed)) // 2
        for entity, each in zip(map(self._entity, packed[:half]), packed[half:], strict=True):
            if type(each) is not int:
                form = forms[listed(each)[0]]
                name, fields = form.name, form.read(each[1:])
            elif each < 0:
                name, fields = _STOCK[each][0], _plain(_STOCK[each][1])  # `_plain` makes a copy
            else:
                yield entity, forms[each].name, None
                continue
            yield entity, name, self.renewed(name, fields) if name in self._renewed else fields

    def share(self, packed: Any, events: list[Any]) -> list[Any]:
        """What a side was told of a step's events."""
        if packed is True:
            return list(events)
        share, start = [], 0
        for each in listed(packed):
            if type(each) is int and each < 0:
                if start - each > len(events):
                    raise ValueError("a side is told more events than there were")
                share += events[start : start - each]
                start -= each
            elif type(each) is int:
                share.append(events[start + each])
                start += each + 1
            else:
                share += self.values("events", [each])
        return share
