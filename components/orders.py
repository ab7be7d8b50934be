"""The orders that a side gives its units."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from msgspec import Struct

from defilade.board import Cell
from defilade.components.base import wire_name
from defilade.rules.recruit import Compass

Limb = Literal["head", "torso", "left_arm", "right_arm", "left_leg", "right_leg"]
Spending = Literal["move", "action", "both", "nothing"]


class Order(
    Struct, frozen=True, tag=wire_name, forbid_unknown_fields=True, omit_defaults=True, gc=False
):
    """An order to one unit. A house rule's order sets `spends`, and may override `check`."""

    spends: ClassVar[Spending] = "action"
    while_deploying: ClassVar[bool] = False  # whether it may be given before round 1

    unit: str

    def spending(self) -> Spending:
        """What this order uses of the unit's turn."""
        return self.spends

    def check(self, view: Any) -> None:
        """Raise IllegalOrder to refuse a house rule's order. Using only the View leaks nothing."""

    def check_from(self, view: Any, at: Cell | None) -> None:
        """`check`, for an order that depends on where this step's moves would leave its unit."""
        self.check(view)

    def claimed_cell(self) -> Cell | None:
        """The cell that the order claims for its unit, if it names one."""
        return None

    @classmethod
    def choices(cls, view: Any, unit: str) -> Iterable["Order"]:
        """The orders of this type that a unit might give. `legal_orders` keeps the legal ones."""
        return [cls(unit)] if len(cls.__struct_fields__) == 1 else []

    def sentence(self) -> str | None:
        """A line for logs and buttons, if the order has its own."""
        return None


class Move(Order, frozen=True):
    """Go to a cell by the cheapest known path, or along a `path` of the cells to enter."""

    spends = "move"

    to: Cell | None = None
    path: tuple[Cell, ...] | None = None


class Charge(Order, frozen=True):
    """Run, farther than a move, to the nearest place or `to` a given one, and attack in melee."""

    spends = "both"

    target: str
    weapon: str | None = None
    limb: Limb | None = None
    to: Cell | None = None


class Plunge(Order, frozen=True):
    """Drop to the nearest cell next to a target, or `to` a given one, and attack in melee."""

    spends = "both"

    target: str
    weapon: str | None = None
    limb: Limb | None = None
    to: Cell | None = None


class FallBack(Order, frozen=True):
    """Go as far as possible from the nearest enemy within the unit's awareness range."""

    spends = "move"


class Face(Order, frozen=True):
    """Declare a facing, which lasts until the unit's next turn."""

    spends = "nothing"
    while_deploying = True

    facing: Compass


class GoToGround(Order, frozen=True):
    """Lie low until the unit next moves. It pays `using` its move, or its action after a run."""

    spends = "move"

    using: Literal["move", "action"] = "move"

    def spending(self) -> Spending:
        """The move, unless the order says the action."""
        return self.using


class RaiseShield(Order, frozen=True):
    """Keep a shield up against ranged attacks even in melee, until the unit's next turn."""

    spends = "nothing"


class FormRing(Order, frozen=True):
    """Stand back to back with the neighbours that do the same."""

    spends = "move"


class Guard(Order, frozen=True):
    """Take the first melee attacks on a neighbour, until the guard's next turn."""

    ward: str


class Attack(Order, frozen=True):
    """Attack a unit, perhaps at a named limb, or a cell."""

    target: str | Cell
    weapon: str | None = None
    limb: Limb | None = None


class Spot(Order, frozen=True):
    """Try to mark an enemy for the whole side, `using` the unit's action or its move."""

    target: str
    using: Literal["action", "move"] = "action"

    def spending(self) -> Spending:
        """The action, unless the order says the move."""
        return self.using


AttackOrder = Attack | Charge | Plunge

ORDERS = (
    Move,
    Charge,
    Plunge,
    FallBack,
    Face,
    GoToGround,
    FormRing,
    Guard,
    Attack,
    Spot,
    RaiseShield,
)
