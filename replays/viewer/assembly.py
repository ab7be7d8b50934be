"""Puts the markup, the style, the scripts and one battle together as a page."""

import zlib
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import msgspec

from defilade.replays.replay import Replay
from defilade.replays.viewer.tracks import tracks

# They are joined into one module in this order, so each may use the names of those before it.
SCRIPTS = (
    "dom", "grid", "track", "art", "camera", "ground", "counters", "board",
    "inspector", "panels", "timeline", "viewer", "controls",
)  # fmt: skip
_FIELD = ("sides", "rounds", "objectives", "grid", "width", "height", "terrain", "cells", "heights")


def _source(name: str) -> str:
    return files("defilade.replays.viewer").joinpath(name).read_text(encoding="utf-8")


def _permit(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _battle(replay: Replay) -> str:
    """The battle as deflated JSON in base 64, where no name can be taken for markup."""
    battle = {name: getattr(replay.scenario, name) for name in _FIELD}
    battle["terrain"] = [msgspec.structs.asdict(kind) for kind in replay.scenario.terrain]
    battle |= {"notes": replay.notes, "tracks": tracks(replay)}
    return b64encode(zlib.compress(msgspec.json.encode(battle))).decode()


def page(replay: Replay) -> str:
    """A self-contained HTML page that plays a replay. Write it out as UTF-8.

    That of a whole replay has the referee's view and every side's. That of a fogged one has only
    its own side's.
    """
    style = _source("page.css")
    script = "\n".join(_source(f"{name}.js") for name in SCRIPTS)
    # The browser is told to run this script and this style alone, and to fetch nothing.
    policy = (
        f"default-src 'none'; img-src data:; "
        f"style-src {_permit(style)}; script-src {_permit(script)}"
    )
    return Template(_source("page.html")).substitute(
        title=escape(replay.scenario.name or "Replay"),
        policy=policy,
        style=style,
        script=script,
        battle=_battle(replay),
    )
