"""Declares msgspec Structs to Cython, so that compiled code reads their fields without a look-up.

The classes stay ordinary Structs, in modules that are not compiled. Their fields are slots, which
CPython lays out after those of the base class, in order of name. Cython checks each class's size
on import, and tests/test_build.py checks the order.
"""

import ast
from collections.abc import Iterator


def fields_of(node: ast.ClassDef) -> list[str]:
    """The slots that a Struct adds to its base, in the order that they lie in."""
    annotated = [it for it in node.body if isinstance(it, ast.AnnAssign)]
    own = [it for it in annotated if not ast.unparse(it.annotation).startswith("ClassVar")]
    return sorted(ast.unparse(it.target) for it in own)


def _declared(node: ast.ClassDef, names: list[str]) -> Iterator[str]:
    base = "".join(f"({it})" for it in map(ast.unparse, node.bases) if it in names)
    options = f"object {node.name}Fields, type {node.name}Type, check_size error"
    yield f"cdef public class {node.name}{base} [{options}]:"
    # A Struct that a host has made may hold anything, so a field has no narrower type.
    yield f"    cdef readonly object {', '.join(fields_of(node))}"


def struct_pxd(source: str, names: list[str]) -> str:
    """The .pxd file for some of a module's Structs."""
    classes = [it for it in ast.parse(source).body if getattr(it, "name", "") in names]
    return "".join(f"{line}\n" for node in classes for line in _declared(node, names))
