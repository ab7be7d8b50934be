"""The public surface: what is listed exists and is documented, and importing it stays light."""

import inspect
import subprocess
import sys
from importlib import import_module

import pytest
from typer.testing import CliRunner

from defilade.cli.app import app

PACKAGES = [
    "",
    ".arena",
    ".arena.rl",
    ".bots",
    ".components",
    ".replays",
    ".scenarios",
    ".server",
    ".systems",
]
HEAVY = "typer rich fastapi uvicorn scipy matplotlib numpy distributed pettingzoo pytiled_parser"


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists_and_has_a_docstring(package):
    module = import_module(f"defilade{package}")
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isclass(value) or inspect.isroutine(value):
            assert value.__doc__, name


def test_the_engine_loads_no_extra_and_no_command_line_library():
    code = "from defilade import *; import sys, defilade.bots, defilade.replays\n"
    code += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "defilade.match" in loaded
    assert [name for name in HEAVY.split() if name in loaded] == []


@pytest.mark.parametrize("command", [each.name for each in app.registered_commands])
def test_every_command_has_help_with_an_example(command):
    shown = CliRunner().invoke(app, [command, "--help"])
    assert shown.exit_code == 0
    assert f"defilade {command}" in " ".join(shown.output.split()[3:])
