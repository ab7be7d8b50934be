"""The events that a side has been told, in a form that views and forks can share."""

from typing import Any

from defilade.board.native import blank_tuple, fill
from defilade.components.events import Event


class Story:
    """Events, as a chain of chapters from the last back. It never changes."""

    length: int
    chapters: tuple[Any, ...] | None  # the chapters before the last, and then its events

    def __init__(self, length: int = 0, chapters: Any = None) -> None:
        self.length, self.chapters = length, chapters

    def continued(self, events: list[Event]) -> "Story":
        """This story with more events."""
        if not events:
            return self
        chapters = blank_tuple(1 + len(events))
        fill(chapters, 0, self.chapters)
        for place in range(len(events)):
            fill(chapters, 1 + place, events[place])
        return Story(self.length + len(events), tuple(chapters))

    def since(self, cursor: Any) -> list[Event]:
        """The events after the first `cursor` of them."""
        found, start, link = [], self.length, self.chapters
        while link is not None and start > cursor:
            link, chapter = link[0], link[1:]
            start -= len(chapter)
            found.append(chapter[max(0, cursor - start) :])
        return [event for chapter in reversed(found) for event in chapter]

    def __reduce__(self) -> tuple[Any, ...]:
        return Story, (self.length, (None, *self.since(0)))


def add_chapters(stories: dict[str, Story], told: list[list[Event]]) -> None:
    """Continue each side's story with its share of a step's events."""
    story: Story
    place: int
    for place, (side, story) in enumerate(stories.items()):
        stories[side] = story.continued(told[place])
