"""The copies of matches that a worker process keeps between jobs."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from defilade.ecs.extension import Extension
from defilade.server.workers.recorded_match import History, RecordedMatch, updated

_MOST = 64
# By thread, since jobs that no other process can import run on the server's own threads.
_kept = threading.local()


class Job(NamedTuple):
    """A function of a match as it stands at a link of its replay."""

    id: str
    link: bytes
    extensions: tuple[Extension, ...]
    function: Callable[..., Any]
    args: tuple[Any, ...]


class Behind(NamedTuple):
    """A job was not run, as the worker's copy is of this version. 0 stands for no copy."""

    version: int


def _copies() -> dict[str, RecordedMatch]:
    copies: dict[str, RecordedMatch] = vars(_kept)
    return copies


def ready() -> None:
    """Do nothing. Running it makes a worker import the engine."""


def run(job: Job) -> Any:
    """The job's result, or Behind."""
    copies = _copies()
    copy = copies.pop(job.id, None)
    if copy is None or not copy.link:
        return Behind(0)
    copies[job.id] = copy  # last in the order, as the latest to be used
    return job.function(copy, *job.args) if copy.link == job.link else Behind(copy.version)


def load(job: Job, history: History) -> None:
    """Update the copy for a job. It takes the whole job, so as to run in the same process."""
    copies = _copies()
    if copy := updated(copies.pop(job.id, None), history, job.extensions):
        copies[job.id] = copy
    if len(copies) > _MOST:
        del copies[next(iter(copies))]
