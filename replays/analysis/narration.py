"""Events, orders and steps as lines for people."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec import ValidationError

from defilade.bots.faults import raised_at
from defilade.components import Result
from defilade.components.events import MatchEnded
from defilade.match import to_plain
from defilade.replays.engine import built_in_event, sentence_of
from defilade.replays.format.baseline import Fields
from defilade.replays.format.frames import Frame
from defilade.rules.attacks.impact import hits

UNSEEN = "someone unseen"
UNKNOWN = "something unknown applied"

_CARRIED = ("hull", "shield")  # which never wear


def cell(at: Any) -> str:
    """A cell as text."""
    return "an unseen cell" if at is None else f"({at[0]}, {at[1]})"


def site(at: Any, toward: Any = None) -> str:
    """Where something is: in a cell, or on its edge toward another."""
    return f"between {cell(at)} and {cell(toward)}" if toward else f"at {cell(at)}"


def spaced(name: str) -> str:
    """A name from the rules, as words."""
    return name.replace("_", " ")


def counted(number: int, noun: str) -> str:
    """A number of things."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def percent(chance: str) -> str:
    """A chance such as "11/20" as a percentage."""
    return f"{float(Fraction(chance)):.1%}"


def round_name(number: int) -> str:
    """A round, or what comes before the first."""
    return f"round {number}" if number else "deployment"


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few of a list, and how many more it has."""
    shown, more = ", ".join(names[:most]), len(names) - most
    return f"{shown} and {more} more" if more > 0 else shown


def _moved(it: Fields) -> str:
    moves = f"moves from {cell(it['origin'])}" if it["origin"] else "is seen moving"
    return f"{it['unit']} {moves} to {cell(it['path'][-1])}"


def _outcome(it: Fields) -> str:
    stopped = it.get("d20") is not None and it.get("damage") is None
    outcomes = {
        "hit": f"hit on the {spaced(it['limb'])}" if it.get("limb") else "hit",
        "wild": "goes wild",
        "cover": "strikes cover",
        "shield": "stopped by a shield" if stopped else "strikes a shield",
        "body": f"{it.get('body') or UNSEEN} is in the way",
        "unknown": "result unseen",
    }
    return str(outcomes.get(it["outcome"], it["outcome"]))


def belies_its_roll(outcome: str, d20: int | None, need: int | None) -> bool:
    """Whether the d20 says otherwise: the side was not told of a modifier, or of a body."""
    if d20 is None or need is None or outcome not in ("hit", "miss"):
        return False
    return hits(d20, need) != (outcome == "hit")


def _nth(it: Fields) -> str:
    """Which of its unit's attacks in the step an event is of, unless it is the first."""
    number = it.get("attack", 0) + 1
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix} " if number > 1 else ""


def _attacked(it: Fields) -> str:
    verb = f"makes its {_nth(it)}attack on" if _nth(it) else "attacks"
    line = f"{it['unit'] or UNSEEN} {verb} {it['target'] or cell(it['at'])}"
    if it.get("ward"):
        line += f", who guards {it['ward']},"
    if it.get("weapon"):
        line += f" with {spaced(it['weapon'])}"
    if "overwatch" in it.get("modifiers", ()):
        line += " from overwatch"
    if it.get("d20") is not None:
        line += f" (d20 {it['d20']}, needs {it['need']})"
    damage = "" if it.get("damage") is None else f", {it['damage']} damage rolled"
    unknown = f"; {UNKNOWN}" * belies_its_roll(it["outcome"], it.get("d20"), it.get("need"))
    return f"{line}: {_outcome(it)}{damage}{unknown}"


def _thing(it: Fields) -> str:
    return f"the {spaced(it['terrain'])} {site(it['at'], it.get('toward'))}"


def _struck(it: Fields) -> str:
    results = {
        "blocked": "stops it",
        "chipped": "stops it" if it["terrain"] in _CARRIED else "is chipped",
        "penetrated": f"lets {it['through']} through",
    }
    return f"{it['damage']} damage meets {_thing(it)}, which {results[it['outcome']]}"


def _wounded(it: Fields) -> str:
    cause = f"{_nth(it)}attack" if _nth(it) else it["cause"]
    source = f"{it['by']}'s {cause}" if it["by"] else f"the {it['cause']}"
    return f"{it['unit']} loses {it['damage']} hp to {source}, and has {it['hp']} left"


def _destroyed(it: Fields) -> str:
    if it["terrain"] == "hill":
        return f"the hill at {cell(it['at'])} is worn down to height {it['height']}"
    left = "" if it["becomes"] == "open" else f", leaving {spaced(it['becomes'])}"
    return f"{_thing(it)} is destroyed{left}"


def _plunged(it: Fields) -> str:
    fate = f"lands for +{it['damage_bonus']} damage" if it["passed"] else "falls"
    roll = f"(d20 {it['d20']}, needs {it['need']})"
    drop = "1 inch" if it["inches"] == 1 else f"{it['inches']} inches"
    return f"{it['unit']} plunges {drop} {roll} and {fate}"


def _conceded(it: Fields) -> str:
    verb = "resigns" if it["manner"] == "resignation" else "forfeits"
    return f"{it['side']} {verb}" + (f": {it['reason']}" if it["reason"] else "")


def _ended(it: Fields) -> str:
    winner, allies = it["winner"], it.get("allies")
    won = (
        f"{', '.join([winner, *allies[:-1]])} and {allies[-1]} win" if allies else f"{winner} wins"
    )
    return f"{won if winner else 'the match is drawn'} ({spaced(it['reason'])})"


# A template gets each field as text: cells in brackets, and the rules' names with spaces.
_LINES: dict[str, str | Callable[[Fields], str]] = {
    "initiative_rolled": "{side} rolls {d20} for initiative",
    "turn_started": lambda it: f"{round_name(it['round'])}: {it['side']} to play",
    "moved": _moved,
    "order_failed": "{unit}'s {order} order is stopped: {reason}",
    "faced": "{unit} faces {facing}",
    "went_to_ground": "{unit} goes to ground",
    "shield_raised": "{unit} raises its shield",
    "ring_formed": "{unit} joins a ring",
    "guard_set": "{unit} guards {ward}",
    "sighted": "{side} sights {unit} at {at}",
    "lost_sight": "{side} loses sight of {unit} at {at}",
    "sensed": lambda it: f"{it['side']} senses {it['unit']}, through {', '.join(it['by'])}",
    "spot_rolled": lambda it: (
        f"{it['unit']} {'marks' if it['marked'] else 'fails to mark'} {it['target']} "
        f"(d20 {it['d20']}" + (f", d10 {it['d10']})" if it.get("d10") else ")")
    ),
    "hide_rolled": lambda it: (
        f"{it['side']} {'finds' if it['found'] else 'does not find'} {it['unit']} "
        f"(d10 {it['d10']} against {it['concealment']}% concealment)"
    ),
    "plunged": _plunged,
    "attacked": _attacked,
    "cover_rolled": lambda it: (
        f"{it['by']} rolls {it['d10']} on the d10, against "
        f"{it['bands'][-1]['upto'] if it['bands'] else 0}% cover and "
        f"{it['concealment']}% concealment"
    ),
    "struck": _struck,
    "scattered": lambda it: (
        f"{it['by']}'s blast scatters {counted(it['cells'], 'cell')} from {cell(it['origin'])}"
    ),
    "burst": "a blast of {damage} damage and radius {radius} bursts at {at}",
    "caught": "{damage} of the blast reaches {unit}",
    "wounded": _wounded,
    "blinded": lambda it: (
        f"{it['unit']} is {it['percent']}% blinded for "
        + (counted(it["rounds"], "round") if it["rounds"] else "good")
    ),
    "smoke_laid": lambda it: (
        f"smoke fills {counted(len(it['cells']), 'cell')} for {counted(it['rounds'], 'round')}"
    ),
    "smoke_cleared": lambda it: f"smoke clears from {counted(len(it['cells']), 'cell')}",
    "terrain_damaged": lambda it: (
        f"{_thing(it)} loses {it['loss']} durability, and has {it['durability']} left"
    ),
    "collapsed": "the {terrain} at {at} collapses for {damage} damage",
    "terrain_destroyed": _destroyed,
    "killed": "{unit} is killed at {at}",
    "scored": "{side} holds the objective at {at}, for a score of {points}",
    "reinforced": lambda it: (
        f"{it['unit']} arrives " + (f"at {cell(it['at'])}" if it["at"] else "off the table")
    ),
    "healed": "{unit} is healed to {hp} hp",
    "removed": "{unit} is taken out of the match",
    "conceded": _conceded,
    "match_ended": _ended,
}


def _shown(name: str, value: Any) -> Any:
    if name == "at":
        return cell(value)
    if value is None:
        return UNSEEN
    return spaced(value) if name in ("terrain", "order", "reason") else value


def listed_fields(it: Fields) -> str:
    """Any event or order, as its name and its fields."""
    fields = ", ".join(
        f"{spaced(name)} {value if isinstance(value, str) else json.dumps(value)}"
        for name, value in it.items()
        if name not in ("type", "unit") and value is not None
    )
    subject = f"{it['unit']}: " if isinstance(it.get("unit"), str) else ""
    return subject + spaced(str(it.get("type"))) + (f" ({fields})" if fields else "")


def _as_object(wire: Fields) -> Any:
    """A built-in event from its wire form, since the optional rules' have their own sentences."""
    with suppress(ValidationError):
        return None if wire.get("type") in _LINES else built_in_event(wire)
    return None


def narrate(event: Any) -> str:
    """One line for an event or its wire form: built in or a house rule's, whole or fogged."""
    try:
        if sentence := sentence_of(_as_object(event) if isinstance(event, dict) else event):
            return str(sentence)
    except Exception as error:  # a house rule's, perhaps over a name that the fog has blanked
        return f"{listed_fields(to_plain(event))}; its sentence failed: {raised_at(error)}"
    it = to_plain(event)
    line = _LINES.get(it.get("type"), listed_fields)
    try:
        if callable(line):
            return line(it)
        return line.format_map({name: _shown(name, value) for name, value in it.items()})
    except (LookupError, TypeError, AttributeError):  # another release wrote it with other fields
        return listed_fields(it)


def ending(result: Result) -> str:
    """How a match ended."""
    shared = [name for name in MatchEnded.__struct_fields__ if hasattr(result, name)]
    return narrate(MatchEnded(**{name: getattr(result, name) for name in shared}))


def heading(frame: Frame) -> str:
    """One line that says what a step is."""
    doings = {
        "orders": f"{frame.side} gives {counted(len(frame.orders), 'order')}",
        "end_turn": f"{frame.side} ends its turn",
        "referee": "the referee steps in",
        "seen": f"in {frame.side}'s turn",
    }
    return f"step {frame.number}, {round_name(frame.round)}: {doings[frame.kind]}"
