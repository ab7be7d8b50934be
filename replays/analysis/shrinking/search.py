"""Tries smaller cases until none shows the fault. Given time, it always finds the same one."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from defilade.replays.analysis.shrinking import edits
from defilade.replays.analysis.shrinking.case import Case, CaseSize, CaseStep, played
from defilade.replays.format.errors import ReplayError
from defilade.replays.format.sink import Target, save
from defilade.replays.replay import Replay, load
from defilade.scenarios import Scenario, parse_scenario, scenario_to_toml

Check = Callable[[Replay], object]

SEEDS = 400  # tried when a case's turns are renumbered, since its dice are keyed by turn
STARTS = 24  # of the latest steps, tried as the new start

_LISTS = ("units", "goals", "teams", "sides", "objectives", "edges")
_PARTS = (
    edits.orders,
    *map(edits.listed, _LISTS),
    edits.steps,
    edits.zone_cells,
    edits.terrain,
    edits.weapons,
)


class Shrunk(Struct, frozen=True):
    """The smallest `replay` found. Its sizes count `orders`, `units` and `steps`.

    `finished` is false if time ran out while there were still things to try.
    """

    replay: Replay
    before: CaseSize
    after: CaseSize
    tries: int
    finished: bool


class _TimeUp(Exception):
    """The search has had its time."""


def _as_in_a_file(scenario: Scenario) -> Scenario | None:
    """The scenario that a test would play. None if no file could have it."""
    with suppress(ValueError):
        return parse_scenario(scenario_to_toml(scenario))
    return None


class _Search:
    """`best` is the smallest case so far that shows the fault, and `replay` is its replay."""

    def __init__(self, source: Replay, check: Check, seconds: float | None) -> None:
        self._check, self._extensions, self.tries = check, source.reader.extensions, 0
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._house = [kind.__name__ for each in self._extensions for kind in each.components]
        name, steps = source.reader.name, [CaseStep(it.kind, it.orders) for it in source]
        case = Case(source.scenario, source.seed or 0, steps)
        self.before, self._writable = case.size, bool(_as_in_a_file(source.scenario))
        if source.reader.header.midway:
            case = edits.begun_at(case, source, 0, self._house)
            clock = source.state(0)["@match"]["Clock"]
            case = replace(case, steps=[CaseStep("end_turn")] * clock["turn"] + steps)
        self.best, data = played(case, self._extensions)
        self.replay = load(data, self._extensions)
        if check(self.replay):  # the file itself may be from before the fault came in
            return
        if check(source):
            raise ReplayError(
                f"the fault shows in {name}, but not when its orders are played again from a new "
                "match: `verify` says whether the rules have changed since"
            )
        raise ReplayError(f"the check is false for {name}: it must be true while a fault shows")

    def offer(self, make: Callable[[], Case]) -> bool:
        """Take a case if it is smaller, and shows the fault."""
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise _TimeUp
        self.tries += 1
        # A rule or a check may fail in any way once the unit or the step that it expects is gone.
        with suppress(Exception):
            found = self._showing(make())
            if found and self._writable:
                written = _as_in_a_file(found[0].scenario)
                found = self._showing(replace(found[0], scenario=written)) if written else None
            if found:
                self.best, self.replay = found
                return True
        return False

    def _showing(self, case: Case) -> tuple[Case, Replay] | None:
        case, data = played(case, self._extensions)
        if case.size < self.best.size and self._check(replay := load(data, self._extensions)):
            return case, replay
        return None

    def first_of(self, cases: Iterable[Case], seeds: int = 0) -> bool:
        """Take the first of some cases that will do, with its own seed or one of the first few."""
        with suppress(ValueError):  # an edit may give an invalid scenario
            for case in (each for each in cases if each.size < self.best.size):
                for seed in (case.seed, *range(seeds)):
                    if self.offer(partial(replace, case, seed=seed)):
                        return True
        return False

    def cut_short(self) -> None:
        """Drop the steps after the fault, by bisection."""
        case, low, high = self.best, 0, len(self.best.steps)
        while low < high:
            middle = (low + high) // 2
            if self.offer(partial(replace, case, steps=case.steps[:middle])):
                high = middle
            else:
                low = middle + 1

    def start_later(self) -> None:
        """Put as many steps as can be into the scenario."""
        case, replay = self.best, self.replay
        busy = [number for number, call in enumerate(case.steps, 1) if call.orders][::-1]
        for step in busy[:STARTS] + busy[STARTS :: max(1, len(busy) // STARTS)]:
            for house in [self._house] * bool(self._house) + [[]]:
                if self.offer(partial(edits.begun_at, case, replay, step, house)):
                    return
            # Without deployment the turns have other numbers, and so other dice.
            if step in busy[1:2] and any(unit.deploy for unit in case.scenario.units):
                later = (edits.begun_at(case, replay, step, it) for it in [self._house])
                if self.first_of(later, SEEDS):
                    return

    def thin(self, parts_of: Callable[[Case], edits.Parts]) -> None:
        """Drop runs of parts, of halving length, from the end."""
        parts, keeping = parts_of(self.best)
        length = len(parts)
        while length:
            end = len(parts)
            while end > 0:
                start = max(0, end - length)
                if self.offer(partial(keeping, [*parts[:start], *parts[end:]])):
                    parts, keeping = parts_of(self.best)
                end = min(start, len(parts))
            length //= 2

    def run(self) -> None:
        """Repeat every edit until none helps."""
        size = None
        while size != self.best.size:
            size = self.best.size
            self.cut_short()
            self.start_later()
            for parts_of in _PARTS:
                self.thin(parts_of)
            while self.first_of(edits.placed(self.best, self.replay)):
                pass
            while self.first_of(edits.merged(self.best)):
                pass
            self.first_of(edits.cropped(self.best))
            self.offer(partial(edits.tidied, self.best))
            if size == self.best.size:  # this costs most, so it waits until the case is small
                self.first_of(edits.hurried(self.best, self.replay), SEEDS)


def shrink(
    replay: Replay, check: Check, target: Target | None = None, seconds: float | None = None
) -> Shrunk:
    """The fewest orders, units and steps for which `check(replay)` is still true.

    Each candidate is played under the running rules. Its units may start where, and as, they were
    later on; its map may be smaller; and it may have another seed. It is saved to `target`, if any.
    """
    if replay.side is not None:
        raise ReplayError(f"{replay.reader.name} is fogged, so it has no seed to play again with")
    replay.reader.require_extensions()
    search, finished = _Search(replay, check, seconds), False
    with suppress(_TimeUp):
        search.run()
        finished = True
    if target is not None:
        save(search.replay.records(-1), target)
    return Shrunk(search.replay, search.before, search.best.size, search.tries, finished)
