"""A static site for a tournament: the standings, a page for each bot, and one for each game."""

import os
import re
from collections.abc import Collection
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path

import msgspec

import defilade
from defilade.arena.report.exports import write_games
from defilade.arena.report.games import GameEntry, can_show, watch_page, write_page
from defilade.arena.report.pages import Pages
from defilade.arena.running.local import worker_count
from defilade.arena.schedule.tournament import Setting, TournamentError
from defilade.arena.statistics.results import results_of
from defilade.arena.storage.folder import ResultsFolder
from defilade.arena.storage.opening import reading
from defilade.bots.hosting.pool import Pool
from defilade.files import write_file

# It marks a folder as a site, and says what each game's page was made from.
_MANIFEST = ".defilade-site.json"


class Site(msgspec.Struct, frozen=True):
    """A site's first page, and how many bots, games and games to watch it has."""

    index: str
    bots: int
    games: int
    watchable: int


def build_site(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    public: bool = False,
    watch: int | None = None,
    workers: int | None = None,
) -> Site:
    """Build or update the site of a tournament's folder, in `out` or else in its `site`.

    A `public` one has no seed and no logs. Every game with a replay can be watched, or only the
    first `watch` of each bot.
    """
    site, size = Path(folder, "site") if out is None else Path(out), worker_count(workers)
    with reading(Path(folder)) as store:
        results, made = results_of(store), _claim(site)
        watchable = _write_watch_pages(store, site, made, watch, size)
        files = {each.bot: _file_name(each.bot) for each in results.standings}
        pages = Pages(results, watchable, public)
        for rank, (name, file) in enumerate(files.items(), 1):
            games = (GameEntry(store, row) for row in store.games(bot=name))
            pages.write_bot(site / "bots" / file, rank, files, games)
        _remove_others(site / "bots", files.values())
        write_games(site / "games.csv", store)
        links = {name: f"bots/{file}" for name, file in files.items()}
        pages.write_standings(site / "index.html", store.tournament, links)
    return Site(str(site / "index.html"), len(files), results.games, len(watchable))


def _claim(site: Path) -> dict[str, str]:
    """Prepare a site's folder, unless that would overwrite other files. Gives its manifest."""
    if not (site / _MANIFEST).exists():
        for name in ("index.html", "games.csv", "bots", "games"):
            if (site / name).exists():
                raise TournamentError(f"{site / name} would be overwritten: use another folder")
        site.mkdir(parents=True, exist_ok=True)
        write_file(site / _MANIFEST, "{}")
    (site / "bots").mkdir(exist_ok=True)
    with suppress(msgspec.MsgspecError):
        return msgspec.json.decode((site / _MANIFEST).read_bytes(), type=dict[str, str])
    return {}


def _file_name(bot: str) -> str:
    """A name that is safe on any disk and in an address, and that no other bot has."""
    plain = "-".join(re.findall("[a-z0-9]+", bot.lower()))[:40]
    return f"{plain or 'bot'}-{blake2b(bot.encode(), digest_size=4).hexdigest()}.html"


def _write_watch_pages(
    store: ResultsFolder, site: Path, made: dict[str, str], most: int | None, workers: int
) -> dict[int, str]:
    """Write the games' pages that are missing or out of date. Gives the paths of all, by number."""
    setting, watchable, sources, jobs = store.tournament.setting, {}, {}, {}
    shown = dict.fromkeys((each.name for each in store.tournament.bots), 0)
    with closing(Pool(workers)) as pool:
        for row in store.games() if can_show(setting) else ():
            least = min(shown[row["first"]], shown[row["second"]])
            if not row["replay"] or (most is not None and least >= most):
                continue
            shown.update((bot, shown[bot] + 1) for bot in (row["first"], row["second"]))
            game = GameEntry(store, row)
            page = watchable[game.number] = game.page("games")
            sources[page] = f"{defilade.__version__} {game.digest} {game.title}"
            if made.get(page) != sources[page] or not (site / page).exists():
                paths = store.path.absolute() / game.replay, site.absolute() / page
                jobs[game.number] = pool.submit(_page_or_error, *paths, game.title, setting)
        for number, job in jobs.items():
            if isinstance(written := job.result(), OSError):
                raise written
            if not written:
                del sources[watchable.pop(number)]
    _remove_others(site / "games", {os.path.basename(page) for page in sources})
    write_file(site / _MANIFEST, msgspec.json.encode(sources))
    return watchable


def _page_or_error(replay: Path, page: Path, title: str, setting: Setting) -> bool | OSError:
    """Returns an OSError, which the pool would turn into a RuntimeError if it were raised."""
    try:
        return write_page(page, watch_page(replay, title, setting))
    except OSError as error:
        return error


def _remove_others(folder: Path, kept: Collection[str]) -> None:
    """Remove the pages of retired bots and their games, which may hold logs."""
    for page in folder.glob("*-*.html"):
        if page.name not in kept and re.fullmatch(r"game-\d+|.+-[0-9a-f]{8}", page.stem):
            page.unlink()
