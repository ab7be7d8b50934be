"""The bots that `--bot` names, and their faults as messages that say whose they are."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import Annotated

import typer

from defilade import bots
from defilade.bots.faults import raised_at
from defilade.components.orders import Order
from defilade.match import View, to_plain
from defilade.rules.refusals import IllegalOrder

DEFAULT_BOT = "greedy"

BotOption = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="BOT",
        help="A built-in name, module:Class or cmd:COMMAND LINE. Give it once for each side, in "
        f"the scenario's order; the sides left over get {DEFAULT_BOT}.",
    ),
]


def seats(sides: Sequence[str], specs: Sequence[str] | None) -> dict[str, str]:
    """Each side's bot, by name."""
    specs = specs or []
    if len(specs) > len(sides):
        raise ValueError(f"--bot is given {len(specs)} times, but the sides are {', '.join(sides)}")
    return dict.fromkeys(sides, DEFAULT_BOT) | dict(zip(sides, specs, strict=False))


@contextmanager
def running_bots(as_json: bool) -> Iterator[None]:
    """Keep what bots print out of the JSON, and report what they raise as bad input."""
    try:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            yield
    except (ValueError, OSError):
        raise
    except Exception as error:
        raise bots.BotError(f"a bot or a house rule failed: {raised_at(error)}") from error


class _Seat:
    """A bot, which is named if it raises or gives an illegal order."""

    def __init__(self, side: str, name: str, seed: int) -> None:
        self._title, make = f"{side} ({name})", bots.load_bot(name)
        with self._named():
            self._bot = make(bots.bot_seed(seed, side))

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except bots.BotError as error:
            raise bots.BotError(f"{self._title}: {error}") from error
        except Exception as error:
            raise bots.BotError(f"{self._title} failed: {raised_at(error)}") from error

    def act(self, view: View) -> list[Order]:
        with self._named():
            orders = list(self._bot.act(view) or ())
        if orders and (refusal := view.refusal(orders)):
            raise bots.BotError(f"{self._title}, round {view.round}: {_refused(refusal, orders)}")
        return orders


def _refused(refusal: IllegalOrder, orders: list[Order]) -> str:
    if refusal.index is None or refusal.code == "malformed":
        return str(refusal)
    return f"{refusal} It is {json.dumps(to_plain(orders[refusal.index]))}"


def seated(names: dict[str, str], seed: int) -> dict[str, bots.Bot]:
    """A new bot for each side."""
    return {side: _Seat(side, name, seed) for side, name in names.items()}
