"""What a side may order now: the part of a View that checks orders."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from defilade.board.grid import Cell
from defilade.components.orders import Attack, Move, Order, RaiseShield
from defilade.ecs.knowledge import Knowledge
from defilade.match.checks import checked_cell, checked_orders, own_unit, refuse
from defilade.match.facts import Facts
from defilade.match.planning import plan
from defilade.match.previews import other_orders, reachable, targets, with_unit_at
from defilade.match.rulebook import Rulebook
from defilade.match.story import Story
from defilade.rules.refusals import IllegalOrder

T = TypeVar("T")


class Choices(Facts):
    """The orders that a side may give, and why it may not give others."""

    __slots__ = ("_bare", "_extras", "_imagine", "_vetoes")

    _vetoes: tuple[Any, ...]
    _extras: tuple[Any, ...]  # the types of order that house rules and optional rules add
    _imagine: Any
    _bare: "Choices | None"

    def __init__(self, known: Knowledge, story: Story, book: Rulebook, imagine: Any) -> None:
        self._known, self._story, self._book, self._imagine = known, story, book, imagine
        self._vetoes, self._extras, self._bare = book.vetoes, book.orders, None

    def _veto(self, order: Order) -> None:
        """Vetoes get a view without them, so that they may ask it for previews."""
        if self._bare is None:
            self._bare = type(self)(self._known, self._story, self._book, self._imagine)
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

    def targets(
        self, unit: str, weapon: str | None = None, at: Sequence[int] | None = None
    ) -> tuple[str, ...]:
        """The enemies that a unit may attack now with a weapon, from where it is or `at` a cell."""
        names = targets(self._known, unit, weapon, at)
        if self._vetoes:
            return self._unvetoed(partial(Attack, unit, weapon=weapon), names)
        return names

    def _itself(self, side: str) -> "Choices":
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
        if not self._extras or self._known.turn_fault is not None:
            return []
        name = own_unit(self._known, unit).id
        choices = [order for kind in self._extras for order in kind.choices(self, name)]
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
            orders += [
                order for order in others if self.can_order and self._refusal([order]) is None
            ]
        return orders

    def orders_after(self, unit: str, to: Sequence[int]) -> list[Order]:
        """The orders, attacks apart, that may follow a unit's Move to a cell in the same step."""
        known, book = self._known, self._book
        cell = checked_cell(known, to)
        move, after = Move(unit, cell), with_unit_at(known, own_unit(known, unit), cell)
        after.standings, after.last_seen = known.standings, known.last_seen
        after.scenery = known.scenery
        there = type(self)(after, self._story, book, self._imagine)
        orders = other_orders(after, after.row(unit)) + [RaiseShield(unit)] * book.raises_shields
        orders += book.codec.orders(
            [it for kind in self._extras for it in kind.choices(there, unit)]
        )
        return [
            order for order in orders if self.can_order and self._refusal([move, order]) is None
        ]
