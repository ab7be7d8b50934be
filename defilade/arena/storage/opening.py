"""Opening a tournament's folder: its lock, its format, and whether a run may add to it."""

import json
import os
import secrets
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from defilade.arena.schedule.pairing import caught_up
from defilade.arena.schedule.sources import is_edited
from defilade.arena.schedule.tournament import Tournament, TournamentError
from defilade.arena.storage.folder import APPLICATION, FORMAT, ResultsFolder
from defilade.rules.ruleset import RULES_VERSION

DATABASE = "results.sqlite"
OUTPUTS = (
    "replays", "watch", "report.html", "standings.json", "standings.csv", "games.csv", "sides.csv"
)  # fmt: skip


@contextmanager
def reading(folder: Path) -> Iterator[ResultsFolder]:
    """The results that a folder holds. A run may be adding to them. Nothing is written."""
    with ExitStack() as stack:
        path = _database(folder)
        if not os.access(folder, os.W_OK) and _has_log(path):
            # SQLite cannot read such a file without making another beside it.
            copies = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for each in filter(Path.exists, (path, folder / f"{DATABASE}-wal")):
                shutil.copyfile(each, copies / each.name)
            path = copies / DATABASE
        db = stack.enter_context(_connected(path))
        db.execute("BEGIN")  # so that all that is read is of one moment
        yield ResultsFolder(folder, db, _required(db, folder))


@contextmanager
def amending(folder: Path) -> Iterator[ResultsFolder]:
    """The tournament that a folder holds, for one run to change and add to."""
    _database(folder)
    with _locked(folder) as db:
        yield ResultsFolder(folder, db, _required(db, folder))


@contextmanager
def writing(folder: Path, tournament: Tournament) -> Iterator[ResultsFolder]:
    """A folder for one run to add to. It is new to tournaments, or holds the start of this one."""
    if folder.exists() and not folder.is_dir():
        raise TournamentError(f"{folder} is a file, and results need a folder")
    if not (folder / DATABASE).exists():
        for name in OUTPUTS:
            if (folder / name).exists():
                raise TournamentError(f"{folder / name} would be overwritten: use another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder) as db:
        stored = _stored(db, folder)
        if stored and db.execute("SELECT 1 FROM games").fetchone():
            tournament = continued(folder, stored, tournament)
        elif tournament.seed is None:
            tournament = replace(tournament, seed=stored.seed if stored else secrets.randbits(128))
        store = ResultsFolder(folder, db, tournament)
        store.save(tournament)
        yield store


def is_read_only(folder: Path) -> bool:
    """Whether a folder holds a tournament that cannot be added to."""
    path = folder / DATABASE
    return path.is_file() and not (os.access(folder, os.W_OK) and os.access(path, os.W_OK))


def _database(folder: Path) -> Path:
    if not (folder / DATABASE).is_file():
        raise TournamentError(f"{folder} holds no tournament: it has no {DATABASE}")
    return folder / DATABASE


def _has_log(path: Path) -> bool:
    """Whether a database is in write-ahead mode, which byte 18 of its header says."""
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\2"


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.Error as error:
        raise TournamentError(f"cannot use {path}: {error}") from None


@contextmanager
def _locked(folder: Path) -> Iterator[sqlite3.Connection]:
    if is_read_only(folder):
        raise TournamentError(f"{folder} is read-only, so no games can be added to it")
    with _connected(folder / ".lock") as lock:
        _lock(lock, folder)
        with _connected(folder / DATABASE) as db:
            _stored(db, folder)  # refuses another program's file, before anything is written
            # A commit then survives any death of the process, without waiting for the disk.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            yield db


def _lock(db: sqlite3.Connection, folder: Path) -> None:
    """SQLite's lock works on every system, and goes when its process does."""
    try:
        db.executescript("PRAGMA busy_timeout = 500; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise TournamentError(f"another run is using {folder}") from None


def _stored(db: sqlite3.Connection, folder: Path) -> Tournament | None:
    db.execute("PRAGMA cache_size = -256")  # rows are appended, or read straight through
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    path = folder / DATABASE
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise TournamentError(f"{path} is not a tournament's file: use another folder")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise TournamentError(f"{path} has format {version}; this Defilade reads up to {FORMAT}")
    try:
        (settings,) = db.execute("SELECT settings FROM tournament").fetchone()
        return msgspec.json.decode(settings, type=Tournament)
    except (TypeError, msgspec.MsgspecError) as error:
        raise TournamentError(f"the settings in {path} are damaged: {error}") from None


def _required(db: sqlite3.Connection, folder: Path) -> Tournament:
    if (stored := _stored(db, folder)) is None:
        raise TournamentError(f"{folder} holds no tournament: its {DATABASE} is empty")
    return stored


def continued(folder: Path, stored: Tournament, given: Tournament) -> Tournament:
    """The stored tournament, lengthened if more games are asked for, which moves no earlier one."""
    if given.games <= stored.games:  # one that is over can be reported on under any rules
        given = replace(given, rules_version=stored.rules_version)
    longer = replace(stored, games=max(stored.games, given.games))
    before, after = longer.terms(), given.terms()
    after["seed"] = before["seed"] if given.seed is None else given.seed
    if stored.rules_version != RULES_VERSION and _venues(stored) == _venues(given):
        # It will only be reported on, and the built-in scenarios and the generator have moved on.
        after["scenarios"] = before["scenarios"]
    if len(stored.active) < len(stored.bots) and sorted(before["bots"]) == sorted(after["bots"]):
        after["bots"] = before["bots"]  # a replaced entrant has moved to the end
    if changed := [key for key in before if before[key] != after[key]]:
        changes = [_change(stored, key, before[key], after[key]) for key in changed]
        raise TournamentError(
            f"{folder} holds a tournament with other settings, and results cannot be mixed. "
            "Use another folder, or the same settings.\n  " + "\n  ".join(changes)
        )
    now = {each.name: each for each in given.bots if not each.retired}
    entered = [stored.bots[place] for place in stored.active]
    if edited := [each.name for each in entered if is_edited(each, now[each.name])]:
        raise TournamentError(
            f"the files of {', '.join(edited)} have changed since the games in {folder} were "
            f"played. `defilade league {folder}` plays those games again, or use another folder"
        )
    bots = tuple(
        each if each.retired or each.fingerprint else now[each.name] for each in stored.bots
    )
    places = {key: getattr(given, key) for key in ("home", "rules_home", "file")}
    return caught_up(stored, replace(longer, bots=bots, **places))


def _venues(tournament: Tournament) -> list[str]:
    return [each.name for each in tournament.scenarios]


def _change(stored: Tournament, key: str, was: object, now: object) -> str:
    if key == "scenarios":
        names = ", ".join(_venues(stored))
        return f"scenarios: they were {names}, and one has been changed, added or removed"
    was, now = (json.dumps(value, ensure_ascii=False) for value in (was, now))
    advice = {"games": ", and it can only grow", "bots": "; `defilade league` changes entrants"}
    return f"{key}: was {was}, now {now}{advice.get(key, '')}"
