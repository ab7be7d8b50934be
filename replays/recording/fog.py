"""One side's replay. It is built up from what that side knew, never cut down from the full one."""

from collections.abc import Iterator
from typing import Any

from msgspec import convert

from defilade.components.base import side_entity
from defilade.match import View
from defilade.replays.format.errors import ReplayError, reading
from defilade.replays.format.frames import FOG
from defilade.replays.format.header import Encoding, encoding_of
from defilade.replays.format.schema import INTEL, Intel
from defilade.replays.format.sink import Sink, Target
from defilade.replays.format.stream import NO_LINK, SNAPSHOT, STEP_KINDS
from defilade.replays.playback import Playback
from defilade.replays.recording.recorder import Pace
from defilade.replays.replay import Replay
from defilade.scenarios.scenario import Scenario


def intel(replay: Replay, step: int, view: View | None) -> Intel:
    """What a side knew of unseen enemies: from a fogged replay's state, or else from its view."""
    if replay.side is None:
        return Intel(view.last_known, view.contacts) if view else Intel()
    with reading(f"{replay.reader.name}: the state after step {step}"):
        return convert(replay.state(step)[side_entity(replay.side)][INTEL], Intel)


def _steps(replay: Replay, playback: Playback, side: str, encoding: Encoding) -> Iterator[Any]:
    packer = encoding.packer
    for frame in replay:
        learned, own = playback.play(frame)[side], frame.is_own(side)
        # Even a step with nothing in it would tell the side that somebody had done something.
        if own or frame.told[side] or learned:
            stage = [FOG, packer.changes(learned), packer.values(frame.told[side])]
            kind = STEP_KINDS.index(frame.kind if own else "seen")
            yield kind, packer.values(frame.orders) if own else [], stage, [True], NO_LINK


def export_fogged(replay: Replay, side: str, target: Target) -> None:
    """Write a replay that is safe to hand to one side's player: no seed, and nothing unseen.

    Steps in which the side learned nothing are left out, so its steps have numbers of their own.
    """
    replay.reader.require_side(side)
    if replay.side is not None:
        raise ReplayError(f"{replay.reader.name} is fogged already")
    replay.reader.require_extensions()
    field = Scenario.without_units(replay.scenario.battlefield)
    encoding, pace = encoding_of(field, replay.reader.extensions), Pace()
    with reading(replay.reader.name):
        playback = Playback(replay, [side])
        known = playback.outlooks[side]
        header = encoding.header(
            None, encoding.state(known.state()), {side: replay.stories(0)[side]}
        )
        header.side, header.rules_version = side, replay.rules_version
        sink = Sink.begun(target, header, staged=True)
        try:
            for record in _steps(replay, playback, side, encoding):
                if pace.due_after(sink.put(record)):
                    pace = Pace(sink.put((SNAPSHOT, encoding.state(known.state()), NO_LINK)))
        except BaseException as error:
            raise sink.abandon(error) from error.__cause__
        sink.close(replay.complete)
