"""The cells that a unit could end its turn in, and choosing among them."""

from typing import NamedTuple

from defilade.board import Cell


class Post(NamedTuple):
    """A cell to end the turn in. With `fires_first`, the unit shoots before it goes there."""

    cell: Cell
    fires_first: bool
    fire: float
    danger: float
    walk: float  # the steps still to go to its goal
    holds: bool  # an objective


class Doctrine(NamedTuple):
    """What danger, a step of the way and an objective are worth, against a point of fire."""

    caution: float = 0.8
    haste: float = 0.5
    tenacity: float = 5.0

    def worth(self, post: Post) -> float:
        """The worth of a post."""
        fight = post.fire - self.caution * post.danger
        return fight + self.tenacity * post.holds - self.haste * post.walk


Plan = dict[str, Post]


def choose(options: dict[str, list[Post]], doctrine: Doctrine) -> Plan:
    """Each unit's best post that no earlier unit has taken. Its own cell is always on offer."""
    plan: Plan = {}
    taken: set[Cell] = set()
    for unit, posts in options.items():
        plan[unit] = max([post for post in posts if post.cell not in taken], key=doctrine.worth)
        taken.add(plan[unit].cell)
    return plan
