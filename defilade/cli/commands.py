"""The table of commands. A command's module is imported only when it is run, or listed."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

import defilade
from defilade.cli.common import guarded
from defilade.lazy import on_first_use

# The functions of each module, in the order of the help.
_HOMES = {
    "playing": "play",
    "attack_odds": "odds",
    "checking": "check",
    "authoring": "new list_ generate export schema",
    "debugging.showing": "show trace",
    "debugging.telling": "log",
    "debugging.looking": "explain view",
    "debugging.comparing": "verify diff",
    "debugging.deriving": "branch fog",
    "debugging.shrinking": "shrink",
    "arena.tournaments": "tournament rematch check_bot",
    "arena.competitions": "league report",
    "arena.balancing": "balance",
    "serving": "serve backup migrate",
}
_function: Callable[[str], Any] = on_first_use("defilade.cli", _HOMES)
# Each command, and the name of its function.
COMMANDS = {it.strip("_").replace("_", "-"): it for it in " ".join(_HOMES.values()).split()}


def _version(asked: bool) -> None:
    if asked:
        board = "compiled" if defilade.COMPILED else "interpreted"
        print(f"defilade {defilade.__version__} ({board} board, rules {defilade.RULES_VERSION})")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_version, help="Show the version, and which board runs."
        ),
    ] = False,
) -> None:
    # As with `python -m`, `module:Class` finds a module in the working folder. It goes last, so
    # that nothing there can stand in for a library.
    sys.path.append(os.getcwd())


def application(names: Iterable[str]) -> typer.Typer:
    """The command line with some of its commands."""
    app = typer.Typer(
        help="A deterministic tactical wargame engine.\n\n"
        "Example: defilade play crossroads --seed 7",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        app.command(name)(guarded(_function(COMMANDS[name])))
    return app


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # names may be in any script
            stream.reconfigure(errors="backslashreplace")
    asked = [word for word in sys.argv[1:2] if word in COMMANDS]
    application(asked or COMMANDS)(prog_name="defilade")
