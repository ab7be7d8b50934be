"""Explanations, narration and the log."""

import csv
from io import StringIO

import pytest
from arrange import arranged
from recordings import GOLDEN, recorded, run, usual

import defilade as d
from defilade import events, replays
from defilade.replays.analysis.attacks.sightlines import look
from defilade.replays.format.sink import save

PLANKS = {"passable": False, "size": "small", "hard": True, "durability": 30, "hardness": 3}
BEHIND_PLANKS = {"legend": {"=": "planks"}, "terrain": {"planks": PLANKS}}


def step(match, orders, **dice):
    match.load_dice(**dice)
    return replays.load(recorded(match, lambda match: match.act(orders)))


def text(explanation):
    return [" ".join(line.split()) for line in explanation.lines]


def test_a_shot_through_cover_is_taken_apart():
    weapons = {"gun": {"damage": "2d6+2", "range": 30}}
    match = arranged("a..=A", weapons=weapons, units={"a": {"skill": 3}}, **BEHIND_PLANKS)
    it = replays.explain(step(match, d.Attack("a", "A"), to_hit=12, limb=8, damage=[6, 3]), 1, "a")
    assert [(each.at, each.terrain) for each in it.line] == [
        ((1, 0), "open"),
        ((2, 0), "open"),
        ((3, 0), "planks"),
    ]
    assert it.odds["hit"] == "3/5"  # 9 to 20
    lines = text(it)
    assert lines[1:3] == [
        "line (0, 0) to (4, 0), 4 cells, crossing planks at (3, 0)",
        "sight a to A is easy: the line is open",
    ]
    assert lines[6:] == [
        "referee loaded these dice: to hit 12; limb 8; damage 6, 3",
        "modifiers skill +3, half cover -2: +1 against a defence of 10",
        "d20 rolled 12, needs 9: enough (a loaded die)",
        "limb left leg",
        "damage 2d6+2: 6 + 3 + 2 = 11",
        "cover 11 against the planks at (3, 0) (resistance 3, threshold 6): penetrated, "
        "11 - 6 = 5 goes through",
        "effect the planks at (3, 0) loses 8 durability, and has 22 left",
        "effect A loses 5 hp to a's attack, and has 95 left",
    ]


def test_a_blast_shows_what_each_obstacle_took_off():
    weapons = {"gun": {"damage": 20, "range": 30, "blast": 2}}
    match = arranged("a.....=A", weapons=weapons, units={"A": {"hp": 17}}, **BEHIND_PLANKS)
    lines = text(replays.explain(step(match, d.Attack("a", (5, 0)), to_hit=15), 1, "a"))
    assert "blast 20 - 3 (planks at (6, 0), half cover) = 17 reaches A" in lines
    assert lines[-1] == "effect A is killed at (7, 0)"


def test_sight_and_odds_are_those_after_the_step_has_moved_its_units():
    match = arranged("a#.. ...A b...")
    odds = match.view("red").odds(d.Attack("a", "A"), at=(0, 1)).to_dict()
    it = replays.explain(step(match, [d.Attack("a", "A"), d.Move("a", (0, 1))], to_hit=1), 1, "a")
    assert (it.sight[0].sight, it.watchers) == ("easy", ["a", "b"])
    assert it.odds == {key: odds[key] for key in it.odds} and it.odds["hit"] == "11/20"
    assert text(it)[-1].endswith("not enough (a 1 always misses) (a loaded die)")


def test_indirect_fire_says_what_blocks_the_line_and_who_spots():
    weapons = {"gun": {"damage": 5, "range": 30, "tags": ["indirect"]}}
    match = arranged("a#..A ..#.. ....b", weapons=weapons, units={"b": {"traits": ["recon"]}})
    replay = step(match, [d.Spot("b", "A"), d.Attack("a", "A")], spot=20, to_hit=20)
    lines = text(replays.explain(replay, 1, "a"))
    assert "sight a to A is blocked: the line does not clear wall at (1, 0)" in lines
    assert "sight red sees A through b" in lines


@pytest.mark.parametrize("path", sorted(GOLDEN.glob("*-hex.dfr")), ids=lambda path: path.stem)
def test_the_odds_of_every_attack_agree_with_its_roll(path):
    replay, explained = replays.load(path), 0
    for frame in replay:
        for it in replays.explain_step(frame, replay.glance(frame.number - 1)):
            order = next(
                each for each in frame.orders if getattr(each, "target", 0) and each.unit == it.unit
            )
            if it.odds and isinstance(order, d.Attack):
                assert it.odds["modifiers"] == it.attack.modifiers
                explained += 1
    assert explained


def test_asking_for_an_attack_that_was_not_made_says_where_to_find_one():
    def script(match):
        match.act(d.Attack("b", "A"))
        match.act(d.Attack("a", "A"))

    replay = replays.load(recorded(arranged("a..A b... c..."), script))
    for unit, hint in (("a", "a's attacks are at step 2"), ("c", "c never attacks")):
        with pytest.raises(replays.ReplayError, match=f"in step 1: the attackers were b; {hint}"):
            replays.explain(replay, 1, unit)


def test_every_event_of_the_goldens_has_words_of_its_own():
    for path in GOLDEN.glob("*.dfr"):
        for frame in replays.load(path):
            for event in (*frame.events, *(it for told in frame.told.values() for it in told)):
                line = replays.narrate(event)
                assert "None" not in line and f"{event.type.replace('_', ' ')} (" not in line


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (events.Attacked(None, "a", (0, 0), "miss"), "someone unseen attacks a: miss"),
        (events.Attacked("A", None, None, "unknown"), "A attacks an unseen cell: result unseen"),
        (events.Moved("A", None, ((1, 2),)), "A is seen moving to (1, 2)"),
        (
            events.Plunged("a", 1, 4, 10, False, 0, (3,)),
            "a plunges 1 inch (d20 4, needs 10) and falls",
        ),
        (events.GuardSet("A", None), "A guards someone unseen"),
        (events.Healed("a_{0}", 4), "a_{0} is healed to 4 hp"),
        (events.MatchEnded(None, "round_limit"), "the match is drawn (round limit)"),
        ({"type": "pinned", "unit": "a", "by": None, "pins": 2}, "a: pinned (pins 2)"),
        ({"type": "killed", "unit": "a"}, "a: killed"),
    ],
)
def test_narration_copes_with_fog_and_with_events_it_does_not_know(event, line):
    assert replays.narrate(event) == line


def test_the_log_is_filtered():
    orders = [d.Attack("a", "A"), d.Attack("b", "B"), d.GoToGround("a")]
    replay = step(arranged("a.A b.B"), orders, to_hit=[20, 1])

    def told(**filters):
        return [(it.event.type, it.event.unit) for it in replays.log(replay, **filters) if it.step]

    assert told(units=["A"]) == [("attacked", "a"), ("wounded", "A")]
    assert told(units=["a"], types=["went_to_ground"]) == [("went_to_ground", "a")]
    assert told(sides=["blue"]) == [("attacked", "a"), ("attacked", "b"), ("wounded", "A")]
    for name in ("units", "sides", "types"):
        with pytest.raises(replays.ReplayError, match=r"has no .* 'atack'; there are"):
            told(**{name: ["atack"]})


def test_the_log_of_one_side_is_its_story():
    replay = replays.load(usual())
    told = [it.event for it in replays.log(replay, told_to="blue")]
    assert told == replay.seek(-1).view("blue").events()


def test_attacks_are_exported_flat_and_never_as_formulas(tmp_path):
    units = {"=cmd": {"at": [0, 0], "skill": -1}, "A": {"hp": 5}}
    replay = step(arranged("..A", units=units), d.Attack("=cmd", "A"), to_hit=20, limb=1)
    save(replay.records(-1), path := tmp_path / "a.dfr")
    (row,) = csv.DictReader(StringIO(run("log --format csv", str(path)).stdout))
    wanted = {"unit": "'=cmd", "target": "A", "x": "2", "d20": "20", "need": "11", "limb": "head"}
    wanted |= {"modifiers": "skill-1", "damage": "5", "wounds": "5", "kills": "1"}
    assert {key: row[key] for key in wanted} == wanted
    assert list(replays.attack_rows(replay, sides=["blue"])) == []


def test_a_wall_touched_at_a_corner_is_grazed_and_not_crossed():
    replay = step(arranged("a#. ... ..A"), d.Attack("a", "A"))
    assert text(replays.explain(replay, 1, "a"))[1:3] == [
        "line (0, 0) to (2, 2), 3 cells, grazing wall at (1, 0)",
        "sight a to A is easy: the line is open",
    ]


def test_a_grazed_wall_is_not_blamed_for_a_blocked_line():
    match = arranged("a#.. .... ..#. ...A")
    seen = look(match, match.unit("a"), match.unit("A"))
    assert (seen.sight, seen.why) == ("blocked", "the line does not clear wall at (2, 2)")


def test_a_kill_goes_to_the_attack_that_took_the_last_hit_point():
    match = arranged("a.A b.. c.B", units={"A": {"hp": 8}})
    replay = step(match, [d.Attack(unit, "A") for unit in "abc"], to_hit=[20, 20, 20])
    assert [row["kills"] for row in replays.attack_rows(replay)] == [0, 1, 0]


def test_a_kill_is_also_reckoned_from_what_the_volley_has_left():
    weapons = {"gun": {"damage": "1d6", "range": 30}}
    match = arranged("a.A b.. c.. d.B", weapons=weapons, units={"A": {"hp": 8}})
    orders = [*(d.Attack(unit, "A") for unit in "abc"), d.Attack("d", "B")]
    replay = step(match, orders, to_hit=[20] * 4, damage=[5, 4, 1, 1])
    first, second, third, other = (replays.explain(replay, 1, unit) for unit in "abcd")
    assert first.volley is other.volley is None and second.odds["kill"] == "0"
    assert second.volley == {"unit": "A", "hp": 3, "kill": "11/30"}  # 11 in 20, and then 3 to 6
    assert "odds kill 36.7% from the 3 hp that the volley's earlier attacks leave A" in text(second)
    assert third.volley == {"unit": "A", "hp": 0, "kill": "0"}
    assert "odds the volley's earlier attacks are enough to kill A" in text(third)


@pytest.mark.parametrize(
    ("d20", "d10", "verdict"),
    [
        (15, 5, "b is in the way"),
        (2, 5, "b is in the way, but the d20 misses it"),
        (15, 8, "it goes wild"),
        (15, 9, "clear, so the d20 decides"),
    ],
)
def test_the_d10_says_what_it_decided(d20, d10, verdict):
    match = arranged("a..b..A", ruleset="percentile", darkness=80)
    it = replays.explain(step(match, d.Attack("a", "A"), to_hit=d20, d10=d10), 1, "a")
    against = "b at (3, 0) up to 50%, concealment up to 80%"
    assert f"d10 rolled {d10}, or {d10}0%, against {against}: {verdict}" in text(it)


@pytest.mark.parametrize(
    ("rows", "heights", "sight", "why"),
    [
        ("a.#.#.A", "0000000", "blocked", "the line does not clear wall at (2, 0)"),
        ("a.....A", "0100500", "blocked", "the line does not clear height 5 at (4, 0)"),
        ("a..#..A", "5000005", "easy", "the line passes over wall at (3, 0)"),
        (
            "a.....T.A",
            "000000000",
            "difficult",
            "the line is open, but A is out of awareness range "
            "(24 cells in the open, 6 through woods)",
        ),
    ],
)
def test_a_look_names_what_is_in_its_way(rows, heights, sight, why):
    woods = {"woods": {"size": "large", "concealment_level": "concealed"}}
    match = arranged(rows, heights=heights, ruleset="awareness", terrain=woods)
    seen = look(match, match.unit("a"), match.unit("A"))
    assert (seen.sight, seen.why) == (sight, why)


def test_a_shaped_charge_is_not_told_as_a_sphere():
    weapons = {"gun": {"damage": 20, "range": 30, "blast": 1, "tags": ["shaped_charge"]}}
    replay = step(arranged("a...A", weapons=weapons), d.Attack("a", "A"), to_hit=20)
    (line,) = (it for it in text(replays.explain(replay, 1, "a")) if "bursts" in it)
    assert line.startswith("blast a shaped charge of 20 damage bursts at (4, 0)")


def test_the_odds_of_an_attack_on_a_cell_are_said_to_be_its_objects():
    replay = step(arranged("a..=A", **BEHIND_PLANKS), d.Attack("a", (3, 0)), to_hit=20)
    (line,) = [it for it in text(replays.explain(replay, 1, "a")) if it.startswith("odds")]
    assert "to any object in the cell: mean damage" in line and line.endswith("destroy 0.0%")


def test_a_hull_that_is_not_pierced_is_not_said_to_wear():
    # 5 damage is more than its resistance of 4, and less than its threshold of twice that.
    units = {"A": {"hull": {"front": 4, "side": 4, "rear": 4}}}
    replay = step(arranged("a..A", units=units), d.Attack("a", "A"), to_hit=20)
    (struck,) = [it for it in replay.step(1).events if isinstance(it, events.Struck)]
    assert struck.outcome == "chipped"
    assert replays.narrate(struck) == "5 damage meets the hull at (3, 0), which stops it"
