"""A bot in another process is handed copies, and must play as it does with the views themselves."""

import pickle

import pytest

import defilade as d
from defilade.bots import TacticianBot, play_turn


class FarAway(TacticianBot):
    def act(self, view):
        return super().act(pickle.loads(pickle.dumps(view)))


@pytest.mark.parametrize("scenario", ["barrage", "castle", "extraction"])
def test_the_tactician_plays_alike_on_copies(scenario):
    def played(kind):
        match = d.Match(d.load_scenario(scenario), 1)
        bots = {side: kind(number) for number, side in enumerate(match.sides)}
        while match.result is None and match.round <= 4:
            play_turn(match, bots[match.active_side])
        return match.digest()

    assert played(FarAway) == played(TacticianBot)
