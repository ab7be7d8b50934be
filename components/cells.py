"""The components of cells. Untouched scenery has none: it stays in the board's arrays."""

from defilade.components.base import Component
from defilade.rules.terrain import Amount, Level


class CoverObject(Component, frozen=True):
    """An object that has been struck, or what it has become."""

    kind: str
    durability: Amount | None
    hardness: Amount
    energy_resistance: Amount
    tags: tuple[str, ...]


class Ground(Component, frozen=True):
    """Raised ground that has been struck: its height, and the durability of its top level."""

    height: Level
    durability: Amount | None


class Smoke(Component, frozen=True):
    """Smoke that a weapon laid. It clears when `side`'s turn comes in `round`."""

    round: int
    side: str
