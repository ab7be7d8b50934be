"""Replays: record a match, then seek, verify, compare, explain and branch it."""

from defilade.replays.analysis.attacks.explanation import Explanation, explain, explain_step
from defilade.replays.analysis.attacks.rows import attack_rows
from defilade.replays.analysis.comparison import Comparison, diff
from defilade.replays.analysis.differences import Difference
from defilade.replays.analysis.log import Entry, log, transcript
from defilade.replays.analysis.narration import narrate
from defilade.replays.analysis.shrinking import Shrunk, shrink
from defilade.replays.analysis.tracing import Traced, trace
from defilade.replays.analysis.verification import Verdict, verify
from defilade.replays.format.errors import ReplayError
from defilade.replays.format.frames import Change, Frame
from defilade.replays.recording.branching import branch
from defilade.replays.recording.fog import export_fogged
from defilade.replays.recording.recorder import Recorder, record, resume
from defilade.replays.replay import Replay, load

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
    "Shrunk",
    "Traced",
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
    "shrink",
    "trace",
    "transcript",
    "verify",
]
