"""Commands for people who hold a replay."""

import json
from collections.abc import Iterator
from enum import StrEnum
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from defilade.cli.common import (
    BAD_INPUT,
    FOUND,
    ExtensionOption,
    JsonOption,
    extensions_from,
    say,
    say_json,
    say_table,
    warn,
)
from defilade.cli.drawing import draw_match, draw_view
from defilade.cli.playing import BotOption, running_bots, seated, seats, summary
from defilade.match import View, to_plain
from defilade.rules.unit import Unit

if TYPE_CHECKING:
    from defilade.replays import Replay

SUFFIXES = (".dfr", ".dfr.gz")

FileArgument = Annotated[Path, typer.Argument(help="A replay: .dfr, or .dfr.gz.")]
StepOption = Annotated[int, typer.Option(help="Steps count from 1, and -1 is the last.")]
ReplayOut = Annotated[Path, typer.Option("--out", "-o", help="The replay to write.")]


class Format(StrEnum):
    """What `log` can write."""

    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"


def _open(file: Path, extension: list[str] | None, out: Path | None = None) -> "Replay":
    """Load a replay, and say up front whatever is unusual about it."""
    from defilade.replays import load

    replay = load(file, extensions_from(extension))
    if out is not None and out.exists() and out.samefile(file):
        raise ValueError(f"{out} is the replay being read: give another file to write")
    for note in replay.notes:
        warn(f"{file}: {note}")
    return replay


def _leave(replay: "Replay") -> None:
    if not replay.complete:
        raise typer.Exit(FOUND)


def _unit_row(unit: Unit) -> list[object]:
    flags = {"gone to ground": unit.gone_to_ground, "ring": unit.ring, "unaware": not unit.aware}
    notes = ", ".join(name for name, applies in flags.items() if applies)
    at = f"({unit.at[0]}, {unit.at[1]})" if unit.at else "off table"
    return [unit.id, unit.side, at, unit.facing, f"{unit.hp}/{unit.max_hp}", notes]


def _say_intel(replay: "Replay", number: int, view: View | None) -> None:
    from defilade.replays.fog import intel

    known = intel(replay, number, view)
    for lost in known.last_known:
        say(f"{lost.id} was last seen at {lost.at}, in round {lost.round}")
    for contact in known.contacts:
        say(f"{contact.id} is sensed by {', '.join(contact.sensed_by)}")


def show(
    file: FileArgument,
    step: Annotated[int, typer.Option(help="0 is the start, and -1 the end.")] = -1,
    side: Annotated[str | None, typer.Option(help="Show only what this side knew.")] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw the board after a step, as the referee or one side saw it.

    Example: defilade show a.dfr --step 12 --side red
    """
    replay = _open(file, extension)
    number = replay.number(step)
    if side not in (None, *replay.reader.sides):
        raise ValueError(
            f"there is no view for {side!r}, only for {', '.join(replay.reader.sides)}"
        )
    match = replay.glance(number)
    view = match.view(side) if side else None
    if as_json:
        held = {"view": view.to_dict()} if view else {"state": to_plain(replay.state(number))}
        say_json({"step": number, "steps": len(replay), "notes": replay.notes, **held})
    else:
        result = match.result
        ending = result and f"{result.winner or 'nobody'} has won ({result.reason})"
        doing = ending or f"{match.active_side} to play"
        say(f"step {number} of {len(replay)}, round {match.round}: {doing}\n")
        say(f"{draw_view(view) if view else draw_match(match)}\n")
        units = (*view.units, *view.enemies) if view else match.units
        say_table(("unit", "side", "at", "facing", "hp", ""), map(_unit_row, units))
        _say_intel(replay, number, view)
    _leave(replay)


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


Names = list[str] | None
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

    replay = _open(file, extension, out)
    form = form or {f".{each}": each for each in Format}.get(out.suffix if out else "", Format.TEXT)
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
    _leave(replay)


def explain(
    file: FileArgument,
    step: StepOption,
    unit: Annotated[str | None, typer.Option(help="The attacker. Default: each in turn.")] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take an attack apart: the line, sight, odds, modifiers, dice and damage.

    Example: defilade explain a.dfr --step 12 --unit r1
    """
    from defilade import replays

    replay = _open(file, extension)
    frame = replay.step(step)
    if unit is not None:
        found = [replays.explain(replay, step, unit)]
    elif not (found := replays.explain_step(frame, replay.glance(frame.number - 1))):
        raise ValueError(f"step {frame.number} has no attacks: `log --type attacked` lists them")
    if as_json:
        say_json({"notes": replay.notes, "attacks": [each.to_dict() for each in found]})
    else:
        say("\n\n".join("\n".join(each.lines) for each in found))
    _leave(replay)


def _replays_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(it for it in path.rglob("*") if it.name.endswith(SUFFIXES) and it.is_file())
    if not found:
        raise ValueError(f"{path} holds no {' or '.join(SUFFIXES)} files")
    return found


def verify(
    paths: Annotated[list[Path], typer.Argument(help="Replays, or folders to search for them.")],
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check every byte of some replays, and that their orders still play out the same.

    Example: defilade verify a.dfr tests/replays/golden
    """
    from defilade import replays

    extensions, status = extensions_from(extension), 0
    reports: list[dict[str, Any]] = []
    for file in [each for path in paths for each in _replays_in(path)]:
        try:
            verdict = replays.verify(file, extensions)
        except (replays.ReplayError, OSError) as error:
            warn(f"error: {error}")
            reports.append({"file": str(file), "ok": False, "status": "error", "error": str(error)})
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
    """Find the first step at which two replays differ, and what differs.

    Example: defilade diff a.dfr b.dfr
    """
    from defilade import replays

    found = replays.diff(_open(a, extension), _open(b, extension))
    if as_json:
        say_json(found.to_dict())
    else:
        say("\n".join(found.lines))
    raise typer.Exit(0 if found.same else FOUND)


def _parsed(orders: list[str]) -> Iterator[Any]:
    for text in orders:
        try:
            given = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"--order is not JSON: {error}") from None
        yield from given if isinstance(given, list) else [given]


OrderOption = Annotated[
    Names, typer.Option("--order", metavar="JSON", help="An order to give. May be repeated.")
]


def branch(
    file: FileArgument,
    step: StepOption,
    out: ReplayOut,
    order: OrderOption = None,
    drop: Annotated[bool, typer.Option("--drop", help="Drop the step's other orders.")] = False,
    bot: BotOption = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a step again with an order changed, let bots finish, and save the result.

    Example: defilade branch a.dfr --step 3 --order '{"type":"go_to_ground","unit":"r1"}' -o b.dfr
    """
    from defilade import replays

    replay, orders = _open(file, extension, out), list(_parsed(order or []))
    with running_bots(as_json):
        players = seated(seats(replay.scenario.sides, bot), replay.seed or 0)
        match = replays.branch(replay, step, out, orders, players, keep=not drop)
    if as_json:
        say_json({**summary(match), "step": replay.number(step), "replay": str(out)})
    else:
        for name, result in ((file, replay.result), (out, match.result)):
            ending = result and replays.narrate({"type": "match_ended", **to_plain(result)})
            say(f"{name}: {ending or 'unfinished'}")
    _leave(replay)


def fog(
    file: FileArgument,
    side: Annotated[str, typer.Option(help="The side whose player is to get it.")],
    out: ReplayOut,
    extension: ExtensionOption = None,
) -> None:
    """Export one side's replay, safe to hand to its player: no seed, and nothing unseen.

    Example: defilade fog a.dfr --side red -o red.dfr
    """
    from defilade import replays

    replay = _open(file, extension, out)
    replays.export_fogged(replay, side, out)
    say(f"wrote {out}")
    _leave(replay)


def view(
    file: FileArgument,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The page. Default: beside the replay.")
    ] = None,
    extension: ExtensionOption = None,
) -> None:
    """Write a replay as one HTML page, which needs no network.

    Example: defilade view a.dfr -o a.html
    """
    from defilade.replays.viewer import page

    out = out or file.with_name(file.name.removesuffix(".gz").removesuffix(".dfr") + ".html")
    replay = _open(file, extension, out)
    out.write_text(page(replay), "utf-8")
    say(f"wrote {out}")
    _leave(replay)


COMMANDS = tuple(
    (each.__name__, each) for each in (show, log, explain, verify, diff, branch, fog, view)
)
