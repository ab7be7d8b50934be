"""What each action means: an order, or a step toward one."""

from typing import Any

from defilade.arena.rl.encoding.viewpoint import Viewpoint
from defilade.arena.rl.layout import FACINGS, LIMBS, Layout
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
from defilade.optional.deployment import Deploy
from defilade.rules.row import Row

PASS, END_TURN = 0, 1
PANS = ((0, -1), (1, 0), (0, 1), (-1, 0))


class Numbering(Viewpoint):
    """A Viewpoint that reads actions. Each `at_` is the first number of a block of the Layout."""

    at_choose: int
    at_aim: int
    at_call: int
    at_pan: int
    at_cells: int
    at_attack: int
    at_charge: int
    at_plunge: int
    at_spot: int
    at_guard: int
    at_face: int
    at_stances: int
    action_count: int
    listed: dict[int, Order]  # the orders of optional rules and house rules that are on offer

    def __init__(self, layout: Layout) -> None:
        Viewpoint.__init__(self, layout)
        at = {name: block.start for name, block in layout.actions.items()}
        self.at_choose, self.at_aim, self.at_call = at["choose"], at["aim"], at["call"]
        self.at_pan, self.at_cells, self.at_attack = at["pan"], at["cell"], at["attack"]
        self.at_charge, self.at_plunge, self.at_spot = at["charge"], at["plunge"], at["spot"]
        self.at_guard, self.at_face, self.at_stances = at["guard"], at["face"], at["go_to_ground"]
        self.action_count, self.listed = layout.action_count, {}

    def acting(self) -> Row:
        """The actor, while there is something to decide."""
        assert self.actor is not None
        return self.actor

    def order_of(self, action: int) -> Any:
        """The order that an unmasked action gives, or None."""
        if action < self.at_cells:
            return None
        unit = self.acting()
        if action < self.at_attack:
            cell = self.window_cell(action - self.at_cells)
            if self.aiming >= 0:
                return Attack(unit.id, cell, unit.weapons[self.aiming].name)
            return Move(unit.id, cell) if unit.placed else Deploy(unit.id, cell)
        if action < self.at_spot:
            return self._strike(unit, action)
        if action < self.at_guard:
            target = self.enemy_id((action - self.at_spot) // 2)
            return Spot(unit.id, target, "move" if (action - self.at_spot) % 2 else "action")
        if action < self.at_face:
            return Guard(unit.id, self.friend_table[action - self.at_guard].id)
        if action < self.at_stances:
            return Face(unit.id, FACINGS[action - self.at_face])
        stance: int = action - self.at_stances
        if stance < 2:
            return GoToGround(unit.id, "action" if stance else "move")
        if stance < 5:
            return (FallBack, FormRing, RaiseShield)[stance - 2](unit.id)
        return self.listed[action]

    def _strike(self, unit: Row, action: int) -> Any:
        place: int = (action - self.at_attack) % (self.at_charge - self.at_attack)
        kind = Attack if action < self.at_charge else Charge if action < self.at_plunge else Plunge
        target, weapon = self.enemy_id(place // self.weapon_rows), place % self.weapon_rows
        limb = None if self.calling < 0 else LIMBS[self.calling]
        return kind(unit.id, target, unit.weapons[weapon].name, limb)

    def take_action(self, action: int) -> Any:
        """Take an unmasked action, but for the end of a turn. Gives its order, if it has one."""
        order = self.order_of(action)
        if order is not None:
            self.start_over()
        elif action == 0:
            self.passed.add(self.acting().id)
        elif action < self.at_aim:
            self.actor, self.chosen = self.friend_table[action - self.at_choose], True
        elif action < self.at_call:
            self.aiming = action - self.at_aim
        elif action < self.at_pan:
            self.calling = action - self.at_call
        else:
            self.pan_x += PANS[action - self.at_pan][0]
            self.pan_y += PANS[action - self.at_pan][1]
        return order
