"""Steps and states as the arrays of a file. This runs on every recorded step, so it is quick."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any

import msgspec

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


class _Table(dict[Any, Any]):
    """Short forms. A value that has none is given to a function."""

    def __init__(self, known: dict[Any, Any], otherwise: Callable[[Any], Any]) -> None:
        super().__init__(known)
        self._otherwise = otherwise

    def __missing__(self, value: Any) -> Any:
        return self._otherwise(value)


def _entity(name: str) -> str | Cell:
    return cell_of(name) if _CELL.fullmatch(name) else name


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


def _expression(shape: Any, value: str) -> str:
    if shape == "any":
        return value
    if shape == "word":
        return f"words[{value}]"
    if shape == "path":
        return f"path(it.origin, {value})"
    if isinstance(shape, str):
        return f"{value} and {shape}({value})"
    each = _expression(shape[1], "each")
    if shape[0] == "list":
        return f"{value} and [{each} for each in {value}]"
    pairs = f"[part for key, each in {value}.items() for part in (words[key], {each})]"
    return f"{pairs} if {value} else ()"


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, "<replay packer>", "eval")


def _function(kind: Any, shapes: dict[str, Any], lead: str, scope: dict[str, Any]) -> Any:
    # Written out as dataclasses do it, which saves a call for every field.
    # The source is made of a class's attribute names and the format's shapes, never of a file.
    fields = zip(kind.__struct_fields__, shapes.values(), strict=True)
    items = "".join(f"({_expression(shape, f'it.{name}')}), " for name, shape in fields)
    return eval(_compiled(f"lambda it: ({lead}{items})"), scope)


class Packer:
    """Packs the values of some classes, whose fields are those in `tables`."""

    def __init__(self, tables: Tables, classes: Classes, words: Sequence[str]) -> None:
        numbers = {word: number for number, word in enumerate(words)}
        self._words = _Table({None: None, **numbers}, lambda value: value)
        self._entities = _Table(numbers, _entity)
        self._classes = classes["components"]
        self._numbers: dict[type, int] = {}
        self._pack: dict[type, Callable[[Any], Any]] = {}
        scope: dict[str, Any] = {"words": self._words, "path": _path}
        for group, kinds in classes.items():
            for number, (name, shapes) in enumerate(tables[group].items()):
                kind, lead = kinds.get(name), "" if group == "parts" else f"{number}, "
                if kind is not None:
                    self._numbers[kind] = number
                    self._pack[kind] = _function(kind, shapes, lead, scope)
        scope |= {name: self._pack[kind] for name, kind in classes["parts"].items()}
        self._stock(tables)

    def _stock(self, tables: Tables) -> None:
        stock: dict[type, dict[Any, int]] = {}
        for number, (name, fields) in enumerate(FROZEN["stock"], 1):
            if tables["components"][name].keys() == fields.keys():
                kind = self._classes[name]
                stock.setdefault(kind, {})[msgspec.convert(fields, kind)] = -number
        for kind, known in stock.items():
            self._pack[kind] = _Table(known, self._pack[kind]).__getitem__

    def values(self, values: Sequence[Any]) -> list[Any]:
        """Orders, events or parts."""
        pack = self._pack
        return [pack[type(value)](value) for value in values]

    def between(self, old: State, new: State) -> list[Any]:
        """The changes that turn one state into another."""
        changed, items = [], []
        for entity, name, _, fields in differing(old, new):
            kind = self._classes[name]
            changed.append(self._entities[entity])
            if fields is None:
                items.append(self._numbers[kind])
            else:
                items.append(self._pack[kind](msgspec.convert(fields, kind)))
        return changed + items

    def step(self, step: Step) -> tuple[Any, ...]:
        """A step's record."""
        entities, pack, numbers = self._entities, self._pack, self._numbers
        stages: list[Any] = []
        events: list[Event] = []
        for stage in step.stages:
            # Entities and items gzip better apart than in pairs.
            changed, items, reports = [], [], []
            for entity, kind, _, new in stage.changes:
                changed.append(entities[entity])
                items.append(numbers[kind] if new is None else pack[kind](new))
            for event in stage.events:
                events.append(event)
                reports.append(pack[type(event)](event))
            stages += self._words[stage.system], changed + items, reports
        orders = step.orders and self.values(step.orders)
        return _KINDS[step.kind], orders, stages, self._told(step, events), NO_LINK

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
                    packed.append(place - start if place > start else self.values([event])[0])
                if place >= start:
                    start = place + 1
            told.append(packed)
        return told
