"""The dice and sums of an attack, spelled out from its recorded events."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from defilade.components import events as e
from defilade.replays.analysis.interference import Faces, describe
from defilade.replays.analysis.narration import (
    UNKNOWN,
    belies_its_roll,
    cell,
    counted,
    narrate,
    site,
    spaced,
)
from defilade.rules.attacks.impact import hits
from defilade.rules.battlefield import Battlefield
from defilade.rules.shot import Band
from defilade.rules.unit import Unit
from defilade.rules.weapon import Weapon

Labelled = tuple[str, str]  # a label, and its text

_NATURALS = {1: " (a 1 always misses)", 20: " (a 20 always hits)"}


class Scene(Struct):
    """What the events of an attack do not say, so far as it is known."""

    field: Battlefield
    units: dict[str, Unit]
    model_hp: dict[str, int]  # of each squad
    weapon: Weapon | None = None
    d10_modifiers: dict[str, int] = {}  # those of house rules


def _named(amounts: dict[str, int]) -> str:
    return ", ".join(f"{spaced(name)} {value:+}" for name, value in amounts.items())


def roll_rows(
    attack: e.Attacked, effects: Sequence[Any], scene: Scene, loaded: Faces
) -> Iterator[Labelled]:
    """Each modifier and each die."""
    if loaded:
        yield "referee", f"loaded these dice: {describe(loaded)}"
    if attack.d20 is None or attack.need is None:
        return
    total = sum(attack.modifiers.values())
    named = _named(attack.modifiers)
    yield "modifiers", f"{named or 'none'}: {total:+} against a defence of {attack.need + total}"
    hit = hits(attack.d20, attack.need)
    judged = ("enough" if hit else "not enough") + _NATURALS.get(attack.d20, "")
    fixed = " (a loaded die)" * ("to_hit" in loaded)
    yield "d20", f"rolled {attack.d20}, needs {attack.need}: {judged}{fixed}"
    if belies_its_roll(attack.outcome, attack.d20, attack.need):
        yield "d20", f"yet it is a {attack.outcome}: {UNKNOWN}"
    if attack.d10 is not None:
        rolled = next((each for each in effects if isinstance(each, e.CoverRolled)), None)
        roll = _d10(rolled) if rolled else attack.d10
        yield "d10", f"rolled {roll}: {_picked(attack, effects, hit)}"
        if scene.d10_modifiers:
            yield "d10", f"house rules add {_named(scene.d10_modifiers)}"
    if attack.limb is not None:
        called = " (called)" if "called_shot" in attack.modifiers else ""
        yield "limb", spaced(attack.limb) + called
    if attack.damage is not None:
        yield "damage", _damage(attack, attack.damage, effects, scene.weapon)


def _damage(attack: e.Attacked, total: int, effects: Sequence[Any], weapon: Weapon | None) -> str:
    extra = sum(attack.damage_modifiers.values())
    rolled = total - extra
    if weapon is not None:
        plunge = sum(each.damage_bonus for each in effects if isinstance(each, e.Plunged))
        rolled = max(0, sum(attack.dice) + weapon.damage.bonus) + plunge
    sums = _added_up(attack.dice, rolled)
    line = f"{weapon.damage}: {sums}" if weapon and attack.dice else sums
    if attack.damage_modifiers:
        line += f", {_named(attack.damage_modifiers)}: {max(0, rolled + extra)}"
    return line + f"; yet it is {total}: {UNKNOWN}" * (max(0, rolled + extra) != total)


def _added_up(dice: Sequence[int], total: int) -> str:
    bonus = total - sum(dice)
    terms = [*dice, bonus] if bonus else dice
    if len(terms) < 2:
        return str(total)
    return " + ".join(map(str, terms)).replace("+ -", "- ") + f" = {total}"


def _band(band: Band) -> str:
    return f"{band.unit or band.kind} at {cell(band.at)} up to {band.upto}%"


def _d10(it: e.CoverRolled) -> str:
    against = [*map(_band, it.bands)]
    if it.concealment:
        against.append(f"concealment up to {it.concealment}%")
    roll = f"{it.d10} {it.bonus:+}" if it.bonus else it.d10
    return f"{roll}, or {10 * max(1, it.d10 + it.bonus)}%, against {', '.join(against)}"


def _picked(attack: e.Attacked, effects: Sequence[Any], hit: bool) -> str:
    """What the d10 decided."""
    bursts = any(isinstance(each, e.Burst) for each in effects)
    match attack.outcome:
        case "body" if attack.damage is None:
            return f"{attack.body or 'a body'} is in the way, but the d20 misses it"
        case "body":
            return f"{attack.body or 'a body'} is in the way"
        case "cover" if not (hit or bursts):
            return "it strikes the cover, and the d20 misses what is behind it"
        case "cover" | "shield":
            return f"it strikes the {attack.outcome}"
        case "wild":
            return "it goes wild"
    return "clear, so the d20 decides"


def _met(it: e.Struck, attack: e.Attacked, scene: Scene) -> str:
    """The thing that a blow met."""
    hull = next((each for each in scene.units.values() if each.at == it.at and each.hull), None)
    if it.terrain != "hull" or hull is None:
        return f"the {spaced(it.terrain)} {site(it.at, it.toward)}"
    attacker, weapon = scene.units.get(attack.unit or ""), scene.weapon
    if attacker is None or weapon is None or weapon.blast:
        return f"{hull.id}'s hull"
    if weapon.from_above or attacker.at is None or "indirect" in attack.modifiers:
        return f"{hull.id}'s hull, from above"
    return f"{hull.id}'s {scene.field.board.grid.arc(it.at, hull.facing, attacker.at)} hull"


def _wounded(it: e.Wounded, model_hp: int | None) -> str:
    line = narrate(it) + f"; toughness took off up to {it.toughness}" * bool(it.toughness)
    if model_hp is None:
        return line
    return f"{line}; at {model_hp} hp each, that is {counted(-(-it.hp // model_hp), 'model')}"


def _struck(it: e.Struck, thing: str) -> str:
    limit = "nothing passes" if it.threshold is None else f"threshold {it.threshold}"
    line = f"{it.damage} against {thing} (resistance {it.resistance}, {limit}): {it.outcome}"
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


def effect_rows(attack: e.Attacked, effects: Sequence[Any], scene: Scene) -> Iterator[Labelled]:
    """What the damage met, and what it did."""
    weapon = scene.weapon
    for each in effects:
        match each:
            case e.CoverRolled() | e.Plunged():
                continue
            case e.Struck():
                yield (
                    "hull" if each.terrain == "hull" else "cover",
                    _struck(each, _met(each, attack, scene)),
                )
            case e.Scattered():
                yield "scatter", f"{narrate(each)}, in direction {each.direction}"
            case e.Burst() if weapon and "shaped_charge" in weapon.tags:
                burst = f"a shaped charge of {each.damage} damage bursts at {cell(each.at)}"
                yield "blast", f"{burst}, and strikes only what is on its line"
            case e.Burst():
                yield "blast", narrate(each)
            case e.Caught():
                yield "blast", _caught(each, attack.damage)
            case e.Wounded():
                yield "effect", _wounded(each, scene.model_hp.get(each.unit))
            case _:
                yield "effect", narrate(each)
