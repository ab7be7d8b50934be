"""The lines of the bot protocol: what a bot may say, and what it is told."""

import codecs
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct

from defilade.bots.faults import BotFault
from defilade.match import View, loose_json

PROTOCOL = 1

T = TypeVar("T")

_FIELDS = msgspec.json.Decoder(dict[str, Raw])


class Message(Struct, forbid_unknown_fields=True):
    """A line from a bot."""


class Ready(Message, tag="ready"):
    """It has started. With `map`, it can ask to be sent the map only when that has changed."""

    map: Literal["always", "on_change"] = "always"


class OrdersReply(Message, tag="orders"):
    """One step. The turn ends if there are none, or after them with `end_turn`."""

    orders: list[Any]
    end_turn: bool = False


class Failed(Message, tag="error"):
    """It gives up. A class's runner says if it is `missing`, or else where it raised."""

    message: str
    missing: bool = False
    place: str | None = None
    traceback: str = ""


Said = Message | dict[str, Any]  # any other object with a type is taken for a question

_KINDS: dict[str, type[Message]] = {"ready": Ready, "orders": OrdersReply, "error": Failed}


def read_message(line: bytes) -> Said | None:
    """What a line says, or None for debug text. BotFault if it is a malformed message."""
    line = line.removeprefix(codecs.BOM_UTF8).strip()
    if not line.startswith(b"{"):
        return None
    try:
        data: dict[str, Any] = loose_json.decode(line)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None
    if not isinstance(name := data.get("type"), str):
        return None
    if name == "orders" and data.keys() <= {"type", "end_turn"}:
        data["orders"] = []  # Lua leaves out a field that is nil
    return checked(data, _KINDS[name]) if name in _KINDS else data


def checked(data: dict[str, Any], kind: type[T]) -> T:
    """A message as its type, or BotFault."""
    try:
        return loose_json.convert(data, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise BotFault("protocol", f"sent a malformed {data['type']!r} message: {error}") from None


class Briefing:
    """Tells a bot how things stand, without what it has asked not to be told twice."""

    def __init__(self, ready: Ready) -> None:
        self._sent: dict[str, bytes] | None = {} if ready.map == "on_change" else None

    def situation(self, view: View, since: int) -> dict[str, Any]:
        """A view, the events after the first `since`, and each unit's moves and targets."""
        return {"view": self._view(view), "events": view.events(since), "options": options(view)}

    def _view(self, view: View) -> Raw | dict[str, Raw]:
        if self._sent is None:
            return Raw(view.to_json())
        fields = _FIELDS.decode(view.to_json())
        for name in ("map", "rules"):
            before, self._sent[name] = self._sent.get(name), bytes(fields[name])
            if before == self._sent[name]:
                del fields[name]
        return fields


def without_map(view: View) -> dict[str, Raw]:
    """A view's fields, less the two that are large and seldom change."""
    fields = _FIELDS.decode(view.to_json())
    return {name: value for name, value in fields.items() if name not in ("map", "rules")}


def options(view: View) -> dict[str, Any]:
    """By unit: the cells that it can reach, and its targets by weapon."""
    return {
        unit.id: {
            "reachable": view.reachable(unit.id),
            "targets": {each.name: view.targets(unit.id, each.name) for each in unit.weapons},
        }
        for unit in view.units
    }
