"""A side's view of a match: what it knows, and previews of its orders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from defilade.board.grid import Cell
from defilade.components.orders import Attack, Move, Order, RaiseShield
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge
from defilade.match.checks import (
    checked_cell,
    checked_orders,
    located_enemy,
    own_unit,
    refuse,
)
from defilade.match.facts import Facts
from defilade.match.planning import plan
from defilade.match.previews import (
    on_its_way,
    other_orders,
    prospect,
    reachable,
    targets,
    threat,
    with_unit_at,
)
from defilade.match.rulebook import Rulebook, rulebook
from defilade.match.story import Story
from defilade.rules.odds import Odds
from defilade.rules.refusals import IllegalOrder
from defilade.rules.shot import checked_amounts
from defilade.rules.tactics.movement import fits, move_points, search, search_afar

if TYPE_CHECKING:
    from defilade.match.match import Match

T = TypeVar("T")


class Path(msgspec.Struct, frozen=True):
    """The cells that a move would enter, its cost in move points, and the fire it would draw."""

    cells: tuple[Cell, ...]
    cost: int
    reactions: tuple[Any, ...] = ()


class View(Facts):
    """What a side knows at one moment. It holds no seed, no secret and no link to the match.

    Questions about a unit that the side does not have raise IllegalOrder, as orders would.
    """

    __slots__ = ("__weakref__", "_bare", "_imagine", "_vetoes")

    def __init__(self, known: Knowledge, story: Story, book: Rulebook, imagine: Any) -> None:
        super().__init__(known, story, book)
        self._vetoes, self._imagine = book.vetoes, imagine
        self._bare: View | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._known, self._story, self._book.extensions, self._imagine)

    def _veto(self, order: Order) -> None:
        """Vetoes get a view without them, so that they may ask it for previews."""
        if self._bare is None:
            self._bare = View(self._known, self._story, self._book, self._imagine)
            self._bare._vetoes = ()
        for veto in self._vetoes:
            veto(self._bare, order)

    def _allows(self, order: Order) -> bool:
        try:
            self._veto(order)
        except IllegalOrder:
            return False
        return True

    def _unvetoed(self, order_for: Callable[[T], Order], choices: tuple[T, ...]) -> tuple[T, ...]:
        return tuple([each for each in choices if self._allows(order_for(each))])

    def reachable(self, unit: str) -> tuple[Cell, ...]:
        """The cells that a unit may be ordered to move to now."""
        cells = reachable(self._known, unit)
        return self._unvetoed(partial(Move, unit), cells) if self._vetoes else cells

    def path(self, unit: str, to: Sequence[int]) -> Path:
        """The cheapest known path to a cell, of any length. IllegalOrder if there is none."""
        known = self._known
        mover, goal = own_unit(known, unit), checked_cell(known, to)
        refuse(
            "off_table" if not mover.placed else None if fits(known, mover, goal) else "impassable"
        )
        near = search(known, mover, move_points(known, mover), goal)  # as a Move would go
        ways = near if near.cost(goal) >= 0 else search_afar(known, mover, goal)
        refuse("unreachable" if ways.cost(goal) < 0 else None)
        cells = ways.path(goal)
        drawn = [it for reactions in self._book.reactions for it in reactions(self, unit, cells)]
        return Path(cells, ways.cost(goal), tuple(drawn))

    def targets(
        self, unit: str, weapon: str | None = None, at: Sequence[int] | None = None
    ) -> tuple[str, ...]:
        """The enemies that a unit may attack now with a weapon, from where it is or `at` a cell."""
        names = targets(self._known, unit, weapon, at)
        if self._vetoes:
            return self._unvetoed(partial(Attack, unit, weapon=weapon), names)
        return names

    def _attack(self, order: Order | dict[str, Any]) -> Order:
        checked = checked_orders(self._book.codec, [order])[0]
        if self._vetoes and checked.unit in self._known.units:
            self._veto(checked)
        return checked

    def odds(self, order: Order | dict[str, Any], at: Sequence[int] | None = None) -> Odds:
        """The exact odds of an Attack, Charge or Plunge, from where the unit is or `at` a cell."""
        known, attack = self._known, self._attack(order)
        return Odds(*prospect(known, attack, None if at is None else checked_cell(known, at)))

    def odds_from(
        self, order: Order | dict[str, Any], cells: Iterable[Sequence[int]]
    ) -> dict[Cell, Odds]:
        """`odds` from each of some cells, less those from which the attack cannot be made."""
        known, attack, found = self._known, self._attack(order), {}
        own_unit(known, attack.unit)
        for cell in [checked_cell(known, at) for at in cells]:
            try:
                found[cell] = Odds(*prospect(known, attack, cell))
            except IllegalOrder as refusal:
                if refusal.code in ("not_an_attack", "unknown_weapon", "unknown_target"):
                    raise
        return found

    def threat(
        self,
        enemy: str,
        unit: str,
        at: Sequence[int] | None = None,
        *,
        weapon: str | None = None,
        modifiers: Mapping[str, int] | None = None,
        on: Sequence[Sequence[int]] = (),
    ) -> Odds | None:
        """The odds of a seen enemy's attack on a unit, or None if it could make none.

        The unit is where it stands, or `at` a cell, or passing the last cell `on` a path.
        """
        known = self._known
        cell = None if at is None else checked_cell(known, at)
        attacker, target = located_enemy(known, enemy), own_unit(known, unit)
        if on:
            known = on_its_way(known, target, tuple([checked_cell(known, each) for each in on]))
        elif cell is not None:
            known = with_unit_at(known, target, cell)
        found = threat(known, attacker, known.row(unit), weapon, checked_amounts(modifiers))
        return None if found is None else Odds(*found)

    def _itself(self, side: str) -> "View":
        return self

    def _refusal(self, orders: list[Order]) -> IllegalOrder | None:
        try:
            plan(self._known, self._itself, self._vetoes, orders)
        except IllegalOrder as refusal:
            return refusal
        return None

    def refusal(self, orders: Order | Iterable[Order | dict[str, Any]]) -> IllegalOrder | None:
        """What `act` would raise for these orders, or None if it would take them."""
        try:
            refuse(self._known.turn_fault)
            return self._refusal(checked_orders(self._book.codec, orders))
        except IllegalOrder as refusal:
            return refusal

    def extra_orders(self, unit: str) -> list[Order]:
        """A unit's legal orders from house rules and optional rules."""
        return self._extra_orders(unit) if self._book.orders and self._open else []

    def _extra_orders(self, unit: str) -> list[Order]:
        name = own_unit(self._known, unit).id
        choices = [order for kind in self._book.orders for order in kind.choices(self, name)]
        return [it for it in self._book.codec.orders(choices) if self._refusal([it]) is None]

    def legal_orders(self, unit: str | None = None) -> list[Order]:
        """Every order that is legal alone, for one unit or for all.

        Left out, as they are many: attacks on cells, called shots, given paths and landing cells.
        """
        known = self._known
        orders: list[Order] = []
        for name in [each.id for each in self.units] if unit is None else [unit]:
            row = own_unit(known, name)
            orders += [Move(name, cell) for cell in self.reachable(name)]
            for weapon in row.weapons:
                orders += [
                    Attack(name, each, weapon.name) for each in self.targets(name, weapon.name)
                ]
            others = other_orders(known, row) + [RaiseShield(name)] * self._book.raises_shields
            orders += self.extra_orders(name)
            orders += [order for order in others if self._open and self._refusal([order]) is None]
        return orders

    def orders_after(self, unit: str, to: Sequence[int]) -> list[Order]:
        """The orders, attacks apart, that may follow a unit's Move to a cell in the same step."""
        known, book = self._known, self._book
        cell = checked_cell(known, to)
        move, after = Move(unit, cell), with_unit_at(known, own_unit(known, unit), cell)
        after.standings, after.last_seen = known.standings, known.last_seen
        after.scenery = known.scenery
        there = View(after, self._story, book, self._imagine)
        orders = other_orders(after, after.row(unit)) + [RaiseShield(unit)] * book.raises_shields
        orders += book.codec.orders(
            [it for kind in book.orders for it in kind.choices(there, unit)]
        )
        return [order for order in orders if self._open and self._refusal([move, order]) is None]

    def imagine(self, seed: int = 0) -> "Match":
        """A playable Match with its own dice, made only of what the side knows.

        Enemies that the side does not see are not in it. A side with none in sight plays on
        without units, so the match does not end for want of them.
        """
        match: Match = self._imagine(self._known, seed, self._book)
        return match

    def __repr__(self) -> str:
        return f"<View of {self.side!r} in round {self.round}>"


def _unpickled(
    known: Knowledge, story: Story, extensions: tuple[Extension, ...], imagine: Any
) -> View:
    return View(known, story, rulebook(extensions, known.field), imagine)
