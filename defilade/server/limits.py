"""How much a server takes on."""

from msgspec import Struct
from msgspec.structs import asdict


class Limits(Struct, frozen=True, kw_only=True):
    """A server's limits. A request that is past one is refused at once."""

    body_bytes: int = 256 * 1024
    body_seconds: float = 10  # for a request's body to arrive
    orders: int = 500  # in one request
    open_matches: int = 10_000
    listeners: int = 16  # WebSockets and waiting requests, for one side of one match

    # Of an uploaded scenario
    cells: int = 128 * 128
    units: int = 200
    rounds: int = 200
    dice: int = 200  # count times sides, of one weapon's damage
    blast: int = 8

    bot_seconds: float = 60  # for one turn
    preview_seconds: float = 5  # for odds, a path or legal orders, in an uploaded scenario
    workers: int = 2  # processes for each kind of bot, and for previews
    idle_seconds: float = 300  # after which a match leaves memory
    resident_matches: int = 1000  # past which the longest idle leave sooner

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not value > 0:
                raise ValueError(f"the limit {name} must be above 0, not {value!r}")
