"""The program of a worker process: it calls the functions that its server sends it.

They are pickled, but only to cross a pipe between a server and its own child.
"""

import os
import pickle
import sys
import traceback
from typing import Any, Literal

from defilade.rules.refusals import IllegalOrder

# "unknown": the job names something that this process cannot import.
Reply = tuple[Literal["done", "raised", "unknown"], Any]


def _reply(packed: bytes) -> Reply:
    try:
        function, args = pickle.loads(packed)
    except Exception:
        return "unknown", None
    try:
        return "done", function(*args)
    except IllegalOrder as refusal:
        return "raised", IllegalOrder(refusal.code, refusal.reason, refusal.index)
    except Exception:
        return "raised", RuntimeError(traceback.format_exc())


def serve() -> None:
    """Answer jobs until the server closes the pipe, or dies."""
    answers = os.dup(1)
    os.dup2(2, 1)  # what a house rule prints must not reach the pipe
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        while True:
            reply = _reply(pickle.load(sys.stdin.buffer))
            with open(answers, "wb", closefd=False) as pipe:
                pickle.dump(reply, pipe)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        return
