"""How these commands name, open and leave a replay."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from defilade.cli.common import FOUND, extensions_from, say, say_json, warn
from defilade.cli.playing import keep_source

if TYPE_CHECKING:
    from defilade.replays import Replay

FileArgument = Annotated[Path, typer.Argument(help="A replay: .dfr, or .dfr.gz.")]
StepOption = Annotated[int, typer.Option(help="Steps count from 1, and -1 is the last.")]
ReplayOut = Annotated[Path, typer.Option("--out", "-o", help="The replay to write.")]
Names = list[str] | None


def opened(file: Path, extension: list[str] | None, out: Path | None = None) -> "Replay":
    """Load a replay, and say up front whatever is unusual about it."""
    from defilade.replays import load

    replay = load(file, extensions_from(extension))
    keep_source(file, out)
    for note in replay.notes:
        warn(f"{file}: {note}")
    return replay


def say_written(out: Path, replay: "Replay", as_json: bool) -> None:
    """Tell of a file that was made from a replay."""
    if as_json:
        say_json({"file": str(out), "notes": replay.notes})
    else:
        say(f"wrote {out}")


def leave(replay: "Replay") -> None:
    """End a command, with status 1 if its replay was cut off."""
    if not replay.complete:
        raise typer.Exit(FOUND)
