"""A step as a replay gives it back."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from defilade.components.base import MATCH
from defilade.replays.format.baseline import Fields, Write

FOG = "@fog"  # the one system of a fogged step


class Change(Struct, frozen=True):
    """A write of one component, with its fields before and after. None: the entity had none."""

    system: str
    entity: str
    component: str
    old: Fields | None
    new: Fields | None

    @property
    def write(self) -> Write:
        """The entity, the component and its new fields."""
        return self.entity, self.component, self.new


class FrameStage(Struct, frozen=True):
    """One run of a system: the places of its `changes` and `events` in those of its step."""

    system: str
    changes: tuple[int, int]  # from, and up to
    events: tuple[int, int]


class Frame(Struct, frozen=True):
    """A recorded step. `seek(number)` is the match just after it.

    `kind` is "orders", "end_turn" or "referee"; in a fogged replay, whatever the side did not do
    itself is "seen". `side` was active, in `round`. `systems` names the one behind each of
    `events`, and `told` has each side's share. Orders and events are the engine's own objects,
    but for those of a missing extension, which are dicts in their wire form. A system has several
    `stages` if something reacted in the middle of the step.
    """

    number: int
    kind: str
    side: str
    round: int
    orders: list[Any]
    events: list[Any]
    systems: list[str]
    told: dict[str, list[Any]]
    changes: list[Change]
    stages: list[FrameStage] = []

    @property
    def fogged(self) -> bool:
        """Whether the step is from a fogged replay."""
        return FOG in self.systems or any(change.system == FOG for change in self.changes)

    @property
    def loaded(self) -> dict[str, list[int]]:
        """The faces that loaded dice showed in the step, by what they were rolled for."""
        scripts = [it for it in self.changes if (it.entity, it.component) == (MATCH, "Script")]
        if not scripts or self.kind == "referee":
            return {}
        before, after = ((it or {}).get("faces", {}) for it in (scripts[0].old, scripts[-1].new))
        used = {name: it[: len(it) - len(after.get(name, ()))] for name, it in before.items()}
        return {name: faces for name, faces in used.items() if faces}

    def changes_through(self, system: str, schedule: Sequence[str]) -> list[Change]:
        """The changes that had been made when a system last acted. KeyError if it is unknown."""
        if own := [stage for stage in self.stages if stage.system == system]:
            return self.changes[: own[-1].changes[1]]
        order, place = list(schedule), 0
        for change in self.changes:  # those of a missing extension go where they were seen to run
            if change.system not in order:
                order.insert(place, change.system)
            place = order.index(change.system) + 1
        ranks = {name: rank for rank, name in enumerate(order)}
        last = ranks[system]
        done = [end for end, it in enumerate(self.changes, 1) if ranks[it.system] <= last]
        return self.changes[: max(done, default=0)]

    def is_own(self, side: str) -> bool:
        """Whether a side took this step itself, and so may know its orders."""
        return self.side == side and self.kind in ("orders", "end_turn")
