"""What a bot makes of danger, haste, shelter and objectives."""

from msgspec import Struct
from msgspec.structs import replace

_MOST_RIVALS = 3  # more make a side no warier


class Doctrine(Struct, frozen=True):
    """A bot's weights. A worth is measured in points of damage to a typical enemy."""

    # Worths
    caution: float = 0.5  # of avoiding a point of danger
    haste: float = 0.4  # of a step toward the enemy
    urgency: float = 0.85  # of a step toward an objective, a zone or an exit
    anchor: float = 0.22  # of a step nearer to an objective that another unit makes for
    tenacity: float = 3.5  # of holding an objective, in a game of twelve rounds
    shelter: float = 1.1  # of something to get behind, from enemies not yet seen
    spacing: float = 0.4  # of not sharing a blast with a friend
    finish: float = 1.3  # of killing an enemy, for each point of its menace
    point: float = 4.0  # of an objective point scored in a rollout
    whim: float = 0.6  # the most that the seed adds to a cell, so that no two games open alike

    # Shares
    late: float = 0.7  # added to `tenacity` in the last round, when fire matters least
    backup: float = 0.25  # of `tenacity`, for a second unit on an objective
    spoil: float = 0.15  # added to an enemy's weight for standing on an objective
    dread: float = 0.35  # the certainty of an enemy that has not been met yet
    hunch: float = 0.85  # of a shot, if its target is only suspected
    from_afar: float = 0.6  # of an enemy's shot, if it must move to take it
    blade: float = 0.7  # of an enemy's blow, as it must close to strike
    unforeseen: float = 0.15  # of an enemy's shot, that even a cell out of its sight fears
    dug_in: float = 0.9  # of the danger, that is left to a unit that goes to ground

    support: float = 3.0  # the steps from an enemy at which a unit with a gun is near enough

    def among(self, teams: int) -> "Doctrine":
        """The doctrine for a battle of some teams.

        With more than two, the first to close is shot at by all, and a fight between two helps
        the rest. So a side hangs back.
        """
        rivals = min(teams - 1, _MOST_RIVALS)
        if rivals < 2:
            return self
        haste, urgency = self.haste / rivals, self.urgency / rivals
        return replace(self, caution=self.caution * rivals, haste=haste, urgency=urgency)
