"""Playing games on a Dask cluster. Scenarios go out, and replays come back, with each task."""

from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

import msgspec

from defilade.arena.running.entrants import find_bots
from defilade.arena.running.worker import outcome_of, work
from defilade.arena.schedule.tournament import Game, Tournament, TournamentError
from defilade.arena.storage.outcome import Outcome
from defilade.bots import BotError
from defilade.extras import imported

_CONNECT_TIME = 10
_RECOUNT = 50  # games between looks at how large the cluster has become


class Cluster:
    """A connection to a scheduler. Dask itself gives a dead worker's games to another."""

    def __init__(self, address: str) -> None:
        self._dask = imported("cluster", "distributed")
        try:
            # A Client that is given a malformed address takes long to give up, and is noisy.
            self._dask.comm.resolve_address(address)
            self._client = self._dask.Client(address, timeout=_CONNECT_TIME, set_as_default=False)
        except (OSError, ValueError) as error:
            raise TournamentError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def close(self) -> None:
        """Disconnect. The cluster goes on running."""
        self._client.close()

    def find_bots(self, tournament: Tournament) -> dict[str, str]:
        """Raise BotError for a bot that any worker lacks, or that starts on only some of them.

        Gives the faults of those that start on none, by name.
        """
        job = find_bots, [tournament.bots[place] for place in tournament.active], tournament.setting
        self._client.wait_for_workers(1)
        # A worker that is lost meanwhile must not leave its check waiting for ever.
        checks = {
            worker: self._submit(*job, workers=[worker], allow_other_workers=True)
            for worker in self._client.nthreads()
        }
        found = {}
        for worker, check in checks.items():
            try:
                found[worker] = self._result(check)
            except BotError as error:
                raise BotError(f"on a worker of the cluster: {error} ({worker})") from None
            except TournamentError:
                raise
            except ValueError as error:
                raise TournamentError(f"on a worker of the cluster: {error} ({worker})") from None
        for worker, failing in found.items():
            for name, fault in failing.items():
                if not all(name in each for each in found.values()):
                    raise BotError(f"{name} starts on some workers, but on {worker} it {fault}")
        return dict(next(iter(found.values()), {}))

    def play(self, games: Iterator[Game]) -> Generator[Outcome, None, None]:
        """The games' outcomes, as they finish. Only a few are on the cluster at a time."""
        running = self._dask.as_completed(loop=self._client.loop)
        finished = window = 0
        while True:
            if finished % _RECOUNT == 0:
                window = 3 * max(2, sum(self._client.nthreads().values()))
            for game in islice(games, max(0, window - running.count())):
                running.add(self._submit(work, msgspec.msgpack.encode(game)))
            if running.is_empty():
                return
            finished += 1
            yield outcome_of(self._result(next(running)))

    def _submit(self, function: Any, *args: Any, **where: Any) -> Any:
        return self._client.submit(function, *args, pure=False, **where)

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except (CancelledError, RuntimeError, ImportError, self._dask.KilledWorker) as error:
            raise TournamentError(
                f"the cluster failed ({error}). Check that every worker has this version of "
                "Defilade, and run again to go on"
            ) from None
