"""How a unit joins a match: its components, and its coming onto the board."""

import msgspec
from msgspec.structs import replace

from defilade import components as c
from defilade.board import Cell
from defilade.components.base import side_entity
from defilade.components.events import Reinforced
from defilade.ecs.codec import Codec
from defilade.ecs.world import World
from defilade.effects.units import alert
from defilade.rules.battlefield import Battlefield
from defilade.rules.recruit import MAX_HP, Recruit
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.tactics.awareness import notices
from defilade.rules.tactics.movement import fits, nearest_free, taken


def muster(field: Battlefield, codec: Codec, unit: Recruit, number: int) -> list[c.Component]:
    """A recruit's components, its Profile first. ValueError if a house rule's do not fit."""
    start = unit.at or (field.zone[unit.deploy].cells[0] if unit.deploy else None)
    middle, each = (field.width // 2, field.height // 2), unit.max_hp or unit.hp
    if each * unit.models > MAX_HP:
        raise ValueError(f"its models may have at most {MAX_HP:,} hit points together")
    figures = (unit.skill, unit.armor, unit.evasion, unit.toughness, unit.agility, unit.keen)
    held = [
        c.Profile(
            unit.side, number, each * unit.models, unit.speed, unit.size, *figures, unit.traits,
            unit.off_table,
        ),
        c.Position(unit.at) if unit.at and not unit.arrives else None,
        c.Facing(unit.facing or field.board.grid.facing(start or middle, middle)),
        c.Health(each * (unit.models - 1) + unit.hp),
        c.Weapons(unit.weapons),
        c.Visibility(unit.gone_to_ground and not unit.altitude and "vehicle" not in unit.traits),
        c.Sightings(),
        c.Awareness(bool(unit.aware)),
        c.Sentry() if unit.aware is False else None,
        c.Ammo(dict(unit.ammo)) if unit.ammo else None,
        c.Blindness(unit.blindness.percent, unit.blindness.rounds) if unit.blindness else None,
        c.Squad(unit.models) if unit.models > 1 else None,
        c.Altitude(unit.altitude) if unit.altitude else None,
        c.Morale(unit.morale) if unit.morale else None,
        c.Undeployed(unit.deploy) if unit.deploy else None,
        c.Reserve(unit.arrives, unit.at) if unit.arrives else None,
        c.Notes(msgspec.json.encode(unit.extra, order="sorted").decode()) if unit.extra else None,
        unit.shield,
        unit.hull,
    ]  # fmt: skip
    return [*filter(None, held), *_house_components(codec, unit)]


def _house_components(codec: Codec, unit: Recruit) -> list[c.Component]:
    found = []
    for name, fields in unit.components.items():
        if name not in codec.house:
            known = ", ".join(sorted(codec.house)) or "none: pass extensions= or --extension"
            raise ValueError(f"no house rule has the component {name!r}; there are {known}")
        try:
            found.append(msgspec.convert(fields, codec.house[name], strict=False))
        except msgspec.ValidationError as error:
            raise ValueError(f"its component {name} is not valid: {error}") from None
    return found


def reinforce(world: World, recruit: Recruit) -> None:
    """Add a unit to a match that is under way, or raise IllegalOrder."""
    truth = world.truth
    if truth.troops.get(recruit.id) is not None:
        raise IllegalOrder("duplicate_id")
    if fault := truth.field.fault_in(recruit, truth.board):
        raise IllegalOrder("bad_recruit", f"the unit {fault}")
    standing = world.standing(recruit.side)
    if standing.conceded:
        raise IllegalOrder("side_out")
    if recruit.at is not None and not recruit.arrives and truth.unit_at(recruit.at):
        raise IllegalOrder("occupied")
    try:
        held = muster(truth.field, world.codec, recruit, len(truth.troops.roster))
    except ValueError as error:
        raise IllegalOrder("bad_recruit", f"the unit cannot be set down: {error}") from None
    for component in held:
        world.set(recruit.id, component)
    if not recruit.off_table:  # in an imagined match, the side now has a known unit
        world.set(side_entity(recruit.side), replace(standing, unlocated=False))
    if not recruit.arrives and (recruit.deploy is None or world.clock().round > 0):
        arrive(world, truth.row(recruit.id))


def set_down(world: World, unit: Row, cell: Cell | None) -> bool:
    """Place a waiting unit in a cell, or its zone's first free one, or the nearest free one."""
    truth = world.truth
    zone = truth.field.zone[unit.zone].cells if unit.zone else ()
    free = (at for at in zone if fits(truth, unit, at) and not taken(truth, unit, at))
    if cell is not None and zone and taken(truth, unit, cell):
        wanted, apart = cell, truth.board.grid.separation
        cell = min(free, key=lambda at: apart(wanted, at), default=cell)
    cell = nearest_free(truth, unit, cell or next(free, zone[0]))
    if cell is not None:
        world.set(unit.id, c.Position(cell))
        world.remove(unit.id, c.Undeployed)
    return cell is not None


def arrive(world: World, unit: Row) -> None:
    """Bring a unit into play. If the board is full, it waits."""
    if unit.placed or unit.off_table or set_down(world, unit, unit.entry):
        world.remove(unit.id, c.Reserve)
        if not unit.sentry and world.clock().round > 0 and notices(world.truth, unit):
            alert(world, unit)
        world.emit(Reinforced(unit.id, unit.at))


def still_deploying(world: World) -> int:
    """The sides that have units to place before round 1, a bit for each."""
    waiting = [world.truth.row(name) for name, _ in world.query(c.Undeployed)]
    return sum({unit.bit for unit in waiting if not unit.arrives})
