"""What happens to units: spending, wounds, alarm, blindness, and leaving play."""

from defilade.board.grid import Cell
from defilade.components import (
    Awareness,
    Blindness,
    Guarding,
    Health,
    Position,
    RaisedShield,
    Reserve,
    Ring,
    Sentry,
    Sightings,
    Spent,
    Undeployed,
    Visibility,
)
from defilade.components.events import Blinded, OrderFailed, Wounded
from defilade.components.orders import Order
from defilade.ecs.world import World
from defilade.rules.attacks.impact import squad_loss
from defilade.rules.row import Row
from defilade.rules.tactics.awareness import alarmed, notices
from defilade.rules.weapon import Blinding

MOVE, ACTION, CHARGE = 1, 2, 4
SPENDING = {"nothing": 0, "move": MOVE, "action": ACTION, "both": MOVE | ACTION}
_SPENT = tuple([Spent(bool(it & MOVE), bool(it & ACTION), bool(it & CHARGE)) for it in range(8)])
_AWARE = Awareness(True)


def spend(world: World, unit: Row, parts: int) -> None:
    """Use up a unit's MOVE or ACTION, or note its CHARGE."""
    if parts:
        world.set(unit.id, _SPENT[parts | unit.moved + 2 * unit.acted + 4 * unit.charged])


def fail(world: World, order: Order, reason: str) -> None:
    """Tell a side that one of its orders stopped."""
    world.emit(OrderFailed(order.unit, str(order.__struct_config__.tag), reason))


def wound(
    world: World, unit: str, damage: int, cause: str, by: str | None = None, toughness: int = 0
) -> None:
    """Take `damage` less `toughness` from a unit, or one model. Casualties removes it at 0."""
    harm(world, world.truth.row(unit), damage, toughness, 1, cause, by, 0)


def harm(
    world: World,
    unit: Row,
    damage: int,
    toughness: int,
    models: int,
    cause: str,
    by: str | None,
    attack: int,
) -> None:
    """`wound`, for so many of a squad's models, by one of a unit's attacks."""
    damage = max(0, damage - toughness)
    if unit.models > 1:
        damage = squad_loss(unit.hp, unit.model_hp(), damage, models)
    world.set(unit.id, Health(max(0, unit.hp - damage)))
    if not world.quiet:
        world.emit(Wounded(unit.id, by, cause, damage, toughness, unit.hp, attack))


def alert(world: World, unit: Row) -> None:
    """Make a unit aware."""
    if not unit.aware:
        world.set(unit.id, _AWARE)
        world.remove(unit.id, Sentry)


def raise_alarm(world: World, at: Cell, sides: int) -> None:
    """Alert the units of some sides that hear a fight in a cell."""
    for unit in alarmed(world.truth, at, sides) if world.truth.unaware else []:
        alert(world, unit)


def look_round(world: World, side: str | None) -> None:
    """Alert the units of a side that see an enemy; or, as play begins, all but sentries."""
    for unit in world.truth.troops.roster if world.truth.unaware else []:
        looks = not unit.aware and (not unit.sentry if side is None else unit.side == side)
        if looks and notices(world.truth, unit):
            alert(world, unit)


def blind(world: World, unit: str, blinding: Blinding) -> None:
    """Blind a unit, unless it is already worse off."""
    new, old = Blindness(blinding.percent, blinding.rounds), world.find(unit, Blindness)

    def severity(blindness: Blindness) -> tuple[bool, int, int]:
        return blindness.rounds is None, blindness.percent, blindness.rounds or 0

    if old is None or severity(new) > severity(old):
        world.set(unit, new)
        world.emit(Blinded(unit, new.percent, new.rounds))


def leave_board(world: World, unit: Row) -> None:
    """Take a unit off the board. Sides that did not see it go keep their marks and memories."""
    unwitnessed = unit.marked and not unit.seen & unit.marked
    for kind in (Position, Ring, Guarding, RaisedShield, Reserve, Undeployed):
        world.remove(unit.id, kind)
    world.set(unit.id, Visibility(marked=unit.marked_by if unwitnessed else None))
    world.set(unit.id, Sightings(last_seen=unit.last_seen or {}))


def take_off(world: World, unit: Row) -> None:
    """Take a unit out of play for good."""
    world.set(unit.id, Health(0))
    leave_board(world, unit)
    world.compact(unit.id)
