"""A plain panel is rebuilt from its recipe by a Python that has only Jinja, as a browser's has."""

import datetime
import json
import random
import subprocess
import sys

import ipywidgets
import numpy as np

import course_lib as cl

REBUILD = """
import json, sys, time
absent = "numpy pandas scipy sklearn matplotlib PIL ipywidgets traitlets IPython css_inline bs4"
sys.modules.update(dict.fromkeys(absent.split()))
del time.thread_time
from course_lib.explore.kit.recipes import rebuild

answers = []
for recipe, positions in json.load(sys.stdin):
    panel = rebuild(recipe)
    answers.append([panel.layout(), *map(panel.frame, [None, *positions])])
json.dump(answers, sys.stdout)
"""


def plain_panels():
    six, five = cl.datasets.six_people(), cl.datasets.five_cells()
    many = np.arange(200)
    return [
        cl.explore.binary(six.actual, six.predicted, "Yes"),
        cl.explore.binary(many % 2 == 0, many % 3 == 0),
        cl.explore.counts(cl.Confusion(30, 10, 20, 15, classes=("ill", "well"))),
        cl.explore.f1(2 / 3, 1),
        cl.explore.screening(0.003, 0.999, 0.95),
        cl.explore.costs(cl.Confusion(50, 50, 0, 900), cl.Confusion(90, 10, 100, 800)),
        cl.explore.multiclass(list("aabbc"), list("abbcc")),
        cl.explore.multiclass(many % 15, many % 14),
        cl.explore.averages(cl.datasets.six_classes()),
        cl.explore.pairs(five.actual, five.predicted),
        cl.explore.rand(many % 3, many % 4),
        cl.explore.rename(list("aabbcc"), list("bbccaa")),
    ]


def test_a_rebuilt_panel_gives_the_same_frames():
    chance, asked, expected = random.Random(0), [], []
    for panel in plain_panels():
        counts = [control.get("count", 99) for control in panel.layout()["controls"]]
        positions = [[chance.randrange(count) for count in counts] for _ in range(20)]
        asked.append([panel.recipe, positions])
        assert panel.controls  # the ipywidgets, once made, change nothing
        expected.append([panel.layout(), *map(panel.frame, [None, *positions])])
    rebuilt = subprocess.run(
        [sys.executable, "-c", REBUILD], input=json.dumps(asked), capture_output=True, text=True
    )
    assert rebuilt.stderr == ""
    assert json.loads(rebuilt.stdout) == json.loads(json.dumps(expected))
    assert max(len(recipe) for recipe, _ in asked) < 1000


def test_labels_that_json_would_change_give_no_recipe():
    days = [datetime.date(2020, 1, day) for day in (1, 2, 2)]
    panel = cl.explore.multiclass(days, days)
    assert panel.recipe is None and panel.result.accuracy == 1


def test_a_recording_is_offered_round_values_and_declared_ones():
    panel = cl.explore.threshold([0, 1], [0.2, 0.9]).with_steps(threshold=[0.33])
    assert panel.recorded_steps() == {"threshold": sorted([*range(0, 101, 5), 33])}
    assert panel.recorded_steps(101) == {"threshold": list(range(101))}
    assert panel.recorded_steps(0) == {"threshold": [0, 33, 50, 100]}
    shuffles = cl.Explorer(lambda n: n, n=(1, 199)).recorded_steps(5)["n"]
    assert [position + 1 for position in shuffles] == [1, 50, 100, 150, 199]
    boxes = {"a": ipywidgets.BoundedFloatText(0.5, max=1, step=0.01), "b": ipywidgets.IntText(7)}
    offered = cl.Explorer(lambda a, b: a, **boxes).recorded_steps(6)
    assert offered == {"a": [0, 0.2, 0.4, 0.5, 0.6, 0.8, 1], "b": [4, 5, 6, 7, 8, 9, 10]}
