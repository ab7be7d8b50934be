"""Unstable objects that fall on their neighbours, which may fall too."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from defilade.board.grid import Cell, Site
from defilade.rules.attacks.cover import flies_over
from defilade.rules.attacks.penetration import can_break
from defilade.rules.dice import Dice
from defilade.rules.picture import Picture
from defilade.rules.row import Row
from defilade.rules.terrain import Obstacle


class Collapse(Struct, frozen=True, gc=False):
    """One object's fall: the units under it, and what each object next to it loses."""

    obstacle: Obstacle
    damage: int
    units: tuple[Row, ...]
    losses: tuple[tuple[Obstacle, int], ...]


def unstable_at(picture: Picture, cell: Site) -> Obstacle | None:
    """A cell's object, if it is one that collapses. An object on an edge never does."""
    standing = picture.object_at(cell) if len(cell) == 2 else None
    return standing if standing and "unstable" in standing.terrain.tags else None


def joined(picture: Picture, cell: Cell) -> frozenset[Cell]:
    """The unstable objects that one chain of falls could take, starting with a cell's."""
    found: set[Cell] = set()
    waiting = [cell]
    while waiting:
        at = waiting.pop()
        if at not in found and unstable_at(picture, at):
            found.add(at)
            waiting += picture.board.grid.neighbours(at)
    return frozenset(found)


def collapses(
    picture: Picture, left: Mapping[Cell, int], roll: Callable[[Cell, Dice], int]
) -> list[Collapse]:
    """The chain of falls when some objects have only so much durability `left`.

    Those already at 0 fall in reading order, and the rest in the order that they are brought
    down. Nothing falls twice, so every chain ends.
    """
    left = dict(left)
    falling = sorted((cell for cell in left if left[cell] <= 0), key=lambda cell: cell[::-1])
    found = []
    for cell in falling:
        obstacle = unstable_at(picture, cell)
        if obstacle is None:
            continue
        damage = roll(cell, obstacle.terrain.collapse_damage)
        losses = []
        for at in picture.board.grid.neighbours(cell):
            other = picture.object_at(at)
            if other is None or not can_break(picture.rules, other.terrain):
                continue
            had, loss = left.get(at, other.durability or 0), damage - other.terrain.hardness
            if had > 0 and loss > 0:
                left[at] = had - loss
                losses.append((other, loss))
                if loss >= had:
                    falling.append(at)
        units = tuple(it for it in picture.troops.within(cell, 1) if not flies_over(it, obstacle))
        found.append(Collapse(obstacle, damage, units, tuple(losses)))
    return found


def resilience(unit: Row) -> int:
    """What a unit takes off the damage of a collapse. What falls on a hull meets its rear."""
    return unit.toughness + (2 * unit.hull.rear if unit.hull else 0)
