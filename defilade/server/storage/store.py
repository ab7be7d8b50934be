"""Matches in a database. A request's steps, its answer and the feed's news commit together."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from defilade.server.refusals import Refusal
from defilade.server.storage.batches import Batches
from defilade.server.storage.database import Database, placeholders
from defilade.server.storage.records import Change, MatchEntry, Record, Terms, news_of
from defilade.server.storage.rows import insert_match, pack, row_of, select_matches

LAST = 2**62  # past every number, version and cursor


class MatchStore:
    """What a server keeps. Each method refuses with `not_stored` if the database fails."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self._finds = Batches[str, Record | None](lambda names: db.run(self._find, names))
        self._appends = Batches[tuple[Any, ...], bool](lambda rows: db.run(self._append, rows))

    def _rows(self, query: str, *args: Any) -> Awaitable[list[Any]]:
        return self.db.run(self.db.execute, query, *args)

    def find(self, name: str) -> Awaitable[Record | None]:
        """A match as it now stands, by its id."""
        return self._finds.add(name)

    def _find(self, names: list[str]) -> list[Record | None]:
        found = {
            each.id: each
            for each in select_matches(self.db, f"id IN {placeholders(names)}", *names)
        }
        return [found.get(name) for name in names]

    def append(self, entry: MatchEntry) -> Awaitable[bool]:
        """Store a change durably. False if another process has changed the match first."""
        return self._appends.add(row_of(entry))

    def _append(self, rows: list[tuple[Any, ...]]) -> list[bool]:
        stored = self.db.append(rows)
        return [row[0] in stored for row in rows]

    async def create(self, entry: MatchEntry, most_open: int) -> Record:
        """Store a new match, unless there are too many. Gives it with its number."""
        db = self.db

        def write() -> Record:
            with db.transaction():
                if db.execute("SELECT 1 FROM totals WHERE open >= ?", min(most_open, LAST)):
                    raise Refusal("too_many_matches")
                record = insert_match(db, entry.record, entry.due)
                query = "INSERT INTO entries (match, version, replay) VALUES (?, ?, ?)"
                db.execute(query, record.number, record.version, entry.replay)
                db.execute("INSERT INTO feed (change) VALUES (?)", entry.news)
                db.announce(record.id)
            return record

        return await db.run(write)

    async def amend(self, name: str, change: Callable[[Terms], Terms]) -> None:
        """Change a match's terms."""

        def write(record: Record) -> None:
            terms = pack(change(record.terms))
            self.db.execute("UPDATE matches SET terms = ? WHERE number = ?", terms, record.number)

        await self.db.run(self._alter, name, write)

    async def delete(self, name: str) -> None:
        """Remove all of a match, but for what the feed has told of it."""
        db = self.db

        def write(record: Record) -> None:
            db.execute("DELETE FROM entries WHERE match = ?", record.number)
            db.execute("DELETE FROM seats WHERE match = ?", record.number)
            db.execute("DELETE FROM matches WHERE number = ?", record.number)
            db.execute("UPDATE totals SET open = open - ?", int(bool(record.progress.active)))
            db.execute("INSERT INTO feed (change) VALUES (?)", news_of(record, deleted=True))

        await db.run(self._alter, name, write)

    def _alter(self, name: str, write: Callable[[Record], None]) -> None:
        with self.db.transaction():
            (record,) = self._find([name])
            if record is None:
                raise Refusal("unknown_match")
            write(record)
            self.db.announce(name)

    async def entries(self, record: Record, after: int = 0) -> list[tuple[bytes, bytes | None]]:
        """The replay's bytes and the command of each entry after a version, up to a record's."""
        query = f"""SELECT replay, {"command" if after else "NULL"} FROM entries
            WHERE match = ? AND version > ? AND version <= ? ORDER BY version"""
        if rows := await self._rows(query, record.number, after, record.version):
            return rows
        raise Refusal("unknown_match")

    async def replay(self, record: Record) -> bytes:
        """A match's replay, as far as a record of it."""
        return b"".join([chunk for chunk, _ in await self.entries(record)])

    async def receipt(self, record: Record, side: str, seq: int) -> tuple[bytes, bytes]:
        """An accepted request's fingerprint, and its answer."""
        query = "SELECT request, answer FROM entries WHERE match = ? AND side = ? AND seq = ?"
        for request, answer in await self._rows(query, record.number, side, seq):
            return request, answer
        raise Refusal("unknown_match")

    async def matches(
        self, open: bool | None, player: str | None, turn: bool | None, before: int, limit: int
    ) -> list[Record]:
        """Matches numbered below `before`, newest first. `turn` is whether `player` is to play."""
        conditions, args = ["number < ?"], list[Any]([before])
        if open is not None:
            conditions.append("active IS NOT NULL" if open else "active IS NULL")
        if player is not None:
            conditions.append("number IN (SELECT match FROM seats WHERE player = ?)")
            args.append(player)
        if turn is not None:
            seat = "SELECT 1 FROM seats WHERE match = number AND side = active AND player = ?"
            conditions.append(f"{'' if turn else 'NOT'} EXISTS ({seat})")
            args.append(player)
        condition = f"{' AND '.join(conditions)} ORDER BY number DESC LIMIT ?"
        return await self.db.run(select_matches, self.db, condition, *args, limit)

    async def open_count(self) -> int:
        """How many matches are not over."""
        return int((await self._rows("SELECT open FROM totals"))[0][0])

    async def changes(self, since: int, limit: int) -> list[Change]:
        """The feed's next items after a cursor."""
        query = "SELECT number, change FROM feed WHERE number > ? ORDER BY number LIMIT ?"
        return [
            replace(msgspec.json.decode(change, type=Change), cursor=number)
            for number, change in await self._rows(query, since, limit)
        ]

    async def trim_feed(self, cursor: int) -> None:
        """Forget the feed up to and including a cursor."""
        await self._rows("DELETE FROM feed WHERE number <= ?", cursor)
