"""The terrain, weapons, templates and map symbols that a scenario can name."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from defilade.rules.battlefield import REQUIRED_TERRAIN
from defilade.rules.terrain import MEDIUM, Terrain
from defilade.scenarios.errors import Problems, ScenarioError, closest, shown
from defilade.scenarios.schema.forms import CheckedTable, within
from defilade.scenarios.schema.keys import CATALOGUE
from defilade.scenarios.schema.spellings import fold
from defilade.scenarios.text import read_data

# The names in the first catalogue. An older file may use any later name for something else.
_FIRST = {
    "terrain": """
    open hill water deep_water bog smoke field shrubs scrub hedge trees woods thicket fence low_wall
    sandbags crate barrels fuel_drums wagon boulder wall house pillar bunker ruin rubble""",
    "weapons": """
    knife bayonet sword axe spear flail throwing_axe bow crossbow flash_powder pistol rifle carbine
    shotgun machine_gun sniper_rifle anti_materiel_rifle laser flamethrower grenade stun_grenade
    smoke_grenade gas_grenade rocket mortar field_gun howitzer""",
    "templates": """
    rifleman scout grenadier machine_gunner sniper rocketeer sapper mortar_team gun_crew battery
    swordsman spearman archer crossbowman knight skirmisher goblin ogre""",
}


class Definitions(dict[str, Any]):
    """The definitions of one sort, by name. It is not changed once made.

    The `yielding` ones give way to a file's own of a like name, and to a Tiled map's default.
    """

    def __init__(self, what: str, entries: Mapping[str, Any], yielding: Iterable[str] = ()) -> None:
        super().__init__(entries)
        self.what = what
        self.yielding = frozenset(yielding)

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self:
            names.setdefault(fold(name), []).append(name)
        return names

    def spelt(self, name: str) -> str | None:
        """The one definition that a name can mean, whatever its case and hyphens."""
        if name in self:
            return name
        names = self._folded.get(fold(name), ())
        return names[0] if len(names) == 1 else None

    def find(self, name: str, place: str, problems: Problems) -> str | None:
        """`spelt`, noting a problem if there is none."""
        found = self.spelt(name)
        if found is None and (names := self._folded.get(fold(name))):
            problems.add(place, f"{shown(name)} could mean {shown(names[0])} or {shown(names[1])}")
        elif found is None:
            problems.add(place, f"unknown {self.what} {shown(name)}", closest(name, reversed(self)))
        return found

    def extended(self, entries: CheckedTable | None) -> "Definitions":
        """With more definitions, which replace those of the same names, however they are spelt."""
        if entries is None:
            return self
        # A definition that could not be read stays as a blank, so that its users are not blamed.
        given = {name: CheckedTable(entries.place) for name in sorted(entries.failed)} | entries
        kept = self.making_way(given)
        added: dict[str, Any] = {}
        for name, entry in given.items():
            known = kept.spelt(name) or name
            added[name if known in given or known in added else known] = entry
        return Definitions(self.what, kept | added, kept.yielding)

    def making_way(self, names: Iterable[str]) -> "Definitions":
        """Without the yielding definitions that are spelt like these names."""
        displaced = self.yielding.intersection(map(fold, names))
        kept = {name: entry for name, entry in self.items() if name not in displaced}
        return Definitions(self.what, kept, self.yielding - displaced)

    def named(self, names: Iterable[str]) -> list[str]:
        """The names under which some definitions are kept."""
        return [found for name in names if (found := self.spelt(name))]


class Catalogue:
    """Definitions as files give them, each checked against its form."""

    def __init__(self) -> None:
        self.terrain = Definitions("terrain", {})
        self.weapons = Definitions("weapon", {})
        self.templates = Definitions("template", {})
        self.legend: dict[str, str] = {}

    def extended(self, file: Mapping[str, Any]) -> "Catalogue":
        """With the definitions of one more file."""
        larger = Catalogue()
        larger.terrain = self.terrain.extended(file.get("terrain"))
        larger.weapons = self.weapons.extended(file.get("weapons"))
        larger.templates = self.templates.extended(file.get("templates"))
        larger.legend = self.legend | file.get("legend", {})
        return larger

    def with_shared(self, path: Path, problems: Problems) -> "Catalogue":
        """With the definitions of a catalogue file."""
        try:
            file = CATALOGUE.read(read_data(path), path.name, problems)
        except ScenarioError as error:
            problems.absorb(error.inside(f"catalogue {path}"))
            # Going on would blame every use of the file's definitions.
            raise ScenarioError(problems.found) from None
        larger = self.extended(file)
        return larger.extended({"legend": larger.checked_legend(file.get("legend"), problems)})

    def checked_legend(self, legend: CheckedTable | None, problems: Problems) -> dict[str, str]:
        """A legend with its terrain spelt as defined. What is unknown is noted, and left open."""
        if legend is None:
            return {}
        return dict.fromkeys(sorted(legend.failed), "open") | {
            key: self.terrain.find(name, within(legend.place, key), problems) or "open"
            for key, name in legend.items()
        }

    def kinds(self, names: Iterable[str], problems: Problems) -> tuple[Terrain, ...]:
        """The named terrain, all that it becomes and what the rules need, sorted by name."""
        found: dict[str, Terrain] = {}
        for name in (*REQUIRED_TERRAIN, *names):
            chain: dict[str, Terrain] = {}
            while name not in found and name not in chain:
                chain[name] = self._kind(name, problems)
                name = chain[name].becomes
            at_rest = name == "open" and list(chain) == [name] and not chain[name].durability
            if name in chain and not at_rest:
                loop = " -> ".join([*list(chain)[list(chain).index(name) :][:20], name])
                problems.add(f"{self.terrain[name].place}.becomes", f"goes round a loop: {loop}")
            found |= chain
        return tuple(found[name] for name in sorted(found))

    def _kind(self, name: str, problems: Problems) -> Terrain:
        entry = self.terrain[name]
        becomes = self.terrain.find(
            entry.get("becomes", "open"), f"{entry.place}.becomes", problems
        )
        fields = {"height": max(1, entry.get("size", MEDIUM))} | entry
        fields |= {"tags": tuple(sorted(set(entry.get("tags", ())))), "becomes": becomes or "open"}
        return Terrain(name=name, **fields)


@cache
def builtin_catalogue() -> Catalogue:
    """The definitions that every scenario starts with."""
    problems = Problems()
    file = CATALOGUE.read(read_data(Path(__file__).with_name("catalogue.toml")), "", problems)
    problems.check()
    catalogue = Catalogue().extended(file)
    for sort, first in _FIRST.items():
        definitions = getattr(catalogue, sort)
        definitions.yielding = frozenset(definitions).difference(first.split())
    return catalogue


@cache
def builtin_terrain() -> tuple[Terrain, ...]:
    """Every built-in kind of terrain, sorted by name."""
    return builtin_catalogue().kinds(builtin_catalogue().terrain, Problems())
