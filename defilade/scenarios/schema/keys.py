"""Every key of a scenario file. Ranges and choices are taken from the rules' own types."""

from typing import get_args

from msgspec import Struct, inspect

from defilade.rules.battlefield import MAX_SIDES, Battlefield
from defilade.rules.recruit import TRAITS, Compass, Hull, Recruit
from defilade.rules.ruleset import PRESETS, Ruleset
from defilade.rules.terrain import TERRAIN_TAGS, Terrain
from defilade.rules.weapon import WEAPON_TAGS, Blinding, Shield, Weapon
from defilade.scenarios import limits
from defilade.scenarios.schema import notation
from defilade.scenarios.schema.forms import Form, Listing, Named, Table
from defilade.scenarios.schema.house_data import HouseData
from defilade.scenarios.schema.notation import AMOUNT, BLINDNESS, CELL, DICE, ROWS, SIZE, tag_of
from defilade.scenarios.schema.spellings import FLAG, NAME, PATH, choice, text, whole

_SHARES = ("threshold", "attenuation", "flail_negates")  # percentages that go in steps of 1
_WINDS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")
# In TOML a key belongs to the table above it, however many blank lines lie between.
_HINTS = dict.fromkeys(
    ("ruleset", "rounds", "darkness", "sides", "teams", "objectives", "catalogue"),
    "it is one of the scenario's own, so move it above the first [table]",
)
_TEMPLATE_HINTS = _HINTS | {"team": "side", "faction": "side", "health": "hp", "hit_points": "hp"}
_UNIT_HINTS = _TEMPLATE_HINTS | {"name": "id", "type": "template", "class": "template"}
_UNIT_HINTS |= dict.fromkeys(
    ("position", "pos", "location", "cell", "x", "y"), "a unit's cell is written at = [x, y]"
)


def _keys(struct: type[Struct], **others: Form) -> dict[str, Form]:
    """The forms of a type's numbers, switches and choices, and then the others."""
    forms: dict[str, Form] = {}
    for field in inspect.type_info(struct).fields:  # type: ignore[attr-defined]
        kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
        if isinstance(kind, inspect.BoolType):
            forms[field.name] = FLAG
        elif isinstance(kind, inspect.LiteralType):
            forms[field.name] = choice(map(str, kind.values))
        elif isinstance(kind, inspect.IntType) and kind.ge is not None and kind.le is not None:
            percent = bool(kind.multiple_of) or field.name.endswith(_SHARES)
            forms[field.name] = whole(kind.ge, kind.le, kind.multiple_of, percent)
    return forms | others


def _some(item: Form, most: int = limits.MAX_LIST) -> Listing:
    return Listing(item, most, single=True)


_DATA, _FIELD, _SHIELD = HouseData(), _keys(Battlefield), _keys(Shield)
_LEGEND = Named(notation.SYMBOL, NAME, limits.MAX_DEFINITIONS)
_BLINDING = Table(_keys(Blinding, percent=BLINDNESS), ("percent",), short=BLINDNESS)
_FLANKING = choice(("numbers", "arcs", "off"), {True: "numbers", False: "off"})

_TERRAIN_TAGS = _some(tag_of(TERRAIN_TAGS))
_TERRAIN = _keys(Terrain, size=SIZE, tags=_TERRAIN_TAGS, collapse_damage=DICE, becomes=NAME)
_WEAPON_TAGS = _some(tag_of(WEAPON_TAGS, armour_piercing="armor_piercing"))
_WEAPON = _keys(Weapon, damage=DICE, tags=_WEAPON_TAGS, blinds=_BLINDING, ammo=AMOUNT)
_TEMPLATE = _keys(
    Recruit,
    side=NAME,
    facing=choice(get_args(Compass), dict(zip(_WINDS, get_args(Compass), strict=True))),
    size=SIZE,
    traits=_some(tag_of(TRAITS)),
    weapons=_some(Table({"name": NAME} | _WEAPON, ("name",), short=NAME)),
    ammo=Named(NAME, AMOUNT, limits.MAX_LIST),
    shield=Table(_SHIELD, ("kind",), short=_SHIELD["kind"]),
    blindness=_BLINDING,
    deploy=NAME,
    hull=Table(_keys(Hull), Hull.__struct_fields__),
    components=Named(NAME, _DATA, limits.MAX_LIST),
)
_DEFINITIONS = {
    "terrain": Named(NAME, Table(_TERRAIN, (), _HINTS), limits.MAX_DEFINITIONS),
    "weapons": Named(NAME, Table(_WEAPON, (), _HINTS), limits.MAX_DEFINITIONS),
    "templates": Named(NAME, Table(_TEMPLATE, (), _TEMPLATE_HINTS, _DATA), limits.MAX_DEFINITIONS),
}
_EDGE = {"kind": NAME, "between": Listing(CELL, 2), "run": Listing(CELL, limits.MAX_EDGES)}
_ZONE = {"from": CELL, "to": CELL, "cells": Listing(CELL, limits.MAX_ZONE_CELLS)}
_EXIT = {"count": whole(1, limits.MAX_UNITS), "units": _some(NAME, limits.MAX_TARGETS)}
_GOAL = {
    "name": NAME,
    "side": NAME,
    "exit": Table({"zone": NAME, **_EXIT}, ("zone",)),
    "hold": Table({"zone": NAME, "rounds": _FIELD["rounds"]}, ("zone",)),
    "destroy": _some(notation.TARGET, limits.MAX_TARGETS),
    "survive": _FIELD["rounds"],
}
_MAP = {
    "grid": choice(("square", "hex"), {"squares": "square", "hexes": "hex", "hexagonal": "hex"}),
    "legend": _LEGEND,
    "rows": ROWS,
    "heights": ROWS,
    "file": PATH,
    "default": NAME,
    "edges": Listing(Table(_EDGE, ("kind",), _HINTS), limits.MAX_EDGES, label="kind"),
}

UNIT = Table({"id": NAME, "template": NAME, "at": CELL, **_TEMPLATE}, ("id",), _UNIT_HINTS, _DATA)
CATALOGUE = Table({"legend": _LEGEND, **_DEFINITIONS})
_SCENARIO = {
    "$schema": PATH,
    "format": notation.VERSION,
    "name": text(200, least=0),
    "description": text(limits.MAX_DESCRIPTION, least=0, prose=True),
    "ruleset": choice(PRESETS),
    "rules": Table(_keys(Ruleset, flanking=_FLANKING), (), _HINTS),
    "rounds": _FIELD["rounds"],
    "darkness": _FIELD["darkness"],
    "sides": Listing(NAME, MAX_SIDES),
    "teams": Listing(Listing(NAME, MAX_SIDES), MAX_SIDES),
    "zones": Named(NAME, Table(_ZONE), limits.MAX_ZONES),
    "goals": Listing(Table(_GOAL, ("name", "side"), _HINTS), limits.MAX_GOALS, label="name"),
    "objectives": Listing(CELL, limits.MAX_OBJECTIVES),
    "catalogue": _some(PATH),
    "map": Table(_MAP, (), _HINTS),
    **_DEFINITIONS,
    "units": Listing(UNIT, limits.MAX_UNITS, label="id"),
}
SCENARIO = Table(_SCENARIO, ("map",), {"turns": "rounds", "title": "name"}, _DATA)
