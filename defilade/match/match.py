"""A match: orders go in at one door, and events come out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, TypeVar
from weakref import ref

import msgspec
from msgspec.structs import asdict

from defilade.components import Component, Result
from defilade.components.events import Event
from defilade.components.orders import Order
from defilade.components.referee import LoadDice, RefereeOrder
from defilade.ecs.codec import State
from defilade.ecs.dice import PURPOSES, seed_bytes
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge
from defilade.ecs.step import Agenda, Step
from defilade.ecs.world import World
from defilade.match.imagination import imagined_entities
from defilade.match.planning import plan
from defilade.match.rulebook import Rulebook, needed_extensions, rulebook
from defilade.match.snapshot import Saved, SnapshotError, check_entities, pack, unpack
from defilade.match.story import Story
from defilade.match.view import View, checked_cell
from defilade.rules.refusals import IllegalOrder
from defilade.rules.ruleset import RULES_VERSION
from defilade.rules.terrain import Tile
from defilade.rules.unit import Unit
from defilade.scenarios.scenario import Scenario

C = TypeVar("C", bound=Component)
Stories = Callable[[], Mapping[str, Sequence[Event]]]


class Match:
    """One game of a scenario. The same seed and orders always give the same match.

    Its own queries are the referee's, and see everything: hand players a `view`. Matches share
    nothing, but one match is for one thread at a time.
    """

    def __init__(
        self, scenario: Scenario, seed: int = 0, extensions: Iterable[Extension] = ()
    ) -> None:
        if not isinstance(scenario, Scenario):
            raise TypeError(
                "a Match needs a Scenario: load_scenario gives one from a name or a path"
            )
        book = rulebook(extensions)
        self._adopt(book, book.opening(scenario, seed), scenario)
        self._run(Agenda("start"), None)

    def _adopt(self, book: Rulebook, world: World, scenario: Scenario | None) -> "Match":
        self._book, self._world, self._scenario = book, world, scenario
        self._stories = dict.fromkeys(world.truth.field.sides, Story())
        self._earlier: Stories | None = None
        self._views: dict[str, ref[View]] = {}
        self._listeners: list[Callable[[Step], None]] = []
        self._announcing = False
        return self

    @classmethod
    def _imagined(cls, known: Knowledge, seed: int, extensions: Iterable[Extension]) -> "Match":
        book = rulebook(extensions)
        world = book.world(known.field, seed, imagined_entities(known))
        world.run(Agenda("imagine"))
        return cls.__new__(cls)._adopt(book, world, None)

    @property
    def scenario(self) -> Scenario:
        """The scenario being played. That of an imagined match lists no units."""
        if self._scenario is None:
            self._scenario = Scenario(**asdict(self._world.truth.field), units=())
        return self._scenario

    @property
    def seed(self) -> int:
        """The seed of the dice. Whoever knows it can foresee them."""
        return self._world.dice.seed

    @property
    def extensions(self) -> tuple[Extension, ...]:
        """The house rules in play."""
        return self._book.extensions

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides, in order of play."""
        return self._world.index.clock.order

    @property
    def active_side(self) -> str:
        """The side whose turn it is."""
        return self._world.index.clock.active

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._world.index.clock.round

    @property
    def result(self) -> Result | None:
        """None until the match ends; then its `winner` (None for a draw) and `reason`."""
        return self._world.index.result

    @property
    def points(self) -> dict[str, int]:
        """Each side's objective points."""
        return {side: self._world.index.standings[side].points for side in self.sides}

    @property
    def units(self) -> tuple[Unit, ...]:
        """The living units of every side."""
        return tuple(unit for unit in self._world.truth.units.values() if unit.hp)

    def unit(self, name: str) -> Unit:
        """Any unit that has been in the match. A dead one has no `hp` and no cell."""
        try:
            return self._world.truth.units[name]
        except KeyError:
            raise KeyError(f"the match has no unit {name!r}") from None

    def component(self, entity: str, kind: type[C]) -> C | None:
        """An entity's component, built in or a house rule's."""
        return self._world.peek(entity, kind)

    def terrain_at(self, cell: Sequence[int]) -> Tile:
        """What a cell holds: its `kind`, `durability` and `height`."""
        truth = self._world.truth
        return truth.tile(checked_cell(truth.field, cell))

    def sight(self, unit: str, target: str) -> str:
        """How one unit sees another: "easy", "difficult", "hidden" or "blocked"."""
        watcher = self.unit(unit)
        return self._world.truth.sight().of(watcher.id, watcher.at, self.unit(target).id)

    def view(self, side: str) -> View:
        """What a side knows now. It does not change as the match goes on."""
        # Held weakly, so that an idle match does not pay for views that nobody is looking at.
        held = self._views.get(side)
        view = held() if held else None
        if view is None:
            sides = self._world.truth.field.sides
            if side not in sides:
                raise IllegalOrder("unknown_side")
            if self._earlier is not None:
                self._recall()
            known = self._world.index.known_to(sides[sides.index(side)])
            view = View(known, self._stories[side], self._book.extensions)
            self._views[side] = ref(view)
        return view

    def act(
        self, orders: Order | Iterable[Order | dict[str, Any]], side: str | None = None
    ) -> list[Event]:
        """Run one step of the active side's orders, or raise IllegalOrder and change nothing.

        With `side`, it is refused unless that side is active, and gives only that side's events.
        """
        view = self.view(self._check_turn(side))
        checked = self._book.codec.orders(orders)
        return self._run(plan(view._known, view, checked), side) if checked else []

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

    def load_dice(self, **faces: int | Sequence[int]) -> None:
        """Fix the next rolls, for tests: `load_dice(to_hit=18, d10=5, damage=[6, 2])`.

        The purposes are to_hit, d10, limb, damage, scatter_direction, scatter_cells, spot, hide,
        agility, fall and collapse, and any of a house rule's. It is a referee order like any other.
        """
        if not self.extensions and (unknown := sorted(set(faces).difference(PURPOSES))):
            raise ValueError(
                f"no die is rolled for {unknown[0]!r}; there are {', '.join(PURPOSES)}"
            )
        listed: dict[str, Any] = {
            key: each if hasattr(each, "__len__") else [each] for key, each in faces.items()
        }
        self.referee(LoadDice(listed))

    def _check_turn(self, side: str | None) -> str:
        index = self._world.index
        if self._announcing:
            raise RuntimeError("a step cannot be started from inside a listener")
        if side is not None and side not in self._stories:
            raise IllegalOrder("unknown_side")
        if index.result is not None:
            raise IllegalOrder("match_over")
        if side is not None and side != index.clock.active:
            raise IllegalOrder("not_your_turn")
        return index.clock.active

    def _run(self, agenda: Agenda, side: str | None) -> list[Event]:
        world, stories = self._world, self._stories
        active = world.index.clock.active
        world.run(agenda, recording=bool(self._listeners))
        self._views = {}
        told = dict(zip(stories, world.told, strict=True))
        for name, events in told.items():
            stories[name] = stories[name].continued(events)
        events = world.events if side is None else told[side]
        if self._listeners:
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

    def fork(self) -> "Match":
        """An independent copy, with the same dice to come."""
        other = Match.__new__(type(self))._adopt(
            self._book, self._world.fork(self._world.dice), self._scenario
        )
        other._stories, other._earlier, other._views = (
            self._stories.copy(),
            self._earlier,
            self._views.copy(),
        )
        return other

    def digest(self) -> str:
        """A fingerprint of the scenario and the whole state, the seed aside. Not for players."""
        return blake2b(
            f"{self.scenario.digest}{self._world.digest()}".encode(), digest_size=16
        ).hexdigest()

    def state(self) -> State:
        """Every entity's components, as plain data: `state()["r1"]["Health"]["hp"]`."""
        return self._world.state()

    def _recall(self) -> None:
        if self._earlier is not None:
            earlier = self._earlier()
            for side, story in self._stories.items():
                self._stories[side] = Story().continued([*earlier.get(side, ()), *story.since(0)])
            self._earlier = None

    def snapshot(self) -> bytes:
        """The whole match, seed and stories included, for `restore`."""
        self._recall()
        needs = [(each.name, each.version) for each in self.extensions]
        stories = {side: story.since(0) for side, story in self._stories.items()}
        return pack(
            Saved(RULES_VERSION, needs, seed_bytes(self.seed), self.scenario, self.state(), stories)
        )

    @classmethod
    def restore(cls, snapshot: bytes, extensions: Iterable[Extension] = ()) -> "Match":
        """The match that a snapshot holds, or SnapshotError. Pass the extensions that it needs."""
        saved = unpack(snapshot)
        try:
            book = rulebook(needed_extensions(saved.extensions, extensions))
            stories = {side: book.codec.events(told) for side, told in saved.stories.items()}
        except (ValueError, msgspec.MsgspecError) as error:
            raise SnapshotError(f"the snapshot cannot be restored: {error}") from None
        seed = int.from_bytes(saved.seed)
        return cls.from_state(saved.scenario, seed, saved.state, book.extensions, lambda: stories)

    @classmethod
    def from_state(
        cls,
        scenario: Scenario,
        seed: int,
        state: State,
        extensions: Iterable[Extension] = (),
        stories: Stories | None = None,
    ) -> "Match":
        """A match in a state that `state()` gave, or SnapshotError.

        `stories` gives the events that each side had been told, and is called when first needed.
        """
        book = rulebook(extensions)
        try:
            entities = book.codec.entities(state)
            check_entities(scenario, entities)
            world = book.world(scenario.battlefield, seed, entities)
        except (ValueError, LookupError, TypeError, OverflowError, msgspec.MsgspecError) as error:
            raise SnapshotError(f"the stored state is not valid: {error}") from None
        match = cls.__new__(cls)._adopt(book, world, scenario)
        match._earlier = stories
        return match

    def __copy__(self) -> "Match":
        return self.fork()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).restore, (self.snapshot(), self.extensions)

    def __repr__(self) -> str:
        return f"<Match in round {self.round}: {self.result or self.active_side!r}>"
