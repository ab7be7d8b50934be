"""Replays: record a match, then seek, verify, compare, explain and branch it."""

from defilade.replays.differences import Difference
from defilade.replays.errors import ReplayError
from defilade.replays.frames import Change, Frame
from defilade.replays.recorder import Recorder, record, resume
from defilade.replays.replay import Replay, load
from defilade.replays.verification import Verdict, verify

__all__ = [
    "Change",
    "Difference",
    "Frame",
    "Recorder",
    "Replay",
    "ReplayError",
    "Verdict",
    "load",
    "record",
    "resume",
    "verify",
]
