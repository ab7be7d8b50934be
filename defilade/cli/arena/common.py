"""What the commands that play many games share: options, a progress bar and the standings."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins
from rich import console, progress
from typer import Argument, Option

from defilade.arena import Results
from defilade.arena.report import tables
from defilade.arena.running.runner import Progress
from defilade.arena.statistics.sequential import SprtState
from defilade.cli.common import say, say_json, say_table, warn
from defilade.escaping import one_line

INTERRUPTED = 130
BOT_HELP = "A built-in name, module:Class or cmd:COMMAND LINE."

_SHOWN_FORFEITS = 5
_WIDEST_CROSS_TABLE = 12  # bots

FolderArgument = Annotated[Path, Argument(help="A tournament's folder.")]
WorkersOption = Annotated[int | None, Option(help="Processes to play on. By default, one a core.")]
SchedulerOption = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on a Dask cluster instead.")
]


@contextmanager
def progress_bar(stored: bool = True) -> Iterator["Progress | None"]:
    """A bar on standard error if that is a terminal, and a word on how to resume after Ctrl-C."""
    # Dask would log a traceback for a lost scheduler, which is reported as an error anyway.
    logging.getLogger("distributed.client").disabled = True
    try:
        if sys.stderr.isatty():
            yield from _bar()
        else:
            yield None
    except KeyboardInterrupt:
        if stored:
            warn("Stopped. The finished games are stored: run the same command again to go on.")
        raise typer.Exit(INTERRUPTED) from None


def _bar() -> Iterator[Progress]:
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "games,")
    left = (progress.TimeRemainingColumn(), "left {task.description}")
    terminal = console.Console(stderr=True)
    with progress.Progress(
        *columns, *left, console=terminal, transient=True, refresh_per_second=2
    ) as bar:

        def show(stored: int, total: int, test: SprtState | None) -> None:
            state = f"at most, LLR {test.llr:.2f}" if test else ""
            if not bar.task_ids:  # earlier runs' games must not count toward the speed
                bar.add_task(state, total=total, completed=stored)
            bar.update(bar.task_ids[0], total=total, completed=stored, description=state)

        yield show


def show_results(results: Results, out: Path, as_json: bool) -> None:
    """Print a tournament's tables and its first forfeits, or its results as JSON."""
    if as_json:
        say_json(to_builtins(results))
        return
    crossed = [tables.cross_table] if len(results.standings) <= _WIDEST_CROSS_TABLE else []
    for table in (tables.standings, *crossed, tables.seats):
        say_table(*table(results))
        say()
    if len(results.standings) == 2:
        gap = next(each for each in results.cross_table if each.bot == results.standings[0].bot)
        lead = f"{gap.bot} leads by" if gap.elo else "The bots are level, at"
        say(f"{lead} {gap.elo:.1f} ± {gap.error:.1f} Elo.")
    if results.sprt:
        say(tables.conclusion(results.sprt, results.cross_table[0].bot))
    for each in results.forfeits[:_SHOWN_FORFEITS]:
        say(f"Game {each.game} was forfeited: {each.bot} {one_line(each.reason)}")
    say(f"{results.games:,} games, seed {results.seed}. The report is {out / 'report.html'}")
