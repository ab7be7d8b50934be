"""Tournaments between bots, and the statistics that say which is better."""

from typing import TYPE_CHECKING

from defilade.arena.pairs import Elo, elo, sprt_llr
from defilade.lazy import on_first_use

if TYPE_CHECKING:
    from defilade.arena.checkup import Checkup, check_bot
    from defilade.arena.loading import load_tournament
    from defilade.arena.results import Results, read_results
    from defilade.arena.runner import rematch, run_tournament
    from defilade.arena.tournament import Tournament, TournamentError

__all__ = [
    "Checkup",
    "Elo",
    "Results",
    "Tournament",
    "TournamentError",
    "check_bot",
    "elo",
    "load_tournament",
    "read_results",
    "rematch",
    "run_tournament",
    "sprt_llr",
]

# These load on first use, so that the statistics, and each worker, need none of the rest.
_HOMES = {
    "Checkup": "checkup",
    "Results": "results",
    "Tournament": "tournament",
    "TournamentError": "tournament",
    "check_bot": "checkup",
    "load_tournament": "loading",
    "read_results": "results",
    "rematch": "runner",
    "run_tournament": "runner",
}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = on_first_use(__name__, _HOMES)
