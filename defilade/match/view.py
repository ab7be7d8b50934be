"""One side's frozen window on a match."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from msgspec.structs import replace

from defilade.board import Board, Cell
from defilade.components import Result
from defilade.components.events import Event
from defilade.components.orders import Attack, Move, Order
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge, Sighting
from defilade.match import checks, previews
from defilade.match.planning import plan
from defilade.match.rulebook import rulebook
from defilade.match.story import Story
from defilade.match.wire import Contact, view_data
from defilade.rules import movement
from defilade.rules.battlefield import Battlefield
from defilade.rules.odds import Odds
from defilade.rules.refusals import IllegalOrder
from defilade.rules.terrain import Tile
from defilade.rules.unit import Unit

if TYPE_CHECKING:
    from defilade.match.match import Match

T = TypeVar("T")


class Path(msgspec.Struct, frozen=True):
    """The cells that a move would enter, and the move points that it would cost."""

    cells: tuple[Cell, ...]
    cost: int


def checked_cell(field: Battlefield, given: Any) -> Cell:
    """A caller's cell as two integers on the board: all that compiled code may be given."""
    try:
        x, y = given if isinstance(given, tuple | list) else given.tolist()  # NumPy's arrays
        if isinstance(x, bool) or isinstance(y, bool):
            raise TypeError
        x, y = index(x), index(y)
    except (TypeError, ValueError, AttributeError):
        raise IllegalOrder("malformed", f"a cell is two integers, not {given!r}") from None
    if not (0 <= x < field.width and 0 <= y < field.height):
        raise IllegalOrder("off_board")
    return x, y


class View:
    """What a side knows at one moment. It holds no seed, no secret and no link to the match.

    Questions about a unit that the side does not have raise IllegalOrder, as orders would.
    """

    __slots__ = ("__weakref__", "_extensions", "_known", "_open", "_story")

    def __init__(self, known: Knowledge, story: Story, extensions: tuple[Extension, ...]) -> None:
        self._known, self._story, self._extensions = known, story, extensions
        self._open = checks.turn_fault(known) is None

    @property
    def side(self) -> str:
        """The side whose view it is."""
        return self._known.side

    @property
    def active_side(self) -> str:
        """The side whose turn it is."""
        return self._known.clock.active

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._known.clock.round

    @property
    def result(self) -> Result | None:
        """None until the match ends."""
        return self._known.result

    @property
    def points(self) -> int:
        """The side's objective points."""
        return self._known.points

    @property
    def can_order(self) -> bool:
        """Whether it is the side's turn, with steps left, in a match that goes on."""
        return self._open

    @property
    def battlefield(self) -> Battlefield:
        """The rules, size, grid, objectives and round limit, and the map as it began."""
        return self._known.field

    @property
    def board(self) -> Board:
        """The map as it now stands, packed: `kinds` and `ground` have a byte for each cell."""
        return self._known.board

    @property
    def units(self) -> tuple[Unit, ...]:
        """The side's living units, off-table support included."""
        side = self._known.side
        return tuple([unit for unit in self._known.units.values() if unit.side == side and unit.hp])

    @property
    def enemies(self) -> tuple[Unit, ...]:
        """The enemies that the side sees."""
        side = self._known.side
        return tuple([unit for unit in self._known.units.values() if unit.side != side])

    @property
    def contacts(self) -> tuple[Contact, ...]:
        """The hidden enemies that the side senses."""
        return tuple(Contact(*entry) for entry in self._known.contacts.items())

    @property
    def marked(self) -> tuple[str, ...]:
        """The enemies that the side has marked this turn."""
        return tuple(sorted(self._known.marks))

    @property
    def last_known(self) -> tuple[Sighting, ...]:
        """Where the side last saw each enemy that it has lost sight of."""
        return tuple(sighting for _, sighting in sorted(self._known.last_seen.items()))

    @property
    def cursor(self) -> int:
        """How many events the side has been told: the `since` that gives only later ones."""
        return self._story.length

    def events(self, since: int = 0) -> list[Event]:
        """The side's own story, less its first `since` events."""
        return self._story.since(max(0, index(since)))

    def unit(self, name: str) -> Unit:
        """One of the side's units, living or dead, or an enemy that it sees."""
        unit = self._known.units.get(name)
        if unit is None:
            raise IllegalOrder("unknown_unit", "the side knows of no such unit")
        return unit

    def component(self, entity: str, kind: type[T]) -> T | None:
        """A house rule's component, if the side may see it."""
        component: T | None = self._known.house.get(entity, {}).get(kind)
        return component

    def ammo(self, unit: str) -> dict[str, int]:
        """The shots left in each of a unit's weapons that can run out."""
        return dict(self._known.ammo.get(checks.own_unit(self._known, unit).id, {}))

    def can_move(self, unit: str) -> bool:
        """Whether a unit may spend its move now."""
        placed, spent = checks.enlisted(self._known, unit).at, self._known.spent.get(unit)
        return self._open and placed is not None and not (spent and spent.move)

    def can_act(self, unit: str) -> bool:
        """Whether a unit may spend its action now."""
        alive, spent = checks.enlisted(self._known, unit).hp > 0, self._known.spent.get(unit)
        return self._open and alive and not (spent and spent.action)

    def terrain_at(self, cell: Sequence[int]) -> Tile:
        """What a cell holds."""
        return self._known.tile(checked_cell(self._known.field, cell))

    def distance(self, a: Sequence[int], b: Sequence[int]) -> int:
        """The least range that spans two cells."""
        field = self._known.field
        return field.board.grid.distance(checked_cell(field, a), checked_cell(field, b))

    def sight(self, unit: str, target: str, at: Sequence[int] | None = None) -> str:
        """How a unit, where it is or `at` a cell, sees an enemy that the side sees."""
        known = self._known
        origin = checks.own_unit(known, unit).at if at is None else checked_cell(known.field, at)
        return known.sight().of(
            checks.own_unit(known, unit).id, origin, checks.located_enemy(known, target).id
        )

    def reachable(self, unit: str) -> tuple[Cell, ...]:
        """The cells that a unit may be ordered to move to now."""
        if not self.can_move(unit):
            return ()
        known, mover = self._known, self._known.units[unit]
        return movement.search(known, mover, movement.move_points(known, mover)).destinations()

    def path(self, unit: str, to: Sequence[int]) -> Path:
        """The cheapest known path to a cell, of any length. IllegalOrder if there is none."""
        known = self._known
        mover, goal = checks.own_unit(known, unit), checked_cell(known.field, to)
        checks.refuse(
            "off_table"
            if mover.at is None
            else None
            if known.board.passable(goal)
            else "impassable"
        )
        ways = movement.search_afar(known, mover, goal)
        checks.refuse("unreachable" if ways.cost(goal) < 0 else None)
        return Path(ways.path(goal), ways.cost(goal))

    def targets(
        self, unit: str, weapon: str | None = None, at: Sequence[int] | None = None
    ) -> tuple[str, ...]:
        """The enemies that a unit may attack now with a weapon, from where it is or `at` a cell."""
        known = self._known
        if not self.can_act(unit):
            return ()
        attacker = known.units[unit]
        if at is not None and attacker.at is not None:
            attacker = replace(attacker, at=checked_cell(known.field, at))
        for each in attacker.weapons:
            if weapon is None or each.name == weapon:
                usable = checks.loaded(known, attacker, each)
                return tuple(previews.targets(known, attacker, each)) if usable else ()
        checks.refuse(None if weapon is None else "unknown_weapon")
        return ()

    def odds(self, order: Order | dict[str, Any], at: Sequence[int] | None = None) -> Odds:
        """The exact odds of an Attack, Charge or Plunge, from where the unit is or `at` a cell."""
        (checked,) = rulebook(self._extensions).codec.orders([order])
        return previews.odds(
            self._known, checked, None if at is None else checked_cell(self._known.field, at)
        )

    def threat(self, enemy: str, unit: str, at: Sequence[int] | None = None) -> Odds | None:
        """The odds of a seen enemy's attack on a unit, where it is or `at` a cell, or None."""
        known = self._known
        cell = None if at is None else checked_cell(known.field, at)
        return previews.threat(
            known, checks.located_enemy(known, enemy), checks.own_unit(known, unit), cell
        )

    def refusal(self, orders: Order | Iterable[Order | dict[str, Any]]) -> IllegalOrder | None:
        """What `act` would raise for these orders, or None if it would take them."""
        try:
            checks.refuse(checks.turn_fault(self._known))
            plan(self._known, self, rulebook(self._extensions).codec.orders(orders))
        except IllegalOrder as refusal:
            return refusal
        return None

    def legal_orders(self, unit: str | None = None) -> list[Order]:
        """Every order that is legal alone, for one unit or for all.

        Left out, as they are many: attacks on cells, called shots, given paths and landing cells,
        and house rules' orders that have more fields than `unit`.
        """
        house = [
            kind
            for each in self._extensions
            for kind in each.orders
            if len(kind.__struct_fields__) == 1
        ]
        orders: list[Order] = []
        for each in self.units if unit is None else [checks.own_unit(self._known, unit)]:
            orders += [Move(each.id, cell) for cell in self.reachable(each.id)]
            for weapon in each.weapons:
                orders += [
                    Attack(each.id, enemy, weapon.name)
                    for enemy in self.targets(each.id, weapon.name)
                ]
            others = previews.other_orders(self._known, each, house)
            orders += [order for order in others if self.refusal([order]) is None]
        return orders

    def imagine(self, seed: int = 0) -> "Match":
        """A playable match with its own dice, made only of what the side knows.

        Enemies that the side does not see are not in it. A side with none in sight plays on
        without units, so the match does not end for want of them.
        """
        from defilade.match.match import Match  # which imports this module

        return Match._imagined(self._known, seed, self._extensions)

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON-ready data. `json_schema("view")` describes it."""
        plain: dict[str, Any] = msgspec.json.decode(self.to_json())
        return plain

    def to_json(self) -> bytes:
        """`to_dict`, as JSON."""
        return msgspec.json.encode(view_data(self._known, self.cursor, for_json=True))

    def to_msgpack(self) -> bytes:
        """`to_dict`, as msgpack."""
        return msgspec.msgpack.encode(view_data(self._known, self.cursor))

    def __repr__(self) -> str:
        return f"<View of {self.side!r} in round {self.round}>"
