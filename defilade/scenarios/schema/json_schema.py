"""The JSON Schema of scenario files, made from the same forms that read them."""

from typing import Any

import msgspec

from defilade.scenarios.catalogue import builtin_catalogue
from defilade.scenarios.schema.forms import Form, Listing, Named, Table
from defilade.scenarios.schema.keys import CATALOGUE, SCENARIO

_MEANINGS = {
    "name": "The title that players see.",
    "description": "A few lines about the battle.",
    "ruleset": "The preset that the rules start from.",
    "rules": "Switches and figures that differ from the preset's.",
    "rounds": "The round after which objectives, then hit points, decide.",
    "darkness": "Concealment that every target has, in percent.",
    "sides": "The sides in order of play; by default, as their units first appear.",
    "teams": "Lists of allied sides. A side in none stands alone.",
    "zones": "Named sets of cells, for deployment and goals.",
    "goals": "Ways for a side's team to win at once: exit, hold, destroy or survive.",
    "objectives": "Cells, as [x, y], that score for the side holding them.",
    "catalogue": "Files of shared definitions, relative to this one.",
    "map": "The battlefield: `rows` of symbols, or a Tiled or Moving AI `file`.",
    "legend": "Map symbols, and the terrain that each stands for.",
    "terrain": "Kinds of terrain. Each starts blank and replaces a built-in of its name.",
    "weapons": "Weapons. One without a range is for melee.",
    "templates": "Defaults that units can share.",
    "units": "The units at the start. One without `at` or `deploy` is off-table support.",
}


def scenario_schema(*, catalogue: bool = False) -> dict[str, Any]:
    """The JSON Schema of a scenario, or of a shared catalogue, for an editor's completion.

    It describes the plain spellings. The loader accepts more, and checks what no schema can.
    """
    schema = _schema(CATALOGUE if catalogue else SCENARIO)
    keys = schema["properties"]
    for key in keys.keys() & _MEANINGS.keys():
        keys[key]["description"] = _MEANINGS[key]
    if not catalogue:
        unit = keys["units"]["items"]["properties"]
        unit["template"] = unit["template"] | {"examples": list(builtin_catalogue().templates)}
    title = "Defilade catalogue" if catalogue else "Defilade scenario"
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": title} | schema


def _schema(form: Form) -> dict[str, Any]:
    if isinstance(form, Table):
        keys = {key: _schema(each) for key, each in form.fields.items()}
        table: dict[str, Any] = {"type": "object", "properties": keys}
        table |= {"required": list(form.required), "additionalProperties": False}
        table |= {"patternProperties": {"^x_": {}}} if form.extra else {}
        return {"anyOf": [_schema(form.short), table]} if form.short else table
    schema = msgspec.json.schema(form.written)
    if isinstance(form, Listing):
        schema["items"] = _schema(form.item)
        return {"anyOf": [schema, _schema(form.item)]} if form.single else schema
    if isinstance(form, Named):
        schema["additionalProperties"] = _schema(form.item)
    return schema
