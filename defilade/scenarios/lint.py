"""Things in a sound scenario that its author probably did not mean."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from defilade.rules.dice import Dice
from defilade.rules.recruit import Recruit
from defilade.scenarios.errors import Problem, closest, shown
from defilade.scenarios.feasibility import team_of, unmeetable
from defilade.scenarios.limits import MAX_PROBLEMS
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.schema.forms import within
from defilade.scenarios.schema.spellings import fold


def scenario_warnings(scenario: Scenario) -> tuple[Problem, ...]:
    """Likely mistakes, such as an unarmed side or an objective that a side cannot reach."""
    checks = (_sides, _misspelt_sides, _support, unmeetable, _weapons, _terrain)
    found = chain(*(check(scenario) for check in checks), scenario.import_warnings)
    return tuple(islice(found, MAX_PROBLEMS))


def _fielded(scenario: Scenario, side: str) -> list[Recruit]:
    return [unit for unit in scenario.units if unit.side == side and not unit.off_table]


def _sides(scenario: Scenario) -> Iterator[Problem]:
    for side in scenario.sides:
        place = f"side {shown(side)}"
        if not _fielded(scenario, side):
            yield Problem(place, "has no units on the map, so it has lost before it starts")
        elif not any(unit.weapons for unit in scenario.units if unit.side == side):
            yield Problem(place, "is unarmed: none of its units has a weapon")


def _misspelt_sides(scenario: Scenario) -> Iterator[Problem]:
    """A misspelt side counts as a new one, so warn of a name much like a larger side's."""
    forces = Counter(unit.side for unit in scenario.units)
    sides = sorted(scenario.sides, key=lambda side: -forces[side])
    for number, side in enumerate(sides):
        lone = forces[side] == 1 and len(sides) > 2
        for other in sides[:number]:
            if fold(side) == fold(other) or (lone and _is_slip(side, other)):
                yield Problem(f"side {shown(side)}", "is a side of its own", other)
                break


def _is_slip(word: str, meant: str) -> bool:
    if word[:-1] == meant[:-1]:  # team_a and team_b are alike on purpose
        return False
    return sorted(word) == sorted(meant) or closest(word, [meant], 0.8) is not None


def _support(scenario: Scenario) -> Iterator[Problem]:
    scouts = {u.side for u in scenario.units if not u.off_table and "recon" in u.traits}
    spotters = {ally for side in scouts for ally in team_of(scenario, side)}
    for unit in scenario.units:
        if not unit.off_table:
            continue
        place = f"unit {shown(unit.id)}"
        if not any("indirect" in weapon.tags for weapon in unit.weapons):
            yield Problem(place, "has no `at`, so it is off the table, but has no indirect weapon")
        elif unit.side not in spotters:
            yield Problem(place, "is off the table, but its side has no recon unit to mark targets")


def _weapons(scenario: Scenario) -> Iterator[Problem]:
    for weapon in dict.fromkeys(weapon for unit in scenario.units for weapon in unit.weapons):
        place = within("weapons", weapon.name)
        if weapon.damage == Dice() and not (weapon.smoke or weapon.blinds):
            yield Problem(place, "does no damage, and makes no smoke or blindness")
        if "reach" in weapon.tags and weapon.range is not None:
            yield Problem(place, "has a range, so it is not a melee weapon and `reach` is idle")
        for tag in ("indirect", "lobbed"):
            if tag in weapon.tags and weapon.range is None:
                yield Problem(place, f"is {tag}, but has no range, so it is a melee weapon")


def _terrain(scenario: Scenario) -> Iterator[Problem]:
    for kind in scenario.terrain:
        place = within("terrain", kind.name)
        if "unstable" in kind.tags and kind.durability is None:
            yield Problem(place, "is unstable, but has no durability, so it never collapses")
        elif ("unstable" in kind.tags) != (kind.collapse_damage != Dice()):
            yield Problem(place, "needs both the tag `unstable` and `collapse_damage` to do harm")
    hill = scenario.hill
    if hill.blocks_sight or not hill.passable:
        yield Problem(
            "terrain.hill", "is only raised ground; use `heights` to block sight or paths"
        )
