"""The rules that a scenario may switch on. Each is an Extension, as a house rule is."""

from collections.abc import Callable

from defilade.components.events import ShieldRaised, TerrainSet
from defilade.components.orders import RaiseShield
from defilade.ecs.extension import Extension
from defilade.optional.deployment import DEPLOYMENT
from defilade.optional.doors import DOORS
from defilade.optional.fallen import FALLEN
from defilade.optional.goals import GOALS
from defilade.optional.morale import MORALE
from defilade.optional.overwatch import OVERWATCH
from defilade.rules.battlefield import Battlefield


def _never(field: Battlefield) -> bool:
    return False


# Each with the test of whether a battlefield uses it. One that is not in use costs nothing, and
# gives up its names to a house rule that has them.
OPTIONAL: dict[Extension, Callable[[Battlefield], object]] = {
    DOORS: lambda field: field.doors,
    OVERWATCH: lambda field: field.rules.overwatch,
    MORALE: lambda field: field.rules.morale,
    FALLEN: lambda field: field.rules.fallen,
    DEPLOYMENT: lambda field: field.zones,
    GOALS: lambda field: field.goals,
    # These belong to the core rules. They are listed so that an older house rule keeps the names.
    Extension("raised shields", 1, orders=[RaiseShield], events=[ShieldRaised]): _never,
    Extension("new terrain", 1, events=[TerrainSet]): _never,
}
