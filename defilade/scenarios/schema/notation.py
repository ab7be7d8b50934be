"""The forms that are particular to the game: dice, cells, sizes, tags, blindness and map rows."""

import re
import unicodedata
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from defilade.board.grid import MAX_SIDE
from defilade.rules.dice import Dice
from defilade.rules.terrain import SIZES
from defilade.scenarios.errors import shown
from defilade.scenarios.schema.forms import Form, Misfit
from defilade.scenarios.schema.spellings import DASHES, NAME, choice, fold, whole

FORMAT = 1
AMOUNT = whole(0, 1_000_000)

_DICE = re.compile(r"\s*+(\d{0,9})\s*+[dD]\s*+(\d{1,9})\s*+(?:([+-])\s*+(\d{1,9})\s*+)?")
_AXIS = whole(-(10**9), 10**9)
_PERCENT, _BLINDNESS_WORD = whole(0, 100, 10, percent=True), choice(("new", "adapted"))
_SIZE_NAME, _SIZE_NUMBER = choice(SIZES), whole(0, len(SIZES) - 1)

_WrittenDice = Annotated[str, Meta(pattern=r"^(\d+|\d* *[dD] *\d+ *([+-] *\d+)?)$")]
_WrittenBlindness = Annotated[str, Meta(pattern=r"^(new|adapted|\d+ ?%)$")]
_WrittenAxis = Annotated[int, Meta(ge=0, le=MAX_SIDE - 1)]
_WrittenCell = Annotated[list[_WrittenAxis], Meta(min_length=2, max_length=2)]


def _version(value: Any) -> int:
    if whole(0, 10**9).plain(value) != FORMAT:
        raise Misfit(f"this release reads format {FORMAT}, not {shown(value)}")
    return FORMAT


def _dice(value: Any) -> Dice:
    """Dice such as 2d6+2, or a fixed amount."""
    if not isinstance(value, str) or value.strip().isdigit():
        return Dice(bonus=AMOUNT.plain(value))
    if not (found := _DICE.fullmatch(value.translate(DASHES))):
        raise Misfit(f"{shown(value)} is not a number or one kind of dice, such as '2d6+2'")
    count, sides, bonus = int(found[1] or 1), int(found[2]), int("".join(found.groups("0")[2:]))
    try:
        dice = msgspec.convert({"count": count, "sides": sides, "bonus": bonus}, Dice)
    except msgspec.ValidationError:
        limit = "100 dice of 1 to 100 sides, plus or minus 1,000,000"
        raise Misfit(f"{shown(value)} is past the limit of {limit}") from None
    return dice if count else Dice(bonus=max(0, bonus))


def _cell(value: Any) -> Any:
    """Whether it is on the map is checked once the map is known."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Misfit(f"expected a cell as [x, y], not {shown(value)}")
    return _AXIS.plain(value[0]), _AXIS.plain(value[1])


def _target(value: Any) -> Any:
    if isinstance(value, int):
        raise Misfit("expected a unit's id, or a cell in brackets of its own: [[x, y]]")
    return NAME.plain(value) if isinstance(value, str) else _cell(value)


def _size(value: Any) -> Any:
    named = isinstance(value, str) and not value.isdigit()
    return SIZES.index(_SIZE_NAME.plain(value)) if named else _SIZE_NUMBER.plain(value)


def _blindness(value: Any) -> Any:
    """A percentage, or a word for one of the ruleset's figures."""
    worded = isinstance(value, str) and value.strip()[:1].isalpha()
    return (_BLINDNESS_WORD if worded else _PERCENT).plain(value)


def _rows(value: Any) -> str:
    """One block of text, with each accented letter as one character."""
    if isinstance(value, list | tuple) and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        raise Misfit(f"expected a block of text or a list of rows, not {shown(value)}")
    # Normalizing a pile of accents takes quadratic time.
    marks = "".join(char for char in set(value) if unicodedata.category(char) == "Mn")
    if marks and re.search(f"[{marks}]{{9}}", value):
        raise Misfit("a symbol has more accents than the limit of 8")
    return unicodedata.normalize("NFC", value).replace("\r\n", "\n")


def _symbol(value: Any) -> Any:
    """A key of a legend: a character, a tile's class or a tile's id."""
    if isinstance(value, int):
        return str(whole(0, 2**32).plain(value))
    return value if value == " " else NAME.plain(value)


def tag_of(known: tuple[str, ...], **aliases: str) -> Form:
    """The form of a tag or trait of the rules, or a house rule's own, which starts with x_."""
    word = choice(known, aliases, " (your own start with x_)")

    def plain(value: Any) -> Any:
        own = isinstance(value, str) and fold(value).startswith("x_")
        return NAME.plain(fold(value)) if own else word.plain(value)

    either = {"anyOf": [{"enum": [*known, *aliases]}, {"pattern": "^x_"}]}
    return Form(Annotated[str, Meta(extra_json_schema=either)], plain)


VERSION = Form(Literal[1], _version)
DICE = Form(AMOUNT.written | _WrittenDice, _dice)
CELL = Form(_WrittenCell, _cell, tuple[_WrittenAxis, _WrittenAxis])
TARGET = Form(NAME.written | _WrittenCell, _target)
SIZE = Form(_SIZE_NAME.written | _SIZE_NUMBER.written, _size)
BLINDNESS = Form(_PERCENT.usual | _WrittenBlindness, _blindness)
ROWS = Form(str | list[str], _rows)
SYMBOL = Form(str, _symbol)
