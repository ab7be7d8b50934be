"""Backups and moves. A copy is of one moment, and it is whole or it is not there."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from defilade.server import storage
from defilade.server.storage.database import StoreError, placeholders
from defilade.server.storage.places import Place, is_url, shown
from defilade.server.storage.sqlite import FILE, SQLite, connect, explained, format_of, locked

_TABLES = ("matches", "entries", "seats", "feed")
_COUNTERS = ("matches", "feed")  # whose numbers are never given twice, even after a deletion


def backup(source: Place, folder: Place) -> int:
    """Copy a store, which may be in use, to a new data folder. Gives how many matches it has."""
    if is_url(folder):
        raise StoreError("a backup goes to a folder; `defilade migrate` fills a database")
    folder = Path(folder)
    with explained(folder):
        if any(folder.glob(f"{FILE}*")):
            raise StoreError(f"{folder} has matches already: give each backup a new folder")
        if not is_url(source):
            _require_matches(Path(source))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".part-", dir=folder) as part:
            (_download if is_url(source) else _copy_file)(source, Path(part))
            with closing(connect(Path(part, FILE))) as copy:
                ((count,),) = copy.execute("SELECT count(*) FROM matches").fetchall()
            os.replace(Path(part, FILE), folder / FILE)
    return int(count)


def migrate(folder: Place, url: Place) -> int:
    """Copy a stopped server's folder into an empty database. Gives how many matches it has."""
    if is_url(folder) or not is_url(url):
        raise StoreError("a migration is from a data folder to a postgresql:// URL")
    _require_matches(Path(folder))
    with ExitStack() as held:
        if os.access(folder, os.W_OK):  # a backup may be on a read-only disk
            with explained(Path(folder)):
                held.enter_context(locked(Path(folder)))
        # An older format is upgraded in a copy, so that the folder stays as it is.
        part = Path(held.enter_context(TemporaryDirectory()))
        _copy_file(folder, part)
        held.enter_context(closing(SQLite(part)))
        return _upload(held.enter_context(closing(connect(part / FILE))), url)


def _require_matches(folder: Path) -> None:
    if not (folder / FILE).is_file():
        raise StoreError(f"{folder} is not a data folder: it has no {FILE}")


def _copy_file(source: Place, part: Path) -> None:
    file = Path(source, FILE).resolve()
    # SQLite cannot make its log on a read-only disk. If there is no log, `immutable` loses nothing.
    sealed = not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists()
    address = f"{file.as_uri()}?{'immutable=1' if sealed else 'mode=rw'}"
    with ExitStack() as held:
        with explained(Path(source)):
            live = held.enter_context(closing(sqlite3.connect(address, timeout=1, uri=True)))
            if not format_of(live, Path(source)):
                raise StoreError(f"{file} is empty")
        live.backup(held.enter_context(closing(connect(part / FILE))))


@contextmanager
def _failing_as(url: Place, failure: type[Exception]) -> Iterator[None]:
    try:
        yield
    except failure as error:
        raise StoreError(f"{shown(url)} failed, and nothing was copied: {error}") from None


def _download(url: Place, part: Path) -> None:
    with (
        closing(storage.Postgres(url)) as source,
        _failing_as(url, source.failure),
        source.connect() as live,
        closing(SQLite(part)) as copy,
        live.transaction(),
        copy.transaction(),
    ):
        live.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        live.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # it holds no lock
        for table in _TABLES:
            with live.cursor("rows") as rows:  # on the server, so they come a few at a time
                for row in rows.execute(f"SELECT * FROM {table}", binary=True):
                    copy.execute(f"INSERT INTO {table} VALUES {placeholders(row)}", *row)
        copy.execute("UPDATE totals SET open = (SELECT count(active) FROM matches)")
        copy.execute("DELETE FROM sqlite_sequence")
        for table in _COUNTERS:
            ((last,),) = live.execute(f"SELECT last_value FROM {table}_number_seq").fetchall()
            copy.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", table, last)


def _upload(source: sqlite3.Connection, url: Place) -> int:
    with (
        closing(storage.Postgres(url)) as target,
        _failing_as(url, target.failure),
        target.connect() as live,
        live.transaction(),
    ):
        live.execute("SELECT FROM totals FOR UPDATE")
        if live.execute("SELECT 1 FROM matches UNION ALL SELECT 1 FROM feed LIMIT 1").fetchall():
            raise StoreError(f"{shown(url)} has been used already: give an empty database")
        for table in _TABLES:
            with live.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in source.execute(f"SELECT * FROM {table}"):
                    copy.write_row(row)
        live.execute("UPDATE totals SET open = (SELECT count(active) FROM matches), attended = 0")
        for table, last in source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
            live.execute("SELECT setval(%s, %s)", (f"{table}_number_seq", last))
        return int(live.execute("SELECT count(*) FROM matches").fetchall()[0][0])
