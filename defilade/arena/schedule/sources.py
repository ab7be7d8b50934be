"""Which files are an entrant's own: to notice an edit, and to keep them from its rivals."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b, file_digest
from importlib.machinery import PathFinder
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from defilade.arena.schedule.tournament import Entrant, Tournament, TournamentError
from defilade.bots.hosting.commands import split_command
from defilade.bots.hosting.python import import_path
from defilade.bots.hosting.sandbox import is_runtime
from defilade.bots.registry import BUILTIN, COMMAND
from defilade.escaping import is_storable

_IMPORT = re.compile(r"\b(?:import|require|include|source|dofile|load)\w*\b")
_SCANNED = 2**20  # bytes of a source file that are searched for imports


class Sources(NamedTuple):
    """Where a bot runs, the folder that is its own, and the script or module that it starts in.

    A bot that is installed, with Python or the system, has no folder of its own.
    """

    working: str
    folder: Path | None
    entry: Path | None


def existing(home: str | None) -> str:
    """A folder, or the working one on a machine that does not have it."""
    return home if home and os.path.isdir(home) else os.getcwd()


def sources_of(entrant: Entrant, home: str | None) -> Sources:
    """An entrant's files on this machine, found without running any."""
    working = os.path.normpath(os.path.join(existing(entrant.home or home), entrant.folder or ""))
    if entrant.bot.startswith(COMMAND):
        entry = _script(entrant.bot.removeprefix(COMMAND), working)
    else:
        entry = None if entrant.bot in BUILTIN else module_file(entrant.bot, working)
    if entrant.folder:
        return Sources(working, Path(working), entry)
    return Sources(working, None if not entry or is_runtime(entry) else entry.parent, entry)


def module_file(spec: str, folder: str) -> Path | None:
    """The file of a `module:name`, as it would be found from a folder."""
    path, origin = import_path(folder), None
    for part in spec.partition(":")[0].split("."):
        if not part or not (found := PathFinder.find_spec(part, path)):
            return None
        path, origin = list(found.submodule_search_locations or ()), found.origin
    return Path(origin) if origin else None


def _script(line: str, folder: str) -> Path | None:
    """The first file that a command names, other than an interpreter."""
    try:
        program, *arguments = split_command(line)
    except ValueError:
        return None
    first = Path(folder, program) if os.path.dirname(program) else None
    if first and first.parent.name not in ("bin", "Scripts"):
        return Path(os.path.abspath(first)) if os.path.isfile(first) else None
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before == "-m" and (module := module_file(word, folder)):
            return module
        if os.path.isfile(path := os.path.abspath(os.path.join(folder, word))):
            return Path(path)
    return Path(os.path.abspath(first)) if first and os.path.isfile(first) else None


def fingerprint(entrant: Entrant, home: str | None, results: Path) -> str:
    """A digest of an entrant's files, or nothing if this machine has none of them."""
    working, folder, entry = sources_of(entrant, home)
    files = set(_imported(entry)) if entry and folder else {entry} if entry else set()
    if folder and (entrant.folder or not Path(working).is_relative_to(folder)):
        # Without `folder`, other programs that lie beside it may well be other bots.
        beside = set() if entrant.folder or not entry else set(_like(entry))
        files |= set(_walk(folder, results.resolve())) - beside
    digest = blake2b(digest_size=16)
    for path in sorted(files):
        with suppress(OSError), path.open("rb") as file:
            name = os.path.relpath(path, folder or path.parent)
            digest.update(os.fsencode(name) + b"\0" + file_digest(file, "blake2b").digest())
    return digest.hexdigest() if files else ""


def _like(entry: Path) -> list[Path]:
    return [each for each in entry.parent.iterdir() if each.suffix == entry.suffix]


def _imported(entry: Path) -> Iterator[Path]:
    """A file, and those of its kind beside it that its import lines name, or theirs."""
    found, beside = [entry], {each.stem: each for each in _like(entry)}
    for path in found:
        with suppress(OSError):
            if path.is_file():
                yield path
                with path.open(errors="replace") as file:
                    lines = filter(_IMPORT.search, file.read(_SCANNED).splitlines())
                named = beside.keys() & set(re.findall(r"[\w-]+", " ".join(lines)))
                found += [beside.pop(stem) for stem in named]


def _walk(folder: Path, results: Path) -> Iterator[Path]:
    """The files in a folder, without results, hidden files, caches and logs."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__pycache__", "__MACOSX"))
            and Path(parent, name).resolve() != results
        ]
        for name in names:
            litter = name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini")
            if not litter and not name.endswith((".log", "~")) and Path(parent, name).is_file():
                yield Path(parent, name)


def located(tournament: Tournament, results: Path) -> Tournament:
    """A tournament with its home fixed, and the paths that a sandbox must hide."""
    home = tournament.home or (os.getcwd() if is_storable(os.getcwd()) else None)
    if not tournament.sandbox:
        return replace(tournament, home=home)
    sources = [sources_of(each, home) for each in tournament.bots]
    if any(each.folder and each.folder.resolve() == results.resolve() for each in sources):
        raise TournamentError(f"{results} is an entrant's own folder: keep the results in another")
    root = Path(existing(home))
    hidden = [
        results.resolve(),
        root / ".git",
        *([Path(tournament.file)] if tournament.file else []),
    ]
    # They are kept as paths from the home, which may be elsewhere on a cluster's worker.
    paths = [*hidden, *_rivals_files(tournament.bots, sources)]
    private = [str(each.relative_to(root) if root in each.parents else each) for each in paths]
    if unstorable := [each for each in private if not is_storable(each)]:
        raise TournamentError(f"the path {unstorable[0]!a} is not valid UTF-8: rename it")
    return replace(tournament, home=home, private=tuple(dict.fromkeys(private)))


def _rivals_files(bots: Sequence[Entrant], sources: Sequence[Sources]) -> Iterator[Path]:
    entered = list(zip(bots, sources, strict=True))
    current = {(each.name, own.folder) for each, own in entered if not each.retired}
    for each, (_, folder, entry) in entered:
        if folder and not (each.retired and (each.name, folder) in current):
            yield folder
            yield from [entry, Path(cache_from_source(entry))] if entry else []


def fingerprinted(tournament: Tournament, results: Path) -> Tournament:
    """A tournament with the fingerprints that its entrants' files have now."""
    bots = [
        each
        if each.retired
        else replace(each, fingerprint=fingerprint(each, tournament.home, results))
        for each in tournament.bots
    ]
    return replace(tournament, bots=tuple(bots))


def is_edited(before: Entrant, after: Entrant) -> bool:
    """Whether two fingerprints are known, and differ."""
    return bool(before.fingerprint and after.fingerprint) and (
        before.fingerprint != after.fingerprint
    )
