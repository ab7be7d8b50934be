"""One side of a match, played an action at a time, and the referee's account of how it fares."""

from operator import index
from typing import Any

from defilade.arena.rl.encoding.features import FeatureWriter, squash
from defilade.arena.rl.encoding.menu import Menu
from defilade.arena.rl.layout import Flags, Floats, Layout
from defilade.ecs.knowledge import Knowledge, extras_known_to, through_lens
from defilade.ecs.world import World
from defilade.match.match import Match
from defilade.match.planning import Plan
from defilade.rules.row import Row


def informed(world: World, side: str) -> Knowledge:
    """A side's lens, with the few facts that otherwise only its View would have."""
    known: Knowledge = through_lens(world, side)
    known.standings, known.last_seen = {side: world.standing(side)}, {}
    row: Row
    for row in world.truth.troops.roster:
        if not (row.team | row.seen) & known.bit and row.last_seen and side in row.last_seen:
            known.last_seen[row.id] = row.side, row.last_seen[side]
    if world.truth.extras:
        known.extras = extras_known_to(world, side)
    return known


class Player:
    """Writes a side's observation, mask and parts of a reward into buffers that it is given."""

    menu: Menu
    writer: FeatureWriter
    parts: Floats
    lenient: bool  # a masked action is a pass
    playing: Match
    world: World
    side: str
    deciding: bool
    events_seen: Any  # every step makes a new list, so this tells if the match has moved on
    events_counted: Any
    totals: Floats

    def __init__(
        self, layout: Layout, out: Floats, mask: Flags, parts: Floats, lenient: bool
    ) -> None:
        self.menu = Menu(layout, mask)
        self.writer, self.parts, self.lenient = FeatureWriter(self.menu, out), parts, lenient
        self.totals, self.events_counted = memoryview(bytearray(4 * 7)).cast("f"), None

    def sit(self, match: Match, side: str) -> None:
        """Start playing a side of a new match."""
        self.playing, self.world, self.side, self.deciding = match, match._world, side, False
        self.menu.forget()
        self.events_seen = None
        self.account()
        self.totals[0], self.events_counted = 0, None

    def _view(self) -> Any:
        book = self.world.book
        return self.playing.view(self.side) if book.vetoes or book.orders else None

    def decide(self) -> bool:
        """Write the side's next decision, or give False if it has no more in this turn."""
        known = informed(self.world, self.side) if self.is_stale() else self.menu.known
        self.deciding = self.menu.offer_actions(known, self._view())
        self.events_seen = self.world.events
        if self.deciding:
            self.writer.observe(True)
        return self.deciding

    def look_on(self) -> None:
        """Write what the side sees while it has nothing to decide."""
        self.deciding, self.events_seen = False, self.world.events
        self.menu.wait(informed(self.world, self.side))
        self.writer.observe(False)

    def is_stale(self) -> bool:
        """Whether the match has been played on from outside."""
        return self.events_seen is not self.world.events

    def allowed(self, given: Any) -> int:
        """An action as it will be taken, or ValueError."""
        try:
            number = index(given)
        except TypeError:
            raise ValueError(f"an action is an integer, not {given!r}") from None
        if not 0 <= number < self.menu.action_count:
            raise ValueError(f"an action is from 0 to {self.menu.action_count - 1}, not {number}")
        action: int = number
        if self.deciding and self.menu.mask[action]:
            return action
        if self.lenient or not self.deciding:
            return 0
        raise ValueError(
            f"action {action} ({self.menu.layout.block_of(action)[0]}) is not open to "
            f'{self.menu.acting().id!r}: see action_mask, or pass masked="pass"'
        )

    def take(self, action: int) -> None:
        """Take an action that is allowed."""
        if action == 1:
            self.playing.end_turn()
            return
        order = self.menu.take_action(action)
        if order is None:
            return
        if self.world.book.vetoes or self.world.book.orders:
            self.playing.act(order)
        else:  # it is well typed by construction, so the round trip of `act` is saved
            self.playing._run(Plan(self.menu.known, None, (), [order]).checked(), None)

    def account(self) -> None:
        """Write what has changed since the last account, in the order of `layout.PARTS`."""
        world, result = self.world, self.world.result()
        team: int = world.truth.team_bits[self.side]
        place: int
        row: Row
        for place in range(7):
            self.parts[place] = 0
        if self.events_counted is world.events:
            return
        totals: Floats = self.totals
        for place in range(7):
            self.parts[place], totals[place] = -totals[place], 0
        if result is not None and result.winner is not None:
            totals[0] = 1 if self.side in result.winners else -1
        for row in world.truth.troops.roster:
            place = row.team == team
            totals[1 + place] += row.max_hp - row.hp
            totals[3 + place] += row.hp == 0
        totals[5], totals[6] = world.standing(self.side).points, self._best_rival(team)
        for place in range(7):
            self.parts[place] += totals[place]
        self.events_counted = world.events

    def _best_rival(self, team: int) -> int:
        best: int = 0
        for side, bit in self.world.truth.bits.items():
            if not bit & team:
                best = max(best, self.world.standing(side).points)
        return best

    def whole_state(self) -> list[float]:
        """The truth, for a critic: the team's units and then the rest, each in reading order."""
        truth, menu = self.world.truth, self.menu
        team: int = truth.team_bits[self.side]
        units = sorted(
            [(not it.placed, it.y, it.x, it.id) for it in truth.troops.roster if it.in_play()]
        )
        rows = [truth.row(entry[3]) for entry in units]
        values: list[float] = []
        for friend, room in ((True, menu.friend_rows), (False, menu.enemy_rows)):
            listed = [it for it in rows if (it.team == team) == friend][:room]
            for unit in listed:
                place = (unit.x / truth.field.width, unit.y / truth.field.height)
                values += [1, friend, *(place if unit.placed else (-1, -1))]
                values += [unit.hp / unit.max_hp, squash(unit.hp, 20), unit.moved, unit.acted]
                values += [unit.gone_to_ground, unit.seen & ~unit.team != 0]
            values += [0] * 10 * (room - len(listed))
        lead = self.world.standing(self.side).points - self._best_rival(team)
        return [*values, min(1, self.world.clock().round / truth.field.rounds), squash(lead, 8)]
