"""What is stored about a match, beside its replay."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from defilade.components import Result
from defilade.scenarios import Scenario

Timeout = Literal["end_turn", "forfeit"]


class Spectator(Struct, frozen=True):
    """Who may watch one `side`, or with none the whole match `delay_turns` ago."""

    token: bytes
    side: str | None
    delay_turns: int


class Needs(Struct, frozen=True):
    """The house rules, by name and version, and the bots that a server needs to play a match."""

    extensions: tuple[tuple[str, int], ...]
    bots: tuple[str, ...]

    @classmethod
    def of(cls, extensions: Iterable[tuple[str, int]], bots: Iterable[str]) -> "Needs":
        """The same for every match that needs the same."""
        return cls(tuple(extensions), tuple(sorted(set(bots))))

    def text(self) -> str:
        """As its column holds it."""
        return msgspec.json.encode(self).decode()


class Terms(Struct, frozen=True):
    """What play does not change. Tokens are hashes, and `metadata` is JSON."""

    tokens: dict[str, bytes]
    host_token: bytes
    bots: dict[str, str]
    turn_seconds: float | None
    on_timeout: Timeout
    uploaded: bool
    large: bool = False
    sides: tuple[str, ...] = ()
    seed: bytes = bytes(16)
    needs: Needs = Needs((), ())
    players: dict[str, str] = {}
    metadata: bytes = b"{}"
    spectators: tuple[Spectator, ...] = ()


def is_large(scenario: Scenario) -> bool:
    """Whether one step of a scenario could take long enough for other matches to notice."""
    units, rules = scenario.units, scenario.rules
    rolls = sum(unit.models * weapon.shots for unit in units for weapon in unit.weapons)
    points = max((unit.speed for unit in units), default=0) * rules.points_per_speed
    places = len(scenario.cells) + len(scenario.edges)
    return len(units) + rolls > 24 or places > 256 or points // rules.step_cost > 32


class Progress(Struct, frozen=True):
    """How far a match has got.

    `seqs` counts each side's accepted requests, `size` the bytes stored, and `link` is the end of
    the replay's hash chain.
    """

    round: int
    active_side: str
    result: Result | None
    seqs: dict[str, int]
    size: int
    link: bytes

    @property
    def active(self) -> str | None:
        """The side to play, or None once the match is over."""
        return None if self.result else self.active_side


class Record(NamedTuple):
    """A stored match. `version` counts its entries and `turn` its turns. Times are Unix times."""

    number: int
    id: str
    terms: Terms
    version: int
    turn: int
    progress: Progress
    deadline: float | None


class Receipt(NamedTuple):
    """An accepted request: whose it was, its fingerprint, and the answer."""

    side: str
    seq: int
    request: bytes
    answer: bytes


class Change(Struct, frozen=True):
    """An item of the feed: a match's new turn, its end or its deletion. `side` is to play."""

    cursor: int
    match: str
    kind: Literal["turn", "ended", "deleted"]
    side: str | None
    round: int
    deadline: float | None
    result: Result | None
    players: dict[str, str]
    metadata: dict[str, Any]


class MatchEntry(NamedTuple):
    """One change to a match: its `record` afterwards, and the bytes that it adds to the replay.

    If it begins a turn, `due` is when a server must next attend to the match, and `news` is for
    the feed.
    """

    record: Record
    replay: bytes
    command: bytes | None = None
    receipt: Receipt | None = None
    due: float | None = None
    news: bytes | None = None


def news_of(record: Record, deleted: bool = False) -> bytes:
    """The Change that tells of a record, as JSON. It gets its cursor when it is read."""
    now, terms = record.progress, record.terms
    change = {
        "cursor": 0,
        "match": record.id,
        "kind": "deleted" if deleted else "ended" if now.result else "turn",
        "side": None if deleted else now.active,
        "round": now.round,
        "deadline": None if deleted else record.deadline,
        "result": now.result,
        "players": terms.players,
        "metadata": msgspec.Raw(terms.metadata),
    }
    return msgspec.json.encode(change)
