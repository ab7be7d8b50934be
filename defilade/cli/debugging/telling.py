"""The `log` command."""

import csv
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

import typer

from defilade import replays
from defilade.cli.common import (
    BAD_INPUT,
    FOUND,
    ExtensionOption,
    JsonOption,
    described,
    keep_source,
    say,
    say_json,
    warn,
)
from defilade.cli.debugging.files import Names, PathsArgument, opened, replays_in, require_file
from defilade.cli.debugging.games import GameLookup
from defilade.escaping import csv_cell, one_line
from defilade.files import replacing
from defilade.match import to_plain
from defilade.replays import Entry, Replay, ReplayError
from defilade.replays.analysis.attacks.rows import COLUMNS


class Format(StrEnum):
    """What `log` can write."""

    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"


@dataclass
class _Reading:
    """One run of `log`. Of `many` replays, one may be bad or lack a name that a filter gives."""

    paths: list[Path]
    extension: Names
    out: Path | None
    filters: tuple[Collection[str], Collection[str]]
    kinds: Collection[str]
    steps: Collection[int]
    told_to: str | None
    status: int = 0

    def __post_init__(self) -> None:
        self.many = len(self.paths) > 1 or self.paths[0].is_dir()

    def _each(self) -> Iterator[tuple[Path, Replay]]:
        read = False
        for file in replays_in(self.paths):
            keep_source(file, self.out)
            try:
                require_file(file)
                replay = opened(file, self.extension)
                if self.told_to is not None:
                    replay.reader.require_side(self.told_to)
            except (ReplayError, OSError) as error:
                if not self.many:
                    raise
                warn(f"error: {described(error)}")
                self.status = BAD_INPUT
                continue
            self.status, read = max(self.status, 0 if replay.complete else FOUND), True
            yield file, replay
        if not read:
            raise typer.Exit(BAD_INPUT)

    def _steps(self, replay: Replay) -> Collection[int]:
        if self.many and self.steps:
            return {step if step >= 0 else step + len(replay) + 1 for step in self.steps}
        return {*map(replay.number, self.steps)} or range(len(replay) + 1)

    def _entries(self, replay: Replay) -> Iterator[Entry]:
        steps = self._steps(replay)
        entries = replays.log(replay, *self.filters, self.kinds, self.told_to, not self.many)
        return (it for it in entries if it.step in steps)

    def text(self) -> Iterator[str]:
        for file, replay in self._each():
            lines = replays.transcript(self._entries(replay))
            yield from map(one_line, chain([f"== {file}"] * self.many, lines))

    def data(self) -> dict[str, Any]:
        files = [
            {"file": str(file), "notes": replay.notes, "events": _as_data(self._entries(replay))}
            for file, replay in self._each()
        ]
        return {"files": files} if self.many else files[0]

    def rows(self) -> Iterator[dict[str, Any]]:
        with GameLookup() as games:
            for file, replay in self._each():
                game, bots = games.find(file, replay) if self.many else (None, {})
                steps = self._steps(replay)
                if refereed := replay.refereed:
                    warn(f"{file}: a referee stepped in, first at step {refereed[0]}")
                for row in replays.attack_rows(replay, *self.filters, not self.many):
                    source = {"game": game, "bot": bots.get(row["side"]), "file": one_line(file)}
                    if row["step"] in steps:
                        yield source | row if self.many else row


def _as_data(entries: Iterable[Entry]) -> Any:
    return to_plain(
        [{"step": it.step, "text": replays.narrate(it.event), "event": it.event} for it in entries]
    )


def _csv(rows: Iterator[dict[str, Any]], many: bool) -> Iterator[str]:
    first = list(islice(rows, 1))  # so that bad input is found before anything is printed
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="")  # which gives each line back
    yield ",".join(("game", "bot", "file") * many + COLUMNS)
    yield from (writer.writerow(map(csv_cell, row.values())) for row in chain(first, rows))


def _deliver(lines: Iterable[str], out: Path | None) -> None:
    if out is None:
        for line in lines:
            print(line)
        return
    with replacing(out) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
    say(f"wrote {out}")


UnitFilter = Annotated[
    Names, typer.Option("--unit", metavar="ID", help="Only events that name this unit.")
]
SideFilter = Annotated[
    Names, typer.Option("--side", metavar="SIDE", help="Only events of this side or its units.")
]
TypeFilter = Annotated[
    Names, typer.Option("--type", metavar="TYPE", help="Only events of this type.")
]
StepFilter = Annotated[
    list[int] | None, typer.Option("--step", metavar="N", help="Only this step.")
]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="csv and jsonl have a row for each attack. Default: by --out."),
]


def log(
    paths: PathsArgument,
    unit: UnitFilter = None,
    side: SideFilter = None,
    kind: TypeFilter = None,
    step: StepFilter = None,
    told_to: Annotated[str | None, typer.Option(help="Only what this side was told.")] = None,
    form: FormatOption = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The file to write.")] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell battles, or export their attacks as one table.

    Each filter may be repeated.

    Example: defilade log a.dfr --unit r1 --type attacked
    """
    suffix = out.suffix.lower() if out else ""
    form = form or next((each for each in Format if suffix == f".{each}"), Format.TEXT)
    it = _Reading(paths, extension, out, (unit or (), side or ()), kind or (), step or (), told_to)
    if as_json and (out or form is not Format.TEXT):
        raise ValueError("--json prints the events, so it cannot go with --format or --out")
    if as_json:
        say_json(it.data())
    elif form is Format.TEXT:
        _deliver(it.text(), out)
    elif told_to or set(kind or ()) - {"attacked"}:
        raise ValueError(f"{form} lists whole attacks: for one side's, run `defilade fog` first")
    else:
        _deliver(
            _csv(it.rows(), it.many) if form is Format.CSV else map(json.dumps, it.rows()), out
        )
    raise typer.Exit(it.status)
