"""What the store asks of a database. SQLite and PostgreSQL both give it."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from defilade.server.refusals import Refusal

T = TypeVar("T")

VERSION = 2
log = logging.getLogger(__name__)

# The schema of both databases. Each fills in its own names for the types.
TABLES = """
CREATE TABLE matches (
    number {serial}, id TEXT NOT NULL UNIQUE, terms {bytes} NOT NULL, needs TEXT NOT NULL,
    turn_seconds FLOAT, version BIGINT NOT NULL, turn BIGINT NOT NULL, progress {bytes} NOT NULL,
    active TEXT, deadline FLOAT, due FLOAT
);
CREATE INDEX open_matches ON matches (number) WHERE active IS NOT NULL;
CREATE INDEX due_matches ON matches (due) WHERE due IS NOT NULL;
CREATE TABLE entries (
    match BIGINT NOT NULL, version BIGINT NOT NULL, replay {bytes} NOT NULL, command {bytes},
    side TEXT, seq BIGINT, request {bytes}, answer {bytes}, PRIMARY KEY (match, version)
);
CREATE UNIQUE INDEX requests ON entries (match, side, seq);
CREATE TABLE seats (
    player TEXT NOT NULL, match BIGINT NOT NULL, side TEXT NOT NULL, PRIMARY KEY (match, side)
);
CREATE INDEX players ON seats (player, match);
CREATE TABLE feed (number {serial}, change {bytes} NOT NULL);
CREATE TABLE totals (
    format INTEGER NOT NULL, open BIGINT NOT NULL, attended FLOAT NOT NULL, stranded TEXT NOT NULL
);
INSERT INTO totals VALUES ({version}, 0, 0, '[]');

CREATE VIEW appends AS
SELECT match, entries.version, replay, command, side, seq, request, answer,
    turn, progress, active, deadline, due, replay AS news
FROM entries JOIN matches ON number = match;
"""

# What a row put into `appends` does. With a trigger, a whole batch is one statement: one trip to
# PostgreSQL, and one wait for Python's lock after SQLite.
APPEND = """
INSERT INTO entries VALUES
    (NEW.match, NEW.version, NEW.replay, NEW.command, NEW.side, NEW.seq, NEW.request, NEW.answer);
UPDATE matches SET version = NEW.version, progress = NEW.progress WHERE number = NEW.match;
UPDATE matches SET turn = NEW.turn, active = NEW.active, deadline = NEW.deadline, due = NEW.due
    WHERE number = NEW.match AND NEW.news IS NOT NULL;
INSERT INTO feed (change) SELECT NEW.news WHERE NEW.news IS NOT NULL;
UPDATE totals SET open = open - 1 WHERE NEW.active IS NULL AND NEW.news IS NOT NULL;
"""


class StoreError(ValueError):
    """The data folder or the database cannot be used."""


def placeholders(values: Sequence[Any]) -> str:
    """A list of parameters, in brackets."""
    return f"({','.join('?' * len(values))})"


class Database(ABC):
    """Statements, with `?` for parameters. They block, so the event loop goes through `run`."""

    shared = False  # whether other processes may write to it
    skip_locked = ""  # the clause that makes a SELECT lock its rows, and skip locked ones
    failure: type[Exception]

    def __init__(self, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, "defilade-store")
        self._failing = self._closed = False

    @abstractmethod
    def execute(self, query: str, *args: Any) -> list[Any]:
        """Run a statement, and give its rows."""

    @abstractmethod
    def transaction(self, alone: bool = True) -> AbstractContextManager[object]:
        """All or nothing. Unless `alone` is false, other writers wait, so the feed has no gaps."""

    @abstractmethod
    def append(self, rows: Sequence[Sequence[Any]]) -> set[int]:
        """Put rows into `appends`. Gives the matches whose row followed their stored version."""

    def announce(self, name: str) -> None:  # noqa: B027 (only a shared database has others to tell)
        """Tell other processes, when this transaction commits, that a match has changed."""

    async def watch(self, changed: Callable[[str | None], None]) -> None:  # noqa: B027
        """Report each match that a process changes, and None if some may have been missed."""

    def close(self) -> None:
        """Finish what was asked for, and let go."""
        self._closed = True
        self._threads.shutdown()

    async def run(self, work: Callable[..., T], *args: Any) -> T:
        """Call a function on one of the database's threads. An outage is logged once."""
        if self._closed:
            raise Refusal("not_stored")
        try:
            done = await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)
        except self.failure as error:
            if not self._failing:
                log.error("the database failed: %r", str(error))
            self._failing = True
            raise Refusal("not_stored") from error
        if self._failing:
            self._failing = False
            log.warning("the database answers again")
        return done

    def run_now(self, work: Callable[..., T], *args: Any) -> T:
        """`run`, where there is no event loop. It raises StoreError."""
        try:
            return self._threads.submit(work, *args).result()
        except self.failure as error:
            raise StoreError(f"the database failed: {error}") from None
