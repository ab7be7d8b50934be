"""The forms that a value may take in a file.

msgspec checks types and bounds, but stops at the first fault. These forms take it to each part of
a file in turn, so that one run reports every fault, with its place.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, TypedDict, get_args

import msgspec
from msgspec import Meta

from defilade.scenarios.errors import Problems, closest, shown

_REFUSED = (msgspec.ValidationError, UnicodeError)  # the second for half a surrogate pair
_BARE_KEY = re.compile(r"[\w-]{1,60}")
_SCALARS = {bool: "true or false", int: "a whole number", float: "a number such as 2 or 0.25"}
_CALLED = _SCALARS | {str: "text in quotes", list: "a list", dict: "a table"}


class Misfit(Exception):
    """A value that does not fit its form: the cause, and perhaps a suggestion."""


def checked(value: Any, kind: Any) -> Any:
    """The value, if it is of the type and within its bounds. Raises Misfit."""
    try:
        return msgspec.convert(value, kind)
    except _REFUSED as error:
        base, bounds = get_args(kind) or (kind, None)
        if bounds is None or ", got " in str(error) or isinstance(error, UnicodeError):
            raise Misfit(f"expected {_CALLED[base]}, not {shown(value)}") from None
    if base is str:
        too_long = f"is longer than the limit of {bounds.max_length} characters"
        raise Misfit(too_long if value else "may not be empty")
    if base in (list, dict):
        raise Misfit(f"has {len(value):,} entries, past the limit of {bounds.max_length:,}")
    steps = f" in steps of {bounds.multiple_of}" if bounds.multiple_of else ""
    raise Misfit(f"must be from {bounds.ge} to {bounds.le}{steps}, not {shown(value)}")


def within(place: str, key: object) -> str:
    """The place of one key of a table."""
    name = key if isinstance(key, str) and _BARE_KEY.fullmatch(key) else shown(key)
    return f"{place}.{name}" if place else name


class CheckedTable(dict[str, Any]):
    """The values of a table that fit. `failed` holds the keys of the rest."""

    def __init__(self, place: str) -> None:
        self.place, self.failed = place, set[str]()

    def put(self, key: str, value: Any) -> None:
        """Keep what a form has read, which is None if it did not fit."""
        if value is None:
            self.failed.add(key)
        else:
            self[key] = value

    def given(self, key: str) -> bool:
        """Whether the file has the key at all, so that one mistake is not reported twice."""
        return key in self or key in self.failed


class Form:
    """Something that a file may hold at one place.

    `written` is its type in the JSON Schema. `plain` reads any of its spellings, or raises Misfit.
    A value of the type `usual` is plain already.
    """

    usual: Any = None

    def __init__(self, written: Any, plain: Callable[[Any], Any], usual: Any = None) -> None:
        self.written, self.plain, self.usual = written, plain, usual

    def read(self, value: Any, place: str, problems: Problems) -> Any:
        """The value in its plain form, or None with the problem noted."""
        try:
            return self._read(value, place, problems)
        except Misfit as misfit:
            problems.add(place, *misfit.args)
            return None

    def _read(self, value: Any, place: str, problems: Problems) -> Any:
        return self.plain(value)


class Listing(Form):
    """A list. With `single`, one item may stand alone; with `label`, that key names each item."""

    def __init__(self, item: Form, most: int, *, single: bool = False, label: str = "") -> None:
        self.written = Annotated[list, Meta(max_length=most)]
        self.item, self.single, self.label = item, single, label

    def _read(self, value: Any, place: str, problems: Problems) -> list[Any]:
        if isinstance(value, set | frozenset):  # msgspec would take it, in any order
            raise Misfit(f"expected a list, not {shown(value)}")
        if self.label and isinstance(value, Mapping):
            raise Misfit(f"expected a list, not a table; write [[{place}]] over each")
        listed = checked([value] if self.single and isinstance(value, str) else value, self.written)
        items = []
        for number, item in enumerate(listed):
            name = item.get(self.label) if self.label and isinstance(item, Mapping) else None
            named = f" ({shown(name)})" if isinstance(name, str) else ""
            items.append(self.item.read(item, f"{place}[{number}]{named}", problems))
        return [item for item in items if item is not None]


class Named(Form):
    """A table whose keys are the author's own."""

    def __init__(self, key: Form, item: Form, most: int) -> None:
        self.key, self.item, self.written = key, item, Annotated[dict, Meta(max_length=most)]

    def _read(self, value: Any, place: str, problems: Problems) -> CheckedTable:
        entry = CheckedTable(place)
        for key, item in checked(value, self.written).items():
            name = self.key.read(key, within(place, key), problems)
            plain = self.item.read(item, within(place, key), problems)
            if name is not None and entry.given(name):
                problems.add(within(place, key), "is given twice")
            elif name is not None:
                entry.put(name, plain)
        return entry


class Table(Form):
    """A table with known keys. JSON's null is the same as leaving a key out.

    `hints` has, for an unknown key, the known one that it stands for or else some advice.
    With `extra`, the keys that start with x_ are kept under that name.
    With `short`, a value that is no table is read by that form, and may be short for a table.
    """

    def __init__(
        self,
        fields: Mapping[str, Form],
        required: tuple[str, ...] = (),
        hints: Mapping[str, str] = {},
        extra: Form | None = None,
        short: Form | None = None,
    ) -> None:
        self.fields, self.required, self.hints = fields, required, hints
        self.extra, self.short = extra, short

    def _read(self, value: Any, place: str, problems: Problems) -> Any:
        if self.short and not isinstance(value, Mapping):
            value = self.short.plain(value)
            if not isinstance(value, dict):
                return value
        entry, table = CheckedTable(place), value if type(value) is dict else checked(value, dict)
        usual = {}
        with suppress(*_REFUSED):  # one call reads most values of most tables
            usual = msgspec.convert(table, self._usual)
        for key, item in table.items():
            if type(usual.get(key)) in (str, int, bool, tuple):  # not a subclass, such as NumPy's
                entry[key] = usual[key]
            elif key not in self.fields:
                self._other(key, item, entry, problems)
            elif item is not None:
                entry.put(key, self.fields[key].read(item, f"{place}.{key}".lstrip("."), problems))
        for key in self.required:
            if not entry.given(key):
                problems.add(place, f"{key!r} is missing")
        return entry

    @cached_property
    def _usual(self) -> Any:
        types = {key: form.usual for key, form in self.fields.items() if form.usual}
        return TypedDict("Usual", types, total=False)  # type: ignore[operator]

    def _other(self, key: Any, item: Any, entry: CheckedTable, problems: Problems) -> None:
        if self.extra and isinstance(key, str) and key.startswith("x_"):
            data = None if item is None else self.extra.read({key: item}, entry.place, problems)
            entry.setdefault("extra", {}).update(data or {})
        elif key in self.hints and self.hints[key] not in self.fields:
            problems.add(within(entry.place, key), f"unknown key; {self.hints[key]}")
        else:
            meant = self.hints.get(key) or closest(key, self.fields)
            problems.add(within(entry.place, key), "unknown key", meant)
            entry.failed.update([meant] if meant else [])
