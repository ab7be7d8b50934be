"""What pyproject.toml cannot say: where the packages lie, and which modules Cython compiles."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# These lie at the top level, but install under `defilade.` so that they cannot shadow a host's.
TOP_LEVEL = ["components", "ecs", "replays", "systems"]
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # the .pxd files give the C types
    "infer_types": True,
    "initializedcheck": False,
    "wraparound": False,
    "boundscheck": False,
}


def packages():
    inner = find_packages(include=["defilade", "defilade.*"])
    outer = find_packages(include=[pattern for top in TOP_LEVEL for pattern in (top, f"{top}.*")])
    return sorted({*inner, *(f"defilade.{name}" for name in outer)})


def extensions():
    if os.environ.get("DEFILADE_INTERPRETED"):
        return []
    sources = [path.with_suffix(".py") for path in sorted(Path("defilade/board").glob("*.pxd"))]
    modules = [Extension(".".join(path.with_suffix("").parts), [str(path)]) for path in sources]
    compiled = cythonize(modules, compiler_directives=DIRECTIVES, build_dir="build/c")
    for module in compiled:
        module.optional = True  # with no C compiler the same source runs interpreted
    return compiled


setup(
    packages=packages(),
    package_dir={"defilade": "defilade", **{f"defilade.{top}": top for top in TOP_LEVEL}},
    ext_modules=extensions(),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
