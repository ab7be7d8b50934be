"""Ways to make a case smaller. None is sure to keep the fault, so the search tries each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import asdict, replace

from defilade.board import Cell
from defilade.components.units import FIGURES
from defilade.replays.analysis.shrinking.case import Case, CaseStep, features
from defilade.replays.engine import edges_of, picture_of
from defilade.replays.format.baseline import Fields
from defilade.replays.replay import Replay
from defilade.rules.battlefield import REQUIRED_TERRAIN
from defilade.rules.mission import Zone
from defilade.rules.recruit import Recruit
from defilade.rules.weapon import Blinding

# Some parts of a case, and how to make the case that has only some of them.
Parts = tuple[Sequence[Any], Callable[[Sequence[Any]], Case]]


def orders(case: Case) -> Parts:
    """Each order. The turns stay, so every unit's dice stay the same."""

    def keeping(kept: Sequence[tuple[int, Any]]) -> Case:
        given: list[list[Any]] = [[] for _ in case.steps]
        for place, order in kept:
            given[place].append(order)
        return replace(case, steps=[*map(CaseStep, (it.kind for it in case.steps), given)])

    return [(place, it) for place, step in enumerate(case.steps) for it in step.orders], keeping


def steps(case: Case) -> Parts:
    """Each step."""
    return case.steps, lambda kept: replace(case, steps=list(kept))


def listed(name: str) -> Callable[[Case], Parts]:
    """Each item in one of the scenario's lists."""
    return lambda case: (
        getattr(case.scenario, name),
        lambda kept: case.with_scenario(**{name: tuple(kept)}),
    )


def weapons(case: Case) -> Parts:
    """Each weapon of each unit."""

    def keeping(kept: Sequence[tuple[str, str]]) -> Case:
        wanted, units = set(kept), []
        for unit in case.scenario.units:
            carried = tuple(it for it in unit.weapons if (unit.id, it.name) in wanted)
            ammo = {name: it for name, it in unit.ammo.items() if (unit.id, name) in wanted}
            units.append(replace(unit, weapons=carried, ammo=ammo))
        return case.with_scenario(units=tuple(units))

    return [(unit.id, it.name) for unit in case.scenario.units for it in unit.weapons], keeping


def zone_cells(case: Case) -> Parts:
    """Each cell of each zone."""

    def keeping(kept: Sequence[tuple[str, Cell]]) -> Case:
        zones = groupby(kept, key=lambda each: each[0])
        return case.with_scenario(
            zones=tuple(Zone.of(name, (at for _, at in it)) for name, it in zones)
        )

    return [(zone.name, at) for zone in case.scenario.zones for at in zone.cells], keeping


def terrain(case: Case) -> Parts:
    """Each cell that is not bare and level."""
    it = case.scenario

    def keeping(kept: Sequence[int]) -> Case:
        cells, heights = bytearray([it.kinds["open"]]) * len(it.cells), bytearray(len(it.cells))
        for place in kept:
            cells[place], heights[place] = it.cells[place], it.heights[place]
        return case.with_scenario(cells=bytes(cells), heights=bytes(heights))

    return features(it), keeping


def tidied(case: Case) -> Case:
    """The case without the kinds of terrain that it has no use for, or its description."""
    it = case.scenario
    used = {
        *it.cells,
        *(kind for *_, kind in it.edges),
        *map(it.kinds.__getitem__, REQUIRED_TERRAIN),
    }
    while more := {it.kinds[it.terrain[kind].becomes] for kind in used} - used:
        used |= more
    places = {kind: place for place, kind in enumerate(sorted(used))}
    return case.with_scenario(
        description="",
        terrain=tuple(it.terrain[kind] for kind in places),
        cells=bytes(places[kind] for kind in it.cells),
        edges=tuple((a, b, places[kind]) for a, b, kind in it.edges),
    )


def _as_it_stands(unit: Recruit, held: dict[str, Fields], house: Sequence[str]) -> Recruit:
    figures, blind = held["Profile"], held.get("Blindness")
    each = max(1, figures["max_hp"] // unit.models)
    others, hp = divmod(held["Health"]["hp"] - 1, each)  # only one model is ever wounded
    if "Position" in held:
        unit = replace(unit, at=tuple(held["Position"]["at"]), deploy=None, arrives=None)
    return replace(
        unit,
        **{name: figures[name] for name in FIGURES if name != "max_hp"},
        traits=tuple(figures["traits"]),
        hp=hp + 1,
        max_hp=each if hp + 1 < each else None,
        models=others + 1,
        facing=held["Facing"]["direction"],
        ammo=held.get("Ammo", {}).get("shots", {}),
        gone_to_ground=held["Visibility"]["gone_to_ground"],
        aware=True if held["Awareness"]["aware"] else unit.aware,
        blindness=convert(blind, Blinding) if blind else None,
        components={name: held[name] for name in house if name in held},
    )


def _map_at(replay: Replay, step: int) -> dict[str, Any]:
    """A scenario's fields for the map as a step left it. An open door is no longer there."""
    match = replay.glance(step, stories=False)
    board, field = picture_of(match).board, picture_of(match).field
    edges = [(a, b, field.kinds[kind]) for (a, b), kind in edges_of(match).items() if kind]
    cells, heights = bytes(board.kinds), bytes(board.ground)
    return {"terrain": field.terrain, "cells": cells, "heights": heights, "edges": tuple(edges)}


def begun_at(case: Case, replay: Replay, step: int, house: Sequence[str]) -> Case:
    """A case that starts with the units and the map as a step left them. Earlier turns are empty.

    Units bring along the components that `house` names.
    """
    state = replay.state(step)
    units = {unit.id: unit for unit in case.scenario.units}
    for call in case.steps[:step]:
        recruits = (getattr(order, "unit", None) for order in call.orders)
        units |= {each.id: each for each in recruits if isinstance(each, Recruit)}
    survivors = tuple(
        _as_it_stands(unit, state[name], house) if name in state else unit
        for name, unit in units.items()
        if name not in state or (state[name]["Health"]["hp"] and "Departed" not in state[name])
    )
    # Deployment takes a turn from each side that still has a unit to place.
    deploying = {unit.side for unit in survivors if unit.deploy and not unit.arrives}
    turns = [
        CaseStep(it.kind)
        for it in islice(replay, step)
        if it.kind == "end_turn" and (it.round or it.side in deploying)
    ]
    later = replace(case, steps=turns + case.steps[step:])
    return later.with_scenario(units=survivors, **_map_at(replay, step))


def placed(case: Case, replay: Replay) -> Iterator[Case]:
    """Cases in which one unit starts where one of its moves took it, and skips the way there."""
    for frame in reversed(list(replay)):
        for change in frame.changes:
            if change.component == "Position" and change.new and change.old:
                name, at = change.entity, tuple(change.new["at"])
                if any(it.at == at for it in case.scenario.units):
                    continue
                units = [
                    replace(it, at=at, deploy=None) if it.id == name else it
                    for it in case.scenario.units
                ]
                calls = [_without_moves(it, name) for it in case.steps[: frame.number]]
                moved = replace(case, steps=calls + case.steps[frame.number :])
                yield moved.with_scenario(units=tuple(units))


def _without_moves(call: CaseStep, unit: str) -> CaseStep:
    if call.kind != "orders":
        return call
    return CaseStep(call.kind, [it for it in call.orders if (it.unit, it.spends) != (unit, "move")])


def merged(case: Case) -> Iterator[Case]:
    """Cases in which two steps of a turn are one."""
    for place, (a, b) in enumerate(zip(case.steps, case.steps[1:], strict=False)):
        if a.kind == b.kind != "end_turn":
            both = CaseStep(a.kind, [*a.orders, *b.orders])
            yield replace(case, steps=[*case.steps[:place], both, *case.steps[place + 2 :]])


def hurried(case: Case, replay: Replay) -> Iterator[Case]:
    """Cases without idle rounds, and then without the idle turns before the first order."""
    order, calls = replay.glance(0, stories=False).sides, list[CaseStep]()
    idle_round = [CaseStep("end_turn")] * len(order)
    for call in case.steps:
        calls.append(call if call.orders else CaseStep(call.kind))
        if calls[-len(order) :] == idle_round and len(calls) == len(order):
            calls = []
        elif calls[-len(order) - 1 :] == [*idle_round, CaseStep("end_turn")]:
            del calls[-len(order) :]
    idle = next((place for place, call in enumerate(calls) if call.orders), 0)
    if idle:
        rules = replace(case.scenario.rules, initiative=False)
        sides = (*order[idle:], *order[:idle])
        yield replace(case, steps=calls[idle:]).with_scenario(sides=sides, rules=rules)
    yield replace(case, steps=calls)


def _is_cell(value: Any) -> bool:
    return type(value) is tuple and [*map(type, value)] == [int, int]


def _shifted(value: Any, shift: Callable[[Cell], Cell]) -> Any:
    """A value with each cell in it moved."""
    if _is_cell(value):
        return shift(value)
    if isinstance(value, Struct):
        return replace(value, **{key: _shifted(it, shift) for key, it in asdict(value).items()})
    return tuple(_shifted(it, shift) for it in value) if isinstance(value, tuple | list) else value


def cropped(case: Case) -> Iterator[Case]:
    """Cases on a smaller map: the least that holds everything, or that with room to spare."""
    it, used = case.scenario, list[Cell]()

    def note(cell: Cell) -> Cell:
        used.append(cell)
        return cell

    _shifted([it.units, it.edges, it.objectives, it.goals, case.steps], note)
    used += [at for zone in it.zones for at in zone.cells]
    used += [(place % it.width, place // it.width) for place in features(it)]
    xs, ys = zip(*used or [(0, 0)], strict=True)
    for spare in (0, 1, 3):
        left, top = max(0, min(xs) - spare), max(0, min(ys) - spare)
        top -= top % 2 if it.grid == "hex" else 0  # on hexes, odd rows must stay odd
        right, bottom = min(it.width, max(xs) + spare + 1), min(it.height, max(ys) + spare + 1)
        yield _within(case, range(left, right), range(top, bottom))
        yield _within(case, range(right), range(bottom))  # for a check that names a cell


def _within(case: Case, xs: range, ys: range) -> Case:
    def shifted(value: Any) -> Any:
        return _shifted(value, lambda cell: (cell[0] - xs.start, cell[1] - ys.start))

    it = case.scenario
    places = [y * it.width + x for y in ys for x in xs]
    lists = ("units", "edges", "objectives", "goals")
    calls = [CaseStep(call.kind, shifted(call.orders)) for call in case.steps]
    return replace(case, steps=calls).with_scenario(
        width=len(xs),
        height=len(ys),
        cells=bytes(it.cells[place] for place in places),
        heights=bytes(it.heights[place] for place in places),
        zones=tuple(Zone.of(zone.name, shifted(zone.cells)) for zone in it.zones),
        **{name: shifted(getattr(it, name)) for name in lists},
    )
