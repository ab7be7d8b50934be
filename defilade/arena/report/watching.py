"""The few pages to watch that go with every report."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

from defilade.arena.report.games import GameEntry, can_show, watch_page, write_page
from defilade.arena.storage.folder import ResultsFolder

WATCHED = 4  # games, and as many forfeits, that get a page: one costs more than playing the game


class WatchPages:
    """The first games' pages are made on a thread, while this process waits for the rest."""

    def __init__(self, store: ResultsFolder) -> None:
        self._store, self._thread = store, ThreadPoolExecutor(1, "defilade-pages")
        self._begun: dict[int, tuple[GameEntry, Future[str | None]]] = {}

    def close(self) -> None:
        """Drop the pages that have not been begun."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _can_show(self) -> bool:
        return can_show(self._store.tournament.setting)

    def begin(self, number: int) -> None:
        """Begin a stored game's page, if it can have one."""
        store, row = self._store, self._store.game(number)
        if number not in self._begun and row and row["replay"] and self._can_show:
            game = GameEntry(store, row)
            job = store.path / game.replay, game.title, store.tournament.setting
            self._begun[number] = game, self._thread.submit(watch_page, *job)

    def write(self) -> list[GameEntry]:
        """Write the pages of the first games and the first forfeits. Gives those games."""
        rows = [row for it in (False, True) for row in self._store.games(it).fetchmany(WATCHED)]
        numbers = sorted({row["game"] for row in rows})
        for number in numbers:
            self.begin(number)
        made = [self._begun[number] for number in numbers if number in self._begun]
        folder = self._store.path
        return [it for it, text in made if write_page(folder / it.page("watch"), text.result())]
