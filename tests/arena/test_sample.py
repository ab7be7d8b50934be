"""A stored tournament keeps opening. `python tests/arena/test_sample.py` makes it anew."""

import json
import shutil
import tempfile
from pathlib import Path

from msgspec import structs, to_builtins

from defilade.arena import load_tournament, read_results, run_tournament
from defilade.arena.folder import reading

SAMPLE = Path(__file__).parents[1] / "samples" / "tournament-1"


def test_the_sample_gives_the_standings_that_it_was_stored_with():
    results = read_results(shutil.copytree(SAMPLE, "sample"))
    assert json.loads(json.dumps(to_builtins(results))) == json.loads(
        (SAMPLE / "standings.json").read_text()
    )
    assert (results.games, results.standings[-1].forfeits) == (6, 4)


def test_the_sample_can_be_lengthened(rows):
    stored = rows(shutil.copytree(SAMPLE, "sample"))
    with reading(Path("sample")) as store:
        longer = structs.replace(store.tournament, games=4)
    assert run_tournament(longer, "sample", workers=1).games == 12
    assert rows("sample")[:6] == stored


if __name__ == "__main__":
    bots = ["greedy", "random", "cmd:false"]
    cup = load_tournament(bots=bots, scenarios="dungeon", games=2, seed=1, replays="none")
    SAMPLE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        run_tournament(cup, folder)
        for name in ("results.sqlite", "standings.json"):
            shutil.copy(Path(folder, name), SAMPLE)
