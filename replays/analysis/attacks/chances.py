"""The odds of a recorded attack, as its side could have asked for them."""

from collections.abc import Iterator, Sequence
from typing import Any

from defilade.components.events import Attacked, Wounded
from defilade.components.orders import Attack, AttackOrder
from defilade.match import Match
from defilade.replays.analysis.narration import percent
from defilade.replays.engine import odds_with
from defilade.rules.odds import Odds
from defilade.rules.refusals import IllegalOrder
from defilade.rules.unit import Unit


def odds_of(
    attack: Attacked, order: AttackOrder | None, side: str, before: Match, now: Match
) -> tuple[Odds, dict[str, int]] | None:
    """The odds at the roll, or before a charge or plunge set off, and house rules' part in the d10.

    With no order it is a reaction, which has modifiers of its own. None if the target was unseen.
    """
    target, extra = attack.ward or attack.target or attack.at, {} if order else attack.modifiers
    if order is None and attack.unit and target:
        called = attack.limb if "called_shot" in attack.modifiers else None
        order = Attack(attack.unit, target, attack.weapon, called)  # type: ignore[arg-type]
    try:
        view = (now if isinstance(order, Attack) else before).view(side)
        return odds_with(view, order, extra) if order else None
    except IllegalOrder:
        return None


def figures(odds: Odds) -> dict[str, Any]:
    """Not all of `to_dict`: the chances for every bystander can take seconds to work out."""
    return {
        "hit": str(odds.hit),
        "kill": str(odds.kill),
        "expected": odds.expected,
        "damage": {str(lost): str(chance) for lost, chance in odds.damage.items()},
        "modifiers": odds.modifiers,
        "need": odds.need,
        "rolls": odds.rolls,
        "exact": odds.exact,
    }


def in_volley(odds: Odds, target: Unit, earlier: Sequence[Any]) -> dict[str, Any] | None:
    """The `hp` that a volley's earlier effects leave a target, and the chance to `kill` it then.

    None if they do it no harm. A volley's damage lands after all its rolls, so `odds` lacks it.
    """
    harm = sum(it.damage for it in earlier if isinstance(it, Wounded) and it.unit == target.id)
    if not harm:
        return None
    hp = max(0, target.hp - harm)
    kill = sum(chance for lost, chance in odds.damage.items() if 0 < hp <= lost)
    return {"unit": target.id, "hp": hp, "kill": str(kill)}


def describe(
    attack: Attacked, odds: dict[str, Any] | None, volley: dict[str, Any] | None, closing: bool
) -> Iterator[str]:
    """The odds in lines, with any reason that they may not fit. A charge or plunge is `closing`."""
    if odds is None:
        yield "not known: it was not aimed at a target that its side saw"
        return
    hit, kill = percent(odds["hit"]), percent(odds["kill"])
    each = f" on each of {odds['rolls']} rolls; in all," if odds["rolls"] > 1 else ","
    harm = f"kill {kill}, mean damage {odds['expected']:.2f}"
    if attack.target is None:
        harm = f"to any object in the cell: mean damage {odds['expected']:.2f}, destroy {kill}"
    yield f"hit {hit} ({odds['hit']}){each} {harm}"
    if volley and volley["hp"]:
        left = f"the {volley['hp']} hp that the volley's earlier attacks leave {volley['unit']}"
        yield f"kill {percent(volley['kill'])} from {left}"
    elif volley:
        yield f"the volley's earlier attacks are enough to kill {volley['unit']}"
    if attack.need not in (None, odds["need"]):
        why = "the side lacked a fact, or the rules have changed since"
        yield f"they need {odds['need']}: {'they are from before it set off' if closing else why}"
