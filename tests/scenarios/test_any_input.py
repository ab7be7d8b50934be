"""Whatever the input, the outcome is a Scenario or a ScenarioError."""

import copy
import json
import re
import tomllib

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade.scenarios import (
    Scenario,
    ScenarioError,
    build_scenario,
    export_tiled,
    load_scenario,
    parse_scenario,
    scenario_schema,
    scenario_warnings,
)

QUICK = settings(max_examples=250)

KEYS = sorted(set(re.findall(r'"([a-z_]+)": ', json.dumps(scenario_schema()))))
WORDS = ["", " ", ".", "open", "wall", "hill", "rifle", "rifleman", "hex", "red", "1d6", "50%", "²"]
LEAVES = st.sampled_from([None, True, False, -1, 0, 1, 2, 10, 2**70, 0.5, float("inf"), *WORDS])
VALUES = st.recursive(
    LEAVES | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS + WORDS), inner, max_size=3)
    ),
    max_leaves=5,
)
TILED = {
    "orientation": "orthogonal",
    "width": 2,
    "height": 1,
    "tilewidth": 8,
    "tileheight": 8,
    "infinite": True,
    "properties": [{"name": "scenario", "value": 'sides = ["red", "blue"]'}],
    "tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "type": "woods"}]}],
    "layers": [
        {
            "type": "tilelayer",
            "chunks": [{"x": 0, "y": 0, "width": 2, "height": 1, "data": [1, 1]}],
        },
        {"type": "group", "name": "g", "offsetx": 0, "layers": []},
        {
            "type": "objectgroup",
            "objects": [
                {"name": "r", "type": "unit", "x": 1, "y": 1, "width": 1, "gid": 1, "rotation": 0}
                | {"properties": [{"name": "side", "type": "string", "value": "red"}]}
            ],
        },
    ],
}


def survives(load, source):
    try:
        scenario = load(source)
    except ScenarioError as error:
        assert error.problems
        assert str(error).replace("\n", "").isprintable()
        return
    # What loads must also be within the bounds that a replay's reader enforces.
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(scenario), type=Scenario) == scenario
    scenario_warnings(scenario)


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def damaged(draw, data):
    data = copy.deepcopy(data)
    for _ in range(draw(st.integers(1, 3))):
        holder = draw(st.sampled_from(list(containers(data))))
        keys = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        how = draw(st.sampled_from(["change", "change", "drop", "add"])) if keys else "add"
        if how == "drop":
            del holder[draw(st.sampled_from(keys))]
        elif how == "change":
            holder[draw(st.sampled_from(keys))] = draw(VALUES)
        elif isinstance(holder, dict):
            holder[draw(st.sampled_from(KEYS))] = draw(VALUES)
        else:
            holder.append(draw(VALUES))
    return data


def spliced(draw, text):
    start = draw(st.integers(0, len(text)))
    patch = draw(st.text(max_size=4) | st.text("\"'[]{}<>=.,\\\n#-019e", max_size=4))
    return text[:start] + patch + text[start + draw(st.integers(0, 8)) :]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, clean):
    folder = tmp_path_factory.mktemp("maps")
    export_tiled(parse_scenario(clean), folder / "clean.tmx")
    (folder / "clean.tmj").write_text(json.dumps(TILED))
    assert len(load_scenario(folder / "clean.tmj").units) == 1
    return folder


@QUICK
@given(st.text() | st.binary())
def test_noise(content):
    survives(parse_scenario, content)


@QUICK
@given(data=st.data())
def test_damaged_text(clean, data):
    survives(parse_scenario, spliced(data.draw, clean))


@QUICK
@given(data=st.data())
def test_damaged_data(clean, data):
    survives(build_scenario, damaged(data.draw, tomllib.loads(clean)))


@QUICK
@given(data=st.data())
def test_damaged_tiled_xml(folder, data):
    text = re.sub(r'<tile id="\d\d".*\n', "", (folder / "clean.tmx").read_text("utf-8"))
    (folder / "damaged.tmx").write_text(spliced(data.draw, text), "utf-8")
    survives(load_scenario, folder / "damaged.tmx")


@QUICK
@given(data=st.data())
def test_damaged_tiled_json(folder, data):
    (folder / "damaged.tmj").write_text(json.dumps(damaged(data.draw, TILED)))
    survives(load_scenario, folder / "damaged.tmj")
