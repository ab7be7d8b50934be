"""A world's events, and each side's share of them."""

from typing import Any, TypeVar

from msgspec.structs import replace

from defilade.components.events import Event
from defilade.ecs.rolling import Rolling

T = TypeVar("T")


class Reporting(Rolling):
    """Tables that report. `events` are those of the step so far, and `told` each side's."""

    events: list[Event]
    told: list[list[Event]]
    events_read: dict[str, int]  # how many of the events each system has read
    moving: Any  # a move under way, whose cells are told only once something happens to it

    def audience(self, unit: str) -> int:
        """The sides that own, are allied to or see a unit, a bit for each."""
        row = self.truth.row(unit)
        return row.team | row.seen

    def emit(self, event: Event, sides: int | None = None) -> None:
        """Report an event to its audience, or to `sides`, which has a bit for each."""
        if self.quiet:
            return
        if self.checking:
            event = self.codec.checked(event)
        if self.moving is not None and (sides or self._audience(event)) & self.moving.team:
            self.moving.report()
        self.events.append(event)
        hearers: int = self._audience(event) if sides is None else sides
        knowing: int = -1  # the sides that see all whom it mentions
        for field in event.mentions if hearers else ():
            if (name := getattr(event, field)) is not None:
                knowing &= self.audience(name)
        bit: int = 1
        story: list[Event]
        for story in self.told:
            if hearers & bit:
                story.append(event if knowing & bit else self._blanked(event, bit))
            bit <<= 1

    def emit_versions(self, event: Event, versions: list[Any]) -> None:
        """Report an event of which each side, in scenario order, gets its own version or none."""
        self.events.append(event)
        for place in range(len(versions)):
            if versions[place] is not None:
                self.told[place].append(versions[place])

    def _audience(self, event: Any) -> int:
        audience = event.audience
        if audience == "watchers":
            return self.audience(event.unit)
        if audience == "owner":
            side = getattr(event, "side", None)
            return self.truth.bits[side] if side else self.truth.row(event.unit).bit
        if audience == "active":
            return self.audience(event.unit) & self.truth.bits[self.clock().active]
        return -1 if audience == "everyone" else 0

    def _blanked(self, event: Any, bit: int) -> Any:
        for field in event.mentions:
            name = getattr(event, field)
            if name is not None and not self.audience(name) & bit:
                built_in = field == "by" and type(event).__module__ == Event.__module__
                event = replace(event, **{field: None}, **{"attack": 0} if built_in else {})
        return event

    def reported(self, kind: type[T]) -> list[T]:
        """The events of one type that the step has had so far."""
        return [event for event in self.events if isinstance(event, kind)]

    def unread(self, system: Any) -> list[Event]:
        """The step's events since a system last asked, if it acts both mid-move and after."""
        first = self.events_read.get(system.name, 0)
        self.events_read[system.name] = len(self.events)
        return self.events[first:]
