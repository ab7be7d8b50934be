"""`play`, and the commands that take a replay."""

import json
import re
import shlex
from pathlib import Path

import pytest
from arrange import arranged
from observe import example
from recordings import recorded, reheaded, run, usual

import defilade as d
from defilade import replays
from defilade.bots import RandomBot, bot_seed, play
from defilade.cli.app import app


class Chatty:
    def __init__(self, seed):
        print("hello")

    def act(self, view):
        return []


class Broken(Chatty):
    def act(self, view):
        return {}["plan"]


class Lost(Chatty):
    def act(self, view):
        return [d.Move(view.units[0].id, (999, 0))]


def data(line, *more, status=0):
    return json.loads(run(line, *more, "--json", status=status).stdout)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """a.dfr, in which a shoots A while B stays behind a wall; and cut.dfr, its beginning."""

    def script(match):
        match.load_dice(to_hit=15)
        match.act(d.Attack("a", "A"))
        match.end_turn()

    monkeypatch.chdir(tmp_path)
    whole = recorded(arranged("a..A#B", rounds=2), script)
    Path("a.dfr").write_bytes(whole)
    Path("cut.dfr").write_bytes(whole[:-20])


def test_play_gives_the_match_that_python_does():
    match = d.Match(d.load_scenario("crossroads"), 3)
    orders = play(match, {side: RandomBot(bot_seed(3, side)) for side in match.sides})
    said = data("play --bot random --bot random --seed 3 -o b.dfr")
    wanted = {"winner": match.result.winner, "rounds": match.round, "orders": orders}
    assert said.items() >= (wanted | {"digest": match.digest()}).items()
    assert run("verify b.dfr").stdout.startswith("b.dfr: ok")


def test_play_shows_the_board_and_tells_the_battle():
    text = run("play --bot random").stdout
    assert "red (random) against blue (greedy)" in text
    assert text.count("A red  B blue") == 2 and " attacks " in text and "round 2:" in text


def test_play_finishes_its_replay_when_nobody_reads_on(monkeypatch):
    def closed(text):
        raise BrokenPipeError

    monkeypatch.setattr("defilade.cli.playing.say", closed)
    with pytest.raises(BrokenPipeError):
        run("play --bot random --bot random -o b.dfr")
    assert replays.load("b.dfr").complete and replays.load("b.dfr").result


def test_play_does_not_write_over_its_scenario():
    run("new ford.toml")
    assert "being read" in run("play ford.toml -o ./ford.toml", status=2).stderr
    run("check ford.toml")


def test_a_bot_may_print_but_not_into_the_json(monkeypatch):
    monkeypatch.setitem(d.bots.BUILTIN, "chatty", Chatty)
    monkeypatch.setitem(d.bots.BUILTIN, "broken", Broken)
    assert data("play --bot chatty --bot chatty")["orders"] == 0
    said = run("play --bot broken -o b.dfr", status=2).stderr
    assert f"red (broken) failed: KeyError: 'plan' ({__file__}, line " in said
    assert not replays.load("b.dfr").complete


def test_an_illegal_order_is_shown_with_its_bot(monkeypatch):
    monkeypatch.setitem(d.bots.BUILTIN, "lost", Lost)
    said = run("play --bot random --bot lost", status=2).stderr
    assert "blue (lost), round 1: Order 1 is refused" in said and '"to": [999, 0]' in said


def test_the_examples_of_the_manual_run_on_one_replay(monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "replays.md").read_text("utf-8")
    check = re.search(r"## Shrink.*?```python(.*?)```", manual, re.S)[1]
    fault = "return not chips_at_threshold(it) and any(replays.log(it, types=['killed']))"
    Path("checks.py").write_text(f"from defilade import replays\n{check}\ndef fault(it): {fault}")
    monkeypatch.syspath_prepend(Path.cwd())
    debugging = [it.name for it in app.registered_commands if "debugging" in it.callback.__module__]
    table = re.findall(r"^\| `defilade (.*?)` \|", manual, re.M)
    assert {line.split()[0] for line in table} == {"play", *debugging}
    for words in map(shlex.split, table):
        run("", *words, status=1 if words[0] == "diff" else 0)


def test_house_rules_go_through_every_command():
    example("suppression")
    house = "--extension suppression:SUPPRESSION"
    run(f"play --bot random --bot random -o b.dfr {house}")
    run(f"verify b.dfr {house}")
    run(f"fog b.dfr --side red -o red.dfr {house}")
    assert "needs the extension 'suppression'" in run("verify b.dfr", status=2).stderr
    for line in ("show b.dfr --side red", "log b.dfr --type pinned", "diff b.dfr b.dfr"):
        assert "needs the extension" in run(line).stderr


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("play --bot nobody -o a.dfr", "no bot 'nobody'"),
        ("play --bot random --bot random --bot random", "3 times"),
        ("play --seed -1 -o a.dfr", "a seed is"),
        ("play -o nowhere/a.dfr", "nowhere"),
        ("show missing.dfr", "missing.dfr"),
        ("show a.dfr --step 9", "steps 0 to 3, and no step 9"),
        ("show a.dfr --side pink", "only for red, blue"),
        ("log a.dfr --unit z", "no unit 'z'"),
        ("log a.dfr --format csv --json", "cannot go with"),
        ("log a.dfr --format csv --told-to red", "defilade fog"),
        ("log a.dfr -o a.dfr", "being read"),
        ("log a.dfr --told-to pink", "only for red, blue"),
        ("explain a.dfr --step 3", "no attacks: the steps with attacks are 2"),
        ("explain a.dfr --step 0", "steps 1 to 3"),
        ("branch a.dfr --step 2 --order { -o b.dfr", "not JSON"),
        ("branch a.dfr --step 2 --order 5 -o b.dfr", "not well formed"),
        ("fog a.dfr --side red -o a.dfr", "being read"),
    ],
)
def test_bad_input_is_status_2_and_loses_nothing(line, reason):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert reason in run(line, status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_show_draws_what_the_referee_or_a_side_saw():
    assert "A . . B # B" in run("show a.dfr --step 0").stdout
    assert "A . . B # ." in run("show a.dfr --side red").stdout
    assert data("show a.dfr --step 2")["state"]["A"]["Health"] == {"hp": 95}
    assert [it["id"] for it in data("show a.dfr --side red")["view"]["enemies"]] == ["A"]


def test_show_lists_the_orders_of_a_step_but_not_to_the_other_side():
    order = {"type": "attack", "unit": "a", "target": "A"}
    assert json.loads(run("show a.dfr --step 2").stdout.splitlines()[-1]) == order
    assert data("show a.dfr --step 2 --side red")["orders"] == [order]
    for hidden in ("--step 2 --side blue", "--step 1 --side red", "--step 0"):  # 1 loads the dice
        assert data(f"show a.dfr {hidden}")["orders"] == []


def test_looking_at_one_step_does_not_read_the_whole_story(monkeypatch):
    monkeypatch.delattr(replays.Replay, "stories")
    assert "A . . B # ." in run("show a.dfr --side red").stdout
    assert "hit 55.0%" in run("explain a.dfr --step 2").stdout


def test_log_and_explain():
    assert run("log a.dfr --type wounded").stdout.splitlines() == [
        "step 2, round 1: red gives 1 order, with loaded dice",
        "  A loses 5 hp to a's attack, and has 95 left",
    ]
    assert data("log a.dfr --type attacked")["events"][0]["event"]["d20"] == 15
    assert json.loads(run("log a.dfr --format jsonl").stdout)["wounds"] == 5
    assert {it["step"] for it in data("log a.dfr --step 2 --step -1")["events"]} == {2, 3}
    assert run("log a.dfr --step 3 --format jsonl").stdout == ""
    assert run("log a.dfr -o a.CSV").stdout == "wrote a.CSV\n"
    assert Path("a.CSV").read_text().splitlines()[1].startswith("2,1,red,a,A,3,0,gun,hit,15,10")
    assert "rolled 15, needs 10" in run("explain a.dfr --step 2").stdout
    assert data("explain a.dfr --step 2 --unit a")["attacks"][0]["odds"]["hit"] == "11/20"


@pytest.mark.parametrize("line", ["show", "log", "explain --step 2", "verify", "diff cut.dfr"])
def test_an_incomplete_replay_is_status_1(line):
    assert "incomplete" in run(f"{line} cut.dfr", status=1).output


def test_verify_goes_through_a_folder_and_gives_the_worst_status():
    Path("more").mkdir()
    empty, whole = data("verify more a.dfr", status=2)["files"]
    assert "holds no .dfr" in empty["error"] and whole["ok"]
    Path("more/seed.DFR").write_bytes(reheaded(usual(), seed=bytes(16)))
    assert "diverged at step" in run("verify .", status=1).stdout
    Path("more/bad.dfr.gz").write_bytes(b"no")
    found = [each["status"] for each in data("verify .", status=2)["files"]]
    assert found == ["ok", "incomplete", "error", "diverged"]


def test_a_branch_parts_from_its_source_at_its_step():
    order = '{"type": "move", "unit": "a", "to": [1, 0]}'
    assert data("branch a.dfr --step 2 -o b.dfr --order", order)["rounds"] == 2
    run("verify b.dfr")
    run("diff a.dfr a.dfr")
    found = data("diff a.dfr b.dfr", status=1)
    moved = {"entity": "a", "component": "Position", "field": "at", "a": [0, 0], "b": [1, 0]}
    assert found["step"] == 2 and moved | {"system": "movement", "unit": None} in found["changes"]


def test_a_branch_says_which_bots_played_on():
    assert (
        "red (random) against blue (greedy)"
        in run("branch a.dfr --step 2 --bot random -o b.dfr").stdout
    )
    assert data("branch a.dfr --step 2 -o b.dfr")["bots"] == {"red": "greedy", "blue": "greedy"}


def test_a_fogged_replay_is_shown_logged_and_viewed():
    assert data("fog a.dfr --side red -o red.dfr.gz") == {"file": "red.dfr.gz", "notes": []}
    assert "A . . B # ." in run("show red.dfr.gz").stdout
    assert "a attacks A" in run("log red.dfr.gz --side red").stdout
    assert "intact" in run("verify red.dfr.gz").stdout
    assert data("view red.dfr.gz")["file"] == "red.html"
    assert "<html" in Path("red.html").read_text("utf-8")


def test_a_file_cannot_drive_the_terminal():
    match = arranged("a.A")
    Path("b.dfr").write_bytes(recorded(match, lambda it: it.referee(d.Forfeit("red", "\x1b[2J"))))
    assert "forfeits: \\x1b[2J" in run("log b.dfr").stdout
