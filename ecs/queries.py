"""Queries, answered by a private copy of esper.

esper keeps its world in module globals, with no lock, so the copy is made by running its code
again: matches, threads and a host's own esper then never meet. A match owns the two tables that
esper calls its database, and lends them to a copy for each query.
"""

from functools import cache
from types import CodeType, ModuleType
from typing import Any

import esper

from defilade.board.native import take_spare

_IDLE: list[Any] = []


@cache
def _code() -> CodeType:
    code: CodeType = esper.__spec__.loader.get_code("esper")  # type: ignore[union-attr]
    return code


def private_esper() -> Any:
    """An esper module that nobody else is using."""
    module = take_spare(_IDLE)
    if module is None:
        module = ModuleType("esper")
        exec(_code(), module.__dict__)
    return module


def query(
    entities: dict[str, dict[type, Any]], holders: dict[type, set[str]], kinds: tuple[type, ...]
) -> list[Any]:
    """Each entity that has all of some components, with them. esper's order depends on history."""
    module = private_esper()
    module._entities, module._components = entities, holders
    found = module.get_components(*kinds)
    module._entities, module._components = {}, {}
    module.clear_database()
    _IDLE.append(module)
    return [(entity, *held) for entity, held in sorted(found)]
