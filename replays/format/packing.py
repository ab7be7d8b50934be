# cython: boundscheck=False, wraparound=False
"""Steps and states as the arrays of a file. This runs on every recorded step, so it is quick."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import msgspec

from defilade.board import Cell
from defilade.board.native import blank_tuple, fill, read_slot
from defilade.components.base import cell_of
from defilade.components.events import Event
from defilade.ecs.codec import State
from defilade.ecs.step import Step
from defilade.replays.format.baseline import differing
from defilade.replays.format.schema import FROZEN, SIMPLE_SHAPES, Schema
from defilade.replays.format.stream import NO_LINK, STEP_KINDS

_CELL = re.compile(r"@(0|[1-9][0-9]{0,3}),(0|[1-9][0-9]{0,3})")
_KINDS = {kind: number for number, kind in enumerate(STEP_KINDS)}
_REPEATED = ("Spent", "Position", "Facing", "Awareness", "Visibility", "Health", "Trail")
_USUAL = (*SIMPLE_SHAPES, ["map", "any"])  # shapes, known by their places
_MAX_KNOWN = 4096
_FEW = 200  # events, which are quicker to search than to index


def _path(origin: Cell | None, cells: Sequence[Cell]) -> tuple[int | Cell, ...]:
    from_x, from_y = origin or (-2, -2)
    packed = blank_tuple(len(cells))
    for place, (x, y) in enumerate(cells):
        dx, dy, from_x, from_y = x - from_x, y - from_y, x, y
        if -2 < dx < 2 and -2 < dy < 2:
            fill(packed, place, 3 * dy + dx + 4)
        else:
            fill(packed, place, (x, y))
    return tuple(packed)


@lru_cache(maxsize=_MAX_KNOWN)
def _unlisted(entity: str) -> str | Cell:
    return cell_of(entity) if _CELL.fullmatch(entity) else entity


def _find(event: Event, events: list[Event], start: int) -> int:
    for place in range(start, len(events)):
        if events[place] is event:
            return place
    return -1


class _Form:
    """How one class is written."""

    def __init__(self, kind: Any, number: int | None, shapes: Iterable[Any]) -> None:
        self.number = number  # a part has none, as the shape of its field names it
        self.first, self.shapes = int(number is not None), list(shapes)
        self.names = list(kind.__struct_fields__)
        self.slots = [getattr(kind, name) for name in self.names]
        self.codes = bytes(_USUAL.index(it) if it in _USUAL else 4 for it in self.shapes)
        if len(self.shapes) != len(self.names):  # compiled, nothing checks an index
            raise ValueError(f"the table of {kind.__name__} does not have its fields")
        # Values that come up again and again, each as it is written. None if they do not.
        self.known: dict[Any, Any] | None = None


class Packer:
    """Packs the values of a schema's classes."""

    def __init__(self, schema: Schema, words: Sequence[str]) -> None:
        tables, classes = schema.tables, schema.classes
        self._words = {word: number for number, word in enumerate(words)}
        self._classes = classes["components"]
        self._parts = {
            name: (kind, _Form(kind, None, tables["parts"][name].values()))
            for name, kind in classes["parts"].items()
        }
        self._forms = {
            kinds[name]: _Form(kinds[name], number, shapes.values())
            for group, kinds in classes.items()
            for number, (name, shapes) in enumerate(tables[group].items())
            if name in kinds and group != "parts"
        }
        for name in _REPEATED:
            self._forms[self._classes[name]].known = {}
        self._parts["Sighting"][1].known = {}
        for number, (name, usual) in enumerate(FROZEN["stock"], 1):
            if name in _REPEATED and tables["components"][name].keys() == usual.keys():
                kind = self._classes[name]
                self._forms[kind].known[msgspec.convert(usual, kind)] = -number  # type: ignore[index]

    def _value(self, value: Any) -> tuple[Any, ...]:
        return self._packed(self._forms[type(value)], value)

    def _packed(self, form: _Form, value: Any) -> tuple[Any, ...]:
        items = blank_tuple(form.first + len(form.names))
        if form.first:
            fill(items, 0, form.number)
        for place in range(len(form.names)):
            field, code = read_slot(value, form.names[place], form.slots[place]), form.codes[place]
            if code == 0 or field is None:
                pass
            elif code == 1:
                field = self._words.get(field, field)
            elif code == 2:
                field = _path(value.origin, field)
            elif code == 3 and type(field) is dict:
                field = self._pairs(field)
            else:
                field = self._field(form.shapes[place], field) if field else ()
            fill(items, form.first + place, field)
        return tuple(items)

    def _pairs(self, mapping: dict[str, Any]) -> tuple[Any, ...]:
        items, place = blank_tuple(2 * len(mapping)), 0
        for key, each in mapping.items():
            fill(items, place, self._words.get(key, key))
            fill(items, place + 1, each)
            place += 2
        return tuple(items)

    def _field(self, shape: Any, value: Any) -> Any:
        if type(shape) is str or value is None:
            if shape == "any" or value is None:
                return value
            return self._words.get(value, value) if shape == "word" else self.part(shape, value)
        if shape[0] == "list":
            return [self._field(shape[1], each) for each in value]
        pairs = []
        for key, each in value.items():
            pairs.append(self._words.get(key, key))
            pairs.append(self._field(shape[1], each))
        return pairs

    def part(self, name: str, part: Any) -> Any:
        """A value that is not numbered, since its place says what it is."""
        kind, form = self._parts[name]
        if type(part) is not kind:  # a host's subclass, in a scenario that it put together itself
            part = kind(**{field: getattr(part, field) for field in kind.__struct_fields__})
        return self._packed(form, part) if form.known is None else self._remembered(form, part)

    def _component(self, kind: type, component: Any) -> Any:
        form = self._forms[kind]
        if component is None:
            return form.number
        if form.known is None:
            return self._packed(form, component)
        return self._remembered(form, component)

    def _remembered(self, form: _Form, value: Any) -> Any:
        known: Any = form.known
        packed = known.get(value)
        if packed is None:
            packed = self._packed(form, value)
            if len(known) < _MAX_KNOWN:
                known[value] = packed
        return packed

    def _entity(self, name: str) -> int | str | Cell:
        number = self._words.get(name)
        return _unlisted(name) if number is None else number

    def values(self, values: Sequence[Any]) -> list[Any]:
        """Orders or events."""
        return [self._value(value) for value in values]

    def between(self, old: State, new: State) -> list[Any]:
        """The changes that turn one state into another."""
        writes = []
        for entity, name, _, fields in differing(old, new):
            kind = self._classes[name]
            writes.append((entity, kind, None if fields is None else msgspec.convert(fields, kind)))
        return self.changes(writes)

    def changes(self, writes: Sequence[tuple[str, type, Any]]) -> list[Any]:
        """Some entities, each with a type of component and its new value or None."""
        entities = [self._entity(entity) for entity, _, _ in writes]
        return entities + [self._component(kind, new) for _, kind, new in writes]

    def step(self, step: Step) -> tuple[Any, ...]:
        """A step's record."""
        stages: list[Any] = []
        events: list[Event] = []
        for stage in step.stages:
            # Entities and items gzip better apart than in pairs.
            changes, system, reported = stage.changes, stage.system, stage.events
            half, last, entity = len(changes), None, None
            packed = blank_tuple(2 * half)
            for place in range(half):
                change = changes[place]
                if change[0] is not last:
                    last, entity = change[0], self._entity(change[0])
                fill(packed, place, entity)
                fill(packed, half + place, self._component(change[1], change[3]))
            events.extend(reported)
            stages.append(self._words.get(system, system))
            stages.append(tuple(packed))
            stages.append(self.values(reported) if reported else ())
        return (
            _KINDS[step.kind],
            self.values(step.orders),
            stages,
            self._told(step, events),
            NO_LINK,
        )

    def _told(self, step: Step, events: list[Event]) -> list[Any]:
        """For each side, true if it was told all; else runs, skips and its own versions."""
        told: list[Any] = []
        for share in step.told.values():
            if share == events:
                told.append(True)
                continue
            places = dict(zip(map(id, events), count())) if len(events) > _FEW else None
            packed: list[Any] = []
            start = run = 0
            for event in share:
                place = _find(event, events, start) if places is None else places.get(id(event), -1)
                if place == start:
                    if run:
                        packed.pop()
                    run -= 1
                    packed.append(run)
                else:
                    run = 0
                    packed.append(place - start if place > start else self._value(event))
                if place >= start:
                    start = place + 1
            told.append(packed)
        return told
