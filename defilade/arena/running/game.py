"""Playing one game of a tournament, whatever its bots do."""

import io
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from time import perf_counter
from typing import Any

import msgspec

from defilade import replays, scenarios
from defilade.arena.running.entrants import house_rules, make_bot
from defilade.arena.schedule.tournament import Game, TournamentError
from defilade.arena.storage.outcome import Fault, Outcome, SideOutcome
from defilade.bots import Bot, bot_seed, play_turn
from defilade.bots.faults import LONGEST_REASON, BotFault, raised
from defilade.bots.hosting.external import Conduct, ExternalBot
from defilade.bots.hosting.processes.process import LOG_TAIL
from defilade.components.referee import Forfeit
from defilade.match import Match, View
from defilade.rules.refusals import IllegalOrder
from defilade.rules.ruleset import RULES_VERSION

_QUOTED = 200


class _Player:
    """Stands between a side's bot and the match, and remembers the bot's answers."""

    def __init__(self, seat: int, bot: Bot | None = None) -> None:
        self.seat, self.bot = seat, bot
        self.answers: list[list[Any]] = []
        self.fault: Fault | None = None
        self.seconds, self.log = 0.0, ""

    @property
    def conduct(self) -> Conduct | None:
        return self.bot.conduct if isinstance(self.bot, ExternalBot) else None

    def act(self, view: View) -> list[Any]:
        assert self.bot is not None
        began = perf_counter()
        try:
            self.answers.append(list(self.bot.act(view) or ()))
        except Exception as error:
            if isinstance(self.bot, ExternalBot | _Script):
                raise
            log = traceback.format_exc()[-LOG_TAIL:]
            raise BotFault("crash", f"raised {raised(error)}", log) from None
        finally:
            self.seconds += perf_counter() - began
        return self.answers[-1]

    def finish(self, view: View | None = None) -> str:
        """Let the bot's process end, if it has one. Gives its log."""
        if isinstance(self.bot, ExternalBot):
            self.log = self.bot.finish(view)
        return self.log


_Players = Mapping[str, _Player]


def play_game(game: Game) -> Outcome:
    """Play a game to its end. A bot that cannot be found raises BotError.

    The first bot to forfeit loses, with all its sides.
    """
    if game.rules_version != RULES_VERSION:
        raise TournamentError(
            f"the game needs version {game.rules_version} of the rules, "
            f"and this Defilade has version {RULES_VERSION}"
        )
    match = _new_match(game)
    players = dict(zip(game.venue.sides, map(_Player, game.holders), strict=True))
    with ExitStack() as stack:
        replay = _recording(match, stack) if game.replays == "all" else None
        faults = _play(match, players, _start_bots(game, match, players, stack))
        for side, player in players.items():
            if player.conduct:
                player.finish(match.view(side))
    if faults and game.replays == "forfeits":
        replay = _reenacted(game, players)
    assert match.result is not None
    winner, fault = match.result.winner, faults[0] if faults else None
    by_seat = [[each for each in players.values() if each.seat == seat] for seat in (0, 1)]
    return Outcome(
        game.number,
        1 - fault.seat if fault else None if winner is None else players[winner].seat,
        "forfeit" if fault else match.result.reason,
        match.round,
        tuple(sum(len(step) for each in own for step in each.answers) for own in by_seat),
        match.digest(),
        fault,
        tuple(own[0].conduct for own in by_seat),
        replay.getvalue() if replay else None,
        _sides(game, match, players),
    )


def _sides(game: Game, match: Match, players: _Players) -> tuple[SideOutcome, ...]:
    winner, points, units = match.result and match.result.winner, match.points, match.units
    winners = next((seat for seat in game.venue.seats if winner in seat), ())
    return tuple(
        SideOutcome(
            side,
            side in winners,
            points[side],
            sum(unit.hp for unit in units if unit.side == side),
            round(player.conduct.thinking if player.conduct else player.seconds, 4),
            player.fault.log if player.fault else player.log,
        )
        for side, player in players.items()
    )


_unpacked: Callable[[bytes], scenarios.Scenario] = lru_cache(16)(
    msgspec.msgpack.Decoder(scenarios.Scenario).decode
)


def scenario_of(game: Game) -> scenarios.Scenario:
    """The scenario that a game is played in."""
    if game.venue.generate is None:
        return _unpacked(game.venue.packed)
    return scenarios.generate_scenario(seed=int.from_bytes(game.map_seed), **game.venue.generate)


def _new_match(game: Game) -> Match:
    return Match(scenario_of(game), int.from_bytes(game.seed), house_rules(game.setting))


def _recording(match: Match, stack: ExitStack) -> io.BytesIO:
    file = io.BytesIO()
    stack.enter_context(replays.record(match, file))
    return file


def _start_bots(game: Game, match: Match, players: _Players, stack: ExitStack) -> list[Fault]:
    faults: list[Fault] = []
    for side, player in players.items():
        # Once a bot has forfeited, the other is needed only if it has rivals of its own.
        if faults and (len(game.venue.seats) == 2 or player.seat == faults[0].seat):
            continue
        try:
            player.bot = make_bot(game.bots[player.seat], bot_seed(match.seed, side), game.setting)
        except BotFault as fault:
            player.fault = Fault(player.seat, fault.kind, fault.reason, fault.log, side)
            faults.append(player.fault)
        if isinstance(player.bot, ExternalBot):
            stack.callback(player.bot.close)
    return faults


def _play(match: Match, players: _Players, at_start: Sequence[Fault]) -> list[Fault]:
    faults = list(at_start)
    for fault in faults:
        _concede(match, players, fault)
    while match.result is None:
        player = players[side := match.active_side]
        try:
            play_turn(match, player)
            continue
        except BotFault as fault:
            player.fault = Fault(player.seat, fault.kind, fault.reason, fault.log, side)
        except IllegalOrder as refusal:
            reason = _explained(refusal, player.answers.pop())
            player.fault = Fault(
                player.seat, "illegal", reason[:LONGEST_REASON], player.finish(), side
            )
        faults.append(player.fault)
        _concede(match, players, player.fault)
    return faults


def _explained(refusal: IllegalOrder, orders: list[Any]) -> str:
    culprit = orders if refusal.index is None else orders[refusal.index]
    quoted = msgspec.json.encode(culprit, enc_hook=repr)[:_QUOTED].decode(errors="replace")
    return f"gave an illegal order ({refusal.code}): {refusal.reason[:_QUOTED]}, in {quoted}"


def _concede(match: Match, players: _Players, fault: Fault) -> None:
    for side, player in players.items():
        if player.seat == fault.seat:
            with suppress(IllegalOrder):  # the side is out already, or the match is over
                match.referee(Forfeit(side, f"the bot {fault.reason}"))


class _Script:
    """Gives a player's answers again, and where they stop, its fault."""

    def __init__(self, player: _Player) -> None:
        self._answers, self._fault = deque(player.answers), player.fault

    def act(self, view: View) -> list[Any]:
        if not self._answers and self._fault:
            raise BotFault(self._fault.kind, self._fault.reason)
        return self._answers.popleft()


def _reenacted(game: Game, players: _Players) -> io.BytesIO:
    """A forfeit's replay, made afterwards so that the other games need not pay for recording."""
    match = _new_match(game)
    at_start = [each.fault for each in players.values() if each.fault and each.bot is None]
    with ExitStack() as stack:
        file = _recording(match, stack)
        scripted = {side: _Player(each.seat, _Script(each)) for side, each in players.items()}
        _play(match, scripted, at_start)
    return file
