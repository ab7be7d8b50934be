"""The bodies of requests and answers."""

from hashlib import blake2b
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from defilade.board import Cell
from defilade.components import Result
from defilade.match import loose_json
from defilade.server.refusals import Refusal
from defilade.server.storage.records import Timeout

T = TypeVar("T")

_DEEPEST = 100  # so that nothing that handles a body later runs out of stack
MAX_TURN_SECONDS = 366 * 24 * 3600
Seconds = Annotated[float, Meta(gt=0, le=MAX_TURN_SECONDS)]
PlayerName = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Cursor = Annotated[int, Meta(ge=0, le=2**53)]
HexSeed = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{32}$")]
DecimalSeed = Annotated[str, Meta(pattern=r"^[0-9]{1,39}$")]


class NewMatch(Struct, forbid_unknown_fields=True):
    """Give `scenario`, a built-in name or a scenario's data, or else a file's `scenario_text`."""

    scenario: str | dict[str, Any] | None = None
    scenario_text: str | None = None
    bots: dict[str, str] = {}
    turn_seconds: Seconds | None = None
    on_timeout: Timeout = "end_turn"
    house_rules: list[str] | None = None
    players: dict[str, PlayerName] = {}
    metadata: dict[str, Any] = {}
    seed: int | HexSeed | None = None
    seed_text: DecimalSeed | None = None

    def given_seed(self) -> int | None:
        """The seed as a number, if there is one."""
        seed = int(self.seed, 16) if isinstance(self.seed, str) else self.seed
        if self.seed_text is not None:
            if seed is not None:
                raise Refusal("malformed", "give either `seed` or `seed_text`")
            seed = int(self.seed_text)
        if seed is not None and not 0 <= seed < 2**128:
            raise Refusal("malformed", "a seed is from 0 to 2**128 - 1")
        return seed

    def packed_metadata(self, most: int) -> bytes:
        """The metadata as JSON, if it is within a size."""
        packed = msgspec.json.encode(self.metadata)
        if len(packed) > most:
            raise Refusal("too_large", f"a match's metadata has at most {most} bytes")
        return packed


class Created(Struct):
    """A new match. The tokens are shown this once, and a bot's side has none."""

    id: str
    tokens: dict[str, str]
    host_token: str
    seed_hash: str


class Orders(Struct, forbid_unknown_fields=True):
    """One step, the end of the turn, or both. `seq` is the one that the view shows."""

    seq: Cursor
    orders: list[Any] = []
    end_turn: bool = False

    def fingerprint(self) -> bytes:
        """What tells this request from another, whatever its spacing and the order of its keys."""
        canonical = msgspec.json.encode((self.orders, self.end_turn), order="sorted")
        return blake2b(canonical, digest_size=16).digest()


class OddsQuery(Struct, forbid_unknown_fields=True):
    """An attack, charge or plunge, from where the unit is or `at` a cell."""

    order: dict[str, Any]
    at: Cell | None = None


class OddsFromQuery(Struct, forbid_unknown_fields=True):
    """An attack, and the `cells` to try it from. With none, all that its unit can get to now."""

    order: dict[str, Any]
    cells: Annotated[list[Cell], Meta(max_length=1024)] | None = None


class Status(Struct):
    """What every side may know. Once it is over, `seed` is hexadecimal and `seed_text` decimal."""

    id: str
    sides: tuple[str, ...]
    active_side: str
    round: int
    result: Result | None
    bots: dict[str, str]
    turn_seconds: float | None
    on_timeout: Timeout
    seconds_left: float | None
    seed_hash: str
    seed: str | None
    deadline: float | None
    players: dict[str, str]
    metadata: dict[str, Any]
    house_rules: dict[str, int]
    stranded: bool
    seed_text: str | None


class Listed(Status):
    """A match in a list. The last one's `cursor` is the next page's `before`."""

    cursor: int


class MatchQuery(Struct, forbid_unknown_fields=True):
    """Which matches to list. `turn` is whether `player` is to play."""

    open: bool | None = None
    player: PlayerName | None = None
    turn: bool | None = None
    before: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class NewToken(Struct, forbid_unknown_fields=True):
    """Whose token to replace: a side's, or with none the host's."""

    side: str | None = None


class NewSpectator(Struct, forbid_unknown_fields=True):
    """Give a `side` to watch as it plays, or else `delay_turns` to watch everything."""

    side: str | None = None
    delay_turns: Annotated[int, Meta(ge=0, le=10**6)] | None = None

    def __post_init__(self) -> None:
        if (self.side is None) == (self.delay_turns is None):
            raise ValueError("give either `side` or `delay_turns`")


class Token(Struct):
    """A token, which is shown this once."""

    token: str


class Spectacle(Struct):
    """Every side's view after a `step`, and all the events of the steps after `since`."""

    step: int
    views: dict[str, Any]
    events: list[Any]


class Readiness(Struct):
    """`stranded` counts the open matches that need a house rule or a bot that it lacks."""

    stranded: int


class Stray(Struct):
    """The chance that an attack harms another unit, or the object in a cell or between two."""

    target: str | Annotated[list[int], Meta(min_length=2, max_length=4)]
    chance: str


class Cover(Struct):
    """The object that shields a target. One on an edge is between `at` and `toward`."""

    at: Cell
    terrain: str
    toward: Cell | None = None


class BandData(Struct):
    """What the d10 strikes on the faces above the last band's, and `upto` this one's."""

    upto: int
    kind: str
    unit: str | None


class OddsData(Struct):
    """An attack's exact odds. Chances are fractions such as "11/20"; `need` is the d20 to hit."""

    hit: str
    kill: str
    expected: float
    damage: dict[str, str]
    others: list[Stray]
    modifiers: dict[str, int]
    need: int
    sight: str
    cover: Cover | None
    bands: list[BandData]
    concealment: int
    d10_bonus: int
    guard: str | None
    rolls: int
    exact: bool


class Trial(Struct, forbid_unknown_fields=True):
    """A step to check, and not to play."""

    orders: list[Any] = []


class Offer(Struct):
    """What a server has to play with, and its limits. `sides` and `teams` are by scenario."""

    version: str
    scenarios: tuple[str, ...]
    bots: list[str]
    extensions: dict[str, int]
    limits: dict[str, float]
    sides: dict[str, tuple[str, ...]]
    teams: dict[str, tuple[tuple[str, ...], ...]]


class Error(Struct):
    """A refusal. `index` is the place of the order at fault, from 0."""

    code: str
    message: str
    index: int | None


def check_count(orders: list[Any], most: int) -> None:
    """Refuse more orders than a request may have."""
    if len(orders) > most:
        raise Refusal("too_many_orders", f"a request has at most {most} orders")


def _depth(data: Any) -> int:
    level, depth = [data], 0
    while level := [each for each in level if isinstance(each, list | dict)]:
        level = [x for each in level for x in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth


def decoded(body: bytes, kind: type[T]) -> T:
    """A JSON body as a type, or a refusal that says what is wrong and where."""
    try:
        data = loose_json.decode(body)
        if body.count(b"[") + body.count(b"{") > _DEEPEST and _depth(data) > _DEEPEST:
            raise ValueError(f"lists and objects are nested more than {_DEEPEST} deep")
        return loose_json.convert(data, kind)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise Refusal("malformed", str(error)[:300]) from None


def checked(fields: dict[str, Any], kind: type[T]) -> T:
    """The host's own arguments as a type, refused just as a body would be."""
    return decoded(msgspec.json.encode(fields), kind)
