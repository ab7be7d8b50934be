"""One flat row for each attack, for a spreadsheet or a data frame."""

from collections.abc import Collection, Iterator
from typing import Any

from defilade.components import events as e
from defilade.replays.analysis.attacks.attribution import attacks_in
from defilade.replays.analysis.filtering import Filter, require
from defilade.replays.format.frames import Frame
from defilade.replays.replay import Replay

_ROLLS = ("weapon", "outcome", "d20", "need", "d10", "limb", "place", "body", "ward", "damage")
COLUMNS = (
    *("step", "round", "side", "unit", "target", "x", "y"),
    *_ROLLS,
    *("dice", "modifiers", "wounds", "kills", "terrain_loss", "attack", "damage_modifiers"),
)


def _amounts(named: dict[str, int]) -> str:
    return " ".join(f"{name}{value:+}" for name, value in named.items())


def _row(frame: Frame, side: str | None, attack: e.Attacked, effects: list[Any]) -> dict[str, Any]:
    values = [frame.number, frame.round, side, attack.unit, attack.target]
    values += [*(attack.at or (None, None)), *(getattr(attack, name) for name in _ROLLS)]
    values += [
        " ".join(map(str, attack.dice)),
        _amounts(attack.modifiers),
        sum(each.damage for each in effects if isinstance(each, e.Wounded)),
        sum(isinstance(each, e.Killed) for each in effects),
        sum(each.loss for each in effects if isinstance(each, e.TerrainDamaged)),
        attack.attack,
        _amounts(attack.damage_modifiers),
    ]
    return dict(zip(COLUMNS, values, strict=True))


def attack_rows(
    replay: Replay, units: Collection[str] = (), sides: Collection[str] = (), strict: bool = True
) -> Iterator[dict[str, Any]]:
    """A flat row for each roll to hit that names one of `units`, and was made by one of `sides`."""
    require("side", sides if strict else (), replay.scenario.sides)
    wanted = Filter(replay, units, strict=strict)
    start = replay.state(0)
    side_of = {name: it["Profile"]["side"] for name, it in start.items() if "Profile" in it}
    for frame in replay:
        for it in frame.changes:
            if it.component == "Profile" and it.new:
                side_of[it.entity] = it.new["side"]
        # An unseen attacker is the active side's, unless it fires at that side, in reaction.
        for place, effects in attacks_in(frame).items():
            attack = frame.events[place]
            guess = None if side_of.get(attack.target) == frame.side else frame.side
            side = side_of.get(attack.unit, guess)
            if wanted(attack) and (not sides or side in sides):
                yield _row(frame, side, attack, effects)
