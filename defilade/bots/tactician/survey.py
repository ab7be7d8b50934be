# cython: auto_pickle=False, nonecheck=False, cdivision=True, boundscheck=False, wraparound=False
"""Weighing the cells in a unit's reach, to choose where it ends its turn."""

from defilade.board.grid import Cell
from defilade.board.native import sqrt
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.exchange import Exchange
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.forces import NAMED, Forces
from defilade.bots.tactician.gauntlet import gauntlet
from defilade.bots.tactician.goals import Task
from defilade.match.view import View
from defilade.optional.overwatch import Watching

FOES_WEIGHED = 8
_LEAVING = 1000.0  # the worth of reaching an exit


class Post:
    """A cell to end the turn in. With `fires_first`, the unit shoots before it goes there."""

    cell: Cell
    appeal: float  # the worth of being there, apart from fire given and taken
    walk: float  # the steps from there to the unit's goal
    holds: bool  # it is where the unit's task is done
    armed: bool  # the unit may attack, if it goes there
    fire: float  # the worth of its best attack
    fires_first: bool
    target: str | None  # whom a plan for the whole side has it attack
    charges: bool
    # The rest belong to Survey.best.
    hope: float
    stage: int
    next: "Post | None"


def post_at(cell: Cell, walk: float, appeal: float, holds: bool) -> Post:
    """A post with no attack. Compiled, this is several times quicker than an `__init__`."""
    post: Post = Post.__new__(Post)
    post.cell, post.walk, post.appeal, post.holds = cell, walk, appeal, holds
    post.armed, post.fire, post.fires_first = False, 0.0, False
    post.target, post.charges = None, False
    post.hope, post.stage, post.next = appeal, 0, None
    return post


def _ranked(post: Post, first: Post | None) -> Post:
    """Put a post in a chain that runs from the most hope to the least. Gives the new first."""
    if first is None or first.hope <= post.hope:
        post.next = first
        return post
    before = first
    while before.next is not None and before.next.hope > post.hope:
        before = before.next
    post.next, before.next = before.next, post
    return first


class Survey:
    """One look over the field, in which a unit weighs about `breadth` cells.

    A `thorough` one fears each enemy from more cells, and looks for ground out of their sight.
    """

    def __init__(
        self,
        view: View,
        forces: Forces,
        tasks: dict[str, Task],
        doctrine: Doctrine,
        seed: int,
        breadth: int = 20,
        thorough: bool = False,
    ) -> None:
        self.view, self.forces, self.tasks, self.doctrine = view, forces, tasks, doctrine
        self.land, self.grid, self.rules = forces.land, forces.land.grid, forces.field.rules
        self.exchange = Exchange(view, forces, doctrine, breadth // 6 if thorough else 0)
        rounds, now = forces.field.rounds, view.round
        self.caution = doctrine.caution * min(1.0, rounds / 10)  # short games are races
        self.stakes = 12 / max(6, min(18, rounds))  # and each point counts for more in them
        self.lateness = 1 + doctrine.late / max(1, rounds - now + 1)
        self.breadth, self.thorough = breadth, thorough
        self.salt = (seed + 7919 * now) % 65521
        self.watched, self.shelled = False, False
        self.blocking, self.radius = self.rules.blocking, self.rules.objective_radius
        self.note_foes(forces.foes.roster if forces.fielded else [])

    def note_foes(self, foes: list[Fighter]) -> None:
        """Set what each enemy matters, and whether any keeps watch or has a blast."""
        objectives, overwatch = self.forces.field.objectives, self.rules.overwatch
        for foe in foes:
            foe.weight = NAMED if foe.id in self.forces.named else 1.0
            for cell in objectives:
                if self.grid.within(foe.cell, cell, self.radius):
                    foe.weight += self.doctrine.spoil
            if overwatch and self.view.component(foe.id, Watching) is not None:
                self.watched = True
            for arm in foe.arms:
                self.shelled = self.shelled or arm.area > 0

    def plan(self) -> dict[str, Post]:
        """Each unit's best post that no earlier unit has taken."""
        plan: dict[str, Post] = {}
        taken: set[Cell] = set()
        for unit in self.forces.fielded:
            if self.view.can_move(unit.id):
                plan[unit.id] = post = self.best(unit, taken)
                taken.add(post.cell)
        return plan

    def best(self, unit: Fighter, taken: set[Cell]) -> Post:
        """A unit's best post, found without working most of them out.

        Each starts with the most that it could be worth as its `hope`. The most hopeful is worked
        out a stage further, which can only lower that, until it has no stage left.
        """
        foes = self.forces.nearest(self.forces.foes, unit.cell, FOES_WEIGHED)
        posts = self.posts(unit, foes, True)
        # Each enemy shoots at one unit, so the danger is shared among the side.
        caution = self.caution / sqrt(min(FOES_WEIGHED, len(self.forces.friends.roster)))
        self.add_hopes(unit, posts, foes)
        best = posts.pop()
        while posts:
            best = _ranked(posts.pop(), best)
        while best.stage <= len(foes) + 1:
            if not best.stage:
                self.weigh_fire(unit, best, foes, taken)
            elif best.stage <= len(foes):
                foe = foes[best.stage - 1]
                best.hope -= caution * self.exchange.threat(foe, unit, best.cell, not best.fire)
            else:
                self.weigh_way(unit, best, taken)
            best.stage += 1
            best = _ranked(best, best.next)
        best.next = None
        return best

    def add_hopes(self, unit: Fighter, posts: list[Post], foes: list[Fighter]) -> None:
        """Give each post that a unit would move to the best shot that it could have from there."""
        steps = 0
        for post in posts if foes else []:
            while not self.grid.within(unit.cell, post.cell, steps):
                steps += 1
        self.exchange.size_targets(unit, foes, steps)
        for post in posts:
            if post.armed and post.cell is not unit.cell:
                fire = self.exchange.best_shot(unit, post.cell, foes, post.fire, True)
                post.hope = post.appeal + fire

    def weigh_fire(self, unit: Fighter, post: Post, foes: list[Fighter], taken: set[Cell]) -> None:
        """A post's first stage: the better of the shots from before the move and after it."""
        if post.cell in taken:
            post.hope = -1e18
        elif post.armed and post.cell is not unit.cell:
            before = post.fire
            post.fire = self.exchange.best_shot(unit, post.cell, foes, before, False)
            post.fires_first, post.hope = 0 < before == post.fire, post.appeal + post.fire

    def weigh_way(self, unit: Fighter, post: Post, taken: set[Cell]) -> None:
        """A post's last stage: the friends near it, and the way there."""
        if self.shelled:
            post.hope -= self.doctrine.spacing * self.crowd(post.cell, taken)
        if self.is_hindered(unit):
            post.hope -= gauntlet(self.view, self.forces, unit, post.cell)

    def posts(self, unit: Fighter, foes: list[Fighter], moves: bool) -> list[Post]:
        """The posts open to a unit, each with the `fire` that it has before it moves.

        The first is its own cell, so that it always has one.
        """
        task, cells = self.tasks[unit.id], [unit.cell]
        fights, armed = task.kind == "fight", self.view.can_act(unit.id)
        if moves and (foes or task.goal != unit.cell or not fights):
            cells += self.view.reachable(unit.id)
        if fights and not unit.brawls and self.view.line(unit.cell, task.goal):
            walks = [self.land.apart(cell, task.goal) for cell in cells]  # a gun needs no way
        else:
            goal = self.land.waypoint(task.goal, unit) if fights else task.goal  # enemies move
            walks = self.land.walks_to(goal, unit, cells)
        fire = 0.0
        for foe in foes if armed else []:
            fire = max(fire, foe.loss(self.exchange.damage(unit, unit.cell, foe), foe.hp))
        numbers = self.shortlist(cells, walks)
        if fights and foes and self.keeps_height(unit, foes[0], fire > 0):
            numbers = self.on_rampart(task.goal, cells, walks, numbers)
        return self.appraise(unit, cells, walks, numbers, armed, fire)

    def on_rampart(
        self, goal: Cell, cells: list[Cell], walks: list[float], numbers: list[int]
    ) -> list[int]:
        """The cells that are no lower than the first. Their walks are made straight."""
        board, kept = self.land.board, []
        for number in numbers:
            if board.ground_at(cells[number]) >= board.ground_at(cells[0]):
                walks[number] = self.land.apart(cells[number], goal)
                kept.append(number)
        return kept

    def appraise(
        self,
        unit: Fighter,
        cells: list[Cell],
        walks: list[float],
        numbers: list[int],
        armed: bool,
        fire: float,
    ) -> list[Post]:
        """Make posts of some cells, by what each does for a unit's task."""
        task, doctrine, land = self.tasks[unit.id], self.doctrine, self.land
        fights, exits = task.kind == "fight", task.kind == "exit"
        haste = task.haste * (doctrine.haste if fights else self.stakes * doctrine.urgency)
        prize = task.haste * self.stakes * doctrine.tenacity * self.lateness
        anchor, backup = self.stakes * doctrine.anchor, prize * doctrine.backup
        near_enough = min(doctrine.support, unit.span / 2.0) if fights and not unit.brawls else 0.0
        whim, shelter = doctrine.whim, doctrine.shelter
        goal, zone, home, posts = task.goal, task.zone, task.home, []
        for number in numbers:
            cell, walk = cells[number], walks[number]
            holds = not fights and (
                self.grid.within(cell, goal, self.radius) if zone is None else cell in zone
            )
            appeal = prize if holds else -haste * max(walk, near_enough)
            appeal += shelter * land.sheltered(cell) + whim * self.noise(cell)
            if home is not None:
                appeal -= anchor * max(1.0, land.apart(cell, home))
                appeal += backup * self.grid.within(cell, home, self.radius)
            leaves = holds and exits and armed
            post = post_at(cell, walk, _LEAVING - number if leaves else appeal, holds)
            if armed and not leaves:
                post.armed, post.fire, post.hope = True, fire, appeal + fire
            posts.append(post)
        return posts

    def shortlist(self, cells: list[Cell], walks: list[float]) -> list[int]:
        """Its own cell, those nearest its goal, and a spread of the rest, mostly in shelter."""
        quarter, least = max(1, self.breadth // 4), 1e18
        for number in range(1, len(cells)):
            walk = walks[number]
            least = min(least, walk)
        near, sheltered, bare = [], [], []
        for number in range(1, len(cells)):
            walk = walks[number]
            if walk <= least + 1.5:
                near.append((walk, number))
            elif self.land.sheltered(cells[number]):
                sheltered.append(number)
            else:
                bare.append(number)
        if self.thorough and self.forces.enemies:
            bare = self.sift(cells, bare, sheltered)
        near.sort()
        nearest = [entry[1] for entry in near]
        sheltered += nearest[quarter:]
        spread = sheltered[:: 1 + len(sheltered) // (2 * quarter)]
        return [0, *nearest[:quarter], *spread, *bare[:: 1 + len(bare) // quarter]]

    def sift(self, cells: list[Cell], bare: list[int], sheltered: list[int]) -> list[int]:
        """Count the bare cells that no seen enemy has a line to as sheltered. Gives the rest."""
        counts, exposed = self.view.exposure([cells[number] for number in bare]), list[int]()
        for number, count in zip(bare, counts, strict=True):
            (exposed if count else sheltered).append(number)
        return exposed

    def noise(self, cell: Cell) -> float:
        """A number from 0 to 1 that the seed, the round and a cell decide."""
        mixed = (self.grid.index(cell) + 1) * (self.salt + 40503) % 65521
        return mixed * mixed % 1009 / 1009.0

    def crowd(self, cell: Cell, taken: set[Cell]) -> int:
        """The friends that would share a blast on a cell."""
        count = 0
        if len(taken) < 20:  # fewer than there are cells to look in
            for other in taken:
                count += self.grid.within(cell, other, 2)
            return count
        for other in self.grid.disc(cell, 2):
            count += other in taken
        return count

    def is_hindered(self, unit: Fighter) -> bool:
        """Whether anything might interfere with a unit's move."""
        if self.watched:
            return True
        return self.blocking and len(self.forces.foes.within(unit.cell, unit.speed)) > 0

    def keeps_height(self, unit: Fighter, foe: Fighter, has_shot: bool) -> bool:
        """A rampart is slow to climb again, so a unit stays while it can shoot or may plunge."""
        board = self.land.board
        if board.ground_at(unit.cell) - board.ground_at(foe.cell) <= self.rules.melee_levels:
            return False
        return (foe.brawls and self.rules.plunging) if unit.brawls else has_shot or unit.has_fired
