"""What pyproject.toml cannot say: where the packages lie, and which modules Cython compiles."""

import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

# These lie at the top level, but install under `defilade.` so that they cannot shadow a host's.
TOP_LEVEL = ["components", "ecs", "replays", "systems"]
BOARD_PREFIX = "defilade.board."
STAGE = Path("build/c")

# The board takes its C types from its .pxd files, and checks cells itself.
BOARD = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "initializedcheck": False,
    "wraparound": False,
    "boundscheck": False,
}
ENGINE = {"language_level": 3}


def packages():
    """Every package, by the name that it is imported under."""
    inner = find_packages(include=["defilade", "defilade.*"])
    outer = find_packages(include=[pattern for top in TOP_LEVEL for pattern in (top, f"{top}.*")])
    return sorted({*inner, *(f"defilade.{name}" for name in outer)})


def real_folder(package):
    """Where a package lies in the checkout."""
    parts = package.split(".")
    return Path(*parts[1:]) if parts[1:] and parts[1] in TOP_LEVEL else Path(*parts)


def extensions():
    """A module is compiled if it has a .pxd file beside it."""
    return [
        Extension(f"{package}.{path.stem}", [path.with_suffix(".py").as_posix()])
        for package in packages()
        for path in sorted(real_folder(package).glob("*.pxd"))
    ]


class Compile(build_ext):
    """Compiles what DEFILADE_COMPILE says: "all", "board" or "none".

    An editable install compiles only the board, so that an edit to a rule takes effect at once.
    """

    def run(self):
        """Compiled modules need each other, so if one cannot be built, all run interpreted."""
        scope = os.environ.get("DEFILADE_COMPILE") or ("board" if self.editable_mode else "all")
        prefix = {"all": "defilade.", "board": BOARD_PREFIX, "none": "-"}[scope]
        self.extensions[:] = [each for each in self.extensions if each.name.startswith(prefix)]
        self.parallel = os.cpu_count()
        try:
            self.translate()
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            self.warn(f"Defilade will run interpreted, as it could not be compiled: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions.clear()

    def translate(self):
        """Make the C. Cython finds a .pxd by its module's name, so lay them out as they install."""
        for package in packages():
            folder = STAGE / package.replace(".", "/")
            folder.mkdir(parents=True, exist_ok=True)
            for file in [*real_folder(package).glob("*.py"), *real_folder(package).glob("*.pxd")]:
                shutil.copy2(file, folder)
        sources = {True: [], False: []}
        for extension in self.extensions:
            board, stem = extension.name.startswith(BOARD_PREFIX), extension.name.replace(".", "/")
            sources[board].append(f"{stem}.py")
            extension.sources = [f"{STAGE}/{stem}.c"]
            if (
                os.name == "posix"
            ):  # the engine mostly calls into Python, and gains little from more
                extension.extra_compile_args = ["-O3" if board else "-O1", "-g0"]
        with chdir(STAGE):
            processes = self.parallel if sys.platform == "linux" else 0
            for board, files in sources.items():
                cythonize(
                    files,
                    nthreads=processes,
                    quiet=True,
                    compiler_directives=BOARD if board else ENGINE,
                )


setup(
    packages=packages(),
    package_dir={"defilade": "defilade", **{f"defilade.{top}": top for top in TOP_LEVEL}},
    ext_modules=extensions(),
    cmdclass={"build_ext": Compile},
)
