"""The dice and sums of an attack, spelled out from its recorded events."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from defilade.components import events as e
from defilade.replays.narration import cell, narrate, spaced
from defilade.rules.d10 import Band
from defilade.rules.impact import hits
from defilade.rules.weapon import Weapon

Row = tuple[str, str]  # a label, and its text


def odds_row(odds: dict[str, Any]) -> Row:
    """The odds in a line."""
    hit, kill = (f"{float(Fraction(odds[key])):.1%}" for key in ("hit", "kill"))
    return "odds", f"hit {hit} ({odds['hit']}), kill {kill}, mean damage {odds['expected']:.2f}"


def roll_rows(attack: e.Attacked, effects: Sequence[Any], weapon: Weapon | None) -> Iterator[Row]:
    """Each modifier and each die."""
    if attack.d20 is None or attack.need is None:
        return
    total = sum(attack.modifiers.values())
    named = ", ".join(f"{spaced(name)} {value:+}" for name, value in attack.modifiers.items())
    yield "modifiers", f"{named or 'none'}: {total:+} against a defence of {attack.need + total}"
    natural = {1: " (a 1 always misses)", 20: " (a 20 always hits)"}.get(attack.d20, "")
    verdict = "enough" if hits(attack.d20, attack.need) else "not enough"
    yield "d20", f"rolled {attack.d20}, needs {attack.need}: {verdict}{natural}"
    if attack.d10 is not None:
        rolled = next((each for each in effects if isinstance(each, e.CoverRolled)), None)
        yield "d10", f"rolled {attack.d10}" + (_d10(rolled) if rolled else "")
    if attack.limb is not None:
        yield "limb", spaced(attack.limb) + " (called)" * ("called_shot" in attack.modifiers)
    if attack.damage is not None:
        terms = [*attack.dice, *filter(None, [attack.damage - sum(attack.dice)])]
        sums = (" + ".join(map(str, terms)).replace("+ -", "- ") + " = ") * (len(terms) > 1)
        yield "damage", (f"{weapon.damage}: " if weapon else "") + f"{sums}{attack.damage}"


def _band(band: Band) -> str:
    return f"{band.unit or band.kind} at {cell(band.at)} up to {band.upto}%"


def _d10(rolled: e.CoverRolled) -> str:
    against = [*map(_band, rolled.bands)]
    against += [f"concealment up to {rolled.concealment}%"] * bool(rolled.concealment)
    bonus = f" {rolled.bonus:+}" * bool(rolled.bonus)
    return f"{bonus}, or {10 * max(1, rolled.d10 + rolled.bonus)}%, against {', '.join(against)}"


def _struck(it: e.Struck) -> str:
    limit = "nothing passes" if it.threshold is None else f"threshold {it.threshold}"
    line = (
        f"{it.damage} against the {spaced(it.terrain)} at {cell(it.at)} "
        f"(resistance {it.resistance}, {limit}): {it.outcome}"
    )
    if it.outcome == "penetrated":
        line += f", {it.damage} - {it.damage - it.through} = {it.through} goes through"
    return line


def _caught(it: e.Caught, burst: int | None) -> str:
    if not it.reductions:
        return f"all {it.damage} reaches {it.unit}"
    taken = "".join(
        f" - {each.amount} ({spaced(each.terrain)} at {cell(each.at)}, {each.degree} cover)"
        for each in it.reductions
    )
    return f"{'the blast' if burst is None else burst}{taken} = {it.damage} reaches {it.unit}"


def effect_rows(attack: e.Attacked, effects: Sequence[Any], weapon: Weapon | None) -> Iterator[Row]:
    """What the damage met, and what it did."""
    for each in effects:
        match each:
            case e.CoverRolled() | e.Plunged():
                continue
            case e.Struck():
                yield "cover", _struck(each)
            case e.Scattered():
                yield "scatter", f"{narrate(each)}, in direction {each.direction}"
            case e.Burst() if weapon and "shaped_charge" in weapon.tags:
                burst = f"a shaped charge of {each.damage} damage bursts at {cell(each.at)}"
                yield "blast", f"{burst}, and strikes only what is on its line"
            case e.Burst():
                yield "blast", narrate(each)
            case e.Caught():
                yield "blast", _caught(each, attack.damage)
            case e.Wounded(toughness=toughness) if toughness:
                yield "effect", f"{narrate(each)}; toughness took off up to {toughness}"
            case _:
                yield "effect", narrate(each)
