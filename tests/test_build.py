"""The build keeps nothing stale, and knows where a Struct's fields lie."""

import ast
import ctypes
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from runpy import run_path
from sysconfig import get_config_var

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def tree(tmp_path):
    """A checkout with one tiny module."""
    (tmp_path / "defilade").mkdir()
    shutil.copy(ROOT / "setup.py", tmp_path)
    shutil.copytree(ROOT / "compiling", tmp_path / "compiling")
    for name in ("__init__.py", "rule.py", "rule.pxd"):
        (tmp_path / "defilade" / name).touch()
    return tmp_path


def build(tree, scope):
    """Build in place, as an editable install does, with a compiler that always fails."""
    command = [sys.executable, "setup.py", "build_ext", "--inplace"]
    env = os.environ | {"DEFILADE_COMPILE": scope, "CC": "false"}
    return subprocess.run(command, cwd=tree, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("scope", ["board", "all"], ids=["left out", "failed"])
def test_a_module_that_is_not_compiled_this_time_runs_from_its_source(tree, scope):
    earlier = tree / f"defilade/rule{get_config_var('EXT_SUFFIX')}"
    earlier.touch()
    assert build(tree, scope).returncode == 0
    assert not earlier.exists()


def test_an_unknown_scope_is_refused_by_name(tree):
    done = build(tree, "bord")
    assert done.returncode
    assert "DEFILADE_COMPILE is one of all, board, none, not 'bord'" in done.stderr


def declared_structs():
    setup = ast.parse((ROOT / "setup.py").read_text())
    (table,) = [it.value for it in setup.body if ast.unparse(it).startswith("STRUCTS =")]
    return [(home, it) for home, names in ast.literal_eval(table).items() for it in names.split()]


@pytest.mark.parametrize(("home", "name"), declared_structs())
def test_a_structs_fields_lie_in_the_order_that_compiled_code_is_told(home, name):
    module = import_module(f"defilade.{home}")
    kind, fields_of = getattr(module, name), run_path(ROOT / "compiling/structs.py")["fields_of"]
    classes = {
        getattr(it, "name", ""): it for it in ast.parse(Path(module.__file__).read_text()).body
    }
    lineage = [it.__name__ for it in reversed(kind.__mro__) if it.__name__ in classes]
    told = [field for each in lineage for field in fields_of(classes[each])]
    value = kind(**{field: field for field in kind.__struct_fields__})
    slots = (ctypes.py_object * len(told)).from_address(id(value) + object.__basicsize__)
    assert (list(slots), sorted(told)) == (told, sorted(kind.__struct_fields__))
