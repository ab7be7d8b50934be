"""Dice expressions such as 2d6+2, and their exact distributions."""

from functools import lru_cache
from itertools import accumulate
from typing import Annotated

from msgspec import Meta, Struct


class Dice(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """`count` dice of `sides` sides, plus `bonus`. A fixed amount has no dice."""

    count: Annotated[int, Meta(ge=0, le=100)] = 0
    sides: Annotated[int, Meta(ge=1, le=100)] = 1
    bonus: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] = 0

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")

    def total(self, rolled: int) -> int:
        """The result when the dice add up to `rolled`. It is never below 0."""
        return max(0, rolled + self.bonus)


@lru_cache(maxsize=256)
def distribution(dice: Dice) -> tuple[tuple[int, int], ...]:
    """Each result, with the number of ways out of `sides ** count` to roll it."""
    ways = [1]
    for _ in range(dice.count):
        sums = [0] * dice.sides + list(accumulate(ways + [0] * (dice.sides - 1)))
        ways = [later - earlier for earlier, later in zip(sums, sums[dice.sides :], strict=False)]
    results: dict[int, int] = {}
    for rolled, count in enumerate(ways, dice.count):
        results[dice.total(rolled)] = results.get(dice.total(rolled), 0) + count
    return tuple(results.items())
