"""The commands that look at a replay: `show`, `explain` and `view`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from defilade.cli.common import ExtensionOption, JsonOption, say, say_json, say_table
from defilade.cli.debugging.files import FileArgument, StepOption, leave, opened, say_written
from defilade.cli.drawing import draw_match, draw_view
from defilade.match import View, to_plain
from defilade.rules.unit import Unit

if TYPE_CHECKING:
    from defilade.replays import Replay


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
    replay = opened(file, extension)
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
    leave(replay)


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

    replay = opened(file, extension)
    frame = replay.step(step)
    if unit is not None:
        found = [replays.explain(replay, step, unit)]
    elif not (found := replays.explain_step(frame, replay.glance(frame.number - 1))):
        raise ValueError(f"step {frame.number} has no attacks: `log --type attacked` lists them")
    if as_json:
        say_json({"notes": replay.notes, "attacks": [each.to_dict() for each in found]})
    else:
        say("\n\n".join("\n".join(each.lines) for each in found))
    leave(replay)


def view(
    file: FileArgument,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The page. Default: beside the replay.")
    ] = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a replay as one HTML page, which needs no network.

    Example: defilade view a.dfr -o a.html
    """
    from defilade.replays.viewer import page

    out = out or file.with_name(file.name.removesuffix(".gz").removesuffix(".dfr") + ".html")
    replay = opened(file, extension, out)
    out.write_text(page(replay), "utf-8")
    say_written(out, replay, as_json)
    leave(replay)
