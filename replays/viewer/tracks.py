"""A replay as the page plays it: for each point of view, what every step changed and reported."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec

from defilade.components import Component
from defilade.components.events import Attacked
from defilade.ecs.codec import State
from defilade.match import Match
from defilade.replays.analysis.attacks.explanation import explain_step
from defilade.replays.analysis.filtering import UNIT_FIELDS
from defilade.replays.analysis.narration import narrate
from defilade.replays.format.baseline import Fields, Write, differing, put
from defilade.replays.format.frames import Frame
from defilade.replays.format.schema import INTEL
from defilade.replays.playback import Playback
from defilade.replays.replay import Replay
from defilade.replays.viewer.shading import Shading

# A page's budget for explanations. Each rebuilds the match, so it costs the number of units.
EXPLAINING = 100_000

_ROLL = ("outcome", "d20", "need", "modifiers", "d10", "damage", "damage_modifiers")
# The page draws these fields of these events. Of any other it needs only the words.
_DRAWN = {
    "moved": ("unit", "origin", "path"),
    "attacked": ("unit", "target", "at", "body", "attack", "weapon", *_ROLL),
    "burst": ("at", "radius", "by", "attack"),
    "struck": ("by", "attack"),
    "plunged": ("unit",),
    "wounded": ("unit", "damage", "hp", "by", "cause", "attack"),
    "killed": ("unit", "at"),
    "exited": ("unit", "at"),
    "lost_sight": ("unit", "at"),
}
# A side's state is that of a playable match, so it has fields that are only guessed at.
_GUESSED = {"Profile": "number", "Visibility": "found_by"}
# Each list in a side's intelligence, and the component that the page shows its entries as.
_INTEL = {"last_known": "LastSeen", "contacts": "Contact"}


def _reported(event: Any, why: list[str] | None) -> dict[str, Any]:
    plain = msgspec.to_builtins(event)
    kept = {name: plain.get(name) for name in ("type", *_DRAWN.get(plain["type"], ()))}
    if "attack" in kept:
        kept["attack"] = kept["attack"] or 0
    named = (plain.get(role) for role in (*UNIT_FIELDS, *getattr(event, "mentions", ())))
    units = list(dict.fromkeys(name for name in named if isinstance(name, str)))
    return {**kept, "units": units, "text": narrate(event), **({"why": why} if why else {})}


class Track:
    """One point of view. A frame has only the fields that differ from the frame before."""

    def __init__(self, side: str | None, components: Mapping[str, Any]) -> None:
        self.side = side
        self._marking = {
            name: kind
            for name, kind in components.items()
            if callable(kind.mark) and kind.mark is not Component.mark
        }
        self._shading = None if side is None else Shading(side)
        self.frames: list[dict[str, Any]] = []
        self._shown: State = {}
        self._intel: State = {}

    def add(
        self,
        writes: Iterable[Write],
        events: Sequence[Any] = (),
        explained: Mapping[int, list[str]] | None = None,
    ) -> None:
        """Add a step. `explained` has the lines that explain events, by their place."""
        final = {(entity, name): fields for entity, name, fields in self._fit_to_show(writes)}
        changes: list[Write] = []
        for (entity, name), new in final.items():
            old = put(self._shown, entity, name, new)
            if old != new:
                changes.append((entity, name, new and _altered(old or {}, new)))
        why = explained or {}
        told = [_reported(event, why.get(place)) for place, event in enumerate(events)]
        for burst in told:
            if burst["type"] == "burst" and self._is_shaped(burst["by"], events):
                burst["radius"] = 0  # it strikes along its line of fire, which is drawn already
        self.frames.append({"changes": changes, "events": told})
        if marks := [(*it[:2], self._mark(*it[:2])) for it in changes if it[1] in self._marking]:
            self.frames[-1]["marks"] = marks

    def shade(self, playback: Playback) -> None:
        """Give the last step of a side's track its fog, from the match as that step left it."""
        if self._shading is not None:
            frame = self.frames[-1]
            frame["fog"] = self._shading.flips(playback, self._shown, frame["changes"])

    def _mark(self, entity: str, name: str) -> str | None:
        fields = self._shown.get(entity, {}).get(name)
        mark = fields is not None and msgspec.convert(fields, self._marking[name]).mark()
        return str(mark) if mark else None

    def _is_shaped(self, unit: str | None, events: Sequence[Any]) -> bool:
        """Whether a unit is known to have fired a shaped charge."""
        fired = [it.weapon for it in events if isinstance(it, Attacked) and it.unit == unit]
        carried = self._shown.get(unit or "", {}).get("Weapons", {}).get("carried", ())
        return any(it["name"] in fired and "shaped_charge" in it["tags"] for it in carried)

    def _fit_to_show(self, writes: Iterable[Write]) -> Iterable[Write]:
        for entity, name, fields in writes:
            if self.side is None or (fields is None and name != INTEL):
                yield entity, name, fields
            elif name == INTEL:
                before, self._intel = self._intel, _as_components(fields or {})
                yield from _between(before, self._intel)
            elif fields is not None and name != "Sightings":
                yield entity, name, _without(fields, _GUESSED.get(name))


def _altered(old: Fields, new: Fields) -> Fields:
    return {key: value for key, value in new.items() if key not in old or old[key] != value}


def _without(fields: Fields, name: str | None) -> Fields:
    return {key: value for key, value in fields.items() if key != name}


def _as_components(intel: Fields) -> State:
    state: State = {}
    for listing, name in _INTEL.items():
        for entry in intel.get(listing, ()):
            put(state, entry["id"], name, _without(entry, "id"))
    return state


def _between(before: State, after: State) -> list[Write]:
    return [(entity, name, new) for entity, name, _, new in differing(before, after)]


def _cost_of_explaining(frame: Frame, before: Match) -> int:
    return len(before.units) * sum(isinstance(event, Attacked) for event in frame.events)


def tracks(replay: Replay) -> list[dict[str, Any]]:
    """Every point of view that a replay has, as JSON-ready data.

    The first is the file's own, with explanations: the referee's, which has no `side`, or else the
    fogged side's. The rest hold what each side knew, as fogged replays do.
    """
    own = Track(replay.side, kinds := replay.reader.components)
    sides = {side: Track(side, kinds) for side in replay.scenario.sides if replay.side is None}
    playback, budget = Playback(replay, sides), EXPLAINING
    own.add(_between({}, replay.state(0)))
    for side, track in sides.items():
        track.add(_between({}, playback.outlooks[side].state()))
    for frame in chain([None], replay):
        if frame is not None:
            explained = []
            if budget >= 0 and any(isinstance(event, Attacked) for event in frame.events):
                budget -= _cost_of_explaining(frame, playback.match)
                explained = explain_step(frame, playback.match) if budget >= 0 else []
            why = {it.event: it.lines for it in explained}
            own.add([it.write for it in frame.changes], frame.events, why)
            for side, learned in playback.play(frame).items():
                sides[side].add(playback.outlooks[side].as_writes(learned), frame.told[side])
        for track in (own, *sides.values()):
            track.shade(playback)
    return [{"side": track.side, "frames": track.frames} for track in (own, *sides.values())]
