"""The Bot protocol, the built-in bots, and the loop that plays them."""

from defilade.bots.base import Bot, bot_seed, play, play_turn
from defilade.bots.greedy import GreedyBot
from defilade.bots.random import RandomBot
from defilade.bots.registry import BUILTIN, BotError, load_bot

__all__ = [
    "BUILTIN",
    "Bot",
    "BotError",
    "GreedyBot",
    "RandomBot",
    "bot_seed",
    "load_bot",
    "play",
    "play_turn",
]
