"""Views on the wire, views over time, and the matches imagined from them."""

import copy
import json
import pickle
from functools import cache
from random import Random

import msgpack
import pytest
from arrange import arranged
from jsonschema import Draft202012Validator
from observe import example, mid_game, observed, previews, turns, whole

import defilade as d
from defilade.bots import RandomBot
from defilade.scenarios import builtin_scenarios

SUPPRESSION = (example("suppression").SUPPRESSION,)


def any_order(view, random):
    """A legal order. Each kind is as likely as any other, and some are aimed at cells."""
    unit = random.choice(view.units)
    kinds = {}
    for order in view.legal_orders(unit.id):
        kinds.setdefault(type(order), []).append(order)
    for weapon in unit.weapons if unit.at else ():
        cell = tuple(each + random.randint(-5, 5) for each in unit.at)
        if view.refusal(order := d.Attack(unit.id, cell, weapon.name)) is None:
            kinds.setdefault("cell", []).append(order)
    return random.choice(random.choice(list(kinds.values()))) if kinds else None


@cache
def history(name):
    """A varied match: its orders and events, and each view along with what it then gave."""
    match, random = d.Match(d.load_scenario(name), 3, SUPPRESSION), Random(3)
    orders, told, views = [], [], []
    while match.result is None and match.round <= 5:
        for half in range(2):
            views += [(view, observed(view)) for view in map(match.view, match.sides)]
            for _ in range(5 + half):
                view = match.view(match.active_side)
                if view.can_order and (order := any_order(view, random)):
                    orders.append(order)
                    told += match.act(order)
        turns(match, 1)
    views += [(view, observed(view)) for view in map(match.view, match.sides)]
    return orders, told + views[-1][0].events(), views


@pytest.fixture(params=builtin_scenarios())
def played(request):
    return history(request.param)


@cache
def validator(what):
    schema = d.json_schema(what, SUPPRESSION)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_real_orders_events_and_views_match_their_schemas(played):
    orders, told, views = played
    for what, values in (("order", orders), ("event", told)):
        shapes = {(type(each), *map(type, d.to_plain(each).values())): each for each in values}
        for value in shapes.values():
            validator(what).validate(d.to_plain(value))
    validator("view").validate(views[-1][0].to_dict())


@pytest.mark.parametrize(
    ("what", "value"),
    [
        ("order", {"type": "move", "unit": "a", "to": [1]}),
        ("order", {"type": "go_to_ground", "unit": "a", "to": [1, 1]}),
        ("order", {"unit": "a"}),
        ("event", {"type": "killed", "unit": "a"}),
        ("view", {"side": "red"}),
    ],
)
def test_the_schemas_refuse_other_shapes(what, value):
    assert not validator(what).is_valid(value)


def test_the_edges_on_the_wire_follow_each_match_of_a_scenario():
    class Builder(d.System):
        name, after = "builder", "stance"

        def run(self, world):
            world.set_terrain((2, 0), "open", toward=(3, 0))
            world.set_terrain((1, 0), "parapet", toward=(2, 0))

    def edges(match):
        drawn = match.view("red").to_dict()["map"]
        names = [kind["name"] for kind in drawn["terrain"]]
        return [(it["between"][0][0], names[it["kind"]], it["open"]) for it in drawn["edges"]]

    walls = [("door", (0, 0), (1, 0)), ("window", (2, 0), (3, 0)), ("partition", (3, 0), (4, 0))]
    plain = arranged("a...A", edges=walls)
    built = d.Match(plain.scenario, 0, [d.Extension("builder", 1, systems=[Builder])])
    first = [(0, "door", False), (2, "window", False), (3, "partition", False)]
    assert edges(plain) == edges(built) == first
    for match in (plain, built):
        match.act(d.Open("a", (1, 0)))
    assert edges(plain) == [(0, "door", True), *first[1:]]
    assert edges(built) == [(0, "door", True), (1, "parapet", False), first[2]]
    assert edges(d.Match(plain.scenario)) == first


def test_json_and_msgpack_say_the_same(played):
    for view, _ in played[2][::7]:
        assert json.loads(view.to_json()) == msgpack.unpackb(view.to_msgpack()) == view.to_dict()


def test_a_view_stays_as_it_was(played):
    for view, then in played[2][::3]:
        assert observed(view) == then


def test_a_story_only_grows(played):
    told = {}
    for view, _ in played[2]:
        story = told.setdefault(view.side, [])
        story += view.events(since=len(story))
        assert (view.events(), view.cursor) == (story, len(story))


def in_sight(match, side):
    """The enemies that a side sees, by asking the referee about every pair."""
    hostile = match.scenario.battlefield.hostile
    ours = [unit.id for unit in match.units if not hostile(unit.side, side)]
    return {
        enemy.id
        for enemy in match.units
        if hostile(enemy.side, side)
        and any(match.sight(unit, enemy.id) in ("easy", "difficult") for unit in ours)
    }


@pytest.mark.parametrize("name", builtin_scenarios())
def test_a_side_sees_what_its_units_see_and_hears_of_nobody_else(name, seed=1):
    match, random = d.Match(d.load_scenario(name), seed, SUPPRESSION), Random(seed)
    everybody, before = {unit.id for unit in match.scenario.units}, {}

    def check(step):
        for side in match.sides:
            view, now = match.view(side), in_sight(match, side)
            assert {enemy.id for enemy in view.enemies} == now
            hostile = match.scenario.battlefield.hostile
            ours = {unit.id for unit in match.scenario.units if not hostile(unit.side, side)}
            told = step.told[side] if step else []
            glimpsed = {each.unit for each in told if each.type in ("moved", "sighted", "sensed")}
            known = {*ours, *now, *view.marked, *(contact.id for contact in view.contacts)}
            fields = [field for each in d.to_plain(told) for field in each.items()]
            # A unit may be named after its weapon.
            named = {value for key, value in fields if isinstance(value, str) and key != "weapon"}
            assert named & everybody <= known | glimpsed | before.get(side, set())
            before[side] = known

    check(None)
    match.add_listener(check)
    while match.result is None and match.round <= 6:
        for _ in range(4):
            view = match.view(match.active_side)
            if view.can_order and (order := any_order(view, random)):
                match.act(order)
        turns(match, 1)


def test_a_view_cannot_be_written_to():
    match = arranged("a.A", units={"a": {"ammo": {"gun": 2}}})
    view, before = match.view("red"), whole(match)
    for target, field in [(view, "round"), (view.units[0], "hp"), (view.events()[0], "side")]:
        with pytest.raises(AttributeError):
            setattr(target, field, 0)
    for given in (view.events(), view.ammo("a"), view.to_dict()["units"], match.state()["a"]):
        given.clear()
    view.odds(d.Attack("a", "A")).modifiers["cheat"] = 20
    assert view.odds(d.Attack("a", "A")).modifiers == {}
    assert whole(match) == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_view_can_be_sent_to_another_process(duplicate):
    match = mid_game("barrage", extensions=SUPPRESSION)
    view = match.view(match.active_side)
    assert observed(duplicate(view)) == observed(view)


def test_every_listed_order_is_taken(played):
    view = next(view for view, _ in played[2][::-1] if view.can_order)
    for order in view.legal_orders()[::5]:
        assert view.refusal(order) is None


def test_an_imagined_match_gives_back_the_view(played):
    for view, _ in played[2]:
        imagined = view.imagine(seed=1)
        assert {unit.id for unit in imagined.units} == {
            unit.id for unit in (*view.units, *view.allies, *view.enemies)
        }
        real, again = view.to_dict(), imagined.view(view.side).to_dict()
        for key in ("cursor", "contacts", "last_known", "marked"):  # these tell of the unseen
            del real[key], again[key]
        assert again == real


def test_an_imagined_match_has_the_same_orders_and_odds(played):
    for view, _ in played[2][::4]:
        names = [enemy.id for enemy in view.enemies]
        if not view.contacts and set(view.marked) <= set(names):
            assert previews(view.imagine().view(view.side), names[:1]) == previews(view, names[:1])


def test_an_imagined_match_plays_to_its_end_from_the_first_view_on(played):
    for view, _ in (*played[2][:2], played[2][len(played[2]) // 2]):
        imagined = d.Match.restore(view.imagine(seed=1).snapshot(), SUPPRESSION)
        assert imagined.result is None
        turns(imagined, 2, bot=RandomBot)
        while imagined.result is None:
            imagined.end_turn()


def test_an_imagined_match_keeps_a_declared_facing():
    match = arranged("a...A")
    match.act(d.Face("a", "n"))
    imagined = match.view("red").imagine()
    imagined.act(d.Move("a", (1, 0)))
    assert imagined.unit("a").facing == "n"


def test_a_side_that_has_seen_nobody_does_not_win_in_imagination():
    imagined = arranged("a.#A", rounds=2).view("red").imagine()
    for _ in range(4):
        imagined.end_turn()
    assert imagined.result == d.Result(None, "round_limit")


def test_a_host_can_patch_a_view_in_its_own_tests(monkeypatch):
    view = arranged("a.A").view("red")
    monkeypatch.setattr(type(view), "reachable", lambda self, unit: ((1, 0),) * 2)
    assert [order.to for order in view.legal_orders("a")[:2]] == [(1, 0), (1, 0)]
