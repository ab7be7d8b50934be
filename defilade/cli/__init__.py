"""The `defilade` command."""

from defilade.cli.app import main

__all__ = ["main"]
