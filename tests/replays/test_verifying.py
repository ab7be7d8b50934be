"""Divergences and differences are pinned to a step, a system and a field."""

from io import BytesIO, StringIO

import pytest
from arrange import arranged
from recordings import battle, linked, recorded, records, reheaded, usual, whims

import defilade as d
from defilade import replays
from defilade.components import Health
from defilade.effects import units
from defilade.replays import Difference


def shoot(match, d20=15):
    match.load_dice(to_hit=d20, limb=1)
    match.act(d.Attack("a", "A"))
    match.end_turn()


def shot(d20=15, **options):
    return recorded(arranged("a..A", **options), lambda match: shoot(match, d20))


def test_a_changed_rule_is_named_and_the_file_still_plays_back(monkeypatch):
    data = reheaded(shot(), rules_version=0)

    # Compiled rules call each other directly, so it is what they make that is changed.
    monkeypatch.setattr(units, "Health", lambda hp: Health(hp - 1))
    verdict = replays.verify(data)
    assert (verdict.status, verdict.step, verdict.steps) == ("diverged", 2, 3)
    assert verdict.changes[0] == Difference("penetration", "A", "Health", "hp", 95, 94)
    assert "rules version 0" in verdict.lines[1]
    assert verdict.lines[3] == "penetration: A Health.hp: recorded 95, now 94"
    assert replays.load(data).seek(2).unit("A").hp == 95


def test_another_seed_shows_in_the_dice():
    match = arranged("a..A", units={"a": {"skill": 100}})
    data = recorded(match, lambda match: match.act(d.Attack("a", "A")))
    verdict = replays.verify(reheaded(data, seed=bytes(15) + b"\1"))
    assert verdict.step == 1 and (verdict.changes[0].system, verdict.changes[0].field) == (
        "targeting",
        "d20",
    )


def test_an_order_that_is_now_refused_is_a_divergence():
    items = records(shot())
    items[2][1][0][1] = "nobody"
    verdict = replays.verify(linked(items))
    assert verdict.step == 2 and verdict.changes[0].b.startswith("IllegalOrder")


def test_the_start_the_stories_and_the_snapshots_are_checked_too():
    def idle(match):
        for _ in range(130):
            match.end_turn()

    data = recorded(arranged("a..A", rounds=99), idle)
    start, told, snapshot = records(data), records(data), records(data)
    told[5][3][1] = []
    for changes in (start[0]["state"], snapshot[129][1]):
        changes.insert(len(changes) // 2, "A")
        changes.append([9, 1])  # Health is the tenth component
    found = [replays.verify(linked(each)) for each in (start, told, snapshot)]
    assert [(each.step, each.changes[0].entity) for each in found] == [
        (0, "A"),
        (5, "@told:blue"),
        (128, "A"),
    ]


class Recall(d.Order, frozen=True):
    def check(self, view):
        if view.events()[0] != d.events.TurnStarted("red", 1):
            raise d.IllegalOrder("forgotten", "the story has lost its start")


def test_a_house_order_may_read_the_whole_story():
    house = [d.Extension("memory", 1, orders=[Recall])]

    def dawdle(match):
        for _ in range(130):
            match.end_turn()
        match.act(Recall("a"))

    assert replays.verify(recorded(arranged("a..A", rounds=99, extensions=house), dawdle), house)


def test_diff_finds_the_first_state_that_differs():
    plain, tough = replays.load(shot()), replays.load(shot(seed=5))
    found = replays.diff(plain, tough)
    assert (found.same, found.setup, found.step) == (False, ["seed"], None)
    assert found.lines[0] == "the seeds differ: 0 and 5"

    moves = [
        recorded(arranged("a..A"), lambda it, x=x: it.act(d.Move("a", (x, 0)))) for x in (1, 2)
    ]
    found = replays.diff(*map(replays.load, moves))
    assert found.step == 1 and found.setup == []
    assert found.changes == [Difference("movement", "a", "Position", "at", [1, 0], [2, 0])]


def test_diff_says_first_what_differs_before_play():
    other = reheaded(shot(units={"A": {"hp": 50}}), rules_version=0)
    found = replays.diff(replays.load(shot()), replays.load(other))
    assert (found.setup, found.step) == (["scenario", "rules_version"], 0)
    assert found.lines[0] == "the scenarios differ, in: units"
    assert Difference(None, "A", "Health", "hp", 100, 50) in found.changes


def test_diff_of_a_replay_and_its_beginning():
    whole, part = replays.load(usual()), replays.load(usual()[:-400])
    assert replays.diff(whole, whole).same
    found = replays.diff(whole, part)
    assert found.step == len(part) + 1 and found.changes and "b is incomplete" in found.notes


def volley():
    match = arranged("a..A b..B c...")
    orders = [d.Attack("a", "A"), d.Move("a", (1, 0)), d.Attack("b", "B")]
    steps = lambda match: (match.act(d.Move("c", (1, 2))), match.act(orders))  # noqa: E731
    return replays.load(recorded(match, steps))


def test_a_branch_changes_one_order_and_keeps_the_luck():
    replay, file = volley(), BytesIO()
    match = replays.branch(replay, 2, file, d.Attack("a", "B"), whims(replay.seek(0)))
    other = replays.load(file)
    assert other.step(2).orders == [d.Attack("a", "B"), d.Move("a", (1, 0)), d.Attack("b", "B")]
    rolls = [
        [(it["unit"], it["d20"]) for it in replays.attack_rows(each)] for each in (replay, other)
    ]
    assert rolls[0] == rolls[1][:2]
    assert replays.diff(replay, other).step == 2
    assert other.result == match.result is not None and replays.verify(file)


def test_a_branch_may_drop_the_other_orders_and_stop():
    replays.branch(volley(), 2, file := BytesIO(), [d.GoToGround("b")], keep=False)
    assert [frame.orders for frame in replays.load(file)][1:] == [[d.GoToGround("b")]]


def test_a_branch_of_other_rules_starts_where_it_parts():
    replay = replays.load(reheaded(usual(), rules_version=0))
    replays.branch(replay, 3, file := BytesIO(), bots=whims(battle(1)))
    assert replays.load(file).seek(0).component("u0", Health) == replay.seek(2).component(
        "u0", Health
    )
    verdict = replays.verify(file)
    assert verdict and [note.partition(",")[0] for note in verdict.notes] == [
        "it begins in mid-match"
    ]


def test_a_refused_branch_writes_nothing(tmp_path):
    with pytest.raises(d.IllegalOrder):
        replays.branch(volley(), 2, tmp_path / "b.dfr", d.Attack("a", "nobody"))
    assert not list(tmp_path.iterdir())


def test_a_refused_branch_blames_the_order_as_it_was_given():
    with pytest.raises(d.IllegalOrder, match="Order 1 is refused: the side has no such unit"):
        replays.branch(volley(), 2, BytesIO(), d.GoToGround("nobody"))


def test_a_branch_keeps_what_it_can_of_the_rest_of_the_turn():
    def turn(match):
        match.act(d.Move("a", (1, 0)))
        match.act([d.Attack("a", "A"), d.Attack("b", "B")])
        match.end_turn()

    replay = replays.load(recorded(arranged("a..A b..B c...", rounds=1), turn))

    def red_steps(*orders):
        replays.branch(replay, 1, file := BytesIO(), orders, whims(replay.seek(0)))
        return [frame.orders for frame in replays.load(file) if frame.side == "red"]

    assert red_steps() == [frame.orders for frame in replay]
    assert red_steps(d.Attack("a", "B"))[1:] == [[d.Attack("b", "B")], []]


def test_an_event_that_diverges_names_its_unit():
    orders = [d.Attack("a", "A"), d.Attack("b", "A")]
    items = records(recorded(arranged("a..A b..."), lambda match: match.act(orders)))
    items[1][2][2][1][7] = 3  # the first stage's second event: `need` is its seventh field
    assert replays.verify(linked(items)).lines[1:] == [
        "targeting: @events attacked.need of b: recorded 3, now 10",
        "see `explain --step 1 --unit b`",
    ]


def test_diff_shows_the_first_order_that_differs():
    shots = [
        recorded(arranged("a.A ..B"), lambda it, at=at: it.act(d.Attack("a", at))) for at in "AB"
    ]
    note = replays.diff(*map(replays.load, shots)).notes[0]
    assert note.splitlines()[1] == '  @orders attack.target of a: a "A", b "B"'


def test_orders_of_two_units_are_not_compared_field_by_field():
    moves = [
        recorded(arranged("a..A b..."), lambda it, unit=unit: it.act(d.Move(unit, (1, 0))))
        for unit in "ab"
    ]
    a, b = (f'{{"type": "move", "unit": "{unit}", "to": [1, 0]}}' for unit in "ab")
    note = replays.diff(*map(replays.load, moves)).notes[0]
    assert note.splitlines()[1:] == [f"  @orders move: a {a}, b {b}"]


def test_a_divergence_in_cover_points_to_its_attack():
    changed = Difference("penetration", "@events", "struck", "outcome", "chipped", "blocked", "b")
    verdict = replays.Verdict("diverged", 9, True, [], 6, [changed])
    assert verdict.lines[-1] == "see `explain --step 6 --unit b`"


def test_a_loaded_replay_is_verified_as_its_file_is():
    match = arranged("a..A", units={"a": {"skill": 100}})
    whole = recorded(match, lambda match: match.act(d.Attack("a", "A")))
    files = {
        "ok": whole,
        "incomplete": whole[:-20],
        "diverged": reheaded(whole, seed=bytes(15) + b"?"),
    }
    for status, data in files.items():
        verdict = replays.verify(replays.load(data))
        assert (verdict.status, verdict) == (status, replays.verify(data))


@pytest.mark.parametrize("read", [replays.load, replays.verify])
@pytest.mark.parametrize("source", [None, 7, StringIO("text"), arranged("a..A")])
def test_what_is_no_file_is_refused_by_its_type(read, source):
    with pytest.raises(TypeError, match=f"or a binary file, not a {type(source).__name__}"):
        read(source)
