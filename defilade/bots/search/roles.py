# cython: auto_pickle=False, nonecheck=False
"""One unit's part in a plan for the whole side: its post and its target, given the others'."""

from defilade.board.grid import Cell
from defilade.board.native import sqrt
from defilade.bots.tactician.exchange import Exchange
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.survey import Post, Survey, post_at


def root(square: float) -> float:
    """A square root. Sums that have been added to and taken from may be a little below 0."""
    return sqrt(square) if square > 0 else 0.0


class Duel:
    """What a plan does to one enemy, and what it offers that enemy to shoot at."""

    def __init__(self, foe: Fighter, finish: float) -> None:
        self.foe, self.finish = foe, finish
        self.dealt = 0.0
        self.offered = 0.0  # the sum of the squares of the worth of its shots at each unit

    def worth(self, dealt: float, offered: float, caution: float) -> float:
        """The balance of the exchange, with more damage dealt and another shot offered."""
        foe = self.foe
        reply = caution * root(self.offered + offered * offered)
        dealt += self.dealt
        if dealt < 1e-9:
            return -reply
        ratio = dealt / foe.hp
        dies = 1 - 1 / (1 + ratio * ratio * ratio)
        return foe.loss(dealt, foe.hp) + dies * self.finish * foe.menace - (1 - dies) * reply


class Candidate:
    """A post, and for each of a unit's enemies the damage that it gives and the danger it runs."""

    def __init__(self, exchange: Exchange, unit: Fighter, post: Post, foes: list[Fighter]) -> None:
        self.post = post
        self.damage: list[float] = []
        self.loud: list[float] = []
        self.quiet: list[float] = []  # if it holds its fire, and lies low
        self.weigh(exchange, unit, foes)

    def weigh(self, exchange: Exchange, unit: Fighter, foes: list[Fighter]) -> None:
        """Fill in the lists."""
        post = self.post
        for foe in foes:
            if post.charges:
                self.damage.append(unit.harm(unit.arms[0], foe, "front") * (foe.id == post.target))
            else:
                self.damage.append(exchange.damage(unit, post.cell, foe) if post.armed else 0.0)
            loud = exchange.threat(foe, unit, post.cell, False)
            self.loud.append(loud)
            self.quiet.append(loud and exchange.threat(foe, unit, post.cell, True))


class Role:
    """One unit's candidates, and which it has taken. A `target` of -1 is none."""

    def __init__(self, unit: Fighter, duels: list[Duel], candidates: list[Candidate]) -> None:
        self.unit, self.duels, self.candidates = unit, duels, candidates
        self.stay, self.chosen, self.target = candidates[0], candidates[0], -1

    def damage(self, candidate: Candidate, target: int) -> float:
        """A unit may shoot before its move or after it."""
        before, after = self.stay.damage[target], candidate.damage[target]
        return after if candidate.post.charges else max(before, after)

    def count(self, sign: int) -> None:
        """Add its part to the duels, or take it away."""
        dangers = self.chosen.loud if self.target >= 0 else self.chosen.quiet
        for number in range(len(self.duels)):
            duel, danger = self.duels[number], dangers[number]
            duel.offered += sign * danger * danger
            if number == self.target:
                duel.dealt += sign * self.damage(self.chosen, number)

    def improve(self, taken: set[Cell], caution: float, spacing: float, survey: Survey) -> None:
        """Take the best candidate and target, given what the others do."""
        top = -1e18
        for candidate in self.candidates:
            if candidate.post.cell in taken:
                continue
            quiet, loud, gain, target = 0.0, 0.0, -1e18, -1
            for number in range(len(self.duels)):
                duel, danger = self.duels[number], candidate.loud[number]
                quiet += duel.worth(0.0, candidate.quiet[number], caution)
                unharmed = duel.worth(0.0, danger, caution)
                loud += unharmed
                damage = self.damage(candidate, number)
                if damage and duel.worth(damage, danger, caution) - unharmed > gain:
                    gain, target = duel.worth(damage, danger, caution) - unharmed, number
            quiet = -1e18 if candidate.post.charges else quiet
            worth = candidate.post.appeal + max(quiet, loud + gain)
            if worth > top and spacing:
                worth -= spacing * survey.crowd(candidate.post.cell, taken)
            if worth > top:
                top, self.chosen = worth, candidate
                self.target = target if loud + gain > quiet else -1

    def settle(self) -> Post:
        """A post for what it has chosen."""
        chosen, target = self.chosen, self.target
        post = post_at(chosen.post.cell, chosen.post.walk, chosen.post.appeal, chosen.post.holds)
        if target >= 0:
            duel = self.duels[target]
            before, after = self.stay.damage[target], chosen.damage[target]
            post.fire = duel.foe.loss(self.damage(chosen, target), duel.foe.hp)
            post.armed, post.target, post.charges = True, duel.foe.id, chosen.post.charges
            post.fires_first = before >= after and not post.charges
        return post
