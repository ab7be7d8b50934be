"""Replays: record a match, then seek, verify, compare, explain and branch it."""

from typing import TYPE_CHECKING

from defilade.lazy import on_first_use

if TYPE_CHECKING:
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

# Everything loads on first use, so that recording needs none of the analysis.
_HOMES = {
    "analysis.attacks.explanation": "Explanation explain explain_step",
    "analysis.attacks.rows": "attack_rows",
    "analysis.comparison": "Comparison diff",
    "analysis.differences": "Difference",
    "analysis.log": "Entry log transcript",
    "analysis.narration": "narrate",
    "analysis.shrinking": "Shrunk shrink",
    "analysis.tracing": "Traced trace",
    "analysis.verification": "Verdict verify",
    "format.errors": "ReplayError",
    "format.frames": "Change Frame",
    "recording.branching": "branch",
    "recording.fog": "export_fogged",
    "recording.recorder": "Recorder record resume",
    "replay": "Replay load",
}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = on_first_use(__name__, _HOMES)
