"""The components of the match itself, and of its sides."""

from defilade.components.base import Component


class Clock(Component, frozen=True):
    """Whose turn it is. `turn` counts every side's turns, and `steps` those of this turn.

    `round` is 0 while units are being deployed.
    """

    audience = "everyone"

    order: tuple[str, ...]
    active: str
    round: int = 1
    turn: int = 0
    steps: int = 0


class Result(Component, frozen=True, omit_defaults=True):
    """How a match ended. With no `winner` it is a draw.

    `reason` is "elimination", "resignation" or "forfeit"; or, when the rounds run out,
    "objectives", "hit_points" or (a draw) "round_limit"; or the name of a goal.
    """

    audience = "everyone"

    winner: str | None
    reason: str
    allies: tuple[str, ...] = ()  # the other sides that won

    @property
    def winners(self) -> tuple[str, ...]:
        """Every side that won."""
        return () if self.winner is None else (self.winner, *self.allies)


class Standing(Component, frozen=True):
    """A side's objective points, and why it left the match, if it has.

    In an imagined match a side with no known unit is `unlocated`, and counts as still playing.
    """

    points: int = 0
    conceded: str | None = None
    unlocated: bool = False


class Rolls(Component, frozen=True):
    """How many times an entity has rolled for each purpose in a turn."""

    audience = "referee"

    turn: int
    counts: dict[str, int]


class Script(Component, frozen=True):
    """The faces that loaded dice will show next, for each purpose."""

    audience = "referee"

    faces: dict[str, tuple[int, ...]]


class MoreTerrain(Component, frozen=True):
    """The catalogue's kinds of terrain have been added to the battlefield's, for good."""

    audience = "referee"
