"""A world's dice: keyed by what they are for, unless the referee has loaded them."""

from typing import Any

from defilade.components import Rolls, Script
from defilade.components.base import MATCH
from defilade.ecs.dice import DICE_PER_HASH, KeyedDice
from defilade.ecs.tables import Tables
from defilade.rules.dice import Dice


def _check_roll(subject: Any, purpose: Any, sides: Any) -> None:
    """A house rule's roll is counted in the state, which must stay fit to save."""
    if not (isinstance(subject, str) and isinstance(purpose, str)):
        raise TypeError(f"a roll's entity and purpose are strings, not {subject!r}, {purpose!r}")
    if type(sides) is not int or sides < 1:
        raise ValueError(f"a die has a whole number of sides, not {sides!r}")


class Rolling(Tables):
    """Tables that roll dice. How many each entity has rolled is a component too."""

    dice: KeyedDice
    rolled: dict[str, Rolls]  # these are still counting, and are written at the end of the step
    script: Script | None

    def roll(self, subject: str, purpose: str, sides: Any) -> Any:
        """Roll one die for an entity."""
        if self.checking:
            _check_roll(subject, purpose, sides)
        if self.script is not None and (face := self._loaded(purpose, sides)):
            return face
        return self._throw(subject, purpose, sides, 1)[0]

    def roll_dice(self, subject: str, purpose: str, dice: Dice) -> tuple[int, ...]:
        """Roll the dice of an expression. `dice.total(sum(faces))` is the result."""
        count: int = dice.count
        sides = dice.sides
        if self.checking:
            _check_roll(subject, purpose, sides)
        faces = self._throw(subject, purpose, sides, min(count, DICE_PER_HASH)) if count > 0 else ()
        while len(faces) < count:
            faces += self._throw(subject, purpose, sides, min(count - len(faces), DICE_PER_HASH))
        if self.script is None:
            return faces
        return tuple([self._loaded(purpose, sides) or face for face in faces])

    def _throw(self, subject: str, purpose: str, sides: Any, count: int) -> tuple[int, ...]:
        rolls: Rolls | None = self.rolled.get(subject)
        turn = self.truth.clock.turn
        if rolls is None or (rolls.turn is not turn and rolls.turn != turn):
            saved: Rolls | None = self.find(subject, Rolls)
            rolls = Rolls(turn, {} if saved is None or saved.turn != turn else {**saved.counts})
            self.rolled[subject] = rolls
        counts: dict[str, Any] = rolls.counts
        index = counts.get(purpose, 0)
        counts[purpose] = index + 1
        return self.dice.faces(turn, subject, purpose, index, sides, count)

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
        if self.rolled:
            for subject, rolls in self.rolled.items():
                self.set(subject, rolls)
            self.rolled = {}
