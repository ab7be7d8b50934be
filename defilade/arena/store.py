"""A tournament's folder: the SQLite file of results, and the replays."""

import json
import os
import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from defilade.arena.game import Outcome
from defilade.arena.tournament import Tournament, TournamentError

FORMAT = 1
DATABASE = "results.sqlite"
OUTPUTS = ("replays", "watch", "report.html", "standings.json", "standings.csv", "games.csv")

_APPLICATION = int.from_bytes(b"DFLT")
_REPLAY = re.compile(r"game-([0-9]{6,15})\.dfr")
_GAMES = """CREATE TABLE games (
    game INTEGER PRIMARY KEY, pair INTEGER NOT NULL, scenario TEXT NOT NULL,
    first TEXT NOT NULL, second TEXT NOT NULL, seed TEXT NOT NULL,
    score REAL NOT NULL, winner TEXT, reason TEXT NOT NULL,
    rounds INTEGER NOT NULL, orders INTEGER NOT NULL, digest TEXT NOT NULL,
    forfeiter TEXT, fault TEXT, fault_reason TEXT, log TEXT, replay TEXT
)"""


class Store:
    """The results in one folder. `reading` and `writing` open one."""

    def __init__(self, folder: Path, db: sqlite3.Connection, tournament: Tournament) -> None:
        self.folder, self._db, self.tournament = folder, db, tournament

    def add(self, outcome: Outcome) -> None:
        """Store a game. Its row goes last, so a game that has one also has its replay."""
        number, fault, replay = outcome.number, outcome.fault, None
        if outcome.replay is not None:
            replay = f"replays/game-{number:06}.dfr"
            (self.folder / "replays").mkdir(exist_ok=True)
            # A Path would intern each name, and so grow the interpreter's table of them.
            with open(os.path.join(self.folder, replay), "wb") as file:
                file.write(outcome.replay)
        fixture, game = self.tournament.fixture(number), self.tournament.game(number)
        names = [self.tournament.bots[seat].name for seat in fixture.seats]
        row = (
            *(number, fixture.pair, game.venue.name, *names, str(int.from_bytes(game.seed))),
            *(
                (0.5, None)
                if outcome.winner is None
                else (1 - outcome.winner, names[outcome.winner])
            ),
            *(outcome.reason, outcome.rounds, sum(outcome.orders), outcome.digest),
            *((names[fault.seat], fault.kind, fault.reason, fault.log) if fault else [None] * 4),
            replay,
        )
        self._db.execute(f"INSERT INTO games VALUES ({', '.join('?' * len(row))})", row)

    def count(self) -> int:
        """How many games are stored."""
        return int(self._db.execute("SELECT count(*) FROM games").fetchone()[0])

    def game(self, number: int) -> sqlite3.Row | None:
        """One game's row."""
        row: sqlite3.Row | None = self._db.execute(
            "SELECT * FROM games WHERE game = ?", (number,)
        ).fetchone()
        return row

    def games(self, forfeited: bool = False) -> sqlite3.Cursor:
        """The rows of all games, or of the forfeits, in the order of the schedule."""
        only = "WHERE fault IS NOT NULL" if forfeited else ""
        return self._db.execute(f"SELECT * FROM games {only} ORDER BY game")

    def missing(self) -> Iterator[int]:
        """The numbers of the games that have no row yet."""
        numbers = range(1, self.tournament.total + 1)
        return (number for number in numbers if self.game(number) is None)

    def keep_first(self, count: int) -> None:
        """Drop the games that a sequential test did not need."""
        self._db.execute("DELETE FROM games WHERE game > ?", (count,))

    def tidy(self) -> None:
        """Remove the replays that no row names: those of dropped games, and of a killed run."""
        if not (self.folder / "replays").is_dir():
            return
        with os.scandir(self.folder / "replays") as entries:  # a glob would list them all at once
            for entry in entries:
                found = _REPLAY.fullmatch(entry.name)
                if found and not ((row := self.game(int(found[1]))) and row["replay"]):
                    os.unlink(entry)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """The results that a folder holds. A run may be adding to them."""
    if not (folder / DATABASE).is_file():
        raise TournamentError(f"{folder} holds no tournament: it has no {DATABASE}")
    with _connected(folder / DATABASE) as db:
        if (stored := _stored(db, folder)) is None:
            raise TournamentError(f"{folder} holds no tournament: its {DATABASE} is empty")
        yield Store(folder, db, stored)


@contextmanager
def writing(folder: Path, tournament: Tournament) -> Iterator[Store]:
    """A folder for one run to add to. It must be new to tournaments, or hold this same one."""
    if folder.exists() and not folder.is_dir():
        raise TournamentError(f"{folder} is a file, and results need a folder")
    if not (folder / DATABASE).exists():
        for name in OUTPUTS:
            if (folder / name).exists():
                raise TournamentError(f"{folder / name} would be overwritten: use another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        _lock(stack.enter_context(_connected(folder / ".lock")), folder)
        db = stack.enter_context(_connected(folder / DATABASE))
        stored = _stored(db, folder)
        # A commit then survives any death of the process, without waiting for the disk.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if tournament.seed is None:
            tournament = replace(tournament, seed=stored.seed if stored else secrets.randbits(128))
        if stored and db.execute("SELECT 1 FROM games").fetchone():
            _check_same(folder, stored, tournament)
            tournament = replace(stored, home=tournament.home)
        _save(db, tournament, new=stored is None)
        yield Store(folder, db, tournament)


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.Error as error:
        raise TournamentError(f"cannot use {path}: {error}") from None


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
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise TournamentError(f"{path} is not a tournament's file: use another folder")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise TournamentError(f"{path} has format {version}, and this Defilade reads {FORMAT}")
    try:
        (settings,) = db.execute("SELECT settings FROM tournament").fetchone()
        return msgspec.json.decode(settings, type=Tournament)
    except (TypeError, msgspec.MsgspecError) as error:
        raise TournamentError(f"the settings in {path} are damaged: {error}") from None


def _save(db: sqlite3.Connection, tournament: Tournament, new: bool) -> None:
    setup = (
        f"PRAGMA application_id = {_APPLICATION}",
        f"PRAGMA user_version = {FORMAT}",
        "CREATE TABLE tournament (settings TEXT NOT NULL)",
        _GAMES,
    )
    for statement in chain(["BEGIN"], setup if new else ["DELETE FROM tournament"]):
        db.execute(statement)
    db.execute("INSERT INTO tournament VALUES (?)", (msgspec.json.encode(tournament).decode(),))
    db.execute("COMMIT")


def _check_same(folder: Path, stored: Tournament, given: Tournament) -> None:
    def change(key: str, was: Any, now: Any) -> str:
        if key == "scenarios":
            names = ", ".join(each.name for each in stored.scenarios)
            return f"scenarios: they were {names}, and one has been changed, added or removed"
        return f"{key}: was {json.dumps(was)}, now {json.dumps(now)}"

    before, after = stored.terms(), given.terms()
    if changes := [
        change(key, was, after[key]) for key, was in before.items() if was != after[key]
    ]:
        raise TournamentError(
            f"{folder} holds a tournament with other settings, and results cannot be mixed. "
            "Use another folder, or the same settings.\n  " + "\n  ".join(changes)
        )
