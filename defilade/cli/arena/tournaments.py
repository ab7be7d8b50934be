"""Commands for people who write bots and want to know which is better."""

from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec import to_builtins
from typer import Argument, Option

from defilade import arena
from defilade.cli.arena.common import (
    BOT_HELP,
    FolderArgument,
    SchedulerOption,
    WorkersOption,
    progress_bar,
    show_results,
)
from defilade.cli.common import FOUND, ExtensionOption, JsonOption, say, say_json
from defilade.replays.format.sink import save
from defilade.replays.format.stream import Stream
from defilade.scenarios.text import read_data

ScenariosArgument = Annotated[
    list[str] | None,
    Argument(help="Built-in names, files, or generate:THEME for a fresh map in each pair."),
]
BotsOption = Annotated[
    list[str] | None, Option("--bot", metavar="BOT", help=f"{BOT_HELP} NAME= in front names it.")
]
FileOption = Annotated[
    Path | None, Option("--file", "-f", help="A tournament file. Flags win over it.")
]
GamesOption = Annotated[
    int | None, Option(help="For each pairing and scenario; even. By default 20.")
]
SeedOption = Annotated[int | None, Option(help="By default a secret one, which the folder keeps.")]
GauntletOption = Annotated[bool, Option("--gauntlet", help="Only the first bot meets the others.")]
SwissOption = Annotated[
    bool, Option("--swiss", help="Each bot meets a few others of like strength.")
]
RoundsOption = Annotated[int | None, Option(help="How many others each bot meets, with --swiss.")]
SandboxOption = Annotated[bool, Option("--sandbox", help="Isolate each entrant, with bubblewrap.")]
WrapperOption = Annotated[
    str | None, Option(metavar="COMMAND", help="Run each entrant behind this, such as a container.")
]
PairDiceOption = Annotated[
    str | None, Option(help="shared, or independent: the default for isolated entrants.")
]
SprtOption = Annotated[
    str | None,
    Option(metavar="ELO0,ELO1", help="Stop once the first bot's lead is shown to be one of these."),
]
TurnTimeOption = Annotated[float | None, Option(help="Seconds for a turn. By default 5.")]
StartupTimeOption = Annotated[float | None, Option(help="Seconds for starting. By default 10.")]
ReplaysOption = Annotated[
    str | None, Option(help="Which to keep: all (the default), forfeits or none.")
]
OutOption = Annotated[
    Path, Option("--out", "-o", help="The folder for results. Run again to go on.")
]


def tournament(
    scenarios: ScenariosArgument = None,
    bots: BotsOption = None,
    file: FileOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    gauntlet: GauntletOption = False,
    swiss: SwissOption = False,
    rounds: RoundsOption = None,
    sprt: SprtOption = None,
    sandbox: SandboxOption = False,
    wrapper: WrapperOption = None,
    pair_dice: PairDiceOption = None,
    turn_time: TurnTimeOption = None,
    startup_time: StartupTimeOption = None,
    replays: ReplaysOption = None,
    extensions: ExtensionOption = None,
    out: OutOption = Path("results"),
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play bots against each other in pairs of games, and rate them.

    Example: defilade tournament crossroads --bot greedy --bot random --games 10 --out cup
    """
    file, scenarios = _sources(file, scenarios or [], bool(bots))
    lists = {"scenarios": scenarios or None, "bots": bots or None, "extensions": extensions or None}
    times = {"turn_time": turn_time, "startup_time": startup_time}
    layout = _format(swiss, gauntlet)
    plan = {"games": games, "seed": seed, "format": layout, "rounds": rounds, "sprt": sprt}
    fairness = {"sandbox": sandbox or None, "wrapper": wrapper, "pair_dice": pair_dice}
    loaded = arena.load_tournament(file, replays=replays, **lists, **times, **plan, **fairness)
    with progress_bar() as bar:
        results = arena.run_tournament(
            loaded, out, workers=workers, scheduler=scheduler, progress=bar
        )
    show_results(results, out, as_json)


def _sources(file: Path | None, named: list[str], bots: bool) -> tuple[Path | None, list[str]]:
    """The tournament file, which may be given as the first argument, and the scenarios."""
    if file is None and named and _is_tournament_file(Path(named[0]), bots):
        return Path(named[0]), named[1:]
    if file is None and not (named and bots):
        raise ValueError("give one or more scenarios and two or more --bot, or a tournament file")
    return file, named


def _format(swiss: bool, gauntlet: bool) -> str | None:
    if swiss and gauntlet:
        raise ValueError("give --swiss or --gauntlet, and not both")
    return "swiss" if swiss else "gauntlet" if gauntlet else None


def _is_tournament_file(path: Path, bots_given: bool) -> bool:
    """With no --bot, any file that is not a scenario is taken for one, even a missing file."""
    if path.suffix.lower() not in (".toml", ".json"):
        return False
    keys = read_data(path) if path.is_file() else {}
    return "bots" in keys or "scenarios" in keys or not (bots_given or "map" in keys)


def rematch(
    folder: FolderArgument,
    game: Annotated[int, Argument(help="The game's number, from 1.")],
    out: Annotated[Path | None, Option("--out", "-o", help="Write its replay here.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Play one game of a tournament again, alone. Exit status 1 if it ends differently.

    Example: defilade rematch cup 7 -o game.dfr
    """
    again = arena.rematch(folder, game)
    outcome, fault = again.outcome, again.outcome.fault
    if out is not None and outcome.replay is not None:
        save(Stream(outcome.replay), out)
    winner = None if outcome.winner is None else again.bots[outcome.winner]
    if as_json:
        facts = {key: getattr(outcome, key) for key in ("reason", "rounds", "digest", "fault")}
        setting = {"scenario": again.scenario, "bots": again.bots, "seed": str(again.seed)}
        say_json(
            to_builtins({"game": game, **setting, "winner": winner, **facts, "same": again.same})
        )
    else:
        say(f"Game {game}: {' v '.join(again.bots)}, {again.scenario}, seed {again.seed}")
        say(
            f"{f'{winner} won' if winner else 'Drawn'} ({outcome.reason}) in round {outcome.rounds}"
        )
        if fault:
            say(f"{again.bots[fault.seat]} {fault.reason}\n{fault.log}".rstrip())
        if again.same is not None:
            say(f"It ended {'as' if again.same else 'differently from how'} the stored game did.")
    if again.same is False:
        raise typer.Exit(FOUND)


def check_bot(
    bot: Annotated[str, Argument(help=BOT_HELP)],
    scenarios: Annotated[
        list[str] | None,
        Option(
            "--scenario",
            metavar="SCENARIO",
            help="By default crossroads and dungeon. May be repeated.",
        ),
    ] = None,
    turn_time: TurnTimeOption = None,
    startup_time: StartupTimeOption = None,
    extensions: ExtensionOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play a few games with a bot, and say what is wrong with it.

    Exit status 1 if it forfeits.

    Example: defilade check-bot random --scenario dungeon
    """
    where = [scenarios] if scenarios else []
    times: dict[str, Any] = {"turn_time": turn_time, "startup_time": startup_time}
    found = arena.check_bot(bot, *where, extensions=extensions, sandbox=sandbox, **times)
    if as_json:
        say_json(to_builtins(found))
    else:
        for label, findings in (("problem", found.problems), ("warning", found.warnings)):
            for each in findings:
                say(f"{label}: {each.message}\n  {each.advice}")
                if each.log.strip():
                    say("  Its log ends:\n    " + "\n    ".join(each.log.splitlines()))
        if found.ok:
            say(f"{bot} played {found.games} games without a forfeit.")
        if found.ok and found.startup:
            say(f"Slowest start-up {found.startup:.2f} s, slowest turn {found.slowest_turn:.2f} s.")
    if not found.ok:
        raise typer.Exit(FOUND)
