"""JSON as Godot and Lua write it: 1.0 for 1, and `{}`, `[]` or null for anything empty."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from defilade.ecs.extension import Extension
from defilade.match.rulebook import rulebook

T = TypeVar("T")

_EXACT = 2**53  # past this, a float stands for several integers
_LISTS = (inspect.ListType, inspect.VarTupleType)


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < _EXACT else number


_DECODER = msgspec.json.Decoder(float_hook=_number)
_info: Callable[[Any], inspect.Type] = lru_cache(maxsize=128)(inspect.type_info)


def decode(text: bytes | str) -> Any:
    """JSON as plain data, with whole floats as integers. It raises what msgspec does."""
    return _DECODER.decode(text)


def convert(data: Any, kind: type[T]) -> T:
    """`msgspec.convert`, but anything empty will do where the type wants a list or a dict."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError:
        return msgspec.convert(_fitted(data, _info(kind)), kind)


def orders(given: list[Any], extensions: Iterable[Extension] = ()) -> list[Any]:
    """Decoded orders, with their empty fields as the engine wants them. Nothing is checked."""
    kind = _info(rulebook(extensions).codec.order_type)
    try:
        return [_fitted(each, kind) if _has_empty(each) else each for each in given]
    except RecursionError:
        return given


def _has_empty(value: Any) -> bool:
    if type(value) is dict:
        return not value or any(map(_has_empty, value.values()))
    if type(value) is list:
        return not value or any(map(_has_empty, value))
    return value is None


def _fitted(value: Any, info: inspect.Type) -> Any:
    kinds = info.types if isinstance(info, inspect.UnionType) else (info,)
    if value is None or value == [] or value == {}:
        return _empty(value, kinds)
    for kind in kinds:
        if isinstance(value, list) and isinstance(kind, _LISTS):
            return [_fitted(item, kind.item_type) for item in value]
        if isinstance(value, dict) and isinstance(kind, inspect.DictType):
            return {key: _fitted(item, kind.value_type) for key, item in value.items()}
        if isinstance(value, dict) and isinstance(kind, inspect.StructType):
            if kind.tag_field is not None and value.get(kind.tag_field, kind.tag) != kind.tag:
                continue
            types = {field.encode_name: field.type for field in kind.fields}
            return {k: _fitted(item, types[k]) if k in types else item for k, item in value.items()}
    return value


def _empty(value: Any, kinds: Iterable[inspect.Type]) -> Any:
    """The one empty thing that a type takes. If it takes this one, or several, nothing changes."""
    taken: list[Any] = []
    for kind in kinds:
        if isinstance(kind, _LISTS):
            taken.append([])
        elif isinstance(kind, inspect.DictType):
            taken.append({})
        elif isinstance(kind, inspect.NoneType) and value is None:
            return None
    return taken[0] if len(taken) == 1 else value


def by_schema(value: Any, schema: dict[str, Any]) -> Any:
    """Data whose empty lists and dicts are of the sort that a JSON Schema wants."""
    forms = {form.get("type"): form for form in _forms(schema) if isinstance(form.get("type"), str)}
    if value == [] or value == {}:
        taken = forms.keys() & {"array", "object"}
        return value if len(taken) != 1 else [] if "array" in taken else {}
    if isinstance(value, list) and isinstance(items := forms.get("array", {}).get("items"), dict):
        return [by_schema(item, items) for item in value]
    if isinstance(value, dict) and (table := forms.get("object")):
        named, others = table.get("properties", {}), table.get("additionalProperties")
        others = others if isinstance(others, dict) else {}
        return {key: by_schema(item, named.get(key, others)) for key, item in value.items()}
    return value


def _forms(schema: dict[str, Any]) -> list[dict[str, Any]]:
    choices = schema.get("anyOf") or schema.get("oneOf") or ()
    return [schema, *(form for choice in choices for form in _forms(choice))]
