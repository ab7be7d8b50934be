"""The battle told in order: as lines of text, and as one flat row for each attack."""

import csv
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from typing import Any, TextIO

from msgspec import Struct

from defilade.components import events as e
from defilade.match import to_plain
from defilade.replays.aftermath import attacks_in
from defilade.replays.errors import ReplayError
from defilade.replays.frames import Frame
from defilade.replays.layout import tables_of
from defilade.replays.narration import heading, narrate
from defilade.replays.replay import Replay

_NAMING = ("unit", "target", "by", "ward", "body")
_ROLLS = ("weapon", "outcome", "d20", "need", "d10", "limb", "place", "body", "ward", "damage")
ATTACK_COLUMNS = (
    *("step", "round", "side", "unit", "target", "x", "y"),
    *_ROLLS,
    *("dice", "modifiers", "wounds", "kills", "terrain_loss"),
)


class Entry(Struct, frozen=True):
    """An event, with the `heading` of its step. Those of the start are in step 0."""

    step: int
    heading: str
    event: Any


class _Filter:
    """Picks the events that name some units or sides, and are of some types."""

    def __init__(
        self, replay: Replay, units: Collection[str], sides: Collection[str], types: Collection[str]
    ) -> None:
        self._units, self._sides, self._types = units, sides, types
        self._side_of = _sides_of_units(replay) if units or sides else {}
        known = tables_of(replay.reader.header.types)["events"]
        for what, asked, there in (
            ("unit", units, self._side_of),
            ("side", sides, replay.scenario.sides),
            ("event type", types, known),
        ):
            for name in asked:
                if name not in there:
                    some = ", ".join(list(there)[:40])
                    raise ReplayError(f"the replay has no {what} {name!r}; there are {some}")

    def __call__(self, event: Any) -> bool:
        it = to_plain(event)
        values = [it.get(field) for field in _NAMING]
        named = [name for each in values for name in (each if type(each) is list else [each])]
        named = [name for name in named if type(name) is str]
        sides = [it.get("side"), it.get("winner"), *map(self._side_of.get, named)]
        return (
            (not self._types or it["type"] in self._types)
            and (not self._units or any(name in named for name in self._units))
            and (not self._sides or any(side in sides for side in self._sides))
        )


def _sides_of_units(replay: Replay) -> dict[str, Any]:
    """Every unit that the replay knows of. In a fogged one, enemies come and go."""
    last = replay.state(len(replay) if replay.side is None else 0)
    sides = {name: held["Profile"].get("side") for name, held in last.items() if "Profile" in held}
    for frame in replay if replay.side is not None else ():
        sides |= {
            change.entity: change.new.get("side")
            for change in frame.changes
            if change.component == "Profile" and change.new
        }
    return sides


def log(
    replay: Replay,
    units: Collection[str] = (),
    sides: Collection[str] = (),
    types: Collection[str] = (),
    told_to: str | None = None,
) -> Iterator[Entry]:
    """The events that name one of `units`, concern one of `sides` and are of one of `types`.

    An empty filter lets all through. With `told_to`, events are as that side was told them.
    """
    wanted = _Filter(replay, units, sides, types)
    stories = replay.stories(0)
    if told_to is not None and told_to not in stories:
        raise ReplayError(f"the replay has the story of {', '.join(stories)}, not of {told_to!r}")
    # Of what came before the first step, the file has only what the sides were told.
    told = [stories[told_to]] if told_to else stories.values()
    for event in _merged(told):
        if wanted(event):
            yield Entry(0, "before the first step", event)
    for frame in replay:
        for event in filter(wanted, frame.told[told_to] if told_to else frame.events):
            yield Entry(frame.number, heading(frame), event)


def _merged(stories: Iterable[list[Any]]) -> list[Any]:
    """Several sides' stories as one, with what they were all told given once."""
    merged: list[Any] = []
    for story in stories:
        texts = [repr(each) for each in merged], [repr(each) for each in story]
        for verb, _, end, first, last in reversed(SequenceMatcher(None, *texts).get_opcodes()):
            if verb != "equal":
                merged[end:end] = story[first:last]
    return merged


def transcript(entries: Iterable[Entry]) -> Iterator[str]:
    """A log as text: each step's heading, and under it a line for each event."""
    step = None
    for entry in entries:
        if entry.step != step:
            step = entry.step
            yield entry.heading
        yield f"  {narrate(entry.event)}"


def _row(frame: Frame, attack: e.Attacked, effects: list[Any]) -> dict[str, Any]:
    values = [frame.number, frame.round, frame.side, attack.unit, attack.target]
    values += [*(attack.at or (None, None)), *(getattr(attack, name) for name in _ROLLS)]
    values += [
        " ".join(map(str, attack.dice)),
        " ".join(f"{name}{value:+}" for name, value in attack.modifiers.items()),
        sum(each.damage for each in effects if isinstance(each, e.Wounded)),
        sum(isinstance(each, e.Killed) for each in effects),
        sum(each.loss for each in effects if isinstance(each, e.TerrainDamaged)),
    ]
    return dict(zip(ATTACK_COLUMNS, values, strict=True))


def attack_rows(
    replay: Replay, units: Collection[str] = (), sides: Collection[str] = ()
) -> Iterator[dict[str, Any]]:
    """One flat row for each attack that names one of `units`, and was made by one of `sides`."""
    _Filter(replay, (), sides, ())
    wanted = _Filter(replay, units, (), ())
    for frame in replay:
        for place, effects in attacks_in(frame).items():
            if wanted(frame.events[place]) and (not sides or frame.side in sides):
                yield _row(frame, frame.events[place], effects)


def _inert(value: Any) -> Any:
    """Text that a spreadsheet will not run as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def write_csv(rows: Iterable[dict[str, Any]], file: TextIO) -> None:
    """Write attack rows under a row of headings."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(ATTACK_COLUMNS)
    writer.writerows(map(_inert, row.values()) for row in rows)
