"""The one clock that Defilade and its peers are timed by."""

import time


def seconds_each(work, seconds):
    """Repeat `work(n)`, which says how many things it did, and give the CPU time for one."""
    start, done, repeat = time.process_time(), 0, 0
    while (spent := time.process_time() - start) < seconds or not done:
        done += work(repeat)
        repeat += 1
    return spent / done
