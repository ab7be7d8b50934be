"""Runs a Python class as a protocol bot, in a process that exists for one game."""

import faulthandler
import json
import os
import pickle
import random
import re
import signal
import sys
import traceback
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from importlib import import_module
from importlib.machinery import PathFinder
from itertools import islice
from types import FrameType
from typing import Any

import msgspec

from defilade.bots.base import Bot
from defilade.bots.faults import BotError, check_options, raised, users_line
from defilade.bots.hosting.messages import Failed, Message, OrdersReply, Ready
from defilade.escaping import storable

_MOST_ORDERS = 500_000  # more than any step may have, so that an endless generator is cut off


def find_class(spec: str) -> Callable[..., Bot]:
    """The class at `module:Class`, or BotError. What importing the module raises gets through."""
    module, _, name = spec.partition(":")
    try:
        found = import_module(module)
    except ModuleNotFoundError as error:
        raise _not_found(spec, error) from error
    try:
        maker: Callable[..., Bot] = reduce(getattr, name.split("."), found)  # type: ignore[assignment]
    except AttributeError as error:
        raise _not_found(spec, error) from error
    if not callable(maker):
        raise BotError(f"cannot load the bot {spec!r}: {name} is not a class")
    return maker


def _not_found(spec: str, error: Exception) -> BotError:
    top, cause = re.split("[.:]", spec)[0], str(error)
    loaded = getattr(sys.modules.get(top), "__file__", None) or "a built-in module"
    if top == "__main__":
        cause = (
            "a class in a script or a notebook cannot be imported by another process. "
            "Move it to a module of its own, or score it with defilade.arena.evaluate"
        )
    elif top in sys.modules:
        for folder in map(os.path.abspath, ["", *sys.path]):
            found = PathFinder.find_spec(top, [folder])
            if found and found.origin and found.origin != os.path.abspath(loaded):
                cause = f"{found.origin} is hidden by {loaded}, of the same name: rename yours"
                break
    return BotError(f"cannot load the bot {spec!r}: {cause}")


def main() -> None:
    """Play one game on the standard streams. Whatever the class prints goes to its log."""
    encoder = msgspec.json.Encoder(enc_hook=_plain)
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        _hide_streams()

        def reply(message: Message) -> None:
            line = encoder.encode(message)
            sys.stderr.flush()
            replies.write(line + b"\n")
            replies.flush()

        try:
            for message in _play(map(json.loads, requests)):
                reply(message)
        except BaseException as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = _bots_own(report.stack)
            story = storable("".join(report.format()))
            reply(Failed(f"raised {raised(error)}", False, users_line(error), story))


def _hide_streams() -> None:
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(all_threads=False)
    if hasattr(signal, "SIGUSR1"):
        signal.signal(signal.SIGUSR1, _say_where)


def _play(requests: Iterable[dict[str, Any]]) -> Iterator[Message]:
    for request in requests:
        if request["type"] == "start":
            seed, options, sys.path[:] = request["seed"], request["options"], request["path"]
            random.seed(seed)  # a bot that draws on the global one repeats too
            try:
                maker = find_class(request["class"])
                check_options(request["class"], maker, options)
            except BotError as error:
                yield Failed(storable(str(error)), missing=True)
                return
            if seed is not None:  # with no seed, the class is only checked for
                if "numpy" in sys.modules:
                    import_module("numpy.random").seed(seed % 2**32)
                bot = maker(seed, **options)
            yield Ready()
        elif request["type"] == "act":
            # This comes from the referee, down a private pipe. Only JSON goes back.
            view = pickle.loads(b64decode(request["view"]))
            yield OrdersReply(list(islice(bot.act(view) or (), _MOST_ORDERS)))


def _say_where(_: int, frame: FrameType | None) -> None:
    """Log where the class had got to when its time ran out, and exit."""
    if frames := _bots_own(traceback.extract_stack(frame)):
        lines = ["Out of time at (most recent call last):\n", *traceback.format_list(frames)]
        os.write(2, "".join(lines).encode(errors="replace"))  # a print may be half done
    os._exit(1)


def _bots_own(frames: Sequence[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    """A stack without the calls that lead up to the class's own code."""
    ours = max([at for at, frame in enumerate(frames) if frame.filename == __file__], default=-1)
    return [frame for frame in frames[ours + 1 :] if "importlib" not in frame.filename]


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's integers and arrays
        return value.tolist()
    raise TypeError(f"act() gave a {type(value).__name__}, which is no part of an order")
