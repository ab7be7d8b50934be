"""Optional dependencies, and what to say when one is missing."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any


class MissingExtra(ImportError):
    """A feature needs an extra that is not installed."""


def require(extra: str, *modules: str) -> None:
    """Raise MissingExtra, with the command that installs it, if a module is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtra(
                f"this needs {module}, from Defilade's `{extra}` extra. "
                f'In a checkout of Defilade, run: pip install ".[{extra}]"'
            )


def imported(extra: str, module: str) -> Any:
    """A module of an extra, or MissingExtra."""
    require(extra, module)
    return import_module(module)
