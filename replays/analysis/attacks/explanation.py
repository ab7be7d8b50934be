"""One attack, taken apart."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from defilade.components.events import Attacked, Plunged
from defilade.components.orders import Charge, Plunge
from defilade.match import Match, to_plain
from defilade.replays.analysis.attacks import arithmetic, chances, sightlines
from defilade.replays.analysis.attacks.arithmetic import Labelled, Scene
from defilade.replays.analysis.attacks.attribution import attacks_in
from defilade.replays.analysis.attacks.midstep import Salvo, moments
from defilade.replays.analysis.attacks.sightlines import Crossing, Look
from defilade.replays.analysis.interference import Faces, loaded_dice
from defilade.replays.analysis.narration import narrate, some
from defilade.replays.engine import picture_of
from defilade.replays.format.errors import ReplayError, reading
from defilade.replays.format.frames import Frame
from defilade.replays.replay import Replay


class Explanation(Struct, kw_only=True):
    """An attack as things stood when it was rolled, and what came of it. `lines` is the text.

    `attack` is its event, with the dice and modifiers, and `event` that one's place in the step.
    `sight` has the attacker's look at the target and the target's back, and `watchers` the
    attacker's friends that saw it. `odds` has the main figures of `Odds.to_dict`, as its side
    could have asked for them, or is None if the target was unseen. If the step's earlier attacks
    hurt the target, `volley` has that `unit`, the `hp` that they leave it, and the chance to `kill`
    it from there. `effects` are what the attack led to, and `loaded` the dice that a referee fixed.
    It is one `roll` of the `rolls` that its unit made at once. No order made a `reaction`.
    """

    step: int
    unit: str | None
    event: int
    attack: Attacked
    line: list[Crossing] = []
    sight: list[Look] = []
    watchers: list[str] = []
    odds: dict[str, Any] | None = None
    volley: dict[str, Any] | None = None
    effects: list[Any] = []
    loaded: Faces = {}
    lines: list[str] = []
    roll: int = 1
    rolls: int = 1
    reaction: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON-ready data."""
        plain: dict[str, Any] = to_plain(self)
        return plain


def _size_up(
    it: Explanation, salvo: Salvo, frame: Frame, before: Match, now: Match, earlier: list[Any]
) -> Scene:
    """Work out the line, the sight and the odds."""
    # In a fogged step, a unit that has gone out of sight is left with no cell.
    units = {each.id: each for each in now.units if each.at or each.id == it.unit}
    unit, target = (units.get(name or "") for name in (it.unit, it.attack.target))
    squads = {row.id: row.model_hp() for row in picture_of(now).troops.roster if row.models > 1}
    scene = Scene(now.scenario.battlefield, units, squads)
    if unit is None:
        return scene
    scene.weapon = next((each for each in unit.weapons if each.name == it.attack.weapon), None)
    informed = unit.side in frame.told
    unordered = frame.fogged and informed and salvo.order is None
    it.reaction = salvo.reaction or unordered or unit.side != frame.side
    if unit.at is not None and it.attack.at is not None:
        it.line = sightlines.crossings(now, unit.at, it.attack.at)
    if target is not None:
        # A fogged step tells of one side, which does not know what its enemies had found.
        ends = [(a, b) for a, b in ((unit, target), (target, unit)) if a.side in frame.told]
        it.sight = [sightlines.look(now, *pair) for pair in ends]
        it.watchers = sightlines.watchers(now, unit.side, target) if informed else []
    found = informed and chances.odds_of(it.attack, salvo.order, unit.side, before, now)
    if found:
        odds, scene.d10_modifiers = found
        it.odds, meant = chances.figures(odds), units.get(it.attack.ward or "", target)
        if meant and not (salvo.order and salvo.order.target == it.attack.at):
            it.volley = chances.in_volley(odds, meant, earlier)
    return scene


def _setting(
    it: Explanation, salvo: Salvo, frame: Frame, now: Match, scene: Scene
) -> Iterator[Labelled]:
    """The rows that all the rolls of a salvo share."""
    attack, unit = it.attack, scene.units.get(it.unit or "")
    if it.reaction:
        yield "reaction", f"no order made it: it was set off in {frame.side}'s turn"
    if unit and unit.at and attack.at:
        target = scene.units.get(attack.target or "")
        yield "line", sightlines.describe_line(now, unit, attack.at, target, it.line)
    for look in it.sight:
        yield "sight", f"{look.unit} to {look.target} is {look.sight}: {look.why}"
    if unit and it.watchers:
        yield "sight", f"{unit.side} sees {attack.target} through {some(it.watchers)}"
    if unit is None or unit.side not in frame.told:
        yield "odds", "not known: they depend on what the attacker's side knew"
    else:
        closing = isinstance(salvo.order, Charge | Plunge)
        yield from (
            ("odds", each) for each in chances.describe(attack, it.odds, it.volley, closing)
        )


def _lines(it: Explanation, setting: list[Labelled], scene: Scene) -> list[str]:
    rows = [
        *setting,
        *(("plunge", narrate(each)) for each in it.effects if isinstance(each, Plunged)),
        *arithmetic.roll_rows(it.attack, it.effects, scene, it.loaded),
        *arithmetic.effect_rows(it.attack, it.effects, scene),
    ]
    return [narrate(it.attack), *(f"  {label:<10} {text}" for label, text in rows)]


def _explained(frame: Frame, before: Match, unit: str | None) -> Iterator[Explanation]:
    attacks, loaded = attacks_in(frame), loaded_dice(frame)
    places = {id(event): place for place, event in enumerate(frame.events)}
    for salvo, now in moments(frame, before, unit) if attacks else ():
        first = salvo.places[0]
        pending = [
            each
            for place, effects in attacks.items()
            if place < first
            for each in effects
            if places[id(each)] > first
        ]
        attack = frame.events[first]
        shared = Explanation(step=frame.number, unit=attack.unit, event=first, attack=attack)
        scene = _size_up(shared, salvo, frame, before, now, pending)
        setting, shared.rolls = list(_setting(shared, salvo, frame, now, scene)), len(salvo.places)
        for roll, place in enumerate(salvo.places, 1):
            attack, effects = frame.events[place], attacks[place]
            it = replace(shared, event=place, attack=attack, effects=effects, roll=roll, loaded={})
            for each in (place, *(places[id(effect)] for effect in effects)):
                it.loaded |= loaded.get(each, {})
            it.lines = _lines(it, setting, scene)
            yield it


def explain_step(frame: Frame, before: Match, unit: str | None = None) -> list[Explanation]:
    """Every roll to hit of a step, or just one unit's, given the match before the step."""
    with reading(f"step {frame.number}"):
        return list(_explained(frame, before, unit))


def attacks_at(replay: Replay, step: int, unit: str | None = None) -> list[Explanation]:
    """As `explain_step`, by number. If there is none, ReplayError says where to find one."""
    frame = replay.step(step)
    if found := explain_step(frame, replay.glance(frame.number - 1, stories=False), unit):
        return found
    others = [*{it.unit: 0 for it in frame.events if isinstance(it, Attacked) and it.unit}]
    steps = [
        str(each.number)
        for each in replay
        if any(isinstance(it, Attacked) and unit in (None, it.unit) for it in each.events)
    ]
    if unit is None:
        hint = f"the steps with attacks are {some(steps)}" if steps else "nor has any other"
        raise ReplayError(f"step {frame.number} has no attacks: {hint}")
    here = f"the attackers were {some(others)}" if others else "it has no attacks"
    hint = f"{unit}'s attacks are at step {some(steps)}" if steps else f"{unit} never attacks"
    raise ReplayError(f"{unit} made no attack in step {frame.number}: {here}; {hint}")


def explain(replay: Replay, step: int, unit: str, attack: int | None = None) -> Explanation:
    """A unit's first roll in a step, or that with an `attack` id. ReplayError if there is none."""
    found = attacks_at(replay, step, unit)
    if wanted := [it for it in found if attack in (None, it.attack.attack)]:
        return wanted[0]
    ids = some([str(it.attack.attack) for it in found])
    raise ReplayError(f"{unit} has no attack with the id {attack} in step {step}, only {ids}")
