"""Tiled and Moving AI maps. The tests write each map themselves."""

import base64
import json
import sys
import tracemalloc

import pytest
from tiled_maps import (
    HEX,
    IDS,
    JSON_TILES,
    PACKERS,
    ROWS,
    TILES,
    TILESET,
    data_layer,
    forces,
    layer,
    packed,
    thing,
    tmj,
    tmx,
)

from defilade.scenarios import load_scenario
from defilade.scenarios.maps.lattice import Lattice


@pytest.mark.parametrize("compression", PACKERS)
def test_packed_layers(read, drawn, compression):
    data = packed(IDS, compression)
    xml = f'<layer><data encoding="base64" compression="{compression}">\n {data}\n</data></layer>'
    as_json = {"type": "tilelayer", "encoding": "base64", "compression": compression, "data": data}
    assert drawn(read(tmx(xml))) == drawn(read(tmj(as_json))) == ROWS


def test_plain_layers(read, drawn):
    elements = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in IDS)
    assert drawn(read(tmx(f"<layer><data>{elements}</data></layer>"))) == ROWS
    assert drawn(read(tmx(layer() + "<imagelayer/>").encode("utf-16"))) == ROWS
    assert drawn(read(tmj({"type": "tilelayer", "data": IDS}, {"type": "imagelayer"}))) == ROWS


@pytest.mark.parametrize("text", [f"<tileset>{TILES}</tileset>", json.dumps({"tiles": JSON_TILES})])
def test_external_tilesets_in_either_format(read, drawn, tmp_path, text):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "tiles").write_text(text)
    shifted = [gid and gid + 10 for gid in IDS]
    assert drawn(read(tmx(layer(shifted), '<tileset firstgid="11" source="sets/tiles"/>'))) == ROWS
    tilesets = [{"firstgid": 11, "source": "sets\\tiles"}]
    assert drawn(read(tmj({"type": "tilelayer", "data": shifted}, tilesets=tilesets))) == ROWS


def test_the_legend_goes_by_id_then_class_and_default_takes_the_rest(read, drawn):
    text = tmx(layer([1, 2, 3, 0, 9, 1]))
    scenario = read(text, legend={"1": "house", "wall": "bog", "Woods": "hedge"}, default="field")
    assert drawn(scenario) == [["house", "hedge", "field"], ["field", "field", "house"]]


def test_the_legend_takes_any_id_that_the_layer_holds(read, drawn):
    legend = {"0": "bog", str(IDS[-1]): "hedge"}
    scenario = read(tmx(layer() + layer([0] * 6)), legend=legend, default="field")
    assert drawn(scenario) == [["wall", "woods", "bog"], ["bog", "wall", "hedge"]]


def test_default_takes_the_rest_of_the_tiles_when_empty_cells_have_a_meaning(read, drawn):
    text = tmx(layer([1, 3, 0, 0, 5, 5]) + layer([3, 0, 3, 0, 3, 0]))
    scenario = read(text, legend={"0": "open", "5": "open"}, default="house")
    assert drawn(scenario) == [["wall", "house", "house"], ["open", "open", "open"]]


def test_properties_with_members_or_left_empty(read):
    shield = (
        '<property name="kind" value="tower"/><property name="slung" type="bool" value="true"/>'
    )
    nested = f"""<properties>
        <property name="shield" type="class">\n<properties>{shield}</properties></property>
        <property name="traits" type="list">\n<item value="wary"/></property>"""
    unit = thing('name="r" type="rifleman" x="1" y="1"', side="red", facing="", weapons="")
    (unit,) = read(tmx(forces(unit.replace("<properties>", nested)))).units
    assert (unit.shield.kind, unit.shield.slung, unit.traits) == ("tower", True, ("wary",))
    assert (unit.facing, unit.weapons) == (None, ())


def test_a_map_may_carry_its_own_legend(drawn, tmp_path):
    own = """<properties><property name="scenario">map.legend.3 = "bog"</property></properties>"""
    (tmp_path / "a.tmx").write_text(tmx(own + layer([3] * 6)))
    assert drawn(load_scenario(tmp_path / "a.tmx")) == [["bog"] * 3] * 2


def test_upper_layers_win_but_decoration_does_not(read, drawn):
    upper = f"<group><group>{layer([2, 3, 0, 0, 0, 1])}</group></group>"
    rows = drawn(read(tmx(layer() + upper), default="open"))
    assert rows == [["woods", "woods", "open"], ["open", "wall", "wall"]]


def test_heights_by_property_class_or_number(read):
    height = '<properties><property name="height" type="int" value="40"/></properties>'
    levels = f'<tileset firstgid="9"><tile id="0">{height}</tile><tile id="1" type="7"/></tileset>'
    scenario = read(tmx(layer() + layer([9, 10, 12, 0, 0, 0], "Heights"), TILESET + levels))
    assert scenario.heights == bytes([40, 7, 3, 0, 0, 0])


def infinite(*objects, **more):
    chunks = [
        {"x": -2, "y": -2, "width": 2, "height": 2, "data": [0, 0, 0, 1]},
        {"x": 0, "y": 0, "width": 2, "height": 2, "data": [2, 0, 0, 0]},
    ]
    group = {"type": "objectgroup", "objects": objects}
    return tmj({"type": "tilelayer", "chunks": chunks}, group, infinite=True, **more)


def test_an_infinite_map_is_cut_to_its_tiles(read, drawn):
    scenario = read(infinite({"type": "objective", "x": 5, "y": -5}))
    assert drawn(scenario) == [["wall", "open"], ["open", "woods"]]
    assert scenario.objectives == ((1, 0),)


def test_an_infinite_hex_map_keeps_its_odd_rows_odd(read, drawn):
    assert drawn(read(infinite(**HEX))) == [["open", "open"], ["wall", "open"], ["open", "woods"]]


def test_a_point_is_in_the_hex_with_the_nearest_centre():
    lattice = Lattice(97, 112, 56)  # very nearly regular

    def away(cell, x, y):
        return (97 * (cell[0] + 0.5 + cell[1] % 2 / 2) - x) ** 2 + (84 * cell[1] + 56 - y) ** 2

    cells = [(column, row) for column in range(-3, 4) for row in range(-3, 4)]
    for x in range(-100, 200, 7):
        for y in range(-100, 200, 5):
            assert away(lattice.cell(x, y), x, y) <= min(away(cell, x, y) for cell in cells) + 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx(layer(), orientation="isometric"), "'isometric' maps are not supported"),
        (tmx(layer(), orientation="staggered"), "'staggered' maps are not supported"),
        (tmx(layer(), **HEX | {"staggeraxis": "x"}), "flat-topped hexes"),
        (tmx(layer(), **HEX | {"staggerindex": "even"}), "shifted even rows"),
        (tmx(layer(more='offsetx="32"')), "offset by more than half a tile"),
        (tmx(layer(), width=100_000, height=100_000), "past the limit"),
        (tmx(layer() * 5, width=2048, height=2048), "more tiles than the limit"),
        (tmx(layer(IDS[:5])), "layer 'ground': has 5 tiles, but is 3 x 2"),
        (tmx(layer(more='width="2" height="3"')), "is 2 x 3, but the map is 3 x 2"),
        (tmx(layer([3] * 6)), "tile 3 has no class; add it to map.legend or set map.default"),
        (tmx(layer(), TILESET.replace("wall", "walll")), "did you mean 'wall'?"),
        (tmx(layer(), '<tileset firstgid="1" source="lost.tsx"/>'), "lost.tsx: there is no such"),
        (tmx(data_layer("AAAA", "zlib")), "damaged"),
        (tmx(data_layer("AAAAAAAA", "zstd")), "damaged"),
        (tmx(data_layer("AAAA", "lzma")), "compression 'lzma' is not supported"),
        (tmx(layer([-1] * 6)), "not as Tiled writes it"),
        (tmx(""), "no tiles"),
        (tmx(layer())[:-3], "not valid XML"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entities are not allowed"),
        ("<tileset/>", "not a Tiled map"),
        (tmx(forces(thing('type="unit"', side="red"))), "a unit needs a name"),
        (tmx(forces(thing('type="objectiv"'))), "did you mean 'objective'?"),
        (tmx(forces(thing('type="wall"'))), "goes on a tile layer"),
        (tmx(forces(thing('id="8" name="a" type="unit"', side="red", hpp=1))), "8 'a'.hpp: unkn"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", "says 2 x 2, but the rows are 2 x 1"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "past the limit"),
        ("type octile\nmap\n..\n", "expected the lines"),
        ("....", "not a Tiled, Universal VTT or Moving AI map"),
    ],
    ids=lambda text: text[-20:],
)
def test_what_cannot_be_represented_is_refused(read, refusal, text, message):
    assert message in refusal(read, text)


def test_the_grid_must_agree_with_the_file(read, refusal):
    assert read(tmx(layer(), **HEX)).grid == "hex"
    assert "the file's grid is 'square'" in refusal(read, tmx(layer()), grid="hex")


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_layer_is_not_unpacked_past_its_size(read, refusal, compression):
    data = base64.b64encode(PACKERS[compression](bytes(2**24))).decode()
    read(tmx(layer()))
    tracemalloc.start()
    said = refusal(read, tmx(data_layer(data, compression)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "unpacks to more than its 3 x 2 tiles" in said
    assert peak < 2**21


def test_a_missing_extra_is_named(read, refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    assert 'pip install ".[maps]"' in refusal(read, tmx(data_layer("AAAA", "zstd")))


def test_moving_ai(read, drawn):
    text = "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@O\r\nTSW.\r\n"
    scenario = read(text)
    assert drawn(scenario)[0] == ["open", "open", "wall", "wall"]
    assert [scenario.board.passable((x, 1)) for x in range(4)] == [False, True, False, True]
    assert drawn(read(text, legend={"T": "woods"}))[1][0] == "woods"


@pytest.mark.parametrize(
    "text",
    [
        tmx(layer()),
        tmj({"type": "tilelayer", "data": IDS}),
        "type octile height 2 width 3 map\n...\n...",
    ],
)
def test_a_bare_map_opens_as_a_scenario(tmp_path, text):
    (tmp_path / "bare").write_text(text)
    scenario = load_scenario(tmp_path / "bare")
    assert (scenario.width, scenario.height, scenario.units) == (3, 2, ())


def test_json_as_a_script_writes_it(read, drawn, refusal):
    ground = {"type": "tilelayer", "name": None, "data": [float(gid) for gid in IDS]}
    assert drawn(read(tmj(ground, width=3.0))) == ROWS
    assert "'width' is 'n/a', and not a whole number" in refusal(read, tmj(ground, width="n/a"))
