"""Opens files in lesson 10's panel, and reads what it shows."""

import contextlib
import io
import math
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import course_lib as cl


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    """The intervals have tests of their own."""
    monkeypatch.setitem(cl.bootstrap.__kwdefaults__, "resamples", 40)


def written(text, **answers):
    """A slash between spaces ends a line."""
    Path("results.csv").write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
    return cl.explore.own_predictions("results.csv", **answers)


def upload(panel, name, content):
    [button] = [each for each in panel.actions if each.description == "Upload"]
    button.receive(name, content)


def shown(panel):
    return BeautifulSoup(panel.html, "html.parser")


def text_of(panel):
    return " ".join(shown(panel).text.split())


def assert_the_code_agrees(panel, code=None):
    if code is None:
        panel.set({"page": "Code"})
        code = shown(panel).pre.text
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(code, {})
    theirs = [float(line.split()[-1]) for line in printed.getvalue().splitlines()]
    ours = [score.value for score in panel.result.scores.values() if not math.isnan(score.value)]
    assert theirs == pytest.approx(ours)
