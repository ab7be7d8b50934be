"""What a bot makes of danger, haste, shelter and objectives."""

from msgspec import Struct


class Doctrine(Struct, frozen=True):
    """What things are worth, against a point of fire."""

    caution: float = 0.5  # a point of danger
    haste: float = 0.4  # a step toward the goal
    urgency: float = 0.85  # and toward an objective, a zone or an exit
    anchor: float = 0.22  # for the other units, a cell nearer to an objective
    tenacity: float = 3.5  # holding an objective, in a game of twelve rounds
    late: float = 0.7  # how much more that is worth in the last round, when fire matters least
    backup: float = 0.25  # the share of it that a second unit there adds
    spoil: float = 0.15  # how much more an enemy matters for standing on an objective
    dread: float = 0.35  # the belief in an enemy that has not been met yet
    point: float = 4.0  # a point scored in a rollout
    shelter: float = 1.1  # having something to get behind, from enemies not yet seen
    spacing: float = 0.4  # not sharing a blast with a friend
    whim: float = 0.6  # the most that the seed adds to a cell, so that no two games open alike
    support: float = 3.0  # the steps from an enemy at which a unit with a gun is near enough
    hunch: float = 0.85  # a shot at an enemy that is only suspected
    from_afar: float = 0.6  # an enemy's shot that it must move to take
    unforeseen: float = 0.15  # the least share of an enemy's fire that any cell is taken to draw
    dug_in: float = 0.9  # the danger that is left to a unit that goes to ground
    blade: float = 0.7  # an enemy's blow that it must close to strike
    finish: float = 1.3  # killing an enemy, for each point of its fire
