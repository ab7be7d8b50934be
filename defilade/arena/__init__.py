"""Tournaments between bots, and the statistics that say which is better."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from defilade.arena.pairs import Elo, elo, sprt_llr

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

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
