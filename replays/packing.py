"""Steps and states as the arrays of a file. This runs on every recorded step, so it is quick."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import astuple

from defilade.board import Cell
from defilade.components.base import cell_of
from defilade.components.events import Event
from defilade.ecs.codec import State
from defilade.ecs.step import Step
from defilade.replays.baseline import differing
from defilade.replays.layout import FROZEN, Classes, Tables
from defilade.replays.stream import NO_LINK, STEP_KINDS

_CELL = re.compile(r"@(0|[1-9][0-9]{0,3}),(0|[1-9][0-9]{0,3})")
_KINDS = {kind: number for number, kind in enumerate(STEP_KINDS)}


def _path(origin: Cell | None, cells: Sequence[Cell]) -> list[int | Cell]:
    from_x, from_y = origin or (-2, -2)
    packed: list[int | Cell] = []
    for x, y in cells:
        dx, dy, from_x, from_y = x - from_x, y - from_y, x, y
        if -2 < dx < 2 and -2 < dy < 2:
            packed.append(3 * dy + dx + 4)
        else:
            packed.append((x, y))
    return packed


class Packer:
    """Packs the values of some classes, whose fields are those in `tables`."""

    def __init__(self, tables: Tables, classes: Classes, words: Sequence[str]) -> None:
        self._words = {word: number for number, word in enumerate(words)}
        self._classes = classes["components"]
        self._numbers: dict[type, int] = {}  # a part has none, as its field's shape names it
        self._shapes: dict[type, list[tuple[int, Any]]] = {}  # of fields not written as they are
        for group, kinds in classes.items():
            for number, (name, shapes) in enumerate(tables[group].items()):
                if (kind := kinds.get(name)) is not None:
                    fields = enumerate(shapes.values())
                    self._shapes[kind] = [field for field in fields if field[1] != "any"]
                    if group != "parts":
                        self._numbers[kind] = number
        self._stock: dict[type, dict[Any, int]] = {}
        for number, (name, usual) in enumerate(FROZEN["stock"], 1):
            if tables["components"][name].keys() == usual.keys():
                kind = self._classes[name]
                self._stock.setdefault(kind, {})[msgspec.convert(usual, kind)] = -number

    def _value(self, value: Any) -> list[Any]:
        kind, items = type(value), list(astuple(value))
        for place, shape in self._shapes[kind]:
            if shape == "path":
                items[place] = _path(value.origin, items[place])
            else:
                items[place] = self._field(shape, items[place])
        if (number := self._numbers.get(kind)) is not None:
            items.insert(0, number)
        return items

    def _field(self, shape: Any, value: Any) -> Any:
        if value is None or shape == "any":
            return value
        if shape == "word":
            return self._words.get(value, value)
        if isinstance(shape, str):
            return self._value(value)
        if shape[0] == "list":
            return [self._field(shape[1], each) for each in value]
        pairs: list[Any] = []
        for key, each in value.items():
            pairs += self._words.get(key, key), self._field(shape[1], each)
        return pairs

    def _component(self, kind: type, component: Any) -> Any:
        if component is None:
            return self._numbers[kind]
        stock = self._stock.get(kind)
        return (stock and stock.get(component)) or self._value(component)

    def _entity(self, name: str) -> int | str | Cell:
        if (number := self._words.get(name)) is not None:
            return number
        return cell_of(name) if _CELL.fullmatch(name) else name

    def values(self, values: Sequence[Any]) -> list[Any]:
        """Orders, events or parts."""
        return [self._value(value) for value in values]

    def between(self, old: State, new: State) -> list[Any]:
        """The changes that turn one state into another."""
        changed, items = [], []
        for entity, name, _, fields in differing(old, new):
            kind = self._classes[name]
            changed.append(self._entity(entity))
            component = None if fields is None else msgspec.convert(fields, kind)
            items.append(self._component(kind, component))
        return changed + items

    def step(self, step: Step) -> tuple[Any, ...]:
        """A step's record."""
        stages: list[Any] = []
        events: list[Event] = []
        for stage in step.stages:
            # Entities and items gzip better apart than in pairs.
            changed, items = [], []
            for entity, kind, _, new in stage.changes:
                changed.append(self._entity(entity))
                items.append(self._component(kind, new))
            events += stage.events
            stages += self._field("word", stage.system), changed + items, self.values(stage.events)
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
        places = None
        for share in step.told.values():
            if share == events:
                told.append(True)
                continue
            places = places or dict(zip(map(id, events), count()))
            packed: list[Any] = []
            start = run = 0
            for event in share:
                place = places.get(id(event), -1)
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
