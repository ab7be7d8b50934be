"""The objects of Tiled maps: units, objectives, edges and zones."""

import json

import pytest
from tiled_maps import HEX, TILESET, data_layer, forces, packed, thing, tmj, tmx

from defilade.scenarios import load_scenario


def test_objects_become_units_and_objectives(read):
    objects = forces(
        thing('name="r1" type="unit" x="40" y="5"', side="red", hp=7, weapons="rifle, knife"),
        thing('name="r2" class="Scout" x="60" y="28" width="40" height="40"', side="red"),
        thing('name="b1" gid="4" x="0" y="64" width="32" height="32"', side="blue"),
        thing('name="b2" type="battery" x="-99" y="0"', side="blue", off_table="true"),
        thing('type="objective" x="96" y="32" width="32" height="32" rotation="180"'),
        thing('name="note" x="1" y="1"'),
        thing('type="camera" x="1" y="1"'),
    )
    scenario = read(tmx(objects))
    places = [(unit.id, unit.at) for unit in scenario.units]
    assert places == [("r1", (1, 0)), ("r2", (2, 1)), ("b1", (0, 1)), ("b2", None)]
    first, second = scenario.units[:2]
    assert (first.hp, [weapon.name for weapon in first.weapons]) == (7, ["rifle", "knife"])
    assert (second.traits, scenario.objectives) == (("recon",), ((2, 0),))


def test_an_object_overrides_its_template(read, tmp_path):
    template = thing('name="unnamed" type="unit" width="32" height="32"', side="red", hp=3)
    (tmp_path / "guard.tx").write_text(f"<template>{template}</template>")
    own = {"template": "guard.tx", "name": "g", "x": 20, "y": 0}
    own["properties"] = [{"name": "hp", "type": "int", "value": 4}]
    group = {"type": "objectgroup", "offsety": 32, "objects": [own]}
    (unit,) = read(tmj({"type": "tilelayer", "data": [0] * 6}, group)).units
    assert (unit.id, unit.side, unit.hp, unit.at) == ("g", "red", 4, (1, 1))


def guard(attributes, inside="", label="rifleman"):
    own = f"<properties><property name='side' value='red'/>{inside}</properties>"
    return f"<object name='g' type='{label}' {attributes}>{own}</object>"


def wide(*objects, name="forces", tileset=TILESET, **attributes):
    group = f"<objectgroup name='{name}'>{''.join(objects)}</objectgroup>"
    ground = data_layer(packed([0] * 1600, "zlib"), "zlib")
    return tmx(ground + group, tileset, width=40, height=40, **attributes)


@pytest.mark.parametrize(
    ("sizes", "x", "y"),
    [((55, 64, 32), 36 * 54 + 27, 36 * 48 + 32), ((32, 32, 15), 36 * 32 + 16, 36 * 23 + 15)],
)
def test_hex_sizes_are_halved_in_whole_pixels(read, sizes, x, y):
    named = dict(zip(("tilewidth", "tileheight", "hexsidelength"), sizes, strict=True))
    assert read(wide(guard(f"x='{x}' y='{y}'"), **HEX | named)).units[0].at == (36, 36)


@pytest.mark.parametrize(
    ("inside", "size", "at"),
    [
        ("", "", (2, 2)),
        ("<tileoffset x='0' y='32'/>", "", (2, 3)),
        ("<tileoffset x='32' y='0'/>", "width='96' height='32'", (6, 2)),
        ("<tile id='0'><image width='96' height='96'/></tile>", "", (3, 1)),
        ("<tile id='0' width='8' height='96'><image width='96' height='8'/></tile>", "", (2, 1)),
    ],
)
def test_a_tile_object_has_its_tiles_size_and_offset(read, inside, size, at):
    tileset = f"<tileset firstgid='1' tilewidth='32' tileheight='32'>{inside}</tileset>"
    assert read(wide(guard(f"gid='1' x='64' y='96' {size}"), tileset=tileset)).units[0].at == at


def test_a_template_hands_down_its_rotation_but_not_a_tile_that_was_swapped(read, tmp_path):
    def tile(number, label, side):
        own = f"<properties><property name='side' value='{side}'/></properties>"
        return f"<tile id='{number}' type='{label}'>{own}</tile>"

    tiles = f"<tileset firstgid='1'>{tile(0, 'ogre', 'red')}{tile(1, 'goblin', 'blue')}</tileset>"
    base = "<object gid='1' width='32' height='32' rotation='90'/>"
    (tmp_path / "a.tx").write_text(f"<template>{tiles}{base}</template>")
    first = "<object template='a.tx' name='a' x='64' y='64'/>"
    second = "<object template='a.tx' name='b' x='64' y='64' gid='2' rotation='0'/>"
    units = read(wide(first, second, tileset=tiles)).units
    assert [(u.side, u.hp, u.at) for u in units] == [("red", 30, (2, 2)), ("blue", 7, (2, 1))]


def member(name, kind, value, custom=""):
    return {"name": name, "type": kind, "value": value, "propertyType": custom}


SIZE = {"name": "Size", "type": "enum", "values": ["large", "huge"]}
TRAITS = {"name": "Traits", "values": ["recon", "sneaky", "wary"], "valuesAsFlags": True}
SHIELD = {"name": "Shield", "members": [member("kind", "string", "tower")]}
MEMBERS = [member("hp", "int", 25), member("sprite", "file", "a.png"), member("models", "int", 0)]
SCOUT = {"name": "scout", "useAs": ["object"], "members": [*MEMBERS, member("weapons", "", "")]}
PROJECT = {"folders": ["."], "propertyTypes": [SIZE, TRAITS, SHIELD, SCOUT]}


def test_a_project_gives_defaults_and_the_names_in_enums(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "war.tiled-project").write_text(json.dumps(PROJECT))
    (tmp_path / "._war.tiled-project").write_bytes(b"\0\5")
    inside = """<property name="shield" type="class" propertytype="Shield"/>
        <property name="size" type="int" propertytype="Size" value="1"/>
        <property name="traits" type="int" propertytype="Traits" value="5"/>"""
    path = tmp_path / "maps" / "a.tmx"
    path.write_text(wide(guard("", inside, "scout")))
    (unit,) = load_scenario(path).units
    assert (unit.hp, unit.shield.kind, unit.size) == (25, "tower", 4)
    assert (unit.traits, unit.models, len(unit.weapons)) == (("recon", "wary"), 1, 2)
    assert load_scenario(path).import_warnings == []

    path.write_text(wide(guard("", "<property name='hp' value='3'/>", "scout")))
    assert load_scenario(path).units[0].hp == 3
    path.write_text(wide(guard("", "", "scout")))
    (tmp_path / "war.tiled-project").write_text(json.dumps(PROJECT | {"folders": ["other"]}))
    assert load_scenario(path).units[0].hp == 8
    (tmp_path / "war.tiled-project").write_text("{")
    assert "give no defaults" in str(load_scenario(path).import_warnings[0])


def in_json(name, kind, value):
    own = [{"name": "side", "value": "red"}, {"name": name, "type": kind, "value": value}]
    unit = {"name": "g", "type": "rifleman", "properties": own}
    return tmj({"type": "tilelayer", "data": [0] * 6}, {"type": "objectgroup", "objects": [unit]})


def test_lists_are_the_same_in_both_formats(read):
    gun = "<property name='name' value='zip'/><property name='range' type='int' value='3'/>"
    items = f"<item value='bow'/><item type='class'><properties>{gun}</properties></item>"
    listed = [{"type": "string", "value": "bow"}]
    listed.append({"type": "class", "value": {"name": "zip", "range": 3}})
    for xml, value, ranges in [(items, listed, [20, 3]), ("", [], [])]:
        text = wide(guard("", f"<property name='weapons' type='list'>{xml}</property>"))
        (unit,) = read(text).units
        assert read(in_json("weapons", "list", value)).units == (unit,)
        assert [weapon.range for weapon in unit.weapons] == ranges


def test_a_class_with_nothing_set_is_warned_of(read):
    xml = wide(guard("", "<property name='shield' type='class' propertytype='Shield'/>"))
    for text in (xml, in_json("shield", "class", {})):
        scenario = read(text)
        assert scenario.units[0].shield is None
        assert "shield: is left out: it has no member set" in str(*scenario.import_warnings)


def line(label, points, shape="polyline"):
    return f"<object type='{label}' x='32' y='0'><{shape} points='{points}'/></object>"


def test_a_hosts_classes_and_later_catalogue_names_change_nothing(read):
    theirs = [thing(f"type='{label}'") for label in ("Object", "objects", "tank", "window")]
    assert read(wide(*theirs, line("door", "0,0 0,64"))) == read(wide())


def test_shapes_on_the_layer_of_edges(read):
    room = "<object type='partition' x='30' y='35' width='36' height='28'/>"
    scenario = read(wide(room, line("Door", "0,32 1,64"), line("", "0,0 0,9"), name="Edges"))
    assert [(a, b, scenario.terrain[kind].name) for a, b, kind in scenario.edges] == [
        ((1, 0), (1, 1), "partition"),
        ((0, 1), (1, 1), "door"),
        ((1, 1), (2, 1), "partition"),
        ((1, 1), (1, 2), "partition"),
    ]
    assert ["is left out" in each.cause for each in scenario.import_warnings] == [True]
    assert [edge[:2] for edge in read(wide(line("wall", "0,0 0,32"))).edges] == [((0, 0), (1, 0))]


def test_shapes_of_the_class_zone(read):
    box = "<object name='lz' type='zone' x='-40' y='0' width='100' height='34'/>"
    point = "<object name='lz' type='zone' x='70' y='70'><point/></object>"
    oval = "<object name='pit' type='zone' width='128' height='128'><ellipse/></object>"
    zones = read(wide(box, point, oval)).zone
    assert zones["lz"].cells == ((0, 0), (1, 0), (2, 2))
    assert zones["pit"].spans == ((0, 1, 2), (1, 0, 3), (2, 0, 3), (3, 1, 2))


def test_a_capsule_is_round_at_its_ends_only(read):
    pill = "<object name='pit' type='zone' width='256' height='128'><capsule/></object>"
    assert read(wide(pill)).zone["pit"].spans == ((0, 1, 6), (1, 0, 7), (2, 0, 7), (3, 1, 6))


def test_doors_count_on_any_layer_of_a_map_that_draws_walls(read):
    scenario = read(wide(line("door", "0,0 0,32"), line("wall", "0,32 0,64")))
    assert [scenario.terrain[kind].name for _, _, kind in scenario.edges] == ["door", "wall"]
    assert scenario.import_warnings == []


def test_spaces_round_a_propertys_name_do_not_count(read):
    assert read(in_json(" hp ", "int", 7)).units[0].hp == 7
