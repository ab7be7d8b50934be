"""The part of a Match that plays: orders go in, and events and views come out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from weakref import ref

from defilade.components import Result
from defilade.components.events import Event
from defilade.components.orders import Order
from defilade.components.referee import RefereeOrder
from defilade.ecs.agenda import Agenda
from defilade.ecs.knowledge import known_to, through_lens
from defilade.ecs.step import Step
from defilade.ecs.world import World
from defilade.match.checks import checked_orders
from defilade.match.planning import plan
from defilade.match.rulebook import Rulebook
from defilade.match.story import Story, add_chapters
from defilade.match.view import View
from defilade.rules.refusals import IllegalOrder

Stories = Callable[[], Mapping[str, Sequence[Event]]]

_UNTOLD = Story()


class Turns:
    """A world, each side's story of it, and those who listen to its steps."""

    _book: Rulebook
    _world: World
    _imagine: Any  # what its views make a match with
    _stories: dict[str, Story]
    _earlier: Stories | None  # gives what came before them, if that has yet to be read
    _views: dict[str, Any]  # held weakly, so that an idle match does not pay for them
    _listeners: list[Callable[[Step], None]]
    _announcing: bool

    def _begin(self, world: World, imagine: Any) -> None:
        self._book, self._world, self._imagine = world.book, world, imagine
        self._stories, self._earlier = dict.fromkeys(world.truth.bits, _UNTOLD), None
        self._views, self._listeners, self._announcing = {}, [], False

    @property
    def active_side(self) -> str:
        """The side whose turn it is."""
        return self._world.clock().active

    @property
    def round(self) -> int:
        """The round, from 1. It is 0 while units are being deployed."""
        return self._world.clock().round

    @property
    def result(self) -> Result | None:
        """None until the match ends; then its `winner` (None for a draw) and `reason`."""
        return self._world.result()

    def view(self, side: str) -> View:
        """What a side knows now. It does not change as the match goes on."""
        held = self._views.get(side)
        view: View | None = None if held is None else held()
        if view is None:
            known = known_to(self._world, _own_name(self._world, side))
            if self._earlier is not None:
                self._recall()
            view = View(known, self._stories[side], self._book, self._imagine)
            self._views[side] = ref(view)
        return view

    def act(
        self, orders: Order | Iterable[Order | dict[str, Any]], side: str | None = None
    ) -> list[Event]:
        """Run one step of the active side's orders, or raise IllegalOrder and change nothing.

        With `side`, it is refused unless that side is active, and gives only that side's events.
        """
        active, checked = self._check_turn(side), checked_orders(self._world.codec, orders)
        if not checked:
            return []
        known = through_lens(self._world, active)
        return self._run(plan(known, self.view, self._book.vetoes, checked), side)

    def end_turn(self, side: str | None = None) -> list[Event]:
        """End the active side's turn. `side` is as for `act`."""
        self._check_turn(side)
        return self._run(Agenda("end_turn"), side)

    def referee(
        self, orders: RefereeOrder | Iterable[RefereeOrder | dict[str, Any]]
    ) -> list[Event]:
        """Run one step of the host's orders, in anybody's turn."""
        self._check_turn(None)
        checked = self._book.codec.referee_orders(orders)
        return self._run(Agenda("referee", checked), None) if checked else []

    def _recall(self) -> None:
        if self._earlier is not None:
            earlier = self._earlier()
            for side, story in self._stories.items():
                self._stories[side] = Story().continued([*earlier.get(side, ()), *story.since(0)])
            self._earlier = None

    def _check_turn(self, side: str | None) -> str:
        if self._announcing:
            raise RuntimeError("a step cannot be started from inside a listener")
        if side is not None and side not in self._stories:
            raise IllegalOrder("unknown_side")
        truth = self._world.truth
        if truth.result is not None:
            raise IllegalOrder("match_over")
        active = truth.clock.active
        if side is not None and side != active:
            raise IllegalOrder("not_your_turn")
        return active

    def _run(self, agenda: Agenda, side: str | None) -> list[Event]:
        world, heard = self._world, bool(self._listeners)
        active = world.clock().active if heard else ""
        world.run(agenda, heard)
        self._views = {}
        add_chapters(self._stories, world.told)
        if side is None and not heard:
            return world.events
        told = {name: world.told[place] for place, name in enumerate(self._stories)}
        events = world.events if side is None else told[side]
        if heard:
            self._announce(Step(agenda.kind, active, agenda.orders, world.stages, told))
        return events

    def _announce(self, step: Step) -> None:
        """Every listener hears of a step, in order, even if an earlier one raises."""
        failure, self._announcing = None, True
        for listener in tuple(self._listeners):
            try:
                listener(step)
            except BaseException as error:
                failure = failure or error
        self._announcing = False
        if failure is not None:
            raise failure

    def add_listener(self, listener: Callable[[Step], None]) -> None:
        """Have a function called with each Step once it has happened. Forks do not inherit it."""
        if not callable(listener):
            raise TypeError(f"a listener is a function, not {listener!r}")
        self._listeners.append(listener)

    def remove_listener(self, listener: Callable[[Step], None]) -> None:
        """Stop calling a listener."""
        self._listeners.remove(listener)


def _own_name(world: World, side: str) -> str:
    """A side as the scenario names it: a caller's name may be an enum."""
    for name in world.truth.bits:
        if name == side:
            return name
    raise IllegalOrder("unknown_side")
