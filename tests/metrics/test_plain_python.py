"""The lecture's arithmetic, and its working, need only the standard library and Jinja."""

import json
import subprocess
import sys

import pytest

PROGRAM = """
import json, sys

class OnlyWhatABrowserHas:
    def find_spec(self, name, path=None, target=None):
        allowed = {*sys.stdlib_module_names, "course_lib", "jinja2", "markupsafe", "lazy_loader"}
        if name.partition(".")[0] not in allowed:
            raise ModuleNotFoundError(f"{name} is blocked", name=name)

sys.meta_path.insert(0, OnlyWhatABrowserHas())
import course_lib as cl

people = {"P1": "M", "P2": "F", "P3": "M", "P4": "M"}
table = [[0, 0.875, 0.5, 0.375], [0.875, 0, 0.375, 1], [0.5, 0.375, 0, 0.75], [0.375, 1, 0.75, 0]]
points = [[0.625, 0.875], [0, 0], [0.25, 0.375], [1, 1]]
sizes = [[1.79, 75], [1.64, 54], [1.70, 63], [1.88, 78]]
matrix = cl.multiclass_confusion(list("AAAAABBC"), list("AAAABBAA"))
results = {
    "2×2": cl.confusion(list("YNYYYN"), list("YNNYNY"), positive="Y"),
    "k×k": matrix,
    "typed k×k": cl.from_counts([[4, 1, 0], [1, 1, 0], [1, 0, 0]], list("ABC")),
    "macro": matrix.macro("recall"),
    "weighted": matrix.weighted("recall"),
    "pooled": matrix.pooled("accuracy"),
    "pairs": cl.adjusted_rand_index([0, 0, 0, 1, 1], [2, 2, 3, 3, 3]),
    "points": cl.choose_k(points, people, [1, 3], "supremum"),
    "scaled": cl.choose_k(sizes, list("MFMM"), [1, 3], "euclidean", "minmax"),
    "distances": cl.choose_k(table, people, [1, 3], "precomputed"),
}
print(json.dumps({name: repr(cl.explain(result)) for name, result in results.items()}))
"""
WORKING = {
    "2×2": ["(2 + 1) / 6 = 0.500", "0.571"],
    "k×k": ["0.433", "0.625", "0.750"],
    "typed k×k": ["0.433", "0.625", "0.750"],
    "macro": ["(0.800 + 0.500 + 0.000) / 3 = 0.433"],
    "weighted": ["0.625"],
    "pooled": ["(5 + 13) / 24 = 0.750"],
    "pairs": ["(2 + 4) / 10 = 0.600", "0.167"],
    "points": ["max(0.375, 0.125) = 0.375", "P1 P4 (M) M M ✓", "2 / 4 = 0.500", "3 / 4 = 0.750"],
    "scaled": ["(x − 1.64) / 0.24", "(0.625, 0.875)", "√(0.375² + 0.125²) = 0.395"],
    "distances": ["P1 – 0.875 0.500 0.375", "P2 P3 (M), P1 (M), P4 (M) M F ✗", "0.750 ← best"],
}


@pytest.fixture(scope="module")
def shown():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("result", WORKING)
def test_the_working_is_shown_with_every_other_package_blocked(shown, result):
    assert [figure for figure in WORKING[result] if figure not in shown[result]] == []
