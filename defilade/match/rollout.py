"""Whole games at speed: no views, events or recording, by policies that know only their side."""

from collections.abc import Callable
from typing import Any

from defilade.board.grid import Cell
from defilade.board.native import check_signals
from defilade.board.paths import Steps
from defilade.components.orders import Attack, Move, Order
from defilade.ecs.agenda import Agenda, PlannedAttack, PlannedMove
from defilade.ecs.knowledge import Knowledge, through_lens
from defilade.ecs.world import World
from defilade.match.previews import seen_targets
from defilade.rules.attacks.legality import loaded
from defilade.rules.row import Row
from defilade.rules.tactics.movement import (
    Route,
    barred_cells,
    enemy_in_the_way,
    move_points,
    search,
)
from defilade.rules.weapon import Weapon

POLICIES = ("random", "greedy")
_MASK = 0xFFFFFFFF


class Rollout:
    """Plays a world on. It makes only orders that `act` would take, so it need not check them."""

    world: World
    view: Callable[[str], Any]  # for vetoes
    greedy: bool
    state: int  # of the policy's own generator
    count: int
    steps: list[list[Order]] | None  # if they are kept; an empty one ends a turn
    known: Knowledge
    agenda: Agenda
    claimed: set[Cell]
    vetoed: Any

    def __init__(self, world: World, view: Any, greedy: bool, record: bool) -> None:
        self.world, self.view, self.greedy, self.count = world, view, greedy, 0
        self.state = world.dice.faces(0, "", "policy", 0, _MASK, 1)[0]
        self.steps = [] if record else None
        world.quiet = not world.book.schedule.extended
        world.total, world.unsummed = None, {}  # a running digest needs the journal

    def draw(self, choices: int) -> int:
        """A number below another, by xorshift."""
        self.state ^= (self.state << 13) & _MASK
        self.state ^= self.state >> 17
        self.state ^= (self.state << 5) & _MASK
        return (self.state >> 8) % choices

    def play(self, last_round: int) -> None:
        """Play until the match ends, or a round is over."""
        world = self.world
        while world.result() is None and world.clock().round <= last_round:
            check_signals()
            turn, side = world.clock().turn, world.clock().active
            if self.greedy:
                self._step(side, True)
            if world.clock().turn == turn:
                self._step(side, False)
            if world.result() is None and world.clock().turn == turn:
                self._run(Agenda("end_turn"))
        world.save_rolls()
        world.quiet = False

    def _run(self, agenda: Agenda) -> None:
        self.count += len(agenda.orders)
        if self.steps is not None:
            self.steps.append(agenda.orders)
        self.world.run(agenda)

    def _step(self, side: str, advancing: bool) -> None:
        self.known = known = through_lens(self.world, side)
        if not known.playing:
            return
        self.agenda, self.claimed = Agenda("orders"), set()
        self.vetoed = self.view(side) if self.world.book.vetoes else None
        for unit in known.troops.roster:
            if unit.bit != known.bit or not unit.placed:
                continue
            if advancing:
                self._advance(unit)
            elif (self.greedy or self.draw(2) == 0) and self._attack(unit):
                continue
            elif not self.greedy and not unit.moved:
                self._move(unit, self._wander(unit))
        if self.agenda.orders:
            self._run(self.agenda)

    def _allowed(self, order: Order) -> bool:
        if self.vetoed is not None and not self.vetoed._allows(order):
            return False
        self.agenda.orders.append(order)
        return True

    def _attack(self, unit: Row) -> bool:
        weapon: Weapon
        for weapon in () if unit.acted else unit.weapons:
            enemies = self._targets(unit, weapon)
            if not enemies:
                continue
            target: Row = (
                _weakest(self.known, unit, enemies)
                if self.greedy
                else enemies[self.draw(len(enemies))]
            )
            order = Attack(unit.id, target.id, weapon.name)
            if self._allowed(order):
                planned = PlannedAttack(order, target.id, weapon, None)
                if "secondary" in weapon.tags and not unit.fired_secondary:
                    planned.spends = "secondary"
                self.agenda.attacks.append(planned)
                return True
        return False

    def _targets(self, unit: Row, weapon: Weapon) -> list[Row]:
        enemies = seen_targets(self.known, unit, weapon) if loaded(unit, weapon) else []
        if not (self.greedy and weapon.blast):
            return enemies
        harmful = weapon.damage.count or weapon.damage.bonus > 0
        return [
            enemy for enemy in enemies if harmful and self._clear_of_friends(enemy, weapon.blast)
        ]

    def _clear_of_friends(self, enemy: Row, radius: int) -> bool:
        near = self.known.troops.within(enemy.cell, radius + 1)
        return self.known.team not in [other.team for other in near]

    def _move(self, unit: Row, route: Route) -> None:
        if route and self._allowed(order := Move(unit.id, None, route)):
            self.claimed.add(route[len(route) - 1])
            self.agenda.moves.append(PlannedMove(order, unit.cell, route, None))

    def _wander(self, unit: Row) -> Route:
        """A walk of any length that keeps roughly to one heading."""
        known, grid = self.known, self.known.board.grid
        steps: Steps = Steps(known.board, unit)
        points, here = move_points(known, unit), unit.cell
        directions = len(grid.facings)
        heading, barred = self.draw(directions), barred_cells(known, unit)
        route: list[Cell] = []
        for _ in range(1 + self.draw(unit.speed + 1)):
            there = grid.neighbour(here, heading)
            cost = -1 if there is None else steps.cost(here, there)
            if there is None or not 0 <= cost <= points or enemy_in_the_way(known, unit, there):
                heading = (heading + (1 if self.draw(2) else directions - 1)) % directions
            elif route or there not in barred:
                route.append(there)
                here, points = there, points - cost
        while route and (known.unit_at(here) is not None or here in self.claimed):
            route.pop()
            here = route[len(route) - 1] if route else here
        return tuple(route)

    def _advance(self, unit: Row) -> None:
        """With nothing to attack, make for the nearest enemy, or objective, or the middle."""
        known, grid = self.known, self.known.board.grid
        if unit.moved or any([self._targets(unit, weapon) for weapon in unit.weapons]):
            return
        goals = [other.cell for other in known.troops.all() if other.hostile(unit)]
        goals = goals or [*known.field.objectives] or [(grid.width // 2, grid.height // 2)]
        goal = min([(grid.separation(unit.cell, cell), cell) for cell in goals])[1]
        ways = search(known, unit, move_points(known, unit), None)
        best, least = unit.cell, grid.separation(unit.cell, goal)
        for cell in ways.destinations():
            apart = grid.separation(cell, goal)
            if apart < least and cell not in self.claimed:
                best, least = cell, apart
        self._move(unit, ways.path(best) or self._wander(unit))


def _weakest(known: Knowledge, unit: Row, enemies: list[Row]) -> Row:
    """The enemy that is nearest to death, and to the unit."""
    ranks = [
        enemy.hp + enemy.armor + known.board.grid.distance(unit.cell, enemy.cell)
        for enemy in enemies
    ]
    return enemies[ranks.index(min(ranks))]
