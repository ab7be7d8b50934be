"""Forks, pickles and snapshots.

`PYTHONPATH=tests python tests/embedding/test_saving.py` writes the stored sample.
"""

import copy
import pickle
from pathlib import Path

import msgpack
import pytest
from arrange import arranged
from observe import mid_game, turns, whole

import defilade as d
from defilade.match.snapshot import VERSION
from defilade.scenarios import builtin_scenarios

SAMPLES = Path(__file__).parent.parent / "samples"


DUPLICATES = {
    "fork": d.Match.fork,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda match: pickle.loads(pickle.dumps(match)),
    "snapshot": lambda match: d.Match.restore(match.snapshot()),
}


@pytest.mark.parametrize("name", builtin_scenarios())
def test_a_copy_is_the_same_match_and_its_own(name):
    match = mid_game(name)
    before, snapshot = whole(match), match.snapshot()
    copies = [duplicate(match) for duplicate in DUPLICATES.values()]
    for other in copies:
        assert (whole(other), other.snapshot()) == (before, snapshot)
        turns(other, 3)
        assert whole(match) == before
    after = whole(turns(match, 3))
    assert all(whole(other) == after for other in copies)


def test_playing_on_leaves_an_earlier_fork_alone():
    match = mid_game("barrage", count=2)
    fork, snapshot = match.fork(), match.snapshot()
    assert turns(match, 8).snapshot() != snapshot
    assert whole(fork) == whole(d.Match.restore(snapshot))


def test_restoring_at_every_turn_changes_nothing():
    straight = reloaded = d.Match(d.load_scenario("island"), 5)
    for _ in range(12):
        reloaded = turns(d.Match.restore(reloaded.snapshot()), 1)
        assert reloaded.digest() == turns(straight, 1).digest()
    assert reloaded.snapshot() == straight.snapshot()


@pytest.mark.parametrize("how", DUPLICATES)
def test_a_copy_has_no_listeners(how):
    match, steps = arranged("a.A"), []
    match.add_listener(lambda step: steps.append(step))
    DUPLICATES[how](match).end_turn()
    match.end_turn()
    assert [(step.kind, step.side) for step in steps] == [("end_turn", "red")]


def test_a_listener_that_raises_does_not_rob_the_next_of_a_step():
    match, steps = arranged("a.A"), []
    match.add_listener(lambda step: 1 / 0)
    match.add_listener(steps.append)
    with pytest.raises(ZeroDivisionError):
        match.end_turn()
    assert (match.active_side, len(steps)) == ("blue", 1)


def test_a_listener_cannot_put_steps_out_of_order():
    match, heard = arranged("a.A"), []

    def pass_for_blue(step):
        if match.active_side == "blue":
            match.end_turn()

    match.add_listener(pass_for_blue)
    match.add_listener(lambda step: heard.append(step.side))
    with pytest.raises(RuntimeError, match="inside"):
        match.end_turn()
    assert heard == ["red"]


def test_a_refusal_pickles():
    refusal = arranged("a.A").view("red").refusal(d.Move("a", (2, 0)))
    again = pickle.loads(pickle.dumps(refusal))
    assert (again.code, again.index, str(again)) == ("occupied", 0, str(refusal))


def test_a_damaged_snapshot_is_refused():
    snapshot = arranged("a.A").snapshot()
    places = [*range(60), *range(60, len(snapshot), 13), len(snapshot) - 1]
    for place in places:
        flipped = snapshot[:place] + bytes([snapshot[place] ^ 1]) + snapshot[place + 1 :]
        for damaged in (snapshot[:place], flipped):
            with pytest.raises(d.SnapshotError):
                d.Match.restore(damaged)


@pytest.mark.parametrize(
    "data",
    [None, "text", b"{}", pickle.dumps([1]), msgpack.packb({"format": "other"}), b"\x91" * 100_000],
    ids=["none", "str", "json", "pickle", "msgpack", "deep"],
)
def test_what_is_not_a_snapshot_is_refused(data):
    with pytest.raises(d.SnapshotError, match="not a whole Defilade snapshot"):
        d.Match.restore(data)


def test_a_later_format_is_refused_by_its_version():
    envelope = msgpack.unpackb(arranged("a.A").snapshot())
    for later in (envelope | {"version": 99}, {"format": envelope["format"], "version": 99}):
        with pytest.raises(d.SnapshotError, match="version 99"):
            d.Match.restore(msgpack.packb(later))


@pytest.mark.parametrize(
    ("entity", "component", "fields"),
    [
        ("a", "Position", {"at": [3, 0]}),
        ("a", "Position", {"at": [2**40, 0]}),
        ("a", "Position", {"at": [2, 0]}),
        ("a", "Health", {"hp": 1.5}),
        ("a", "Health", None),
        ("a", "Sightings", None),
        ("a", "Sightings", {"sensed_by": ["nobody"]}),
        ("a", "Profile", None),
        ("a", "Facing", {"direction": "up"}),
        ("a", "Mystery", {}),
        ("@match", "Clock", None),
        ("@99,99", "Smoke", {"round": 1, "side": "red"}),
        ("@-1,0", "Ground", {"height": 1, "durability": 1}),
    ],
)
def test_an_impossible_state_is_refused(entity, component, fields):
    match = arranged("a.A")
    state = match.state()
    assert d.Match.from_state(match.scenario, 0, state).digest() == match.digest()
    state.setdefault(entity, {})[component] = fields
    if fields is None:
        del state[entity][component]
    with pytest.raises(d.SnapshotError):
        d.Match.from_state(match.scenario, 0, state)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda state: state.pop("@match"), "'@match' has no Clock"),
        (lambda state: state["@match"].pop("Clock"), "'@match' has no Clock"),
        (lambda state: state.pop("@side:red"), "the side 'red' has no Standing"),
        (lambda state: state["a"].pop("Health"), "'a' has no Health"),
        (lambda state: state["a"]["Profile"].update(side="x"), "'a' names the unknown side 'x'"),
        (lambda state: state["A"]["Sightings"].update(seen_by=["x"]), "'A' names the unknown"),
        (lambda state: state["A"]["Visibility"].update(found_by=["x"]), "'A' names the unknown"),
        (lambda state: state["A"]["Visibility"].update(marked="x"), "'A' names the unknown"),
    ],
)
def test_a_refused_state_is_told_what_is_wrong_and_where(spoil, message):
    match = arranged("a.A")
    state = match.state()
    spoil(state)
    with pytest.raises(d.SnapshotError, match=message):
        d.Match.from_state(match.scenario, 0, state)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_stored_snapshot_still_opens(version):
    match = d.Match.restore((SAMPLES / f"snapshot-{version}.msgpack").read_bytes())
    assert (match.seed, match.active_side, match.unit("r1").at) == (2**100, "blue", (1, 0))
    assert match.view("red").ammo("r1")["grenade"] == 1
    assert match.terrain_at((4, 0)).durability == 17
    assert "burst" in [event.type for event in match.view("blue").events()]
    assert match.end_turn() == [d.events.TurnStarted("red", 2)]


def test_the_stored_snapshot_of_version_2_keeps_what_version_1_could_not_hold():
    view = d.Match.restore((SAMPLES / "snapshot-2.msgpack").read_bytes()).view("red")
    assert (view.unit("r2").models, view.unit("r2").hp, view.marks("r2")) == (3, 12, ["OW"])
    assert view.door((0, 1), (0, 2)) == "open" and [it.id for it in view.reserves] == ["r3"]


if __name__ == "__main__":
    units = [
        {"id": "r1", "side": "red", "at": [0, 0], "template": "grenadier"},
        {"id": "b1", "side": "blue", "at": [5, 0], "template": "swordsman"},
        {"id": "r2", "side": "red", "at": [0, 2], "template": "rifleman", "models": 3, "hp": 4},
        {"id": "r3", "side": "red", "at": [1, 2], "arrives": 3},
    ]
    door = {"kind": "door", "between": [[0, 1], [0, 2]]}
    board = {"rows": ["....=.", "......", "......"], "edges": [door]}
    scenario = d.build_scenario({"map": board, "units": units, "rules": {"overwatch": True}})
    sample = d.Match(scenario, 2**100)
    sample.act([d.Open("r2", (0, 1)), d.Overwatch("r2")])
    sample.load_dice(to_hit=20, damage=[3, 3, 3])
    sample.act([d.Move("r1", (1, 0)), d.Attack("r1", (4, 0), "grenade")])
    sample.end_turn()
    (SAMPLES / f"snapshot-{VERSION}.msgpack").write_bytes(sample.snapshot())


def test_a_state_with_an_unknown_component_names_it_and_its_entity():
    match = d.Match(d.load_scenario("crossroads"))
    state = match.state() | {"banner": {"Nope": {}}}
    with pytest.raises(d.SnapshotError, match="'banner' has 'Nope'"):
        d.Match.from_state(match.scenario, 0, state)
