"""The match in the middle of a step, as each of its attacks is rolled."""

from collections.abc import Container, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from defilade.board import Cell
from defilade.components import events as e
from defilade.components.base import site_of
from defilade.components.orders import AttackOrder
from defilade.match import Match
from defilade.optional.goals import Exited
from defilade.replays.engine import apply, codec_of
from defilade.replays.format.baseline import Write
from defilade.replays.format.frames import Frame

_PAYMENTS = ("Spent", "FiredSecondary", "defilade.FiredSecondary")


class Salvo(NamedTuple):
    """The rolls that one order or one reaction made, by their `places` in the step's events.

    `changes` counts those that the step had made by then. A `reaction` has no `order`, and nor has
    another side's attack in a fogged step, which cannot be told from one.
    """

    places: list[int]
    changes: int
    order: AttackOrder | None
    reaction: bool


def _order_for(attack: e.Attacked, waiting: list[Any]) -> AttackOrder | None:
    """Take the order behind an attack from those that have yet to be matched."""
    for order in waiting:
        if isinstance(order, AttackOrder) and order.unit == attack.unit:
            aimed = order.target in (attack.target, attack.ward, attack.at)
            if aimed and order.weapon in (None, attack.weapon):
                waiting.remove(order)
                return order
    return None


def salvos(frame: Frame) -> Iterator[Salvo]:
    """A step's attacks, in order."""
    waiting, fogged = [*frame.orders] if frame.kind == "orders" else [], frame.fogged

    def source(place: int) -> tuple[Any, ...]:
        it = frame.events[place]
        return (it.unit or place, it.weapon, it.target, it.at)

    for stage in frame.stages:
        rolls = [it for it in range(*stage.events) if isinstance(frame.events[it], e.Attacked)]
        paid = [it for it in range(*stage.changes) if frame.changes[it].component in _PAYMENTS]
        for _, group in groupby(rolls, source):
            places = list(group)
            attack = frame.events[places[0]]
            own = next((it for it in paid if frame.changes[it].entity == attack.unit), None)
            if fogged:
                yield Salvo(places, 0, _order_for(attack, waiting), False)
            elif own is None:
                yield Salvo(places, stage.changes[0], None, True)
            else:
                paid.remove(own)
                yield Salvo(places, own, _order_for(attack, waiting), False)


class _Story:
    """What some of a side's events say of where units are, and which cells have changed."""

    def __init__(self, events: list[Any]) -> None:
        self.places: dict[str, Cell | None] = {}
        self.strides: dict[str, tuple[Cell, ...]] = {}
        self.lying: dict[str, bool] = {}
        self.hp: dict[str, int] = {}
        self.sites: set[tuple[int, ...]] = set()
        for event in events:
            self._take(event)

    def _take(self, it: Any) -> None:
        match it:
            case e.Moved():
                self.places[it.unit], self.lying[it.unit] = it.path[-1], False
                self.strides[it.unit] = (*filter(None, [it.origin]), *it.path)[-2:]
            case e.Sighted() | e.Reinforced():
                self.places[it.unit] = it.at
            case e.LostSight() | e.Killed() | e.Removed() | Exited():
                self.places[it.unit] = None
            case e.WentToGround():
                self.lying[it.unit] = True
            case e.Wounded():
                self.hp[it.unit] = it.hp
            case e.TerrainDestroyed() | e.TerrainSet() | e.DoorSeen():
                self.sites.add((*it.at, *(it.toward or ())))


def _inferred(frame: Frame, before: Match, place: int) -> Iterator[Write]:
    """The writes before an event of a fogged step, inferred from its events as it has no stages."""
    past, future = _Story(frame.events[:place]), _Story(frame.events[place:])
    known = {unit.id for unit in before.units}
    arrived = {it.entity for it in frame.changes if it.component == "Profile" and not it.old}
    later: dict[str, Container[str]] = {"Position": future.places, "Facing": future.strides}
    for it in frame.changes:
        name, new = it.entity, it.new
        if name[:1] == "@" and name[1:2].isdigit():
            if site_of(name) in past.sites:
                yield name, it.component, new
        elif name in arrived and it.component != "Position":
            yield name, it.component, new
        elif new and it.component == "Visibility" and it.old:
            lying = past.lying.get(name, it.old["gone_to_ground"])
            yield name, it.component, new | {"fired": it.old["fired"], "gone_to_ground": lying}
        elif new and it.component in later and name not in later[it.component]:
            yield name, it.component, new
    grid = before.scenario.battlefield.board.grid
    for name, at in past.places.items():
        if name in known or name in arrived:
            yield name, "Position", at and {"at": at}
            if len(stride := past.strides.get(name, ())) == 2 and name in future.places:
                yield name, "Facing", {"direction": grid.facing(*stride)}
    yield from ((it, "Health", {"hp": hp}) for it, hp in past.hp.items() if it in known)


def moments(frame: Frame, before: Match, unit: str | None) -> Iterator[tuple[Salvo, Match]]:
    """Each salvo, or one unit's, with the match as it was then. One Match object is reused."""
    classes, now, done = codec_of(before.extensions).components, None, 0
    for salvo in salvos(frame):
        if unit not in (None, frame.events[salvo.places[0]].unit):
            continue
        if frame.fogged:
            apply(now := before.fork(), _inferred(frame, before, salvo.places[0]), classes)
        else:
            changes, done = frame.changes[done : salvo.changes], max(done, salvo.changes)
            writes = [it.write for it in changes]
            apply(now := now or before.fork(), writes, classes)
        yield salvo, now
