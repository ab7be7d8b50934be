"""One attack, taken apart."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from defilade.components.events import Attacked, Plunged, Wounded
from defilade.components.orders import Attack, Charge, Plunge
from defilade.ecs.codec import State
from defilade.match import Match, to_plain
from defilade.match.rulebook import rulebook
from defilade.replays import arithmetic, sightlines
from defilade.replays.aftermath import attacks_in
from defilade.replays.baseline import copied, put
from defilade.replays.errors import ReplayError, reading
from defilade.replays.fog import FOG
from defilade.replays.frames import Frame
from defilade.replays.narration import narrate
from defilade.replays.replay import Replay
from defilade.replays.sightlines import Crossing, Look
from defilade.rules.refusals import IllegalOrder
from defilade.rules.unit import Unit

_AFTER_THE_VOLLEY = ("penetration", "blast", "destruction", "casualties")


class Explanation(Struct, kw_only=True):
    """An attack as things stood when it was rolled, and what came of it. `lines` is the text.

    `attack` is its event, with the dice and modifiers, and `event` that one's place in the step.
    `sight` has the attacker's look at the target and the target's back, and `watchers` the
    attacker's friends that saw it. `odds` has the main figures of `Odds.to_dict`, as its side
    could have asked for them, or is None if the target was unseen. `effects` are what it led to.
    """

    step: int
    unit: str | None
    event: int
    attack: Attacked
    line: list[Crossing] = []
    sight: list[Look] = []
    watchers: list[str] = []
    odds: dict[str, Any] | None = None
    effects: list[Any] = []
    lines: list[str] = []

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON-ready data."""
        plain: dict[str, Any] = to_plain(self)
        return plain


def _moment(frame: Frame, before: Match, state: State, attacker: str | None) -> Match:
    """The match as an attack is rolled: after the moves, and the volley's earlier attacks."""
    known = rulebook(before.extensions).codec.components
    state = copied(state)
    present = set(state)
    for change in frame.changes:
        if change.system == FOG:
            # A fogged step does not say when things happened, but moves come before attacks.
            arrived = change.entity not in present and not change.entity.startswith("@")
            if not (arrived or (change.new and change.component in ("Position", "Facing"))):
                continue
        elif change.system in _AFTER_THE_VOLLEY or (
            (change.system, change.entity, change.component) == ("targeting", attacker, "Spent")
        ):
            break
        if change.component in known:
            put(state, change.entity, change.component, change.new)
    return Match.from_state(before.scenario, before.seed, state, before.extensions)


def _odds(frame: Frame, before: Match, now: Match, unit: Unit) -> dict[str, Any] | None:
    for order in frame.orders:
        if isinstance(order, Attack | Charge | Plunge) and order.unit == unit.id:
            match = now if isinstance(order, Attack) else before
            try:
                odds = match.view(unit.side).odds(order)
            except IllegalOrder:
                break
            # Not `to_dict`: the chances for every bystander can take seconds to work out.
            return {
                "hit": str(odds.hit),
                "kill": str(odds.kill),
                "expected": odds.expected,
                "damage": {str(lost): str(chance) for lost, chance in odds.damage.items()},
                "modifiers": odds.modifiers,
                "need": odds.need,
                "exact": odds.exact,
            }
    return None


def _setting(it: Explanation, now: Match, unit: Unit) -> Iterator[arithmetic.Row]:
    """Fill in the line and who saw whom, and give their text."""
    goal = it.attack.at
    if unit.at is not None and goal is not None:
        it.line = sightlines.crossings(now, unit.at, goal)
        yield "line", sightlines.describe_line(now, unit.at, goal, it.line)
    target = next((each for each in now.units if each.id == it.attack.target), None)
    if target is not None:
        it.sight = [sightlines.look(now, unit, target), sightlines.look(now, target, unit)]
        it.watchers = sightlines.watchers(now, unit.side, target)
        for each in it.sight:
            yield "sight", f"{each.unit} to {each.target} is {each.sight}: {each.why}"
        if it.watchers:
            yield "sight", sightlines.describe_watchers(unit.side, target.id, it.watchers)


def _caveats(it: Explanation, need: int, frame: Frame, now: Match) -> Iterator[str]:
    """Why the odds may not seem to fit what happened."""
    if it.attack.need not in (None, need):
        yield f"they need {need}: the side lacked a fact, or the rules have changed since"
    target = next((each for each in now.units if each.id == it.attack.target), None)
    wounds = (each for each in frame.events if isinstance(each, Wounded) and each.damage)
    if target and any(each.unit == target.id and each.by != it.unit for each in wounds):
        yield f"a kill is reckoned from the {target.hp} hp that {target.id} had before the volley"


def _rows(it: Explanation, frame: Frame, before: Match, now: Match) -> Iterator[arithmetic.Row]:
    attack, weapon = it.attack, None
    unit = next((each for each in now.units if each.id == attack.unit), None)
    if unit is not None:
        yield from _setting(it, now, unit)
        weapon = next((each for each in unit.weapons if each.name == attack.weapon), None)
        it.odds = _odds(frame, before, now, unit)
    if it.odds is not None:
        label, text = arithmetic.odds_row(it.odds)
        yield label, text
        yield from ((label, caveat) for caveat in _caveats(it, it.odds["need"], frame, now))
    else:
        yield "odds", "not known: the target, or the order, was unseen"
    yield from (("plunge", narrate(each)) for each in it.effects if isinstance(each, Plunged))
    yield from arithmetic.roll_rows(attack, it.effects, weapon)
    yield from arithmetic.effect_rows(attack, it.effects, weapon)


def explain_step(frame: Frame, before: Match, unit: str | None = None) -> list[Explanation]:
    """Every attack of a step, or just one unit's, given the match before the step."""
    found, attacks = [], attacks_in(frame)
    state = before.state() if attacks else {}
    for place, effects in attacks.items():
        attack = frame.events[place]
        if unit in (None, attack.unit):
            it = Explanation(
                step=frame.number, unit=attack.unit, event=place, attack=attack, effects=effects
            )
            with reading(f"step {frame.number}"):
                rows = _rows(it, frame, before, _moment(frame, before, state, attack.unit))
                it.lines = [narrate(attack), *(f"  {label:<10} {text}" for label, text in rows)]
            found.append(it)
    return found


def explain(replay: Replay, step: int, unit: str) -> Explanation:
    """The attack that a unit made in a step. ReplayError, naming those there were, if none."""
    frame = replay.step(step)
    before = replay.reader.match(replay.state(frame.number - 1), frame.number - 1)
    if found := explain_step(frame, before, unit):
        return found[0]
    others = [each.unit for each in frame.events if isinstance(each, Attacked) and each.unit]
    hint = f"the attackers were {', '.join(others)}" if others else "it has no attacks"
    raise ReplayError(f"{unit} made no attack in step {frame.number}: {hint}")
