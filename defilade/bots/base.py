"""What a bot is, and how it is asked for a turn."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Protocol, SupportsIndex

from defilade.board.native import check_signals
from defilade.bots.faults import BotError
from defilade.components.orders import Order
from defilade.ecs.dice import seed_bytes
from defilade.match import Match, View


class Bot(Protocol):
    """A player. One instance plays one side of one game, and is made as `MyBot(seed)`."""

    def act(self, view: View) -> Iterable[Order] | None:
        """The next step's orders. It is asked again until it gives none, which ends the turn."""


def bot_seed(seed: SupportsIndex, side: str) -> int:
    """A side's own seed. The match's seed cannot be worked out from it, only guessed."""
    return int.from_bytes(
        blake2b(side.encode(), key=seed_bytes(seed), digest_size=4, person=b"bot").digest()
    )


def play_turn(match: Match, bot: Bot) -> int:
    """Let a bot play the active side's turn. Gives the number of its orders."""
    check_signals()
    side = match.active_side
    given: int = 0
    while (view := match.view(side)).can_order and (orders := list(bot.act(view) or ())):
        match.act(orders)
        given += len(orders)
    if match.result is None and match.active_side == side:
        match.end_turn()
    return given


def play(match: Match, bots: Mapping[str, Bot]) -> int:
    """Let one bot for each side play a match to its end. Gives the number of their orders."""
    given: int = 0
    while match.result is None:
        given += play_turn(match, _bot_of(match.active_side, bots))
    return given


def _bot_of(side: str, bots: Mapping[str, Bot]) -> Bot:
    try:
        bot = bots[side]
    except KeyError:
        raise BotError(f"no bot is given for the side {side!r}") from None
    if isinstance(bot, str):
        raise BotError(f"the bot for {side!r} is a name: make one with load_bot({bot!r})(seed)")
    return bot
