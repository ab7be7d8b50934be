import json
import runpy
from pathlib import Path

import pytest

from defilade import load_scenario
from defilade.arena import balance, evaluate, run_tournament
from defilade.arena.experiments.variants import Variants
from defilade.arena.running.game import play_game
from defilade.bots import GreedyBot, RandomBot, SearchBot, load_bot


def test_evaluate_plays_a_tournaments_games_with_any_factory(cup):
    made = []

    def factory(seed, kind):
        made.append(seed)
        return kind(seed)

    results = run_tournament(cup(games=10), "cup", workers=1)
    found = evaluate(factory, "random", "duel.toml", games=10, seed=1, options={"kind": GreedyBot})
    meeting = results.cross_table[0]
    assert (found.pairs, found.wins, found.draws) == (meeting.pairs, meeting.wins, meeting.draws)
    assert found.score == pytest.approx((found.wins + found.draws / 2) / 10) and len(made) == 10
    assert found == evaluate(
        "greedy", RandomBot, load_scenario("duel.toml"), games=10, seed=1, workers=2
    )
    with pytest.raises(ZeroDivisionError):
        evaluate(lambda seed: 1 / 0, scenarios=Path("duel.toml"))


def test_options_reach_built_in_bots_classes_and_play(cup, cli, write):
    table = {"bot": "search", "options": {"rollouts": 0}}
    ways = [
        table,
        "search(rollouts=0)",
        "x=defilade.bots:SearchBot(rollouts=0)",
        "search(rollouts=6)",
    ]
    digests = [play_game(cup(bots=[bot, "random"]).game(1)).digest for bot in ways[:3]]
    assert len(set(digests)) == 1 and cup(bots=ways).bots[0].name == "search(rollouts=0)"
    assert vars(load_bot("search(rollouts=6)")(1)) == vars(SearchBot(1, 6))
    write("told.py", "class Bot:\n def __init__(s, seed, **o): print(o)\n def act(s, view): pass")
    said = cli("play", "duel.toml", "--bot", "told:Bot(style=rush, careful=true, n=-1.5)").stdout
    assert "{'style': 'rush', 'careful': True, 'n': -1.5}" in said


def test_a_variant_changes_what_its_key_names_and_no_more():
    variants, barrage = Variants("barrage"), load_scenario("barrage")
    assert variants.make({}).digest == barrage.digest
    changes = {"units.mortar.count": 2, "units.blue.hp": 7, "units.r1.count": 0, "rounds": 5}
    made = variants.make(changes | {"weapons.rifle.range": 3})
    old, new = ({unit.id: unit for unit in each.units} for each in (barrage, made))
    assert new.keys() ^ old.keys() == {"r1", "mortar_2"} and made.rounds == 5
    assert {unit.hp for unit in made.units if unit.side == "blue"} == {7} and new["gun"] == old[
        "gun"
    ]
    assert sum(abs(a - b) for a, b in zip(new["mortar_2"].at, old["mortar"].at, strict=True)) == 1
    rifle, before = new["r2"].weapons[0], old["r2"].weapons[0]
    assert (rifle.range, rifle.damage) == (3, before.damage) and before.range != 3


def test_balance_shows_what_more_units_are_worth(cli):
    words = (
        "balance duel.toml --vary units.red.count=1,3 --bot greedy --games 20 --workers 1 --json"
    )
    even, more = json.loads(cli(*words.split()).stdout)["variants"]
    assert [each["values"] for each in (even, more)] == [{"units.red.count": n} for n in (1, 3)]
    red, blue = more["seats"]
    assert (red["side"], red["score"], blue["score"]) == ("red", 1, 0)
    assert red["low"] == pytest.approx(20 / (20 + 1.96**2), abs=1e-4)
    (alone,) = balance("duel.toml", bot="greedy", games=20, workers=1)
    assert alone.seats[0].score == even["seats"][0]["score"] < 1


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("rounds", "KEY=A,B"),
        ("runds=1,2", "did you mean 'rounds'"),
        ("rounds=4,0", "with rounds=0: rounds: must be"),
        ("units.r11.hp=1", "did you mean 'r1'"),
        ("units.r1.count=x", "expected a whole number"),
        ("weapons.rifel.range=1", "did you mean 'rifle'"),
        ("templates.scout.hp=1,2", "changes nothing"),
        ("rounds.x.y=1", "there is no 'x'"),
    ],
)
def test_a_wrong_variation_is_refused_by_name(vary, message, cli):
    result = cli("balance", "duel.toml", "--vary", vary)
    assert result.exit_code == 2 and message in result.stderr


def test_the_tuning_example_runs():
    pytest.importorskip("optuna")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/tuning.py"))
    study = example["tune"](2, games=2)
    again = evaluate(
        example["Stalker"], "greedy", "dungeon", games=2, seed=1, options=study.best_params
    )
    assert again.score == study.best_value


def test_a_scenario_with_no_units_has_variants(write):
    write("bare.toml", 'map = { rows = ".." }')
    assert Variants("bare.toml").make({"rounds": 3}).rounds == 3
