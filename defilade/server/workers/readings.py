"""A side's view and events as JSON, in the forms that a client may ask for."""

from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw
from msgspec.json import encode

from defilade.components.events import OrderFailed
from defilade.match import View, to_plain
from defilade.replays import narrate
from defilade.rules.refusals import REFUSALS
from defilade.server.refusals import Refusal

_PARTS = msgspec.json.Decoder(dict[str, Raw])
SELDOM_CHANGING = ("map", "rules")


def view(known: View, seq: int, map_tag: str | None) -> bytes:
    """A view with its `seq`, and if asked its `map_tag`. A matching tag leaves the map out."""
    whole = known.to_json()
    if map_tag is None:
        return b'{"seq":%d,%b' % (seq, whole[1:])
    parts = _PARTS.decode(whole)
    tag = blake2b(b"".join([parts[name] for name in SELDOM_CHANGING]), digest_size=8).hexdigest()
    if tag == map_tag:
        for name in SELDOM_CHANGING:
            del parts[name]
    return encode({"seq": seq, "map_tag": tag, **parts})


class EventPage(NamedTuple):
    """Some events as a JSON list, and whether the side will be told no more."""

    events: bytes
    last: bool


def news(known: View, since: int, sentences: bool, most: int | None = None) -> EventPage:
    """A side's events after a cursor."""
    if not 0 <= since <= known.cursor:
        raise Refusal("bad_cursor")
    events = known.events(since)[:most]
    last = known.result is not None and since + len(events) == known.cursor
    return EventPage(encode([*map(with_sentence, events)] if sentences else events), last)


def with_sentence(event: Any) -> dict[str, Any]:
    """An event's wire form, and the same in words."""
    why = REFUSALS.get(event.reason) if isinstance(event, OrderFailed) else None
    return {**to_plain(event), "sentence": narrate(event) + (f" ({why})" if why else "")}
