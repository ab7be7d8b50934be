"""What the annotations say: the types of classes' attributes, and of functions' variables."""

import ast
import re
from collections.abc import Iterable, Iterator

# The board deals in pieces, and all that the engine gives it are rows.
_OF_THE_BOARD = dict.fromkeys(
    (".all()", ".disturbed()", ".roster", ".sensing()", ".targets()", ".within()"), "list[Row]"
)
_ITEMS = re.compile(r"(?:list|tuple)\[(\w+)(?:, \.\.\.)?\]")


def text(annotation: ast.expr | None) -> str:
    """An annotation without its quotes or its `| None`."""
    return ast.unparse(annotation).strip("'").removesuffix(" | None") if annotation else ""


def _declared(tree: ast.Module) -> Iterator[tuple[str, str]]:
    for top in tree.body:
        if isinstance(top, ast.FunctionDef):
            yield f"{top.name}()", text(top.returns)
        for node in top.body if isinstance(top, ast.ClassDef) else ():
            if isinstance(node, ast.FunctionDef):
                yield f".{node.name}{'' if node.decorator_list else '()'}", text(node.returns)
            elif isinstance(node, ast.AnnAssign):
                yield f".{ast.unparse(node.target)}", text(node.annotation)
    for each in ast.walk(tree):
        if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Attribute):
            yield f".{each.target.attr}", text(each.annotation)


def _agreed(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each name's type, or "" if it has more than one."""
    found: dict[str, str] = {}
    for name, kind in pairs:
        found[name] = kind if found.get(name, kind) == kind else ""
    return found


class Hints:
    """Types by bare name. Compiled code checks each assignment, so a wrong one raises TypeError."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self.names = _agreed(pair for tree in trees for pair in _declared(tree)) | _OF_THE_BOARD

    def of(self, value: ast.expr, variables: dict[str, str]) -> str:
        """The type of an expression, or ""."""
        match value:
            case ast.Name(id=name):
                return variables.get(name, "")
            case ast.Attribute(attr=name):
                return self.names.get(f".{name}", "")
            case ast.Call(func=ast.Name(id=name)):
                return self.names.get(f"{name}()", "")
            case ast.Call(func=ast.Attribute(attr=name)):
                return self.names.get(f".{name}()", "")
            case ast.IfExp(body=first, orelse=ast.List(elts=[]) | ast.Tuple(elts=[])):
                return self.of(first, variables)
            case ast.IfExp(body=ast.Tuple(elts=[]), orelse=second):
                return self.of(second, variables)
            case ast.ListComp(elt=item):
                return f"list[{self.of(item, variables)}]"
        return ""

    def _bound(self, node: ast.AST, variables: dict[str, str]) -> Iterator[tuple[ast.expr, str]]:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                yield from zip(names, [self.of(it, variables) for it in values], strict=False)
            case ast.Assign(targets=[name], value=value):
                yield name, self.of(value, variables)
            case ast.For(target=name, iter=items) | ast.comprehension(target=name, iter=items):
                found = _ITEMS.fullmatch(self.of(items, variables))
                yield name, found[1] if found else ""

    def variables(self, function: ast.FunctionDef) -> tuple[dict[str, str], dict[str, str]]:
        """The types of a function's variables: those that are written, and those that follow."""
        nodes = list(ast.walk(function))
        written = {it.arg: text(it.annotation) for it in function.args.args}
        for node in nodes:
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                written[node.target.id] = text(node.annotation)
        stores = [it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]
        inferred: dict[str, str] = {}
        for _ in range(3):  # a loop over a list that a loop made
            bound = dict(pair for it in nodes for pair in self._bound(it, inferred | written))
            inferred = _agreed((it.id, bound.get(it, "")) for it in stores if it.id not in written)
        return written, inferred
