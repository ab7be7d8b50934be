"""Data only: components, the orders that go in and the events that come out."""

from defilade.components.base import Component
from defilade.components.cells import CoverObject, Ground, Smoke
from defilade.components.match import Clock, Result, Rolls, Script, Standing
from defilade.components.units import (
    Ammo,
    Awareness,
    Blindness,
    Engaged,
    Facing,
    Guarding,
    Health,
    Position,
    Profile,
    Ring,
    Shield,
    Sightings,
    Spent,
    Trail,
    Visibility,
    Weapons,
)

__all__ = [
    "Ammo",
    "Awareness",
    "Blindness",
    "Clock",
    "Component",
    "CoverObject",
    "Engaged",
    "Facing",
    "Ground",
    "Guarding",
    "Health",
    "Position",
    "Profile",
    "Result",
    "Ring",
    "Rolls",
    "Script",
    "Shield",
    "Sightings",
    "Smoke",
    "Spent",
    "Standing",
    "Trail",
    "Visibility",
    "Weapons",
]
