"""Imports run one way, and the mathematics needs numpy alone."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

APP = Path(__file__).parents[1] / "app"
MAY_IMPORT = {
    "locales": {"locales"},
    "core": {"core", "notes"},
    "library": {"library", "core", "notes"},
    "data": {"data", "core", "notes", "locales"},
}


def imports(layer):
    """The full name of everything that a layer's files import, split at its dots."""
    for file in (APP / layer).rglob("*.py"):
        package = ".".join(("descent_lab", *file.relative_to(APP).parts[:-1]))
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ([*module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_beneath_it(layer):
    assert {name[1] for name in imports(layer) if name[0] == "descent_lab"} <= MAY_IMPORT[layer]


@pytest.mark.parametrize("layer", ["core", "library"])
def test_numpy_is_the_only_dependency(layer):
    assert {name[0] for name in imports(layer)} - sys.stdlib_module_names == {
        "descent_lab",
        "numpy",
    }


def test_using_the_library_loads_no_web_framework(tmp_path):
    code = (
        "import sys, descent_lab; descent_lab.LinearRegression().fit([1, 2], [3, 5]);"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).split()
    assert "numpy" in loaded
    assert not {"fastapi", "starlette", "pydantic", "descent_lab.data"} & set(loaded)
