"""The usual work: random play on a board with an eighth of its cells cover."""

from math import isqrt
from random import Random

from defilade import Match, build_scenario
from defilade.bots import RandomBot, play

# Cover of each sort, in equal parts: it blocks sight, is hard, is low and can be crossed, conceals.
COVER = {"#": "wall", "b": "barrels", "=": "low_wall", "w": "woods"}


def rows_of(size, random):
    cells = ["."] * (size * size)
    for place in random.sample(range(size * size), size * size // 8):
        cells[place] = random.choice(list(COVER))
    return ["".join(cells[start : start + size]) for start in range(0, size * size, size)]


def usual_scenario(a_side=10, size=None, rounds=20, seed=1):
    """Riflemen scattered over the whole board: by default as thickly as 20 on 32 x 32.

    They have 40 hit points, so that a match goes the distance as a rule.
    """
    size = size or isqrt(32 * 32 * a_side // 10)
    random = Random(seed)
    rows = rows_of(size, random)
    free = [[x, y] for y in range(size) for x in range(size) if rows[y][x] == "."]
    units = [
        {
            "id": f"u{number}",
            "side": ("red", "blue")[number % 2],
            "at": at,
            "template": "rifleman",
            "hp": 40,
        }
        for number, at in enumerate(random.sample(free, 2 * a_side))
    ]
    board = {"rows": "\n".join(rows), "legend": {".": "open", **COVER}}
    return build_scenario({"ruleset": "combined", "rounds": rounds, "map": board, "units": units})


def random_game(scenario, seed):
    """Set up and play one match. Gives the number of moves and attacks."""
    match = Match(scenario, seed)
    return play(match, {side: RandomBot(2 * seed + n) for n, side in enumerate(match.sides)})
