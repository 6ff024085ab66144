"""What a recording holds, read back from its files as the page reads them."""

import base64
import gzip
import json
from itertools import product
from math import prod
from urllib.request import urlopen

import ipywidgets as widgets
from PIL import Image

import course_lib as cl
from course_lib.tools.site.recording.walk import Recording


def unpack(path):
    return json.loads(gzip.decompress(base64.b64decode(path.read_text().split('"')[1])))


def record(folder, panel, positions=300):
    """The contents, and each frame by its position or picture by its key."""
    panel.most_recorded = positions
    Recording(panel).write(folder / "recording")
    contents, held = unpack(folder / "recording" / "0.js"), {}
    for number, keys in enumerate(contents["files"], start=1):
        keys = [key if isinstance(key, str) else tuple(key) for key in keys]
        held |= dict(zip(keys, unpack(folder / "recording" / f"{number}.js"), strict=True))
    return contents, held


def offered(contents):
    controls = contents["layouts"][0]["controls"]
    return [control.get("steps") or range(control["count"]) for control in controls]


def test_a_small_panel_is_whole_needs_no_python_and_is_left_as_it_was(tmp_path):
    panel = cl.explore.binary(list("aab"), list("abb"), positive="a")
    before = panel.values
    contents, held = record(tmp_path, panel)
    assert set(held) == set(product(*offered(contents)))
    assert (contents["limits"], contents["recipe"], panel.values) == ("", None, before)
    for position, frame in held.items():
        panel.move(dict(zip(before, position, strict=True)))
        assert frame["html"] == panel.html


def doses_and_shares():
    return cl.Explorer(
        lambda dose, share: f"{dose} at {share:.2f}",
        dose=widgets.IntSlider(337, 0, 10**9),
        share=(0.0, 1.0, 0.01),
    ).with_steps(dose=[1234], share=[0.37])


def test_long_sliders_keep_their_declared_and_round_values_in_every_combination(tmp_path):
    contents, held = record(tmp_path, doses_and_shares())
    doses, shares = offered(contents)
    assert {337, 1234, *range(0, 10**9 + 1, 10**8)} <= set(doses)
    assert {37, *range(0, 101, 10)} <= set(shares) and 250 < len(held) <= 300
    assert set(held) == set(product(doses, shares)) and "fewer steps" in contents["limits"]
    assert all(
        f">{dose} at {share / 100:.2f}<" in held[dose, share]["html"] for dose, share in held
    )


def test_two_recordings_are_the_same_bytes(tmp_path):
    for name in ("first", "second"):
        panel = cl.explore.averages(cl.datasets.six_classes())
        panel.most_recorded = 60
        Recording(panel).write(tmp_path / name)
    first, second = (
        [path.read_bytes() for path in sorted(each.iterdir())] for each in tmp_path.iterdir()
    )
    assert first == second and len(first) > 1


def test_with_too_many_controls_single_moves_and_declared_steps_come_first(tmp_path):
    panel = cl.Explorer(lambda **values: sum(values.values()), **dict.fromkeys("abcdef", (0, 100)))
    contents, held = record(tmp_path, panel.with_steps(a=[17], f=[17]))
    assert len(held) == 300 < prod(map(len, offered(contents)))
    assert "a few moves" in contents["limits"]
    assert all((50, 50, 50, 50, 50, step) in held for step in offered(contents)[5])
    assert ">234<" in held[17, 50, 50, 50, 50, 17]["html"]


def test_a_computed_panel_has_its_recipe_and_its_presets(tmp_path):
    panel = cl.explore.averages(cl.datasets.six_classes())
    contents, held = record(tmp_path, panel, positions=10)
    assert contents["recipe"] == panel.recipe is not None
    for button in panel.buttons.values():
        panel.reset()
        button.click()
        assert held[tuple(panel.frame()["position"])]["html"] == panel.html


def test_a_backdrop_is_stored_once_with_the_same_pixels(tmp_path):
    panel = cl.explore.threshold([0, 1, 1], [0.2, 0.4, 0.9])
    _, held = record(tmp_path, panel, positions=12)
    frames = [frame for key, frame in held.items() if isinstance(key, tuple)]
    assert len(held) - len(frames) == 1 and all("data:" not in each["html"] for each in frames)
    [(key, address)] = panel.frame()["pictures"].items()
    stored, drawn = (Image.open(urlopen(each)).convert("RGB") for each in (held[key], address))
    assert stored.tobytes() == drawn.tobytes() and len(held[key]) < len(address)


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
    contents, held = record(tmp_path, panel.with_steps(number=[7.25, -0.1, 0.3]))
    assert "False 7.25 Ada red" in held[False, 7.25, "Ada"]["html"]
    assert held[True, -0.1, "Ada"]["refused"] and not held[True, 0.3, "Ada"]["refused"]
    assert contents["layouts"][0]["controls"][2]["disabled"]
    assert contents["limits"].endswith("These need the notebook: “name”, “colour”.")
