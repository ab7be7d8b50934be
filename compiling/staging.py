"""The copy of a module's source that Cython is given. It keeps every line's number."""

import re

# These are never compiled. Their .pxd files have twins in C, inlined wherever they are imported.
TWINNED = ("defilade.board.native", "defilade.ecs.hashing")

_CLASS = re.compile(r"^((?:@cython\..*\n)*)cdef class (\w+)", re.MULTILINE)


def staged(source: str, pxd: str) -> str:
    """A source with its classes' decorators, which Cython ignores in a .pxd file."""
    for name in TWINNED:
        source = source.replace(f"from {name} import", f"from cython.cimports.{name} import")
    for decorators, name in _CLASS.findall(pxd):
        wanted = [it for it in decorators.splitlines() if it != "@cython.final"]
        source = _decorated(source, name, [*wanted, "@cython.cclass"]) if wanted else source
    return source.replace('"""\n\n', '"""\nimport cython\n', 1)


def _decorated(source: str, name: str, decorators: list[str]) -> str:
    """Two decorators take the blank lines above the class, and a third that after its docstring."""
    before, found, after = re.split(rf"\n\n\n(class {name}\b)", source)
    if len(decorators) > 2:
        after = after.replace('"""\n\n', '"""\n', 1)
    return "\n".join([before, *decorators, found]) + after
