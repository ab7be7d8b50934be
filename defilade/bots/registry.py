"""Finding a bot by name."""

from collections.abc import Callable
from importlib import import_module

from defilade.bots.base import Bot
from defilade.bots.greedy import GreedyBot
from defilade.bots.random import RandomBot

BUILTIN: dict[str, Callable[[int], Bot]] = {"random": RandomBot, "greedy": GreedyBot}


class BotError(ValueError):
    """A bot cannot be found or started."""


def load_bot(spec: str) -> Callable[[int], Bot]:
    """What makes a bot from a seed, given a built-in name or `module:Class`."""
    if spec in BUILTIN:
        return BUILTIN[spec]
    module, _, name = spec.partition(":")
    if not module or not name:
        raise BotError(
            f"there is no bot {spec!r}: give one of {', '.join(BUILTIN)}, or module:Class"
        )
    try:
        maker: Callable[[int], Bot] = getattr(import_module(module), name)
    except Exception as error:
        raise BotError(f"cannot load the bot {spec!r}: {error}") from error
    return maker
