"""Choosing every unit's post and target together.

An enemy shoots at one unit, and not at all if it dies first. So what a post risks depends on where
the others stand, and on whom they shoot: a plan is improved a unit at a time until none can be.
"""

from defilade.bots.search.roles import Candidate, Duel, Role
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.gauntlet import gauntlet
from defilade.bots.tactician.survey import FOES_WEIGHED, Post, Survey, post_at
from defilade.components.orders import Charge

_PASSES = 3
_FOES_CHARGED = 3


def _charges(survey: Survey, unit: Fighter, foes: list[Fighter], appeal: float) -> list[Post]:
    """The places, beyond an ordinary move, from which a charge could strike a near enemy."""
    view, forces, arm, posts = survey.view, survey.forces, unit.arms[0], list[Post]()
    able = view.can_move(unit.id) and view.can_act(unit.id)
    if not able or survey.tasks[unit.id].kind == "exit":
        return posts
    land, rules = forces.land, forces.field.rules
    points = unit.speed * rules.points_per_speed
    ways = land.ways(unit, points * rules.charge_multiplier)
    for foe in foes[:_FOES_CHARGED]:
        for cell in land.grid.disc(foe.cell, arm.most) if foe.id in forces.seen else []:
            if ways.cost(cell) <= points or not forces.is_free(cell):
                continue
            if view.refusal(Charge(unit.id, foe.id, arm.name, to=cell)) is None:
                posts.append(post := post_at(cell, 0.0, appeal, False))
                post.armed, post.target, post.charges = True, foe.id, True
    return posts


class Planner:
    """The roles of a whole side."""

    def __init__(self, survey: Survey, settled: set[str]) -> None:
        """The `settled` units stay where they are."""
        forces, self.survey = survey.forces, survey
        duels = {foe.id: Duel(foe, survey.doctrine.finish) for foe in forces.foes.roster}
        self.duels, self.roles = list(duels.values()), list[Role]()
        for unit in forces.fielded:
            if unit.id in survey.tasks:
                foes = forces.nearest(forces.foes, unit.cell, FOES_WEIGHED)
                posts = survey.posts(unit, foes, unit.id not in settled)
                if unit.brawls and unit.id not in settled:
                    # A charge gets a unit no farther on than the best of its ordinary moves.
                    appeal = max([post.appeal for post in posts if not post.holds], default=0.0)
                    posts += _charges(survey, unit, foes, appeal)
                for post in posts if survey.is_hindered(unit) else ():
                    post.appeal -= gauntlet(survey.view, forces, unit, post.cell)
                candidates = [Candidate(survey.exchange, unit, post, foes) for post in posts]
                self.roles.append(Role(unit, [duels[foe.id] for foe in foes], candidates))
                self.roles[-1].count(1)

    def plan(self, caution: float) -> dict[str, Post]:
        """The better of the plans that are reached from a reckless start and from a timid one."""
        best: dict[str, Post] = {}
        top = -1e18
        for start in (0.0, 4 * caution):
            self.descend(start)
            for _ in range(_PASSES):
                self.descend(caution)
            worth = sum([duel.worth(0.0, 0.0, caution) for duel in self.duels])
            worth += sum([role.chosen.post.appeal for role in self.roles])
            if worth > top:
                best, top = {role.unit.id: role.settle() for role in self.roles}, worth
        return best

    def descend(self, caution: float) -> None:
        """Let each unit in turn do better."""
        taken = {role.chosen.post.cell for role in self.roles}
        spacing = self.survey.doctrine.spacing * self.survey.shelled
        for role in self.roles:
            role.count(-1)
            taken.remove(role.chosen.post.cell)
            role.improve(taken, caution, spacing, self.survey)
            taken.add(role.chosen.post.cell)
            role.count(1)
