"""The files that a finished tournament leaves beside its database."""

import csv
from codecs import getwriter
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from defilade.arena.report.games import GameEntry
from defilade.arena.report.pages import Pages
from defilade.arena.statistics.results import Rating, Results
from defilade.arena.storage.folder import ResultsFolder
from defilade.escaping import csv_cell
from defilade.files import replacing, write_file

_SIDE_COLUMNS = ("game", "bot", "side", "won", "points", "hp", "seconds")


def export(store: ResultsFolder, results: Results, games: Sequence[GameEntry]) -> None:
    """Write the standings as JSON and CSV, the games as CSV, and a report with some `games`."""
    folder = store.path
    write_file(folder / "standings.json", msgspec.json.format(msgspec.json.encode(results)) + b"\n")
    standings = map(msgspec.structs.astuple, results.standings)
    _write_csv(folder / "standings.csv", Rating.__struct_fields__, standings)
    write_games(folder / "games.csv", store)
    sides = (side for row in store.games() for side in store.sides(row["game"]))
    cells = ([side[name] for name in _SIDE_COLUMNS] for side in sides)
    _write_csv(folder / "sides.csv", _SIDE_COLUMNS, cells)
    pages = Pages(results, {each.number: each.page("watch") for each in games}, public=False)
    pages.write_standings(folder / "report.html", store.tournament, {}, games)


def write_games(path: Path, store: ResultsFolder) -> None:
    """Write a row for each game, without its seed or log."""
    games = store.games()
    columns = [name for name, *_ in games.description if name not in ("seed", "log")]
    _write_csv(path, columns, ([row[name] for name in columns] for row in games))


def _write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as file:
        writer = csv.writer(getwriter("utf-8")(file))
        writer.writerow(headings)
        writer.writerows(map(csv_cell, row) for row in rows)
