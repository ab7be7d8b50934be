"""Each known way for a secret to get out, tried directly."""

import gc
import pickle
from types import BuiltinFunctionType, FunctionType, ModuleType

import msgspec
import pytest
from arrange import arranged, of_type
from observe import answer, example, observed

import defilade as d
from defilade import events

SEED = 0x1234_5678_9ABC_DEF0_1122_3344_5566_7788
# With these ranges a unit that has gone to ground is hidden from 3 cells away.
NEAR = {"exposed_range": 2, "obscured_range": 2, "concealed_range": 1}
PRONE = {"gone_to_ground": True}
BOMB = {"bomb": {"damage": 5, "range": 30, "blast": 1}}
MORTAR = {"mortar": {"damage": 5, "range": 30, "tags": ["indirect"]}}


def seen(match, side="red"):
    return observed(match.view(side), ["A", "B", "C", "Z"], [(0, 0), (4, 0), (5, 0)])


def test_the_opening_view_has_no_hidden_unit():
    one, other = arranged("a.A.#B.."), arranged("a.A.#.CD", units={"C": {"hp": 3}})
    assert [enemy.id for enemy in one.view("red").enemies] == ["A"]
    assert seen(one) == seen(other)


def test_a_pickled_view_does_not_show_that_its_unit_is_sensed():
    one, other = (
        arranged("a....A", units={"a": PRONE, "A": PRONE | {"traits": traits}}, rules=NEAR)
        for traits in (["recon"], [])
    )
    assert (len(one.view("blue").contacts), len(other.view("blue").contacts)) == (1, 0)
    assert pickle.dumps(one.view("red")) == pickle.dumps(other.view("red"))


def test_a_path_does_not_bend_round_a_hidden_unit():
    match = arranged("a...A.. .......", units={"A": PRONE}, rules=NEAR)
    view = match.view("red")
    assert match.sight("a", "A") == "hidden"
    assert view.path("a", (6, 0)) == d.Path(tuple((x, 0) for x in range(1, 7)), 12)
    assert (4, 0) in view.reachable("a")
    assert view.refusal(d.Move("a", (4, 0))) is None


@pytest.mark.parametrize(
    "order",
    [
        lambda name: d.Attack("a", name),
        lambda name: d.Charge("a", name),
        lambda name: d.Plunge("a", name),
        lambda name: d.Spot("a", name),
        lambda name: d.Guard("a", name),
        lambda name: d.Move(name, (1, 0)),
        lambda name: d.GoToGround(name),
    ],
)
def test_hidden_dead_off_table_and_unknown_ids_are_refused_alike(order):
    match = arranged("a.#AB", units={"a": {"traits": ["recon"]}, "C": {}})
    match.referee(d.Remove("B"))
    view = match.view("red")
    refusals = [answer(match.act, order(name)) for name in "ABCZ"]
    assert refusals[0][0] in ("unknown_target", "unknown_unit", "not_a_friend")
    assert refusals == [refusals[0]] * 4
    assert len({answer(view.odds, order(name)) for name in "ABCZ"}) == 1


def test_a_blast_does_not_report_an_unseen_victim():
    units = {"a": {"weapons": ["bomb"]}, "A": {**PRONE, "hp": 1}}
    one = arranged("a....A.#B", units=units, weapons=BOMB, rules=NEAR)
    other = arranged("a......#B", units={"a": units["a"]}, weapons=BOMB, rules=NEAR)
    for match in (one, other):
        match.load_dice(to_hit=20)
        told = match.act(d.Attack("a", (4, 0)), side="red")
        assert [event.type for event in told] == ["attacked", "burst"]
    assert one.unit("A").hp == 0
    assert seen(one) == seen(other)


@pytest.mark.parametrize("d20", [1, 11, 20])
def test_an_attack_on_a_cell_does_not_show_who_lies_there(d20):
    one = arranged("a...A..#B", units={"A": {**PRONE, "evasion": 7}}, rules=NEAR, darkness=50)
    other = arranged("a......#B", rules=NEAR, darkness=50)
    for match in (one, other):
        match.load_dice(to_hit=d20, d10=9)
        match.act(d.Attack("a", (4, 0)))
    assert one.unit("A").hp == 100
    assert seen(one) == seen(other)


@pytest.mark.parametrize("tags", [[], ["shaped_charge"], ["flame"], ["shaped_charge", "breach"]])
@pytest.mark.parametrize("blast", [0, 2])
@pytest.mark.parametrize("under", ".=")
def test_what_a_shot_does_to_objects_does_not_show_who_lies_among_them(tags, blast, under):
    weapons = {"gun": {"damage": 14, "range": 30, "blast": blast, "tags": tags}}
    units = {"A": {**PRONE, "on": under}}
    one = arranged("a...A=..#B", units=units, weapons=weapons, rules=NEAR)
    other = arranged(f"a...{under}=..#B", weapons=weapons, rules=NEAR)
    for match in (one, other):
        match.load_dice(to_hit=20, d10=10, limb=1)
        match.act(d.Attack("a", (4, 0)))
    assert (one.unit("A").hp < 100) == bool(blast)
    assert one.view("red").events() == other.view("red").events()
    assert seen(one) == seen(other)


def shot_from_behind_a_wall(shooter, skill):
    units = {"a": {"traits": ["recon"], **PRONE}, shooter: {"weapons": ["mortar"], "skill": skill}}
    rows = f"{shooter}#a....A" if skill else f"{shooter}#.a...A"
    match = arranged(rows, units=units, weapons=MORTAR, rules=NEAR)
    match.load_dice(spot=20, to_hit=20, limb=1)
    match.act([d.Spot("a", "A"), d.Attack(shooter, "A")])
    return match


def test_a_hit_does_not_name_an_unseen_shooter():
    one, other = shot_from_behind_a_wall("b", 0), shot_from_behind_a_wall("c", 9)
    told = one.view("blue").events()
    assert of_type(told, events.Attacked) == [
        events.Attacked(None, "A", (7, 0), "hit", limb="head")
    ]
    assert of_type(told, events.Wounded) == [events.Wounded("A", None, "attack", 5, 0, 95)]
    assert seen(one, "blue") == seen(other, "blue")


def test_a_move_is_reported_only_in_the_cells_where_it_was_seen():
    def crossing(start, end):
        match = arranged("...a... ###.### ###.### .......", units={"A": {"at": [start, 3]}})
        match.end_turn()
        match.act(d.Move("A", (end, 3)))
        return match

    one, other = crossing(0, 6), crossing(1, 5)
    view = one.view("red")
    assert of_type(view.events(), events.Moved) == [events.Moved("A", None, ((3, 3),))]
    assert view.last_known == (d.Sighting("A", "blue", (3, 3), 1),)
    assert seen(one) == seen(other)


def test_a_last_known_position_outlives_an_unseen_death():
    one, other = (arranged("a.A ##. B#. ##.") for _ in range(2))
    for match in (one, other):
        match.end_turn()
        match.act(d.Move("A", (2, 3)))
    one.referee(d.Remove("A"))
    assert [each.id for each in one.view("red").last_known] == ["A"]
    assert seen(one) == seen(other)


def test_nothing_in_a_view_depends_on_the_seed():
    one, other = (d.Match(d.load_scenario("crossroads"), seed) for seed in (SEED, 1))
    assert seen(one) == seen(other)
    assert one.view("red").imagine(3).seed == 3


def contact(rows, trait, **fields):
    units = {"a": {"traits": [trait]}, "A": PRONE | fields}
    return arranged(rows, units=units, rules=NEAR)


def test_a_contact_gives_an_id_and_no_more():
    one, other = contact("a...A..", "recon"), contact("a.....A", "recon", hp=1, evasion=3)
    view = one.view("red")
    assert view.contacts == (d.Contact("A", ("a",)),)
    assert answer(view.odds, d.Attack("a", "A"))[0] == "unknown_position"
    for match in (one, other):
        match.load_dice(spot=1)
        match.act([d.Spot("a", "A", "move"), d.Attack("a", "A")])
    assert seen(one) == seen(other)


def test_a_shot_at_a_contact_does_not_say_how_it_went():
    one, other = contact("a...A..", "acute_senses"), contact("a.....A", "acute_senses", evasion=50)
    for match in (one, other):
        match.load_dice(to_hit=19)
        match.act(d.Attack("a", "A"))
    assert (one.unit("A").hp, other.unit("A").hp) == (95, 100)
    assert seen(one) == seen(other)


def test_a_side_is_not_told_that_its_unit_is_marked():
    one, other = contact("a...A..", "recon"), contact("a...A..", "recon")
    one.load_dice(spot=20)
    one.act(d.Spot("a", "A"))
    assert one.view("red").marked == ("A",)
    assert seen(one, "blue") == seen(other, "blue")


def test_a_mark_does_not_tell_of_a_death_out_of_sight():
    def shelled(d20):
        units = {"a": {"traits": ["recon"]}, "A": {"hp": 5}}
        units |= {name: {"weapons": ["mortar"]} for name in "bc"}
        match = arranged("a...A#B .###### .######", units=units, weapons=MORTAR)
        match.load_dice(spot=20, to_hit=[d20, 1])
        match.act(d.Spot("a", "A"))
        match.act(d.Move("a", (0, 2)))
        match.act(d.Attack("b", "A"))
        return match

    killed, spared = shelled(20), shelled(1)
    assert (killed.unit("A").hp, spared.unit("A").hp) == (0, 5)
    assert seen(killed) == seen(spared)
    for match in (killed, spared):
        match.act(d.Attack("c", "A"))
    assert seen(killed) == seen(spared)


def test_a_guard_does_not_name_an_unseen_ward():
    match = arranged("a...AB", units={"B": PRONE}, rules=NEAR)
    match.end_turn()
    match.act(d.Guard("A", "B"))
    view = match.view("red")
    assert of_type(view.events(), events.GuardSet) == [events.GuardSet("A", None)]
    assert view.unit("A").guarding is None
    assert view.imagine().unit("A").guarding is None


def test_a_body_that_a_side_does_not_see_is_not_named_to_it():
    # Green looks up the shaft at A alone.
    units = {"g": {"side": "green"}}
    match = arranged("a.B.A ####. ####. ####g", units=units, sides=["red", "blue", "green"])
    match.load_dice(to_hit=20, d10=1)
    (attack,) = of_type(match.act(d.Attack("a", "A"), side="red"), events.Attacked)
    assert attack.body == "B"
    told = match.view("green").events()
    assert of_type(told, events.Attacked) == [events.Attacked(None, "A", (4, 0), "miss")]
    assert not of_type(told, events.Wounded)


def test_an_objective_does_not_show_who_holds_it():
    one, other = (arranged(rows, objectives=[[3, 0]]) for rows in ("a.#A.....", "a.#.....A"))
    for match in (one, other):
        match.end_turn()
        match.end_turn()
    assert (one.points["blue"], other.points["blue"]) == (1, 0)
    assert seen(one) == seen(other)


def test_a_third_side_learns_nothing_of_a_fight_out_of_its_sight():
    units, sides = {"g": {"side": "green"}, "A": {"hp": 1}}, ["red", "blue", "green"]
    one, other = (arranged("g#a.AB", units=units, sides=sides) for _ in range(2))
    one.load_dice(to_hit=20)
    one.act(d.Attack("a", "A"))
    assert one.unit("A").hp == 0
    assert seen(one, "green") == seen(other, "green")


def reachable_from(root):
    """Every object that a value refers to, short of classes, functions and modules."""
    found, waiting = {}, [root]
    while waiting:
        each = waiting.pop()
        code = isinstance(each, type | FunctionType | BuiltinFunctionType | ModuleType)
        if code or id(each) in found:
            continue
        found[id(each)] = each
        waiting += gc.get_referents(each)
        if isinstance(each, dict):
            waiting += each
        elif isinstance(each, msgspec.Struct):
            waiting += msgspec.structs.astuple(each)
        elif type(each).__module__.startswith("defilade.") and not gc.is_tracked(each):  # compiled
            fields = (getattr(each, name, None) for name in dir(each) if name[:2] != "__")
            waiting += [field for field in fields if not callable(field)]
    return list(found.values())


def test_no_secret_can_be_reached_from_a_view():
    house = example("suppression")
    ghost = {"side": "blue", "at": [5, 0], "hp": 987_654, "weapons": ["ghost_gun"]}
    match = arranged(
        "a.A=#..",
        seed=SEED,
        units={"ghost": ghost, "A": {"ammo": {"gun": 876_543}}},
        weapons={"ghost_gun": {"damage": 1, "range": 5}},
        extensions=[house.SUPPRESSION],
    )
    match.act(d.Attack("a", "A"))
    match.end_turn()
    match.act(d.Move("ghost", (6, 0)))
    match.end_turn()
    view = match.view("red")

    def secrets(root):
        return [
            each
            for each in reachable_from(root)
            if (isinstance(each, str) and "ghost" in each)
            or (type(each) is int and each in (SEED, 987_654, 876_543))
            or (isinstance(each, d.Scenario) and each.units)
            or each is match
        ]

    assert {"ghost", "ghost_gun", SEED, 987_654, 876_543} <= {
        each for each in secrets(match) if isinstance(each, str | int)
    }
    for root in (view, view.odds(d.Attack("a", "A")), view.refusal(d.Attack("a", "Z"))):
        assert secrets(root) == []
    assert secrets(view.imagine()) == []
    assert not any(isinstance(each, d.World | d.Match) for each in reachable_from(view))


def test_a_d10_rolled_only_for_an_unseen_body_is_not_shown():
    # From its rise the shooter sees over the screen to A, but not B, who stands close behind it.
    ground = {"heights": "2000000000", "legend": {"x": "screen"}}
    ground["terrain"] = {"screen": {"passable": False, "blocks_sight": True, "height": 3}}
    one, other = arranged("a..xB....A", **ground), arranged("a..x.....A", **ground)
    assert [enemy.id for enemy in one.view("red").enemies] == ["A"]
    for match in (one, other):
        match.load_dice(to_hit=20, d10=10, limb=1)
        (attack, *_) = match.act(d.Attack("a", "A"))
        assert (attack.d10 is not None) == (match is one)
    assert one.view("red").events() == other.view("red").events()
