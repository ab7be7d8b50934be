"""House rules made from plain functions."""

from tabletop import play, table

import defilade as d

WALK = d.Move("a", (5, 0))


def system(run=None, on_enter=None, **place):
    """A System that runs some functions, after `stance` unless it is placed."""
    methods = {"run": run and (lambda _, world: run(world))}
    methods["on_enter"] = on_enter and (lambda _, *given: on_enter(*given))
    if not {"after", "before"}.intersection(place):
        place["after"] = "stance"
    return type(
        "Rule", (d.System,), {"name": "rule", **place} | {k: v for k, v in methods.items() if v}
    )


def house(run=None, on_enter=None, place=None, **parts):
    systems = [system(run, on_enter, **place or {})] * bool(run or on_enter)
    return [d.Extension("house", 1, systems=systems, **parts)]


def after_a_step(run, rows="a....A", place=None, **rest):
    match = table(rows, extensions=house(run, place=place), **rest)
    return match, play(match, d.Face("a", "e"))
