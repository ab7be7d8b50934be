"""The events that a side has been told, in a form that views and forks can share."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from defilade.components.events import Event


class Story(Struct, frozen=True, eq=False):
    """Events, as a chain of chapters from the last back. Adding one changes no other story."""

    length: int = 0
    chapters: tuple[Any, Sequence[Event]] | None = None

    def continued(self, events: Sequence[Event]) -> "Story":
        """This story with more events."""
        return Story(self.length + len(events), (self.chapters, tuple(events))) if events else self

    def since(self, cursor: int) -> list[Event]:
        """The events after the first `cursor` of them."""
        found, start, link = [], self.length, self.chapters
        while link is not None and start > cursor:
            link, chapter = link
            start -= len(chapter)
            found.append(chapter[max(0, cursor - start) :])
        return [event for chapter in reversed(found) for event in chapter]

    def __reduce__(self) -> tuple[Any, ...]:
        return Story, (self.length, (None, tuple(self.since(0))))
