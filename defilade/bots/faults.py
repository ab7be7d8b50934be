"""What can go wrong with a bot."""

from typing import Literal

FaultKind = Literal["start", "crash", "timeout", "flood", "protocol", "illegal"]

_LONGEST_REASON = 500


class BotError(ValueError):
    """A bot cannot be found, or has failed."""


class BotFault(BotError):
    """A bot has done something that forfeits its game. `log` is the end of what it printed."""

    def __init__(self, kind: FaultKind, reason: str, log: str = "") -> None:
        super().__init__(kind, reason, log)
        self.kind: FaultKind = kind
        self.reason = reason[:_LONGEST_REASON]
        self.log = log

    def __str__(self) -> str:
        tail = f"\nIts log ends:\n{self.log.rstrip()}" if self.log.strip() else ""
        return f"the bot {self.reason}{tail}"


def raised(error: BaseException) -> str:
    """An exception in one line that can be stored, whatever its message holds."""
    return f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()
