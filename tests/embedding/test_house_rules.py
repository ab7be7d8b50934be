"""Extensions: saved, forked, replayed and fogged like the built-in rules."""

import copy
import pickle
import runpy
from fractions import Fraction

import pytest
from arrange import arranged, of_type
from observe import EXAMPLES, example, mid_game, turns, whole

import defilade as d
from defilade import MATCH, events, replays, side_entity, wound
from defilade.components import Facing, Health, Position
from defilade.ecs.extension import import_extension
from defilade.systems import SCHEDULE

house = example("suppression")
SUPPRESSION = [house.SUPPRESSION]


def system(run, name="mine", **place):
    fields = {"name": name, "run": lambda self, world: run(world)}
    return type("Mine", (d.System,), fields | (place or {"after": "stance"}))


def pinned():
    """Red has missed A, which is now suppressed, and it is blue's turn."""
    match = arranged("a...A", extensions=SUPPRESSION)
    match.load_dice(to_hit=1)
    match.act(d.Attack("a", "A"))
    match.end_turn()
    return match


def test_the_example_is_short_and_runs(capsys):
    path = EXAMPLES / "suppression.py"
    assert len(path.read_text().splitlines()) < 80
    assert runpy.run_path(str(path), run_name="__main__")["pins"] > 0
    assert "pin a unit" in capsys.readouterr().out


def test_a_modifier_is_in_the_odds_and_in_the_roll():
    match = pinned()
    odds = match.view("blue").odds(d.Attack("A", "a"))
    assert (odds.modifiers, odds.hit) == ({"suppressed": -2}, Fraction(9, 20))
    match.load_dice(to_hit=11)
    (attack,) = of_type(match.act(d.Attack("A", "a"), side="blue"), events.Attacked)
    assert (attack.modifiers, attack.need, attack.outcome) == ({"suppressed": -2}, 12, "miss")


def test_a_house_order_is_checked_listed_and_paid_for():
    match = pinned()
    assert house.Rally("A") in match.view("blue").legal_orders()
    match.load_dice(rally=2)
    assert match.act({"type": "rally", "unit": "A"}) == [house.Rallied("A", 2, True)]
    assert match.component("A", house.Suppressed) is None
    assert not match.view("blue").can_move("A")
    assert not of_type(match.view("red").events(), house.Rallied)
    match.end_turn()
    refusal = match.view("red").refusal([d.Face("a", "n"), house.Rally("a")])
    assert (refusal.code, refusal.index) == ("not_suppressed", 1)


@pytest.mark.parametrize(
    "duplicate",
    [
        d.Match.fork,
        copy.deepcopy,
        lambda match: pickle.loads(pickle.dumps(match)),
        lambda match: d.Match.restore(match.snapshot(), SUPPRESSION),
    ],
)
def test_house_rules_survive_copying(duplicate):
    match = mid_game(extensions=SUPPRESSION)
    assert any("Suppressed" in held for held in match.state().values())
    other = duplicate(match)
    assert whole(other) == whole(match)
    assert whole(turns(other, 2)) == whole(turns(match, 2))


def test_an_imagined_match_has_the_house_rules():
    imagined = pinned().view("red").imagine()
    assert imagined.component("A", house.Suppressed) == house.Suppressed(1)
    assert imagined.view("blue").refusal(house.Rally("A")) is None


@pytest.mark.parametrize("offered", [[], [d.Extension("suppression", 2)]])
def test_a_snapshot_says_which_extension_it_needs(offered):
    with pytest.raises(d.SnapshotError, match="'suppression', version 1"):
        d.Match.restore(pinned().snapshot(), offered)


def test_house_rules_and_referee_orders_are_replayed(tmp_path):
    match, path = arranged("a...A.", extensions=SUPPRESSION), tmp_path / "a.dfr"
    with replays.record(match, path):
        match.act(d.Attack("a", "A"))
        match.end_turn()
        match.act(house.Rally("A"))
        match.referee(d.Reinforce(d.recruit(match.scenario, id="n", side="red", at=(5, 0))))
    assert whole(replays.load(path, extensions=SUPPRESSION).seek(4)) == whole(match)
    with pytest.raises(ValueError, match="'suppression', version 1"):
        replays.load(path).seek(4)


@pytest.mark.parametrize(
    ("audience", "sides"),
    [
        (None, ["red"]),
        ("owner", ["red"]),
        ("watchers", ["red", "blue"]),
        ("everyone", ["red", "blue", "green"]),
        ("referee", []),
    ],
)
def test_the_audience_says_who_sees_a_component_or_an_event(audience, sides):
    class Badge(d.Component, frozen=True):
        pass

    class Cheered(d.Event, frozen=True):
        unit: str

    if audience:
        Badge.audience = Cheered.audience = audience

    def run(world):
        world.set("a", Badge())
        world.emit(Cheered("a"))

    def proud(shot):
        return {"proud": 3} if shot.component("a", Badge) else None

    rules = d.Extension("x", 1, [Badge], [], [Cheered], [system(run)], [proud])
    match = arranged("g#a.A", units={"g": {"side": "green"}}, extensions=[rules])
    assert Cheered("a") in match.act(d.Face("a", "e"))
    match.act(d.Attack("a", "A"))
    for side in match.sides:
        view, told = match.view(side), side in sides
        assert (view.component("a", Badge) is not None) == told
        assert (b"Badge" in view.to_json()) == told
        assert (Cheered("a") in view.events()) == told
        assert (view.imagine().component("a", Badge) is not None) == (told and side != "green")
        for attack in of_type(view.events(), events.Attacked):
            assert (attack.modifiers, attack.need) == (({"proud": 3}, 7) if told else ({}, 10))


class Count(d.Component, frozen=True):
    value: int


def test_a_side_owns_the_components_of_its_entity():
    def run(world):
        world.set(side_entity("red"), Count(1))
        world.set(MATCH, Count(2))

    match = arranged("a.A", extensions=[d.Extension("x", 1, [Count], systems=[system(run)])])
    match.act(d.Face("a", "e"))
    assert match.view("red").to_dict()["components"] == {"@side:red": {"Count": {"value": 1}}}
    assert match.view("blue").to_dict()["components"] == {}


def test_systems_run_where_they_are_placed():
    ran = []
    places = {"late": {"after": "blast"}, "later": {"after": "blast"}, "soon": {"before": "stance"}}
    systems = [
        system(lambda world, name=name: ran.append((name, len(world.events))), name, **place)
        for name, place in places.items()
    ]
    match = arranged("a.A", extensions=[d.Extension("x", 1, systems=systems)])
    match.act(d.GoToGround("a"))
    match.end_turn()
    assert ran == [("soon", 0), ("late", 1), ("later", 1)]


@pytest.mark.parametrize("place", [each.name for each in SCHEDULE])
@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_system_that_raises_leaves_nothing_half_done(place, error):
    broken, steps = [], []

    def run(world):
        world.set("new" if broken else "a", Count(world.roll("a", "luck", 100)))
        if broken:
            raise error

    kinds = ("orders", "end_turn", "referee")
    rules = d.Extension("x", 1, [Count], systems=[system(run, after=place, steps=kinds)])
    bomb = {"bomb": {"damage": "9d6+60", "range": 9, "blast": 1, "smoke": 1, "ammo": 2}}
    units = {"a": {"weapons": ["bomb"]}, "A": {"hp": 1}}
    rows, legend = "a....AX.B .b....X..", {"X": "house"}
    match = arranged(rows, legend=legend, units=units, weapons=bomb, extensions=[rules])
    match.load_dice(to_hit=20)
    untouched = match.fork()
    match.add_listener(steps.append)
    recruit = d.recruit(match.scenario, id="n", side="red", at=(0, 1))
    for step in (
        lambda each: each.act([d.Move("b", (2, 1)), d.Attack("a", "A")]),
        lambda each: each.referee([d.Reinforce(recruit), d.Remove("b")]),
        d.Match.end_turn,
    ):
        broken.append(True)
        with pytest.raises(error):
            step(match)
        broken.clear()
        assert whole(match) == whole(untouched)
        assert step(match) == step(untouched)
        assert whole(match) == whole(untouched)
    assert len(steps) == 3
    assert (match.unit("A").hp, match.terrain_at((6, 0)).kind) == (0, "ruin")


def test_removing_what_is_not_there_does_nothing():
    def run(world):
        world.remove("a", Count)
        world.remove(d.cell_entity((1, 0)), Count)

    match = arranged("a.A", extensions=[d.Extension("x", 1, [Count], systems=[system(run)])])
    assert match.act(d.Face("a", "e")) == [events.Faced("a", "e")]


def test_a_house_system_can_push_a_unit_into_sight():
    push = system(lambda world: world.set("A", Position((0, 1))))
    match = arranged("a#A ...", extensions=[d.Extension("x", 1, systems=[push])])
    assert events.Sighted("red", "A", (0, 1)) in match.act(d.Face("a", "e"), side="red")


def test_a_house_system_can_kill():
    rules = d.Extension("x", 1, systems=[system(lambda world: wound(world, "A", 100, "poison"))])
    match = arranged("a.A", extensions=[rules])
    match.act(d.Face("a", "e"))
    assert match.result == d.Result("red", "elimination")


class Stranger(d.Component, frozen=True):
    pass


class Unlisted(d.Event, frozen=True):
    unit: str


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (lambda world: world.set("a", Stranger()), "Stranger is not listed"),
        (lambda world: world.emit(Unlisted("a")), "Unlisted is not listed"),
        (lambda world: world.set("a", Count(1.5)), "float"),
        (lambda world: world.set("a", Health(1.5)), "float"),
        (lambda world: world.set("a", Health(-3)), ">= 0"),
        (lambda world: world.set("a", Health(101)), "more than its 100 hit points"),
        (lambda world: world.set("a", Position((9, 9))), "off"),
        (lambda world: world.set("a", Position((2, 0))), "cell"),
        (lambda world: world.set("a", Facing("up")), "facing"),
        (lambda world: world.set(7, Count(1)), "entity"),
        (lambda world: world.roll("a", "luck", 0), "sides"),
        (lambda world: world.roll("a", "luck", 2.5), "sides"),
    ],
)
def test_a_bad_write_is_refused_and_undone(run, words):
    match = arranged("a.A", extensions=[d.Extension("x", 1, [Count], systems=[system(run)])])
    before = whole(match)
    with pytest.raises(Exception, match=words):
        match.act(d.GoToGround("a"))
    assert whole(match) == before


def test_a_modifier_must_be_an_integer():
    match = arranged("a.A", extensions=[d.Extension("x", 1, modifiers=[lambda shot: {"x": 0.5}])])
    with pytest.raises(TypeError, match="integer"):
        match.act(d.Attack("a", "A"))
    assert match.view("red").can_act("a")


def struct(base, name="Mine", fields=None, **settings):
    return type(base)(name, (base,), {"__annotations__": fields or {}, **settings}, frozen=True)


UNIT = {"unit": str}
MISUSES = {
    "float field": ({"components": [struct(d.Component, fields={"x": float})]}, "integers"),
    "set field": ({"events": [struct(d.Event, fields=UNIT | {"x": set[int]})]}, "integers"),
    "integer keys": ({"components": [struct(d.Component, fields={"x": dict[int, int]})]}, "keys"),
    "taken name": ({"components": [struct(d.Component, "Health")]}, "Health is taken"),
    "taken order": ({"orders": [struct(d.Order, "Move")]}, "Move is taken"),
    "not a component": ({"components": [int]}, "not a subclass of Component"),
    "ownerless event": ({"events": [struct(d.Event)]}, "needs a side or unit"),
    "component audience": ({"components": [struct(d.Component, audience="all")]}, "audience"),
    "event audience": ({"events": [struct(d.Event, fields=UNIT, audience="all")]}, "audience"),
    "mentions no field": ({"events": [struct(d.Event, fields=UNIT, mentions=("by",))]}, "by"),
    "mention cannot be blank": (
        {"events": [struct(d.Event, fields=UNIT | {"by": str}, mentions=("by",))]},
        "None",
    ),
    "spends": ({"orders": [struct(d.Order, spends="turn")]}, "spends"),
    "no place": ({"systems": [system(print, steps=("orders",))]}, "after or before"),
    "unknown place": ({"systems": [system(print, after="lunch")]}, "'lunch'.*targeting"),
    "taken system": ({"systems": [system(print, "blast")]}, "already a system"),
    "unknown step": ({"systems": [system(print, after="blast", steps=("order",))]}, "steps"),
    "modifier": ({"modifiers": [{"x": 1}]}, "modifier"),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_faulty_extension_is_refused_before_play(misuse):
    parts, words = MISUSES[misuse]
    with pytest.raises((TypeError, ValueError), match=words):
        arranged("a.A", extensions=[d.Extension("x", 1, **parts)])


def test_extensions_are_values_with_distinct_names():
    with pytest.raises(TypeError, match="not an Extension"):
        arranged("a.A", extensions=["suppression:SUPPRESSION"])
    with pytest.raises(ValueError, match="same name"):
        arranged("a.A", extensions=[d.Extension("x", 1), d.Extension("x", 2)])


def test_a_saved_match_takes_its_own_version_from_among_those_offered(tmp_path):
    versions = [d.Extension("x", n, modifiers=[lambda shot, n=n: {"x": n}]) for n in (1, 2)]
    for played in versions:
        match, file = arranged("a.A", extensions=[played]), tmp_path / "a.dfr"
        with replays.record(match, file):
            match.act(d.Attack("a", "A"))
        assert d.Match.restore(match.snapshot(), versions).extensions == (played,)
        assert replays.load(file, versions).seek(-1).extensions == (played,)
        assert replays.verify(file, versions).ok
    with pytest.raises(d.SnapshotError, match="same name, 'x', and version"):
        d.Match.restore(match.snapshot(), [*versions, d.Extension("x", 2)])


@pytest.mark.parametrize("field", ["components", "systems", "modifiers", "vetoes"])
@pytest.mark.parametrize("given", [Count, len, None], ids=["class", "function", "none"])
def test_a_part_that_is_not_in_a_list_is_named(field, given):
    with pytest.raises(TypeError, match=f"x: its {field} must be a list"):
        d.Extension("x", 1, **{field: given})


@pytest.mark.parametrize("module", ["./house.py", ".house", "rules/house", "rules\\house"])
def test_an_extension_that_is_named_by_a_path_is_told_the_right_form(module):
    with pytest.raises(ValueError, match="module:name, not by a path"):
        import_extension(f"{module}:RULES")
