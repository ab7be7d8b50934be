"""Records as rows of the tables, and back."""

from typing import Any

import msgspec

from defilade.server.storage.database import Database, placeholders
from defilade.server.storage.records import MatchEntry, Progress, Record, Terms

pack = msgspec.msgpack.Encoder().encode
_TERMS, _PROGRESS = msgspec.msgpack.Decoder(Terms), msgspec.msgpack.Decoder(Progress)
_NO_RECEIPT = (None,) * 4


def select_matches(db: Database, condition: str, *args: Any) -> list[Record]:
    """The matches that meet a condition."""
    query = "SELECT number, id, terms, version, turn, progress, deadline FROM matches WHERE "
    return [
        Record(number, name, _TERMS.decode(terms), version, turn, _PROGRESS.decode(now), deadline)
        for number, name, terms, version, turn, now, deadline in db.execute(
            query + condition, *args
        )
    ]


def insert_match(db: Database, record: Record, due: float | None) -> Record:
    """Add a match, without its entries. It is given a number if its own is 0."""
    terms, active = record.terms, record.progress.active or None
    row: dict[str, Any] = {"number": record.number} if record.number else {}
    row |= {"id": record.id, "terms": pack(terms), "needs": terms.needs.text()}
    row |= {"turn_seconds": terms.turn_seconds, "version": record.version, "turn": record.turn}
    row |= {"progress": pack(record.progress), "active": active}
    row |= {"deadline": record.deadline, "due": due}
    db.execute(
        f"INSERT INTO matches ({','.join(row)}) VALUES {placeholders([*row])}", *row.values()
    )
    ((number,),) = db.execute("SELECT number FROM matches WHERE id = ?", record.id)
    for side, player in terms.players.items():
        db.execute("INSERT INTO seats VALUES (?, ?, ?)", player, number, side)
    if active is not None:
        db.execute("UPDATE totals SET open = open + 1")
    return record._replace(number=number)


def row_of(entry: MatchEntry) -> tuple[Any, ...]:
    """An entry as a row of `appends`."""
    record = entry.record
    stored = (record.number, record.version, entry.replay, entry.command)
    after = (record.turn, pack(record.progress), record.progress.active, record.deadline)
    return (*stored, *(entry.receipt or _NO_RECEIPT), *after, entry.due, entry.news)
