"""The report of the `odds` command, as tables for people."""

from collections.abc import Iterator, Sequence
from typing import Any

from defilade import REFUSALS
from defilade.cli.common import say, say_table
from defilade.replays.analysis.narration import percent

Column = dict[str, Any]  # the odds under one ruleset, as `--json` gives them


def _site(site: Sequence[int]) -> str:
    return ("between {},{} and {},{}" if len(site) == 4 else "at {},{}").format(*site)


def _place(thing: dict[str, Any]) -> str:
    return f"{thing['terrain']} {_site([*thing['at'], *thing.get('toward', ())])}"


def _d10(column: Column) -> str:
    """What the d10 does, once its bonus is added."""
    runs, first = [], 1
    bands = [(band["upto"], band["unit"] or band["kind"]) for band in column["bands"]]
    for upto, what in [*bands, (column["concealment"], "wild")]:
        if upto // 10 >= first:
            runs.append(f"{first}-{upto // 10} {what}" if upto // 10 > first else f"{first} {what}")
            first = upto // 10 + 1
    bonus = f" (roll {column['d10_bonus']:+})" if runs and column["d10_bonus"] else ""
    return ", ".join(runs) + bonus


def _breakdown(column: Column) -> dict[str, str]:
    if column["refused"]:
        return {"no attack": column["refused"]}
    return {
        "sight": column["sight"],
        "cover": _place(column["cover"]) if column["cover"] else "",
        **{f"  {name}": f"{value:+}" for name, value in column["modifiers"].items()},
        "d20 needed": str(max(2, min(20, column["need"]))),
        "d10": _d10(column),
    }


def _rows(columns: Sequence[Column], removed: str) -> Iterator[list[str]]:
    parts = [_breakdown(column) for column in columns]
    modifiers = dict.fromkeys(name for part in parts for name in part if name.startswith(" "))
    for name in ("no attack", "sight", "cover", *modifiers, "d20 needed", "d10"):
        if any(part.get(name) for part in parts):
            yield [name, *(part.get(name) or "-" for part in parts)]
    yield from _figures(columns)
    if removed:
        yield from ([], [f"without {removed}"])
        yield from _figures([column["without"] for column in columns])
        saved = [column["without"]["expected"] - column["expected"] for column in columns]
        yield ["damage that it saves", *(f"{amount:z.2f}" for amount in saved)]


def _figures(columns: Sequence[Column]) -> Iterator[list[str]]:
    for name in ("hit", "kill"):
        yield [name, *(percent(column[name]) for column in columns)]
    yield ["expected damage", *(f"{column['expected']:.2f}" for column in columns)]


def say_odds(report: dict[str, Any], title: str) -> None:
    """Print a column for each ruleset and, for a lone one, the chance of each damage."""
    columns = list(report["rulesets"].values())
    refusals = dict.fromkeys(column["refused"] for column in columns if column["refused"])
    if len(columns) > 1 or report["removed"] or not refusals:
        removed = ", ".join(map(_place, report["removed"]))
        say_table([title, *report["rulesets"]], _rows(columns, removed))
        say()
    for code in refusals:
        say(f"No attack ({code}): {REFUSALS[code]}.")
    if len(columns) > 1 or refusals:
        return
    damage = report["damage"].items()
    say_table(["damage", "chance", "exactly"], [(lost, percent(it), it) for lost, it in damage])
    for other in report["others"]:
        name = other["target"]
        struck = name if isinstance(name, str) else f"the terrain {_site(name)}"
        say(f"may also strike {struck}: {percent(other['chance'])}")
    if not report["exact"]:
        say("A chain of collapses has too many outcomes to list, and is left out.")
