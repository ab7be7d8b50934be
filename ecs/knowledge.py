"""What one side knows. It is put together from that side's facts, never cut down from the truth."""

from msgspec import Struct

from defilade.board import Cell
from defilade.components import Clock, Component, Result
from defilade.rules.picture import Picture


class Sighting(Struct, frozen=True, gc=False):
    """Where and when a side last saw an enemy that it no longer sees."""

    id: str
    side: str
    at: Cell
    round: int


class Knowledge(Picture):
    """A side's picture, with the facts that only it has. Nothing changes it once it is made."""

    side: str
    clock: Clock
    result: Result | None
    points: int
    conceded: dict[str, str]
    ammo: dict[str, dict[str, int]]
    blinded: dict[str, int | None]  # the turns of blindness left
    declared: tuple[str, ...]  # the units whose facing was declared
    contacts: dict[str, tuple[str, ...]]
    last_seen: dict[str, Sighting]
    scenery: dict[tuple[str, type], Component]
