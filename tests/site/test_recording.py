"""What a recording holds, read back from its files as the page reads them."""

import base64
import gzip
import json
import random
from itertools import product
from math import prod

import ipywidgets as widgets
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import course_lib as cl
from course_lib.explore.kit.handles import drops
from course_lib.explore.kit.stage.positions import describe
from course_lib.tools.site.live.dials import Dial
from course_lib.tools.site.live.recording import Budget, Recording
from course_lib.tools.site.live.wording import Wording, text_around


def unpack(path):
    return json.loads(gzip.decompress(base64.b64decode(path.read_text().split('"')[1])))


def record(folder, panel, text="", positions=300, size=10**7):
    """The contents, and each frame by its position or picture by its key."""
    Recording(panel, text, Budget(1000, size, positions)).write(folder / "recording")
    contents, held = unpack(folder / "recording" / "0.js"), {}
    for number, keys in enumerate(contents["files"], start=1):
        keys = [key if isinstance(key, str) else tuple(key) for key in keys]
        held |= dict(zip(keys, unpack(folder / "recording" / f"{number}.js"), strict=True))
    return contents, held


def offered(contents):
    controls = contents["layouts"][0]["controls"]
    return [control.get("notches") or range(control["count"]) for control in controls]


def test_a_small_panel_is_whole_and_is_left_as_it_was(tmp_path):
    panel = cl.explore.binary(list("aab"), list("abb"), positive="a")
    before = panel.values
    contents, held = record(tmp_path, panel)
    assert set(held) == set(product(*offered(contents))) and contents["limits"] == ""
    assert panel.values == before
    for position, frame in held.items():
        panel.move(dict(zip(panel.controls, position, strict=True)))
        assert frame["html"] == panel.html


def test_coarse_notches_keep_the_opening_and_what_the_text_names_and_all_combine(tmp_path):
    panel = cl.Explorer(
        lambda dose, share: f"{dose} at {share:.2f}",
        dose=widgets.IntSlider(337, 0, 10**9),
        share=(0.0, 1.0, 0.01),
    )
    contents, held = record(tmp_path, panel, "Give 1,234 units, at 0.37. Then try 93%.")
    doses, shares = offered(contents)
    assert {0, 337, 1234, 5 * 10**8, 10**9} <= set(doses) and {0, 37, 50, 93, 100} <= set(shares)
    assert set(held) == set(product(doses, shares)) and 250 < len(held) <= 300
    assert all(
        f">{dose} at {share / 100:.2f}<" in held[dose, share]["html"] for dose, share in held
    )
    assert "fewer stops" in contents["limits"]


def test_with_too_many_controls_single_moves_and_the_texts_steps_come_first(tmp_path):
    panel = cl.Explorer(lambda **values: sum(values.values()), **dict.fromkeys("abcdef", (0, 100)))
    contents, held = record(tmp_path, panel, "Move a to 17, then c to 17, then f to 17.")
    assert len(held) < prod(map(len, offered(contents))) and "a few moves" in contents["limits"]
    assert all((50, 50, 50, 50, 50, notch) in held for notch in offered(contents)[5])
    assert ">201<" in held[17, 50, 17, 50, 50, 17]["html"]


def test_a_sample_can_be_dragged_between_counts_again_and_again(tmp_path):
    panel = cl.explore.multiclass(list("aaaabbbbcccc"), list("aaabbbbcccca"))
    _, held = record(tmp_path, panel, positions=2000)
    chance = random.Random(0)
    for _ in range(20):
        panel.reset()
        for _ in range(3):
            panel.set(chance.choice(drops(panel.html)))
            assert tuple(panel.frame()["position"]) in held


def test_presets_are_kept_however_small_the_budget(tmp_path):
    panel = cl.explore.averages(cl.datasets.six_classes())
    _, held = record(tmp_path, panel, positions=30)
    for button in panel.buttons.values():
        panel.reset()
        button.click()
        assert held[tuple(panel.frame()["position"])]["html"] == panel.html


def test_a_backdrop_is_stored_once_and_the_size_is_kept_to(tmp_path):
    lumps = cl.datasets.breast_cancer_scores()
    panel = cl.explore.threshold(lumps.actual, lumps.score, positive="malignant")
    _, held = record(tmp_path, panel)
    frames = [frame for key, frame in held.items() if isinstance(key, tuple)]
    assert len(held) - len(frames) == 1 and all("data:" not in each["html"] for each in frames)

    noise = cl.Explorer(lambda seed: random.Random(seed).randbytes(2000).hex(), seed=(0, 999))
    (tmp_path / "noise").mkdir()
    record(tmp_path / "noise", noise, positions=1000, size=300_000)
    assert 200_000 < sum(each.stat().st_size for each in tmp_path.glob("noise/*/*")) < 350_000


def test_controls_that_follow_one_another_are_recorded_step_by_step(tmp_path):
    size, part = widgets.IntSlider(4, 1, 4), widgets.IntSlider(4, 1, 4)
    size.observe(lambda change: setattr(part, "max", change.new), "value")
    panel = cl.Explorer(lambda size, part: f"{part} of {size}", size=size, part=part)
    contents, held = record(tmp_path, panel)
    assert set(held) == {(size, part) for size in range(4) for part in range(size + 1)}
    assert ["size", [1, 3], [1, 1]] in contents["leadsTo"]
    assert contents["layouts"][held[1, 1]["layout"]]["controls"][1]["count"] == 2
    assert panel.values == {"size": 4, "part": 4}


def test_every_kind_of_an_explorers_control(tmp_path):
    def show(on, number, name, colour):
        if number < 0:
            raise ValueError("Too low.")
        return f"{on} {number} {name} {colour}"

    number, colour = widgets.FloatText(0.5, step=0.1), widgets.ColorPicker(value="red")
    panel = cl.Explorer(show, on=True, number=number, name="Ada", colour=colour)
    contents, held = record(tmp_path, panel, "Type 7.25.")
    assert "False 7.25 Ada red" in held[False, 7.25, "Ada"]["html"]
    assert held[True, -0.1, "Ada"]["refused"] and not held[True, 0.3, "Ada"]["refused"]
    assert contents["layouts"][0]["controls"][2]["disabled"]
    assert contents["limits"] == "You need the notebook for “name” and “colour”."


@pytest.mark.parametrize("seed", range(20))
def test_refining_reaches_every_notch_once(seed):
    chance = random.Random(seed)
    low, step, notches = (
        chance.randint(-9, 9),
        chance.choice([0.05, 0.5, 3]),
        chance.randint(1, 150),
    )
    slider = widgets.FloatSlider(low, min=low, max=low + step * (notches - 1), step=step)
    dial = Dial(describe("x", slider), [0], Wording(""))
    while dial.coarse:
        before = set(dial.settings)
        assert dial.refine() not in before
    assert sorted(dial.settings) == list(range(notches))


def test_the_text_is_that_of_the_panels_section():
    cells = [
        new_markdown_cell("## Before\nTry 11.\n## This\nTry −1.5, as in [lesson 4](04_k.ipynb)."),
        new_code_cell("panel(99)"),
        new_markdown_cell("P3 gets 2,000, or 5%, with *CD3D*.\n## After\nTry 12."),
    ]
    wording = Wording(text_around(cells, 1))
    assert wording.numbers == {-1.5, 2000, 5, 0.05}
    assert wording.names("cd3d") and not wording.names("CD3") and not wording.names("2")
