"""From a Scenario back to a file's data. Only what differs from the defaults is written."""

from copy import deepcopy
from itertools import chain
from string import ascii_letters, digits
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict, replace

from defilade.rules.dice import Dice
from defilade.rules.recruit import Recruit
from defilade.rules.ruleset import PRESETS
from defilade.rules.terrain import SIZES, Terrain
from defilade.rules.weapon import Weapon
from defilade.scenarios.build import hill_heights
from defilade.scenarios.catalogue import builtin_catalogue, builtin_terrain
from defilade.scenarios.errors import Problems, refuse
from defilade.scenarios.maps.edges import written_edges
from defilade.scenarios.maps.layout import HEIGHT_DIGITS
from defilade.scenarios.mission import written_goal, written_zone
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.schema.notation import FORMAT
from defilade.scenarios.units import Armament, UnitResolver, armaments_of
from defilade.scenarios.writing.toml import to_toml

_SYMBOLS = ascii_letters + digits + "".join(map(chr, range(0x100, 0x220)))


def scenario_to_data(scenario: Scenario) -> dict[str, Any]:
    """The scenario in the file's shape, ready for JSON or for `build_scenario`."""
    return without_map(scenario) | {"map": _map(scenario)}


def scenario_to_toml(scenario: Scenario) -> str:
    """The text of a file that loads as this scenario and needs no other file."""
    return to_toml(scenario_to_data(scenario))


def without_map(scenario: Scenario) -> dict[str, Any]:
    """All of a scenario's data but its [map] table."""
    preset = PRESETS.get(scenario.rules.preset, PRESETS["combined"])
    roster = _Roster(scenario)
    data = {
        "format": FORMAT,
        "name": scenario.name,
        "description": scenario.description,
        "ruleset": preset.preset,
        "rounds": scenario.rounds,
        "darkness": scenario.darkness,
        "sides": list(scenario.sides),
        "teams": [list(team) for team in scenario.teams],
        "objectives": [list(cell) for cell in scenario.objectives],
        "zones": {zone.name: written_zone(zone) for zone in scenario.zones},
        "goals": [written_goal(goal) for goal in scenario.goals],
        "rules": _changes(replace(scenario.rules, preset=preset.preset), preset),
        "terrain": _terrain(scenario),
        "weapons": roster.definitions,
    }
    units = [roster.written(unit) for unit in scenario.units]
    used = {key: value for key, value in data.items() if value}
    return used | deepcopy(scenario.extra) | {"units": units}


def edge_entries(scenario: Scenario) -> list[dict[str, Any]]:
    """The entries of [[map.edges]]."""
    edges = {(a, b): scenario.terrain[kind].name for a, b, kind in scenario.edges}
    return written_edges(edges, scenario.grid == "hex")


def _describe_terrain(kind: Terrain) -> dict[str, Any]:
    """A kind of terrain as a file defines it."""
    return _changes(kind, Terrain(kind.name, height=max(1, kind.size)))


def _describe_weapon(armament: Armament) -> dict[str, Any]:
    """A weapon as a file defines it."""
    weapon, ammo = armament
    fields = {"damage": 0} | _changes(weapon, Weapon(weapon.name, Dice()))
    return fields if ammo is None else fields | {"ammo": ammo}


def _changes(value: Struct, base: Struct) -> dict[str, Any]:
    usual = asdict(base)
    return {key: plain(key, item) for key, item in asdict(value).items() if item != usual[key]}


def plain(key: str, value: Any) -> Any:
    """A value as a file writes it under this key."""
    if isinstance(value, Dice):
        return str(value) if value.count else value.total(0)
    if isinstance(value, Struct):
        return {name: item for name, item in to_builtins(value).items() if item is not None}
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, dict):
        return to_builtins(value)
    return SIZES[value] if key == "size" else value


def _terrain(scenario: Scenario) -> dict[str, Any]:
    """The kinds that differ from the catalogue's, or that the map alone would not load."""
    usual = {kind.name: kind for kind in builtin_terrain()}
    implied = {scenario.terrain[number].name for number in set(scenario.cells)}
    implied |= {scenario.terrain[number].name for _, _, number in scenario.edges}
    implied |= {"hill", "smoke", *(kind.becomes for kind in scenario.terrain)}
    return {
        kind.name: _describe_terrain(kind)
        for kind in scenario.terrain
        if kind != usual.get(kind.name) or kind.name not in implied
    }


def _map(scenario: Scenario) -> dict[str, Any]:
    builtin = builtin_catalogue().legend
    usual = {name: symbol for symbol, name in builtin.items()}
    legend: dict[str, str] = {}
    symbols = {}
    for number in sorted(set(scenario.cells)):
        name = scenario.terrain[number].name
        free = (s for s in chain(name, _SYMBOLS) if s in _SYMBOLS and s not in builtin | legend)
        symbols[number] = usual.get(name) or next(free)
        if name not in usual:
            legend[symbols[number]] = name
    table: dict[str, Any] = {"grid": scenario.grid} | ({"legend": legend} if legend else {})
    table["rows"] = _block(scenario.cells, symbols, scenario.width)
    if scenario.heights != hill_heights(scenario.cells, scenario.terrain):
        if max(scenario.heights) >= len(HEIGHT_DIGITS):
            refuse("map.heights", "ground above level 35 has no digit; export to Tiled instead")
        table["heights"] = _block(scenario.heights, dict(enumerate(HEIGHT_DIGITS)), scenario.width)
    return table | ({"edges": edge_entries(scenario)} if scenario.edges else {})


def _block(cells: bytes, symbols: dict[int, str], width: int) -> str:
    text = cells.decode("latin-1").translate(symbols)
    return "".join(f"{text[start : start + width]}\n" for start in range(0, len(text), width))


class _Roster:
    """Writes units briefly, by the names of weapons and of the templates that they match."""

    def __init__(self, scenario: Scenario) -> None:
        catalogue = builtin_catalogue()
        # A definition of "Rifle" would be read as one of "rifle", so that is written in the unit.
        self._named = {
            name: armament
            for name, armament in armaments_of(scenario.units).items()
            if catalogue.weapons.spelt(name) in (name, None)
        }
        usual = UnitResolver(catalogue, scenario.rules, Problems())
        self.definitions = {
            name: _describe_weapon(armament)
            for name, armament in self._named.items()
            if name not in catalogue.weapons or usual.armament(name) != armament
        }
        self._templates = {}
        for name, entry in catalogue.templates.items():
            body = replace(Recruit("", "", **usual.template(name)), weapons=())
            self._templates[name] = _changes(body, Recruit("", "")) | {"weapons": entry["weapons"]}

    def written(self, unit: Recruit) -> dict[str, Any]:
        """A unit as a file writes it."""
        fields = _changes(replace(unit, weapons=(), ammo={}), Recruit("", ""))
        if unit.max_hp is not None:
            fields["hp"] = unit.hp
        fields |= fields.pop("extra", {})
        weapons: list[Any] = []
        for weapon in unit.weapons:
            armament = (weapon, unit.ammo.get(weapon.name))
            named = self._named.get(weapon.name) == armament
            weapons.append(
                weapon.name if named else {"name": weapon.name} | _describe_weapon(armament)
            )
        if weapons:
            fields["weapons"] = weapons
        for name, template in self._templates.items():
            if all(fields.get(key) == value for key, value in template.items()):
                inherited = template.keys() - ({"hp"} if "max_hp" in fields else set())
                return {k: v for k, v in fields.items() if k not in inherited} | {"template": name}
        return fields
