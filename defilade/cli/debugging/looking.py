"""The commands that look at a replay: `explain` and `view`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from defilade.cli.common import ExtensionOption, JsonOption, say, say_json
from defilade.cli.debugging.files import FileArgument, StepOption, leave, opened, say_written, stem
from defilade.escaping import one_line
from defilade.files import write_file
from defilade.replays.analysis.attacks.explanation import Explanation, attacks_at
from defilade.replays.viewer import page

_SHARED = ("reaction", "line", "sight", "odds", "modifiers")


def _briefly(found: list[Explanation]) -> Iterator[list[str]]:
    """A squad's later rolls leave out the line, sight, odds and modifiers of its first."""
    shared: list[str] = []
    for each in found:
        yield [line for line in each.lines if each.roll == 1 or line not in shared]
        shared = [line for line in each.lines[1:] if line.split()[0] in _SHARED]


def explain(
    file: FileArgument,
    step: StepOption,
    unit: Annotated[str | None, typer.Option(help="The attacker. Default: each in turn.")] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take an attack apart: its line, odds, dice and damage.

    Example: defilade explain a.dfr --step 10 --unit r3
    """
    replay = opened(file, extension)
    found = attacks_at(replay, step, unit)
    if as_json:
        say_json({"notes": replay.notes, "attacks": [each.to_dict() for each in found]})
    else:
        say("\n\n".join("\n".join(map(one_line, lines)) for lines in _briefly(found)))
    leave(replay)


def view(
    file: FileArgument,
    other: Annotated[
        Path | None, typer.Argument(help="A second run: the page opens where the two part.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The page. Default: beside the replay.")
    ] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a replay as one HTML page, which needs no network.

    Example: defilade view a.dfr -o a.html, or defilade view a.dfr b.dfr
    """
    files = [file] if other is None else [file, other]
    out = out or file.with_name("-vs-".join(map(stem, files)) + ".html")
    runs = [opened(each, extension, out) for each in files]
    names = ("", "") if other is None else (one_line(file.name), one_line(other.name))
    write_file(out, page(runs[0], None if other is None else runs[1], names))
    say_written(out, runs[0], as_json)
    for run in runs:
        leave(run)
