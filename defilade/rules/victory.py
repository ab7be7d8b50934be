"""Objectives, and who is ahead when the rounds run out."""

from collections.abc import Mapping
from fractions import Fraction

from defilade.board import Cell
from defilade.rules.picture import Picture


def holders(picture: Picture, objective: Cell) -> list[str]:
    """The sides that hold an objective uncontested.

    Only an enemy that a side sees contests it, so that its own score tells it no secret.
    """
    bits, troops = picture.field.bits, picture.troops
    near = [
        picture.units[unit] for unit in troops.within(objective, picture.rules.objective_radius)
    ]
    return [
        side
        for side, bit in bits.items()
        if any(unit.side == side for unit in near)
        and not any(unit.side != side and troops.audience(unit.id) & bit for unit in near)
    ]


def on_points(
    points: Mapping[str, int], strength: Mapping[str, tuple[int, int]]
) -> tuple[str | None, str]:
    """The winner and the reason, from each side's points and its (hit points left, in all)."""
    leaders = [side for side in points if points[side] == max(points.values())]
    if len(leaders) == 1:
        return leaders[0], "objectives"
    shares = {side: Fraction(strength[side][0], strength[side][1] or 1) for side in leaders}
    leaders = [side for side in shares if shares[side] == max(shares.values())]
    return (leaders[0], "hit_points") if len(leaders) == 1 else (None, "round_limit")
