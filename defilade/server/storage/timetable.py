"""When a server must next act on each match, for its clock or its bot.

A process that claims a match moves its `due` time on by a lease, and keeps renewing that while it
works. If it dies, the match falls due again. The lease only saves work: it is the match's version
that lets a turn be stored once.
"""

from collections.abc import Callable, Collection, Iterable
from time import time

import msgspec

from defilade.server.storage.database import Database, placeholders
from defilade.server.storage.records import Needs, Record
from defilade.server.storage.rows import select_matches

LEASE_SECONDS = 4
OUTAGE_SECONDS = 5  # with no server attending to the database
_CLAIMS = 100  # at a time


class Timetable:
    """Its methods block, so they are called through `Database.run`."""

    def __init__(self, db: Database, grace_seconds: float) -> None:
        self._db, self._grace = db, grace_seconds
        self._attended = 0.0  # a shared database keeps this in `totals` instead

    def attend(self, stranded: Collection[Needs]) -> int:
        """Note that a server is up, and what it cannot play. Gives how many clocks it extended."""
        db, now = self._db, time()
        if not db.shared:
            graced = 0
            if now - self._attended > OUTAGE_SECONDS:
                with db.transaction():
                    graced = self._give_grace()
            self._attended = now
            return graced
        if not db.execute("SELECT 1 FROM totals WHERE attended < ?", now - 1):
            return 0
        with db.transaction():
            outage = db.execute("SELECT 1 FROM totals WHERE attended < ?", now - OUTAGE_SECONDS)
            graced = self._give_grace() if outage else 0
            lacking = msgspec.json.encode(list(stranded)).decode()
            db.execute("UPDATE totals SET attended = ?, stranded = ?", time(), lacking)
        return graced

    def join(self, lacking: Callable[[Needs], object], stranded: Collection[Needs]) -> int:
        """`attend`, at start-up. Matches that this server rescues from stranding get grace too."""
        db = self._db
        with db.transaction():
            if not db.shared:  # no other process can hold a bot's lease
                db.execute("UPDATE matches SET due = 0 WHERE due > 0 AND deadline IS NULL")
            ((text,),) = db.execute("SELECT stranded FROM totals")
            waiting = msgspec.json.decode(text, type=list[Needs])
            graced = sum(self._give_grace(needs) for needs in waiting if not lacking(needs))
        return graced + self.attend(stranded)

    def _give_grace(self, needs: Needs | None = None) -> int:
        """Leave each player at least the grace, or a whole turn if that is less."""
        now, grace = time(), float(self._grace)
        soonest = "? + CASE WHEN turn_seconds < ? THEN turn_seconds ELSE ? END"
        args = (now, grace, grace)
        # The test of `due` follows from that of `deadline`, and lets the index be used.
        short = f"due < ? AND deadline < {soonest}{' AND needs = ?' if needs else ''}"
        which = (now + grace + LEASE_SECONDS, *args, *([needs.text()] if needs else []))
        ((count,),) = self._db.execute(f"SELECT count(*) FROM matches WHERE {short}", *which)
        query = f"UPDATE matches SET deadline = {soonest}, due = {soonest} WHERE {short}"
        self._db.execute(query, *args, *args, *which)
        return int(count)

    def claim(self, stranded: Collection[Needs]) -> tuple[list[Record], float]:
        """Take on some matches that are due. Also gives when to ask again, at the latest."""
        db, now, skipped = self._db, time(), [needs.text() for needs in stranded]
        playable = f"AND needs NOT IN {placeholders(skipped)}" if skipped else ""
        query = f"SELECT due FROM matches WHERE due IS NOT NULL {playable} ORDER BY due LIMIT 1"
        ((soonest,),) = db.execute(query, *skipped) or [(float("inf"),)]
        if soonest > now:
            return [], soonest
        with db.transaction(alone=False):
            due = f"due <= ? {playable} ORDER BY due LIMIT {_CLAIMS} {db.skip_locked}"
            if records := select_matches(db, due, now, *skipped):
                numbers = [each.number for each in records]
                query = f"UPDATE matches SET due = ? WHERE number IN {placeholders(numbers)}"
                db.execute(query, now + LEASE_SECONDS, *numbers)
        return records, now if records else now + 0.05  # another process is claiming them

    def put_off(self, records: Iterable[Record], until: float) -> None:
        """Set when some matches fall due, if they are still in the same turn."""
        with self._db.transaction():
            for each in records:
                query = "UPDATE matches SET due = ? WHERE number = ? AND turn = ?"
                self._db.execute(query, until, each.number, each.turn)

    def needs(self) -> list[tuple[Needs, int, str]]:
        """What the open matches need, how many need each, and the id of one that does."""
        query = "SELECT needs, count(*), min(id) FROM matches WHERE active IS NOT NULL GROUP BY 1"
        rows = self._db.execute(query)
        return [(msgspec.json.decode(text, type=Needs), count, name) for text, count, name in rows]
