"""The peers' side of each comparison. It runs in their own environment, and never imports Defilade.

Reads one JSON request a line, [name, seconds, data], and prints the seconds for one unit of work.
"""

import json
import sys
from random import Random

import numpy as np
import tcod
from catanatron import Color, Game, RandomPlayer
from magent2.environments import battle_v4
from timing import seconds_each


def new_game(seed):
    return Game([RandomPlayer(color) for color in Color], seed=seed + 1)


def catanatron_actions(_):
    def work(seed):
        game = new_game(seed)
        game.play()
        return len(game.state.actions)

    return work


def catanatron_copy(_):
    game = new_game(0)
    for _ in range(400):
        game.play_tick()
    return lambda _: len([game.copy() for _ in range(10)])


def magent_steps(_):
    env, random = battle_v4.parallel_env(max_cycles=50), Random(0)

    def work(seed):
        env.reset(seed=seed)
        steps = 0
        while env.agents:
            steps += len(env.agents)
            env.step({agent: random.randrange(21) for agent in env.agents})
        return steps

    return work


def tcod_sight(data):
    clear = np.array(data["clear"], dtype=bool)
    rows, columns = np.array(data["enemies"]).T[::-1]
    symmetric = tcod.constants.FOV_SYMMETRIC_SHADOWCAST

    def work(_):
        for x, y in data["watchers"]:
            tcod.map.compute_fov(clear, (y, x), 48, algorithm=symmetric)[rows, columns]
        return 1

    return work


def tcod_reach(data):
    costs = np.array(data["costs"], dtype=np.int32)

    def work(_):
        for x, y in data["starts"]:
            distance = tcod.path.maxarray((13, 13), dtype=np.int32)
            distance[6, 6] = 0
            tcod.path.dijkstra2d(distance, costs[y - 6 : y + 7, x - 6 : x + 7], 2, 3, out=distance)
            np.nonzero(distance <= 12)
        return len(data["starts"])

    return work


def tcod_path(data):
    graph = tcod.path.SimpleGraph(
        cost=np.array(data["costs"], dtype=np.int32), cardinal=2, diagonal=3
    )

    def work(_):
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(tuple(data["start"][::-1]))
        return int(len(finder.path_to(tuple(data["goal"][::-1]))) > 1)

    return work


if __name__ == "__main__":
    for line in sys.stdin:
        name, seconds, data = json.loads(line)
        print(seconds_each(globals()[name](data), seconds), flush=True)
