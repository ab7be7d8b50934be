"""What is recorded comes back: steps, states and stories."""

import gzip
from collections import Counter
from io import BytesIO

import pytest
from arrange import arranged
from hypothesis import given
from msgspec.structs import asdict, replace
from observe import example
from recordings import battle, recorded, records, reheaded, usual, whims
from skirmishes import GRIDS, RULES, SEEDS, quick, skirmish

import defilade as d
from defilade import replays
from defilade.bots import play, play_turn


def watched(match):
    """Each live step, and the state, digest and views after it, from the start."""
    steps, moments = [], []

    def note(step=None):
        steps.extend(filter(None, [step]))
        views = [match.view(side) for side in match.sides]
        moments.append((match.state(), match.digest(), [(v.to_json(), v.events()) for v in views]))

    note()
    match.add_listener(note)
    return steps, moments


def moment(match):
    return watched(match)[1][0]


def pace(match, turns):
    """Steps that differ from each other, for as long as is wanted."""
    for turn in range(turns):
        unit = match.view(match.active_side).units[0]
        match.act(d.Move(unit.id, (turn // 2 % 2 + 1, unit.at[1])))
        match.end_turn()


def corridor():
    return arranged("a.. ... A..", rounds=1000)


@quick(12)
@given(SEEDS, GRIDS, RULES)
def test_every_step_and_state_comes_back(seed, grid, rules):
    match = d.Match(skirmish(seed, grid, rules, rounds=3), seed)
    steps, moments = watched(match)
    data = recorded(match)
    replay = replays.load(data)
    assert (replay.scenario, replay.seed, replay.result) == (match.scenario, seed, match.result)
    assert replay.complete and len(replay) == len(steps)
    for frame, step in zip(replay, steps, strict=True):
        assert (frame.kind, frame.side, frame.orders) == (step.kind, step.side, step.orders)
        assert frame.told == step.told
        assert list(zip(frame.systems, frame.events, strict=True)) == [
            (stage.system, event) for stage in step.stages for event in stage.events
        ]
        assert [(it.system, it.entity, it.component, it.old, it.new) for it in frame.changes] == [
            (stage.system, entity, kind.__name__, d.to_plain(old), d.to_plain(new))
            for stage in step.stages
            for entity, kind, old, new in stage.changes
        ]
    for number in (len(steps), 0, len(steps) // 2):
        assert moment(replay.seek(number)) == moments[number]
    assert replays.verify(data).status == "ok"


def test_seeks_cross_snapshots_either_way():
    match = corridor()
    _, moments = watched(match)
    data = recorded(match, lambda match: pace(match, 150))
    assert [record[0] for record in records(data)[1:]].count(4) == 2
    replay = replays.load(data)
    for number in (300, 127, 128, 129, 0, 256, 255, -1, -2):
        assert moment(replay.seek(number)) == moments[number]
    assert replays.verify(data)
    for number in (301, -302):
        with pytest.raises(replays.ReplayError, match="steps 0 to 300"):
            replay.seek(number)


def test_a_sought_match_plays_on_as_the_first_did():
    replay = replays.load(usual())
    match = replay.seek(3)
    for frame in list(replay)[3:]:
        assert (match.act(frame.orders) if frame.orders else match.end_turn()) == frame.events


def test_a_state_can_be_spoiled_without_harm_to_the_replay():
    replay = replays.load(usual())
    replay.state(0)["u0"]["Health"]["hp"] = -1
    assert replay.seek(0).unit("u0").hp == replay.scenario.units[0].hp


def test_a_component_with_no_fields_comes_and_goes():
    match = arranged("ab.. .... ...A")

    def ring_and_leave(match):
        match.act([d.FormRing("a"), d.FormRing("b")])
        match.end_turn()
        match.end_turn()
        match.act(d.Move("a", (0, 1)))

    replay = replays.load(recorded(match, ring_and_leave))
    assert [replay.state(step)["a"].get("Ring") for step in (0, 1, 4)] == [None, {}, None]


@pytest.mark.parametrize(
    "earlier",
    [
        lambda match: play_turn(match, whims(match)[match.active_side]),
        lambda match: match.load_dice(to_hit=20),
        lambda match: match.referee(d.Remove("u0")),
        lambda match: match.referee(d.Heal("u0", 1)),
    ],
)
def test_recording_may_begin_midway(earlier):
    match = battle(2)
    earlier(match)
    _, moments = watched(match)
    data = recorded(match)
    assert moment(replays.load(data).seek(0)) == moments[0]
    assert moment(replays.load(data).seek(-1)) == moments[-1]
    assert replays.verify(data)


def test_referee_orders_are_recorded():
    match = arranged("a.. ... ..A")
    recruit = d.recruit(match.scenario, id="late", side="blue", at=(1, 1), template="knight")
    orders = [d.Reinforce(recruit), d.LoadDice({"to_hit": (3, 4)}), d.Forfeit("red", "too slow")]
    data = recorded(match, lambda match: match.referee(orders))
    assert replays.load(data).step(1).orders == orders
    assert replays.load(data).state(1) == match.state()
    assert replays.verify(data)


def test_gzip_holds_the_same_stream_and_no_date(tmp_path):
    match = battle(1)
    with replays.record(match, tmp_path / "a.dfr.gz"):
        play(match, whims(match))
    packed = (tmp_path / "a.dfr.gz").read_bytes()
    assert gzip.decompress(packed) == usual() and packed[4:8] == bytes(4)
    assert replays.verify(packed) and replays.verify(gzip.compress(usual()))


def test_each_step_is_in_the_file_as_it_happens_and_an_exception_is_a_cut(tmp_path):
    match, path = corridor(), tmp_path / "a.dfr"
    with pytest.raises(d.IllegalOrder), replays.record(match, path) as recorder:
        pace(match, 2)
        recorder.sync()
        assert len(replays.load(path)) == recorder.steps == 4
        match.act(d.Move("nobody", (0, 0)))
    match.end_turn()
    assert (len(replays.load(path)), replays.load(path).complete) == (4, False)


def test_a_file_that_takes_a_few_bytes_at_a_time_gets_them_all():
    class Narrow(BytesIO):
        def write(self, data):
            return super().write(data[:7])

    files = [Narrow(), BytesIO()]
    for file in files:
        with replays.record(match := corridor(), file):
            match.end_turn()
    assert files[0].getvalue() == files[1].getvalue()


def test_a_failed_write_stops_the_recording():
    class Full(BytesIO):
        def write(self, data):
            if self.tell():
                raise OSError("no space left")
            return super().write(data)

    match = corridor()
    recorder = replays.record(match, Full())
    with pytest.raises(OSError, match="no space"):
        match.end_turn()
    match.end_turn()
    assert recorder.closed and recorder.steps == 0


@pytest.mark.parametrize("steps", [0, 6, 128, 130, None])
def test_a_resumed_file_is_as_if_it_had_never_stopped(tmp_path, steps):
    whole, path = recorded(corridor(), lambda match: pace(match, 135)), tmp_path / "a.dfr"
    frames = list(replays.load(whole))
    path.write_bytes(whole[:-200])
    match, recorder = replays.resume(path, steps)
    with recorder:
        for frame in frames[recorder.steps :]:
            match.act(frame.orders) if frame.orders else match.end_turn()
    assert path.read_bytes() == whole


def test_resume_takes_a_file_object_under_other_rules_and_ignores_what_it_cuts_off():
    file = BytesIO(reheaded(usual(), rules_version=0)[:-300] + bytes(500))
    match, recorder = replays.resume(file, 2)
    match.end_turn()
    recorder.close()
    assert replays.load(file).complete and replays.load(file).state(3) == match.state()


def test_a_refused_resume_leaves_the_file_alone():
    for data, steps, reason in (
        (usual(), 9999, "whole steps, not 9999"),
        (gzip.compress(usual()), None, "gzipped"),
    ):
        with pytest.raises(replays.ReplayError, match=reason):
            replays.resume(file := BytesIO(data), steps)
        assert file.getvalue() == data


def test_house_rules_are_recorded_and_named_but_never_imported():
    house = example("suppression")
    match = battle(1, extensions=[house.SUPPRESSION])
    data = recorded(match)
    assert replays.verify(data, [house.SUPPRESSION])
    assert moment(replays.load(data, [house.SUPPRESSION]).seek(-1)) == moment(match)

    bare = replays.load(data)
    assert bare.needs == (("suppression", 1),) and "'suppression', version 1" in bare.notes[0]
    for refused in (lambda: bare.seek(0), lambda: replays.verify(data)):
        with pytest.raises(replays.ReplayError, match="needs the extension 'suppression'"):
            refused()
    assert bare.state(-1) == match.state() and bare.glance(-1).units == match.units
    pinned = [it for it in match.view("red").events() if isinstance(it, house.Pinned)]
    told = [it.event for it in replays.log(bare, types=["pinned"], told_to="red")]
    assert told == d.to_plain(pinned) != []
    assert replays.diff(bare, bare).same


def test_a_gzipped_recording_opens_however_early_it_is_cut(tmp_path):
    match, path = corridor(), tmp_path / "a.dfr.gz"
    with replays.record(match, path):
        pace(match, 1)
        left = replays.load(path.read_bytes())
    assert not left.complete and left.seek(0).digest() == corridor().digest()


def test_a_scenario_put_together_from_subclasses_is_recorded_as_the_plain_one():
    def subclassed(part):
        return type("Mine", (type(part),), {})(**asdict(part))

    def written(scenario):
        file = BytesIO()
        replays.record(d.Match(scenario), file).close()
        return file.getvalue()

    base = corridor().scenario
    first, second = base.units
    plain = replace(first, ammo={"gun": 3, "sword": 2})
    mine = replace(plain, ammo=Counter(plain.ammo), weapons=tuple(map(subclassed, plain.weapons)))
    odd = replace(base, rules=subclassed(base.rules), units=(mine, subclassed(second)))
    assert written(odd) == written(replace(base, units=(plain, second)))
