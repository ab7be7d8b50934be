"""A world's dice: keyed by what they are for, unless the referee has loaded them."""

from typing import Any

from defilade.components import Rolls, Script
from defilade.components.base import MATCH
from defilade.ecs.dice import DICE_PER_HASH, KeyedDice, roller_key
from defilade.ecs.tables import Tables
from defilade.rules.dice import Dice


class Roller:
    """An entity that has rolled in this step, and how often in the turn for each purpose."""

    turn: int
    key: bytes
    counts: dict[str, int]

    def __init__(self, turn: int, subject: str, saved: Rolls | None) -> None:
        self.turn, self.key = turn, roller_key(turn, subject)
        self.counts = {} if saved is None or saved.turn != turn else {**saved.counts}


def _check_roll(subject: Any, purpose: Any, sides: Any) -> None:
    """A house rule's roll is counted in the state, which must stay fit to save."""
    if not (isinstance(subject, str) and isinstance(purpose, str)):
        raise TypeError(f"a roll's entity and purpose are strings, not {subject!r}, {purpose!r}")
    if type(sides) is not int or sides < 1:
        raise ValueError(f"a die has a whole number of sides, not {sides!r}")


class Rolling(Tables):
    """Tables that roll dice. How many each entity has rolled is a component too."""

    dice: KeyedDice
    rolled: dict[str, Roller]  # their counts are written at the end of the step
    script: Script | None

    def roll(self, subject: str, purpose: str, sides: Any) -> Any:
        """Roll one die for an entity."""
        if self.checking:
            _check_roll(subject, purpose, sides)
        if self.script is not None and (face := self._loaded(purpose, sides)):
            return face
        return self._number(subject, purpose, sides) + 1

    def roll_dice(self, subject: str, purpose: str, dice: Dice) -> tuple[int, ...]:
        """Roll the dice of an expression. `dice.total(sum(faces))` is the result."""
        faces: list[int] = []
        number: Any = 0
        count: int = dice.count
        sides = dice.sides
        if self.checking:
            _check_roll(subject, purpose, sides)
        for place in range(count):
            if place % DICE_PER_HASH == 0:
                digits = min(count - place, DICE_PER_HASH)
                number = self._number(subject, purpose, sides if digits == 1 else sides**digits)
            number, face = number // sides, number % sides + 1
            faces.append((self.script is not None and self._loaded(purpose, sides)) or face)
        return tuple(faces)

    def _number(self, subject: str, purpose: str, base: Any) -> Any:
        roller: Roller | None = self.rolled.get(subject)
        if roller is None or roller.turn != self.truth.turn:
            roller = Roller(self.truth.turn, subject, self.find(subject, Rolls))
            self.rolled[subject] = roller
        index: int = roller.counts.get(purpose, 0)
        roller.counts[purpose] = index + 1
        return self.dice.number(roller.key, purpose, index, base)

    def _loaded(self, purpose: str, sides: Any) -> int | None:
        faces = self.script.faces if self.script else {}
        if not faces.get(purpose):
            return None
        face, *rest = faces[purpose]
        if face > sides:
            raise ValueError(f"the {purpose} die is loaded to show {face}, but is a d{sides}")
        self.script = Script({**faces, purpose: tuple(rest)})
        self.set(MATCH, self.script)
        return face

    def save_rolls(self) -> None:
        """Write the step's counts."""
        roller: Roller
        for subject, roller in self.rolled.items():
            self.set(subject, Rolls(roller.turn, roller.counts))
        self.rolled.clear()
