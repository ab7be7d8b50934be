"""The top of the ladder: it tries its plans in imagined matches before it commits to one."""

from contextlib import suppress
from random import Random

from defilade.bots.base import play_turn
from defilade.bots.tactician import TacticianBot
from defilade.bots.tactician.ground import Ground
from defilade.bots.tactician.posts import Doctrine, Plan, Post, choose
from defilade.bots.tactician.survey import Survey
from defilade.bots.tactician.turn import Turn
from defilade.components.referee import Reinforce
from defilade.match import Match, View
from defilade.rules.refusals import IllegalOrder
from defilade.rules.unit import Recruit, Unit

_ALTERNATIVES = 8  # the posts of each unit that are worth a rollout
_POINT = 8.0  # the worth of an objective point
_COPIED = ("id", "side", "at", "hp", "speed", "size", "skill", "weapons")
_DOCTRINE = Doctrine()
_OPENINGS = (_DOCTRINE, Doctrine(caution=0.2), Doctrine(caution=2.0), Doctrine(haste=0.1))


class SearchBot(TacticianBot):
    """Improves on the tactician's plan with at most `rollouts` imagined rounds a turn.

    Half of them are kept for a second plan, made if its moves uncover an enemy. No clock is read,
    so the same seed and budget give the same orders on any machine.
    """

    def __init__(self, seed: int, rollouts: int = 80) -> None:
        if rollouts < 0:
            raise ValueError(f"the budget is a number of rollouts from 0 up, not {rollouts}")
        super().__init__(seed)
        self._rollouts = rollouts
        self._planned_for: set[str] | None = None  # the enemies in sight, until the second plan

    def _outdated(self, view: View) -> bool:
        known = self._planned_for
        surprised = known is not None and any(enemy.id not in known for enemy in view.enemies)
        return super()._outdated(view) or surprised

    def _plan(self, view: View, ground: Ground) -> Turn:
        first = self._round != view.round
        self._planned_for = {enemy.id for enemy in view.enemies} if first else None
        survey = Survey(view, ground, self._seed, thorough=True)
        random = Random(f"{self._seed}/{view.round}/{first}")
        plan = _search(view, ground, survey, random, (self._rollouts + first) // 2)
        return Turn(view, ground, survey, plan, deliberate=True)


def _search(view: View, ground: Ground, survey: Survey, random: Random, rollouts: int) -> Plan:
    """Try a plan for each doctrine, and then changes to the best plan so far."""
    options = survey.options()
    best = choose(options, _DOCTRINE)
    if not (options and survey.foes and rollouts):
        return best
    # Every plan meets the same dice, so that luck does not choose between them.
    start, top = view.imagine(random.getrandbits(64)), float("-inf")
    for tried in range(rollouts):
        opening = tried < len(_OPENINGS)
        plan = choose(options, _OPENINGS[tried]) if opening else _vary(best, options, random)
        if (worth := _rollout(start.fork(), ground, survey, plan)) > top:
            best, top = plan, worth
    return best


def _vary(plan: Plan, options: dict[str, list[Post]], random: Random) -> Plan:
    """A plan with one unit sent to another of its better posts."""
    unit, taken = random.choice(list(plan)), {post.cell for post in plan.values()}
    free = [post for post in options[unit] if post.cell not in taken]
    better = sorted(free, key=_DOCTRINE.worth)[-_ALTERNATIVES:]
    return {**plan, unit: random.choice(better)} if better else plan


def _rollout(match: Match, ground: Ground, survey: Survey, plan: Plan) -> float:
    """Play a plan and every enemy's reply. Gives the worth of the exchange, and of the posts."""
    side = match.active_side
    turn, lead = Turn(match.view(side), ground, survey, plan), _lead(match, side)
    while orders := turn.act(match.view(side)):
        match.act(orders)
    if match.result is None and match.active_side == side:
        _bring_on(match, survey.suspects)
        match.end_turn()
    # One rollout is a noisy judge, so the survey's own opinion of the plan counts beside it.
    worth = turn.worth + sum(map(_DOCTRINE.worth, plan.values()))
    for _ in match.sides:
        if match.result is not None or match.active_side == side:
            break
        view = match.view(match.active_side)
        theirs = Survey(view, ground, 0)
        reply = Turn(view, ground, theirs, choose(theirs.options(), _DOCTRINE))
        play_turn(match, reply)
        worth -= reply.worth
    return worth + _POINT * (_lead(match, side) - lead)


def _lead(match: Match, side: str) -> int:
    """A side's objective points, less all the others'."""
    return 2 * match.points[side] - sum(match.points.values())


def _bring_on(match: Match, suspects: list[Unit]) -> None:
    """Let the enemies that were lately lost from sight join the reply."""
    for unit in suspects:
        fields = {name: getattr(unit, name) for name in _COPIED}
        with suppress(IllegalOrder):  # the plan has put somebody in its cell
            match.referee(Reinforce(Recruit(**fields)))
