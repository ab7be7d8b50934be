"""One match on a server: one change at a time, and none seen until it is stored.

Other processes may change it too. A change is stored only if it follows the stored version, and
is otherwise tried again from there.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from time import time
from typing import Any, TypeVar

import msgspec

from defilade.components.referee import Resign
from defilade.replays.format.stream import LINK
from defilade.server.hosting.listeners import Listeners
from defilade.server.hosting.resources import Resources
from defilade.server.hosting.runner import DUTY_SECONDS, Runner, is_isolated
from defilade.server.messages import Orders, check_count
from defilade.server.refusals import Refusal
from defilade.server.storage.records import MatchEntry, Progress, Receipt, Record, Terms, news_of
from defilade.server.storage.timetable import LEASE_SECONDS
from defilade.server.workers import jobs
from defilade.server.workers.recorded_match import Command, CommandResult, RecordedMatch

T = TypeVar("T")

_RESIGNATION = b"resign"  # its fingerprint
_ROW_BYTES = 100  # the storage that even an empty request uses
log = logging.getLogger(__name__)


def entry_after(
    record: Record,
    outcome: CommandResult,
    command: bytes | None = None,
    receipt: Receipt | None = None,
) -> MatchEntry:
    """What there is to store. A bot's turn is leased to this process from the start."""
    before, terms = record.progress, record.terms
    progress = Progress(
        outcome.round,
        outcome.active_side,
        outcome.result,
        before.seqs | {receipt.side: receipt.seq + 1} if receipt else before.seqs,
        before.size + _ROW_BYTES + len(outcome.replay) + (len(receipt.answer) if receipt else 0),
        outcome.replay[-LINK:] or before.link,
    )
    turn, deadline, due = record.turn, record.deadline, None
    if outcome.new_turn:
        turn, deadline = turn + 1, None
        if progress.active in terms.bots:
            due = time() + LEASE_SECONDS
        elif progress.active is not None and terms.turn_seconds:
            due = deadline = time() + terms.turn_seconds
    record = Record(record.number, record.id, terms, record.version + 1, turn, progress, deadline)
    news = news_of(record) if outcome.new_turn else None
    return MatchEntry(record, outcome.replay, command, receipt, due, news)


class HostedMatch:
    """`record` is the latest that this process has read or written."""

    def __init__(
        self,
        resources: Resources,
        record: Record,
        on_turn: Callable[["HostedMatch"], None],
        copy: RecordedMatch | None = None,
    ) -> None:
        self.resources, self.record, self._on_turn = resources, record, on_turn
        self.runner, self.listeners = Runner(resources, record, copy), Listeners(resources)
        self.lacking = resources.installed.lacking(record.terms.needs)
        self._lock = asyncio.Lock()
        self._queues: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._stale = 0  # how often `mark_stale` was called since `record` was read

    def unload(self) -> None:
        """Let go of the match. The store has all of it."""
        self.runner.copy = None

    def mark_stale(self) -> None:
        """Note that the stored match may have changed."""
        self._stale += 1
        self.listeners.wake()

    async def current(self, fetch: bool = False) -> Record:
        """The record, read again if it may be stale."""
        if fetch or self._stale:
            stale = self._stale
            found = await self.resources.store.find(self.record.id)
            if found is None:
                raise Refusal("unknown_match")
            if found.version >= self.record.version:
                self.record = found
            if self._stale == stale:
                self._stale = 0
        return self.record

    async def read(self, function: Callable[..., T], *args: Any) -> T:
        """A function of the match, which must not change it."""
        async with self._lock:
            return await self._read(await self.current(), function, *args)

    async def _read(self, record: Record, function: Callable[..., T], *args: Any) -> T:
        self.resources.touch(self)
        return await self.runner.run(record, DUTY_SECONDS, function, *args)

    async def show(self, side: str, function: Callable[..., T], *args: Any) -> T:
        """A function of a side's view and `seq`."""
        async with self._lock:
            record = await self.current()
            seq = record.progress.seqs.get(side, 0)
            return await self._read(record, jobs.on_view, side, function, seq, *args)

    async def preview(
        self, who: Hashable, side: str, function: Callable[..., T], *args: Any, slow: bool = False
    ) -> T:
        """A function of a side's view that holds up no order, one at a time for each asker."""
        self._require_rules()
        async with self._queues[who]:
            record, seconds = await self.current(), self.resources.limits.preview_seconds
            if not (slow or record.terms.uploaded or is_isolated(record)):
                view = await self.read(RecordedMatch.view, side)
                return await asyncio.to_thread(function, view, *args)
            self.resources.touch(self)
            job = (side, function, *args)
            return await self.runner.in_worker("previews", record, seconds, jobs.on_view, *job)

    async def read_replay(self, function: Callable[..., T], *args: Any) -> T:
        """A function of the stored replay and the house rules, in a worker, one at a time."""
        async with self._queues[None]:
            job = partial(function, await self.replay(), self.runner.extensions, *args)
            lanes = self.resources.lanes("replays")
            return await lanes.run(self.runner, lambda pool: pool.run(DUTY_SECONDS, job))

    async def replay(self) -> bytes:
        """The stored replay, so far."""
        return await self.resources.store.replay(await self.current())

    def _require_rules(self) -> None:
        if self.lacking:
            raise Refusal("cannot_resume", f"this server lacks {' and '.join(self.lacking)}")

    async def order(self, side: str, request: Orders) -> bytes:
        """Carry out a side's request, or repeat the answer if it has been. Gives JSON."""
        limits = self.resources.limits
        check_count(request.orders, limits.orders)
        receipt = Receipt(side, request.seq, request.fingerprint(), b"")
        command = Command(side, [request.orders], request.end_turn)
        async with self._lock:
            while True:
                record = await self.current()
                seq = record.progress.seqs.get(side, 0)
                if request.seq > seq:
                    raise Refusal("seq_ahead")
                if request.seq < seq:
                    first, answer = await self.resources.store.receipt(record, side, request.seq)
                    if first != receipt.request:
                        raise Refusal("seq_used")
                    return answer
                self._require_rules()
                only_ends_turn = request.end_turn and not request.orders
                if record.progress.size > limits.match_bytes and not only_ends_turn:
                    raise Refusal("match_too_long")
                if done := await self._commit(record, command, limits.step_seconds, receipt):
                    return bytes(done.events)

    async def resign(self, side: str) -> bytes:
        """Put a side out, or repeat the answer if it has resigned. Gives JSON."""
        command = Command(side, referee=[Resign(side)])
        async with self._lock:
            while True:
                record = await self.current()
                if seq := record.progress.seqs.get(side, 0):
                    last, answer = await self.resources.store.receipt(record, side, seq - 1)
                    if last == _RESIGNATION:
                        return answer
                receipt = Receipt(side, seq, _RESIGNATION, b"")
                if done := await self._commit(record, command, DUTY_SECONDS, receipt):
                    return bytes(done.events)

    async def change(
        self, command: Command, wanted: Callable[[Record], bool]
    ) -> CommandResult | None:
        """Carry out the server's or the host's command, if it is still `wanted`."""
        self._require_rules()
        async with self._lock:
            while wanted(record := await self.current()):
                if done := await self._commit(record, command, DUTY_SECONDS):
                    return done
        return None

    async def _commit(
        self, record: Record, command: Command, seconds: float, receipt: Receipt | None = None
    ) -> CommandResult | None:
        """Change the match and store the change. None if another process got in first."""
        self.resources.touch(self)
        outcome = await self.runner.step(record, seconds, RecordedMatch.apply, command)
        # The host's own orders may hold anything, so other copies read their outcome instead.
        played = None if command.side is None else msgspec.json.encode(command)
        answered = receipt and Receipt(*receipt[:3], outcome.events)
        entry, stored = entry_after(record, outcome, played, answered), False
        try:
            stored = await self.resources.store.append(entry)
        finally:
            if not stored:  # a write that failed may have landed all the same
                self.mark_stale()
        if not stored:
            self.resources.metrics.count("conflict")
            return None
        if entry.record.version > self.record.version:
            self.record = entry.record._replace(terms=self.record.terms)
        self.listeners.wake()
        if outcome.new_turn:
            self._on_turn(self)
        return outcome

    async def amend(self, change: Callable[[Terms], Terms]) -> None:
        """Change the terms, such as the tokens."""
        try:
            await self.resources.store.amend(self.record.id, change)
        finally:
            self.mark_stale()

    async def delete(self) -> None:
        """Remove the match from the store, even if it cannot be resumed."""
        async with self._lock:
            try:
                await self.resources.store.delete(self.record.id)
            finally:
                self.unload()
                self.mark_stale()
        log.info("match %s is deleted", self.record.id)
