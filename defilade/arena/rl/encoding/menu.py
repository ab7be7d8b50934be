"""The mask: which actions are open to a side now."""

from typing import Any

from defilade.arena.rl.encoding.numbering import Numbering
from defilade.arena.rl.layout import FACINGS, LIMBS, Flags, Layout
from defilade.board.paths import Search
from defilade.components.orders import Order
from defilade.ecs.knowledge import Knowledge
from defilade.match.checks import blind_fault, charge_range, place_fault
from defilade.match.planning import Plan
from defilade.match.previews import seen_targets
from defilade.optional.deployment import Deploy
from defilade.optional.doors import Close, Open
from defilade.optional.goals import Exit
from defilade.optional.overwatch import Overwatch
from defilade.rules.attacks.legality import attack_fault, cell_fault, loaded, range_fault
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row
from defilade.rules.tactics.movement import in_reach, move_points, search, taken, threats_to
from defilade.rules.weapon import Weapon


class Menu(Numbering):
    """A Viewpoint that writes its mask.

    The usual orders are found in bulk, by the rules that check them. The rare ones are each put
    to the checks of `act`.
    """

    mask: Flags
    no_flags: Flags

    def __init__(self, layout: Layout, mask: Flags) -> None:
        Numbering.__init__(self, layout)
        self.mask, self.no_flags = mask, memoryview(bytearray(layout.action_count)).cast("b")

    def wait(self, known: Knowledge) -> None:
        """Offer only a pass, to a side that has nothing to decide."""
        self.stand_by(known)
        self.arrange()
        self.mask[:] = self.no_flags
        self.mask[0] = 1

    def offer_actions(self, known: Knowledge, view: Any) -> bool:
        """Write the mask, or give False if the turn is over.

        `view` is the side's View if the rules have vetoes or orders of their own, and else None.
        """
        if not self.find_actor(known) or known.turn_fault is not None:
            return False
        self.arrange()
        unit = self.acting()
        self.mask[:] = self.no_flags
        self.mask[0] = 1
        if self.aiming >= 0:
            self._aimed_cells(unit, unit.weapons[self.aiming])
        elif self.calling >= 0:
            self._strikes(unit, LIMBS[self.calling])
        elif self.panned():
            self._places(unit)
        else:
            self._everything(unit, view)
        if view is not None and view._vetoes:
            self._veto(view)
        return True

    def _everything(self, unit: Row, view: Any) -> None:
        place: int
        self.mask[1] = 1
        for place in range(1, 0 if self.chosen else len(self.friend_table)):
            self.mask[self.at_choose + place] = self.commands(self.friend_table[place])
        self._places(unit)
        if unit.placed and not unit.charged:
            for facing in self.known.board.grid.facings:
                changes: bool = not unit.declared or facing != unit.facing
                place = _FACING_PLACES[facing]
                self.mask[self.at_face + place] = changes
        if not self.deploying:
            if self._strikes(unit, None):
                for place in range(self.at_call, self.at_pan):
                    self.mask[place] = 1
            if unit.placed:
                self._stances(unit)
        if view is not None:
            self._extras(unit, view)

    def _places(self, unit: Row) -> None:
        known = self.known
        if unit.moved:
            return
        if unit.placed and not self.deploying:
            for x, y in in_reach(known, unit):
                self._offer_cell(x, y)
        elif self.deploying and unit.zone is not None:
            for cell in known.field.zone[unit.zone].cells:
                if place_fault(known, unit, cell) is None:
                    self._offer_cell(cell[0], cell[1])

    def _offer_cell(self, x: int, y: int) -> None:
        """Offer a cell, or else the pans toward it. A window never pans back."""
        column: int = x - self.left_column(y)
        row: int = y - self.top_row()
        if 0 <= row < self.span and 0 <= column < self.span:
            self.mask[self.at_cells + row * self.span + column] = 1
        if row < 0 and self.pan_y <= 0:
            self.mask[self.at_pan] = 1
        if column >= self.span and self.pan_x >= 0:
            self.mask[self.at_pan + 1] = 1
        if row >= self.span and self.pan_y >= 0:
            self.mask[self.at_pan + 2] = 1
        if column < 0 and self.pan_x <= 0:
            self.mask[self.at_pan + 3] = 1

    def _aimed_cells(self, unit: Row, weapon: Weapon) -> None:
        known, grid = self.known, self.known.board.grid
        reach: int = weapon.range or known.rules.reach_cells
        left: int = max(0, unit.x - reach)
        right: int = min(grid.width - 1, unit.x + reach)
        top: int = max(0, unit.y - reach)
        bottom: int = min(grid.height - 1, unit.y + reach)
        x: int
        y: int
        for x, y in ((left, top), (right, top), (left, bottom), (right, bottom)):
            if self.window_place(x, y) < 0:
                self._offer_cell(x, y)
        for y in range(max(top, self.top_row()), min(bottom + 1, self.top_row() + self.span)):
            first: int = self.left_column(y)
            for x in range(max(left, first), min(right + 1, first + self.span)):
                if cell_fault(known, unit, (x, y), weapon) is None:
                    self._offer_cell(x, y)

    def _strikes(self, unit: Row, limb: str | None) -> bool:
        """Offer attacks, charges and plunges. True if any of them could name a limb."""
        any_called: bool = False
        place: int
        for place in range(min(len(unit.weapons), self.weapon_rows)):
            weapon = unit.weapons[place]
            if not is_ready(unit, weapon):
                continue
            if limb is None and unit.placed:
                self.mask[self.at_aim + place] = 1
            any_called |= self._attacks(unit, weapon, place, limb)
            if weapon.range is None and unit.placed and not (unit.moved or unit.acted):
                any_called |= self._charges(unit, weapon, place, limb)
        return any_called

    def _attacks(self, unit: Row, weapon: Weapon, place: int, limb: str | None) -> bool:
        known = self.known
        seen: int = len(self.enemy_table)
        any_called: bool = False
        direct: bool
        row: int
        targets = seen_targets(known, unit, weapon) if seen else []
        for row in range(seen if targets else 0):
            enemy: Row = self.enemy_table[row]
            if enemy in targets:
                direct = not (enemy.marked and attack_fault(known, unit, enemy, weapon, "head"))
                any_called |= direct
                self.mask[self.at_attack + row * self.weapon_rows + place] = direct or limb is None
        for row in range(seen, seen + len(self.unseen) if limb is None else 0):
            name = self.unseen[row - seen]
            if name not in known.contacts and name not in known.marked_units:
                break
            if blind_fault(known, unit, name, weapon, False) is None:
                self.mask[self.at_attack + row * self.weapon_rows + place] = 1
        return any_called

    def _charges(self, unit: Row, weapon: Weapon, place: int, limb: str | None) -> bool:
        """One search serves for every enemy."""
        known = self.known
        ways: Search | None = None
        found: bool = False
        high: bool = known.rules.plunging and known.board.ground_at(unit.cell) > 0
        reach: int = charge_range(known, unit)
        row: int
        for row in range(len(self.enemy_table)):
            enemy: Row = self.enemy_table[row]
            if not known.board.grid.within(unit.cell, enemy.cell, reach):
                continue
            if ways is None:
                budget = move_points(known, unit) * known.rules.charge_multiplier
                ways = search(known, unit, budget, None)
            if _can_charge(known, unit, enemy, weapon, ways, limb):
                self.mask[self.at_charge + row * self.weapon_rows + place] = found = True
        for row in range(len(self.enemy_table) if high else 0):
            enemy = self.enemy_table[row]
            if known.board.grid.within(unit.cell, enemy.cell, known.rules.plunge_leap + 2):
                found |= self._try(self.at_plunge + row * self.weapon_rows + place)
        return found

    def _try(self, action: int) -> bool:
        try:
            Plan(self.known, None, (), [self.order_of(action)]).checked()
        except IllegalOrder:
            return False
        self.mask[action] = 1
        return True

    def _stances(self, unit: Row) -> None:
        known = self.known
        place: int
        on_foot: bool = not (unit.vehicle or unit.altitude)
        self.mask[self.at_stances] = on_foot and not unit.moved
        self.mask[self.at_stances + 1] = on_foot and not unit.acted
        if not unit.moved and self.enemy_table and threats_to(known, unit):
            self.mask[self.at_stances + 2] = 1
        if unit.shield is not None and not unit.shield_raised:
            self._try(self.at_stances + 4)
        if unit.moved and unit.acted:
            return
        beside: bool = False
        for place in range(1, len(self.friend_table)):
            friend: Row = self.friend_table[place]
            if not friend.placed or self.squared(friend.x, friend.y) > 2:
                break
            beside = True
            if known.rules.blocking and not unit.acted:
                self._try(self.at_guard + place)
        if (beside or self.friend_rows == 1) and not unit.moved and known.rules.flanking != "off":
            self._try(self.at_stances + 3)
        if "recon" in unit.traits:
            for place in range(2 * (len(self.enemy_table) + len(self.unseen))):
                self._try(self.at_spot + place)

    def _extras(self, unit: Row, view: Any) -> None:
        """A house rule's order is numbered by its place among the choices, legal or not."""
        house = self.layout.actions["house"]
        spare, self.listed = list(range(house.start, house.stop)), {}
        for kind in view._book.orders:
            for order in [] if kind is Deploy else kind.choices(view, unit.id):
                action: int = self._number_of(unit, order, spare)
                if action and view.refusal(order) is None:
                    self.listed[action] = view._book.codec.orders([order])[0]
                    self.mask[action] = 1

    def _number_of(self, unit: Row, order: Any, spare: list[int]) -> int:
        """0 if the layout has no room for it."""
        kind, grid = type(order), self.known.board.grid
        place: int = 0
        if kind is Open or kind is Close:
            while grid.neighbour(unit.cell, place) != order.toward:
                place += 1
        elif kind is Overwatch:
            place = [weapon.name for weapon in unit.weapons].index(order.weapon)
        elif kind is not Exit:
            return spare.pop(0) if spare else 0
        block = self.layout.actions[kind.__name__.lower()]
        return block.start + place if block.start + place < block.stop else 0

    def _veto(self, view: Any) -> None:
        action: int
        for action in range(self.at_cells, self.action_count):
            if self.mask[action]:
                order: Order = self.order_of(action)
                self.mask[action] = view._allows(order)


_FACING_PLACES: dict[str, int] = {facing: place for place, facing in enumerate(FACINGS)}


def is_ready(unit: Row, weapon: Weapon) -> bool:
    """Whether one of the side's units has an attack left to make with a weapon."""
    if unit.acted and (unit.fired_secondary or "secondary" not in weapon.tags):
        return False
    return loaded(unit, weapon)


def _can_charge(
    known: Knowledge, unit: Row, enemy: Row, weapon: Weapon, ways: Search, limb: str | None
) -> bool:
    rise: int = enemy.altitude - unit.altitude
    reach: int = known.rules.reach_cells if "reach" in weapon.tags else 1
    for cell in known.board.grid.disc(enemy.cell, min(reach, known.rules.reach_cells)):
        if (
            ways.cost(cell) >= 0
            and range_fault(known, cell, enemy.cell, rise, weapon) is None
            and not taken(known, unit, cell)
            and attack_fault(known, unit.moved_to(cell), enemy, weapon, limb) is None
        ):
            return True
    return False
