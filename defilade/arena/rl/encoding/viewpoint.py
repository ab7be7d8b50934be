"""A side's turn as a policy takes it: which unit acts, and all else in order of distance from it.

It reads only a side's Knowledge. Through the lens a row holds secrets, so of an enemy's row
nothing is read but what `Row.take_shown` copies.
"""

from typing import Any

from defilade.arena.rl.layout import Layout
from defilade.board.grid import Cell
from defilade.ecs.knowledge import Knowledge
from defilade.rules.row import Row


class Viewpoint:
    """The actor, its half-given order, and the tables that actions and observations share."""

    layout: Layout
    radius: int
    span: int  # the window's width
    friend_rows: int
    enemy_rows: int
    weapon_rows: int

    known: Knowledge
    known_units: list[Row]
    hexes: bool
    deploying: bool
    turn_taken: int
    passed: set[str]
    actor: Row | None
    chosen: bool  # the actor was picked by name, and has yet to do anything
    aiming: int  # the weapon that is to attack a cell, or -1
    calling: int  # the limb that the next attack names, or -1
    pan_x: int
    pan_y: int
    origin_x: int
    origin_y: int
    friend_table: list[Row]
    enemy_table: list[Row]  # those that the side sees
    unseen: list[str]  # then those that it senses, has marked or once saw

    def __init__(self, layout: Layout) -> None:
        self.layout, self.radius, self.span = layout, layout.radius, 2 * layout.radius + 1
        self.friend_rows, self.enemy_rows = layout.friends, layout.enemies
        self.weapon_rows = layout.weapons
        self.forget()

    def forget(self) -> None:
        """Begin a turn."""
        self.turn_taken, self.passed, self.actor = -1, set(), None
        self.start_over()

    def start_over(self) -> None:
        """Drop the actor's half-given order."""
        self.chosen, self.aiming, self.calling, self.pan_x, self.pan_y = False, -1, -1, 0, 0

    def panned(self) -> bool:
        """Whether the window has left the actor."""
        return self.pan_x != 0 or self.pan_y != 0

    def is_midway(self) -> bool:
        """Whether the last action was a step toward an order."""
        return self.chosen or self.aiming >= 0 or self.calling >= 0 or self.panned()

    def commands(self, unit: Row) -> bool:
        """Whether a unit may still be ordered in this turn."""
        return unit.bit == self.known.bit and unit.in_play() and unit.id not in self.passed

    def _is_fresh(self, unit: Row) -> bool:
        """Whether a unit still has its move or its action."""
        if not self.commands(unit):
            return False
        if self.deploying:
            return unit.zone is not None and not unit.moved
        return not unit.acted or (unit.placed and not unit.moved)

    def _learn(self, known: Knowledge) -> None:
        self.known, self.known_units = known, known.troops.all()
        self.hexes, self.deploying = known.board.grid.hexes, known.clock.round == 0

    def find_actor(self, known: Knowledge) -> bool:
        """Keep the actor, or go on to a fresh unit. False if the turn has nobody left.

        The last unit stays the actor when it is spent, since free orders may still be given.
        """
        self._learn(known)
        if known.clock.turn != self.turn_taken:
            self.forget()
            self.turn_taken = known.clock.turn
        actor: Row | None = None if self.actor is None else known.troops.get(self.actor.id)
        if actor is not None and not self.commands(actor):
            actor = None
            self.start_over()
        if actor is None or not (self.is_midway() or self._is_fresh(actor)):
            actor = self._first(True) or actor
        self.actor = actor
        return actor is not None

    def stand_by(self, known: Knowledge) -> None:
        """Centre on the side's first unit, for an observation while it has nothing to decide."""
        self._learn(known)
        self.forget()
        self.actor = self._first(False)

    def _first(self, fresh: bool) -> Row | None:
        """In reading order, so that the order of the roster does not matter."""
        best: Row | None = None
        unit: Row
        for unit in self.known_units:
            if not (self._is_fresh(unit) if fresh else self.commands(unit)):
                continue
            if best is None or _reads_before(unit, best):
                best = unit
        return best

    def arrange(self) -> None:
        """Centre on the actor, and fill the tables: the nearest first."""
        self.origin_x, self.origin_y = self._origin()
        self.friend_table, self.enemy_table = [], []
        unit: Row
        for unit in self.known_units:
            if unit.team != self.known.team:
                if unit.placed:
                    self._insert(self.enemy_table, self.enemy_rows, unit)
            elif unit.placed or unit.in_play():
                self._insert(self.friend_table, self.friend_rows, unit)
        self.unseen = self._unseen()[: self.enemy_rows - len(self.enemy_table)]

    def _insert(self, table: list[Row], room: int, unit: Row) -> None:
        place: int = len(table)
        rank: int = self._rank_of(unit)
        while place:
            other: Row = table[place - 1]
            theirs: int = self._rank_of(other)
            if theirs < rank or (theirs == rank and other.id < unit.id):
                break
            place -= 1
        if place < room:
            table.insert(place, unit)
            if len(table) > room:
                table.pop()

    def _rank_of(self, unit: Row) -> int:
        return -1 if unit is self.actor else self.rank(unit.x, unit.y) if unit.placed else 1 << 62

    def _origin(self) -> Cell:
        actor, field = self.actor, self.known.field
        if actor is not None and actor.placed:
            return actor.cell
        if actor is not None and actor.zone is not None:
            spans = field.zone[actor.zone].spans
            y, first, last = spans[len(spans) // 2]
            return (first + last) // 2, y
        return field.width // 2, field.height // 2

    def _unseen(self) -> list[str]:
        known = self.known
        ranked: list[Any] = []
        for name, (_, seen) in known.last_seen.items():
            if name not in known.contacts and name not in known.marked_units:
                ranked.append((self.rank(seen[0], seen[1]), name))
        if known.contacts or known.marked_units:
            for name in {*known.contacts, *known.marked_units}:
                if known.troops.get(name) is None:
                    ranked.append((-1, name))
        ranked.sort()
        return [entry[1] for entry in ranked]

    def enemy_id(self, row: int) -> str:
        """The enemy in a row of the table."""
        seen: int = len(self.enemy_table)
        return self.enemy_table[row].id if row < seen else self.unseen[row - seen]

    def across(self, x: int, y: int) -> int:
        """How many columns a cell is from the actor. On hexes they slant, so that rows agree."""
        if self.hexes:
            return x - (y >> 1) - self.origin_x + (self.origin_y >> 1)
        return x - self.origin_x

    def squared(self, x: int, y: int) -> int:
        """The square of a cell's distance from the actor."""
        right: int = self.across(x, y)
        down: int = y - self.origin_y
        return right * right + down * down + (right * down if self.hexes else 0)

    def rank(self, x: int, y: int) -> int:
        """A cell's place by distance, and then in reading order."""
        return (self.squared(x, y) << 24) + (y << 12) + x

    def top_row(self) -> int:
        """The board's row at the top of the window."""
        return self.origin_y + self.pan_y * self.span - self.radius

    def left_column(self, y: int) -> int:
        """The board's column at the left of the window, in one of its rows."""
        return self.pan_x * self.span - self.radius - self.across(0, y)

    def window_place(self, x: int, y: int) -> int:
        """A cell's place in the window, in reading order, or -1."""
        column: int = x - self.left_column(y)
        row: int = y - self.top_row()
        return row * self.span + column if 0 <= row < self.span and 0 <= column < self.span else -1

    def window_cell(self, place: int) -> Cell:
        """The cell at a place in the window."""
        y: int = self.top_row() + place // self.span
        return self.left_column(y) + place % self.span, y


def _reads_before(unit: Row, other: Row) -> bool:
    if unit.placed and other.placed:
        return unit.y < other.y or (unit.y == other.y and unit.x < other.x)
    return unit.placed or (not other.placed and unit.id < other.id)
