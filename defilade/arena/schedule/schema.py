"""Every key of a tournament file. The command line's flags are read through the same forms."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta

from defilade.arena.statistics.pairs import MAX_BOUND
from defilade.bots.hosting.external import MAX_SECONDS
from defilade.scenarios.errors import shown
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.schema.forms import Form, Listing, Misfit, Table, checked
from defilade.scenarios.schema.spellings import (
    DASHES,
    FLAG,
    NAME,
    PATH,
    choice,
    text,
    whole,
    whole_number,
)

MAX_BOTS = 256
MAX_SEATS = 16
MAX_SCENARIOS = 1000
MAX_GAMES = 10**7

_NAMED_BOT = re.compile("([^:=]+)=(.+)")  # a command line's own = signs come after a colon
_BOT_WITH_OPTIONS = re.compile(r"[\w.:]+\s*\([^)]*=.*\)")
_GENERATE = "generate:"


def _number(low: float, high: float, units: Mapping[str, float] = {}) -> Form:
    """A number in a range, which may be written with one of its `units`."""
    kind = Annotated[float, Meta(ge=low, le=high)]

    def plain(value: Any) -> Any:
        if isinstance(value, str):
            written = value.strip().casefold().translate(DASHES)
            unit = next(filter(written.endswith, units), "")
            with suppress(ValueError):
                value = float(written.removesuffix(unit)) / units.get(unit, 1)
        return checked(float(value) if isinstance(value, float) else value, kind)  # NumPy's too

    return Form(kind, plain)


def _seed(value: Any) -> Any:
    """msgspec's own bounds end at 64 bits."""
    if not 0 <= (seed := checked(whole_number(value), int)) < 2**128:
        raise Misfit(f"must be from 0 to {2**128 - 1}, not {shown(seed)}")
    return seed


def _games(value: Any) -> Any:
    if (games := whole(1, MAX_GAMES).plain(value)) % 2:
        near = f"{games - 1} or {games + 1}" if games > 1 else "2"
        raise Misfit(f"must be even, as games come in pairs with seats swapped: give {near}")
    return games


def _line(value: Any) -> Any:
    return PATH.plain(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _bot(value: Any) -> dict[str, str]:
    line = _line(value)
    named = None if _BOT_WITH_OPTIONS.fullmatch(line) else _NAMED_BOT.fullmatch(line)
    return {"name": named[1], "bot": named[2]} if named else {"bot": line}


def _scenario(value: Any) -> Scenario | dict[str, str]:
    if isinstance(value, Scenario):
        return value
    if not (line := _line(value)).casefold().startswith(_GENERATE):
        return {"scenario": line}
    theme, *options = line[len(_GENERATE) :].split(",")
    given = (option.partition("=") for option in options)
    return {"generate": theme} | {key.strip(): value for key, _, value in given}


def _sprt(value: Any) -> dict[str, str]:
    if len(values := _line(value).split(",")) not in (2, 4):
        raise Misfit(f"expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, not {shown(_line(value))}")
    return dict(zip(_SPRT, values, strict=False))


_SECONDS = _number(0.001, MAX_SECONDS, {"ms": 1000, "seconds": 1, "second": 1, "sec": 1, "s": 1})
_BOUND, _RATE = _number(-MAX_BOUND, MAX_BOUND), _number(1e-9, 0.49, {"%": 100})
_SPRT = {"elo0": _BOUND, "elo1": _BOUND, "alpha": _RATE, "beta": _RATE}
# The generator checks its own arguments' ranges.
_SCENARIO = {
    "scenario": PATH,
    "forces": Listing(text(1000), 1000, single=True),
    **dict.fromkeys(("name", "generate", "grid", "ruleset"), NAME),
    **dict.fromkeys(("width", "height", "units", "rounds"), whole(0, 10**9)),
}
_OPTIONS = Form(dict, lambda value: checked(value, dict))
_BOT = Table(
    {"name": NAME, "bot": PATH, "options": _OPTIONS, "folder": PATH},
    ("bot",),
    dict.fromkeys(("cmd", "command"), 'write bot = "cmd:..."'),
    short=Form(str, _bot),
)
_QUOTAS = {"memory": whole(16, 2**24), "processes": whole(1, 4096), "disk": whole(1, 2**24)}
_KEYS = {
    "bots": Listing(_BOT, MAX_BOTS, single=True, label="name"),
    "scenarios": Listing(Table(_SCENARIO, short=Form(str, _scenario)), MAX_SCENARIOS, single=True),
    "format": choice(("round_robin", "gauntlet", "swiss")),
    "rounds": whole(1, MAX_BOTS),
    "pair_dice": choice(("shared", "independent")),
    "sandbox": Table(_QUOTAS | {"read": Listing(PATH, 64, single=True)}, short=FLAG),
    "wrapper": Listing(PATH, 256, single=True),
    "games": Form(int, _games),
    "seed": Form(int, _seed),
    "turn_time": _SECONDS,
    "startup_time": _SECONDS,
    "replays": choice(("all", "forfeits", "none"), {True: "all", False: "none"}),
    "sprt": Table(_SPRT, ("elo0", "elo1"), short=Form(str, _sprt)),
    "extensions": Listing(PATH, 64, single=True),
}
_HINTS = {key: f"give --{key} on the command line" for key in ("out", "workers", "scheduler")}

TOURNAMENT = Table(_KEYS, ("bots", "scenarios"), _HINTS | {"gauntlet": 'write format = "gauntlet"'})
