"""Units that fire twice, reactions, squads, hulls, edges and hooks, as the tools tell them."""

from io import BytesIO

import pytest
from arrange import arranged
from faith import FAITH, Bless
from recordings import recorded, run

import defilade as d
from defilade import events, replays
from defilade.replays.analysis.attacks.sightlines import look
from defilade.replays.drawing import draw_match, draw_view


def text(explanation):
    return [" ".join(line.split()) for line in explanation.lines]


def fogged(replay, side):
    replays.export_fogged(replay, side, file := BytesIO())
    return replays.load(file, replay.reader.extensions)


def last_step(match, orders, **dice):
    match.load_dice(**dice)
    return replays.load(recorded(match, lambda it: it.act(orders)), match.extensions)


def ambush(rows="a...... ......A", hp=100, **dice):
    """A sets off on a path, and a fires as it enters its first cell."""
    units = {"a": {"facing": "e"}, "A": {"hp": hp}}
    match = arranged(rows, units=units, rules={"overwatch": True})
    match.act(d.Overwatch("a", "gun"))
    match.end_turn()
    orders = [d.Move("A", path=((5, 1), (4, 1), (3, 1))), d.Attack("A", "a", "gun")]
    return last_step(match, orders, **dice)


@pytest.mark.parametrize("side", [None, "red"])
def test_overwatch_is_explained_in_the_cell_where_it_fired(side):
    replay = ambush(to_hit=[12, 1], limb=1)
    it = replays.explain(fogged(replay, side) if side else replay, -1, "a")
    assert it.reaction and it.attack.modifiers == {"overwatch": -2}
    assert it.odds["hit"] == "9/20" and it.odds["need"] == 12
    assert text(it)[:3] == [
        "a attacks A with gun from overwatch (d20 12, needs 12): hit on the head, 5 damage rolled",
        "reaction no order made it: it was set off in blue's turn",
        "line (0, 0) to (5, 1), 5 cells, with nothing between",
    ]
    assert text(it)[-1] == "effect A loses 5 hp to a's attack, and has 95 left"


def test_the_mover_attacks_from_where_it_ended_and_each_row_has_its_own_side():
    replay = ambush(to_hit=[12, 1])
    it = replays.explain(replay, 1, "A")
    assert not it.reaction and text(it)[1].startswith("line (3, 1) to (0, 0)") and not it.effects
    rows = [(row["side"], row["unit"], row["wounds"]) for row in replays.attack_rows(replay)]
    assert rows == [("red", "a", 5), ("blue", "A", 0)]
    assert [row["unit"] for row in replays.attack_rows(replay, sides=["red"])] == ["a"]


def test_a_mover_may_be_fired_on_as_it_passes_through_a_friend():
    replay = ambush("a...... .....BA", to_hit=[20, 1])
    for each in (replay, fogged(replay, "red"), fogged(replay, "blue")):
        assert "to (5, 1)" in text(replays.explain(each, -1, "a"))[2]
    assert replay.seek(1, after="penetration").unit("A").at == (5, 1)


def test_trace_and_seek_follow_a_reaction_into_the_middle_of_a_move():
    replay = ambush(hp=5, to_hit=20)
    found = [(it.system, it.new) for it in replays.trace(replay, ["A"], ["Position", "Health"])]
    assert found[2:] == [
        ("movement", {"at": [5, 1]}),
        ("penetration", {"hp": 0}),
        ("casualties", None),
    ]
    unit = replay.seek(1, after="penetration").unit("A")
    assert (unit.at, unit.hp) == ((5, 1), 0)


def test_verify_blames_the_reaction_and_not_the_move_that_it_cut_short():
    class Sparing(d.System):
        name, after = "sparing", "referee"

    def house(bonus):
        return [d.Extension("x", 1, systems=[Sparing], damage_modifiers=[lambda _: {"x": bonus}])]

    units = {"a": {"facing": "e"}, "A": {"hp": 6}}
    match = arranged("a....A", units=units, rules={"overwatch": True}, extensions=house(0))
    match.act(d.Overwatch("a", "gun"))
    match.end_turn()
    match.load_dice(to_hit=20)
    data = recorded(match, lambda it: it.act(d.Move("A", (2, 0))))
    assert {it.system for it in replays.verify(data, house(1)).changes} == {"targeting"}


def test_each_roll_of_a_squad_has_its_own_wound(tmp_path):
    weapons = {"gun": {"damage": "1d6", "range": 30}}
    units = {"a": {"models": 3}, "A": {"models": 2, "hp": 4}}
    match = arranged("a..A", units=units, weapons=weapons)
    match.load_dice(to_hit=[20, 1, 20], damage=[3, 6])
    (path := tmp_path / "a.dfr").write_bytes(recorded(match, lambda it: it.act(d.Attack("a", "A"))))
    replay = replays.load(path)
    rows = [(row["attack"], row["wounds"]) for row in replays.attack_rows(replay)]
    assert rows == [(0, 3), (1, 0), (2, 1)]  # what is left over from the wounded model is lost
    third = replays.explain(replay, 1, "a", attack=2)
    assert (third.roll, third.rolls, third.loaded) == (3, 3, {"to_hit": [20], "damage": [6]})
    assert text(third)[0].startswith("a makes its 3rd attack on A with gun")
    assert text(third)[-1] == (
        "effect A loses 1 hp to a's 3rd attack, and has 4 left; at 4 hp each, that is 1 model"
    )
    said = run("explain --step 1", str(path)).stdout
    assert said.count("on each of 3 rolls") == 1 and said.count("d20   ") == 3
    with pytest.raises(
        replays.ReplayError, match="no attack with the id 3 in step 1, only 0, 1, 2"
    ):
        replays.explain(replay, 1, "a", attack=3)


@pytest.mark.parametrize("side", [None, "red"])
def test_a_unit_that_fires_two_weapons_has_the_odds_of_each(side):
    weapons = {"pistol": {"damage": 2, "range": 9, "bonus": 3, "tags": ["secondary"]}}
    match = arranged("a.A ..B", units={"a": {"weapons": ["gun", "pistol"]}}, weapons=weapons)
    replay = last_step(match, [d.Attack("a", "B", "pistol"), d.Attack("a", "A")], to_hit=[20, 20])
    replay = fogged(replay, side) if side else replay
    found = [replays.explain(replay, 1, "a", attack) for attack in (0, 1)]
    assert [(it.odds["hit"], it.reaction) for it in found] == [("7/10", False), ("11/20", False)]
    wounds = [[(each.unit, each.damage) for each in it.effects] for it in found]
    assert wounds == [[("B", 2)], [("A", 5)]]


def test_a_hull_is_named_by_the_face_that_was_struck_and_a_wreck_by_its_killer():
    hull = {"front": 12, "side": 8, "rear": 1}
    units = {"A": {"hull": hull, "traits": ["vehicle"], "facing": "e", "hp": 1}}
    lines = text(
        replays.explain(
            last_step(arranged("a..A", units=units), d.Attack("a", "A"), to_hit=20), 1, "a"
        )
    )
    assert lines[-4].startswith("hull 5 against A's rear hull (resistance 1, threshold 2)")
    assert lines[-2:] == ["effect A is killed at (3, 0)", "effect there is now wreck at (3, 0)"]


def test_flight_and_pins_show_in_an_explanation():
    match = arranged("a#.A", units={"a": {"altitude": 9}}, rules={"morale": True})
    lines = text(replays.explain(last_step(match, d.Attack("a", "A"), to_hit=20), 1, "a"))
    assert (
        "line (0, 0) to (3, 0), 3 cells, from height 9 (flying) to 0, crossing wall at (1, 0)"
        in lines
    )
    assert lines[-1] == "effect A takes a pin, and has 1"


def test_house_modifiers_show_in_the_damage_and_the_d10_but_not_to_the_enemy():
    weapons = {"gun": {"damage": "1d6+1", "range": 30}}
    match = arranged("a..A", weapons=weapons, extensions=[FAITH], ruleset="percentile", darkness=20)
    match.referee(Bless("a"))
    replay = last_step(match, d.Attack("a", "A"), to_hit=20, d10=1, damage=4)
    lines = text(replays.explain(replay, 1, "a"))
    assert (
        "d10 rolled 1 +2, or 30%, against concealment up to 20%: clear, so the d20 decides" in lines
    )
    assert "d10 house rules add blessed +2" in lines
    assert "damage 1d6+1: 4 + 1 = 5, critical +7, blessed +2: 14" in lines
    assert next(replays.attack_rows(replay))["damage_modifiers"] == "critical+7 blessed+2"
    theirs = text(replays.explain(fogged(replay, "blue"), 1, "a"))
    assert (
        "damage 1d6+1: 4 + 1 = 5, critical +7: 12; yet it is 14: something unknown applied"
        in theirs
    )
    assert "blessed" not in "".join(theirs)


def test_a_house_referee_order_is_told_and_a_recording_after_it_verifies():
    data = recorded(
        match := arranged("a..A", extensions=[FAITH]), lambda it: it.referee(Bless("a"))
    )
    assert replays.verify(data, [FAITH]).notes == ["step 1: the referee orders: a blessing on a"]
    for extensions, words in (([FAITH], "a blessing on a"), ([], "a: bless")):
        (entry,) = (it for it in replays.log(replays.load(data, extensions), ["a"]) if it.step)
        assert replays.narrate(entry.event) == f"the referee orders: {words}"
    assert replays.verify(recorded(match, d.Match.end_turn), [FAITH])


def test_a_sentence_that_raises_does_not_stop_the_log():
    class Jeered(d.Event, frozen=True):
        unit: str | None

        def sentence(self):
            return self.unit.upper()

    line = replays.narrate(Jeered(None))
    assert line.startswith("jeered; its sentence failed: AttributeError") and "line" in line


def walled(kind, rows="a..A"):
    return arranged(rows, edges=[(kind, (2, 0), (3, 0))])


def test_edges_are_on_the_line_and_are_blamed_for_blocking_it():
    it = replays.explain(last_step(walled("window"), d.Attack("a", "A"), to_hit=20, limb=9), 1, "a")
    assert text(it)[1].endswith("crossing window between (2, 0) and (3, 0)")
    assert "against the window between (2, 0) and (3, 0)" in "".join(text(it))
    match = walled("door")
    why = look(match, match.unit("a"), match.unit("A")).why
    assert why == "the line does not clear door between (2, 0) and (3, 0)"


def test_a_door_that_opens_out_of_sight_is_not_in_a_sides_replay_or_drawing():
    def game(*orders):
        match = walled("door", "a#.A")
        data = recorded(match, lambda it: (it.end_turn(), it.act(orders), it.end_turn()))
        replays.export_fogged(replays.load(data), "red", file := BytesIO())
        return match, file.getvalue()

    match, opened = game(d.Open("A", (2, 0)))
    assert opened == game()[1]
    assert draw_match(match).splitlines()[1] == "  0 A # .'B"
    assert draw_view(match.view("red")).splitlines()[1] == "  0 A # .d."


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (events.MatchEnded("a", "held_out", ("b", "c")), "a, b and c win (held out)"),
        (events.TurnStarted("red", 0), "deployment: red to play"),
        ({"type": "exited", "unit": "a", "at": [1, 2]}, "a leaves the field at (1, 2)"),
        (
            events.TerrainDestroyed((0, 0), "door", "open", 0, (1, 0)),
            "the door between (0, 0) and (1, 0) is destroyed",
        ),
    ],
)
def test_missions_have_sentences(event, line):
    assert replays.narrate(event) == line


def test_a_reserve_that_arrives_at_once_does_not_make_a_recording_begin_in_mid_match():
    data = recorded(arranged("ab.A", units={"b": {"arrives": 1}}), d.Match.end_turn)
    assert replays.verify(data).lines == ["ok, 1 step"]
