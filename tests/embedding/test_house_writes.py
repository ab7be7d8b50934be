"""House rules that write built-in components: what is refused, and what each side learns."""

import pickle
from enum import StrEnum

import pytest
from tabletop import SHOOT, play, table

from defilade import Attack, Extension, Face, System, components


def house(run, **place):
    kind = type("Rule", (System,), {"name": "rule", "run": lambda self, world: run(world), **place})
    return [Extension("house", 1, systems=[kind])]


def test_a_unit_left_in_a_flooded_cell_does_not_stop_house_rules():
    class Idle(System):
        name, before = "idle", "reports"

        def run(self, world):
            pass

    bridge = {"durability": 3, "becomes": "deep_water"}
    match = table("a..A..", x=bridge, A={"on": "x"}, extensions=[Extension("e", 1, systems=[Idle])])
    play(match, Attack("a", (3, 0)))
    assert match.terrain_at((3, 0)).kind == "deep_water"


def test_a_unit_that_a_house_rule_moves_out_of_sight_was_last_seen_where_it_stood():
    throw = house(lambda world: world.set("A", components.Position((5, 2))), after="penetration")
    match = table("a.A#.. ...#.. ...#..", extensions=throw)
    told = match.act(Face("a", "n"), side="red")
    assert told[-1].at == match.view("red").last_known[0].at == (2, 0)


class Pin(System):
    name, after = "pin", "penetration"

    def run(self, world):
        world.set("Lurker", components.Spent(move=True))


def test_a_view_holds_nothing_of_what_a_house_rule_spends_for_an_unseen_enemy():
    pin = Extension("pin", 1, systems=[Pin])
    match = table(
        "a.A#..",
        sides=["red", "blue"],
        units={"Lurker": {"side": "blue", "at": [5, 0]}},
        extensions=[pin],
    )
    match.act(Face("a", "n"))
    assert b"Lurker" not in pickle.dumps(match.view("red"))


def test_a_house_rule_cannot_give_the_dead_hit_points():
    revive = house(lambda world: world.set("A", components.Health(1)), after="casualties")
    match = table("a.AB", A={"hp": 1}, extensions=revive)
    with pytest.raises(ValueError, match="'A'"):
        play(match, SHOOT)


def test_a_unit_that_a_house_rule_hides_before_the_volley_is_not_reported_where_it_went():
    throw = house(lambda world: world.set("A", components.Position((5, 2))), before="targeting")
    match = table("a.A#.. ...#.. ...#..", extensions=throw)
    told = match.act(SHOOT, side="red")
    assert [(event.type, getattr(event, "at", None)) for event in told] == [
        ("lost_sight", (2, 0)),
        ("order_failed", None),
    ]


def test_a_die_may_be_named_by_members_of_a_string_enum():
    def rolled(subject, purpose):
        faces = []
        rule = house(lambda world: faces.append(world.roll(subject, purpose, 10**9)), after="blast")
        match = table("a..A", extensions=rule)
        match.act(Face("a", "n"))
        return faces, match.digest()

    assert rolled(*StrEnum("Word", ["a", "luck"])) == rolled("a", "luck")
