"""How units await the enemy's turn: guards, rings, overwatch, lying low, shields and facings."""

from typing import Any

from defilade.board import Cell
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.forces import Forces
from defilade.components.orders import Face, FormRing, GoToGround, Guard, Order, RaiseShield
from defilade.match import View
from defilade.optional.overwatch import Overwatch


def _assailants(forces: Forces, unit: Fighter) -> list[Fighter]:
    """The enemies that could walk up to a unit and strike it."""
    within = forces.land.grid.within
    near = forces.nearest(forces.foes, unit.cell, 8)
    return [foe for foe in near if foe.brawls and within(foe.cell, unit.cell, foe.speed + 1)]


def _beside(forces: Forces, unit: Fighter) -> list[Fighter]:
    return [other for other in forces.friends.within(unit.cell, 1) if other is not unit]


def _blow(foe: Fighter, unit: Fighter) -> float:
    return unit.loss(foe.harm(foe.arms[0], unit, "front"), unit.hp)


def guards(view: View, forces: Forces, spare: bool) -> list[Order]:
    """Stout units take the blows meant for frail neighbours.

    Unless its action is `spare`, a guard must save more than its own blow would do.
    """
    rules, orders, busy = forces.field.rules, list[Order](), set[str]()
    if not (rules.blocking and any(foe.brawls for foe in forces.enemies)):
        return orders
    for unit in forces.fielded:
        if unit.id in busy or not view.can_act(unit.id):
            continue
        for ward in _beside(forces, unit):
            foes = _assailants(forces, ward)[: rules.guard_denies]
            saved = sum([_blow(foe, ward) - _blow(foe, unit) for foe in foes])
            order = Guard(unit.id, ward.id)
            enough = saved > (0 if spare else 2 * unit.menace)
            if enough and ward.id not in busy and view.refusal(order) is None:
                orders.append(order)
                busy |= {unit.id, ward.id}
                break
    return orders


def _worth_a_ring(view: View, forces: Forces, unit: Fighter) -> bool:
    """Whether a unit and its neighbours face enough blades to be taken in the rear."""
    if forces.field.rules.flanking != "numbers" or unit.unit.ring:
        return False
    group = _beside(forces, unit)
    mates = [it for it in group if it.bit == unit.bit and (it.unit.ring or view.can_move(it.id))]
    return bool(mates) and len(_assailants(forces, unit)) > len(group) + 1


def _worth_lying(forces: Forces, unit: Fighter) -> bool:
    """Whether these rules give anything for going to land."""
    rules = forces.field.rules
    return rules.detection != "sight" or rules.cover_model == "limbs" or unit.shield > 0.6


def stances(view: View, forces: Forces, unit: Fighter, goal: Cell, acts: bool) -> list[Order]:
    """What a unit does with the rest of its turn. With `acts`, it has its action to spend."""
    rules, name, orders = forces.field.rules, unit.id, list[Order]()
    afoot, stays = not (unit.vehicle or unit.altitude), view.can_move(name)
    guns = [it for it in unit.arms if not (it.melee or it.area)] if rules.overwatch else []
    if watches := acts and bool(guns):
        orders.append(Overwatch(name, guns[0].name))
    if afoot and stays and forces.blades and forces.enemies and _worth_a_ring(view, forces, unit):
        orders.append(FormRing(name))
    elif (
        afoot
        and _worth_lying(forces, unit)
        and not unit.gone_to_ground
        and (stays or (acts and not watches))
    ):
        orders.append(GoToGround(name, "move" if stays else "action"))
    if unit.shield and _worth_raising(view, forces, unit):
        orders.append(RaiseShield(name))
    behind = forces.field.terrain[forces.land.board.kind_at(unit.cell)].barrier
    if watches or behind or unit.shield or unit.hull or rules.flanking == "arcs":
        foes = forces.nearest(forces.foes, unit.cell, 1)
        toward = foes[0].cell if foes else goal
        facing: Any = forces.land.grid.facing(unit.cell, toward)
        turns = toward != unit.cell and facing != unit.facing and (foes or not stays)
        if turns and view.refusal(Face(name, facing)) is None:
            orders.append(Face(name, facing))
    return orders


def _worth_raising(view: View, forces: Forces, unit: Fighter) -> bool:
    """Whether a raised shield would stop more than the blows that it lets in."""
    if not forces.foes.within(unit.cell, 1):
        return False
    shots = 0.0
    for foe in forces.nearest(forces.foes, unit.cell, 8):
        if not foe.brawls and view.line(foe.cell, unit.cell):
            shots += foe.menace
    # Shooters can turn on somebody else, so what it stops counts for less than what it lets in.
    return unit.shield * shots > 0.7 * sum([foe.arms[0].mean for foe in _assailants(forces, unit)])
