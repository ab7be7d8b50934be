"""One small map for each thing that the tactician, and search after it, should know to do."""

import pytest
from arrange import arranged, of_type

from defilade import Attack, Charge, Extension, FallBack, FormRing, GoToGround, Guard, Move, Spot
from defilade.bots import GreedyBot, SearchBot, TacticianBot, play_turn
from defilade.events import OrderFailed

upper = pytest.mark.parametrize("make", [TacticianBot, lambda seed: SearchBot(seed, rollouts=8)])
ROOTED = {"speed": 0}


def turn(match, make):
    orders = []
    match.add_listener(lambda step: orders.extend(step.orders))
    play_turn(match, make(1))
    return orders


def test_greedy_takes_the_best_expected_damage():
    weapons = {"cannon": {"damage": 9, "range": 30}}
    units = {"a": {"weapons": ["gun", "cannon"]}, "A": {"armor": 6}}
    match = arranged("A..a....B", weapons=weapons, units=units)
    assert turn(match, GreedyBot) == [Attack("a", "B", "cannon")]


@upper
def test_it_shoots_and_takes_cover(make):
    rows = "..............\na............A\n..#...........\n..#..........."
    weapons = {"cannon": {"damage": 20, "range": 30}}
    match = arranged(rows, weapons=weapons, units={"A": ROOTED | {"weapons": ["cannon"]}})
    assert Attack("a", "A", "gun") in turn(match, make)
    assert match.sight("A", "a") == "blocked"


@upper
def test_it_flanks_cover_before_it_shoots(make):
    rows = "......\n......\na..oA.\n......\n......"
    units = {"A": ROOTED | {"weapons": ["pistol"]}, "a": {"weapons": ["gun"]}}
    weapons = {"pistol": {"damage": 2, "range": 30}}  # so that the exchange is worth having
    match = arranged(rows, ruleset="elevation", units=units, weapons=weapons)
    shot = Attack("a", "A", "gun")
    assert match.view("red").odds(shot).cover is not None
    odds = []
    match.add_listener(lambda step: odds.append(match.view("red").odds(shot).cover))
    assert turn(match, make).index(shot) > 0
    assert odds[0] is None


@upper
def test_it_goes_to_ground_when_it_stays(make):
    assert GoToGround("a") in turn(arranged("a.....A", units={"a": ROOTED}), make)


@upper
def test_it_spots_for_artillery(make):
    weapons = {"shell": {"damage": 9, "range": 99, "tags": ["indirect"]}}
    units = {"m": {"weapons": ["shell"]}, "a": {"traits": ["recon"], **ROOTED}}
    match = arranged("a........A", weapons=weapons, units=units)
    match.load_dice(spot=20)
    orders = turn(match, make)
    assert orders.index(Spot("a", "A", "move")) < orders.index(Attack("m", "A", "shell"))


@upper
def test_it_breaches_a_wall_that_bars_the_way(make):
    weapons = {"gun": {"damage": 60, "range": 30, "tags": ["breach"]}}
    match = arranged("a.#...#A", weapons=weapons, objectives=[[4, 0]])
    match.load_dice(to_hit=20)
    turn(match, make)
    assert match.terrain_at((2, 0)).kind == "rubble"


@upper
def test_it_contests_an_objective(make):
    match = arranged("a......\n......A", objectives=[[5, 0]], units={"A": ROOTED})
    turn(match, make)
    match.end_turn()
    assert match.points == {"red": 0, "blue": 0}


@upper
def test_it_charges_what_a_move_cannot_reach(make):
    match = arranged("a.........A", units={"a": {"weapons": ["sword"]}})
    assert [it.target for it in turn(match, make) if type(it) is Charge] == ["A"]


@upper
def test_it_does_not_shell_its_own(make):
    weapons = {"shell": {"damage": 20, "range": 30, "blast": 2}}
    units = {"a": {"weapons": ["shell"], **ROOTED}, "b": {"weapons": [], **ROOTED}}
    orders = turn(arranged("a.......Ab", weapons=weapons, units=units), make)
    assert not [order for order in orders if isinstance(order, Attack)]


@upper
def test_it_keeps_a_rampart_while_it_has_a_shot(make):
    rows = "a.............A\n...............\n..............."
    heights = "440000000000000\n420000000000000\n000000000000000"
    match = arranged(rows, heights=heights, units={"A": {"weapons": ["sword"]}})
    assert Attack("a", "A", "gun") in turn(match, make)
    assert match.view("red").board.ground_at(match.unit("a").at) == 4


@upper
def test_it_takes_the_steps_to_strike_at_the_top_of_a_cliff(make):
    units = {"a": {"weapons": ["sword"], "speed": 9}, "A": ROOTED | {"weapons": ["sword"]}}
    match = arranged("..a.A\n.....\n.....", heights="00004\n00004\n00024", units=units)
    match.act(Move("a", (3, 0)))
    match.end_turn()
    match.end_turn()
    assert Attack("a", "A", "sword") in turn(match, make)


@upper
def test_it_shoots_past_a_row_of_shields_at_whoever_has_none(make):
    shielded = {name: {"shield": "tower", "facing": "w", "hp": 90} for name in "ABC"}
    rows = "......A\n......B\na.....C\n......D"
    match = arranged(rows, units=shielded | {"a": ROOTED})
    assert Attack("a", "D", "gun") in turn(match, make)


BLADES = {"weapons": ["sword"]}


@upper
def test_it_does_not_shoot_through_a_frail_friend(make):
    units = {"a": ROOTED, "b": {"weapons": [], "hp": 5, **ROOTED}}
    assert Attack("a", "A", "gun") not in turn(arranged("a...b...A", units=units), make)


@upper
def test_a_stout_unit_guards_a_frail_one(make):
    units = {"a": ROOTED | BLADES, "b": ROOTED | {"hp": 6}, "A": BLADES}
    assert Guard("a", "b") in turn(arranged("b....A\na.....", units=units), make)


@upper
def test_outnumbered_neighbours_form_a_ring(make):
    units = dict.fromkeys("ab", ROOTED | BLADES) | dict.fromkeys("ABCD", BLADES)
    orders = turn(arranged("A.....B\n...a...\n...b...\nC.....D", units=units), make)
    assert FormRing("a") in orders and FormRing("b") in orders


@upper
def test_a_gunner_shoots_and_falls_back_from_a_blade(make):
    weapons = {"sword": {"damage": 40}}
    units = {"a": {"weapons": ["gun"]}, "A": BLADES | {"speed": 3}}
    orders = turn(arranged("........a..A", units=units, weapons=weapons), make)
    assert orders.index(Attack("a", "A", "gun")) < orders.index(FallBack("a"))


def test_search_keeps_out_of_the_way_of_an_enemy_that_it_has_lost_sight_of():
    rows = ".......#.#\n.a.......A\n.#.....#.#\n.#.....#.#\n.......#.#"
    weapons = {"cannon": {"damage": 90, "range": 30}}
    units = {"a": {"weapons": [], "speed": 3}, "A": {"weapons": ["cannon"], "speed": 2}}
    match = arranged(rows, units=units, weapons=weapons, ruleset="penetration")
    bot = SearchBot(1, rollouts=8)
    bot.act(match.view("red"))  # so that it has seen the cannon
    match.end_turn()
    match.act(Move("A", (8, 2)))
    match.end_turn()
    assert not match.view("red").enemies
    play_turn(match, bot)
    blue = match.view("blue")
    assert not any(blue.line(cell, match.unit("a").at) for cell in blue.reachable("A"))


@upper
def test_it_does_not_try_to_walk_past_an_enemy_that_would_hold_it(make):
    units = {"A": ROOTED | {"weapons": []}}
    match = arranged("......\na.A...\n......", units=units, objectives=[[5, 1]])
    turn(match, make)
    assert not of_type(match.view("red").events(), OrderFailed)


@pytest.mark.parametrize("first", [True, False])
def test_search_times_a_shot_by_its_exact_odds(first):
    """The bot's own estimates know nothing of a house rule's modifiers."""

    def by_column(shot):
        return {"footing": (5 if first else -5) * (shot.attacker.at == (0, 0))}

    house = Extension("footing", 1, modifiers=[by_column])
    units = {"A": ROOTED | {"weapons": []}}
    match = arranged("a..........A", units=units, objectives=[[4, 0]], extensions=[house])
    kinds = [type(order) for order in turn(match, lambda seed: SearchBot(seed, rollouts=0))]
    assert kinds[:2] == ([Attack, Move] if first else [Move, Attack])


@upper
def test_it_hangs_back_when_it_has_two_enemies(make):
    def advance(third_side, damage):
        units = {"A": ROOTED, "B": ROOTED | {"side": third_side}, "a": {"weapons": []}}
        weapons = {"gun": {"damage": damage, "range": 10}}
        rows = "a...........A\n............B"
        match = arranged(rows, units=units, weapons=weapons, objectives=[[10, 0]])
        turn(match, make)
        return match.unit("a").at[0]

    pairs = [(advance("green", damage), advance("blue", damage)) for damage in (2, 4, 8, 16, 32)]
    assert all(among_two <= against_one for among_two, against_one in pairs)
    assert any(among_two < against_one for among_two, against_one in pairs)
