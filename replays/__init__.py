"""Replays: record a match, then seek, verify, compare, explain and branch it."""

from defilade.replays.branching import branch
from defilade.replays.comparison import Comparison, diff
from defilade.replays.differences import Difference
from defilade.replays.errors import ReplayError
from defilade.replays.explanation import Explanation, explain, explain_step
from defilade.replays.fog import export_fogged
from defilade.replays.frames import Change, Frame
from defilade.replays.history import Entry, log, transcript
from defilade.replays.narration import narrate
from defilade.replays.recorder import Recorder, record, resume
from defilade.replays.replay import Replay, load
from defilade.replays.rows import attack_rows
from defilade.replays.verification import Verdict, verify

__all__ = [
    "Change",
    "Comparison",
    "Difference",
    "Entry",
    "Explanation",
    "Frame",
    "Recorder",
    "Replay",
    "ReplayError",
    "Verdict",
    "attack_rows",
    "branch",
    "diff",
    "explain",
    "explain_step",
    "export_fogged",
    "load",
    "log",
    "narrate",
    "record",
    "resume",
    "transcript",
    "verify",
]
