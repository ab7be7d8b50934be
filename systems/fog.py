"""What each side is told of an attack."""

from msgspec.structs import replace

from defilade.components.events import Attacked
from defilade.ecs.world import World
from defilade.rules.impact import hits
from defilade.rules.shot import Shot, house_modifiers, size_up_empty


def modifiers_known_to(world: World, shot: Shot, side: str) -> dict[str, int]:
    """A shot's modifiers, with those of house rules worked out from what a side may see."""
    truth = world.truth
    if not truth.modifiers:
        return shot.modifiers
    secret = house_modifiers(truth, shot)
    known = {
        name: rest
        for name, value in shot.modifiers.items()
        if (rest := value - secret.get(name, 0))
    }
    visible = replace(shot, house=world.index.house_known_to(side))
    for name, value in house_modifiers(truth, visible).items():
        known[name] = known.get(name, 0) + value
    return known


def report_attack(world: World, shot: Shot, event: Attacked, ordered: object) -> None:
    """Tell each side its share of an attack on `ordered`, a unit's id or a cell."""
    truth = world.truth
    troops = truth.troops
    sides = troops.audience(shot.attacker.id)
    plain = (
        not truth.modifiers
        and shot.ward is None
        and (troops.audience(shot.target.id) == sides if shot.target else shot.at_cell)
    )
    for band in shot.bands:
        plain = plain and (band.unit is None or troops.audience(band.unit) & sides == sides)
    if plain:
        world.emit(event, sides)
    else:
        world.emit_versions(
            event, [_version(world, shot, event, ordered, side) for side in truth.field.sides]
        )


def _version(
    world: World, shot: Shot, event: Attacked, ordered: object, side: str
) -> Attacked | None:
    truth = world.truth

    def sees(unit: str | None) -> bool:
        return unit is not None and bool(truth.troops.audience(unit) & truth.bits[side])

    # A shot that an unseen body stops is, to this side, one that did not arrive.
    if event.body is not None and not sees(event.body):
        event = replace(event, outcome="miss", body=None)
        if not (shot.weapon.blast or shot.at_cell):  # these roll their damage whatever they strike
            event = replace(event, dice=(), damage=None)
    if not sees(event.unit):
        if sees(event.target):
            return Attacked(
                None, event.target, event.at, event.outcome, limb=event.limb, body=event.body
            )
        return None
    if (event.target is not None or not shot.at_cell) and not sees(event.target):
        if isinstance(ordered, tuple):
            shot = size_up_empty(truth, shot.attacker, ordered, shot.weapon)
            event = _as_if_empty(shot, event)
        else:
            named = ordered if isinstance(ordered, str) and side == shot.attacker.side else None
            return Attacked(event.unit, named, None, "unknown", event.weapon)
    elif not shot.concealment and not any(
        band.unit is None or sees(band.unit) for band in shot.bands
    ):
        event = replace(event, d10=None)
    modifiers = modifiers_known_to(world, shot, side)
    need = truth.rules.base_defence - sum(modifiers.values())
    return replace(
        event, modifiers=modifiers, need=need, ward=event.ward if sees(event.ward) else None
    )


def _as_if_empty(shot: Shot, event: Attacked) -> Attacked:
    """An attack on a cell, as it looks to a side that does not know that anybody is in it."""
    hit = hits(event.d20 or 1, shot.need)
    outcome = "hit" if hit else "miss"
    return Attacked(
        event.unit,
        None,
        shot.cell,
        outcome,
        event.weapon,
        event.d20,
        dice=event.dice,
        damage=event.damage,
    )
