"""The arrays of a file as plain data. Nothing in a file is trusted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from defilade.board import Cell
from defilade.components.base import cell_entity
from defilade.replays.baseline import Fields
from defilade.replays.errors import MAX_DEPTH
from defilade.replays.layout import FROZEN, Classes, Tables, fits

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


class Unpacker:
    """Reads values by a file's tables, and makes objects of those whose classes are at hand."""

    def __init__(self, tables: Tables, classes: Classes, words: Sequence[str]) -> None:
        self._words = dict(enumerate(words))
        self._names = {group: dict(enumerate(types)) for group, types in tables.items()}
        self._readers = {
            (group, name): [(field, self._reader(shape)) for field, shape in shapes.items()]
            for group, types in tables.items()
            for name, shapes in types.items()
        }
        self._classes = {
            (group, name): kind
            for group, kinds in classes.items()
            for name, kind in kinds.items()
            if fits(kind, tables[group].get(name))
        }
        self._walks = "path" in tables["events"]["moved"].values()

    def _reader(self, shape: Any) -> Callable[[Any], Any]:
        match shape:
            case "any" | "path":
                return _plain
            case "word":
                return self._word
            case ["list", inner]:
                read = self._reader(inner)
                return lambda packed: [read(each) for each in listed(packed)]
            case ["map", inner]:
                read = self._reader(inner)
                return lambda packed: {key: read(each) for key, each in self._pairs(packed)}
        return partial(self.part, shape)

    def _word(self, value: Any) -> Any:
        return self._words[value] if type(value) is int else _plain(value)

    def name(self, value: Any) -> str:
        """A word that has to be a string."""
        return self._words[value] if type(value) is int else _text(value)

    def _entity(self, value: Any) -> str:
        if type(value) is list:
            return cell_entity(msgspec.convert(value, Cell))
        return self.name(value)

    def _pairs(self, packed: Any) -> Iterator[tuple[str, Any]]:
        return zip(map(self.name, listed(packed)[::2]), packed[1::2], strict=True)

    def _fields(self, group: str, name: str, packed: list[Any]) -> Fields:
        readers = self._readers[group, name]
        if len(readers) != len(packed):
            raise ValueError(f"{name} has {len(readers)} fields, not {len(packed)}")
        return {field: read(each) for (field, read), each in zip(readers, packed, strict=True)}

    def part(self, name: str, packed: Any) -> Fields | None:
        """A value that is not numbered, since its place says what it is."""
        return None if packed is None else self._fields("parts", name, listed(packed))

    def values(self, group: str, packed: Any) -> list[Any]:
        """Orders or events. Those of a missing extension are left in their wire form."""
        values = []
        for each in listed(packed):
            name = self._names[group][listed(each)[0]]
            fields = self._fields(group, name, each[1:])
            if (group, name) == ("events", "moved") and self._walks:
                fields["path"] = _path(fields["origin"], listed(fields["path"]))
            kind = self._classes.get((group, name))
            values.append(msgspec.convert(fields, kind) if kind else {**fields, "type": name})
        return values

    def changes(self, packed: Any) -> Iterator[tuple[str, str, Fields | None]]:
        """Each entity, the name of a component, and its new fields or None."""
        names, half = self._names["components"], len(listed(packed)) // 2
        for entity, each in zip(map(self._entity, packed[:half]), packed[half:], strict=True):
            if type(each) is not int:
                name = names[listed(each)[0]]
                yield entity, name, self._fields("components", name, each[1:])
            elif each < 0:
                yield entity, _STOCK[each][0], _plain(_STOCK[each][1])
            else:
                yield entity, names[each], None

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
