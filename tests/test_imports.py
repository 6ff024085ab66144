"""The layout: which part of the package may import which."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import course_lib as cl

PACKAGE = Path(cl.__file__).parent
SHARED = {"progress", "refusal"}
MAY_IMPORT = {
    "metrics": set(),
    "models": {"metrics"},
    "datasets": {"metrics", "models"},
    "files": {"metrics", "models"},
    "explore": {"metrics", "models", "datasets", "files"},
    "homework": {"metrics", "models", "files", "explore"},
    "tools": {"metrics", "models", "datasets", "files", "explore", "homework"},
}
HEAVY = {"matplotlib", "scipy", "sklearn", "ipywidgets"}


def loaded_by(code):
    listing = f"{code}\nimport sys\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def imported_by(path):
    """Every dotted name that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def imports(package):
    return [name for path in (PACKAGE / package).rglob("*.py") for name in imported_by(path)]


def test_importing_and_counting_load_nothing_heavy():
    code = """
import course_lib as cl
people = cl.datasets.six_people()
cl.confusion(people.actual, people.predicted, positive="Yes").f1
cl.multiclass_confusion, cl.rand_index, cl.roc, cl.KNN, cl.choose_k, cl.cross_validate
cl.LogisticRegression().get_params(), cl.KNN(3).set_params(k=1), cl.explore
"""
    assert loaded_by(code) & HEAVY == set()


def test_the_layout_has_these_packages_and_no_others():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    used = {name[1] for name in imports(package) if name[0] == "course_lib" and name[1:]}
    assert used - {package} - SHARED <= MAY_IMPORT[package]


@pytest.mark.parametrize("package", ["explore", "tools"])
def test_no_parts_of_a_package_import_each_other(package):
    needs = defaultdict(set)
    for path in (PACKAGE / package).rglob("*.py"):
        part = path.relative_to(PACKAGE / package).parts[0].removesuffix(".py")
        inside = (name for name in imported_by(path) if name[:2] == ["course_lib", package])
        needs[part] |= {name[2] for name in inside if name[2:]} - {part}
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 5  # a cycle raises


@pytest.mark.parametrize(
    ("package", "libraries"),
    [("metrics", {"numpy", "pandas"}), ("models", {"numpy", "pandas", "scipy"})],
)
def test_what_is_taught_uses_neither_scikit_learn_nor_display_code(package, libraries):
    # By its tags a model tells scikit-learn that it is a classifier. Lesson 9 borrows one split.
    borrowed = ("Tags", "StratifiedGroupKFold")
    used = {name[0] for name in imports(package) if not name[-1].endswith(borrowed)}
    assert used - sys.stdlib_module_names - {"course_lib"} <= libraries


@pytest.mark.parametrize("package", [cl, cl.explore], ids=["cl", "cl.explore"])
def test_every_public_name_loads(package):
    for name in dir(package):
        assert getattr(package, name)
    assert not hasattr(package, "no_such_name")
