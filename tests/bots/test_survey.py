"""The tactician's short cuts, against slow and obvious ways to the same answers."""

from math import sqrt
from random import Random

import pytest
from arrange import arranged
from msgspec.structs import replace
from skirmishes import any_rules, mission

from defilade import Attack, Extension, Face, Match, System, load_scenario
from defilade.bots import TacticianBot, play_turn
from defilade.bots.tactician.doctrine import Doctrine
from defilade.bots.tactician.exchange import Exchange
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.gauntlet import gauntlet
from defilade.bots.tactician.goals import assign_tasks
from defilade.bots.tactician.survey import FOES_WEIGHED, Survey


def turns(scenario, seed):
    match = Match(scenario, seed)
    while match.result is None and match.round < 6:
        if match.round:
            yield match.view(match.active_side)
        play_turn(match, TacticianBot(seed))


def in_full(survey, unit, foes, post):
    """A post's worth, with every shot and every threat worked out."""
    exchange, forces = survey.exchange, survey.forces
    shots = [
        foe.loss(exchange.damage(unit, cell, foe), foe.hp)
        for foe in foes
        for cell in (unit.cell, post.cell)
    ]
    fire = max(shots, default=0) * post.armed
    danger = sum(exchange.threat(foe, unit, post.cell, not fire) for foe in foes)
    shared = sqrt(min(FOES_WEIGHED, len(forces.friends.roster)))
    way = gauntlet(survey.view, forces, unit, post.cell) if survey.is_hindered(unit) else 0
    return post.appeal + fire - survey.caution * danger / shared - way


def check_every_choice(scenario, seed):
    checked = 0
    for view in turns(scenario, seed):
        forces, taken = Forces(view), set()
        doctrine = replace(Doctrine(), spacing=0.0)
        survey = Survey(view, forces, assign_tasks(view, forces, seed), doctrine, seed)
        for name, chosen in survey.plan().items():
            unit = forces.known[name]
            foes = forces.nearest(forces.foes, unit.cell, FOES_WEIGHED)
            free = [post for post in survey.posts(unit, foes, True) if post.cell not in taken]
            worths = {post.cell: in_full(survey, unit, foes, post) for post in free}
            assert worths[chosen.cell] == pytest.approx(max(worths.values()))
            taken.add(chosen.cell)
            checked += bool(foes)
    return checked


@pytest.mark.parametrize("name", ["crossroads", "extraction", "island", "bocage"])
def test_no_post_that_was_passed_over_is_better_than_the_one_chosen(name):
    assert check_every_choice(load_scenario(name), 1) > 10


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_nor_under_random_rules(grid):
    fields = [mission(seed, grid, any_rules(Random(seed))) for seed in range(25)]
    assert sum(check_every_choice(field, seed) for seed, field in enumerate(fields)) > 100


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_cell_is_sheltered_by_what_is_in_it_or_next_to_it(grid):
    for seed in range(10):
        match = Match(mission(seed, grid, any_rules(Random(seed))))
        land = Forces(match.view(match.active_side)).land
        board, cells = land.board, land.grid.disc((0, 0), 999)
        assert [cell for cell in cells if land.sheltered(cell)] == [
            cell
            for cell in cells
            if board.has_object(cell)
            or any(
                board.has_object(it)
                or board.ground_at(it)
                or board.kind_between(cell, it) is not None
                for it in land.grid.neighbours(cell)
            )
        ]


def test_cover_that_appears_in_the_open_counts_as_shelter():
    class Airdrop(System):
        name, before = "airdrop", "movement"

        def run(self, world):
            world.set_terrain((4, 0), "crate")

    house = Extension("airdrop", 1, systems=[Airdrop])
    match = arranged("a........A", legend={"o": "crate"}, extensions=[house])
    forces = Forces(match.view("red"))
    assert not forces.land.sheltered((3, 0))
    match.act(Face("a", "e"))
    forces.look(match.view("red"))
    assert forces.land.sheltered((3, 0))


@pytest.mark.parametrize("base_defence", [10, 14])
@pytest.mark.parametrize("wounds", [0, 1, 3])
def test_in_the_open_an_estimate_is_the_exact_mean_damage(base_defence, wounds):
    """A squad of five loses a model to each wound, and so a roll."""
    match = arranged(
        "a..A",
        units={"A": {"models": 5, "hp": 5}, "a": {"weapons": ["volley"], "armor": 2, "skill": 20}},
        weapons={"volley": {"damage": 5, "range": 30, "shots": max(1, wounds)}},
        rules={"base_defence": base_defence, "surprise": False},
    )
    match.load_dice(to_hit=20)
    match.act([Attack("a", "A")] if wounds else [])
    match.end_turn()
    view = match.view("blue")
    assert view.unit("A").models == 5 - wounds
    forces = Forces(view)
    estimate = Exchange(view, forces, Doctrine(), 0).damage(
        forces.known["A"], (3, 0), forces.seen["a"]
    )
    assert estimate == pytest.approx(view.odds(Attack("A", "a", "gun")).expected)


def test_a_thorough_survey_keeps_the_open_ground_that_is_out_of_sight():
    rows = ["." * 30] * 6 + ["......a..........#...........A"] + ["." * 30] * 6
    match = arranged("\n".join([*rows[:5], "." * 29 + "b", *rows[6:]]), units={"a": {"speed": 4}})
    view = match.view("red")
    hidden = {cell for cell in view.reachable("a") if not view.line(cell, (29, 6))}

    def kept(thorough):
        forces = Forces(view)
        survey = Survey(view, forces, assign_tasks(view, forces, 1), Doctrine(), 1, 64, thorough)
        return {post.cell for post in survey.posts(forces.known["a"], forces.enemies, True)}

    assert hidden <= kept(True)
    assert not hidden <= kept(False)
