import csv
import json
import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import pytest

from defilade import replays
from defilade.arena import TournamentError, build_site, run_league, run_tournament
from defilade.arena.report import games
from defilade.arena.running.entrants import house_rules
from defilade.arena.storage.opening import reading
from defilade.cli.arena.common import progress_bar


def pages(site):
    return {each: each.read_text("utf-8") for each in Path(site).rglob("*") if each.is_file()}


def test_a_site_links_every_bot_and_game_and_a_public_one_keeps_no_secret(cup, cli):
    bots = ["<b>/../x=greedy", "random", "loud=unruly:Raises"]
    results = run_tournament(cup(bots=bots, seed=None, replays="all"), "cup", workers=1)
    built = json.loads(cli("report", "cup", "-o", "site", "--workers", 1, "--json").stdout)
    assert (built["bots"], built["games"], built["watchable"]) == (3, 6, 6)
    site, linked = pages("site"), set()
    for path, text in site.items():
        if path.suffix == ".html" and path.parent.name != "games":
            assert "<b>" not in text
            linked |= {(path.parent / to).resolve() for to in re.findall('href="(.*?)"', text)}
    assert linked == {each.resolve() for each in site if not each.name.startswith(".")}
    loud = unescape(next(text for path, text in site.items() if path.name.startswith("loud")))
    assert "Game 6: loud (red) v random (blue), duel.toml" in loud and "last words" in loud
    watched = unescape(site[Path("site/games/game-000006.html")])
    assert "<title>Game 6: loud (red) v random (blue), duel.toml" in watched
    gap = next(each for each in results.gaps if {each.bot, each.other} == {"random", "loud"})
    assert f"{-gap.elo if gap.other == 'loud' else gap.elo:+.0f} ± {gap.error:.0f}" in loud
    assert results.seed in site[Path("site/index.html")]

    run_league("cup", retire="random", workers=1)
    kept = Path("site/games/game-000003.html").stat().st_mtime_ns
    assert build_site("cup", "site", public=True, workers=1).watchable == 2
    public = "".join(pages("site").values())
    assert results.seed not in public and "last words" not in public and "KeyError" in public
    assert len(os.listdir("site/bots")) == len(os.listdir("site/games")) == 2
    assert Path("site/games/game-000003.html").stat().st_mtime_ns == kept
    assert build_site("cup", watch=1, workers=1).watchable == 1


def test_a_site_does_not_overwrite_a_strangers(cup, write):
    run_tournament(cup(), "cup", workers=1)
    write("www/index.html", "mine")
    with pytest.raises(TournamentError, match="would be overwritten"):
        build_site("cup", "www")
    assert os.listdir("www") == ["index.html"]


def test_watch_pages_are_made_with_the_house_rules(cup, write, monkeypatch):
    write(
        "watched_house.py",
        "from defilade import Extension\ndef fog(shot): return {'fog': -6}\n"
        "RULES = Extension('fog', 1, modifiers=[fog])",
    )
    given, load = [], replays.load
    monkeypatch.setattr(games.replays, "load", lambda *args: given.append(args[1]) or load(*args))
    foggy = cup(extensions="watched_house:RULES", replays="all")
    run_tournament(foggy, "cup", workers=1)
    assert given == [house_rules(foggy.setting)] * 2 and len(os.listdir("cup/watch")) == 2


def test_each_side_keeps_its_time_points_hit_points_and_log(cup, rows):
    run_tournament(cup(bots=["unruly:Remembers", "greedy"], replays="all"), "cup", workers=1)
    replay = replays.load(Path("cup", rows("cup")[0]["replay"]))
    match = replay.seek(len(replay))
    with reading(Path("cup")) as store:
        red, blue = store.sides(1)
    for side in (red, blue):
        assert side["hp"] == sum(unit.hp for unit in match.units if unit.side == side["side"])
        assert side["points"] == match.points[side["side"]] and side["seconds"] > 0
    assert (red["log"], blue["log"], blue["hp"] > red["hp"]) == ("noise\nmore noise\n", "", True)
    with open("cup/sides.csv", newline="") as file:
        assert [each["bot"] for each in csv.DictReader(file)][:2] == ["unruly:Remembers", "greedy"]


def test_a_bots_control_characters_reach_no_csv_or_terminal(cli, write):
    write(
        "rude.py",
        "class Bot:\n def __init__(self, seed): print('\\x1b[2J')\n"
        " def act(self, view): raise ValueError('\\x1b]0;x\\x07\\r\\x9b\\u202e')",
    )
    bots = "--bot", "rude:Bot", "--bot", "random"
    said = cli(
        "tournament", "duel.toml", *bots, "--games", 2, "--workers", 1, "--replays", "none"
    ).output
    said += cli("play", "duel.toml", *bots).output + cli("rematch", "results", 1).output
    said += Path("results/games.csv").read_bytes().decode().replace("\r\n", "\n")
    assert said.replace("\n", "").isprintable() and said.count(r"\x1b]0;x") >= 5


def test_a_failed_write_keeps_the_reports_that_were_there(cup, monkeypatch):
    run_tournament(cup(), "cup", workers=1)
    before = {each: each.read_bytes() for each in Path("cup").glob("[!.r]*")}

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"standings\.json"):
        run_tournament(cup(games=4), "cup", workers=1)
    assert {each: each.read_bytes() for each in Path("cup").glob("[!.r]*")} == before


def test_a_finished_tournament_opens_on_a_read_only_disk(cup, bubblewrap, folder):
    run_tournament(cup(replays="all"), "cup", workers=1)
    code = """if True:
        from defilade.arena import *
        assert read_results("cup").games == build_site("cup", "site", watch=0).games == 2
        assert rematch("cup", 1).same
        same = dict(bots=["greedy", "random"], scenarios="duel.toml")
        same |= dict(turn_time=600, startup_time=600)
        assert run_tournament(load_tournament(games=2, **same), "cup").games == 2
        run_tournament(load_tournament(games=4, **same), "cup")
    """
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder / "cup", folder / "cup"]
    done = subprocess.run([*read_only, sys.executable, "-c", code], capture_output=True, text=True)
    assert "line 8" in done.stderr and done.stderr.endswith("no games can be added to it\n")


def test_the_progress_bar_grows_with_a_swiss_tournament(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with progress_bar() as show:
        show(0, 4, None)
        show(6, 8, None)
    assert "6/8" in capsys.readouterr().err


def test_the_report_links_to_a_page_for_each_of_the_first_four_games(cup):
    for count in (2, 6):  # the second run makes pages of games that it did not play, too
        run_tournament(cup(games=count, replays="all"), "cup", workers=1)
        pages = [f"watch/game-{number:06}.html" for number in range(1, min(count, 4) + 1)]
        assert re.findall('href="(watch/.*?)"', Path("cup/report.html").read_text()) == pages
        for number, page in enumerate(pages, 1):
            assert f"<title>Game {number}: " in Path("cup", page).read_text("utf-8")
            Path("cup", page).unlink()
        assert not any(Path("cup/watch").iterdir())
