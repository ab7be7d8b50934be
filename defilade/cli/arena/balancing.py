"""The `balance` command."""

import json
import tomllib
from contextlib import suppress
from typing import Annotated, Any

from msgspec import to_builtins
from typer import Option

from defilade import arena
from defilade.cli.arena.common import BOT_HELP, SchedulerOption, WorkersOption, progress_bar
from defilade.cli.common import (
    ExtensionOption,
    JsonOption,
    ScenarioArgument,
    say,
    say_json,
    say_table,
)

VaryOption = Annotated[
    list[str] | None,
    Option(
        metavar="KEY=A,B",
        help="A place in the scenario's file and its values: rounds=8,12, units.r1.hp=10,14, "
        "weapons.rifle.range=8,12 or units.mortar.count=1,2. May be repeated.",
    ),
]


def balance(
    scenario: ScenarioArgument,
    vary: VaryOption = None,
    bot: Annotated[str, Option(help=f"It plays every side. {BOT_HELP}")] = "tactician",
    games: Annotated[int, Option(help="For each variant; even.")] = 100,
    seed: Annotated[int, Option(help="The same seed gives the same games.")] = 0,
    extensions: ExtensionOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Vary a scenario's figures, and score each side with equal bots.

    Example: defilade balance barrage --vary units.mortar.count=1,2 --bot greedy --games 10
    """
    varied = _varied(vary or [])
    with progress_bar(stored=False) as bar:
        variants = arena.balance(
            scenario,
            varied,
            bot=bot,
            games=games,
            seed=seed,
            extensions=extensions,
            workers=workers,
            scheduler=scheduler,
            progress=bar,
        )
    if as_json:
        facts = {"scenario": scenario, "bot": bot, "seed": seed}
        say_json(facts | {"variants": to_builtins(variants)})
    else:
        say_table([*varied, "side", "scored", "95%", "drawn", "rounds"], _rows(variants))
        say(f"\n{games:,} games of each variant, with {bot} on every side.")


def _rows(variants: list["arena.Variant"]) -> list[list[str]]:
    return [
        [each if isinstance(each, str) else json.dumps(each) for each in variant.values.values()]
        + [seat.side, f"{seat.score:.0%}", f"{seat.low:.0%} to {seat.high:.0%}"]
        + [str(variant.draws), f"{variant.rounds:.1f}"]
        for variant in variants
        for seat in variant.seats[: 1 if len(variant.seats) == 2 else None]
    ]


def _varied(given: list[str]) -> dict[str, list[Any]]:
    varied: dict[str, list[Any]] = {}
    for text in given:
        key, _, values = map(str.strip, text.partition("="))
        if not key or not values:
            raise ValueError(f"--vary takes KEY=A,B, such as rounds=8,12, and not {text!r}")
        if key in varied:
            raise ValueError(f"--vary is given {key} twice: list all its values once")
        varied[key] = _array(values) or [
            (_array(each) or [each.strip()])[0] for each in values.split(",")
        ]
    return varied


def _array(values: str) -> list[Any]:
    """Values as TOML reads them, or an empty list if it cannot, as with a bare word."""
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        return list(to_builtins(tomllib.loads(f"values = [{values}]")["values"]))
    return []
