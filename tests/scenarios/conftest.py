import pytest

from defilade.scenarios import ScenarioError, build_scenario

CLEAN = '''\
name = "Gué de Saint-Éloi 渡し"
darkness = 20
objectives = [[2, 1]]

[rules]
flanking = "arcs"

[map]
legend = { "s" = "sandbags" }
rows = """
....#
...s.
^....
"""

[terrain.sandbags]
passable = false
size = "small"
hard = true
durability = 20
cover = 50
becomes = "rubble"

[weapons.musket]
damage = "2d6+2"
range = 24
ammo = 3
tags = ["armor_piercing", "breach"]

[[units]]
id = "Zoë"
side = "red"
at = [0, 1]
facing = "e"
weapons = ["musket"]

[[units]]
id = "b1"
side = "blue"
at = [4, 1]
template = "rifleman"
'''


@pytest.fixture(scope="session")
def clean():
    """The text of a small, tidy scenario."""
    return CLEAN


@pytest.fixture(scope="session")
def edited():
    """The clean text with one passage replaced."""

    def edit(old, new):
        assert old in CLEAN
        return CLEAN.replace(old, new, 1)

    return edit


@pytest.fixture(scope="session")
def refusal():
    """The message with which a call refuses its input."""

    def call(function, *args, **options):
        with pytest.raises(ScenarioError) as caught:
            function(*args, **options)
        return str(caught.value)

    return call


@pytest.fixture(scope="session")
def drawn():
    """A scenario's terrain, as rows of names."""

    def rows(scenario):
        names = [scenario.terrain[number].name for number in scenario.cells]
        return [names[at : at + scenario.width] for at in range(0, len(names), scenario.width)]

    return rows


@pytest.fixture
def read(tmp_path):
    """Loads a map file from its contents, with more keys for the [map] table."""

    def load(content, **table):
        (tmp_path / "map").write_bytes(content if isinstance(content, bytes) else content.encode())
        data = {"sides": ["red", "blue"], "map": {"file": "map"} | table}
        return build_scenario(data, base=tmp_path)

    return load
