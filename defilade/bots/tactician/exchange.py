# cython: auto_pickle=False, nonecheck=False
"""Estimates of the fire that a unit would give and take in a cell."""

from defilade.board.grid import Cell
from defilade.bots.tactician.cover import FIRING, LYING
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.fighter import Arm, Fighter
from defilade.bots.tactician.forces import Forces
from defilade.match.view import View
from defilade.optional.morale import Pins


class Exchange:
    """An enemy may shoot from where it is, from three ends of its move, and from `more` cells.

    Walking a line is the dear part. So an estimate first supposes that nothing is in the way, and
    walks the line only if that would matter.
    """

    def __init__(self, view: View, forces: Forces, doctrine: Doctrine, more: int) -> None:
        self.view, self.forces, self.more = view, forces, more
        self.land, self.grid, self.rules = forces.land, forces.land.grid, forces.field.rules
        self.hunch, self.from_afar, self.blade = doctrine.hunch, doctrine.from_afar, doctrine.blade
        self.unforeseen, self.dug_in = doctrine.unforeseen, doctrine.dug_in
        self.lurks, self.arcs = self.rules.detection == "awareness", self.rules.flanking == "arcs"
        self.refresh(view.round)

    def refresh(self, now: int) -> None:
        """Drop what was worked out about each enemy in an earlier round, or in another cell."""
        for foe in self.forces.foes.roster:
            stamp = now, foe.cell, self.more
            if foe.stamp != stamp:
                foe.stamp, foe.vantages, foe.feared, foe.ways = stamp, [], {}, None

    def size_targets(self, unit: Fighter, foes: list[Fighter], steps: int) -> None:
        """Set each enemy's `ceiling`, for a unit that may first move within some range."""
        for foe in foes:
            share, best, extra = self.land.underfoot(foe.y * self.grid.width + foe.x), 0.0, 0.0
            for arm in unit.arms:
                if not self.grid.within(unit.cell, foe.cell, arm.most + steps + 1):
                    continue
                harm = self.harm(unit, arm, foe, "rear", share)
                if foe.hull is not None:  # its rear need not be its weakest
                    harm = max(harm, self.harm(unit, arm, foe, "side", share))
                    harm = max(harm, self.harm(unit, arm, foe, "front", share))
                if arm.secondary:
                    extra = max(extra, harm)
                else:
                    best = max(best, harm)
            foe.ceiling = (best + extra) * self.belief(foe)

    def best_shot(
        self, unit: Fighter, cell: Cell, foes: list[Fighter], least: float, hoped: bool
    ) -> float:
        """The worth of a unit's best attack from a cell, or `least` if that is more.

        If it is only `hoped`, every line is taken to be clear. `size_targets` comes first.
        """
        start = self.grid.index(cell)
        for foe in foes:
            height = self.land.height_bonus(start, foe.y * self.grid.width + foe.x)
            worth = foe.loss(foe.ceiling * height, foe.hp)
            if worth > least and not hoped:
                worth = foe.loss(self.damage(unit, cell, foe), foe.hp)
            least = max(least, worth)
        return least

    def damage(self, unit: Fighter, cell: Cell, foe: Fighter) -> float:
        """The damage that a unit can expect to do an enemy from a cell."""
        at, best, extra, share, arc = foe.cell, 0.0, 0.0, -1.0, "front"
        x, y = cell
        if not self.grid.spans(x, y, foe.x, foe.y, unit.span):
            return 0.0
        lying = self.lurks and foe.gone_to_ground and not foe.has_fired
        sees = self.land.sees(x, y, unit.tall, foe.x, foe.y, foe.tall, lying)
        for arm in unit.arms:
            if not (sees or (arm.lobbed and foe.certainty == 1)):
                continue
            if not self.reaches(arm, cell, at, unit.span):
                continue
            if arm.area and self.endangers(cell, at, arm.area + 1):
                continue
            if share < 0:
                share = self.land.share(cell, unit.tall, at, foe.posture) if sees else 0.0
                if foe.shield or foe.hull is not None or self.arcs:
                    arc = self.grid.arc(at, foe.facing, cell)
            if arm.secondary:
                extra = max(extra, self.harm(unit, arm, foe, arc, share))
            else:
                best = max(best, self.harm(unit, arm, foe, arc, share))
        return (best + extra) * self.belief(foe)

    def harm(self, unit: Fighter, arm: Arm, foe: Fighter, arc: str, share: float) -> float:
        """One weapon's damage to an enemy and those round it, if a share of a shot arrives."""
        harm = unit.harm(arm, foe, arc)
        if arm.melee:
            harm *= 1.2 if self.arcs and arc != "front" else 1.0
        else:
            harm *= max(share, 0.7) if arm.lobbed or arm.indirect else share
        if arm.area:
            harm *= 0.4 + 0.6 * len(self.forces.foes.within(foe.cell, arm.area))
        return harm

    def belief(self, foe: Fighter) -> float:
        """What a shot counts for: less, at an enemy that is only suspected."""
        return 1.0 if foe.certainty == 1 else foe.certainty * self.hunch

    def reaches(self, arm: Arm, cell: Cell, other: Cell, span: int) -> bool:
        """Whether a weapon reaches from one cell to another that is known to be within a span."""
        if arm.most < span and not self.grid.within(cell, other, arm.most):
            return False
        if arm.melee:
            board = self.land.board
            return abs(board.ground_at(cell) - board.ground_at(other)) <= arm.levels
        return not (arm.least and self.grid.within(cell, other, arm.least - 1))

    def endangers(self, cell: Cell, target: Cell, radius: int) -> bool:
        """Whether a blast could catch its thrower in a cell, or any friend."""
        if self.grid.within(cell, target, radius):
            return True
        return len(self.forces.friends.within(target, radius)) > 0

    def threat(self, foe: Fighter, unit: Fighter, cell: Cell, quiet: bool) -> float:
        """The worth of an enemy's best attack on a unit in a cell. A `quiet` one has not fired."""
        grid, worst, share = self.grid, 0.0, -1.0
        x, y = cell
        quiet = quiet and not unit.has_fired
        lurking = quiet and not (unit.vehicle or unit.altitude)
        if foe.brawls and foe.ways is None:
            self.find_vantages(foe)
        for arm in foe.arms:
            if arm.melee:
                if foe.ways is not None and foe.ways.cost(cell) >= 0:
                    worst = max(worst, self.blade * foe.harm(arm, unit, "front"))
            elif grid.spans(foe.x, foe.y, x, y, arm.most + foe.speed):
                if share < 0:
                    share = self.feared_share(foe, cell, unit.tall, lurking)
                harm = foe.harm(arm, unit, "front") * (max(share, 0.6) if arm.lobbed else share)
                harm *= 1.0 if grid.spans(foe.x, foe.y, x, y, arm.most) else 0.7
                worst = max(worst, harm)
        if self.lurks and (quiet or (x == unit.x and y == unit.y)) and not unit.vehicle:
            worst *= self.dug_in
        return foe.certainty * unit.loss(worst, unit.hp)

    def feared_share(self, foe: Fighter, cell: Cell, tall: int, lurking: bool) -> float:
        """The best line that an enemy could get on a cell in its turn, where 1 is a clear shot."""
        land, place = self.land, self.grid.index(cell)
        key = place << 7 | min(tall, 63) << 1 | lurking
        known = foe.feared.get(key)
        if known is not None:
            return known
        best = max(self.unforeseen, self.share_from(foe.cell, foe, cell, tall, lurking))
        if best < self.from_afar and not foe.vantages:
            self.find_vantages(foe)
        most = land.underfoot(place)
        for vantage in foe.vantages:
            if best >= self.from_afar:
                break
            if self.from_afar * (most * land.height_bonus(self.grid.index(vantage), place)) > best:
                share = self.share_from(vantage, foe, cell, tall, lurking)
                best = max(best, self.from_afar * share)
        foe.feared[key] = best
        return best

    def share_from(self, origin: Cell, foe: Fighter, cell: Cell, tall: int, lurking: bool) -> float:
        """The share of an enemy's shot from one cell that would reach a unit in another."""
        (x, y), (to_x, to_y) = origin, cell
        if not self.grid.spans(x, y, to_x, to_y, foe.span):
            return 0.0
        if not self.land.sees(x, y, foe.tall, to_x, to_y, tall, lurking and self.lurks):
            return 0.0
        return self.land.share(origin, foe.tall, cell, LYING if lurking else FIRING)

    def find_vantages(self, foe: Fighter) -> None:
        """Work out where an enemy could go in its turn."""
        rules, points = self.rules, foe.speed * self.rules.points_per_speed
        toward = self.forces.nearest(self.forces.friends, foe.cell, 1)[0].cell
        if rules.morale and (pins := self.view.component(foe.id, Pins)):
            points //= pins.count
        foe.vantages = self.land.vantages(foe, toward, points, self.more)
        if foe.brawls:
            foe.ways = self.land.ways(foe, points * rules.charge_multiplier + rules.diagonal_cost)
        likeliest = foe.cell
        for lair in foe.lairs:
            foe.stand(lair)
            foe.vantages += self.land.vantages(foe, toward, points, 0)
        foe.stand(likeliest)
