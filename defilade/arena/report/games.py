"""A game as a report tells of it, and the page on which it can be watched."""

import logging
import sqlite3
from collections import defaultdict
from pathlib import Path

from defilade import replays
from defilade.arena.running.entrants import house_rules
from defilade.arena.schedule.tournament import Setting
from defilade.arena.storage.folder import ResultsFolder
from defilade.escaping import one_line
from defilade.files import write_file
from defilade.replays import viewer


class GameEntry:
    """A game's `title` names its bots and their seats. `logs` has each bot's, by name."""

    def __init__(self, store: ResultsFolder, row: sqlite3.Row) -> None:
        self.number, self.replay, self.digest = row["game"], row["replay"], row["digest"]
        held = defaultdict(list)
        for side, bot in store.lineup(self.number).items():
            held[bot].append(side)
        lineup = " v ".join(f"{bot} ({', '.join(sides)})" for bot, sides in held.items())
        self.title = f"Game {self.number}: {lineup}, {row['scenario']}"
        result = f"{row['winner']} won" if row["winner"] else "Drawn"
        self.ending = f"{result} ({row['reason'].replace('_', ' ')}) in round {row['rounds']}"
        self.fault = row["fault"] and f"{row['forfeiter']} {row['fault_reason']}"
        self.sides, self.logs = store.sides(self.number), dict.fromkeys(held, "")
        for each in self.sides:
            self.logs[each["bot"]] += each["log"]
        if self.fault and not self.sides:
            self.logs[row["forfeiter"]] = row["log"]

    def page(self, folder: str) -> str:
        """The path of its page in a folder."""
        return f"{folder}/game-{self.number:06}.html"


def can_show(setting: Setting) -> bool:
    """Whether the house rules are at hand. Without them a page would give wrong odds."""
    try:
        house_rules(setting)
    except ValueError as error:
        logging.getLogger("defilade.arena").warning(one_line(f"warning: no game is shown: {error}"))
        return False
    return True


def watch_page(replay: Path, title: str, setting: Setting) -> str | None:
    """The page that plays a replay. None if the replay has been removed or spoilt."""
    try:
        return viewer.page(replays.load(replay, house_rules(setting)), title=title)
    except (OSError, ValueError):
        return None


def write_page(path: Path, text: str | None) -> bool:
    """Write a page, if there is one."""
    if text is not None:
        path.parent.mkdir(exist_ok=True)
        write_file(path, text)
    return text is not None
