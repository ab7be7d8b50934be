# cython: auto_pickle=False, nonecheck=False
"""Who is on the field: friends, the enemies in sight, and those that are only remembered."""

from msgspec.structs import replace

from defilade.board.grid import Cell
from defilade.board.troops import Troops
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.landscape import Landscape
from defilade.ecs.knowledge import Sighting
from defilade.match.view import View
from defilade.rules.terrain import MEDIUM
from defilade.rules.unit import Unit

_SLIP = 3  # how far from where it vanished an enemy is looked for
_FEW = 12  # troops that are quicker to rank than to search
NAMED = 2.5  # what a unit that a goal names is worth, against any other
_NO_AMMO: dict[str, int] = {}


class Forces:
    """What a bot knows of the units. It lasts a game, so it recalls what a lost enemy is like."""

    def __init__(self, view: View) -> None:
        self.field = view.battlefield
        self.land = Landscape(self.field, view.board)
        self.known: dict[str, Fighter] = {}
        self.named = {name for goal in self.field.goals for name in goal.units}
        self.view: View | None = None
        self.suspects: list[Fighter] = []
        self.round = -1
        self.look(view)

    def look(self, view: View) -> None:
        """Take in a view."""
        if view is self.view:
            return
        self.view, board = view, view.board
        # Views from another process are copies, so these go by what is in them.
        if len(view.battlefield.terrain) != len(self.field.terrain):  # a house rule added some
            self.field = view.battlefield
            self.land = Landscape(self.field, board)
        elif not board.same_as(self.land.board):
            self.land.take(board)
        now = view.round
        fresh, self.round = now != self.round, now
        self.own = []
        for unit in view.units:
            each = self.known.get(unit.id)
            asks = fresh or each is None or len(each.ammo) > 0  # most have nothing that runs out
            self.own.append(self.fighter(unit, view.ammo(unit.id) if asks else _NO_AMMO, fresh))
        self.fielded = [each for each in self.own if each.placed]
        self.enemies = [self.fighter(unit, _NO_AMMO, fresh) for unit in view.enemies]
        self.seen = {each.id: each for each in self.enemies}
        self.friends, self.foes = Troops(board.grid), Troops(board.grid)
        for each in self.fielded:
            self.friends.add(each)
        for unit in view.allies if self.field.teams else ():
            if unit.at is not None:
                self.friends.add(self.fighter(unit, _NO_AMMO, fresh))
        self.blades = False  # whether any foe would rather close than shoot
        for each in self.enemies:
            self.add_foe(each)
        suspects, self.suspects = self.suspects, []
        for each in suspects:
            if each.id not in self.seen and self.is_free(each.cell):
                self.believe(each)

    def believe(self, suspect: Fighter) -> None:
        """Count a stand-in among the foes, until it is seen or forgotten."""
        self.suspects.append(suspect)
        self.add_foe(suspect)

    def add_foe(self, foe: Fighter) -> None:
        """Index an enemy or a stand-in."""
        self.foes.add(foe)
        self.blades = self.blades or foe.brawls

    def forget(self) -> None:
        """Drop the stand-ins."""
        if self.suspects:
            self.suspects, self.foes, self.blades = [], Troops(self.land.grid), False
            for each in self.enemies:
                self.add_foe(each)

    def fighter(self, unit: Unit, ammo: dict[str, int], in_full: bool) -> Fighter:
        """The Fighter of a unit in sight, brought up to date."""
        each = self.known.get(unit.id)
        if each is None:
            each = self.known[unit.id] = Fighter(unit, self.field)
            each.weight = NAMED if unit.id in self.named else 1.0
        each.update(unit, ammo, in_full)
        each.certainty = 1.0
        if each.lairs:
            each.lairs = []
        return each

    def suspect(self, sighting: Sighting, cell: Cell, certainty: float) -> Fighter:
        """A stand-in for a lost enemy. One that was only glimpsed is armed like a middling unit."""
        if sighting.id in self.known:
            unit = self.known[sighting.id].unit
        else:
            models = sorted(self.enemies or self.own, key=_menace)
            unit = models[(len(models) - 1) // 2].unit
            unit = replace(unit, id=sighting.id, side=sighting.side, hp=unit.max_hp)
        each = self.fighter(replace(unit, at=cell, gone_to_ground=False), _NO_AMMO, False)
        each.certainty = certainty
        return each

    def hiding_place(self, last: Cell) -> Cell | None:
        """The free cell nearest to where an enemy vanished in which it would not be seen."""
        grid, watchers = self.land.grid, self.nearest(self.friends, last, 12)
        if self.is_free(last) and self.unseen(watchers, last, True):  # it may be lying there
            return last
        for radius in range(1, _SLIP + 1):
            for cell in grid.disc(last, radius):
                inner = grid.within(last, cell, radius - 1)
                if not inner and self.is_free(cell) and self.unseen(watchers, cell, False):
                    return cell
        return None

    def is_free(self, cell: Cell) -> bool:
        """Whether an enemy could be standing in a cell."""
        x, y = cell
        empty = self.friends.piece_at(x, y) is None and self.foes.piece_at(x, y) is None
        return empty and self.land.board.passable(cell)

    def unseen(self, watchers: list[Fighter], cell: Cell, lying: bool) -> bool:
        """Whether no watcher would see a unit in a cell."""
        x, y = cell
        for each in watchers:
            if self.land.sees(each.x, each.y, each.tall, x, y, MEDIUM, lying):
                return False
        return True

    def nearest(self, troops: Troops, cell: Cell, count: int) -> list[Fighter]:
        """At most `count` of some troops, nearest first."""
        found, radius = troops.roster, 8
        if len(found) > max(_FEW, 2 * count):
            found = troops.within(cell, radius)
            while len(found) < count:
                radius *= 2
                found = troops.within(cell, radius)
        nearest: list[Fighter] = []
        for each in found:
            each.away, place = self.land.grid.separation(cell, each.cell), len(nearest)
            while place:
                other = nearest[place - 1]
                if other.away <= each.away:
                    break
                place -= 1
            if place < count:
                nearest.insert(place, each)
                del nearest[count:]
        return nearest


def _menace(fighter: Fighter) -> float:
    return fighter.menace
