"""A program that still holds matches exits in silence."""

import subprocess
import sys

SCRIPT = """
from defilade import Extension, Match, load_scenario
def nothing(shot): return None
match = Match(load_scenario("crossroads"), extensions=[Extension("x", 1, modifiers=[nothing])])
"""


def test_a_match_with_house_rules_outlives_the_program_quietly():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
