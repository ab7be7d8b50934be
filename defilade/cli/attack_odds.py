"""The odds of one attack in a scenario, and what its cover is worth."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, get_args

import typer
from msgspec import Struct, to_builtins
from msgspec.structs import replace

from defilade import (
    PRESETS,
    Attack,
    Cell,
    Extension,
    IllegalOrder,
    Match,
    Odds,
    Scenario,
    Spot,
    load_scenario,
)
from defilade.cli.common import (
    ExtensionOption,
    JsonOption,
    ScenarioArgument,
    extensions_from,
    say_json,
)
from defilade.cli.odds_tables import Column, say_odds
from defilade.components.orders import AttackOrder, Charge, Limb, Plunge
from defilade.rules.unit import Recruit
from defilade.scenarios.errors import closest

LimbName = StrEnum("LimbName", list(get_args(Limb)))  # type: ignore[misc]
Answer = Odds | IllegalOrder

_ORDERS: dict[str, Callable[..., AttackOrder]] = {
    "attack": Attack,
    "charge": Charge,
    "plunge": Plunge,
}
# These refusals are errors in the arguments. Any other is reported as the result.
_MISTAKES = ("unknown_weapon", "not_melee", "friendly_target", "no_called_shot", "not_recon")


class Manner(StrEnum):
    """How the attack is made."""

    ATTACK = "attack"
    CHARGE = "charge"
    PLUNGE = "plunge"


class Removal(Struct, frozen=True, omit_defaults=True):
    """What is taken off the map to weigh it: terrain in a cell, or on its edge `toward` another."""

    at: Cell
    terrain: str
    toward: Cell | None = None


@dataclass(frozen=True)
class Question:
    """An attack, to be asked of a scenario under any rules and on any map."""

    order: AttackOrder
    spotter: str | None
    extensions: tuple[Extension, ...]

    def answer(self, scenario: Scenario) -> Answer:
        """The odds in the attacker's first turn, or why there is no attack."""
        side, target = _unit(scenario, self.order.unit).side, self.order.target
        match = _first_turn(scenario, side, self.extensions)
        try:
            if self.spotter is not None and isinstance(target, str):
                match.load_dice(spot=20)
                match.act(Spot(self.spotter, target))
            return match.view(side).odds(self.order)
        except IllegalOrder as refusal:
            if refusal.code in _MISTAKES:
                raise ValueError(refusal.reason) from None
            if refusal.code == "unknown_target" and isinstance(target, str):
                hidden = match.sight(self.spotter or self.order.unit, target) == "hidden"
                return IllegalOrder("hidden" if hidden else "no_line")
            return refusal


def odds(
    scenario: ScenarioArgument,
    attacker: Annotated[str, typer.Argument(help="A unit's id.")],
    target: Annotated[str, typer.Argument(help="An enemy's id, or a cell as X,Y.")],
    weapon: Annotated[str | None, typer.Option(help="By default, the unit's first.")] = None,
    limb: Annotated[LimbName | None, typer.Option(help="Make it a called shot.")] = None,
    manner: Annotated[Manner, typer.Option("--order", help="How it attacks.")] = Manner.ATTACK,
    start: Annotated[
        str | None, typer.Option("--from", metavar="X,Y", help="Set the attacker down here.")
    ] = None,
    spotter: Annotated[
        str | None, typer.Option(metavar="ID", help="A recon unit that marks the target first.")
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="X,Y", help="Weigh this cell, not the cover. May be repeated."),
    ] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Show all five rulesets.")] = False,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an attack's exact odds, with cover and without.

    Example: defilade odds warehouse r1 b3 --compare
    """
    loaded = load_scenario(scenario)
    if start is not None:
        loaded = _moved(loaded, attacker, _cell(loaded, start))
    carried = [each.name for each in _unit(loaded, attacker).weapons]
    if weapon not in (None, *carried):
        raise ValueError(f"there is no such weapon: {attacker} has {', '.join(carried) or 'none'}")
    order = _ORDERS[manner](attacker, _target(loaded, target, manner), weapon, limb and str(limb))
    if spotter and _unit(loaded, spotter).side != _unit(loaded, attacker).side:
        raise ValueError(f"the spotter {spotter!r} is not on the attacker's side")
    question = Question(order, spotter, extensions_from(extension))
    report = _report(loaded, question, [_cell(loaded, cell) for cell in without or ()], compare)
    if as_json:
        say_json(report)
    else:
        say_odds(report, f"{attacker} {manner}s {'on ' * (manner is Manner.PLUNGE)}{target}")


def _unit(scenario: Scenario, name: str) -> Recruit:
    units = {unit.id: unit for unit in scenario.units}
    if name not in units:
        near = closest(name, list(units))
        raise ValueError(f"the scenario has no unit {name!r}" + f"; try {near!r}" * bool(near))
    return units[name]


def _cell(scenario: Scenario, text: str) -> Cell:
    found = re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text.strip("[]()"))
    if found is None:
        raise ValueError(f"a cell is written X,Y, as in 3,1, not {text!r}")
    cell = int(found[1]), int(found[2])
    if not scenario.board.grid.contains(cell):
        raise ValueError(f"{text} is off the map, which is {scenario.width} x {scenario.height}")
    return cell


def _target(scenario: Scenario, text: str, manner: Manner) -> str | Cell:
    if "," in text and manner is Manner.ATTACK and all(it.id != text for it in scenario.units):
        return _cell(scenario, text)
    if (unit := _unit(scenario, text)).at is None:
        where = "is off the table" if unit.off_table else "has no cell until it deploys"
        raise ValueError(f"{text!r} {where}, and cannot be attacked")
    return text


def _moved(scenario: Scenario, name: str, cell: Cell) -> Scenario:
    mover = _unit(scenario, name)
    if mover.off_table:
        raise ValueError(f"{name!r} is off the table, and has no cell to fire from")
    moved = replace(mover, at=cell, deploy=None)
    return replace(scenario, units=tuple(moved if it is mover else it for it in scenario.units))


def _first_turn(scenario: Scenario, side: str, extensions: tuple[Extension, ...]) -> Match:
    """A side's first turn, in which its rolls have found every enemy that they could.

    It plays last, as dice can be loaded only once the first turn has begun.
    """
    sides = (*(other for other in scenario.sides if other != side), side)
    rules = replace(scenario.rules, initiative=False)
    match = Match(replace(scenario, sides=sides, rules=rules), extensions=extensions)
    for _ in 2 * sides:  # deployment may take a turn from each
        if match.result is None and (match.active_side != side or not match.round):
            match.load_dice(hide=[10] * sum(unit.gone_to_ground for unit in scenario.units))
            match.end_turn()
    return match


def _cleared(scenario: Scenario, removed: Iterable[Removal], target: str | Cell) -> Scenario:
    """The scenario with some cells and edges bare, and hills no higher than the target."""
    index = scenario.board.grid.index
    cells, heights, edges = bytearray(scenario.cells), bytearray(scenario.heights), scenario.edges
    at = _unit(scenario, target).at if isinstance(target, str) else target
    floor = heights[index(at)] if at else 0
    for each in removed:
        if each.toward:
            edges = tuple(edge for edge in edges if {*edge[:2]} != {each.at, each.toward})
            continue
        cells[index(each.at)] = scenario.kinds["open"]
        if each.terrain == "hill":
            heights[index(each.at)] = min(heights[index(each.at)], floor)
    return replace(scenario, cells=bytes(cells), heights=bytes(heights), edges=edges)


def _removals(
    scenario: Scenario, cells: Sequence[Cell], answers: Iterable[Answer]
) -> list[Removal]:
    """The cells that were named, or else the cover under each ruleset."""
    kinds = {cell: scenario.terrain[scenario.board.kind_at(cell)].name for cell in cells}
    named = [Removal(cell, "hill" if kind == "open" else kind) for cell, kind in kinds.items()]
    covers = [it.cover for it in answers if isinstance(it, Odds) and it.cover]
    found = (Removal(it.at, "hill" if it.ground else it.terrain.name, it.toward) for it in covers)
    return named or list(dict.fromkeys(found))


def _report(
    scenario: Scenario, question: Question, cells: Sequence[Cell], compare: bool
) -> dict[str, Any]:
    own = scenario.rules
    label = own.preset if PRESETS.get(own.preset) == own else f"{own.preset}, as changed"
    rulesets = (dict(PRESETS) if compare else {}) | {label: own}
    answers = {name: question.answer(replace(scenario, rules=it)) for name, it in rulesets.items()}
    # Every ruleset loses the same things, so that the columns can be compared.
    removed = _removals(scenario, cells, answers.values())
    bare = _cleared(scenario, removed, question.order.target)
    columns = {
        name: _plain(answers[name])
        | {"without": _plain(question.answer(replace(bare, rules=rules))) if removed else None}
        for name, rules in rulesets.items()
    }
    report = {"attacker": question.order.unit, "target": question.order.target, "ruleset": label}
    return report | columns[label] | {"removed": to_builtins(removed), "rulesets": columns}


def _plain(answer: Answer) -> Column:
    if isinstance(answer, Odds):
        return {"refused": None} | answer.to_dict()
    return {"refused": answer.code, "hit": "0", "kill": "0", "expected": 0.0}
