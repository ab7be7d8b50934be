"""A fogged replay has all that its side knew, and nothing else."""

from io import BytesIO

import pytest
from arrange import arranged
from observe import example
from recordings import battle, recorded, records, usual

import defilade as d
from defilade import replays
from defilade.replays.viewer.tracks import tracks

SCREENED = """
    a...A#..
    .....#.{}
    .....#.{}
"""


def fogged(data, side="red", extensions=()):
    replays.export_fogged(replays.load(data, extensions), side, file := BytesIO())
    return file.getvalue()


def test_what_the_side_did_not_see_changes_no_byte():
    def game(rows, seed, hidden, **options):
        def script(match):
            match.load_dice(to_hit=15, limb=2)
            match.act(d.Attack("a", "A"))
            match.end_turn()
            for orders in hidden:
                match.act(orders)
            match.end_turn()
            match.act(d.Move("a", (1, 0)))

        return recorded(arranged(rows, seed=seed, **options), script)

    quiet = game(SCREENED.format("B", "."), 1, [])
    busy = game(
        SCREENED.format("C", "D"),
        2,
        [[d.Move("C", (6, 1))], [d.GoToGround("D")]],
        units={"C": {"hp": 7, "weapons": ["sword"]}},
        description="C and D lie in wait",
    )
    assert fogged(quiet) == fogged(busy)
    assert fogged(quiet, "blue") != fogged(busy, "blue")
    assert records(fogged(quiet))[0]["seed"] is None


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_it_has_the_story_and_the_units_that_the_side_knew(seed):
    whole = replays.load(usual(seed))
    for side in whole.scenario.sides:
        replay, view = replays.load(fogged(usual(seed), side)), whole.seek(-1).view(side)
        assert (replay.side, replay.seed, replay.result) == (side, None, whole.result)
        assert replay.stories(-1) == {side: view.events()}
        assert {*replay.glance(-1).units} == {*view.units, *view.enemies}
        intel = replay.state(-1)[f"@side:{side}"]["@intel"]
        assert intel["last_known"] == d.to_plain(view.last_known)
        assert [it.orders for it in replay if it.orders] == [
            it.orders for it in whole if it.orders and it.side == side
        ]
        for frame in replay:
            found = replays.explain_step(frame, replay.glance(frame.number - 1))
            assert [it.attack for it in found] == [
                it for it in frame.events if it.type == "attacked"
            ]


def test_a_long_one_has_snapshots_and_is_intact_but_cannot_be_played_on():
    def idle(match):
        for _ in range(130):
            match.end_turn()

    data = fogged(recorded(arranged("a..A", rounds=99), idle))
    assert records(data)[129][0] == 4 and replays.load(data).glance(130).round == 66
    assert replays.verify(data).status == "intact"
    with pytest.raises(replays.ReplayError, match="fogged"):
        replays.branch(replays.load(data), 1, BytesIO())
    with pytest.raises(replays.ReplayError, match="fogged"):
        replays.resume(BytesIO(data))


def test_house_rules_are_fogged_as_views_fog_them():
    house = example("suppression")
    match = battle(1, extensions=[house.SUPPRESSION])
    data = recorded(match)
    state = replays.load(fogged(data, "blue", [house.SUPPRESSION])).state(-1)
    held = {
        name: {"Suppressed": it["Suppressed"]} for name, it in state.items() if "Suppressed" in it
    }
    assert held == match.view("blue").to_dict()["components"] != {}
    with pytest.raises(replays.ReplayError, match="needs the extension"):
        fogged(data)


def test_an_unknown_side_is_refused():
    with pytest.raises(replays.ReplayError, match="no view for 'pink', only for red, blue"):
        fogged(usual(), "pink")


def red_explains(match, script, unit):
    """The fogged explanation of an attack in the last step."""
    return replays.explain(replays.load(fogged(recorded(match, script))), -1, unit)


def test_a_unit_that_dies_in_its_volley_is_explained_from_where_it_had_moved_to():
    def script(match):
        match.load_dice(to_hit=[20, 20])
        match.act([d.Move("a", (4, 0)), d.Attack("a", "A"), d.Attack("b", "A")])

    shell = {"shell": {"damage": 50, "range": 30, "blast": 1}}
    units = {"a": {"hp": 5}, "b": {"weapons": ["shell"]}}
    match = arranged("a....A ...... ...... .....b", weapons=shell, units=units)
    it = red_explains(match, script, "a")
    assert match.unit("a").hp == 0 and "(4, 0) to (5, 0), 1 cell" in it.lines[1]


def test_an_enemy_may_take_the_cell_of_one_that_has_gone_out_of_sight():
    def script(match):
        match.end_turn()
        match.act([d.Move("A", (5, 2)), d.Move("B", (5, 0)), d.Attack("B", "a")])

    it = red_explains(match := arranged("a....AB ..###.. ..#...."), script, "B")
    assert [unit.id for unit in match.view("red").enemies] == ["B"]
    assert "(5, 0) to (0, 0)" in it.lines[1]


def test_a_fogged_explanation_does_not_guess_at_what_the_enemy_saw():
    def answer(match):
        match.end_turn()
        match.act(d.Attack("A", "a"))

    theirs = red_explains(arranged("a..A"), answer, "A")
    ours = red_explains(arranged("a..A"), lambda match: match.act(d.Attack("a", "A")), "a")
    assert [look.unit for look in (*theirs.sight, *ours.sight)] == ["a", "a"]
    assert (theirs.watchers, ours.watchers) == ([], ["a"])


def test_the_page_of_a_fogged_replay_explains_its_attacks():
    replay = replays.load(fogged(usual()))
    (track,) = tracks(replay)
    shown = [it["why"] for frame in track["frames"] for it in frame["events"] if "why" in it]
    told = [
        it.lines
        for frame in replay
        for it in replays.explain_step(frame, replay.glance(frame.number - 1))
    ]
    assert shown == told != []
