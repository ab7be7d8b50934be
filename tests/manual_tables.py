"""The manual's tables that are made from the code. `python tests/manual_tables.py` rewrites them.

In a page, a table follows the line `<!-- generated: NAME -->`, where NAME is a function here.
"""

import re
from collections import defaultdict
from inspect import getdoc
from pathlib import Path

from msgspec.structs import asdict, fields

import defilade
from defilade import PRESETS, REFUSALS, Order, RefereeOrder, Ruleset
from defilade.scenarios import builtin_scenarios, load_scenario
from defilade.server.http.routes import ROUTES
from defilade.server.refusals import CODES

DOCS = Path(__file__).parents[1] / "docs"
MARKED = re.compile(r"^(<!-- generated: (\w+) -->\n)(?:\|.*\n)*", re.M)
AUDIENCES = {"owner": "its side", "referee": "no side"}
# The rules choose who is told of these, so their `audience` is not the whole answer.
TOLD = {
    "attacked": "watchers of either unit",
    "burst": "the firing side, and sides with a line to it",
    "door_seen": "sides with a line to it",
    "struck": "watchers of the target, or of an attacker that aimed at the object",
}


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def summary(thing):
    return getdoc(thing).partition("\n")[0]


def wire_name(kind):
    return kind.__struct_config__.tag


def field_list(kind, without=()):
    """A struct's fields, with the optional ones in brackets."""
    listed = [it for it in fields(kind) if it.name not in without]
    optional = code(it.name for it in listed if not it.required)
    parts = [code(it.name for it in listed if it.required), optional and f"[{optional}]"]
    return " ".join(filter(None, parts))


def exported(module, base):
    values = [getattr(module, name) for name in module.__all__]
    return [it for it in values if isinstance(it, type) and issubclass(it, base) and it is not base]


def presets():
    yield "switch", *(f"`{name}`" for name in PRESETS)
    keys = defaultdict(list)
    for key in Ruleset.__struct_fields__:
        values = tuple(getattr(rules, key) for rules in PRESETS.values())
        if key != "preset" and len(set(values)) > 1:
            keys[values].append(key)
    for values, names in keys.items():
        yield code(names), *({True: "on", False: "off"}.get(it, f"`{it}`") for it in values)


def orders():
    yield "order", "`type`", "fields", "spends", "effect"
    for kind in exported(defilade, Order):
        names = f"`{kind.__name__}`", f"`{wire_name(kind)}`"
        yield *names, field_list(kind, ["unit"]), kind.spends, summary(kind)


def referee_orders():
    yield "order", "`type`", "fields", "effect"
    for kind in exported(defilade, RefereeOrder):
        yield f"`{kind.__name__}`", f"`{wire_name(kind)}`", field_list(kind), summary(kind)


def events():
    yield "`type`", "told to", "what happened"
    for kind in exported(defilade.events, defilade.Event):
        told = TOLD.get(wire_name(kind)) or AUDIENCES.get(kind.audience, kind.audience)
        yield f"`{wire_name(kind)}`", told, summary(kind).split(". ")[0].rstrip(".")


def refusals():
    yield "code", "reason"
    for name, reason in REFUSALS.items():
        yield f"`{name}`", reason


def scenarios():
    yield "Built in", "Ruleset", "Also on", "Grid", "Sides", "Units"
    for name in builtin_scenarios():
        it = load_scenario(name)
        own, preset = asdict(it.rules), asdict(PRESETS[it.rules.preset])
        added = [key for key in own if own[key] is True and not preset[key]]
        counts = len(it.sides), len(it.units)
        yield f"`{name}`", f"`{it.rules.preset}`", code(added), it.grid, *counts


def routes():
    yield "Route", "Body", "What it does or gives"
    for route in sorted(ROUTES, key=lambda it: (it.path, it.method != "GET")):
        path = route.path.replace("/matches/{id}/", ".../")
        query = "&".join(it.rstrip("?") for it in route.query.split() if it != "side?")
        body = field_list(route.body) if route.body and path != "/matches" else ""
        yield f"`{route.method} {path}{query and '?'}{query}`", body, summary(route.handler)


def statuses():
    yield "Status", "Codes"
    for status in sorted({status for status, _ in CODES.values()}):
        yield status, code(name for name in CODES if CODES[name][0] == status)


def table(name):
    head, *rows = globals()[name]()
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in (head, *rows)]
    lines.insert(1, "|---" * len(head) + "|\n")
    return "".join(lines).replace("|  |", "| |")


def refreshed(text):
    """A page's text, with each marked table made afresh."""
    return MARKED.sub(lambda found: found[1] + table(found[2]), text)


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
