"""A side's view of a match: what it knows, and previews of its orders."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from defilade.board.grid import Cell
from defilade.components.orders import Order
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge
from defilade.match.checks import (
    checked_cell,
    checked_orders,
    located_enemy,
    own_unit,
    refuse,
)
from defilade.match.choices import Choices
from defilade.match.previews import (
    on_its_way,
    prospect,
    threat,
    with_unit_at,
)
from defilade.match.rulebook import rulebook
from defilade.match.story import Story
from defilade.rules.odds import Odds
from defilade.rules.refusals import IllegalOrder
from defilade.rules.shot import checked_amounts
from defilade.rules.tactics.movement import fits, move_points, search, search_afar

if TYPE_CHECKING:
    from defilade.match.match import Match


class Path(msgspec.Struct, frozen=True):
    """The cells that a move would enter, its cost in move points, and the fire it would draw."""

    cells: tuple[Cell, ...]
    cost: int
    reactions: tuple[Any, ...] = ()


class View(Choices):
    """What a side knows at one moment. It holds no seed, no secret and no link to the match.

    Questions about a unit that the side does not have raise IllegalOrder, as orders would.
    """

    __slots__ = ("__weakref__",)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._known, self._story, self._book.extensions, self._imagine)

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
