"""The bot that chooses how boldly to play a turn by trying it out in imagined matches."""

from random import Random

from msgspec.structs import replace

from defilade.bots.search.beliefs import suppose
from defilade.bots.search.rollouts import imagined, tried
from defilade.bots.search.turn import DeliberateTurn
from defilade.bots.tactician import TacticianBot
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.turn import Turn
from defilade.match import View

# What each plan multiplies the doctrine's caution and haste by. The first is the usual one.
_TEMPERS = ((1.0, 1.0), (0.3, 1.5), (2.5, 1.0), (2.0, 0.2))
_BROAD, _NARROW = 64, 12  # about how many cells each unit weighs
_SMALL_BUDGET = 6  # with fewer rollouts than this, speed is wanted, so the survey is narrow
_GRENADE = 15  # the damage of the heaviest blast that the usual spacing allows for
_DOUBT = 1.5  # how much better than the first another plan must do, as a few trials are noisy


class SearchBot(TacticianBot):
    """Plans for all its units together, and tries its plans in at most `rollouts` games a turn.

    No clock is read, so the same seed and budget give the same orders on any machine.
    """

    doctrine = Doctrine(
        caution=0.95,
        from_afar=0.64,
        unforeseen=0.22,
        support=4.5,
        urgency=0.7,
        tenacity=4.5,
        shelter=0.9,
    )

    def __init__(self, seed: int, rollouts: int = 12) -> None:
        if rollouts < 0:
            raise ValueError(f"the budget is a number of rollouts from 0 up, not {rollouts}")
        super().__init__(seed)
        self._rollouts = rollouts
        self._breadth = _NARROW if 0 < rollouts < _SMALL_BUDGET else _BROAD

    def _plan(self, view: View, forces: Forces) -> Turn:
        suppose(view, forces, self.doctrine.dread)
        usual = self.doctrine.among(len(forces.field.alliances))
        usual = replace(usual, spacing=usual.spacing + _artillery(forces))
        turns = [DeliberateTurn(view, forces, usual, self._seed, self._breadth)]
        for fear, hurry in _TEMPERS[1 : self._rollouts] if forces.foes.roster else ():
            doctrine = replace(usual, caution=usual.caution * fear, haste=usual.haste * hurry)
            turn = DeliberateTurn(view, forces, doctrine, self._seed, self._breadth)
            if all(_cells(turn) != _cells(other) for other in turns):
                turns.append(turn)
        if len(turns) == 1:
            return turns[0]
        random, trials = Random(f"{self._seed}/{view.round}"), self._rollouts // len(turns)
        scores = [_DOUBT * trials] + [0.0] * (len(turns) - 1)
        for _ in range(trials):
            # Every plan meets the same enemies and dice, so that luck does not choose among them.
            start = imagined(view, forces, random)
            for number, turn in enumerate(turns):
                scores[number] += tried(start.fork(), turn.tasks, turn.plan, TacticianBot.doctrine)
        return turns[scores.index(max(scores))]


def _artillery(forces: Forces) -> float:
    """The added cost of standing near a friend, where one of the enemy's shells could kill both."""
    shells = [arm.mean for foe in forces.foes.roster for arm in foe.arms if arm.area]
    return max(0.0, max(shells, default=0.0) - _GRENADE) / 3


def _cells(turn: Turn) -> list[object]:
    return [post.cell for post in turn.plan.values()]
