"""Files as people and their editors really write them load as the clean one does."""

import json
import tomllib

import numpy as np
import pytest

from defilade.scenarios import ScenarioError, build_scenario, parse_scenario

ROWS = '"""\n....#\n...s.\n^....\n"""'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings_and_line_ends(clean, encoding, newline):
    for text in (clean, json.dumps(tomllib.loads(clean), indent=1, ensure_ascii=False)):
        saved = text.replace("\n", newline).encode(encoding)
        assert parse_scenario(saved).digest == parse_scenario(clean).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ROWS, '"""\n    ....#\n    ...s.\n    ^....\n    """'),
        (ROWS, '"""\n\n  \n\t....#  \n\t...s.\t\n\t^....\u00a0\n\n"""'),
        (ROWS, '"""....#\n          ...s.\n          ^...."""'),
        (ROWS, '"""\n. . . . #\n . . . s .\n^ . . . .\n"""'),
        (ROWS, '["....#", "...s.", "^...."]'),
        (ROWS, '"....#\\r\\n...s.\\r\\n^...."'),
        (ROWS, ROWS + '\nheights = """\n  00000 \n  .....\n  20000\n"""'),
        (
            f'"s" = "sandbags" }}\nrows = {ROWS}',
            '"é" = "sandbags" }\nrows = "....#\\n...e\u0301.\\n^...."',
        ),
        ('"2d6+2"', '"2D6 + 2"'),
        ('"2d6+2"', '" 2 d 6 +2 "'),
        ('facing = "e"', 'facing = "East"'),
        ('facing = "e"', 'facing = "E"'),
        ('"armor_piercing", "breach"', '"Breach", "Armor-Piercing"'),
        ('"armor_piercing"', '"armour piercing"'),
        ("cover = 50", 'cover = "50%"'),
        ("cover = 50", 'cover = "50 %"'),
        ("darkness = 20", 'darkness = "20%"'),
        ("range = 24", "range = 24.0"),
        ("range = 24", 'range = "24"'),
        ("[rules]", 'format = "1"\n[rules]'),
        ("[rules]", "format = 1.0\n[rules]"),
        ("[terrain.sandbags]", "[terrain.Sandbags]"),
        ('"small"', '"Small"'),
        ('"small"', "1"),
        ("Zoë", "Zoe\u0308"),
        ("Gué de", "Gue\u0301\u00a0de"),
        ('"arcs"', '"Arcs"'),
        ('"rubble"', '"Rubble"'),
        ('"rifleman"', '"Rifleman "'),
        ('["musket"]', '"musket"'),
        ("[rules]", 'ruleset = "Combined"\nrounds = 20\nsides = ["red", "blue"]\n[rules]'),
        ("[rules]", '"$schema" = "scenario.schema.json"\n[rules]'),
        ("[map]", "[map]\n# it's \"a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q.r.s.t\ngrid = 'Square'"),
    ],
)
def test_other_spellings(clean, edited, old, new):
    assert parse_scenario(edited(old, new)).digest == parse_scenario(clean).digest


@pytest.mark.parametrize("facing", ["North-East", "northeast", "north east", "NE"])
def test_compass_points(edited, facing):
    assert parse_scenario(edited('"e"', f'"{facing}"')).units[0].facing == "ne"


@pytest.mark.parametrize(
    ("written", "meant"), [("d8", "1d8"), ("3d4 − 1", "3d4-1"), ("7", "7"), ("0d6+2", "2")]
)
def test_dice(edited, written, meant):
    assert str(parse_scenario(edited("2d6+2", written)).units[0].weapons[0].damage) == meant


def test_a_typeset_minus(edited):
    assert parse_scenario(edited("ammo = 3", 'bonus = "−2"')).units[0].weapons[0].bonus == -2


def test_a_definition_replaces_a_built_in_however_it_is_spelt():
    scenario = parse_scenario("""
        units = [{id = "a", side = "red", at = [0, 0], template = "rifleman"}]
        map.rows = ".="
        terrain."Low Wall".cost = 5
        weapons.Rifle = {damage = 99, range = 3}
        templates.RIFLEMAN = {hp = 77, weapons = ["rifle"]}
    """)
    (unit,) = scenario.units
    assert (unit.hp, unit.weapons[0].name, unit.weapons[0].range) == (77, "rifle", 3)
    assert scenario.terrain[scenario.cells[1]].cost == 5


def test_a_map_that_looks_like_a_long_dotted_key_is_a_map():
    assert parse_scenario('[map]\nrows = """\n' + "t." * 40 + '="""').width == 81


def test_joiners_that_some_scripts_need_are_kept(edited):
    name = "نیم\u200cفاصله"
    assert parse_scenario(edited("Zoë", name)).units[0].id == name


def test_numpy_text_is_made_plain_and_its_number_is_no_table(clean):
    data = tomllib.loads(clean)
    data["units"][0]["id"] = np.str_(data["units"][0]["id"])
    assert type(build_scenario(data).units[0].id) is str
    with pytest.raises(ScenarioError, match="rules: expected a table"):
        build_scenario(data | {"rules": np.int64(1)})


def test_numpys_text_in_a_house_rules_data_is_plain_text():
    given = [{"map": {"rows": ".."}, "x_names": [kind("a")]} for kind in (str, np.str_)]
    assert len({build_scenario(each).digest for each in given}) == 1
