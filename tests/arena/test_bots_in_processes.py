import gc
import json
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from defilade import Attack, Match, load_scenario, replays
from defilade.arena import check_bot, load_tournament
from defilade.arena.running.game import play_game
from defilade.bots import BotError, load_bot
from defilade.bots.hosting.processes.supervised import SupervisedProcess

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENT = {"turn_time": 60, "startup_time": 60}
BRIEF = 0.2  # only for bots that would overrun any limit


@pytest.fixture(autouse=True)
def grace(monkeypatch):
    """Sets how long a bot has to exit: long, unless a test's bot never will."""
    allow = partial(monkeypatch.setattr, "defilade.bots.hosting.external._GRACE")
    allow(60)
    return allow


def command(manner):
    return "cmd:" + shlex.join([sys.executable, "-S", "unruly.py", manner])


def game(bot, number=1, scenario="duel.toml", **settings):
    """In game 1 the bot plays red, against a bot that does no harm."""
    bots = [bot, settings.pop("against", "unruly:Idle")]
    return load_tournament(bots=bots, scenarios=scenario, seed=1, **PATIENT | settings).game(number)


@pytest.mark.parametrize(
    ("bot", "kind", "reason", "log"),
    [
        ("unruly:Raises", "crash", "raised KeyError: 'boom'", "last words"),
        ("unruly:Exits", "crash", "SystemExit: 3", "unruly.py"),
        ("unruly:Segfaults", "crash", "signal 11", "unruly.py"),
        ("unruly:Dawdles", "timeout", "more than 0.2 s", ""),
        ("unruly:Floods", "timeout", "more than 0.2 s", "xxxx"),
        ("unruly:Cheats", "illegal", '"to":[99,99]', ""),
        ("unruly:Babbles", "crash", "no part of an order", ""),
        ("unruly:Stillborn", "start", "no weights", "Traceback"),
        (command("deaf"), "timeout", "more than 0.2 s", ""),
        (command("floods"), "flood", "8 MiB", "xxxx"),
        (command("malformed"), "protocol", "$.orders", ""),
        (command("confused"), "protocol", "'ready' where 'orders' was due", ""),
        (command("nonsense"), "illegal", "teleport", ""),
        (command("unended"), "timeout", "has no line feed", ""),
        (command("resigns"), "crash", "gave up: out of ideas", ""),
    ],
)
def test_a_fault_forfeits_with_its_reason_log_and_replay(bot, kind, reason, log):
    outcome = play_game(game(bot, turn_time=BRIEF if kind == "timeout" else 60))
    assert (outcome.fault.seat, outcome.fault.kind) == (0, kind)
    assert (outcome.winner, outcome.reason) == (1, "forfeit")
    assert reason in outcome.fault.reason
    assert log in outcome.fault.log and len(outcome.fault.log) <= 4096
    assert replays.verify(outcome.replay).ok
    assert reason in list(replays.load(outcome.replay))[-1].orders[0].reason


def test_a_class_that_hangs_in_c_and_ignores_signals_forfeits(grace):
    grace(0.01)
    assert play_game(game("unruly:HangsInC", turn_time=BRIEF)).fault.kind == "timeout"


def test_a_class_that_runs_out_of_time_logs_where_in_its_own_code(monkeypatch, until):
    interrupt = SupervisedProcess.interrupt

    def once_it_hangs(process, deadline):  # which on a busy machine may be after the limit
        until(Path("hanging").exists)
        interrupt(process, deadline)

    monkeypatch.setattr(SupervisedProcess, "interrupt", once_it_hangs)
    log = play_game(game("unruly:Hangs", turn_time=BRIEF)).fault.log
    assert log.startswith("Out of time at") and "in act" in log and "class_runner.py" not in log


def test_start_up_has_its_own_limit():
    fault = play_game(game(command("mute"), 2, startup_time=BRIEF, against="greedy")).fault
    assert (fault.seat, fault.kind, fault.reason) == (1, "start", "was not ready within 0.2 s")


def test_a_bot_that_never_reads_cannot_block_a_message_larger_than_its_pipe():
    large = "generate:hills,width=160,height=160,units=1"
    assert play_game(game(command("deaf"), 1, large, turn_time=BRIEF)).fault.kind == "timeout"


@pytest.mark.parametrize("bot", ["unruly:Raises", "unruly:Cheats", "unruly:Stillborn"])
@pytest.mark.parametrize("number", [1, 2])
def test_a_replay_made_after_a_forfeit_is_the_one_that_recording_gives(bot, number):
    recorded = game(bot, number, against="random")
    assert play_game(replace(recorded, replays="forfeits")).replay == play_game(recorded).replay


@pytest.mark.parametrize(
    ("bot", "turn_time", "reason"),
    [("unruly:Breeds", BRIEF, "more than"), (command("abandons"), 60, "exited with status 4")],
)
def test_a_bots_children_end_with_it(bot, turn_time, reason, running):
    assert reason in play_game(game(bot, turn_time=turn_time)).fault.reason
    pids = Path("pids").read_text().split()
    assert pids and not any(map(running, pids))


def test_debug_text_is_skipped():
    outcome = play_game(game(command("chatty")))
    assert (outcome.fault, outcome.rounds, outcome.conduct[0].stray) == (None, 6, 6 * 5)


@pytest.mark.parametrize("name", ["Greedy", "Tactician"])
def test_a_class_in_its_own_process_plays_as_it_does_in_ours(name):
    inside, outside = (
        play_game(game(bot, 1, "dungeon", against="random"))
        for bot in (name.lower(), f"defilade.bots:{name}Bot")
    )
    assert outside.conduct[0] and not inside.conduct[0]
    assert inside.replay == outside.replay


def test_each_game_has_a_fresh_process_and_a_seed_that_is_not_the_dice():
    for number in (1, 1, 3):
        play_game(game("unruly:Remembers", number))
    first, again, other = map(json.loads, Path("seen").read_text().splitlines())
    assert first == again and first[0] == other[0] == 1
    assert first[1] != other[1] and first[1] < 2**32


def test_questions_get_the_views_answers():
    view = Match(load_scenario("duel.toml")).view("red")
    assert load_bot(command("inquires"))(7).act(view) == []
    act, odds, path, refused, allowed, legal = json.loads(Path("asked").read_text())
    assert act["view"] == view.to_dict() and len(act["events"]) == view.cursor
    assert act["options"]["r1"]["targets"]["rifle"] == ["b1", "b2"]
    assert odds["hit"] == float(view.odds(Attack("r1", "b1")).hit)
    assert sum(chance for _, chance in odds["damage"]) == pytest.approx(1)
    assert path["cells"] == [[1, 0], [2, 0], [3, 0]]
    assert (refused["refused"]["code"], refused["refused"]["index"]) == ("off_board", 0)
    assert allowed == {"type": "answer", "refused": None}
    assert {"type": "go_to_ground", "unit": "r1"} in legal["orders"]


def test_a_command_ends_when_its_bot_is_dropped(running):
    script = """echo $$ > pid; echo '{"type": "ready"}'; exec sleep 600"""
    bot = load_bot("cmd:" + shlex.join(["sh", "-c", script]))(0)
    pid = Path("pid").read_text().strip()
    assert running(pid)
    del bot
    gc.collect()
    assert not running(pid)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("unruly.py:Idle", "a module's name"),
        ("absent:Bot", "No module named 'absent'"),
        ("unruly:Absent", "no attribute 'Absent'"),
        ("cmd:", "no command line"),
        ("cmd:./unruly.py", "not a program"),
        ("cmd:sh 'open", "quotation"),
    ],
)
def test_a_bot_that_does_not_exist_is_bad_input_and_leaves_no_folder(spec, message, cli):
    result = cli("tournament", "duel.toml", "--bot", spec, "--bot", "random", "--out", "cup")
    assert result.exit_code == 2 and message in result.stderr
    assert not Path("cup").exists()
    with pytest.raises(BotError):
        check_bot(spec, ["duel.toml"])


@pytest.mark.parametrize(("runner", "suffix"), [(sys.executable, "py"), ("node", "js")])
def test_the_example_bots_are_clean(runner, suffix):
    if not shutil.which(runner):
        pytest.skip("the JavaScript example needs Node.js, and `node` is not on the PATH")
    bot = "cmd:" + shlex.join([runner, str(EXAMPLES / f"protocol_bot.{suffix}")])
    found = check_bot(bot, ["dungeon"], **PATIENT)
    assert (found.ok, found.games, found.warnings) == (True, 3, [])


@pytest.mark.parametrize(
    ("bot", "status", "codes"),
    [
        ("unruly:Cheats", 1, ["illegal"]),
        ("unruly:Unseeded", 0, ["unrepeatable"]),
        (command("chatty"), 0, ["stray_output", "idle"]),
        (command("repeats"), 0, ["extra_messages", "idle"]),
    ],
)
def test_check_bot_says_what_is_wrong(bot, status, codes, cli):
    limits = "--turn-time", 60, "--startup-time", 60
    result = cli("check-bot", bot, "--scenario", "duel.toml", *limits, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == status
    assert [each["code"] for each in found["problems"] + found["warnings"]] == codes


def test_check_bot_notices_a_bot_that_outstays_its_game(grace):
    grace(0.01)
    found = check_bot(command("lingers"), ["duel.toml"], **PATIENT)
    assert [each.code for each in found.warnings] == ["lingers", "idle"]


@pytest.mark.parametrize(
    ("bot", "apt", "inapt"),
    [
        ("unruly:Hangs", "act(view)", "flush"),
        ("unruly:Stillborn", "Class(seed)", "flush"),
        (command("deaf"), "flush", "act(view)"),
    ],
)
def test_check_bot_advises_a_class_and_a_command_each_in_its_own_terms(bot, apt, inapt):
    (problem,) = check_bot(bot, ["duel.toml"], turn_time=BRIEF, startup_time=60).problems
    assert apt in problem.advice and inapt not in problem.advice
    assert "class_runner.py" not in problem.log
