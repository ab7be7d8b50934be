"""Weighing the cells in a unit's reach: what it can hit from each, and what can hit it."""

from random import Random

from defilade.board import Cell
from defilade.bots.tactician.fire import priority
from defilade.bots.tactician.goals import assign_goals, fielded, suspects
from defilade.bots.tactician.ground import Ground, firepower, loaded_weapons
from defilade.bots.tactician.posts import Post
from defilade.match import View
from defilade.rules.unit import Unit

_HUNCH = 0.7  # what a shot at an enemy that is only suspected counts for
_BREADTHS = (16, 60)  # about how many cells a unit weighs in a quick look, and a thorough one
_FOES_WEIGHED = 8
_FROM_A_LOOKOUT = 0.8  # the share of its fire that an enemy is feared for if it must move first
_AFTER_A_MOVE = 0.3  # the exposure to an enemy with no line, when its moves are not looked into
_UNFORESEEN = 0.1  # and when they are
_IN_THE_OPEN = 0.7  # the danger, from enemies not yet seen, of a cell with no shelter near it
_WHIM = 1.0  # the most that the seed adds to a cell's danger, so that no two games open alike
_DUG_IN = 0.85  # the share of the danger that is left to a unit that stays and goes to ground
_BLADE = 0.7  # the share of its melee damage that an enemy in range of a move is feared for
_FLANK = 1.2  # what a blow from the side or rear is worth, against one from the front
_SUPPORT_RANGE = 4  # steps from its goal at which a unit with a gun has come near enough

Arms = list[tuple[int, int, float]]  # each weapon's least and greatest range, and its firepower


class Survey:
    """One look over the field, for the posts that are open to each unit.

    A `thorough` one weighs more cells, and works out where each enemy could move to get a line.
    """

    def __init__(self, view: View, ground: Ground, seed: int, thorough: bool = False) -> None:
        self._view, self._ground, self._breadth = view, ground, _BREADTHS[thorough]
        self._least = _UNFORESEEN if thorough else _AFTER_A_MOVE
        self._rules, self._grid = view.battlefield.rules, ground.board.grid
        self._units = fielded(view)
        self.suspects = suspects(view, ground)
        self.foes = [*view.enemies, *self.suspects]
        self.goals = assign_goals(view, self.foes, seed)
        self._arms = {unit.id: self._arms_of(unit) for unit in (*self._units, *self.foes)}
        self._priorities = {enemy.id: priority(enemy, enemy.hp) for enemy in view.enemies}
        self._priorities |= {each.id: _HUNCH * priority(each, each.hp) for each in self.suspects}
        self._draw = Random(f"{seed}/{view.round}").random
        self._lookouts: dict[str, list[Cell]] = {}
        for foe in self.foes if thorough and self._units else ():
            nearest = min(self._units, key=lambda unit: self._grid.separation(unit.cell, foe.cell))
            self._lookouts[foe.id] = ground.lookouts(foe, nearest.cell)

    def options(self) -> dict[str, list[Post]]:
        """The posts open to each unit that can move, with its own cell first."""
        return {unit.id: self._posts(unit) for unit in self._units if self._view.can_move(unit.id)}

    def _arms_of(self, unit: Unit) -> Arms:
        arms = []
        for weapon in loaded_weapons(self._view, unit):
            span = weapon.range or (self._rules.reach_cells if "reach" in weapon.tags else 1)
            arms.append((weapon.min_range, span, firepower(weapon, unit.skill)))
        return sorted(arms, key=lambda arm: -arm[2])

    def _shortlist(self, unit: Unit, goal: Cell) -> list[tuple[Cell, float]]:
        """Its own cell, those nearest its goal, and a spread of the rest, mostly in shelter."""
        cells = [unit.cell, *self._view.reachable(unit.id)]
        here, *others = zip(cells, self._ground.walks(goal, cells), strict=True)
        others.sort(key=lambda entry: entry[1])
        quarter = max(1, self._breadth // 4)
        sheltered = [entry for entry in others[quarter:] if self._ground.sheltered(entry[0])]
        bare = [entry for entry in others[quarter:] if not self._ground.sheltered(entry[0])]
        return [
            here,
            *others[:quarter],
            *sheltered[:: 1 + len(sheltered) // (2 * quarter)],
            *bare[:: 1 + len(bare) // quarter],
        ]

    def _posts(self, unit: Unit) -> list[Post]:
        grid, goal = self._grid, self.goals[unit.id]
        foes = sorted(self.foes, key=lambda foe: grid.separation(unit.cell, foe.cell))
        foes, armed = foes[:_FOES_WEIGHED], self._view.can_act(unit.id)
        guards = goal in self._view.battlefield.objectives
        shoots = any(span > self._rules.reach_cells for _, span, _ in self._arms[unit.id])
        near_enough = _SUPPORT_RANGE if shoots and not guards else 0
        # Each enemy shoots at one unit, so the danger is shared among the side.
        stake = priority(unit, unit.hp) / len(self._units) ** 0.5
        posts: list[Post] = []
        for cell, walk in self._shortlist(unit, goal):
            fire, danger = self._exchange(unit, cell, foes)
            fire, danger = fire * armed, danger * stake * (1 if posts else _DUG_IN)
            danger += _IN_THE_OPEN * (not self._ground.sheltered(cell)) + _WHIM * self._draw()
            first = bool(posts) and posts[0].fire >= fire and posts[0].fire > 0
            holds = guards and grid.within(cell, goal, self._rules.objective_radius)
            walk = 0 if holds else max(walk, near_enough)
            posts.append(Post(cell, first, posts[0].fire if first else fire, danger, walk, holds))
        if shoots and not guards and posts[0].fire and self._overlooks(unit.cell, foes[0].cell):
            # A rampart is quickly left and slowly climbed, so only a better shot along it will do.
            level = self._ground.board.ground_at
            high = [post for post in posts if level(post.cell) >= level(unit.cell)]
            return [post for post in high if not post.fires_first]
        return posts

    def _overlooks(self, cell: Cell, other: Cell) -> bool:
        level = self._ground.board.ground_at
        return level(cell) - level(other) > self._rules.melee_levels

    def _out_of_reach(self, cell: Cell, other: Cell, span: int) -> bool:
        """Whether a weapon is one for melee, and two cells are too many levels apart for it."""
        rules, level = self._rules, self._ground.board.ground_at
        levels = rules.melee_levels if span == 1 else rules.reach_levels
        return span <= rules.reach_cells and abs(level(cell) - level(other)) > levels

    def _exchange(self, unit: Unit, cell: Cell, foes: list[Unit]) -> tuple[float, float]:
        """The worth of a unit's best shot from a cell, and the damage that enemies could do it."""
        exposure, distance, arms = self._ground.exposure, self._grid.distance, self._arms
        tall, own, fire, danger = unit.tall, arms[unit.id], 0.0, 0.0
        for foe in foes:
            at = foe.cell
            gap, incoming = distance(cell, at), exposure(at, foe.tall, cell, tall)
            feared = incoming
            for lookout in self._lookouts.get(foe.id, ()):
                if feared < _FROM_A_LOOKOUT:
                    feared = max(feared, _FROM_A_LOOKOUT * exposure(lookout, foe.tall, cell, tall))
            danger += self._threat(foe, cell, gap, feared)
            if incoming:
                for least, span, power in own:
                    if least <= gap <= span and not self._out_of_reach(cell, at, span):
                        share = exposure(cell, tall, at, foe.tall) if span > 1 else 1.0
                        if gap == 1 and self._rules.flanking == "arcs":
                            share *= (
                                1 if self._grid.arc(at, foe.facing, cell) == "front" else _FLANK
                            )
                        fire = max(fire, power * share * self._priorities[foe.id])
                        break
        return fire, danger

    def _threat(self, foe: Unit, cell: Cell, gap: int, exposure: float) -> float:
        worst = 0.0
        for _, span, power in self._arms[foe.id]:
            if gap > span + foe.speed:
                continue
            if span > self._rules.reach_cells:
                share = max(exposure if gap <= span else exposure / 2, self._least)
            elif self._out_of_reach(foe.cell, cell, span):  # it would have to find a way round
                share = _BLADE * (self._ground.walks(foe.cell, [cell])[0] <= span + foe.speed)
            else:
                share = _BLADE
            worst = max(worst, power * share)
        return worst
