"""What a system can ask of its World, and the checks on what a house rule has written."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from defilade import scenarios
from defilade.board import Cell
from defilade.components import (
    Component,
    CoverObject,
    Facing,
    Health,
    MoreTerrain,
    Notes,
    Position,
    Profile,
)
from defilade.components.base import MATCH
from defilade.components.events import Attacked
from defilade.components.orders import Attack, Limb, Order
from defilade.components.units import FIGURES
from defilade.ecs.agenda import Agenda, PlannedAttack
from defilade.ecs.knowledge import through_lens
from defilade.ecs.step import Change
from defilade.ecs.world import World
from defilade.effects import ending, muster, terrain, units
from defilade.effects.moves import travel
from defilade.effects.sightings import origins, survey
from defilade.rules.attacks import legality
from defilade.rules.battlefield import Battlefield
from defilade.rules.recruit import Recruit
from defilade.rules.row import Row
from defilade.rules.shot import checked_amounts
from defilade.rules.tactics import movement
from defilade.scenarios.scenario import Scenario

MAX_REACTIONS = 100  # attacks and moves that systems may have one unit make in a step


def _cell(world: World, given: Any) -> Cell:
    cell: Cell = msgspec.convert(given, Cell)
    if not world.truth.board.grid.contains(cell):
        raise ValueError(f"the cell {cell} is off the board")
    return cell


def _count(world: World, unit: Row) -> None:
    world.reactions[unit.id] = world.reactions.get(unit.id, 0) + 1
    if world.reactions[unit.id] > MAX_REACTIONS:
        raise RuntimeError(f"hooks have had {unit.id!r} act over {MAX_REACTIONS} times in one step")


def attack(
    world: World,
    name: str,
    target: str | Cell,
    weapon_name: str | None,
    modifiers: Mapping[str, int] | None,
    limb: str | None,
) -> list[Attacked]:
    """Resolve one attack as a volley of its own, in the middle of a step."""
    truth, outer = world.truth, world.step
    attacker = truth.row(name)
    weapon = next((it for it in attacker.weapons if weapon_name in (it.name, None)), None)
    if weapon is None and weapon_name is not None:
        raise ValueError(f"{name!r} has no weapon {weapon_name!r}")
    if limb not in (None, *get_args(Limb)):
        raise ValueError(f"a limb is one of {get_args(Limb)}, not {limb!r}")
    if weapon is None or not attacker.in_play() or not legality.loaded(attacker, weapon):
        return []
    if isinstance(target, str):
        enemy = truth.row(target)
        fault = not enemy.placed or legality.attack_fault(truth, attacker, enemy, weapon, limb)
    else:
        target = _cell(world, target)
        fault = legality.cell_fault(truth, attacker, target, weapon)
    if fault or target == name or world.result() or not world.clock().round:
        return []
    _count(world, attacker)
    if world.moving is not None:
        world.moving.report()
    survey(world)
    first, planned = len(world.events), PlannedAttack(Attack(name, target), target, weapon, limb)
    planned.spends, planned.modifiers = None, checked_amounts(modifiers)
    world.step = Agenda("reaction")
    world.step.attacks.append(planned)
    for system, method, _, _ in world.book.schedule.by_step["reaction"]:
        # Inside another volley, the dead and the destroyed stay until that volley ends.
        if not (outer.unsettled and system in ("destruction", "casualties")):
            world.hand_to(system, False)
            method(world)
    world.step = outer
    return [event for event in world.events[first:] if isinstance(event, Attacked)]


def settle(world: World) -> None:
    """Remove what a hook has destroyed or killed, before the move goes on."""
    for system, method, _, _ in world.book.schedule.by_step["reaction"]:
        if system in ("destruction", "casualties") and not world.step.unsettled:
            world.hand_to(system, False)
            method(world)


def move(world: World, name: str, to: Cell | None) -> bool:
    """Move a unit as its side would: by the cheapest way that it knows, or away from the enemy."""
    unit = world.truth.row(name)
    if not (unit.placed and unit.hp) or world.result():
        return False
    if world.moving is not None:
        world.moving.report()
    survey(world)
    known = through_lens(world, unit.side)
    if to is not None:
        goal = _cell(world, to)
        route = movement.search(known, unit, movement.move_points(known, unit), goal).path(goal)
    else:
        threats = movement.threats_to(known, unit)
        route = movement.retreat(known, unit, threats, ()) if threats else ()
    route = movement.walk(world.truth, unit, route)[0]
    if route:
        _count(world, unit)
        travel(world, unit, route, False, False)
    return bool(route)


def fail(world: World, order: Order, reason: str) -> None:
    """Report an order as failed, and take it off the agenda."""
    units.fail(world, order, str(reason))
    if order in world.step.stances:
        world.step.stances.remove(order)


def set_terrain(world: World, cell: Cell, kind: str, toward: Cell | None) -> None:
    """Put terrain in a cell or on an edge: any that the scenario or the catalogue defines."""
    truth, grid, at = world.truth, world.truth.board.grid, _cell(world, cell)
    if toward is not None and not grid.share_side(at, _cell(world, toward)):
        raise ValueError(f"there is no edge between {at} and {tuple(toward)}")
    if kind not in truth.field.kinds:
        truth.take_field(_widened(truth.field, [kind]), world.entities)
        world.set(MATCH, MoreTerrain())
    new, unit = truth.kinds[truth.field.kinds[kind]], truth.unit_at(at)
    if "door" in new.tags and not truth.boards:
        raise ValueError("a door can be added only to a map that began with one")
    terrain.set_terrain(world, at if toward is None else grid.edge(at, _cell(world, toward)), new)
    if toward is None and unit is not None and not movement.fits(truth, unit, at):
        raise ValueError(f"{unit.id!r} stands in {at}, so it cannot become {kind}")


def field_for(field: Battlefield, components: Iterable[Component]) -> Battlefield:
    """A battlefield with every kind of terrain that house rules have put on it."""
    held = [it for it in components if type(it) is CoverObject or type(it) is MoreTerrain]
    names = {it.kind for it in held if isinstance(it, CoverObject)}.difference(field.kinds)
    return _widened(field, sorted(names)) if names or MoreTerrain() in held else field


def _widened(field: Battlefield, names: list[str]) -> Battlefield:
    if "widened" not in vars(field):  # once for all its matches, since a board is slow to make
        vars(field)["widened"] = _with_catalogue(field)
    wider: Battlefield = vars(field)["widened"]
    for name in names:
        if name not in wider.kinds:
            raise ValueError(f"neither the scenario nor the catalogue has the terrain {name!r}")
    return wider


def _with_catalogue(field: Battlefield) -> Battlefield:
    """Add the whole catalogue's terrain, so that its numbers do not depend on what came first."""
    more = [kind for kind in scenarios.builtin_terrain() if kind.name not in field.kinds]
    return replace(field, terrain=(*field.terrain, *more)) if more else field


def set_figures(world: World, name: str, figures: dict[str, Any]) -> None:
    """Change a unit's Profile. Its hit points come down with its `max_hp`."""
    for unknown in sorted(set(figures).difference((*FIGURES, "traits"))):
        raise ValueError(
            f"a unit has no figure {unknown!r}; there are {', '.join(FIGURES)}, traits"
        )
    unit = world.truth.row(name)
    world.set(name, replace(world.get(name, Profile), **figures))
    world.set(name, Health(min(unit.hp, unit.max_hp)))


def reinforce(world: World, recruit: Recruit | None, fields: dict[str, Any]) -> None:
    """Bring in a recruit, or the unit that the fields of a [[units]] table describe."""
    if recruit is None:
        scenario = world.scenario or Scenario.without_units(world.battlefield)
        recruit = scenarios.recruit(scenario, **fields)
    muster.reinforce(world, msgspec.msgpack.decode(msgspec.msgpack.encode(recruit), type=Recruit))


def end_match(world: World, winner: str | None, reason: str) -> None:
    """End the match for a side's team."""
    if (winner is not None and winner not in world.truth.bits) or not isinstance(reason, str):
        raise ValueError(
            f"a match ends for a side or None, with a reason: not {winner!r}, {reason!r}"
        )
    ending.end(world, 0 if winner is None else world.truth.team_bits[winner], reason)


def extra(world: World, name: str) -> Any:
    """A unit's x_ keys."""
    notes = world.find(world.truth.row(name).id, Notes)
    return msgspec.json.decode(notes.text) if notes else {}


def review(world: World, changes: list[Change]) -> None:
    """Check the units that a house rule has changed, and look for those that it has moved."""
    for entity, kind, old, _ in changes:
        if kind in (Position, Facing, Health, Profile):
            _check_unit(world, world.truth.row(entity), kind, old)
    if moved_from := origins(changes):
        if world.moving is not None:
            world.moving.report(moved_from)
        survey(world, moved_from)


def _check_unit(world: World, unit: Row, kind: type, old: Any) -> None:
    truth, name = world.truth, unit.id
    if unit.hp > unit.max_hp:
        raise ValueError(f"{name!r} cannot have more than its {unit.max_hp} hit points")
    if unit.facing not in truth.board.grid.facings:
        raise ValueError(f"{unit.facing!r} is not a facing on this grid")
    if unit.at is None:
        revived = kind is Health and unit.hp and old is not None and not old.hp
        if revived and not unit.off_table:
            raise ValueError(f"{name!r} is dead: give it a Position too, to bring it back")
    elif kind is Position and (
        len(truth.troops.within(unit.at, 0)) > 1 or not movement.fits(truth, unit, unit.at)
    ):
        raise ValueError(f"{name!r} is left in the cell {unit.at}, which is not free")
