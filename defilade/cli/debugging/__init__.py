"""Commands for people who hold a replay."""

from defilade.cli.debugging.comparing import diff, verify
from defilade.cli.debugging.deriving import branch, fog
from defilade.cli.debugging.looking import explain, show, view
from defilade.cli.debugging.telling import log

COMMANDS = tuple(
    (each.__name__, each) for each in (show, log, explain, verify, diff, branch, fog, view)
)
