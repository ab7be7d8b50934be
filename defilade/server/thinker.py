"""A bot's turn, worked out on a copy of the match. `serve` is a bots' process."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from defilade.bots import Bot, play_turn
from defilade.ecs.extension import Extension
from defilade.ecs.step import Step
from defilade.match import Match


class Task(NamedTuple):
    """A turn to play. It is pickled only to cross a pipe between a server and its own child."""

    maker: Callable[[int], Bot]
    seed: int
    snapshot: bytes
    extensions: tuple[Extension, ...]


class Turn(NamedTuple):
    """The orders of each of a turn's steps, and the traceback if the bot then failed."""

    steps: list[Any]
    failure: str | None = None


def think(task: Task) -> Turn:
    """What a new instance of the bot orders. The dice are keyed, so the real match will agree."""
    match, steps = Match.restore(task.snapshot, task.extensions), []

    def note(step: Step) -> None:
        if step.kind == "orders":
            steps.append(msgspec.to_builtins(step.orders))

    match.add_listener(note)
    try:
        play_turn(match, task.maker(task.seed))
    except Exception:
        return Turn(steps, traceback.format_exc())
    return Turn(steps)


def serve() -> None:
    """Answer tasks until the server closes the pipe, or dies. None: it cannot be imported here."""
    answers = os.dup(1)
    os.dup2(2, 1)  # what a house rule prints must not reach the pipe
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        while True:
            packed = pickle.load(sys.stdin.buffer)
            try:
                task = pickle.loads(packed)
            except Exception:
                task = None
            with open(answers, "wb", closefd=False) as pipe:
                pickle.dump(task and think(task), pipe)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        return
