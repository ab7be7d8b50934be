"""Writes a module's .pxd file, and the copy of its source that goes with it.

A class that lists its attributes, and has no base but one like it, becomes a C class. A function
becomes a C function unless it has what one cannot hold. `int` is 64 bits, so a number that may be
larger is annotated `Any`. Python cannot see private constants, nor the functions that only these
modules use. The copy keeps every line's number, for tracebacks.
"""

import ast
import re
from collections.abc import Iterator

from compiling.hints import Hints, text

_NUMBERS = {"int": "long long", "bool": "bint", "float": "double"}
_NUMBERS |= {"Floats": "float[::1]", "Flags": "signed char[::1]"}  # NumPy's arrays, for arena.rl
_IN_PYTHON = {"long long": "longlong", "signed char[::1]": "schar[::1]"}
_CONTAINERS = ("list", "dict", "set", "tuple", "bytes")
_TUPLES = ("Cell", "Edge", "Site", "Route", "Chain")
_CLOSURES = (ast.Lambda, ast.GeneratorExp, ast.FunctionDef, ast.Yield, ast.YieldFrom)
# A View, its Odds and `rl.env` can be pickled. A Match goes as its snapshot.
_PICKLED = ("defilade.rules.", "defilade.ecs.knowledge", "defilade.arena.")
# These are made in thousands, so it pays to keep them from the collector.
_IN_NO_CYCLE = {"Row", "Aim", "PlannedMove", "PlannedAttack", "RolledAttack", "Agenda"}
_IMPORT = re.compile(r"from (defilade[\w.]*) import (\([^)]*\)|.*)")
_PRIVATE = re.compile(r"\.(?<!\bself\.)(_\w+)")
_CONSTANT = re.compile(r"_[A-Z_]+")
_DISPLAYS = {ast.Dict: "dict", ast.DictComp: "dict", ast.Set: "set", ast.Tuple: "tuple"}


def _type_of(value: ast.expr) -> str:
    if isinstance(value, ast.Constant) and type(value.value) is int:
        return "long long"
    if isinstance(value, ast.Call) and ast.unparse(value.func) in _CONTAINERS:
        return ast.unparse(value.func)
    return _DISPLAYS.get(type(value), "object")


def _has_closure(function: ast.FunctionDef) -> bool:
    return any(isinstance(it, _CLOSURES) for it in ast.walk(function) if it is not function)


def _is_plain(function: ast.FunctionDef) -> bool:
    """Whether it can be a C function."""
    given = function.args
    if function.decorator_list or given.vararg or given.kwarg or given.kwonlyargs:
        return False
    return not function.name.startswith("__") and not _has_closure(function)


def _spelt_in_python(kind: str) -> str:
    return f"cython.{_IN_PYTHON.get(kind, kind)}" if kind in _NUMBERS.values() else kind


class Declarations:
    """The C types of some modules. `by_hand` has the text of the .pxd files that are written."""

    def __init__(self, names: list[str], sources: dict[str, str], by_hand: dict[str, str]) -> None:
        self.sources = {name: sources[name] for name in names}
        self.trees = {name: ast.parse(sources[name]) for name in names}
        self.hints = Hints([*self.trees.values(), *[ast.parse(sources[name]) for name in by_hand]])
        self.homes = {
            name: module
            for module, pxd in by_hand.items()
            for name in re.findall(r"^cdef (?:public )?class (\w+)", pxd, re.MULTILINE)
        }
        classes = [(name, it) for name, tree in self.trees.items() for it in tree.body]
        while found := {it.name: name for name, it in classes if self._is_new_class(it)}:
            self.homes |= found
        bases = re.findall(r"^class \w+\((\w+)\)", "".join(sources.values()), re.MULTILINE)
        self.final = self.homes.keys() - set(bases)
        self.private_uses = {name: set(_PRIVATE.findall(text)) for name, text in sources.items()}
        plain = "".join(text for name, text in sources.items() if name not in names)
        self.imported = {
            f"{home}.{name}"
            for home, listed in _IMPORT.findall(plain)
            for name in re.findall(r"\w+", listed)
        }
        self.functions = {
            (name, it.name)
            for name, it in classes
            if isinstance(it, ast.FunctionDef) and _is_plain(it)
        } | {
            (module, name)
            for module, pxd in by_hand.items()
            for name in re.findall(r"^cpdef (?:\w+ )?(\w+)\(", pxd, re.MULTILINE)
        }

    def _is_new_class(self, node: ast.stmt) -> bool:
        if not isinstance(node, ast.ClassDef) or node.name in self.homes:
            return False
        listed = any(isinstance(it, ast.AnnAssign) for it in node.body)
        return listed and all(ast.unparse(base) in self.homes for base in node.bases)

    def _c_type(self, annotation: ast.expr | None) -> str:
        kind = text(annotation)
        if kind in _NUMBERS:
            optional = annotation is not None and ast.unparse(annotation) != kind
            return "object" if optional else _NUMBERS[kind]
        outer = "tuple" if kind in _TUPLES else kind.partition("[")[0]
        return outer if outer in self.homes or outer in _CONTAINERS else "object"

    def _locals(self, function: ast.FunctionDef, in_c: bool) -> str:
        """The decorator that types its variables, and a Python function's C-class arguments."""
        written, inferred = self.hints.variables(function)
        arguments = {it.arg for it in function.args.args}
        types = {name: kind for name, kind in (inferred | written).items() if kind in self.homes}
        for node in ast.walk(function):
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                types[node.target.id] = self._c_type(node.annotation)
        listed = [
            f"{name}={_spelt_in_python(kind)}"
            for name, kind in types.items()
            if not (in_c and name in arguments)
        ]
        return f"@cython.locals({', '.join(listed)})" if listed else ""

    def _is_hidden(self, module: str, name: str, method: bool) -> bool:
        """Whether Python never calls a function, so that it needs no wrapper."""
        if not method:
            return name.startswith("_") or self.imported.isdisjoint((module, f"{module}.{name}"))
        if not name.startswith("_"):
            return False
        uses = re.findall(rf"(\w*)\.{name}\b(\(?)", self.sources[module])
        called = set(uses) <= {("self", "(")}
        return called and not any(name in used for used in self.private_uses.values())

    def _signature(self, module: str, function: ast.FunctionDef, method: bool) -> Iterator[str]:
        given = function.args.args
        required = len(given) - len(function.args.defaults)
        arguments = [
            f"{self._c_type(it.annotation)} {it.arg}".removeprefix("object ")
            + "=*" * (place >= required)
            for place, it in enumerate(given)
        ]
        yield self._locals(function, True)
        keyword = "cdef" if self._is_hidden(module, function.name, method) else "cpdef"
        yield f"{keyword} {self._c_type(function.returns)} {function.name}({', '.join(arguments)})"

    def _class(self, module: str, node: ast.ClassDef) -> Iterator[str]:
        bases = [ast.unparse(base) for base in node.bases]
        if node.name in _IN_NO_CYCLE:
            yield "@cython.no_gc"
        if not module.startswith(_PICKLED):
            yield "@cython.auto_pickle(False)"
        if node.name in self.final:
            yield "@cython.final"
        yield f"cdef class {node.name}{f'({bases[0]})' if bases else ''}:"
        for each in node.body:
            if isinstance(each, ast.AnnAssign):
                yield f"    cdef public {self._c_type(each.annotation)} {ast.unparse(each.target)}"
            elif isinstance(each, ast.FunctionDef) and _is_plain(each):
                yield from (f"    {line}" for line in self._signature(module, each, True) if line)

    def files(self, module: str) -> tuple[str, str]:
        """A module's .pxd file and its source."""
        lines, pxd, imports = self.sources[module].split("\n"), [], ["cimport cython"]
        for node in self.trees[module].body:
            in_c = isinstance(node, ast.ClassDef) and self.homes.get(node.name) == module
            if isinstance(node, ast.ImportFrom):
                self._import(node, lines)
            elif isinstance(node, ast.FunctionDef) and _is_plain(node):
                pxd += self._signature(module, node, False)
            elif isinstance(node, ast.Assign) and _CONSTANT.fullmatch(ast.unparse(node.targets[0])):
                pxd.append(f"cdef {_type_of(node.value)} {ast.unparse(node.targets[0])}")
            elif isinstance(node, ast.AnnAssign) and _CONSTANT.fullmatch(ast.unparse(node.target)):
                pxd.append(f"cdef {self._c_type(node.annotation)} {ast.unparse(node.target)}")
            elif isinstance(node, ast.ClassDef) and in_c:
                pxd += self._class(module, node)
            for each in node.body if isinstance(node, ast.ClassDef) else [node]:
                if isinstance(each, ast.FunctionDef) and not (
                    _is_plain(each) and (in_c or each is node)
                ):
                    self._decorate(each, lines)
        used = set(re.findall(r"\w+", "\n".join(pxd + [it for it in lines if "@cython" in it])))
        imports += [
            f"from {home} cimport {name}"
            for name, home in self.homes.items()
            if name in used and home != module
        ]
        return "\n".join([*dict.fromkeys(imports), *pxd, ""]), "\n".join(lines)

    def _import(self, node: ast.ImportFrom, lines: list[str]) -> None:
        """Import C names as such. In the .pxd file, each would slow all that import this."""
        home, names = node.module or "", [ast.unparse(alias) for alias in node.names]
        taken = {it: home for it in names if (home, it) in self.functions}
        taken |= {it: self.homes[it] for it in names if self.homes.get(it, "").startswith(home)}
        left = ", ".join(it for it in names if it not in taken)
        parts = [f"from cython.cimports.{source} import {name}" for name, source in taken.items()]
        parts += [f"from {home} import {left}"] * bool(left)
        span = slice(node.lineno - 1, node.end_lineno)
        lines[span] = ["; ".join(parts), *["#"] * len(lines[span][1:])]

    def _decorate(self, function: ast.FunctionDef, lines: list[str]) -> None:
        above = function.lineno - 2
        decorator = "" if _has_closure(function) else self._locals(function, False)
        if decorator and not lines[above]:
            lines[above] = " " * function.col_offset + decorator
