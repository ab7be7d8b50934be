"""The `log` command."""

import json
from collections.abc import Iterator
from enum import StrEnum
from io import StringIO
from pathlib import Path
from typing import Annotated, Any

import typer

from defilade.cli.common import (
    ExtensionOption,
    JsonOption,
    say,
    say_json,
)
from defilade.cli.debugging.files import FileArgument, Names, leave, opened
from defilade.match import to_plain


class Format(StrEnum):
    """What `log` can write."""

    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"


def _deliver(text: str, out: Path | None) -> None:
    if out is not None:
        out.write_text(text, "utf-8")
    elif text:
        say(text.removesuffix("\n"))


def _exported(rows: Iterator[dict[str, Any]], form: Format) -> str:
    from defilade.replays.history import write_csv

    if form is Format.JSONL:
        return "".join(f"{json.dumps(row)}\n" for row in rows)
    write_csv(rows, text := StringIO())
    return text.getvalue()


UnitFilter = Annotated[Names, typer.Option("--unit", help="Only events that name this unit.")]
SideFilter = Annotated[Names, typer.Option("--side", help="Only events of this side or its units.")]
TypeFilter = Annotated[Names, typer.Option("--type", help="Only events of this type.")]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="csv and jsonl have a row for each attack. Default: by --out."),
]


def log(
    file: FileArgument,
    unit: UnitFilter = None,
    side: SideFilter = None,
    kind: TypeFilter = None,
    told_to: Annotated[str | None, typer.Option(help="Only what this side was told.")] = None,
    form: FormatOption = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The file to write.")] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell the battle, or export its attacks. Each filter may be repeated.

    Example: defilade log a.dfr --unit r1 --type attacked
    """
    from defilade import replays

    replay = opened(file, extension, out)
    suffix = out.suffix.lower() if out else ""
    form = form or {f".{each}": each for each in Format}.get(suffix, Format.TEXT)
    entries = replays.log(replay, unit or (), side or (), kind or (), told_to)
    if as_json and (out or form is not Format.TEXT):
        raise ValueError("--json prints the events, so it cannot go with --format or --out")
    if as_json:
        told = [
            {"step": it.step, "text": replays.narrate(it.event), "event": it.event}
            for it in entries
        ]
        say_json({"notes": replay.notes, "events": to_plain(told)})
    elif form is Format.TEXT:
        _deliver("".join(f"{line}\n" for line in replays.transcript(entries)), out)
    elif told_to or set(kind or ()) - {"attacked"}:
        raise ValueError(f"{form} lists whole attacks: for one side's, run `defilade fog` first")
    else:
        _deliver(_exported(replays.attack_rows(replay, unit or (), side or ()), form), out)
    leave(replay)
