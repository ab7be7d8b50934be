"""Running a tournament: the games that its folder lacks, and then its reports."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from defilade.arena.report.exports import export
from defilade.arena.report.watching import WATCHED, WatchPages
from defilade.arena.running.cluster import Cluster
from defilade.arena.running.game import play_game
from defilade.arena.running.local import LocalWorkers, worker_count
from defilade.arena.schedule.pairing import next_round
from defilade.arena.schedule.sources import fingerprinted, located
from defilade.arena.schedule.tournament import Tournament, TournamentError
from defilade.arena.statistics.results import Results, results_of, strengths_in
from defilade.arena.statistics.sequential import SequentialTest, SprtState
from defilade.arena.storage.folder import ResultsFolder
from defilade.arena.storage.opening import continued, is_read_only, reading, writing
from defilade.arena.storage.outcome import Outcome
from defilade.bots.hosting.sandbox import require_sandbox
from defilade.compiled import warn_if_interpreted
from defilade.escaping import one_line
from defilade.rules.ruleset import RULES_VERSION

Progress = Callable[[int, int, SprtState | None], None]
Executor = LocalWorkers | Cluster

_LOG = logging.getLogger("defilade.arena")


class Rematch(Struct, frozen=True):
    """A game played again. `same` says if it ended as the stored one did: None if there is none."""

    scenario: str
    bots: tuple[str, ...]
    seed: int
    outcome: Outcome
    same: bool | None


def run_tournament(
    tournament: Tournament,
    folder: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Play the games that `folder` does not hold yet, write the reports, and give the results.

    They are played by `workers` processes, one for each core by default, or on the Dask cluster
    at `scheduler`. `progress` is called with the games stored, the games scheduled and the state of
    any sequential test: at the start, and after each game.
    """
    path = Path(folder)
    tournament = fingerprinted(located(tournament, path), path)
    if is_read_only(path):
        with reading(path) as store:
            results, wanted = results_of(store), continued(path, store.tournament, tournament)
            if results.games >= wanted.total or (results.sprt and results.sprt.accepted):
                return results
    with connected(workers, scheduler) as executor:
        check_entrants(executor, tournament)
        with writing(path, tournament) as store:
            return complete(store, executor, progress)


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Executor]:
    """This machine's workers, or a cluster's."""
    size = worker_count(workers)
    if scheduler is None:
        warn_if_interpreted()
    with closing(LocalWorkers(size) if scheduler is None else Cluster(scheduler)) as executor:
        yield executor


def check_entrants(executor: Executor, tournament: Tournament) -> None:
    """Raise BotError for a bot that cannot be run, and warn of one that will only forfeit."""
    for name, fault in executor.find_bots(tournament).items():
        _LOG.warning(one_line(f"warning: {name} fails as it starts, and will forfeit: it {fault}"))


def check_rules(store: ResultsFolder) -> None:
    """Refuse to add games to a folder from another version of the rules."""
    if (version := store.tournament.rules_version) != RULES_VERSION:
        raise TournamentError(
            f"{store.path} was begun under version {version} of the rules, and this "
            f"Defilade has version {RULES_VERSION}. Results cannot be mixed: use a new folder"
        )


def complete(store: ResultsFolder, executor: Executor, progress: Progress | None) -> Results:
    """Play all that a folder lacks, round by round if it is Swiss, and write its reports."""
    if store.tournament.sandbox:
        store.save(located(store.tournament, store.path))  # to hide retired entrants' files too
    with closing(WatchPages(store)) as pages:
        while True:
            _play_missing(store, executor, pages, progress or (lambda *_: None))
            if not (longer := next_round(store.tournament, lambda: strengths_in(store))):
                break
            store.save(longer)
        store.tidy()
        results = results_of(store)
        export(store, results, pages.write())
    return results


def _play_missing(
    store: ResultsFolder, executor: Executor, pages: WatchPages, progress: Progress
) -> None:
    tournament = store.tournament
    test = SequentialTest(store, tournament.sprt) if tournament.sprt else None
    if not tournament.total or (test and test.decided()):
        return
    if (stored := store.count()) < tournament.total:
        check_rules(store)
    progress(stored, tournament.total, test.state if test else None)
    with closing(executor.play(map(tournament.game, store.missing()))) as outcomes:
        for count, outcome in enumerate(outcomes, stored + 1):
            store.add(outcome)
            if outcome.number <= WATCHED:
                pages.begin(outcome.number)
            if test and test.decided():
                return
            progress(count, tournament.total, test.state if test else None)


def rematch(folder: str | os.PathLike[str], game: int) -> Rematch:
    """Play one game of the tournament in a folder again, with its replay. Nothing is stored."""
    with reading(Path(folder)) as store:
        tournament = located(store.tournament, store.path)
        if not 1 <= game <= tournament.last:
            raise TournamentError(f"there is no game {game}: they run from 1 to {tournament.last}")
        row = store.game(game)
    again = replace(tournament.game(game), replays="all")
    if retired := [each.name for each in again.bots if each.retired]:
        raise TournamentError(f"game {game} is of {retired[0]}, which was replaced or retired")
    if tournament.rules_version != RULES_VERSION:
        _LOG.warning(
            f"warning: it was played under version {tournament.rules_version} of the rules, "
            f"and may go otherwise under version {RULES_VERSION}"
        )
    if tournament.sandbox:
        require_sandbox(tournament.sandbox)
    outcome = play_game(again)
    return Rematch(
        again.venue.name,
        tuple(each.name for each in again.bots),
        int.from_bytes(again.seed),
        outcome,
        None if row is None else row["digest"] == outcome.digest,
    )
