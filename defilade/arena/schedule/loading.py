"""From a tournament file, or settings in its shape, to a Tournament."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from defilade import scenarios
from defilade.arena.schedule.schema import MAX_SEATS, TOURNAMENT
from defilade.arena.schedule.tournament import Entrant, Sprt, Tournament, TournamentError, Venue
from defilade.bots import BUILTIN
from defilade.bots.hosting.commands import split_command
from defilade.bots.hosting.external import Limits
from defilade.bots.hosting.sandbox import Sandbox
from defilade.bots.registry import split_options
from defilade.escaping import is_storable
from defilade.rules.ruleset import RULES_VERSION
from defilade.scenarios.errors import Problems, ScenarioError, refuse
from defilade.scenarios.schema.forms import CheckedTable
from defilade.scenarios.schema.spellings import fold
from defilade.scenarios.text import read_data

GAMES, SPRT_GAMES = 20, 20_000


def load_tournament(file: str | os.PathLike[str] | None = None, /, **settings: Any) -> Tournament:
    """A tournament from a TOML or JSON file, from keywords in its shape, or from both.

    Keywords that are not None win over the file. What the file names is looked for from its own
    folder. Raises TournamentError, which lists every problem found.
    """
    given = {key: value for key, value in settings.items() if value is not None}
    if isinstance(given.get("scenarios"), os.PathLike | scenarios.Scenario):
        given["scenarios"] = [given["scenarios"]]
    try:
        data = {} if file is None else read_data(Path(file))
        if given.get("sandbox") is True and isinstance(data.get("sandbox"), dict):
            del given["sandbox"]  # it is asked for already, and with limits
        beside = None if file is None else str(Path(file).resolve().parent)
        base, home, rules_home = (
            None if key in given else beside for key in ("scenarios", "bots", "extensions")
        )
        if not is_storable(beside or ""):
            refuse("", "the path of its folder is not valid UTF-8: rename the folder")
        loaded = _build(data | given, Path(base or ""), "" if "sandbox" in given else beside or "")
        path = None if file is None else str(Path(file).resolve())
        return replace(loaded, home=home, rules_home=rules_home, file=path)
    except ScenarioError as error:
        raise TournamentError(str(ScenarioError(error.problems, str(file or "")))) from None


def load_entrants(bots: Iterable[str | Mapping[str, Any]]) -> tuple[Entrant, ...]:
    """Entrants from what a file's `bots` may hold, or TournamentError."""
    problems = Problems()
    try:
        read = TOURNAMENT.fields["bots"].read(list(bots), "bots", problems)
        problems.check()
        return _entrants(read)
    except ScenarioError as error:
        raise TournamentError(str(error)) from None


def _build(data: Mapping[str, Any], base: Path, sandbox_base: str) -> Tournament:
    problems = Problems()
    read = TOURNAMENT.read(data, "", problems)
    venues = []
    for entry in read.get("scenarios", ()):
        if isinstance(entry, scenarios.Scenario):
            venues.append(venue_of(entry, entry.name or "scenario"))
            continue
        try:
            venues += [] if entry.failed else [_venue(entry, base)]
        except ScenarioError as error:
            problems.absorb(error.inside(f"{entry.place} ({_label(entry)})"))
    problems.check()
    labels = zip(venues, _distinct(venue.name for venue in venues), strict=True)
    sprt, wrapper = Sprt(**read["sprt"]) if "sprt" in read else None, _wrapper(read)
    sandbox = None if wrapper else _sandbox(read.get("sandbox", False), sandbox_base)
    usual_rounds = len(read["bots"]).bit_length() + 2 if read.get("format") == "swiss" else None
    tournament = Tournament(
        bots=_entrants(read["bots"]),
        scenarios=tuple(replace(venue, name=name) for venue, name in labels),
        games=read.get("games", SPRT_GAMES if sprt else GAMES),
        rounds=read.get("rounds", usual_rounds),
        pair_dice=read.get("pair_dice", "independent" if sandbox or wrapper else "shared"),
        limits=Limits(**{key: read[key] for key in Limits.__struct_fields__ if key in read}),
        sandbox=sandbox,
        wrapper=wrapper,
        sprt=sprt,
        extensions=tuple(read.get("extensions", ())),
        rules_version=RULES_VERSION,
        **{key: read[key] for key in ("seed", "format", "replays") if key in read},
    )
    _check(tournament, problems)
    return tournament


def _check(tournament: Tournament, problems: Problems) -> None:
    bots, sprt, swiss = len(tournament.bots), tournament.sprt, tournament.format == "swiss"
    if bots < 2:
        problems.add("bots", "a tournament needs at least two; the same one may be given twice")
    if not tournament.scenarios:
        problems.add("scenarios", "a tournament needs at least one")
    if sprt and bots > 2:
        problems.add("sprt", f"the test compares two bots, and there are {bots}")
    if sprt and sprt.elo0 >= sprt.elo1:
        problems.add("sprt", "elo0 must be less than elo1")
    if sprt and swiss:
        problems.add("sprt", "the test compares two bots, which need no Swiss pairing")
    if tournament.rounds and not swiss:
        problems.add("rounds", 'only format = "swiss" has rounds')
    problems.check()


def _entrants(bots: Sequence[Mapping[str, Any]]) -> tuple[Entrant, ...]:
    found = [_entrant(each, f"bots[{place}]") for place, each in enumerate(bots)]
    names = _distinct(each.name for each in found)
    return tuple(replace(each, name=name) for each, name in zip(found, names, strict=True))


def _entrant(entry: Mapping[str, Any], place: str) -> Entrant:
    try:
        spec, options = split_options(entry["bot"])
        options |= msgspec.convert(entry.get("options", {}), dict[str, Any])
        options = json.loads(json.dumps(options, allow_nan=False))
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
        refuse(f"{place}.options", str(error))
    spec = fold(spec) if fold(spec) in BUILTIN else spec
    listed = ", ".join(f"{key}={json.dumps(value)}" for key, value in options.items())
    name = f"{spec}({listed})" if options else spec
    return Entrant(entry.get("name", name), spec, options, entry.get("folder"))


def _sandbox(given: bool | Mapping[str, Any], base: str) -> Sandbox | None:
    if isinstance(given, bool):
        return Sandbox() if given else None
    paths = (os.path.join(base, os.path.expanduser(each)) for each in given.get("read", ()))
    return Sandbox(**{**given, "read": tuple(map(os.path.abspath, paths))})


def _wrapper(read: Mapping[str, Any]) -> tuple[str, ...]:
    words = read.get("wrapper", ())
    try:
        return tuple(split_command(words[0]) if len(words) == 1 else words)
    except ValueError as error:
        refuse("wrapper", f"cannot read the command line: {error}")


def _label(entry: CheckedTable) -> str:
    return str(
        entry.get("name") or entry.get("scenario") or f"generate:{fold(entry.get('generate', ''))}"
    )


def _venue(entry: CheckedTable, base: Path) -> Venue:
    options = {key: value for key, value in entry.items() if key != "name"}
    if "generate" in options and "scenario" not in options:
        options["theme"] = options.pop("generate")
        options = {key: fold(v) if isinstance(v, str) else v for key, v in sorted(options.items())}
        if "forces" in options:
            options["forces"] = [name for each in options["forces"] for name in each.split("+")]
        # The digest of one map shows whether the generator has changed since an earlier run.
        sample = scenarios.generate_scenario(**options)
        return Venue(_label(entry), sample.digest, sample.sides, generate=options)
    if list(options) != ["scenario"]:
        refuse("", "give either `scenario` alone, or `generate` and the generator's options")
    source = options["scenario"]
    if source not in scenarios.builtin_scenarios() and (base / source).exists():
        source = base / source
    elif fold(source) in scenarios.builtin_scenarios():
        source = fold(source)
    elif not source.isidentifier():
        source = base / source
    loaded = scenarios.load_scenario(source)
    name = entry.get("name", source if isinstance(source, str) else options["scenario"])
    return venue_of(loaded, name)


def venue_of(scenario: scenarios.Scenario, name: str) -> Venue:
    """A scenario as a place for games. ScenarioError unless it has seats for rivals."""
    packed = msgspec.msgpack.encode(scenario)
    venue = Venue(name, scenario.digest, scenario.sides, packed, teams=scenario.teams)
    if not 2 <= len(venue.seats) <= MAX_SEATS:
        seats = f"from 2 to {MAX_SEATS} sides or teams, and it has {len(venue.seats)}"
        refuse("", f"a tournament needs {seats}")
    return venue


def _distinct(names: Iterable[str]) -> list[str]:
    """The names, with #2, #3 and so on after those that repeat."""
    found: list[str] = []
    for name in names:
        unique, count = name, 1
        while unique in found:
            count += 1
            unique = f"{name}#{count}"
        found.append(unique)
    return found
