"""Whatever a host passes, it gets a clear error, and the match is as it was."""

import numpy as np
import pytest
from arrange import arranged
from msgspec.structs import replace
from observe import whole

import defilade as d

OFF_BOARD = [(-1, 0), (0, -1), (6, 0), (0, 2), (2**31, 0), (2**32 + 1, 0), (0, -(2**63))]
MALFORMED = [(1.0, 0), (1.5, 0), (float("nan"), 0), (True, False), (1,), (1, 0, 0), ("1", "0")]
MALFORMED += [(None, 0), 7, ((1, 0), (1, 0)), np.array([1.0, 0.0]), b"\1\0", {1: 1, 0: 0}]
HUGE = [(2**64, 0), (0, -(10**400))]


def reinforce(match, cell):
    recruit = d.recruit(match.scenario, id="n", side="red")
    return match.referee(d.Reinforce(replace(recruit, at=cell)))


TAKE_A_CELL = {
    "terrain_at": lambda match, view, cell: match.terrain_at(cell),
    "view.terrain_at": lambda match, view, cell: view.terrain_at(cell),
    "distance": lambda match, view, cell: view.distance((0, 0), cell),
    "path": lambda match, view, cell: view.path("a", cell),
    "sight": lambda match, view, cell: view.sight("a", "A", at=cell),
    "targets": lambda match, view, cell: view.targets("a", at=cell),
    "threat": lambda match, view, cell: view.threat("A", "a", at=cell),
    "odds from": lambda match, view, cell: view.odds(d.Attack("a", "A"), at=cell),
    "odds on": lambda match, view, cell: view.odds(d.Attack("a", cell)),
    "odds of a charge": lambda match, view, cell: view.odds(d.Charge("a", "A", to=cell)),
    "move": lambda match, view, cell: match.act(d.Move("a", cell)),
    "move by": lambda match, view, cell: match.act(d.Move("a", path=(cell, (1, 1)))),
    "attack": lambda match, view, cell: match.act(d.Attack("a", cell)),
    "charge": lambda match, view, cell: match.act(d.Charge("a", "A", to=cell)),
    "plunge": lambda match, view, cell: match.act(d.Plunge("a", "A", to=cell)),
    "reinforce": lambda match, view, cell: reinforce(match, cell),
}


@pytest.fixture
def match():
    return arranged("a...A. ......")


@pytest.mark.parametrize("call", TAKE_A_CELL)
@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (OFF_BOARD, {"off_board", "bad_recruit", "unreachable"}),
        (MALFORMED, {"malformed"}),
        (HUGE, {"off_board", "malformed"}),
    ],
    ids=["off the board", "malformed", "huge"],
)
def test_a_bad_cell_is_refused(match, call, cells, codes):
    before = whole(match)
    for cell in cells:
        with pytest.raises(d.IllegalOrder) as refusal:
            TAKE_A_CELL[call](match, match.view("red"), cell)
            pytest.fail(f"{cell!r} was taken for a cell")
        assert refusal.value.code in codes, cell
    assert whole(match) == before


@pytest.mark.parametrize("cell", [[3, 1], np.array([3, 1]), (np.int8(3), np.uint64(1))])
@pytest.mark.parametrize(
    "call", [name for name in TAKE_A_CELL if name not in ("plunge", "move by")]
)
def test_lists_and_numpy_integers_are_cells(match, call, cell):
    other = match.fork()
    given = TAKE_A_CELL[call](match, match.view("red"), cell)
    assert repr(given) == repr(TAKE_A_CELL[call](other, other.view("red"), (3, 1)))
    assert match.snapshot() == other.snapshot()


@pytest.mark.parametrize(
    "orders",
    [
        None,
        7,
        "move",
        [None],
        [[d.GoToGround("a")]],
        d.GoToGround,
        d.Order("a"),
        d.Resign("red"),
        d.Move("a"),
        d.Move(None, (1, 0)),
        d.Attack("a", None),
        d.Attack("a", "A", limb="tail"),
        d.Face("a", "up"),
        d.GoToGround("\ud800"),
        {"unit": "a"},
        {"type": "dance", "unit": "a"},
        {"type": "go_to_ground", "unit": "a", "fast": True},
        {"type": "resign", "side": "blue"},
    ],
    ids=repr,
)
def test_what_is_not_an_order_is_malformed(match, orders):
    before = whole(match)
    with pytest.raises(d.IllegalOrder) as refusal:
        match.act(orders)
    assert refusal.value.code == match.view("red").refusal(orders).code == "malformed"
    assert whole(match) == before


def test_too_many_orders_are_refused(match):
    assert match.view("red").refusal([d.Face("a", "n")] * 50_001).code == "too_many_orders"


@pytest.mark.parametrize("seed", [-1, 2**128, 1.0, "7", None, b"7", np.float64(1)], ids=repr)
def test_a_bad_seed_is_refused(match, seed):
    with pytest.raises(ValueError, match="a seed is an integer"):
        d.Match(match.scenario, seed)
    with pytest.raises(ValueError, match="a seed is an integer"):
        match.view("red").imagine(seed)


@pytest.mark.parametrize("seed", [0, 2**128 - 1, np.uint64(2**64 - 1), np.int32(5)], ids=repr)
def test_any_integer_in_range_is_a_seed(match, seed):
    restored = d.Match.restore(d.Match(match.scenario, seed).snapshot())
    assert type(restored.seed) is int
    assert restored.seed == seed


@pytest.mark.parametrize("name", [None, 7, 1.5, "", b"a", ("a",), "@match"], ids=repr)
def test_what_is_not_an_id_is_unknown(match, name):
    view = match.view("red")
    for call in (view.unit, view.reachable, view.targets, view.ammo, view.can_act, match.view):
        with pytest.raises(d.IllegalOrder) as refusal:
            call(name)
        assert refusal.value.code in ("unknown_unit", "unknown_side")
    for call in (match.unit, lambda name: match.sight("a", name)):
        with pytest.raises(KeyError, match="no unit"):
            call(name)


def test_a_match_needs_a_scenario():
    with pytest.raises(TypeError, match="load_scenario"):
        d.Match("crossroads")


def test_the_event_cursor_is_an_integer(match):
    view = match.view("red")
    assert view.events(np.int64(1)) == view.events()[1:]
    assert view.events(10**30) == []
    for since in (None, 0.5, 99.5, "1"):
        with pytest.raises(TypeError, match="integer"):
            view.events(since)


@pytest.mark.parametrize("face", [0, -1, 101, 2**70, 1.5, True, None, "6", [[6]]], ids=repr)
def test_a_bad_face_for_a_loaded_die_is_refused(match, face):
    with pytest.raises(d.IllegalOrder, match="not well formed"):
        match.load_dice(to_hit=face)


def test_a_loaded_die_may_be_a_numpy_integer(match):
    match.load_dice(to_hit=np.int64(17))
    assert match.act(d.Attack("a", "A"))[0].d20 == 17


def test_a_refusal_is_foretold_out_of_turn_too(match):
    with pytest.raises(d.IllegalOrder) as refusal:
        match.act([None], side="blue")
    assert match.view("blue").refusal([None]).code == refusal.value.code


def test_a_listener_that_cannot_be_called_is_refused_at_once(match):
    with pytest.raises(TypeError):
        match.add_listener(None)


def test_a_malformed_order_is_refused_by_its_place(match):
    assert match.view("red").refusal([d.Face("a", "n"), {"type": "mvoe"}]).index == 1


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("cell", [(), (1,), (1, 0, 0)], ids=repr)
def test_the_packed_board_refuses_a_cell_that_is_not_a_pair(grid, cell):
    geometry = arranged("a.A", grid=grid).view("red").board.grid
    with pytest.raises(ValueError, match="unpack"):
        geometry.contains(cell)
    for measure in (geometry.distance, geometry.separation):
        for ends in ((cell, (0, 0)), ((0, 0), cell)):
            with pytest.raises(ValueError, match="unpack"):
                measure(*ends)


def test_a_missing_world_or_knowledge_is_an_error_in_compiled_code_too():
    class Blank(d.View):
        def __init__(self):
            pass

    for call in (
        lambda: d.wound(None, "a", 1, "leeches"),
        lambda: Blank().units,
        lambda: Blank().can_move("a"),
        lambda: Blank().sight("a", "A"),
    ):
        with pytest.raises(AttributeError):
            call()


class Name(str):
    pass


@pytest.mark.parametrize(
    "order",
    [
        d.Move("a", (1, 0)),
        d.Move("a", [1, 0]),
        d.Move("a", (True, 0)),
        d.Move("a", (1.0, 0)),
        d.Move("a", (1, 0, 0)),
        d.Move("a", (2**70, 0)),
        d.Move("a", (-1, 0)),
        d.Move("a", (1, 0), [[1, 0]]),
        d.Move("a", (1, 0), 7),
        d.Move(7, (1, 0)),
        d.Move("\ud800", (1, 0)),
        d.Attack("a", "A"),
        d.Attack(Name("a"), "A"),
        d.Attack("a", 7),
        d.Attack("a", "A", 7),
        d.Attack("a", "A", None, "tail"),
    ],
    ids=ascii,
)
def test_a_list_of_orders_is_checked_as_any_other_iterable_is(order):
    def outcome(orders):
        try:
            return arranged("a..A").act(orders)
        except d.IllegalOrder as refusal:
            return refusal.code, refusal.reason

    assert outcome([order]) == outcome((order,))
