"""How the attacks of one step bear on each other, and on what stands between."""

from arrange import arranged, of_type

from defilade import Attack, events

CRATE = {"passable": False, "size": "small", "hard": True, "durability": 100, "hardness": 2}


def test_direct_fire_lands_before_blasts_whatever_the_order_given():
    match = arranged(
        "a...x..A b.......",
        legend={"x": "glass"},
        terrain={"glass": {**CRATE, "tags": ["brittle"]}},
        weapons={"bomb": {"damage": 10, "range": 10, "blast": 1}},
        units={"b": {"weapons": ["bomb"]}},
    )
    match.load_dice(to_hit=[20, 20])
    match.act([Attack("b", (4, 0)), Attack("a", (4, 0))])
    # The gun's 5 - 2 is not doubled, as it would be had the bomb's 10 - 2 chipped the glass first.
    assert match.terrain_at((4, 0)).durability == 100 - 3 - 8


def test_a_shaped_charge_that_a_body_stops_goes_only_its_radius_further():
    rocket = {"damage": 10, "range": 20, "blast": 1, "tags": ["shaped_charge"]}
    match = arranged("a..BC....A", weapons={"gun": rocket})
    match.load_dice(to_hit=20, d10=1)
    wounded = of_type(match.act(Attack("a", "A")), events.Wounded)
    assert [event.unit for event in wounded] == ["B", "C"]
