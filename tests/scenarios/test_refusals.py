"""Wrong files are refused by name, and large ones at once."""

import pickle
import tracemalloc

import pytest

from defilade.scenarios import (
    ScenarioError,
    build_scenario,
    limits,
    load_scenario,
    parse_scenario,
)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("durability", "durabilty", "terrain.sandbags.durabilty: unknown key; did you mean 'dura"),
        ("[map]", "[maps]", "maps: unknown key; did you mean 'map'?"),
        ("rows", "row", "map.row: unknown key; did you mean 'rows'?"),
        ("flanking", "flankin", "rules.flankin: unknown key; did you mean 'flanking'?"),
        ('flanking = "arcs"', 'preset = "x"', "rules.preset: unknown key"),
        ('flanking = "arcs"', "sight_limit = 0", "rules.sight_limit: must be from 1 to 4096"),
        ('flanking = "arcs"', "obscured_range = 30", "obscured_range (30) may not be more than"),
        ('flanking = "arcs"', "shields = 1", "rules.shields: expected true or false, not 1"),
        ("...s.", "...s..", "map.rows, row 2 (y = 1): is ragged: it has 6 cells, but the map is 5"),
        ("....#", "...", "row 1 (y = 0): is ragged: it has 3 cells"),
        ("...s.", ".?.s.", "map.rows, row 2, cell [1, 1]: unknown symbol '?'"),
        ("[map]", '[map]\nheights = "000"', "map.heights: has 1 rows, but the map has 3"),
        ("[map]", '[map]\nheights = ["00000", "00-00", "00000"]', "[2, 1]: '-' is not a height"),
        ("[map]", '[map]\ngrid = "hex"', "facing: 'e' lies between two corners"),
        ('"s" = "sandbags"', '"s" = "sandbag"', "map.legend.s: unknown terrain 'sandbag'; did"),
        ('"s" =', '"ss" = "open", "s" =', "map.legend.ss: a symbol must be one character"),
        ('"b1"', '"Zoë"', "units[1] ('Zoë').id: duplicate id: units[0]"),
        ('"b1"', '"@1"', "may not start with @"),
        ('"b1"', '"b\\u001b[31m"', "holds the control character U+001B"),
        ('"b1"', '""', "id: may not be empty"),
        ('id = "b1"', "", "units[1]: 'id' is missing"),
        ('side = "blue"', "", "units[1] ('b1'): 'side' is missing"),
        ("[rules]", 'sides = ["red"]\n[rules]', "at least two sides, but there is only 'red'"),
        ("[rules]", 'sides = ["red", "bleu"]\n[rules]', "'blue' is not one of the scenario's"),
        ("[4, 1]", "[5, 1]", "units[1] ('b1').at: [5, 1] is off the map"),
        ("[4, 1]", "[-1, 1]", "[-1, 1] is off the map"),
        ("[4, 1]", "[4, 0]", "[4, 0] is 'wall', which is impassable"),
        ("[4, 1]", "[0, 1]", "[0, 1] is already occupied by 'Zoë'"),
        ("[map]", "[map]\nrounds = 5", "map.rounds: unknown key; it is one of the scenario's own"),
        ("at = [4, 1]", "position = [4, 1]", "a unit's cell is written at = [x, y]"),
        ("[4, 1]", "[4]", "expected a cell as [x, y]"),
        ("[[2, 1]]", "[[2, 3]]", "objectives: [2, 3] is off the map"),
        ('"rubble"', '"sandbags"', "becomes: goes round a loop: sandbags -> sandbags"),
        ('"rubble"', '"wall"\n[terrain.rubble]\nbecomes = "wall"', "wall -> rubble -> wall"),
        ('"rifleman"', '"riflman"', "unknown template 'riflman'; did you mean 'rifleman'?"),
        ('["musket"]', '["muskit"]', "unknown weapon 'muskit'; did you mean 'musket'?"),
        ('"breach"', '"breech"', "did you mean 'breach'?"),
        ("cover = 50", "cover = 55", "must be from 0 to 100 in steps of 10, not 55"),
        ("cover = 50", "cover = 0.5", "could be a fraction or a percentage"),
        ("cover = 50", "cover = 50%", "line 21, column 11: not valid TOML"),
        ('"2d6+2"', "“2d6”", "not valid TOML: Invalid value in 'damage = “2d6”'"),
        ("hard = true", "hard =\u00a0true", r"in 'hard =\xa0true'"),
        ("[rules]", "turns = 3\n[rules]", "turns: unknown key; did you mean 'rounds'?"),
        ('id = "b1"', 'name = "b1"', "units[1].name: unknown key; did you mean 'id'?"),
        ('side = "blue"', 'team = "blue"', "team: unknown key; did you mean 'side'?"),
        ("range = 24", 'range = "24%"', "expected a whole number"),
        ("range = 24", "range = true", "expected a whole number, not true"),
        ("range = 24", "range = nan", "expected a whole number, not nan"),
        ("range = 24", "range = 2\nmin_range = 3", "min_range: is more than range (2)"),
        ('"2d6+2"', '"2d6+1d4"', "one kind of dice"),
        ('"2d6+2"', '"999999d6"', "past the limit of 100 dice"),
        ('"2d6+2"', '"1d0"', "1 to 100 sides"),
        ("range = 24", "blast = 33", "blast: must be from 0 to 32"),
        ("range = 24", "range = 0x" + "f" * 5000, "not a huge number"),
        ("range = 24", "range = " + "9" * 5000, "too many digits"),
        ("range = 24", "range = " + "[" * 5000, "nested too deeply"),
        ("range = 24", "a." * 5000 + "a = 1", "line 26: a dotted key has too many parts"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named(edited, refusal, old, new, message):
    said = refusal(parse_scenario, edited(old, new))
    assert message in said
    assert said.replace("\n", "").isprintable()
    if "heights" not in new:
        assert "\n" not in said, "one mistake should make one problem"


def test_every_problem_comes_at_once(edited):
    text = edited("darkness", "darknes").replace("^", "?").replace("[4, 1]", "[9, 9]")
    with pytest.raises(ScenarioError) as caught:
        parse_scenario(text.replace('"rifleman"', '"riflemen"'))
    error = pickle.loads(pickle.dumps(caught.value))  # as from a worker process
    assert [(problem.place, problem.suggestion) for problem in error.problems] == [
        ("darknes", "darkness"),
        ("map.rows, row 3, cell [0, 2]", None),
        ("units[1] ('b1').template", "rifleman"),
        ("units[1] ('b1').at", None),
    ]


def test_json_mistakes(refusal):
    assert "line 2, column 8: not valid JSON" in refusal(parse_scenario, '{\n"map": }')
    assert "'map' is given twice" in refusal(parse_scenario, '{"map": {}, "map": {}}')
    assert "comma" in refusal(parse_scenario, '{"map": {},\n}')
    assert "opens with a comment" in refusal(parse_scenario, '// mine\n{"map": {}}')
    assert "U+D800" in refusal(parse_scenario, '{"name": "\\ud800", "map": {"rows": "."}}')


def test_an_old_code_page_is_not_guessed(refusal):
    said = refusal(parse_scenario, '\nname = "Gué"'.encode("cp1252"))
    assert said.startswith("line 2: this is not UTF-8 text (byte 0xe9)")


def test_what_is_not_a_scenario_file(tmp_path, refusal):
    assert "did you mean 'crossroads'?" in refusal(load_scenario, "crosroads")
    assert "lost.toml: there is no such file" in refusal(load_scenario, tmp_path / "lost.toml")
    assert "a folder" in refusal(load_scenario, tmp_path)
    assert "cannot be read" in refusal(load_scenario, "a\0b")
    assert "not 7" in refusal(load_scenario, 7)
    assert "'map' is missing" in refusal(parse_scenario, "")
    (tmp_path / "blank.toml").write_text("\n")
    assert "blank.toml: the file is empty" in refusal(load_scenario, tmp_path / "blank.toml")


def test_a_catalogues_mistakes_name_it(tmp_path, refusal):
    (tmp_path / "kit.toml").write_text("[weapons.sling]\ndamag = 3")
    data = {"catalogue": ["kit.toml", "lost.toml"], "map": {"rows": "."}}
    said = refusal(build_scenario, data, base=tmp_path)
    assert "kit.toml.weapons.sling.damag: unknown key" in said
    assert "lost.toml: there is no such file" in said


def test_the_promised_size_loads():
    units = [
        {"id": f"u{n}", "side": "ab"[n % 2], "at": divmod(n, 100), "template": "rifleman"}
        for n in range(10_000)
    ]
    scenario = build_scenario({"map": {"rows": ["." * 1024] * 1024}, "units": units})
    assert (len(scenario.cells), len(scenario.units)) == (1024 * 1024, 10_000)


@pytest.mark.parametrize(
    "data",
    [
        {"map": {"rows": "." * 4097}},
        {"map": {"rows": ".\n" * 4097}},
        {"map": {"rows": ["." * 2049] * 2049}},
        {"units": [{}] * (limits.MAX_UNITS + 1)},
        {"units": [{"id": str(n), "side": str(n)} for n in range(17)]},
        {"terrain": {f"t{n}": {} for n in range(254)}},
        {"name": "n" * 201},
        {"map": {"rows": "a" + "\u0301\u0316" * 5}},
    ],
)
def test_past_a_limit(data, refusal):
    assert "limit" in refusal(build_scenario, {"map": {"rows": "."}} | data)


def test_too_many_units_are_refused_before_they_are_parsed(refusal):
    text = "not TOML\n" + "[[units]]\n" * (limits.MAX_UNITS + 1)
    assert refusal(parse_scenario, text) == "units: has 50,001 entries, past the limit of 50,000"


def test_a_huge_file_is_not_read(tmp_path, refusal):
    with open(tmp_path / "huge.toml", "wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    load_scenario("crossroads")
    tracemalloc.start()
    said = refusal(load_scenario, tmp_path / "huge.toml")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "larger than the limit of 16 MiB" in said
    assert peak < 2**20


@pytest.mark.parametrize(
    "data", [{"units": [{}] * 1000}, {"map": {"rows": "".join(map(chr, range(0x4E00, 0x5200)))}}]
)
def test_a_flood_of_problems_is_cut_short(data):
    with pytest.raises(ScenarioError) as caught:
        build_scenario({"map": {"rows": "."}} | data)
    assert len(caught.value.problems) == limits.MAX_PROBLEMS + 1
    assert "stopped after" in caught.value.problems[-1].cause


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (r'"rounds": "\ud800"', r"rounds: expected a whole number, not '\ud800'"),
        (r'"sides": "\ud800"', r"sides: expected a list, not '\ud800'"),
        (r'"name": "\ud800"', "name: holds the control character U+D800"),
        (r'"\ud800": 1', r"'\ud800': unknown key"),
    ],
)
def test_half_a_surrogate_pair_is_refused_with_its_place(refusal, pair, message):
    assert refusal(parse_scenario, f'{{"map": {{"rows": ".."}}, {pair}}}') == message
