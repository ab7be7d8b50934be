"""A house rule can do all that a built-in rule can."""

from fractions import Fraction

import pytest
from arrange import of_type
from hooks import WALK, after_a_step, house, system
from observe import whole
from tabletop import SHOOT, attack, block, failures, lost, play, refused, table

import defilade as d
from defilade import events as e
from defilade.bots import RandomBot, play_turn
from defilade.components import Position


def test_a_hook_hears_of_each_cell_and_changes_nothing_by_listening():
    heard = []
    match = table("a......A", extensions=house(on_enter=lambda _, *given: heard.append(given)))
    assert match.act(WALK) == table("a......A").act(WALK)
    assert heard == [("a", (x, 0)) for x in range(1, 6)]


def test_a_stopped_move_is_told_only_so_far_as_it_went():
    stop = house(on_enter=lambda world, unit, cell: cell == (2, 0))
    match = table("a..... ####.# ....A.", extensions=stop)
    events = match.act(WALK)
    assert of_type(events, e.Moved) == [e.Moved("a", (0, 0), ((1, 0), (2, 0)))]
    assert failures(events) == [("a", "interrupted")]
    assert of_type(match.view("blue").events(), e.Moved) == []
    assert not match.view("red").can_move("a")


def test_a_stop_in_the_last_cell_is_no_failure():
    match = table("a......A", extensions=house(on_enter=lambda world, unit, cell: cell == (5, 0)))
    assert failures(match.act(WALK)) == []


@pytest.mark.parametrize("hurts", [False, True])
def test_a_hook_may_put_the_mover_elsewhere_unseen(hurts):
    def trapdoor(world, unit, cell):
        if cell == (2, 0):
            world.set(unit, Position((0, 2)))
        if cell == (2, 0) and hurts:
            d.wound(world, unit, 1, "fall")

    match = table("a......A ######## ........", extensions=house(on_enter=trapdoor))
    assert failures(match.act(WALK)) == [("a", "interrupted")]
    assert (match.unit("a").at, match.view("blue").last_known[0].at) == ((0, 2), (2, 0))


def test_a_move_stops_at_a_wall_that_a_system_has_just_built():
    wall = house(lambda world: world.set_terrain((3, 0), "wall"), place={"before": "movement"})
    match = table("a......A", extensions=wall)
    assert (failures(match.act(WALK)), match.unit("a").at) == ([("a", "bad_path")], (2, 0))


def test_a_system_makes_a_real_attack_with_cover_penetration_and_ammunition():
    def snap(world):
        assert len(world.attack("a", "A", modifiers={"snap": -2})) == 1

    match, events = after_a_step(snap, "a...xA", x=block(), gun={"damage": 14, "ammo": 2})
    assert of_type(events, e.Attacked)[0].modifiers == {"full_cover": -4, "snap": -2}
    assert (of_type(events, e.Struck)[0].loss, lost(match)) == (9, 4)
    assert (match.view("red").ammo("a"), match.view("red").can_act("a")) == ({"gun": 1}, True)


@pytest.mark.parametrize(
    ("rows", "rest", "target"),
    [
        ("a#A", {}, "A"),
        ("a.A", {"a": {"ammo": {"gun": 0}}}, "A"),
        ("a.A", {"a": {"weapons": []}}, "A"),
        ("a.AB", {"B": {"arrives": 2}}, "B"),
        ("a#.A", {}, (2, 0)),
        ("a.A", {}, "a"),
    ],
)
def test_an_attack_that_cannot_be_made_gives_no_rolls(rows, rest, target):
    rolls = []
    after_a_step(lambda world: rolls.append(world.attack("a", target)), rows, **rest)
    assert rolls == [[]]


@pytest.mark.parametrize("after", ["stance", "targeting", "casualties"])
def test_each_wound_carries_the_number_of_its_own_attack(after):
    twice = house(lambda world: world.attack("a", "B", "sword"), place={"after": after})
    match = table("Ba..A", extensions=twice, sword={"damage": 7})
    events = play(match, SHOOT, to_hit=[20, 20], d10=[10, 10])
    weapons = {it.attack: it.weapon for it in of_type(events, e.Attacked)}
    wounds = {weapons[it.attack]: (it.unit, it.damage) for it in of_type(events, e.Wounded)}
    assert wounds == {"gun": ("A", 5), "sword": ("B", 7)}


def test_a_kill_after_victory_was_judged_still_ends_the_match():
    match, _ = after_a_step(
        lambda it: it.attack("a", "A"), place={"after": "turn_end"}, A={"hp": 1}
    )
    assert match.result.winner == "red"


def test_a_system_may_move_a_unit_for_nothing():
    match, events = after_a_step(lambda world: world.move("A", (3, 0)))
    assert of_type(events, e.Moved) == [e.Moved("A", (5, 0), ((4, 0), (3, 0)))]
    match.end_turn()
    assert match.view("blue").can_move("A")


def test_a_damage_modifier_counts_before_cover_and_toughness():
    sharp = house(damage_modifiers=[lambda shot: {"sharp": 9}])
    match = table("a..xA", x=block(), A={"toughness": 1}, extensions=sharp)
    assert match.view("red").odds(SHOOT).damage == {0: Fraction(13, 20), 3: Fraction(7, 20)}
    assert (attack(match).damage_modifiers, lost(match)) == ({"sharp": 9}, 3)


def test_a_d10_modifier_moves_the_d10():
    match = table("a..=A", "percentile", extensions=house(d10_modifiers=[lambda _: {"eye": 2}]))
    assert match.view("red").odds(SHOOT).hit == Fraction(11, 20) * Fraction(7, 10)
    assert [attack(match.fork(), d10=face).outcome for face in (3, 4)] == ["cover", "hit"]


class Poison(d.Component, frozen=True):
    doses: int = 1

    def mark(self):
        return f"P{self.doses}"


def poisoned(shot):
    return {"poison": 3} if shot.component(shot.attacker.id, Poison) else None


def test_a_secret_damage_modifier_is_named_only_to_its_owner():
    rule = house(components=[Poison], damage_modifiers=[poisoned])
    match = table("a..A", a={"components": {"Poison": {}}}, extensions=rule)
    assert max(match.view("blue").threat("a", "A").damage) == 5
    play(match, SHOOT)
    told = [of_type(match.view(side).events(), e.Attacked)[0] for side in ("red", "blue")]
    assert ([it.damage_modifiers for it in told], lost(match)) == ([{"poison": 3}, {}], 8)
    assert (match.view("red").marks("a"), match.view("blue").marks("a")) == (["P1"], [])


def no_advance(view, order):
    goal = isinstance(order, d.Move) and (order.to or order.path[-1])
    if isinstance(order, d.Charge) or (goal and goal[0] > view.unit(order.unit).at[0]):
        raise d.IllegalOrder("wavering", "the unit will not advance")


def test_a_veto_is_seen_by_orders_previews_bots_and_rollouts():
    match = table("..a...A", extensions=house(vetoes=[no_advance]), gun={"range": 1})
    view = match.view("red")
    assert refused(match, WALK) == view.refusal(WALK).code == "wavering"
    assert view.reachable("a") == ((0, 0), (1, 0))
    assert not any(type(order) is d.Charge for order in view.legal_orders())
    for policy in ("random", "greedy"):
        assert match.rollout(1, policy, rounds=3).match.unit("a").at[0] <= 2
    for seed in range(5):
        play_turn(fork := match.fork(), RandomBot(seed))
        assert fork.unit("a").at[0] <= 2


def test_a_veto_may_ask_for_previews():
    def only_good_shots(view, order):
        has_a_choice = isinstance(order, d.Attack) and len(view.targets(order.unit)) > 1
        if has_a_choice and view.odds(order).hit < Fraction(1, 2):
            raise d.IllegalOrder("long_shot")

    match = table("B.a..A", B={"armor": 5}, extensions=house(vetoes=[only_good_shots]))
    assert match.view("red").targets("a") == ("A",)
    assert refused(match, d.Attack("a", "B")) == "long_shot"
    assert match.rollout(rounds=2).count


def test_a_system_may_ask_about_sight_and_change_terrain():
    def build(world):
        seen.append(world.sight("a", "A"))
        world.set_terrain((2, 0), "house")
        world.set_terrain((0, 0), "window", toward=(1, 0))
        seen.append(world.sight("a", "A"))

    seen = []
    match, events = after_a_step(build)
    assert (seen, match.view("red").enemies) == (["easy", "blocked"], ())
    assert of_type(events, e.TerrainSet)[0] == e.TerrainSet((2, 0), "house")
    assert match.view("blue").edge((0, 0), (1, 0)).terrain.name == "window"
    assert whole(d.Match.restore(match.snapshot(), match.extensions)) == whole(match)
    assert match.view("blue").imagine().terrain_at((2, 0)).kind == "house"


def test_a_system_may_change_a_units_figures():
    match, _ = after_a_step(lambda world: world.set_figures("a", speed=1, skill=3, max_hp=7))
    view = match.view("red")
    assert (view.reachable("a"), view.odds(SHOOT).modifiers) == (((1, 0),), {"skill": 3})
    assert match.view("blue").unit("a").hp == 7


def test_a_system_may_reinforce():
    match, _ = after_a_step(
        lambda it: it.reinforce(id="z", side="red", at=(2, 0), template="scout")
    )
    assert "z" in [unit.id for unit in match.view("blue").enemies]
    assert match.view("red").targets("z", "carbine") == ("A",)


def test_a_house_rules_ending_stands_and_is_told_once():
    rule = house(lambda world: world.end_match("blue", "martyr"), place={"after": "casualties"})
    match = table("a..A", A={"hp": 1}, extensions=rule)
    assert of_type(play(match, SHOOT), e.MatchEnded) == [e.MatchEnded("blue", "martyr")]
    assert match.result == d.Result("blue", "martyr")


class Buff(d.RefereeOrder, frozen=True):
    unit: str
    skill: int


def test_a_house_rule_takes_referee_orders_of_its_own():
    def buff(world):
        for order in world.orders(Buff):
            world.set_figures(order.unit, skill=order.skill)

    rule = house(buff, place={"after": "referee", "steps": ("referee",)}, referee_orders=[Buff])
    match = table("a..A", extensions=rule)
    match.referee({"type": "buff", "unit": "A", "skill": 4})
    assert match.unit("A").skill == 4
    with pytest.raises(d.IllegalOrder, match="not well formed"):
        match.referee({"type": "buff", "unit": "A"})


def test_a_house_rule_reads_the_scenarios_data():
    def read(world):
        found.extend([world.battlefield.extra, world.extra("a"), world.extra("A")])

    found = []
    after_a_step(read, a={"x_rank": 2}, x_campaign={"mission": 3})
    assert found == [{"x_campaign": {"mission": 3}}, {"x_rank": 2}, {}]


@pytest.mark.parametrize(
    ("components", "cause"), [({"Poison": {"doses": "many"}}, "doses"), ({"Poisn": {}}, "Poison")]
)
def test_a_scenarios_components_are_checked(components, cause):
    with pytest.raises(d.ScenarioError, match=cause):
        table("a..A", a={"components": components}, extensions=house(components=[Poison]))


class Shout(d.Order, frozen=True):
    volume: int

    def check(self, view):
        if self.volume > 2:
            raise d.IllegalOrder("too_loud")

    @classmethod
    def choices(cls, view, unit):
        return [cls(unit, volume) for volume in (1, 2, 3)]


def test_an_orders_choices_are_listed_if_legal_and_random_plays_them():
    match, given = table("a..A", extensions=house(orders=[Shout])), []
    legal = match.view("red").legal_orders()
    assert [it for it in legal if type(it) is Shout] == [Shout("a", 1), Shout("a", 2)]
    for seed in range(30):
        fork = match.fork()
        fork.add_listener(lambda step: given.extend(step.orders))
        play_turn(fork, RandomBot(seed))
    assert {it.volume for it in given if type(it) is Shout} == {1, 2}


class Flash(d.Component, frozen=True):
    lifetime = "step"


class Braced(d.Component, frozen=True):
    lifetime = "turn"


class Wary(d.Component, frozen=True):
    lifetime = "next_turn"


def test_a_component_lasts_as_long_as_it_says():
    kinds = [Flash, Braced, Wary, Poison]
    rule = house(lambda world: [world.set("a", kind()) for kind in kinds], components=kinds)
    match = table("a..A", extensions=rule)
    match.act(d.Face("a", "n"))
    for left in (kinds[1:], kinds[2:], kinds[3:]):
        assert [kind for kind in kinds if match.component("a", kind)] == left
        match.end_turn()


def test_a_house_rule_may_add_to_a_paths_reactions():
    def sniper(view, unit, cells):
        return [d.Reaction("A", cells[0], view.threat("A", unit, on=cells[:1]))]

    (risk,) = (
        table("a......A", extensions=house(reactions=[sniper]))
        .view("red")
        .path("a", (3, 0))
        .reactions
    )
    assert (risk.at, risk.odds.hit) == ((1, 0), Fraction(11, 20))


def test_a_roster_keeps_only_the_components_that_last():
    held = {"components": {"Wary": {}, "Poison": {}}}
    match = table("a..A", A=held, extensions=house(components=[Wary, Poison]))
    assert match.component("A", Wary)
    assert match.roster("blue")[0]["components"] == {"Poison": {"doses": 1}}


def test_an_owners_component_is_kept_from_its_allies():
    allied = {"b": {"side": "green"}, "teams": [["red", "green"]]}
    rule = house(components=[Poison])
    match = table("ab.A", a={"components": {"Poison": {}}}, extensions=rule, **allied)
    assert [match.view(it).component("a", Poison) for it in ("red", "green")] == [Poison(), None]


def test_what_a_hook_kills_in_the_middle_of_a_volley_stays_until_its_end():
    rule = house(lambda world: world.attack("b", "A"), place={"after": "targeting"})
    events = play(table("a..AB b....", A={"hp": 5}, extensions=rule), SHOOT, to_hit=[20, 20])
    harm = [it.type for it in events if isinstance(it, e.Wounded | e.Killed)]
    assert harm == ["wounded", "wounded", "killed"]


def test_nobody_can_be_made_to_attack_during_deployment():
    zones = {"west": {"cells": [[1, 0]]}}
    _, events = after_a_step(lambda it: it.attack("a", (3, 0)), b={"deploy": "west"}, zones=zones)
    assert of_type(events, e.Attacked) == []


def test_an_order_that_a_system_fails_in_time_is_not_paid_for():
    def hush(world):
        for order in world.orders(Shout):
            world.fail(order, "hoarse")

    match = table("a..A", extensions=house(hush, place={"before": "stance"}, orders=[Shout]))
    assert failures(match.act(Shout("a", 1))) == [("a", "hoarse")]
    assert match.view("red").can_act("a")


# Bad input


@pytest.mark.parametrize("hears_stopped", [False, True])
def test_a_system_hears_of_a_mover_that_another_has_killed_only_if_it_asks(hears_stopped):
    heard = []
    killer = system(on_enter=lambda world, unit, _: d.wound(world, unit, 10**6, "mine"))
    later = system(
        on_enter=lambda _, *given: heard.append(given), name="later", hears_stopped=hears_stopped
    )
    rules = [d.Extension("house", 1, systems=[killer, later])]
    play(table("a.....A\nb......", extensions=rules), WALK)
    assert heard == [("a", (1, 0))] * hears_stopped
