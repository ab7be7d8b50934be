"""The presets, their overrides, and the classes of the built-in terrain."""

import pytest
from tabletop import modifiers, table

from defilade import PRESETS, ScenarioError

NAMES = ("percentile", "penetration", "elevation", "awareness", "combined")
ON_IN = {
    "concealment_roll shields creature_cover blocking surprise": {"percentile", "combined"},
    "elevation_bonus plunging": {"elevation", "combined"},
    "penetration attenuation": {"penetration", "combined"},
    "destruction": {"penetration", "awareness", "combined"},
    "weapon_bonus_d10 keen_bonus shield_bonus slung_shields reach_ranks": set(NAMES),
    "initiative": set(),
}


@pytest.mark.parametrize("switches", ON_IN)
def test_the_switches_of_each_preset(switches):
    for switch in switches.split():
        assert {name for name in PRESETS if getattr(PRESETS[name], switch)} == ON_IN[switches]


def test_the_models_of_each_preset():
    assert {name: (it.cover_model, it.detection, it.flanking) for name, it in PRESETS.items()} == {
        "percentile": ("percentile", "percentile", "numbers"),
        "penetration": ("limbs", "sight", "off"),
        "elevation": ("armor_class", "sight", "off"),
        "awareness": ("soft_hard", "awareness", "off"),
        "combined": ("limbs", "awareness", "numbers"),
    }


def test_an_override_changes_a_switch_or_a_figure():
    rules = {"cover_model": "soft_hard", "hard_cover_evasion": 3}
    assert modifiers(table("a..=A", "elevation", rules=rules)) == {"hard_cover": -3}


@pytest.mark.parametrize(
    "rules",
    [{"cowering_cover": 80}, {"concealed_range": 13}, {"cover_model": "best"}, {"flanknig": True}],
)
def test_a_bad_override_names_its_key(rules):
    with pytest.raises(ScenarioError, match=next(iter(rules))):
        table("a.A", rules=rules)


def built_in(name):
    return table("axA", legend={"x": name}).terrain_at((1, 0)).terrain


@pytest.mark.parametrize(
    ("field", "value", "names"),
    [
        ("cover_class", "light", "shrubs hedge fence"),
        ("cover_class", "medium", "trees wagon barrels"),
        ("cover_class", "heavy", "boulder wall low_wall"),
        ("soft", True, "woods field bog hedge"),
        ("hard", True, "wall house hill rubble ruin"),
        ("cover", 50, "low_wall"),
        ("barrier", True, "low_wall fence hedge"),
        ("screens", True, "ruin woods smoke"),
    ],
)
def test_built_in_terrain_follows_the_published_classes(field, value, names):
    assert {getattr(built_in(name), field) for name in names.split()} == {value}


def test_ruins_and_woods_are_at_least_medium():
    assert min(built_in("ruin").size, built_in("woods").size) >= 2
