"""A file's first record, and the parts of it that all matches of one scenario share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from defilade.components.base import MATCH, SIDE
from defilade.components.events import Event
from defilade.ecs.codec import State
from defilade.ecs.dice import seed_bytes
from defilade.ecs.extension import Extension
from defilade.match import Match
from defilade.replays.engine import as_plain, components_of
from defilade.replays.format.baseline import baseline
from defilade.replays.format.packing import Packer
from defilade.replays.format.schema import Declared, schema_of, words_of
from defilade.replays.format.sink import encode
from defilade.replays.format.stream import FORMAT, NO_LINK, VERSION
from defilade.rules.ruleset import RULES_VERSION
from defilade.scenarios.scenario import Scenario


class Header(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`midway` marks a recording begun after its match was. A fogged one has a `side`, no seed."""

    format: str
    version: int
    rules_version: int
    seed: Annotated[bytes, Meta(min_length=16, max_length=16)] | None
    side: str | None = None
    midway: bool = False
    extensions: list[tuple[str, int]] = []
    types: Declared = {}
    scenario: Any
    state: Any
    stories: Any
    chain: bytes


class Encoding:
    """How the matches of a scenario and some extensions are written."""

    def __init__(self, scenario: Scenario, extensions: tuple[Extension, ...]) -> None:
        schema = schema_of(extensions)
        self.declared = schema.declared
        self.packer = Packer(schema, words_of(scenario))
        self._baseline = baseline(scenario)
        self._units: dict[str, tuple[Any, list[Any]]] = {}
        self._needs = [(each.name, each.version) for each in extensions]
        packed = Packer(schema, words_of(None)).part("Scenario", scenario)
        self._scenario = msgspec.Raw(encode(packed))

    def state(self, state: State) -> list[Any]:
        """A state, as its changes from the baseline."""
        return self.packer.between(self._baseline, state)

    def state_of(self, match: Match) -> list[Any]:
        """`state(match.state())`. Units start alike in every match, so each is remembered."""
        names, items, now = list[Any](), list[Any](), components_of(match)
        for name in sorted(now.keys() | self._baseline.keys()):
            held, (last, packed) = now.get(name, {}), self._units.get(name, (None, []))
            if held != last:
                was = {name: self._baseline.get(name, {})}
                packed = self.packer.between(was, {name: as_plain(match, held)})
                if name in self._baseline or name == MATCH or name.startswith(SIDE):
                    self._units[name] = held.copy(), packed
            half = len(packed) // 2
            names += packed[:half]
            items += packed[half:]
        return names + items

    def header(
        self, seed: int | None, state: list[Any], stories: Mapping[str, Sequence[Event]]
    ) -> Header:
        """The header of a file that begins at a packed state."""
        return Header(
            format=FORMAT,
            version=VERSION,
            rules_version=RULES_VERSION,
            seed=None if seed is None else seed_bytes(seed),
            extensions=self._needs,
            types=self.declared,
            scenario=self._scenario,
            state=state,
            stories=[self.packer.values(story) for story in stories.values()],
            chain=NO_LINK,
        )


@dataclass(frozen=True)
class _Key:
    digest: str
    extensions: tuple[Extension, ...]
    scenario: Scenario = field(compare=False)


@lru_cache(maxsize=8)
def _cached(key: _Key) -> Encoding:
    return Encoding(key.scenario, key.extensions)


def encoding_of(scenario: Scenario, extensions: tuple[Extension, ...]) -> Encoding:
    """The encoding, made once for a run of matches."""
    return _cached(_Key(scenario.digest, extensions, scenario))
