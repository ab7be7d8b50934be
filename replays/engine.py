"""All that replays ask of the engine beyond `Match`, `View` and the types that they give."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, get_args

from msgspec import convert, msgpack
from msgspec.structs import replace

from defilade.board import Cell
from defilade.components import Clock, Component, Door, Guarding, Standing
from defilade.components.base import side_entity, site_of
from defilade.components.orders import Order
from defilade.ecs.codec import Codec
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Sighting as Sighting
from defilade.ecs.knowledge import may_see, through_lens
from defilade.effects.doors import door_state
from defilade.match import Match, View
from defilade.match.previews import prospect
from defilade.match.rulebook import needed_extensions as needed_extensions
from defilade.match.rulebook import offered_extensions as offered_extensions
from defilade.match.rulebook import rulebook
from defilade.rules.odds import Odds
from defilade.rules.picture import Picture
from defilade.rules.shot import amounts
from defilade.scenarios.scenario import Scenario

Extensions = tuple[Extension, ...]


def codec_of(extensions: Extensions) -> Codec:
    """The types that matches with these extensions use."""
    return rulebook(extensions).codec


def schedule_of(scenario: Scenario, extensions: Extensions) -> list[str]:
    """The names of the systems that the matches of a scenario run, in order."""
    return [system.name for system in rulebook(extensions, scenario.battlefield).schedule.systems]


@lru_cache(maxsize=32)
def classes_in(codec: Codec) -> dict[str, dict[str, Any]]:
    """A codec's classes, by the groups of a replay file and then by name."""
    unions = {"events": codec.event_type, "orders": codec.order_type, "referee": codec.referee_type}
    return {"components": dict(codec.components)} | {
        group: {kind.__struct_config__.tag: kind for kind in get_args(union)}
        for group, union in unions.items()
    }


def built_in_event(wire: dict[str, Any]) -> Any:
    """One of the engine's own events from its wire form, or msgspec's ValidationError."""
    return convert(wire, rulebook().codec.event_type)


def sentence_of(value: Any) -> str | None:
    """What an event or an order says of itself, if it does."""
    sentence = getattr(value, "sentence", None)
    return sentence() if callable(sentence) else None


def picture_of(source: Match | View) -> Picture:
    """The truth, or what a side knows, as the rules read it."""
    return source._world.truth if isinstance(source, Match) else source._known


def edges_of(source: Match | View) -> dict[tuple[Cell, Cell], str | None]:
    """The kind of terrain on each edge that has some, in reading order. None is an open door."""
    picture = picture_of(source)
    sites = {a + b for a, b, _ in picture.field.edges} | {it for it in picture.struck if it[2:]}
    found = {}
    for it in sorted(sites, key=lambda site: (site[1], site[0], site[3], site[2])):
        kind = picture.terrain_of(it)
        if kind is not None or door_state(picture, it):
            found[(it[0], it[1]), (it[2], it[3])] = kind.name if kind else None
    return found


def apply(
    match: Match, writes: Iterable[tuple[str, str, Any]], classes: Mapping[str, type[Component]]
) -> None:
    """Put recorded components into a match, but for those that `classes` lacks."""
    match._apply(
        (entity, classes[name], None if fields is None else convert(fields, classes[name]))
        for entity, name, fields in writes
        if name in classes
    )


def components_of(match: Match) -> dict[str, dict[type, Any]]:
    """Each entity's components by type: the match's own tables, to be read at once."""
    return match._world.entities


def as_plain(match: Match, held: Mapping[type, Any]) -> dict[str, Any]:
    """An entity's components as `Match.state` gives them."""
    named = {match._world.declarations[kind].name: it for kind, it in held.items()}
    plain: dict[str, Any] = msgpack.decode(msgpack.encode(named, order="deterministic"))
    return plain


def stories_of(match: Match) -> dict[str, list[Any]]:
    """All that each side has been told, without the cost of its view."""
    match._recall()
    return {side: story.since(0) for side, story in match._stories.items()}


def in_joining_order(match: Match, entities: Iterable[str]) -> list[str]:
    """Some entities: by name those that are not units, and then the units as they joined."""
    find = match._world.truth.troops.get
    return sorted(entities, key=lambda name: (row.number if (row := find(name)) else -1, name))


def dependants(match: Match, new_turn: bool) -> set[str]:
    """The entities whose known state can change for a side though they were not written to."""
    world = match._world
    found = {*world.holders.get(Guarding, ())}  # a ward may come into sight
    for kind, holders in world.holders.items() if new_turn else ():
        if kind.audience == "active":  # type: ignore[attr-defined]
            found |= holders
    return found | world.truth.marked_units.keys() if new_turn else found


def contacts_of(match: Match, side: str) -> dict[str, tuple[str, ...]]:
    """The hidden enemies that a side senses, and through whom."""
    return through_lens(match._world, side).contacts if match._world.truth.sensed else {}


def known_of(
    match: Match, side: str, entity: str
) -> tuple[dict[type[Component], Component], Sighting | None]:
    """The components that a side knows an entity to have, and where it last saw a lost enemy."""
    world, lost = match._world, None
    row = world.truth.troops.get(entity)
    if row is not None and (row.team | row.seen) & world.truth.bits[side]:
        return {type(it): it for it in match._known(side, entity)}, None
    if row is not None and (last := (row.last_seen or {}).get(side)):
        lost = Sighting(entity, row.side, (last[0], last[1]), last[2])
    held = world.entities.get(entity, {}) if row is None else world.truth.extras.get(entity, {})
    known = {kind: _as_known(match, side, entity, it) for kind, it in held.items()}
    return {kind: it for kind, it in known.items() if it is not None}, lost


def _as_known(match: Match, side: str, entity: str, it: Component) -> Component | None:
    """What a side knows of a component that is not in a unit's row: all, part or none."""
    world = match._world
    if type(it) is Clock:
        return it if it.active == side else replace(it, steps=0)
    if type(it) is Standing:
        allied = not world.truth.field.hostile(side, entity.removeprefix(side_entity("")))
        return it if allied else Standing(0, it.conceded)
    if type(it) is Door:
        is_open = door_state(through_lens(world, side), site_of(entity)) == "open"
        return Door(True, world.truth.field.sides) if is_open else None
    return it if may_see(world, side, entity, it.audience) else None


def odds_with(
    view: View, order: Order, modifiers: Mapping[str, int]
) -> tuple[Odds, dict[str, int]]:
    """The odds of an attack with more modifiers, and what house rules add to its d10.

    Those of `modifiers` that it has anyway are not added. IllegalOrder if it cannot be sized up.
    """
    picture, aim, bonuses, ways = prospect(view._known, order, None)
    aim.add_to_attack({name: it for name, it in modifiers.items() if name not in aim.modifiers})
    hooks = picture.modifiers.d10 if picture.modifiers else ()
    return Odds(picture, aim, bonuses, ways), amounts(hooks, aim.shot(picture, picture.extras))
