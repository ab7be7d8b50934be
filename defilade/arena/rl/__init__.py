"""Defilade as a PettingZoo environment. It needs the `rl` extra."""

from defilade.extras import require

require("rl", "pettingzoo")

from defilade.arena.rl.actions import Actions  # noqa: E402
from defilade.arena.rl.environment import DefiladeEnv, env  # noqa: E402
from defilade.arena.rl.observations import PLANES, Observer  # noqa: E402

__all__ = ["PLANES", "Actions", "DefiladeEnv", "Observer", "env"]
