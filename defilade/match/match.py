"""A match: how it starts, what its referee can ask, and its copies."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from operator import index
from typing import Any, TypeVar

import msgspec

from defilade.components import Component, Profile, Result
from defilade.components.orders import Order
from defilade.components.referee import LoadDice
from defilade.ecs.agenda import Agenda
from defilade.ecs.codec import State
from defilade.ecs.dice import PURPOSES, KeyedDice, seed_bytes
from defilade.ecs.extension import Extension
from defilade.ecs.knowledge import Knowledge, known_to, may_see, through_lens
from defilade.ecs.world import World
from defilade.match.actions import field_for
from defilade.match.checks import checked_cell, refuse
from defilade.match.imagination import imagined_entities, imagined_unit
from defilade.match.rollout import POLICIES, Rollout
from defilade.match.roster import entry
from defilade.match.rulebook import Rulebook, needed_extensions, rulebook
from defilade.match.snapshot import Saved, SnapshotError, check_entities, pack, unpack
from defilade.match.story import Story
from defilade.match.turns import Stories, Turns
from defilade.match.view import View
from defilade.rules.ruleset import RULES_VERSION
from defilade.rules.terrain import Tile
from defilade.rules.unit import Unit
from defilade.scenarios.scenario import Scenario

C = TypeVar("C", bound=Component)


class Match(Turns):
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
        self._adopt(rulebook(extensions, scenario.battlefield).opening(scenario, seed))
        self._run(Agenda("start"), None)

    def _adopt(self, world: World) -> "Match":
        self._scenario = world.scenario
        self._begin(world, _imagined)
        return self

    @property
    def scenario(self) -> Scenario:
        """The scenario being played. That of an imagined match lists no units."""
        if self._scenario is None:
            self._scenario = Scenario.without_units(self._world.truth.field)
        scenario: Scenario = self._scenario
        return scenario

    @property
    def seed(self) -> int:
        """The seed of the dice. Whoever knows it can foresee them."""
        seed: int = self._world.dice.seed
        return seed

    @property
    def extensions(self) -> tuple[Extension, ...]:
        """The house rules in play."""
        return self._book.extensions

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides, in order of play."""
        return self._world.clock().order

    @property
    def points(self) -> dict[str, int]:
        """Each side's objective points."""
        return {side: self._world.standing(side).points for side in self.sides}

    @property
    def units(self) -> tuple[Unit, ...]:
        """The units of every side that are in play."""
        return self._world.truth.in_play(-1)

    def unit(self, name: str) -> Unit:
        """Any unit that has been in the match. A dead one has no `hp` and no cell."""
        try:
            return self._world.truth.row(name).unit()
        except KeyError:
            raise KeyError(f"the match has no unit {name!r}") from None

    def component(self, entity: str, kind: type[C]) -> C | None:
        """An entity's component, built in or a house rule's."""
        return self._world.find(entity, kind)

    def terrain_at(self, cell: Sequence[int]) -> Tile:
        """What a cell holds: its `kind`, `durability` and `height`."""
        truth = self._world.truth
        return truth.tile(checked_cell(truth, cell))

    def sight(self, unit: str, target: str) -> str:
        """How one unit sees another: "easy", "difficult", "hidden" or "blocked"."""
        return self._world.sight(self.unit(unit).id, self.unit(target).id)

    def roster(self, side: str) -> list[dict[str, Any]]:
        """A side's survivors and those that left, as a scenario's units. Give each a place."""
        refuse(None if side in self._stories else "unknown_side")
        rows = self._world.truth.troops.roster
        return [entry(self._world, row) for row in rows if row.side == side and row.hp]

    def load_dice(self, **faces: int | Sequence[int]) -> None:
        """Fix the next rolls, for tests: `load_dice(to_hit=18, d10=5, damage=[6, 2])`.

        The purposes are to_hit, d10, limb, damage, scatter_direction, scatter_cells, spot, hide,
        agility, fall, collapse and morale, and any of a house rule's. It is a referee order.
        """
        if not self.extensions and (unknown := sorted(set(faces).difference(PURPOSES))):
            raise ValueError(
                f"no die is rolled for {unknown[0]!r}; there are {', '.join(PURPOSES)}"
            )
        listed: dict[str, Any] = {
            key: each if hasattr(each, "__len__") else [each] for key, each in faces.items()
        }
        self.referee(LoadDice(listed))

    def fork(self) -> "Match":
        """An independent copy, with the same dice to come."""
        other = Match.__new__(type(self))._adopt(self._world.fork(self._world.dice))
        other._stories, other._earlier = self._stories.copy(), self._earlier
        other._views = self._views.copy()
        return other

    def rollout(
        self, seed: int = 0, policy: str = "random", rounds: int | None = None, record: bool = False
    ) -> "Playout":
        """Play a copy to its end, or for some `rounds`, with the dice of another seed."""
        if policy not in POLICIES:
            raise ValueError(f"a policy is one of {', '.join(POLICIES)}, not {policy!r}")
        if rounds is not None and index(rounds) < 1:
            raise ValueError(f"a rollout plays at least one round, not {rounds}")
        world = self._world.fork(KeyedDice(seed))
        copy, most = Match.__new__(Match)._adopt(world), world.truth.field.rounds

        def view(side: str) -> View:
            return View(known_to(world, side), Story(), self._book, _imagined)

        played = Rollout(world, view, policy == "greedy", bool(record))
        played.play(most if rounds is None else min(most, max(1, self.round) + rounds - 1))
        return Playout(copy.result, played.count, copy, played.steps)

    def digest(self) -> str:
        """A fingerprint of the scenario and the whole state, the seed aside. Not for players."""
        return blake2b(
            f"{self.scenario.digest}{self._world.digest()}".encode(), digest_size=16
        ).hexdigest()

    def state(self) -> State:
        """Every entity's components, as plain data: `state()["r1"]["Health"]["hp"]`."""
        return self._world.state()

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
        book = rulebook(extensions, scenario.battlefield)
        try:
            entities = book.codec.entities(state)
            check_entities(scenario, entities)
            world = book.world(scenario.battlefield, scenario, seed, entities)
        except (ValueError, LookupError, TypeError, OverflowError, msgspec.MsgspecError) as error:
            raise SnapshotError(f"the stored state is not valid: {error}") from None
        match = cls.__new__(cls)._adopt(world)
        match._earlier = stories
        return match

    def _apply(self, writes: Iterable[tuple[str, type[Component], Component | None]]) -> None:
        """For replays: put recorded components in, and run no rule."""
        world, self._views = self._world, {}
        for entity, kind, component in sorted(writes, key=lambda write: write[1] is not Profile):
            if component is None:
                world.remove(entity, kind)
                continue
            if (field := field_for(world.truth.field, [component])) is not world.truth.field:
                world.truth.take_field(field, world.entities)
            world.set(entity, component)
        world.commit()

    def _known(self, side: str, entity: str) -> list[Component]:
        """For replays: what `imagine` would give one unit, but for its number, without a View."""
        world, known = self._world, through_lens(self._world, side)
        row = known.troops.get(entity)
        if row is None:
            return []
        twin = row.known_to(known.bit, known.team, known.clock.active == side)
        if known.troops.get(twin.guarding or "") is None:
            twin.guarding = None
        extras = world.truth.extras.get(entity, {}).values()
        seen = [each for each in extras if may_see(world, side, entity, each.audience)]
        return imagined_unit(known, world.codec, twin) + seen

    def __copy__(self) -> "Match":
        return self.fork()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).restore, (self.snapshot(), self.extensions)

    def __repr__(self) -> str:
        return f"<Match in round {self.round}: {self.result or self.active_side!r}>"


class Playout(msgspec.Struct, frozen=True):
    """How a rollout ended: its `result`, if any, its `count` of moves and attacks, and the `match`.

    With `record`, `steps` has the orders of each step. An empty one ends a turn.
    """

    result: Result | None
    count: int
    match: Match
    steps: list[list[Order]] | None


def _imagined(known: Knowledge, seed: Any, book: Rulebook) -> Match:
    world = book.world(known.field, None, seed, imagined_entities(known, book.codec))
    world.run(Agenda("imagine"))
    return Match.__new__(Match)._adopt(world)
