"""The bubblewrap command that shows a bot only its own folder and the system's programs."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

import defilade
from defilade.bots.faults import BotError
from defilade.bots.hosting.commands import find_program

OWN_PROCESSES = 2  # bubblewrap's, outside the sandbox and in

_SCRATCH = Path("/tmp")
_SYSTEM = (
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
    "/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/ssl/openssl.cnf",
)  # fmt: skip
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_PATH = f"{os.path.dirname(sys.executable)}:{_SYSTEM_PATH}"
_ENVIRONMENT = {
    "PATH": _PATH,
    "HOME": str(_SCRATCH),
    "TMPDIR": str(_SCRATCH),
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",  # or a numerical library starts a thread for each of the host's cores
}
_ISOLATED = (
    "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
    "--die-with-parent", "--new-session", "--hostname", "sandbox",
    "--proc", "/proc", "--dev", "/dev",
)  # fmt: skip


class Sandbox(Struct, frozen=True):
    """A sandboxed bot's MiB of `memory` and of scratch `disk`, and what else it may `read`.

    Threads count as `processes`.
    """

    memory: int = 1024
    processes: int = 64
    disk: int = 64
    read: tuple[str, ...] = ()


def library_path() -> list[str]:
    """The import path inside a sandbox: the standard library, installed packages and Defilade."""
    roots = [*_libraries(), Path(sys.prefix), Path(sys.base_prefix)]
    path = [each for each in sys.path if _is_library(Path(each), roots)]
    return [*path, str(Path(defilade.__file__).parents[1])]


def _is_library(entry: Path, roots: Iterable[Path]) -> bool:
    return entry.name in ("site-packages", "dist-packages") or (
        entry.name.startswith(("python", "lib-dynload")) and any(map(entry.is_relative_to, roots))
    )


def _libraries() -> list[Path]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(each) for each in (sysconfig.get_path("stdlib"), *site.getsitepackages(), *user)]


def _installation(prefix: Path) -> list[Path]:
    """The parts of a Python installation, whose own folder may hold anything else."""
    parts = (prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg"))
    return [each for each in parts if each.resolve().is_relative_to(prefix.resolve())]


@cache
def _runtime() -> list[Path]:
    package = Path(defilade.__file__).parent
    linked = [each.resolve() for each in package.iterdir() if each.is_symlink()]  # in a checkout
    pythons = [part for each in (sys.prefix, sys.base_prefix) for part in _installation(Path(each))]
    system = [*map(Path, _SYSTEM), *Path("/etc").glob("java*")]
    return [*system, *pythons, *map(Path, library_path()[:-1]), package, *linked]


def is_runtime(path: Path) -> bool:
    """Whether a file is part of the system, Python or Defilade, which every bot may read."""
    real = path.resolve()
    return any(real.is_relative_to(each.resolve()) for each in _runtime())


def _program(word: str, folder: str) -> tuple[str, list[Path]]:
    """A program's path, and what it needs beside the system's files."""
    found = find_program(word, folder, _PATH) or find_program(word, folder) or word
    program = Path(os.path.abspath(found))
    needs = [program, program.resolve()]
    for each in tuple(needs):
        prefix = each.parent.parent
        if (prefix / "pyvenv.cfg").exists() or each.name.startswith(("python", "pypy")):
            needs += _installation(prefix) if each.parent.name == "bin" else []
    return str(program), needs


def sandboxed(
    sandbox: Sandbox, words: list[str], folder: str, shown: Iterable[str], hidden: Sequence[str]
) -> list[str]:
    """A command that runs `words` from a folder, and can read `shown` less what is `hidden`."""
    program, needs = _program(words[0], folder)
    own = [Path(each) for each in (*sandbox.read, *shown)]
    if whole := [each for each in own if _SCRATCH.is_relative_to(each)]:
        raise BotError(f"a sandbox cannot show all of {whole[0]}: give each bot its own folder")
    # A program may be a link, which must not lead into a rival's folder.
    rivals = {Path(each).resolve() for each in hidden}
    rivals -= {parent for each in own for parent in each.resolve().parents}
    needs = [each for each in needs if not any(map(each.resolve().is_relative_to, rivals))]
    readable = [*_runtime(), *needs, *own]
    disk = str(sandbox.disk << 20)
    limits = {"data": sandbox.memory << 20, "fsize": disk, "core": 0, "nofile": 1024}
    # The kernel allows one process too many, so that our own check can name the limit.
    limits["nproc"] = sandbox.processes + OWN_PROCESSES
    return [
        # bubblewrap stays in the sandbox as its first process, whose environment can be read.
        *(_tool("env"), "-i", *(f"{name}={value}" for name, value in _ENVIRONMENT.items())),
        *(_tool("bwrap"), *_ISOLATED),
        *("--size", disk, "--tmpfs", str(_SCRATCH), "--size", disk, "--tmpfs", "/dev/shm"),
        *_mounts(readable, hidden, Path(folder)),
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", folder, "--"),
        *(_tool("prlimit"), *(f"--{name}={most}" for name, most in limits.items()), "--"),
        *(program, *words[1:]),
    ]


def _mounts(readable: Iterable[Path], hidden: Iterable[str], folder: Path) -> Iterator[str]:
    """Outer folders come first, so that the deepest mount over any path decides."""
    bound = _outermost(given := {each for each in readable if each.exists()})
    masked = _outermost(set(_masks(bound, hidden)))
    # What was asked for inside a hidden folder is shown again, unless it is itself hidden.
    inner = _outermost({each for each in given if not masked.isdisjoint(each.parents)})
    masked |= _outermost(set(_masks(inner, hidden)))
    bound |= inner
    # Folders on the way to a mount must not pass for part of the scratch folder.
    tops = {Path(*each.parts[:3]) for each in (*bound, folder) if _SCRATCH in each.parents}
    empty = {each for each in masked if each.is_dir()} | (tops - bound)
    for path in sorted(bound | masked | empty):
        if path in empty:
            yield from ("--tmpfs", str(path))
        else:
            yield from ("--ro-bind", os.devnull if path in masked else str(path), str(path))
    yield from ("--dir", str(folder))
    for path in sorted(empty):
        yield from ("--remount-ro", str(path))


def _outermost(paths: set[Path]) -> set[Path]:
    return {each for each in paths if paths.isdisjoint(each.parents)}


def _masks(bound: Iterable[Path], hidden: Iterable[str]) -> Iterator[Path]:
    """Where hidden files would show, by whatever links their folders are reached."""
    secrets = [real for each in hidden if os.path.exists(real := os.path.realpath(each))]
    for place in bound:
        inside = os.path.join(os.path.realpath(place), "")
        yield from (place / each[len(inside) :] for each in secrets if each.startswith(inside))


@cache
def _tool(name: str) -> str:
    if not (found := shutil.which(name)):
        package = {"bwrap": "bubblewrap", "prlimit": "util-linux", "env": "coreutils"}[name]
        raise BotError(f"the sandbox needs `{name}`, from the package {package}, on the PATH")
    return found


def require_sandbox(sandbox: Sandbox) -> None:
    """Raise BotError unless a sandbox can be had on this machine."""
    if sys.platform != "linux" or not hasattr(os, "fork"):
        raise BotError("the sandbox needs Linux. Elsewhere, give a container as the `wrapper`")
    if not os.path.exists(f"/proc/self/task/{os.getpid()}/children"):
        raise BotError("the sandbox needs a kernel that lists each process's children in /proc")
    for path in sandbox.read:
        if not os.path.exists(path):
            raise BotError(f"the sandbox is to show {path}, and there is no such file")
    trial = subprocess.run(sandboxed(sandbox, ["true"], "/", (), ()), capture_output=True)
    if trial.returncode:
        raise BotError(
            "the sandbox cannot be set up here. It needs bubblewrap 0.8 or later, and user "
            f"namespaces: {trial.stderr.decode(errors='replace').strip()}"
        )
