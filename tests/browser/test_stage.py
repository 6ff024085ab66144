"""The stage on a bare page: drags, keys, typed values and the change line."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.explore.kit.controls import count_box
from course_lib.explore.kit.panel import Panel, Scene
from course_lib.explore.kit.templating import Markup
from tests.browser.bare_page import bare_page
from tests.browser.driver import middle, pull, view_of

SIX, FOUR, FIVE = cl.datasets.six_people(), cl.datasets.four_people(), cl.datasets.five_cells()
LUMPS, BODY = cl.datasets.breast_cancer_scores(), FOUR[["height", "weight"]]
KINDS = np.arange(30) % 3
CLOUD = np.random.RandomState(0).randn(30, 2) + KINDS[:, None]
HOSTILE = ['<img src=x onerror="window.hit=1">', "</script>$a$ {{ b }}"]
NASTY = pd.Series(HOSTILE * 2, ["<b>A</b>", "'B\"", "C", "__proto__"])
MATRIX = cl.from_counts([[5, 1, 0], [1, 2, 0], [0, 1, 3]], list("abc"))
PANELS = {
    "people": lambda: cl.explore.binary(SIX.actual, SIX.predicted, "Yes"),
    "tally": lambda: cl.explore.counts(cl.Confusion(30, 10, 20, 15)),
    "screen": cl.explore.screening,
    "cut": lambda: cl.explore.threshold(LUMPS.actual, LUMPS.score, "malignant", curves=True),
    "bend": lambda: cl.explore.bend(LUMPS.actual, LUMPS.score, "malignant"),
    "matrix": lambda: cl.explore.multiclass(MATRIX),
    "many": lambda: cl.explore.multiclass(np.arange(40) % 8, np.arange(40) % 7),
    "near": lambda: cl.explore.knn(BODY, FOUR.gender, [1.75, 70], "P5", scaling="minmax"),
    "held": lambda: cl.explore.loocv(BODY, FOUR.gender),
    "by_k": lambda: cl.explore.accuracy_by_k(CLOUD, KINDS),
    "dealt": lambda: cl.explore.folds(cl.KNN(1), CLOUD[:12], KINDS[:12]),
    "named": lambda: cl.explore.rename(list("aabbcc"), list("bbccaa")),
    "walk": lambda: cl.explore.pairs(FIVE.actual, FIVE.predicted),
    "trays": lambda: cl.explore.rand(FIVE.actual, FIVE.predicted),
    "line": lambda: cl.explore.boundary(BODY, FOUR.gender, "M"),
    "star": lambda: cl.explore.one_vs_rest(CLOUD, KINDS),
    "nasty": lambda: cl.explore.binary(NASTY, NASTY, HOSTILE[0]),
    "odd": lambda: cl.Explorer(lambda k, menu: k, k=(1, 9, 2), menu=list("abc")),
}


@cache
def made(name):
    return PANELS[name]()


@pytest.fixture(scope="module")
def opened():
    with bare_page(has_touch=True) as bare:
        bare.page.add_style_tag(content="main { padding-bottom: 300vh }")
        yield bare


@pytest.fixture
def bare(opened):
    opened.errors.clear()
    yield opened
    assert opened.errors == []


@pytest.fixture
def show(bare):
    def panel_and_element(name):
        bare.settle()
        made(name).reset()
        return made(name), *bare.show(made(name))

    return panel_and_element


def control(shown, name):
    return shown.locator(f'[data-control="{name}"]').locator("input, select").first


def change_line(shown):
    return shown.get_by_role("status").inner_text()


def type_into(bare, shown, name, text):
    box = shown.locator(f'[data-control="{name}"] input').last
    box.fill(text)
    bare.press("Enter")
    return box


def nth(selector, place=0):
    return lambda panel: middle(panel.locator(selector).nth(place))


def away(start, across, down):
    return lambda panel: (start(panel)[0] + across, start(panel)[1] + down)


def token(text):
    return nth(f'.token:has-text("{text}")')


KNOBS = [nth(".knob", place) for place in range(3)]
# A panel, where the hand starts and ends (None for a click), and what is then true of it.
GESTURES = {
    "a person": ("people", token("P3"), nth("td.tp"), lambda p: p.result.counts == (3, 1, 1, 1)),
    "a click on a person": ("people", token("P6"), None, lambda p: p.result.counts == (2, 2, 0, 2)),
    "the threshold": (
        "cut",
        KNOBS[0],
        away(KNOBS[0], -25, 5),
        lambda p: p.values["threshold"] < 0.45,
    ),
    "the ROC point": ("cut", KNOBS[1], away(KNOBS[1], 12, -14), lambda p: p.result.recall > 0.88),
    "a count": (
        "matrix",
        token("●"),
        nth('[data-zone="a → c"]'),
        lambda p: p.result.rows[0] == [4, 1, 1],
    ),
    "a new sample": ("near", KNOBS[0], away(KNOBS[0], -70, 85), lambda p: p.result == "F"),
    "a held-out sample": ("held", nth(".glow", 2), None, lambda p: p.values["held out"] == 2),
    "a K": ("by_k", nth("rect.halo", 3), None, lambda p: p.values["k"] == 7),
    "a fold": ("dealt", nth("rect.halo", 2), None, lambda p: p.values["fold"] == 3),
    "a pair": ("walk", nth(".token", 3), None, lambda p: p.result.total == 4),
    "a cell": ("trays", token("C3"), nth(".tray", 1), lambda p: p.result == 1),
    "a cell, to a new cluster": (
        "trays",
        token("C3"),
        nth(".tray", 4),
        lambda p: p.values["C3"] == 5,
    ),
    "the boundary": ("line", KNOBS[0], away(KNOBS[0], -40, 35), lambda p: p.result.accuracy == 1),
    "the boundary's slope": (
        "line",
        KNOBS[1],
        away(KNOBS[1], -75, 0),
        lambda p: p.values["w1"] < 0,
    ),
    "the star": ("star", nth(".glow"), away(nth(".glow"), 50, -50), lambda p: p.result == 2),
}
BY_TOUCH = ["a person", "a click on a person", "the threshold", "a count", "a K", "a cell"]


@pytest.mark.parametrize(
    ("gesture", "touch"), [*((each, False) for each in GESTURES), *((e, True) for e in BY_TOUCH)]
)
def test_a_drag_moves_a_control_and_gives_it_the_focus(bare, show, gesture, touch):
    name, start, end, holds = GESTURES[gesture]
    page, (panel, shown) = bare.page, show(name)
    before = panel.values
    if end:
        pull(page, start(shown), end(shown), touch)
    else:
        (page.touchscreen.tap if touch else page.mouse.click)(*start(shown))
    shown.locator(".change:not(.cl-hint)").wait_for()
    bare.settle()
    assert holds(panel)
    assert page.evaluate("[scrollY, getSelection().toString()]") == [0, ""]

    focused = page.evaluate("document.activeElement.closest('[data-control]')?.dataset.control")
    if touch and name == "matrix":  # a box with the focus would open a phone's keyboard
        assert focused is None
    else:
        assert panel.values[focused] != before[focused]
    dragged = view_of(shown)
    assert view_of(*bare.show(panel)) == dragged  # patching left nothing behind


def test_arrow_keys_carry_on_from_a_drag_and_go_the_samples_way(bare, show):
    panel, shown = show("people")
    pull(bare.page, token("P3")(shown), nth("td.tp")(shown))
    bare.settle()
    assert change_line(shown).startswith("P3 moved from FN to TP: recall rose from 0.500 to 0.750")
    assert change_line(shown).endswith("specificity did not change.")
    for switch in ("Positive class: Yes", "Layout: scikit-learn", "Positive class: No"):
        shown.get_by_role("button", name=switch).click()
        control(shown, "P3").focus()
        across = []
        for key in ("ArrowLeft", "ArrowRight", "ArrowLeft"):
            bare.press(key)
            across.append(token("P3")(shown)[0])
        assert across[0] < across[1] > across[2]
    assert panel.values["P1"] == "Yes"


def test_arrow_keys_move_a_switch_and_none_shows_as_pressed(bare, show):
    panel, shown = show("near")
    shown.get_by_role("button", name="Scaling: z-score").click()
    bare.press("ArrowLeft", "ArrowLeft", "ArrowLeft")
    assert panel.values["scaling"] is None
    assert shown.locator(":focus[aria-pressed=true]").inner_text() == "none"
    assert "P5" in shown.locator("svg text").all_text_contents()


@pytest.mark.parametrize(("name", "moved"), [("tally", "fn"), ("odd", "menu"), ("matrix", "a → b")])
def test_a_clickers_keys_scroll_the_page_and_move_no_control(bare, show, name, moved):
    panel, shown = show(name)
    before = panel.values
    control(shown, moved).focus()
    bare.press("PageDown")
    assert panel.values == before and bare.page.evaluate("scrollY") > 300
    bare.press("PageUp")
    assert panel.values == before and bare.page.evaluate("scrollY") == 0


def test_a_finger_moves_a_slider_sideways_and_scrolls_past_it(bare, show):
    panel, shown = show("tally")
    x, y = middle(control(shown, "tn"))
    pull(bare.page, (x, y), (x + 60, y), touch=True)
    bare.page.touchscreen.tap(*middle(control(shown, "tp")))
    shown.get_by_text("TP went from").wait_for()
    assert panel.values["tn"] > 60 and 45 < panel.values["tp"] < 55
    x, y = middle(control(shown, "fp"))
    pull(bare.page, (x, y), (x + 3, y - 80), touch=True)
    bare.page.wait_for_function("scrollY > 0")
    bare.settle()
    assert (panel.values["fp"], control(shown, "fp").input_value()) == (20, "20")


def test_a_click_chooses_a_class_and_starts_its_corrections_again(bare, show):
    panel, shown = show("many")
    control(shown, "corrected").press("End")
    shown.get_by_role("rowheader", name="3", exact=True).click()
    bare.settle()
    assert control(shown, "corrected").input_value() == "0"
    assert panel.values == {"class": 3, "corrected": 0}


def test_the_change_line_covers_a_whole_drag(bare, show):
    _, shown = show("tally")
    box = control(shown, "tp").bounding_box()
    pull(bare.page, *((box["x"] + share * box["width"], box["y"] + 10) for share in (0.3, 1.05)))
    shown.get_by_text("TP went from 30 to 100").wait_for()


def test_a_preset_of_every_control_is_compared_with_the_start(bare, show):
    _, shown = show("bend")
    type_into(bare, shown, "stretch", "3")
    shown.get_by_role("button", name="Too high").click()
    bare.settle()
    assert change_line(shown).startswith("Too high, compared with the start: the Brier score rose")
    assert change_line(shown).endswith("the slope did not change.")


@pytest.mark.parametrize(
    ("name", "moved", "typed", "reads", "value", "notice"),
    [
        ("screen", "sensitivity", "90%", "0.90", 0.9, ""),
        ("screen", "specificity", "0,999", "0.999", 0.999, ""),
        ("screen", "specificity", "90", "0.95", 0.95, "takes a number from 0.00 to 1.00"),
        ("screen", "prevalence", "0.5", "0.5%", 0.005, ""),
        ("screen", "prevalence", "3%", "2%", 0.02, "no step at 3%. The nearest, 2%, is shown"),
        ("cut", "threshold", "20 %", "0.20", 0.2, ""),
        ("bend", "stretch", "3", "× 3", 3, ""),
        ("bend", "push", "-1.5", "−1.5", -1.5, ""),
        ("bend", "stretch", "30", "× 1", 1, "goes from × 0.25 to × 3"),
        ("many", "corrected", "45%", "45", 45, ""),
        ("tally", "tn", "138", "138", 138, ""),
        ("tally", "tp", "1,000", "1,000", 1000, ""),
        ("tally", "tp", "2.9", "30", 30, "“2.9” was not used. TP takes a whole number"),
        ("tally", "tp", "1/3", "30", 30, "was not used"),
        ("matrix", "a → a", "50", "50", 50, ""),
        ("matrix", "a → a", "-1", "5", 5, "was not used"),
        ("people", "P2", "yes", "Yes", "Yes", ""),
        ("people", "P2", "7", "No", "No", "P2 is one of Yes, No."),
        ("dealt", "fold", "9", "1", 1, "from 1 to 5"),
        ("odd", "k", "6.0", "7", 7, "no step at 6.0"),
    ],
)
def test_a_typed_value_is_used_or_a_notice_says_why_not(
    bare, show, name, moved, typed, reads, value, notice
):
    panel, shown = show(name)
    box = type_into(bare, shown, moved, typed)
    assert (panel.values[moved], box.input_value()) == (pytest.approx(value), reads)
    said = shown.locator(".cl-notice").inner_text()
    assert notice in said and bool(said) == bool(notice)


def test_a_box_in_the_view_stays_in_use_behind_a_refusal(bare):
    def scene(values):
        if values["n"] == 13:
            raise cl.Refusal("Not 13.")
        return Scene(values["n"], Markup('<table><tr><td data-slot="n"></td></tr></table>'))

    panel = Panel("A box", {"n": count_box("n", 1)}, scene, rows=[[]])
    [shown] = bare.show(panel)
    assert type_into(bare, shown, "n", "13").is_visible()
    assert shown.get_by_text("Not 13.").is_visible()
    bare.press("ArrowUp")
    assert panel.result == 14


def test_each_switch_names_its_own_cluster(bare, show):
    panel, shown = show("named")
    for choice in ("S5’s cluster: b", "S1’s cluster: c", "S3’s cluster: b"):
        shown.get_by_role("button", name=choice).click()
        bare.settle()
    assert panel.values == {"a": "a", "b": "c", "c": "b"}
    assert shown.locator("[aria-pressed=true]").all_inner_texts() == ["a", "c", "b"]
    assert "Cluster a holds S5" in shown.get_by_role("img").get_attribute("aria-label")


def test_a_hostile_label_stays_text(bare, show):
    panel, shown = show("nasty")
    pull(bare.page, token("<b>A</b>")(shown), nth("td.fn")(shown))
    bare.settle()
    assert change_line(shown).startswith("<b>A</b> moved from TP to FN")
    control(shown, "__proto__").focus()
    bare.press("ArrowLeft")
    assert panel.result.counts == (1, 1, 1, 1)
    assert shown.locator("img, script, .token b").count() == 0
    assert bare.page.evaluate("window.hit") is None
