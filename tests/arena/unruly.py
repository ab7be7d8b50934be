"""Bots that misbehave, as classes for `unruly:Name` and as commands for `python unruly.py name`."""

import ctypes
import json
import os
import random
import signal
import subprocess
import sys
import time


def note(name, value):
    with open(name, "a") as file:
        print(value, file=file)


class Idle:
    def __init__(self, seed):
        self.seed = seed

    def act(self, view):
        return []


class Raises(Idle):
    def act(self, view):
        if view.round == 2:
            print("last words")
            raise KeyError("boom")
        return [{"type": "go_to_ground", "unit": u.id} for u in view.units if view.can_move(u.id)]


class Exits(Idle):
    def act(self, view):
        sys.exit(3)


class Segfaults(Idle):
    def act(self, view):
        os.kill(os.getpid(), signal.SIGSEGV)


class HangsInC(Idle):
    def act(self, view):
        for each in (signal.SIGTERM, signal.SIGINT, signal.SIGALRM):
            signal.signal(each, signal.SIG_IGN)
        ctypes.PyDLL(None).sleep(600)  # which keeps the interpreter's lock


class Hangs(Idle):
    def act(self, view):
        note("hanging", os.getpid())
        time.sleep(600)


class Breeds(Hangs):
    def __init__(self, seed):
        note("pids", os.getpid())
        for detached in (False, sys.platform == "linux"):
            note("pids", subprocess.Popen(["sleep", "600"], start_new_session=detached).pid)


class Dawdles(Idle):
    """Each step is within the limit, but not the turn."""

    def act(self, view):
        time.sleep(0.15)
        return [{"type": "face", "unit": view.units[0].id, "facing": "n"}]


class Floods(Idle):
    def __init__(self, seed):
        print("x" * 100_000)  # more than a pipe holds

    def act(self, view):
        while True:
            print("x" * 1000)


class Cheats(Idle):
    def act(self, view):
        return [{"type": "move", "unit": view.units[0].id, "to": [99, 99]}]


class Babbles(Idle):
    def act(self, view):
        return [object()]


class Stillborn(Idle):
    def __init__(self, seed):
        raise RuntimeError("no weights")


class Remembers(Idle):
    games = 0

    def __init__(self, seed):
        Remembers.games += 1
        print("noise", flush=True)
        os.write(1, b"more noise\n")
        note("seen", json.dumps([Remembers.games, seed, random.random()]))


class Unseeded(Idle):
    """Goes by how many games it has played, and not by its seed."""

    def __init__(self, seed):
        note("played", seed)
        with open("played") as played:
            self.games = len(played.readlines())

    def act(self, view):
        unit = view.units[0].id
        cells = view.reachable(unit)
        if not cells:
            return []
        return [{"type": "move", "unit": unit, "to": cells[self.games % len(cells)]}]


class Waits(Idle):
    """Counts its games, and holds the fifth while a file named `hold` exists."""

    def __init__(self, seed):
        note("started", os.getpid())
        with open("started") as started:
            late = len(started.readlines()) >= 5
        while late and os.path.exists("hold"):
            time.sleep(0.02)


def say(message):
    print(json.dumps(message), flush=True)


def ask(message):
    say(message)
    return json.loads(input())


def inquire(message):
    unit = message["view"]["units"][0]["id"]
    enemy = message["view"]["enemies"][0]["id"]
    questions = [
        {"type": "odds", "order": {"type": "attack", "unit": unit, "target": enemy}},
        {"type": "path", "unit": unit, "to": [3, 0]},
        {"type": "check", "orders": [{"type": "move", "unit": unit, "to": [-1, 0]}]},
        {"type": "check", "orders": [{"type": "go_to_ground", "unit": unit}]},
        {"type": "legal", "unit": unit},
    ]
    note("asked", json.dumps([message, *map(ask, questions)]))


def command(manner):
    input()
    if manner == "mute":
        time.sleep(600)
    # One write, so that the unended line has arrived before any turn's clock starts.
    unended = b'{"type": "orders", "orders": []}' if manner == "unended" else b""
    os.write(1, b'{"type": "ready"}\n' + unended)
    if manner in ("deaf", "unended"):
        time.sleep(600)
    for line in sys.stdin:
        if (message := json.loads(line))["type"] == "act":
            TRICKS[manner](message)
            say({"type": "orders", "orders": []})
    if manner == "lingers":
        time.sleep(600)


def abandon(_):
    note("pids", subprocess.Popen(["sleep", "600"]).pid)  # which keeps the pipes open
    sys.exit(4)


TRICKS = {
    "chatty": lambda _: os.write(1, b'thinking\n{"depth": 3}\n\xff\xfe\n{broken\n[1]\n\n'),
    "floods": lambda _: [os.write(1, b"x" * 2**20) for _ in range(1000)],
    "malformed": lambda _: say({"type": "orders", "orders": "all of them"}),
    "confused": lambda _: say({"type": "ready"}),
    "nonsense": lambda _: say({"type": "orders", "orders": [{"type": "teleport"}]}),
    "repeats": lambda _: say({"type": "orders", "orders": []}),
    "lingers": lambda _: None,
    "resigns": lambda _: say({"type": "error", "message": "out of ideas"}),
    "abandons": abandon,
    "inquires": inquire,
}

if __name__ == "__main__":
    command(sys.argv[1])
