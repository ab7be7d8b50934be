"""The components of a match that is made only of what one side knows."""

from msgspec.structs import replace

from defilade import components as c
from defilade.components.base import MATCH, cell_entity, side_entity
from defilade.ecs.codec import Codec
from defilade.ecs.knowledge import Knowledge
from defilade.effects.doors import door_state
from defilade.rules.row import Row


def imagined_entities(known: Knowledge, codec: Codec) -> dict[str, list[c.Component]]:
    """The side's own units, the others that it sees, and the terrain as it last saw it."""
    entities: dict[str, list[c.Component]] = {MATCH: [*filter(None, (known.clock, known.result))]}
    located = {unit.side for unit in known.troops.roster}
    for side, standing in known.standings.items():
        entities[side_entity(side)] = [replace(standing, unlocated=side not in located)]
    for unit in known.troops.roster:
        entities[unit.id] = imagined_unit(known, codec, unit)
    for entity, held in known.scenery.items():
        entities[entity] = [*held]
    for edge in known.field.doors:
        if door_state(known, edge) == "open":
            entities.setdefault(cell_entity(edge), []).append(c.Door(True, known.field.sides))
    for entity, extras in known.extras.items():
        if entity in entities or entity.startswith("@"):
            entities.setdefault(entity, []).extend(extras.values())
    return entities


def imagined_unit(known: Knowledge, codec: Codec, unit: Row) -> list[c.Component]:
    """The core components of a row that a side knows. A seen enemy stays seen."""
    team = [side for side, bit in known.field.bits.items() if bit & known.team]
    seen_by = () if unit.team == known.team else tuple(sorted(team))
    held: list[c.Component] = [c.Sightings(seen_by)]
    for declared in codec.declarations.values():
        copied = declared.reads and declared.kind is not c.Sightings
        if copied and (each := declared.from_row(unit)):
            found = type(each) is c.Visibility and unit.gone_to_ground and seen_by
            hides = found and known.rules.detection == "percentile"
            held.append(replace(each, found_by=(known.side,)) if hides else each)
    return held
