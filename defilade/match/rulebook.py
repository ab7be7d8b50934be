"""The built-in rules together with some extensions: one schedule, and one set of types."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from defilade.components import Clock, Component, Standing
from defilade.components.base import MATCH, side_entity
from defilade.ecs.codec import Codec
from defilade.ecs.dice import KeyedDice
from defilade.ecs.extension import Extension
from defilade.ecs.index import Index
from defilade.ecs.schedule import Schedule, System
from defilade.ecs.world import World
from defilade.rules.battlefield import Battlefield
from defilade.scenarios.scenario import Scenario
from defilade.systems import SCHEDULE
from defilade.systems.muster import muster
from defilade.systems.reports import survey


class Rulebook:
    """What every match with the same extensions shares."""

    def __init__(self, extensions: tuple[Extension, ...]) -> None:
        if len({each.name for each in extensions}) < len(extensions):
            raise ValueError("two extensions have the same name")
        self.extensions = extensions
        self.codec = Codec(extensions)
        self.schedule = Schedule(
            _arranged([system for each in extensions for system in each.systems]), survey
        )
        self.modifiers = tuple(modifier for each in extensions for modifier in each.modifiers)

    def world(
        self, field: Battlefield, seed: int, entities: Mapping[str, Sequence[Component]]
    ) -> World:
        """A world that holds some entities."""
        dice = KeyedDice(seed)
        world = World(self.schedule, self.codec, Index(field, self.modifiers), dice)
        world.load(entities)
        return world

    def opening(self, scenario: Scenario, seed: int) -> World:
        """A scenario's world before its first step. Matches fork one, and share its components."""
        world: World | None = scenario.openings.get(self)
        if world is None:
            field = scenario.battlefield
            entities: dict[str, list[Component]] = {MATCH: [Clock(field.sides, field.sides[0])]}
            entities |= {side_entity(side): [Standing()] for side in field.sides}
            entities |= {unit.id: muster(field, unit, n) for n, unit in enumerate(scenario.units)}
            world = scenario.openings[self] = self.world(field, 0, entities)
        return world.fork(KeyedDice(seed))


def _arranged(house: list[type[System]]) -> list[type[System]]:
    """The schedule. Systems that name the same place run in the order that they were given."""
    systems = list(SCHEDULE)
    for system in house:
        names = [each.name for each in systems]
        anchor = system.after or system.before
        if system.name in names:
            raise ValueError(f"there is already a system named {system.name!r}")
        if anchor not in names:
            raise ValueError(
                f"{system.name!r} is placed by {anchor!r}, which is not one of {names}"
            )
        place = names.index(anchor) + (system.after is not None)
        while system.after and place < len(systems) and systems[place].after == anchor:
            place += 1
        systems.insert(place, system)
    return systems


_cached = lru_cache(maxsize=32)(Rulebook)


def rulebook(extensions: Iterable[Extension] = ()) -> Rulebook:
    """The rulebook for some extensions."""
    extensions = (extensions,) if isinstance(extensions, Extension) else tuple(extensions)
    for each in extensions:
        if not isinstance(each, Extension):
            raise TypeError(f"{each!r} is not an Extension")
    return _cached(extensions)


def needed_extensions(
    needed: Iterable[tuple[str, int]], given: Iterable[Extension]
) -> list[Extension]:
    """Those of `given` that a file names, in its order. ValueError if one is missing."""
    offered = {(each.name, each.version): each for each in rulebook(given).extensions}
    for name, version in needed:
        if (name, version) not in offered:
            raise ValueError(
                f"it needs the extension {name!r}, version {version}: "
                "pass it as extensions=, or with --extension module:name"
            )
    return [offered[name, version] for name, version in needed]
