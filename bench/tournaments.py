"""What the tournament runner costs, how it scales, and whether its memory stays flat.

    python bench/tournaments.py [--quick]

Start-up, storing and reports are all in the runner's times, so a quick run flatters bare matches.
"""

import io
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from defilade import Match, load_scenario, replays
from defilade.arena import load_tournament, run_tournament
from defilade.bots import GreedyBot, bot_seed, play

SCENARIO = "crossroads"
# Memory is about the number of games, so these are as short as games can be.
TINY = """rounds = 1
units = [{ id = "r", side = "red", at = [0, 0] }, { id = "b", side = "blue", at = [2, 0] }]
map = { rows = "..." }
"""


def greedy_cup(games, keep, scenario=SCENARIO):
    bots = ["greedy", "greedy"]
    return load_tournament(bots=bots, scenarios=scenario, games=games, seed=1, replays=keep)


def timed(work, *args):
    """The seconds that some work takes: on the clock, and of processors, children included."""
    began, used = time.perf_counter(), sum(os.times()[:4])
    work(*args)
    return time.perf_counter() - began, sum(os.times()[:4]) - used


def bare(cup):
    """The tournament's very games, in a plain loop."""
    scenario = load_scenario(SCENARIO)
    for number in range(1, cup.total + 1):
        match = Match(scenario, int.from_bytes(cup.game(number).seed))
        with replays.record(match, io.BytesIO()) if cup.replays == "all" else nullcontext():
            play(match, {side: GreedyBot(bot_seed(match.seed, side)) for side in match.sides})


def run(cup, workers):
    with tempfile.TemporaryDirectory() as folder:
        run_tournament(cup, folder, workers=workers)


def peak_after(games):
    """In a process of its own: the coordinator's greatest size, in kB."""
    with tempfile.TemporaryDirectory() as folder:
        (tiny := Path(folder, "tiny.toml")).write_text(TINY)
        run_tournament(greedy_cup(games, "all", str(tiny)), folder, workers=2)
        # This is read now, as removing the folder lists all of its files.
        if sys.platform == "linux":  # where getrusage would count the parent's peak too
            return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def speed(seconds):
    probe = greedy_cup(20, "none")
    games = 2 * max(10, round(seconds * probe.total / timed(bare, probe)[1] / 2))
    print(f"{games} games of {SCENARIO}, greedy against greedy")
    cup = greedy_cup(games, "none")
    alone, one, two = timed(bare, cup), timed(run, cup, 1), timed(run, cup, 2)
    cup = greedy_cup(games, "all")
    recorded, kept, kept_by_two = timed(bare, cup), timed(run, cup, 1), timed(run, cup, 2)
    print(f"  bare matches: {games / alone[0]:.0f} a second")
    for name, runner, peer, target in (
        ("runner over bare matches", one, alone, "; target under 10%"),
        ("keeping replays, over bare recorded matches", kept, recorded, ""),
        ("keeping replays, over bare matches", kept, alone, ""),
    ):
        wall, cpu = (ours / theirs - 1 for ours, theirs in zip(runner, peer, strict=True))
        print(f"  {name}: {wall:+.1%} (processor time {cpu:+.1%}){target}")
    print(f"  two workers over one: {one[0] / two[0]:.2f} times; target at least 1.8")
    print(f"  two workers over one, keeping replays: {kept[0] / kept_by_two[0]:.2f} times")


def memory(few, many):
    before, after = (
        int(subprocess.check_output([sys.executable, __file__, "--peak", str(games)]))
        for games in (few, many)
    )
    print(
        f"coordinator's peak memory: {before / 1000:.1f} MB after {few:,} games, "
        f"{after / 1000:.1f} MB after {many:,} ({after / before - 1:+.1%}); target flat"
    )


if __name__ == "__main__":
    if "--peak" in sys.argv:
        print(peak_after(int(sys.argv[-1])))
    elif "--quick" in sys.argv:
        speed(1.5)
        memory(100, 1000)
    else:
        speed(11)
        memory(1000, 10_000)
