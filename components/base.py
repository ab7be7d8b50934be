"""What all components share, and the names of the entities that are not units."""

import re
from typing import ClassVar, Literal

from msgspec import Struct

from defilade.board import Cell

# Who may learn of a component or an event: the side that owns its unit, also the sides that see
# that unit, every side, or none.
Audience = Literal["owner", "watchers", "everyone", "referee"]

MATCH = "@match"


class Component(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A frozen fact about an entity. A house rule's `audience` says which sides may see it."""

    audience: ClassVar[Audience] = "owner"


def side_entity(side: str) -> str:
    """The entity of a side."""
    return f"@side:{side}"


def cell_entity(cell: Cell) -> str:
    """The entity of a cell. It exists only once something there has been struck."""
    return f"@{cell[0]},{cell[1]}"


def cell_of(entity: str) -> Cell:
    """The cell that an entity stands for."""
    x, y = entity[1:].split(",")
    return int(x), int(y)


def wire_name(class_name: str) -> str:
    """The `type` of an order or an event on the wire: GoToGround is go_to_ground."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()
