"""Checking a step's orders against what the side knows, and turning them into an agenda.

Nothing here can see the truth, so no refusal can give a secret away.
"""

from typing import Any

from defilade.board.grid import Cell
from defilade.components.orders import (
    Attack,
    Charge,
    Face,
    FallBack,
    FormRing,
    GoToGround,
    Guard,
    Move,
    Order,
    Plunge,
    RaiseShield,
    Spot,
)
from defilade.ecs.agenda import Agenda, PlannedAttack, PlannedMove
from defilade.ecs.knowledge import Knowledge
from defilade.effects.units import SPENDING
from defilade.match.checks import (
    approaches,
    blind_fault,
    cell_attack,
    known_enemy,
    on_board,
    own_unit,
    refuse,
    weapon_of,
)
from defilade.rules.attacks.legality import attack_fault, spot_fault
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.tactics.melee import guard_fault
from defilade.rules.tactics.movement import (
    Route,
    fits,
    retreat,
    route_fault,
    route_to,
    threats_to,
)

MAX_ORDERS = 50_000

_MOVE: int = SPENDING[Move.spends]
_ACTION: int = SPENDING[Attack.spends]
_SECONDARY = 8  # the free shot
_ON_THE_BOARD = {Move, FallBack, Charge, Plunge, Spot}
_ON_THE_BOARD |= {Face, GoToGround, RaiseShield, FormRing, Guard}


class Plan:
    """One step being checked: moves first, then the rest from where the moves would end."""

    known: Knowledge
    view_of: Any  # gives a side's View, which costs time for each unit: only house rules need one
    view: Any
    vetoes: tuple[Any, ...]
    orders: list[Order]
    agenda: Agenda
    spent: dict[str, int]
    ends: dict[str, Cell]
    claimed: dict[Cell, str]  # destinations that an order names
    reserved: set[Cell] | None
    attacks: dict[str, PlannedAttack]
    free_shots: list[Order]
    spotted: list[str]

    def __init__(
        self, known: Knowledge, view: Any, vetoes: tuple[Any, ...], orders: list[Any]
    ) -> None:
        self.known, self.view_of, self.vetoes, self.orders = known, view, vetoes, orders
        self.agenda, self.reserved, self.view = Agenda("orders", orders), None, None
        self.spent, self.ends, self.claimed, self.attacks = {}, {}, {}, {}
        self.free_shots = []
        self.spotted = [order.target for order in orders if type(order) is Spot]

    def checked(self) -> Agenda:
        """The step's agenda, or IllegalOrder for the first order at fault."""
        place: int = 0
        try:
            for place in range(len(self.orders)):
                self._first_pass(self.orders[place])
            for place in range(len(self.orders)):
                order: Order = self.orders[place]
                if type(order) is not Move and type(order) is not FallBack:
                    self._second_pass(self._placed(order.unit), order)
                if self.vetoes:
                    self._view()._veto(order)
        except IllegalOrder as refusal:
            raise IllegalOrder(refusal.code, refusal.reason, place) from None
        return self.agenda

    def _view(self) -> Any:
        self.view = self.view or self.view_of(self.known.side)
        return self.view

    def _first_pass(self, order: Any) -> None:
        unit, kind = self._ready(order), type(order)
        if kind is Move:
            route = self._move(unit, order)
        elif kind is Charge or kind is Plunge:
            route = self._close_in(unit, order)
        elif kind is FallBack:
            route = self._fall_back(unit)
        else:
            return
        self.ends[unit.id] = route[len(route) - 1] if route else unit.cell
        attack = self.attacks.get(unit.id) if self.attacks else None
        self.agenda.moves.append(PlannedMove(order, unit.cell, route, attack))

    def _second_pass(self, unit: Row, order: Any) -> None:
        kind = type(order)
        if kind is Attack:
            self._attack(unit, order)
        elif kind is Charge or kind is Plunge:
            self.agenda.attacks.append(self.attacks[unit.id])
        elif kind is Spot:
            self._spot(unit, order)
        else:
            self._stance(unit, order)
            self.agenda.stances.append(order)

    def _ready(self, order: Order) -> Row:
        unit, kind = own_unit(self.known, order.unit), type(order)
        if self.known.clock.round == 0:
            refuse(None if order.while_deploying else "deploying")
        elif not unit.placed and kind in _ON_THE_BOARD:
            raise IllegalOrder("off_table")
        used: int = self.spent.get(unit.id, 0)
        used |= unit.moved + 2 * unit.acted + _SECONDARY * unit.fired_secondary
        needs: int = _MOVE if kind is Move else self._needs(unit, order, used)
        if used & needs:
            raise IllegalOrder("already_moved" if used & needs & 1 else "already_acted")
        self.spent[unit.id] = used | needs
        return unit

    def _needs(self, unit: Row, order: Any, used: int) -> int:
        if type(order) is not Attack:
            return SPENDING[order.spending()]
        if used & _SECONDARY or not _is_secondary(unit, order):
            return _ACTION
        self.free_shots.append(order)
        return _SECONDARY

    def _placed(self, name: str) -> Row:
        unit = self.known.row(name)
        return unit.moved_to(self.ends[name]) if name in self.ends else unit

    def _claim(self, unit: Row, cell: Cell) -> None:
        """Check a named destination. A friend's cell is free once an earlier move has left it."""
        on_board(self.known, cell)
        if not fits(self.known, unit, cell):
            raise IllegalOrder("impassable")
        occupant = self.known.unit_at(cell)
        held = (
            occupant is not None
            and occupant.id != unit.id
            and self.ends.get(occupant.id, cell) == cell
        )
        if held or self.claimed.setdefault(cell, unit.id) != unit.id:
            raise IllegalOrder("occupied")

    def _reserved(self) -> set[Cell]:
        """The cells that a unit left to choose its own destination should leave to others."""
        if self.reserved is None:
            named = [it.to for it in self.orders if isinstance(it, (Move, Charge, Plunge))]
            named += [it.path[-1] for it in self.orders if isinstance(it, Move) and it.path]
            self.reserved = {cell for cell in named if cell is not None}
        return self.reserved

    def _move(self, unit: Row, order: Move) -> Route:
        known = self.known
        route: Route | None = order.path
        goal: Cell | None = order.to
        if route:
            route = route[1:] if route[0] == unit.at else route
            goal = goal or (route[-1] if route else unit.at)
        if goal is None or (route and route[-1] != goal):
            raise IllegalOrder(
                "malformed", "a move needs a cell to go to, or a path that ends there"
            )
        if unit.is_at(goal):
            raise IllegalOrder("already_there")
        self._claim(unit, goal)
        if route:
            for cell in route:
                on_board(known, cell)
            refuse(route_fault(known, unit, route))
            return route
        found = route_to(known, unit, goal)
        refuse(None if found else "unreachable")
        return found

    def _fall_back(self, unit: Row) -> Route:
        threats = threats_to(self.known, unit)
        refuse(None if threats else "no_threat")
        route = retreat(self.known, unit, threats, self._reserved())
        self._reserved().update(route[-1:])
        return route

    def _close_in(self, unit: Row, order: Charge | Plunge) -> Route:
        if order.to is not None:
            self._claim(unit, order.to)
        target, weapon, routes = approaches(self.known, unit, order, order.to)
        self.attacks[unit.id] = PlannedAttack(order, target.id, weapon, order.limb)
        cell = order.to or [*[at for at in routes if at not in self._reserved()], *routes][0]
        self._reserved().add(cell)
        return routes[cell]

    def _attack(self, unit: Row, order: Attack) -> None:
        known, weapon = self.known, weapon_of(unit, order.weapon, False)
        if not isinstance(order.target, str):
            cell_attack(known, unit, order.target, weapon, order.limb)
        elif (target := known_enemy(known, order.target)) is not None:
            if order.target in self.spotted:
                target = target.copy()
                target.marked |= known.team
            refuse(attack_fault(known, unit, target, weapon, order.limb))
        elif order.target not in self.spotted:
            refuse(blind_fault(known, unit, order.target, weapon, unit.id in self.ends))
        planned = PlannedAttack(order, order.target, weapon, order.limb)
        if self.free_shots and self.free_shots[0] is order:
            planned.spends, self.free_shots = "secondary", self.free_shots[1:]
        self.agenda.attacks.append(planned)

    def _spot(self, unit: Row, order: Spot) -> None:
        refuse(None if "recon" in unit.traits else "not_recon")
        target = known_enemy(self.known, order.target)
        if target is not None:
            refuse(spot_fault(self.known, unit, target))
        elif unit.id not in self.known.contacts.get(order.target, ()) and unit.id not in self.ends:
            raise IllegalOrder("no_line")
        self.agenda.spots.append(order)

    def _stance(self, unit: Row, order: Any) -> None:
        kind = type(order)
        if kind is Face:
            refuse(None if order.facing in self.known.board.grid.facings else "bad_facing")
            refuse("charged" if unit.charged else None)
        elif kind is GoToGround:
            refuse("vehicle" if unit.vehicle or unit.altitude else None)
        elif kind is RaiseShield:
            refuse(None if self.known.rules.shields else "shields_off")
            refuse("no_shield" if unit.shield is None or unit.shield.slung else None)
        elif kind is FormRing:
            self._form_ring(unit)
        elif kind is Guard:
            self._guard(unit, order)
        else:
            order.check_from(self._view(), unit.at)
            if (cell := order.claimed_cell()) is not None:
                self._claim(unit, cell)

    def _form_ring(self, unit: Row) -> None:
        known = self.known
        refuse("flanking_off" if known.rules.flanking == "off" else None)
        refuse("vehicle" if unit.vehicle or unit.altitude else None)
        friends = [other for other in known.neighbours(unit) if not other.hostile(unit)]
        if not friends and not any([known.touching(at, 0, unit) for at in self.ends.values()]):
            raise IllegalOrder("not_adjacent")

    def _guard(self, unit: Row, order: Guard) -> None:
        known = self.known
        refuse(None if known.rules.blocking else "blocking_off")
        refuse("not_a_friend" if known.troops.get(order.ward) is None else None)
        if guard_fault(known, unit, self._placed(order.ward)):  # or else before its move
            refuse(guard_fault(known, unit, known.row(order.ward)))


def _is_secondary(unit: Row, order: Attack) -> bool:
    for weapon in unit.weapons:
        if order.weapon is None or weapon.name == order.weapon:
            return "secondary" in weapon.tags
    return False


def plan(known: Knowledge, view: Any, vetoes: tuple[Any, ...], orders: list[Any]) -> Agenda:
    """Check a step. `view` gives the side's View, which house rules check orders against."""
    refuse(known.turn_fault)
    if len(orders) > MAX_ORDERS:
        raise IllegalOrder("too_many_orders", f"a step has at most {MAX_ORDERS} orders")
    return Plan(known, view, vetoes, orders).checked()
