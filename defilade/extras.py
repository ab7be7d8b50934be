"""Optional dependencies, and what to say when one is missing."""

from importlib.util import find_spec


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
