"""Operations that C does far quicker. Compiled modules get their twins, from native.pxd."""

from array import array
from math import sqrt as sqrt
from typing import Any


def zeros(table: "array[int]", length: int) -> "array[int]":
    """Zeros of the same type as a table. Compiled, it is that table if there is room."""
    return array(table.typecode, bytes(length * table.itemsize))


def ints(table: "array[int]") -> memoryview:
    """The items of a table of type "i". Compiled, it is a bare pointer."""
    return memoryview(table)


def longs(table: "array[int]") -> memoryview:
    """The same for a table of type "q"."""
    return memoryview(table)


def addresses(pages: list[bytes]) -> Any:
    """What `pointers` needs. Compiled, it is good for as long as the pages are held."""
    return pages


def pointers(held: Any) -> list[bytes]:
    """The pages that `addresses` was given. Compiled, they are bare pointers."""
    return list(held)


def count_bits(bits: int) -> int:
    """How many bits of a positive number are set."""
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def blank_tuple(length: int) -> Any:
    """Room for some items. `fill` every place once, and only then pass it to `tuple`."""
    return [None] * length


def fill(blank: Any, place: int, item: Any) -> None:
    """Put an item in a `blank_tuple`."""
    blank[place] = item


def place_of(items: list[Any], item: Any) -> int:
    """Where an object is in a list, or -1. Compiled, it finds only the very same object."""
    return items.index(item) if item in items else -1


def read_slot(thing: Any, name: str, descriptor: Any) -> Any:
    """`getattr`, for a Struct. Compiled, it goes by its class's descriptor for the name."""
    return getattr(thing, name)


def write_slot(thing: Any, name: str, descriptor: Any, value: Any) -> None:
    """`setattr`, likewise, for a C class."""
    setattr(thing, name, value)


def is_ascii(text: str) -> bool:
    """`str.isascii`, for what is known to be a string."""
    return text.isascii()


def take_spare(idle: list[Any]) -> Any:
    """The last item of a list that threads share, or None."""
    try:
        return idle.pop()
    except IndexError:
        return None


def fill_from(blank: Any, place: int, items: list[Any], index: int) -> bool:
    """`fill` with an item of a list, unless that is None."""
    blank[place] = items[index]
    return items[index] is not None


def check_signals() -> None:
    """Let Ctrl-C stop a long loop. The interpreter does so itself, but compiled code must ask."""
