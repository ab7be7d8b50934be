"""What all components share, and the names of the entities that are not units."""

from functools import lru_cache
from sys import intern

from defilade.board.grid import Cell, Site
from defilade.rules.component import Audience as Audience
from defilade.rules.component import Component as Component

MATCH = "@match"
SIDE = "@side:"


@lru_cache(maxsize=256)
def side_entity(side: str) -> str:
    """The entity of a side."""
    return f"{SIDE}{side}"


def cell_entity(cell: Site) -> str:
    """The entity of a cell or an edge. It exists only once something there has changed."""
    return intern("@" + ",".join([str(part) for part in cell]))  # matches share the name


@lru_cache(maxsize=4096)
def site_of(entity: str) -> Site:
    """The cell or edge that an entity stands for."""
    return tuple([int(part) for part in entity[1:].split(",")])


def ends_of(site: Site) -> tuple[Cell, Cell | None]:
    """A site's cell and, if it is an edge, the cell that it is toward."""
    return (site[0], site[1]), (site[2], site[3]) if len(site) == 4 else None


def cell_of(entity: str) -> Cell:
    """The cell that an entity stands for."""
    x, y = site_of(entity)
    return x, y


def wire_name(class_name: str) -> str:
    """The `type` of an order or an event on the wire: GoToGround is go_to_ground."""
    name = class_name.rpartition(".")[2]
    return (name[:1] + "".join([f"_{it}" if "A" <= it <= "Z" else it for it in name[1:]])).lower()
