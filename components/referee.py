"""The orders that the host gives, outside any side's turn. They are recorded like the rest."""

from typing import Annotated

from msgspec import Meta, Struct

from defilade.components.base import wire_name
from defilade.rules.recruit import HitPoints, Recruit

DieFace = Annotated[int, Meta(ge=1, le=100)]


class RefereeOrder(
    Struct, frozen=True, tag=wire_name, forbid_unknown_fields=True, omit_defaults=True
):
    """An order from the host. A house rule's is carried out by its system, in a "referee" step."""


class Reinforce(RefereeOrder, frozen=True):
    """Bring a new unit into the match. `defilade.recruit` makes one from a template."""

    unit: Recruit


class Heal(RefereeOrder, frozen=True):
    """Give a living unit back some hit points, up to its `max_hp`."""

    unit: str
    hp: HitPoints


class Remove(RefereeOrder, frozen=True):
    """Take a unit out of the match."""

    unit: str


class Resign(RefereeOrder, frozen=True):
    """A side gives up."""

    side: str


class Forfeit(RefereeOrder, frozen=True):
    """A side is put out of the match, for running out of time, say."""

    side: str
    reason: Annotated[str, Meta(max_length=10_000)] = ""


class LoadDice(RefereeOrder, frozen=True):
    """Fix the next faces that dice show, by purpose. When they run out, the dice roll as usual."""

    faces: dict[str, tuple[DieFace, ...]]


REFEREE_ORDERS = (Reinforce, Heal, Remove, Resign, Forfeit, LoadDice)
