"""The Bot protocol, the built-in bots, and the loop that plays them."""

from defilade.bots.base import Bot, bot_seed, play, play_turn
from defilade.bots.faults import BotError
from defilade.bots.greedy import GreedyBot
from defilade.bots.random import RandomBot
from defilade.bots.registry import BUILTIN, load_bot
from defilade.bots.search import SearchBot
from defilade.bots.tactician import TacticianBot

__all__ = [
    "BUILTIN",
    "Bot",
    "BotError",
    "GreedyBot",
    "RandomBot",
    "SearchBot",
    "TacticianBot",
    "bot_seed",
    "load_bot",
    "play",
    "play_turn",
]
