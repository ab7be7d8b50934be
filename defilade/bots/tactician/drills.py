"""The orders beside moving and shooting: charges, spotting, breaching and stances."""

from defilade.board import Cell
from defilade.bots.tactician.fire import priority
from defilade.bots.tactician.ground import Ground, loaded_weapons
from defilade.components.orders import Attack, Charge, Face, GoToGround, Order, Plunge, Spot
from defilade.match import View
from defilade.rules.unit import Unit

_DETOUR = 2.5  # a walk this many times the straight line is worth a breach
_SHELLS_A_WALL = 4  # ammunition is spent only on what this many shots would bring down


def rush(view: View, unit: Unit, to_beat: float) -> tuple[Order, float] | None:
    """A charge or a plunge on one of the nearest enemies, and its worth, if that is enough."""
    rules, weapons = view.battlefield.rules, loaded_weapons(view, unit)
    blade = next((weapon for weapon in weapons if weapon.range is None), None)
    if blade is None or blade is not weapons[0] or not view.can_act(unit.id):
        return None
    gaps = sorted((view.distance(unit.cell, enemy.cell), enemy.id) for enemy in view.enemies)
    best = None
    for gap, name in gaps[:2]:
        if gap > unit.speed * rules.charge_multiplier + rules.reach_cells:
            break
        for kind in (Charge, Plunge) if rules.plunging else (Charge,):
            order, target = kind(unit.id, name, blade.name), view.unit(name)
            if view.refusal(order) is None:
                worth = view.odds(order).expected * priority(target, target.hp)
                if worth > to_beat:
                    best, to_beat = (order, worth), worth
    return best


def spot(view: View, scout: Unit) -> Spot | None:
    """Mark a contact, or a target for artillery. The move pays for it, if it is still unspent."""
    free = view.can_move(scout.id)
    if "recon" not in scout.traits or not (free or view.can_act(scout.id)):
        return None
    names = [contact.id for contact in view.contacts]
    if any(_awaits_a_mark(view, unit) for unit in view.units):
        # The farthest first, as shells that fall there endanger no friend.
        far = sorted(view.enemies, key=lambda enemy: -view.distance(scout.cell, enemy.cell))
        names = [enemy.id for enemy in far] + names
    elif not free and view.targets(scout.id):
        return None
    orders = (Spot(scout.id, name, "move" if free else "action") for name in names)
    return next((order for order in orders if view.refusal(order) is None), None)


def _awaits_a_mark(view: View, unit: Unit) -> bool:
    return view.can_act(unit.id) and any(
        "indirect" in weapon.tags and not view.targets(unit.id, weapon.name)
        for weapon in loaded_weapons(view, unit)
    )


def breach(view: View, ground: Ground, unit: Unit, goal: Cell, foes: list[Unit]) -> Attack | None:
    """An attack on what bars the way to a unit's goal, or hides the nearest enemy from it."""
    if not view.battlefield.rules.destruction or not view.can_act(unit.id):
        return None
    board, here = ground.board, unit.cell
    walls = []
    if ground.walks(goal, [here])[0] > _DETOUR * (view.distance(here, goal) + 2):
        walls += [at for at in ground.between(here, goal) if not board.passable(at)][:1]
    if foes:
        lair = min([(view.distance(here, foe.cell), foe.cell) for foe in foes])[1]
        screen = [
            at for at in ground.between(here, lair) if view.terrain_at(at).terrain.blocks_sight
        ]
        walls += [at for at in screen[:1] if view.distance(at, lair) < view.distance(at, here)]
    return next((attack for at in walls if (attack := _demolition(view, unit, at))), None)


def _demolition(view: View, unit: Unit, cell: Cell) -> Attack | None:
    tile, ammo = view.terrain_at(cell), view.ammo(unit.id)
    if tile.durability is None:
        return None
    nearest = min(view.distance(cell, friend.at) for friend in view.units if friend.at)
    best, most = None, 0.0
    for weapon in loaded_weapons(view, unit):
        attack = Attack(unit.id, cell, weapon.name)
        unsafe = (weapon.blast or "unstable" in tile.terrain.tags) and nearest <= weapon.blast + 1
        if not unsafe and view.refusal(attack) is None:
            expected = view.odds(attack).expected
            wasteful = weapon.name in ammo and expected * _SHELLS_A_WALL < tile.durability
            if expected > most and not wasteful:
                best, most = attack, expected
    return best


def stances(view: View, unit: Unit) -> list[Order]:
    """Go to ground with a move that is left over, and turn a shield or a front to the enemy."""
    orders: list[Order] = []
    if view.can_move(unit.id) and not unit.gone_to_ground:
        orders.append(GoToGround(unit.id))
    field = view.battlefield
    if view.enemies and (unit.shield or field.rules.flanking == "arcs"):
        nearest = min(view.enemies, key=lambda enemy: view.distance(unit.cell, enemy.cell))
        facing = field.board.grid.facing(unit.cell, nearest.cell)
        face = Face(unit.id, facing)  # type: ignore[arg-type]
        if facing != unit.facing and view.refusal(face) is None:
            orders.append(face)
    return orders
