"""What pyproject.toml cannot say: where the packages lie, and which modules Cython compiles."""

import gc
import os
import sys
from contextlib import chdir
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

sys.path.insert(0, str(Path(__file__).parent))
from compiling.declarations import Declarations
from compiling.staging import TWINNED, staged
from compiling.structs import struct_pxd

# These lie at the top level, but install under `defilade.` so that they cannot shadow a host's.
TOP_LEVEL = ["components", "ecs", "replays", "systems"]
BOARD_PREFIX = "defilade.board."
SCOPES = {"all": "defilade.", "board": BOARD_PREFIX, "none": "-"}
SHARED = "defilade._cython"  # the helpers that Cython would otherwise put in each engine module
STAGE = Path("build/c")

# These are compiled with the types of their annotations. So is any module with a .pxd file.
ANNOTATED = {
    "rules": "row picture",
    "rules.attacks": "aim cover d10 impact legality",
    "rules.tactics": "awareness melee movement",
    "ecs": "agenda declaration dice truth tables rolling reporting world knowledge",
    "effects": "ending fog moves sightings strikes units",
    "systems": (
        "movement spotting targeting penetration casualties victory turn_end turn_start reports"
    ),
    "match": "checks planning previews rollout story facts choices turns",
    "bots": "base random",
    "arena.rl": "player episodes",
    "arena.rl.encoding": "viewpoint numbering menu features",
}

# Those modules read the fields of these Structs directly.
STRUCTS = {
    "components.match": "Clock Standing Rolls",
    "components.orders": "Order Move Attack",
    "rules.dice": "Dice",
    "rules.shot": "Band Impact",
    "rules.terrain": "Terrain Obstacle",
    "rules.weapon": "Weapon",
}

# Compiled code takes its C types from the .pxd files alone. The board checks its cells itself.
# Without `binding`, Python checks the type of a method's `self`, and a wrong one cannot crash it.
COMMON = {"language_level": 3, "annotation_typing": False, "binding": False}
COMMON |= {"embedsignature": True, "embedsignature.format": "clinic"}
COMMON |= {"optimize.unpack_method_calls": False, "emit_code_comments": False}
ENGINE = COMMON | {"infer_types": True, "nonecheck": True}
BOARD = COMMON | {"infer_types": True, "wraparound": False, "boundscheck": False}
ALWAYS = ["-g0", "-w", "-pipe", "-fno-plt"]
# Most modules mostly call Python, so optimising them more only slows the install.
USUAL = ["-O1", "-DCYTHON_SMALL_CODE=__attribute__((optimize(0)))"]  # less for what runs on import
# Left to itself, GCC does not inline a search's steps or a hash's rounds.
INLINED = ["-O3", "-DCYTHON_INLINE=inline __attribute__((always_inline))"]
TIGHT = dict.fromkeys(("board.paths", "board.reach", "ecs.dice"), INLINED)
TIGHT |= {f"board.{name}": ["-O2"] for name in ("line", "sight", "troops", "walk")}


def packages():
    """Every package, by the name that it is imported under."""
    inner = find_packages(include=["defilade", "defilade.*"])
    outer = find_packages(include=[pattern for top in TOP_LEVEL for pattern in (top, f"{top}.*")])
    return sorted({*inner, *(f"defilade.{name}" for name in outer)})


def real_folder(package):
    """Where a package lies in the checkout."""
    parts = package.split(".")
    return Path(*parts[1:]) if parts[1:] and parts[1] in TOP_LEVEL else Path(*parts)


def modules(suffix):
    """Each module that has a file of some kind, and that file."""
    return {
        f"{package}.{path.stem}": path
        for package in packages()
        for path in sorted(real_folder(package).glob(f"*{suffix}"))
    }


def annotated():
    """The modules whose .pxd files the build writes."""
    listed = [f"defilade.{home}.{it}" for home, names in ANNOTATED.items() for it in names.split()]
    return {name: path for name, path in modules(".py").items() if name in listed}


def extensions():
    """The modules that can be compiled."""
    found = {it: path for it, path in modules(".pxd").items() if it not in TWINNED} | annotated()
    sources = {name: [path.with_suffix(".py").as_posix()] for name, path in found.items()}
    return [Extension(name, files) for name, files in (sources | {SHARED: []}).items()]


def stage():
    """Lay out the sources as they install, since Cython finds a .pxd file by its module's name."""

    def read(paths):
        return {name: path.read_text("utf-8") for name, path in paths.items()}

    sources, pxds = read(modules(".py")), read(modules(".pxd"))
    # Classes are matched by name, so the bots' own are kept from the modules that cannot use them.
    shared = {name: pxd for name, pxd in pxds.items() if not name.startswith("defilade.bots.")}
    structs = {
        name: struct_pxd(text, STRUCTS[home].split())
        for name, text in sources.items()
        if (home := name.removeprefix("defilade.")) in STRUCTS
    }
    declarations = Declarations(list(annotated()), sources, shared | structs)
    for name in declarations.sources:
        pxds[name], sources[name] = declarations.files(name)
    sources = {name: staged(text, pxds.get(name, "")) for name, text in sources.items()}
    for suffix, texts in ((".py", sources), (".pxd", pxds | structs)):
        for name, text in texts.items():
            path = STAGE / f"{name.replace('.', '/')}{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.read_text("utf-8") != text:  # Cython goes by their dates
                path.write_text(text, "utf-8")


class Compile(build_ext):
    """Compiles what DEFILADE_COMPILE says: "all", "board" or "none".

    An editable install compiles only the board, so that an edit to a rule takes effect at once.
    """

    def run(self):
        """Compiled modules need each other, so if one cannot be built, all run interpreted."""
        scope = os.environ.get("DEFILADE_COMPILE") or ("board" if self.editable_mode else "all")
        if scope not in SCOPES:
            sys.exit(f"DEFILADE_COMPILE is one of {', '.join(SCOPES)}, not {scope!r}")
        built = {each.name: Path(self.get_ext_fullpath(each.name)) for each in self.extensions}
        self.extensions[:] = [it for it in self.extensions if it.name.startswith(SCOPES[scope])]
        self.parallel = os.cpu_count()
        try:
            self.translate()
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            self.warn(f"Defilade will run interpreted, as it could not be compiled: {error}")
            self.extensions.clear()
        # One left by an earlier build would be imported in place of its source.
        for name in built.keys() - {each.name for each in self.extensions}:
            built[name].unlink(missing_ok=True)

    def translate(self):
        """Make the C."""
        gc.set_threshold(200_000)  # or the collector takes two fifths of Cython's time
        stage()
        with chdir(STAGE):
            names = [each.name for each in self.extensions]
            board = [name for name in names if name.startswith(BOARD_PREFIX)]
            self.cythonize(board, BOARD)
            self.cythonize([name for name in names if name not in board], ENGINE, SHARED)
        for extension in self.extensions:
            source = STAGE / f"{extension.name.replace('.', '/')}.c"
            extension.sources = [source.as_posix()]
            if sys.platform == "linux":
                flags = TIGHT.get(extension.name.removeprefix("defilade."), USUAL)
                chosen = "-O" in os.environ.get("CFLAGS", "")
                extension.extra_compile_args = [*ALWAYS, *flags * (not chosen)]
            # The bots must round alike on every processor.
            if sys.platform != "win32" and extension.name.startswith("defilade.bots."):
                extension.extra_compile_args.append("-ffp-contract=off")

    def cythonize(self, names, directives, shared=None):
        """Make the C of some modules, in the current folder."""
        cythonize(
            [Extension(it, [] if it == shared else [f"{it.replace('.', '/')}.py"]) for it in names],
            shared_utility_qualified_name=shared,
            nthreads=self.parallel if sys.platform == "linux" else 0,
            quiet=True,
            compiler_directives=directives,
        )


setup(
    packages=packages(),
    package_dir={"defilade": "defilade", **{f"defilade.{top}": top for top in TOP_LEVEL}},
    ext_modules=extensions(),
    cmdclass={"build_ext": Compile},
)
