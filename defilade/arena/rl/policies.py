"""A policy as a bot, and a bot's orders as a policy's actions."""

from collections.abc import Callable, Iterator
from operator import index
from typing import Any

import numpy as np
from msgspec.structs import replace

from defilade.arena.rl.encoding.features import FeatureWriter
from defilade.arena.rl.encoding.menu import Menu
from defilade.arena.rl.encoding.numbering import END_TURN, PANS, PASS
from defilade.arena.rl.layout import LIMBS, Layout, Observation, view_of
from defilade.arena.rl.settings import Opponent
from defilade.arena.rl.single import GymEnv
from defilade.bots import Bot, bot_seed, load_bot
from defilade.components.orders import Attack, Charge, Move, Order, Plunge
from defilade.match import View
from defilade.match.checks import weapon_of
from defilade.optional.deployment import Deploy
from defilade.optional.overwatch import Overwatch
from defilade.rules.row import Row

Policy = Callable[[Observation], Any]


def as_bot(policy: Policy, layout: Layout | None = None) -> Callable[[int], Bot]:
    """A bot's class, from a function that takes an observation and gives an action.

    It sees exactly what `gym_env` would show it. A masked action is a pass.
    """
    if not callable(policy):
        raise TypeError(f"a policy is a function of an observation, not {policy!r}")
    sizes = layout or Layout()

    class PolicyBot:
        """Plays a policy."""

        def __init__(self, seed: int) -> None:
            self._floats = np.zeros(sizes.float_count, np.float32)
            self._mask = np.zeros(sizes.action_count, np.int8)
            self._menu = Menu(sizes, view_of(self._mask))
            self._writer = FeatureWriter(self._menu, view_of(self._floats))

        def act(self, view: View) -> list[Order]:
            """The policy's next order, if it has one."""
            while self._menu.offer_actions(view._known, view):
                self._writer.observe(True)
                action = index(policy(sizes.observation(self._floats.copy(), self._mask.copy())))
                sizes.block_of(action)
                action = action if self._mask[action] else PASS
                if action == END_TURN:
                    break
                if order := self._menu.take_action(action):
                    return [order]
            return []

    return PolicyBot


def _spelt_out(unit: Row, order: Any) -> Any:
    """An order as an action would give it: with its weapon named, and no path."""
    if type(order) is Move:
        return Move(order.unit, order.path[-1] if order.path else order.to)
    if type(order) in (Charge, Plunge):
        return replace(order, weapon=weapon_of(unit, order.weapon, True).name, to=None)
    if type(order) in (Attack, Overwatch):
        return replace(order, weapon=weapon_of(unit, order.weapon, False).name)
    return order


def _next_action(menu: Menu, order: Any) -> int | None:
    """The action that gives a legal order or leads toward it, if the layout has room for one."""
    unit, names = menu.acting(), [friend.id for friend in menu.friend_table]
    if order.unit != unit.id:
        return menu.at_choose + names.index(order.unit) if order.unit in names else None
    order = _spelt_out(unit, order)
    cell = order.to if type(order) is Move else order.at if type(order) is Deploy else None
    if type(order) is Attack and not isinstance(order.target, str):
        cell, place = order.target, unit.weapons.index(weapon_of(unit, order.weapon, False))
        if menu.aiming < 0:
            return menu.at_aim + place if place < menu.weapon_rows else None
    if cell is not None and menu.window_place(*cell) < 0:
        down = (cell[1] - menu.top_row()) // menu.span
        right = 0 if down else (cell[0] - menu.left_column(cell[1])) // menu.span
        return menu.at_pan + PANS.index((int(np.sign(right)), int(np.sign(down))))
    if type(order) in (Attack, Charge, Plunge) and order.limb and menu.calling < 0:
        return menu.at_call + LIMBS.index(order.limb)
    if cell is not None:
        return menu.at_cells + menu.window_place(*cell)
    actions = range(menu.at_attack, menu.action_count)
    return next((it for it in actions if menu.mask[it] and menu.order_of(it) == order), None)


def actions_for(env: GymEnv, order: Order) -> Iterator[int]:
    """The actions that give an order. Step the environment with each before asking for the next.

    They stop short if the order is not legal now, or if the layout has no room for it.
    """
    player = env._current()
    view = player.playing.view(player.side)
    if view.refusal(order) is not None:
        return
    order = view._book.codec.orders([order])[0]
    while (action := _next_action(player.menu, order)) is not None and player.menu.mask[action]:
        yield action
        if action >= player.menu.at_cells:
            return


def demonstration(
    env: GymEnv, bot: Opponent, seed: int | None = None
) -> Iterator[tuple[Observation, int, float]]:
    """Reset an environment and let a bot play it: each observation, action and reward.

    A step's orders are given one at a time, less those that the earlier ones have made illegal.
    """
    observation, _ = env.reset(seed=seed)
    maker = load_bot(bot) if isinstance(bot, str) else bot
    for action in _actions_of(env, maker(bot_seed(env.match.seed, env.side))):
        following, reward, *_ = env.step(action)
        yield observation, action, reward
        observation = following


def _actions_of(env: GymEnv, bot: Bot) -> Iterator[int]:
    player = env._player
    while not player.over:
        turn, begun = player.menu.turn_taken, player.events_seen
        for order in (bot.act(env.match.view(env.side)) or ()) if player.deciding else ():
            if player.deciding and player.menu.turn_taken == turn:
                yield from actions_for(env, order)
            if player.deciding and player.menu.is_midway():  # it did not fit the layout
                yield PASS
        if player.events_seen is begun and not player.over:
            yield END_TURN if player.deciding else PASS
