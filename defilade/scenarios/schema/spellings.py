"""The ways in which people write numbers, switches, words and text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta

from defilade.scenarios.errors import closest, shown
from defilade.scenarios.schema.forms import Form, Misfit, checked

DASHES = str.maketrans("−–", "--")  # what word processors make of a minus

# Controls, lone surrogates, line separators and the marks that reverse the text around them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"\s*([+-]?\d{1,40})\s*(%?)\s*")
_PERCENTAGE = Annotated[str, Meta(pattern=r"^\d+ ?%$")]


def fold(word: str) -> str:
    """A word without the differences of case, hyphens and spaces."""
    # No name is this long, and normalizing a pile of accents takes quadratic time.
    plain = unicodedata.normalize("NFC", word) if len(word) <= 200 else word
    return "_".join(plain.casefold().replace("-", " ").split())


def whole_number(value: Any, percent: bool = False) -> Any:
    """The number that text such as "12" or a float such as 12.0 means, or else the value."""
    found = _NUMBER.fullmatch(value.translate(DASHES)) if isinstance(value, str) else None
    if found and (percent or not found[2]):
        return int(found[1])
    if isinstance(value, float) and percent and 0 < value < 1:
        raise Misfit(f"{value} could be a fraction or a percentage; for half, write 50")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def whole(low: int, high: int, step: int | None = None, percent: bool = False) -> Form:
    """A whole number in a range. A percentage may carry its sign."""
    kind: Any = Annotated[int, Meta(ge=low, le=high, multiple_of=step)]
    written = kind | _PERCENTAGE if percent else kind
    return Form(written, lambda value: checked(whole_number(value, percent), kind), kind)


def _switch(value: Any) -> Any:
    word = fold(value) if isinstance(value, str) else None
    return word == "true" if word in ("true", "false") else checked(value, bool)


def text(most: int = 100, *, least: int = 1, prose: bool = False, exact: bool = False) -> Form:
    """A name or, with `prose`, lines of text. Spaces round it are dropped.

    Unless it must be `exact`, as a path must, letters that look the same are made the same.
    """
    kind = Annotated[str, Meta(min_length=least, max_length=most)]

    def plain(value: Any) -> Any:
        words = (value if isinstance(value, str) else checked(value, str)).strip()
        if prose:
            words = "\n".join(line.strip() for line in words.expandtabs(1).splitlines())
        if not exact and len(words) <= 4 * most:
            words = unicodedata.normalize("NFC", words).replace("\N{NO-BREAK SPACE}", " ")
        if unsafe := _UNSAFE.search(words.replace("\n", "") if prose else words):
            raise Misfit(f"holds the control character U+{ord(unsafe[0]):04X}")
        return checked(words, kind)

    return Form(kind, plain, Annotated[str, Meta(pattern=r"\A[!-~]+\Z", max_length=most)])


def choice(words: Iterable[str], aliases: Mapping[Any, str] = {}, advice: str = "") -> Form:
    """One of some words. `aliases` are other ways to write them, as words or as true and false."""
    own = {word: word for word in words}
    meant = {_bare(key): word for key, word in {**own, **aliases}.items()}
    spelt = (*own, *(key for key in aliases if isinstance(key, str)))

    def plain(value: Any) -> str:
        if isinstance(value, str | bool) and _bare(value) in meant:
            return meant[_bare(value)]
        cause = f"{shown(value)} is not one of {', '.join(own)}{advice}"
        raise Misfit(cause, closest(value, spelt))

    return Form(Literal[spelt] | bool if True in aliases else Literal[spelt], plain)


def _bare(word: str | bool) -> str | bool:
    return fold(word).replace("_", "") if isinstance(word, str) else word


FLAG = Form(bool, _switch, bool)
NAME = text()
PATH = text(4096, exact=True)  # or a command
