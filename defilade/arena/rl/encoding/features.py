"""Writes what a side sees into a row of floats, in the order of `layout.FEATURES`."""

from array import array
from math import sqrt
from typing import Any

from defilade.arena.rl.encoding.menu import Menu, is_ready
from defilade.arena.rl.layout import FEATURES, LIMBS, Floats
from defilade.board.board import Board
from defilade.ecs.knowledge import Knowledge
from defilade.rules.attacks.aim import Aim, size_up
from defilade.rules.row import Row
from defilade.rules.tactics.victory import holders
from defilade.rules.terrain import Terrain
from defilade.rules.weapon import Weapon

_GOALS = ("objective", "exit", "hold", "destroy")
_HEADINGS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_HEADINGS |= {"ne": (1, -1), "se": (1, 1), "sw": (-1, 1), "nw": (-1, -1)}


def squash(amount: float, typical: float) -> float:
    """An unbounded amount as a number from -1 to 1, which is a half when it is typical."""
    return amount / (abs(amount) + typical)


class WeaponFigures:
    """A weapon's figures, read once."""

    weapon: Weapon
    mean_damage: float
    reaches: float
    fixed: tuple[float, ...]  # its features, but for those that change

    def __init__(self, weapon: Weapon) -> None:
        dice, self.weapon, self.reaches = weapon.damage, weapon, weapon.range or 0
        self.mean_damage = max(0, dice.count * (dice.sides + 1) / 2 + dice.bonus)
        self.fixed = (
            squash(self.reaches, 24), squash(weapon.min_range, 8), squash(self.mean_damage, 10),
            squash(weapon.blast, 2), squash(weapon.bonus, 4), float(weapon.from_above),
            float(weapon.smoke > 0), squash(weapon.shots, 1),
        )  # fmt: skip


def _terrain_row(kind: Terrain) -> list[float]:
    flags = [kind.blocks_sight, kind.hard, kind.soft]
    return [1, kind.passable, 1 - 1 / kind.cost, *flags, kind.cover / 100, kind.concealment / 100]


def _edge_value(kind: Terrain) -> float:
    if "door" in kind.tags:
        return 0.75
    return 0.25 if kind.passable else 1.0 if kind.blocks_sight else 0.5


class FeatureWriter:
    """Turns what a Menu shows into numbers. `cursor` is where the next one goes."""

    menu: Menu
    out: Floats
    no_floats: Floats
    cursor: int
    starts: dict[str, int]
    planes: int
    unit_width: int
    place_rows: int
    kinds_read: Any
    terrain_rows: Floats
    board_read: Board | None
    kind_bytes: bytes
    ground_bytes: bytes
    weapon_figures: dict[int, WeaponFigures]  # by the weapon's identity
    level: int  # of the actor's ground

    def __init__(self, menu: Menu, out: Floats) -> None:
        layout = menu.layout
        self.menu, self.out, self.place_rows = menu, out, layout.places
        self.no_floats = memoryview(bytearray(4 * layout.float_count)).cast("f")
        self.starts = {key: stretch.start for key, stretch in layout.stretches.items()}
        self.planes, self.unit_width = len(FEATURES["window"]), len(FEATURES["friends"])
        self.kinds_read = self.board_read = None
        self.weapon_figures = {}

    def _figures_of(self, weapon: Weapon) -> WeaponFigures:
        key = id(weapon)
        figures: WeaponFigures | None = self.weapon_figures.get(key)
        if figures is None:
            if len(self.weapon_figures) > 256:  # every new map brings its own
                self.weapon_figures.clear()
            figures = self.weapon_figures[key] = WeaponFigures(weapon)
        return figures

    def put(self, value: float) -> None:
        """Write one number."""
        self.out[self.cursor] = value
        self.cursor += 1

    def observe(self, acting: bool) -> None:
        """Write the observation that goes with the menu's mask."""
        menu = self.menu
        known: Knowledge = menu.known
        if known.kinds is not self.kinds_read:
            values = [value for kind in known.kinds for value in _terrain_row(kind)]
            self.kinds_read, self.terrain_rows = known.kinds, memoryview(array("f", values))
        if known.board is not self.board_read:
            self.board_read = known.board
            self.kind_bytes, self.ground_bytes = known.board.kinds, known.board.ground
        self.level = known.board.ground_at((menu.origin_x, menu.origin_y))
        self.out[:] = self.no_floats
        self._window(menu, known.board)
        self._units(menu, known)
        if menu.actor is not None:
            self._weapons(menu, menu.actor)
        self._places(menu, known)
        self._situation(menu, known, acting)

    def _window(self, menu: Menu, board: Board) -> None:
        out: Floats = self.out
        table: Floats = self.terrain_rows
        kinds: bytes = self.kind_bytes
        ground: bytes = self.ground_bytes
        width: int = board.grid.width
        top: int = menu.top_row()
        x: int
        y: int
        plane: int
        for y in range(max(0, top), min(board.grid.height, top + menu.span)):
            left: int = menu.left_column(y)
            for x in range(max(0, left), min(width, left + menu.span)):
                at: int = ((y - top) * menu.span + x - left) * self.planes
                kind: int = kinds[y * width + x]
                rise: int = ground[y * width + x]
                for plane in range(8):
                    out[at + plane] = table[8 * kind + plane]
                if rise != self.level:
                    out[at + 8] = squash(rise - self.level, 4)
                if board.has_edges:
                    self._edge(board, at + 9, x, y, x + 1, y)
                    self._edge(board, at + 10, x, y, x + (y & 1 if menu.hexes else 0), y + 1)
                    if menu.hexes:
                        self._edge(board, at + 11, x, y, x + (y & 1) - 1, y + 1)

    def _edge(self, board: Board, at: int, x: int, y: int, to_x: int, to_y: int) -> None:
        if 0 <= to_x < board.grid.width and to_y < board.grid.height:
            kind = board.kind_between((x, y), (to_x, to_y))
            if kind is not None:
                self.out[at] = _edge_value(self.kinds_read[kind])

    def _mark(self, x: int, y: int, plane: int, value: float) -> None:
        place: int = self.menu.window_place(x, y)
        if place >= 0 and value > self.out[place * self.planes + plane]:
            self.out[place * self.planes + plane] = value

    def _position(self, x: int, y: int) -> None:
        """x, y and distance. Past 32 cells the first two keep only the direction."""
        right: int = self.menu.across(x, y)
        down: int = y - self.menu.origin_y
        scale: float = max(32, abs(right), abs(down))
        squared: float = self.menu.squared(x, y)
        self.put(right / scale)
        self.put(down / scale)
        self.put(squash(sqrt(squared), 8))

    def _units(self, menu: Menu, known: Knowledge) -> None:
        unit: Row
        row: int
        for unit in menu.known_units:
            if unit.placed:
                self._mark(unit.x, unit.y, 14 if unit.team == known.team else 15, 1)
        for _, (x, y, when) in known.last_seen.values():
            self._mark(x, y, 16, 1 / (1 + known.clock.round - when))
        self.cursor = self.starts["friends"]
        for unit in menu.friend_table:
            self._unit(known, unit)
        self.cursor = self.starts["enemies"]
        for unit in menu.enemy_table:
            self._unit(known, unit)
        for name in menu.unseen:
            row, seen = self.cursor, known.last_seen.get(name)
            self.put(1)
            self.put(0)
            if seen is not None:
                self._position(seen[1][0], seen[1][1])
                self.out[row + 7] = squash(1 + known.clock.round - seen[1][2], 1)
            self.out[row + 6] = name in known.contacts
            self.out[row + 8] = name in known.marked_units
            self.cursor = row + self.unit_width

    def _unit(self, known: Knowledge, unit: Row) -> None:
        ours: bool = unit.bit == known.bit
        row: int = self.cursor
        self.put(1)
        self.put(unit.placed)
        if unit.placed:
            self._position(unit.x, unit.y)
        self.out[row + 5] = unit.team == known.team and not ours
        self.cursor = row + 8
        self.put(len(known.marked_units) > 0 and unit.id in known.marked_units)
        self.put(ours and unit.placed and not unit.moved)
        self.put(ours and not unit.acted)
        self.put(ours and unit.id in self.menu.passed)
        self.put(unit.hp / max(1, unit.max_hp))
        self.put(squash(unit.hp, 20))
        self.put(squash(unit.speed, 6))
        self.put(unit.size * 0.25)
        self.put(squash(unit.skill, 4))
        self.put(squash(unit.armor, 4))
        self.put(squash(unit.evasion, 4))
        self.put(squash(unit.toughness, 4))
        self.put(unit.vehicle)
        self.put(squash(known.level(unit) - self.level, 4) if unit.placed else 0)
        heading = _HEADINGS[unit.facing]
        self.put(heading[0])
        self.put(heading[1])
        self.put(unit.gone_to_ground)
        self.put(unit.has_fired)
        self.put(unit.aware)
        if unit.weapons:
            figures: WeaponFigures = self._figures_of(unit.weapons[0])
            self.put(squash(figures.reaches, 24))
            self.put(squash(figures.mean_damage, 10))
        self.cursor = row + self.unit_width

    def _weapons(self, menu: Menu, actor: Row) -> None:
        place: int
        row: int
        count: int = min(len(actor.weapons), menu.weapon_rows)
        self.cursor = self.starts["weapons"]
        for place in range(count):
            weapon = actor.weapons[place]
            ammo = None if actor.ammo is None else actor.ammo.get(weapon.name)
            self.put(1)
            self.put(is_ready(actor, weapon) if menu.aiming < 0 else menu.aiming == place)
            self.put(1 if ammo is None else squash(ammo, 2))
            for value in self._figures_of(weapon).fixed:
                self.put(value)
        for row in range(len(menu.enemy_table)):
            for place in range(count):
                if menu.mask[menu.at_attack + row * menu.weapon_rows + place]:
                    self.cursor = self.starts["shots"] + 2 * (row * menu.weapon_rows + place)
                    self._shot(menu, actor, menu.enemy_table[row], actor.weapons[place])

    def _shot(self, menu: Menu, actor: Row, enemy: Row, weapon: Weapon) -> None:
        """Estimates from the d20 and the d10 alone: exact odds would cost a hundred times more."""
        limb = None if menu.calling < 0 else LIMBS[menu.calling]
        aim: Aim = size_up(menu.known, actor, enemy, weapon, limb, None)
        spoilt: int = max(aim.concealment, aim.bands[-1].upto if aim.bands else 0)
        clear: int = min(10, max(0, 10 - spoilt // 10 + aim.d10_bonus)) if spoilt >= 10 else 10
        hit: float = min(19, max(1, 21 - aim.need)) * clear / 200
        damage: float = max(
            0.0, self._figures_of(weapon).mean_damage - enemy.toughness - aim.toughness
        )
        self.put(hit)
        self.put(min(1.0, hit * aim.rolls() * damage / max(1, enemy.hp)))

    def _places(self, menu: Menu, known: Knowledge) -> None:
        field = known.field
        places: list[Any] = []
        for x, y in field.objectives:
            self._mark(x, y, 12, 1)
            places.append((menu.rank(x, y), 0, True, x, y))
        for goal in field.goals:
            nearest = self._goal_cell(menu, goal)
            if nearest is not None:
                ours = field.team_bits[goal.side] == known.team
                places.append((nearest[0], _GOALS.index(goal.kind), ours, nearest[1], nearest[2]))
        places.sort()
        self.cursor = self.starts["places"]
        for _, kind, ours, x, y in places[: self.place_rows]:
            self.put(1)
            self._position(x, y)
            self.put(kind == 0 and self._is_held(known, x, y))
            column: int = self.cursor + kind
            self.out[column] = 1
            self.cursor += 4
            self.put(ours)

    def _is_held(self, known: Knowledge, x: int, y: int) -> bool:
        radius: int = known.rules.objective_radius
        unit: Row
        for unit in self.menu.known_units:  # most objectives have nobody near
            if unit.team == known.team and abs(unit.x - x) <= radius and abs(unit.y - y) <= radius:
                return holders(known, (x, y)) & known.bit != 0
        return False

    def _goal_cell(self, menu: Menu, goal: Any) -> Any:
        """Mark a goal's cells, and give the nearest of them with its rank."""
        if goal.kind == "survive":
            return None
        cells = [*goal.cells, *(menu.known.field.zone[goal.zone].cells if goal.zone else ())]
        for name in goal.units if goal.kind == "destroy" else ():
            unit: Row | None = menu.known.troops.get(name)
            if unit is not None and unit.placed:
                cells.append(unit.cell)
        for x, y in cells:
            self._mark(x, y, 13, 1)
        return min([(menu.rank(x, y), x, y) for x, y in cells], default=None)

    def _situation(self, menu: Menu, known: Knowledge, acting: bool) -> None:
        rounds: int = known.field.rounds
        now: int = min(rounds, known.clock.round)
        steps: int = known.steps_allowed
        self.cursor = self.starts["situation"]
        self.put(acting)
        self.put(now == 0)
        self.put(now / rounds)
        self.put(squash(rounds - now, 4))
        self.put(squash(known.standings[known.side].points, 8))
        self.put(squash(known.living, 8))
        self.put(squash(len(menu.enemy_table), 8))
        self.put(squash(steps - known.clock.steps, 16) if acting else 0)
        self.put(menu.aiming >= 0)
        self.put((menu.calling + 1) / 6)
        self.put(squash(menu.pan_x, 1))
        self.put(squash(menu.pan_y, 1))
        self.put(menu.hexes)
        self.put(known.field.darkness / 100)
