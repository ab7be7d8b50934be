"""The ladder: each built-in bot against the one below it, and each against itself.

Games come in pairs that share a seed, with the seats swapped. Run `python bench/ladder.py`.
"""

import argparse
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import pairwise
from math import sqrt

from defilade import Match, load_scenario
from defilade.bots import BUILTIN, bot_seed, play

LADDER = ("random", "greedy", "tactician", "search")
UPPER = LADDER[2:]
SYMMETRIC = ("crossroads", "warehouse", "island")
SCENARIOS = (*SYMMETRIC, "barrage", "castle", "dungeon")
# Games between equal bots. The slower the bot, the fewer.
MIRRORS = {"random": 400, "greedy": 400, "tactician": 200, "search": 100}


def scores(game: tuple[str, tuple[str, ...], int]) -> list[float]:
    """What each seat scores in one game: 1 for a win, and an equal share of a draw."""
    name, bots, seed = game
    scenario = load_scenario(name)
    match, seats = Match(scenario, seed), zip(scenario.sides, bots, strict=True)
    play(match, {side: BUILTIN[bot](bot_seed(seed, side)) for side, bot in seats})
    winner = match.result.winner
    return [1 / len(bots) if winner is None else float(side == winner) for side in scenario.sides]


def interval(score: float, games: int) -> str:
    """A score with Wilson's 95% interval, which stays sound at a clean sweep."""
    low, high = wilson(score, games)
    return f"{score:4.0%} ({low:.0%} to {high:.0%})"


def wilson(score: float, games: int) -> tuple[float, float]:
    spread = 1.96**2 / games
    half = sqrt(spread * (score * (1 - score) + spread / 4))
    return (score + spread / 2 - half) / (1 + spread), (score + spread / 2 + half) / (1 + spread)


def draw_share(results: list[list[float]]) -> float:
    return sum(max(result) < 1 for result in results) / len(results)


def rung(pool: Executor, name: str, lower: str, upper: str, seeds: int) -> bool:
    """The upper bot takes each seat in turn, and the lower one fills the rest."""
    seats = range(len(load_scenario(name).sides))
    places = [(seed, seat) for seed in range(seeds) for seat in seats]
    games = [
        (name, tuple(upper if each == seat else lower for each in seats), seed)
        for seed, seat in places
    ]
    results = list(pool.map(scores, games))
    score = sum(each[seat] for each, (_, seat) in zip(results, places, strict=True)) / len(games)
    par, draws, main = 1 / len(seats), draw_share(results), name == SCENARIOS[0]
    low, high = wilson(score, len(games))
    met = (low > par if main else high > par) and (upper not in UPPER or draws < 0.2)
    target = f"{'above' if main else 'not below'} {par:.0%}"
    print(
        f"{name:11}{upper + ' over ' + lower:23}{len(games):4} games  "
        f"{interval(score, len(games)):20}draws {draws:3.0%}  {target}: {verdict(met)}"
    )
    return met


def mirror(pool: Executor, name: str, bot: str, games: int) -> bool:
    """One bot in every seat. A sample too small to tell is called unclear, not met."""
    sides = load_scenario(name).sides
    schedule = [(name, (bot,) * len(sides), seed) for seed in range(games)]
    results = list(pool.map(scores, schedule, chunksize=4))
    seats = [sum(column) / games for column in zip(*results, strict=True)]
    draws, best = draw_share(results), max(seats)
    missed = wilson(best, games)[0] > 0.6 or (bot in UPPER and draws >= 0.2)
    shown = "  ".join(f"{s} {interval(x, games)}" for s, x in zip(sides, seats, strict=True))
    word = "unclear" if (best > 0.6 or games < 100) and not missed else verdict(not missed)
    print(f"{name:11}{bot:10}{games:4} games  {shown}  draws {draws:3.0%}  {word}")
    return not missed


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few games, too few to judge by")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    share = 10 if options.quick else 1
    met = []
    with ProcessPoolExecutor(options.workers) as pool:
        print("Rungs. Target: above par with 95% confidence on crossroads; draws under 20%.")
        for name in SCENARIOS[:1] if options.quick else SCENARIOS:
            seeds = (30 if name == SCENARIOS[0] else 10) // share
            met += [rung(pool, name, lower, upper, seeds) for lower, upper in pairwise(LADDER)]
        print("Seats between equal bots. Target: none above 60%; upper bots' draws under 20%.")
        for name in SYMMETRIC[:1] if options.quick else SYMMETRIC:
            met += [mirror(pool, name, bot, games // share) for bot, games in MIRRORS.items()]
    return 0 if options.quick or all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
