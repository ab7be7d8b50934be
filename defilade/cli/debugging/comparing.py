"""The commands that find where runs part: `verify` and `diff`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from defilade.cli.common import (
    BAD_INPUT,
    FOUND,
    ExtensionOption,
    JsonOption,
    described,
    extensions_from,
    say,
    say_json,
    warn,
)
from defilade.cli.debugging.files import FileArgument, opened

_SUFFIXES = (".dfr", ".dfr.gz")


def _replays_in(path: Path) -> list[Path]:
    """A folder's replays. Anything else stands for itself, and is reported in its turn."""
    inside = (it for it in path.rglob("*") if it.name.lower().endswith(_SUFFIXES))
    return sorted(filter(Path.is_file, inside)) or [path]


def verify(
    paths: Annotated[list[Path], typer.Argument(help="Replays, or folders to search for them.")],
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that replays are intact and still play out the same.

    Exit status 1 if one diverges or is incomplete.

    Example: defilade verify a.dfr
    """
    from defilade import replays

    extensions, status = extensions_from(extension), 0
    reports: list[dict[str, Any]] = []
    for file in [each for path in paths for each in _replays_in(path)]:
        try:
            if file.is_dir():
                raise replays.ReplayError(f"{file} holds no {' or '.join(_SUFFIXES)} files")
            verdict = replays.verify(file, extensions)
        except (replays.ReplayError, OSError) as error:
            fault = described(error)
            warn(f"error: {fault}")
            reports.append({"file": str(file), "ok": False, "status": "error", "error": fault})
            status = BAD_INPUT
            continue
        reports.append({"file": str(file), **verdict.to_dict()})
        status = max(status, 0 if verdict else FOUND)
        if not as_json:
            say(f"{file}: " + "\n  ".join(verdict.lines))
    if as_json:
        say_json({"ok": not status, "files": reports})
    elif len(reports) > 1:
        say(f"{sum(each['ok'] for each in reports)} of {len(reports)} replays are fine")
    raise typer.Exit(status)


def diff(
    a: FileArgument, b: FileArgument, extension: ExtensionOption = None, as_json: JsonOption = False
) -> None:
    """Find where two replays first differ, and in what.

    Exit status 1 if they differ.

    Example: defilade diff a.dfr b.dfr
    """
    from defilade import replays

    found = replays.diff(opened(a, extension), opened(b, extension))
    if as_json:
        say_json(found.to_dict())
    else:
        say("\n".join(found.lines))
    raise typer.Exit(0 if found.same else FOUND)
