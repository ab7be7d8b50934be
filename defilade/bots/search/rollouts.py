"""Trying a plan out: the turn, and every other side's reply, in an imagined match."""

from contextlib import suppress
from random import Random

from defilade.bots.base import play_turn
from defilade.bots.tactician.bot import quick_turn
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import Task
from defilade.bots.tactician.survey import Post
from defilade.bots.tactician.turn import Turn
from defilade.components.referee import Reinforce
from defilade.match import Match, View
from defilade.rules.recruit import Recruit
from defilade.rules.refusals import IllegalOrder

_GOAL = 50.0  # the worth of a win by a goal
_COPIED = "side speed size skill armor evasion toughness traits weapons shield models altitude hull"


def imagined(view: View, forces: Forces, random: Random) -> Match:
    """A match of what the side sees, with each lost enemy in one of the places where it may be."""
    match = view.imagine(random.getrandbits(64))
    for foe in forces.suspects:
        if random.random() > foe.certainty:
            continue
        fields = {name: getattr(foe.unit, name) for name in _COPIED.split()}
        at = random.choice([foe.cell, foe.cell, *foe.lairs])
        hp = -(-foe.hp // foe.unit.models)
        with suppress(IllegalOrder):  # another has been put in that cell
            match.referee(Reinforce(Recruit(f"{foe.id.lstrip('@')}?", **fields, at=at, hp=hp)))
    return match


def tried(match: Match, tasks: dict[str, Task], plan: dict[str, Post], doctrine: Doctrine) -> float:
    """The worth of the fire given less that taken, and of the points, if a plan is played."""
    side, field = match.active_side, match.scenario.battlefield
    worth, lead = 0.0, _lead(match, side)
    for number in range(len(match.sides)):
        if match.result is not None or (number and match.active_side == side):
            break
        view = match.view(match.active_side)
        forces = Forces(view)
        turn = quick_turn(view, forces, doctrine, 0) if number else Turn(view, forces, tasks, plan)
        play_turn(match, turn)
        worth += -turn.worth if field.hostile(side, view.side) else turn.worth
    result = match.result
    if result and result.winner and any(goal.name == result.reason for goal in field.goals):
        worth += -_GOAL if field.hostile(side, result.winner) else _GOAL
    return worth + doctrine.point * (_lead(match, side) - lead)


def _lead(match: Match, side: str) -> int:
    """A side's objective points, less its best enemy's."""
    hostile, points = match.scenario.battlefield.hostile, match.points
    return points[side] - max([points[it] for it in points if hostile(it, side)], default=0)
