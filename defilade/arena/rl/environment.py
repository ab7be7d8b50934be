"""The AEC environment: an agent for each side, which orders its units one after another."""

from operator import index
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]

from defilade.arena.rl.actions import Actions
from defilade.arena.rl.encoding.numbering import PASS
from defilade.arena.rl.observations import Observer
from defilade.arena.rl.rendering import render
from defilade.arena.rl.settings import RENDER_MODES, Source, checked_render_mode, loaded_scenario
from defilade.components.orders import Face, Order
from defilade.match import Match, View


class DefiladeEnv(AECEnv):  # type: ignore[misc]
    """A scenario as an environment. `env` gives one that also checks the order of calls.

    `match` is the referee's match, for recording and debugging: no observation is made from it,
    only from its Views. `actor` is the unit that the next action orders. If the match is played
    from outside, the environment follows it.
    """

    metadata = {"name": "defilade_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
    match: Match

    def __init__(self, scenario: Source = "crossroads", render_mode: str | None = None) -> None:
        super().__init__()
        self.scenario = loaded_scenario(scenario)
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(self.scenario.sides)
        self._actions, self._observer = Actions(self.scenario), Observer(self.scenario)
        size, shape = self._actions.size, self._observer.shape
        self.action_spaces = {side: spaces.Discrete(size) for side in self.possible_agents}
        self.observation_spaces = {
            side: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for side in self.possible_agents
        }
        self._seeds = Random()
        self._waiting: list[str] = []
        self._legal: dict[int, Order] = {}
        self._view: View | None = None  # the match gives the same one until it moves on

    def observation_space(self, agent: str) -> spaces.Dict:
        """A Dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """A Discrete space, numbered as `Actions` says."""
        return self.action_spaces[agent]

    @property
    def agent_selection(self) -> str:
        """The side that is to act."""
        self._follow()
        return self._selected

    @agent_selection.setter
    def agent_selection(self, side: str) -> None:
        self._selected = side

    @property
    def actor(self) -> str | None:
        """The unit that the next action orders, or None once the match is over."""
        self._follow()
        return self._waiting[0] if self._waiting else None

    def legal_orders(self) -> dict[int, Order]:
        """The order that each legal action other than 0 stands for."""
        self._follow()
        return dict(self._legal)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a match with these dice. With no seed, the dice follow from the last one given."""
        if seed is None:
            seed = self._seeds.getrandbits(64)
        else:
            self._seeds.seed(seed := index(seed))
        self.match = Match(self.scenario, seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {side: {} for side in self.agents}
        self._begin_turn()
        self._next_decision()

    def render(self) -> Any:
        """The board as the referee sees it."""
        return render(self.match, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What a side knows. Its mask is all 0 unless it is to act."""
        actor = self.actor if agent == self.agent_selection else None
        return {
            "observation": self._observer.observe(self.match.view(agent), actor),
            "action_mask": self._actions.mask(None if actor is None else self._legal),
        }

    def step(self, action: int | None) -> None:
        """Give the actor an order, or pass. One that the mask forbids raises ValueError."""
        meant = self._selected, self._waiting[:1]
        side = self.agent_selection
        if (side, self._waiting[:1]) != meant:
            raise RuntimeError(
                "the match was played from outside, so this action's unit is no longer the actor: "
                "call last() again"
            )
        if self.terminations[side] or self.truncations[side]:
            self._view, self._waiting, self._legal = None, [], {}
            if not self.terminations[side]:  # the rest cannot play on without it
                self.truncations = dict.fromkeys(self.agents, True)
            self._was_dead_step(action)
            return
        order = self._order(action)
        if order is not None:
            self.match.act(order)
        if order is None or isinstance(order, Face):
            del self._waiting[0]
        self._next_decision()
        if self.render_mode == "human":
            self.render()

    def _follow(self) -> None:
        if self._view is not None and self._view is not self.match.view(self._view.side):
            self._next_decision()

    def _order(self, action: Any) -> Order | None:
        try:
            number = index(action)
        except TypeError:
            raise ValueError(f"an action is an integer, not {action!r}") from None
        if number != PASS and number not in self._legal:
            raise ValueError(f"action {number} is not legal for {self.actor!r}: see action_mask")
        return self._legal.get(number)

    def _begin_turn(self) -> None:
        self._selected, self._round = self.match.active_side, self.match.round
        ours = {unit.id for unit in self.match.view(self._selected).units}
        self._waiting = [unit.id for unit in self.scenario.units if unit.id in ours]

    def _next_decision(self) -> None:
        """Go on to the next unit that has an order to take, ending turns on the way."""
        match = self.match
        while match.result is None:
            self._view = view = match.view(self._selected)
            if (match.active_side, match.round) != (view.side, self._round):
                self._begin_turn()
            elif not self._waiting or not view.can_order:
                match.end_turn()
                self._begin_turn()
            else:
                name, ours = self._waiting[0], [unit.id for unit in view.units]
                self._legal = self._actions.legal(view, name) if name in ours else {}
                if self._legal:
                    return
                del self._waiting[0]
        self._finish(match.result.winners)

    def _finish(self, winners: tuple[str, ...]) -> None:
        self._view, self._waiting, self._legal = None, [], {}
        for side in self.agents:
            self.terminations[side] = True
            self.rewards[side] = 1.0 if side in winners else -1.0 if winners else 0.0
        self._accumulate_rewards()


def env(scenario: Source = "crossroads", render_mode: str | None = None) -> AECEnv:
    """The environment for a built-in scenario's name, a path or a Scenario."""
    return OrderEnforcingWrapper(DefiladeEnv(scenario, render_mode))
