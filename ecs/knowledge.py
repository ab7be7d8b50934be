"""What one side knows. It is put together from that side's facts, never cut down from the truth."""

from msgspec import Struct

from defilade.board import Cell
from defilade.board.troops import Troops
from defilade.components import Clock, Component, Result
from defilade.rules.picture import Picture
from defilade.rules.unit import Unit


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
    declared: list[str]  # the units whose facing was declared
    contacts: dict[str, tuple[str, ...]]
    last_seen: dict[str, Sighting]
    scenery: dict[tuple[str, type], Component]

    def supposing(self, troops: Troops, units: dict[str, Unit]) -> "Knowledge":
        """The same knowledge with the units placed otherwise, for a preview."""
        other = Knowledge(self.field, troops, units)
        other.take_scenery(self)
        other.take_turn(self)
        other.side, other.ammo, other.contacts = self.side, self.ammo, self.contacts
        return other
