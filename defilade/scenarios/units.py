"""From a unit as a file writes it to a Recruit, with its template and weapons resolved."""

from collections.abc import Iterable, Mapping
from typing import Any

from defilade.rules.dice import Dice
from defilade.rules.recruit import MAX_HP, Hull, Recruit
from defilade.rules.ruleset import Ruleset
from defilade.rules.weapon import Blinding, Shield, Weapon
from defilade.scenarios.catalogue import Catalogue, Definitions
from defilade.scenarios.errors import Problems, shown
from defilade.scenarios.schema.forms import CheckedTable

SUPPORT_AMMO = 6  # for each weapon of off-table support that states none

Armament = tuple[Weapon, int | None]  # a weapon, and its ammunition if it can run out


def armaments_of(units: Iterable[Recruit]) -> dict[str, Armament]:
    """The first weapon of each name that some units carry."""
    found: dict[str, Armament] = {}
    for unit in units:
        for weapon in unit.weapons:
            found.setdefault(weapon.name, (weapon, unit.ammo.get(weapon.name)))
    return found


def _over(template: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A unit's own fields over its template's. Components and x_ keys are replaced one by one."""
    fields = {**template, **own}
    for key in ("components", "extra"):
        if key in template:
            fields[key] = template[key] | own.get(key, {})
    for key, displaced in (("at", "deploy"), ("max_hp", "hp")):
        if key in own and displaced not in own:
            fields.pop(displaced, None)
    return fields


class UnitResolver:
    """Resolves units against one catalogue and ruleset. Each definition is resolved once."""

    def __init__(self, catalogue: Catalogue, rules: Ruleset, problems: Problems) -> None:
        self._weapons = catalogue.weapons
        self._templates = catalogue.templates
        self._rules = rules
        self._problems = problems
        self._armaments: dict[str, Armament] = {}
        self._defaults: dict[str, dict[str, Any]] = {}

    def adopt(self, units: Iterable[Recruit]) -> None:
        """Know these units' weapons by name, in place of the catalogue's."""
        self._armaments |= armaments_of(units)
        kept = self._weapons.making_way(self._armaments)
        self._weapons = Definitions("weapon", kept | self._armaments)

    def inspect(self, file: CheckedTable) -> None:
        """Resolve a file's own definitions, since a mistake in one counts even if it is unused."""
        for name in self._weapons.named(file.get("weapons", ())):
            self.armament(name)
        for name in self._templates.named(file.get("templates", ())):
            self.template(name)

    def armament(self, name: str) -> Armament:
        """A weapon of the catalogue."""
        if name not in self._armaments:
            self._armaments[name] = self._weapon(name, self._weapons[name])
        return self._armaments[name]

    def template(self, name: str) -> dict[str, Any]:
        """The fields that a template of the catalogue gives a unit."""
        if name not in self._defaults:
            self._defaults[name] = self._resolved(self._templates[name])
        return self._defaults[name]

    def recruit(self, unit: CheckedTable) -> Recruit | None:
        """The unit, or None if it lacks an id or a side."""
        fields = self._resolved(unit)
        known = True
        if name := fields.pop("template", None):
            name = self._templates.find(name, f"{unit.place}.template", self._problems)
            fields = _over(self.template(name) if name else {}, fields)
            known = name is not None
        if "side" not in fields and not unit.given("side"):
            self._problems.add(unit.place, "'side' is missing")
        armaments: list[Armament] = fields.get("weapons", [])
        fields["weapons"] = tuple(weapon for weapon, _ in armaments)
        self._reconcile(fields, unit.place)
        default = None if "at" in fields or "deploy" in fields else SUPPORT_AMMO
        stock = {weapon.name: default if ammo is None else ammo for weapon, ammo in armaments}
        for name, rounds in fields.get("ammo", {}).items():
            # A template's ammunition for a weapon that the unit has given up is no mistake.
            if known and (name in stock or "ammo" in unit):
                carried = Definitions("carried weapon", stock)
                if found := carried.find(name, f"{unit.place}.ammo", self._problems):
                    stock[found] = rounds
        fields["ammo"] = {name: ammo for name, ammo in stock.items() if ammo is not None}
        return Recruit(**fields) if "id" in fields and "side" in fields else None

    def _reconcile(self, fields: dict[str, Any], place: str) -> None:
        """Settle the keys that depend on one another."""
        if "at" in fields and fields.pop("deploy", None):
            self._problems.add(place, "needs either 'at' or 'deploy', and not both")
        most = fields.pop("max_hp", None)
        if most and fields.setdefault("hp", most) > most:
            self._problems.add(f"{place}.hp", f"is more than max_hp ({most})")
        elif most and fields["hp"] < most:
            fields["max_hp"] = most
        if (most or fields.get("hp", 0)) * fields.get("models", 1) > MAX_HP:
            self._problems.add(place, f"its models have more than {MAX_HP:,} hit points together")

    def _resolved(self, entry: CheckedTable) -> dict[str, Any]:
        fields = dict(entry)
        if "traits" in entry:
            fields["traits"] = tuple(sorted(set(entry["traits"])))
        if "weapons" in entry:
            fields["weapons"] = self._carried(entry["weapons"], f"{entry.place}.weapons")
        if "shield" in entry:
            shield = entry["shield"]
            gear = {"kind": shield} if isinstance(shield, str) else shield
            fields["shield"] = Shield(**gear) if "kind" in gear else None
        if "hull" in entry:
            whole = len(entry["hull"]) == len(Hull.__struct_fields__)
            fields["hull"] = Hull(**entry["hull"]) if whole else None
        if "components" in entry:
            fields["components"] = dict(sorted(entry["components"].items()))
        if "blindness" in entry:
            fields["blindness"] = self._blinding(entry["blindness"])
        return fields

    def _carried(self, weapons: list[str | CheckedTable], place: str) -> list[Armament]:
        carried: dict[str, Armament] = {}
        for weapon in weapons:
            if isinstance(weapon, str):
                name = self._weapons.find(weapon, place, self._problems)
                armament = self.armament(name) if name else None
            else:
                armament = self._weapon(weapon["name"], weapon) if "name" in weapon else None
            if armament and carried.setdefault(armament[0].name, armament) != armament:
                self._problems.add(place, f"two weapons have the name {shown(armament[0].name)}")
        return list(carried.values())

    def _weapon(self, name: str, entry: CheckedTable) -> Armament:
        fields: dict[str, Any] = {"name": name, "damage": Dice(), **entry}
        ammo = fields.pop("ammo", None)
        fields["tags"] = tuple(sorted(set(entry.get("tags", ()))))
        fields["blinds"] = self._blinding(entry.get("blinds", 0))
        weapon = Weapon(**fields)
        if weapon.min_range > (weapon.range or 0) and "range" not in entry.failed:
            limit = f"more than range ({weapon.range})" if weapon.range else "set, but range is not"
            self._problems.add(f"{entry.place}.min_range", f"is {limit}")
        return weapon, ammo

    def _blinding(self, value: int | str | Mapping[str, Any]) -> Blinding | None:
        fields: Mapping[str, Any] = value if isinstance(value, Mapping) else {"percent": value}
        percent = fields.get("percent", 0)
        if isinstance(percent, str):
            percent = getattr(self._rules, f"{percent}_blindness")
        return Blinding(percent, fields.get("rounds")) if percent else None
