import re

import pytest
from sklearn import metrics
from sklearn.preprocessing import minmax_scale

import course_lib as cl
from course_lib.metrics.rounding import decimals as shown
from course_lib.tools.notebook_files import LECTURE, NOTEBOOKS, read_lesson
from course_lib.tools.present.deck import slide_type

CELLS = read_lesson(NOTEBOOKS / LECTURE).cells


def cells_of(kind):
    return [cell for cell in CELLS if slide_type(cell) == kind]


def test_the_notes_give_each_slide_its_minute_in_both_lectures():
    long, short = [], []
    for slide, notes in zip(cells_of("slide"), cells_of("notes"), strict=True):
        found = re.match(r"\*\*Minute (\d+)\*\* \((?:short lecture: (\d+))?", notes.source)
        assert (found[2] is None) == ("long-only" in slide.metadata.get("tags", []))
        long.append(int(found[1]))
        short += [int(found[2])] if found[2] else []
    assert long == sorted(set(long)) and 80 < long[-1] < 90
    assert short == sorted(set(short)) and 40 < short[-1] < 45


def test_a_demonstration_goes_question_panel_answer():
    for place, cell in enumerate(CELLS):
        if "cl.explore." in cell.source:
            choices, _, _, _, answer, notes = CELLS[place - 3 : place + 3]
            assert "vote" in choices.metadata.tags and "**Move:**" in notes.source
            assert slide_type(answer) == "fragment"
            assert f"**{answer.source[4]}.**" in choices.source


def test_the_figures_on_the_slides_and_in_the_notes(lesson):
    page = lesson("lecture")
    binary, f1, threshold, screening, matrix, averages, folds, loocv, pairs, rand = page.panels

    def after(panel, move):
        panel.reset()
        panel.buttons[move].click() if isinstance(move, str) else panel.set(move)
        return panel.result

    six, found, always = (
        after(binary, {}),
        after(binary, {"P3": "Yes"}),
        after(binary, "Always Yes"),
    )
    assert six.counts == (2, 2, 1, 1) and found.specificity == six.specificity
    assert (six.accuracy, six.recall, six.specificity, six.balanced_accuracy) == (0.5,) * 4
    half, low = after(threshold, {}), after(threshold, {"threshold": 0.2})
    town = cl.Confusion(0, 100, 0, 9_900)
    test = after(screening, {})
    sensitive = after(screening, {"sensitivity": 0.99})
    specific = after(screening, {"specificity": 0.99})
    a, b = cl.Confusion(100, 0, 5_000, 4_900), cl.Confusion(50, 50, 0, 9_900)
    study = page.names["study"]
    assert after(matrix, {}).one_vs_rest("fibroadenoma").tn == 74 + 1 + 0 + 3
    start, mended = after(averages, {}), after(averages, {"accuracy 6": 1.0})
    wrong = after(averages, "All wrong")
    classes = cl.datasets.six_classes()
    assert after(folds, {"folds": 2, "deal": "in order"}).mean == 0
    scaled = minmax_scale(page.names["X"])
    apart = metrics.pairwise_distances(scaled, metric="chebyshev")
    search = cl.choose_k(scaled, page.names["y"], [1, 3], "supremum")
    assert "".join(search.predicted(1)) == "MMFM" and "".join(search.predicted(3)) == "MMMM"
    assert search.accuracy.tolist() == [0.5, 0.75]
    after(loocv, {"k": 3})
    assert "0.750" in loocv.html
    cells = page.names["cells"]
    assert after(pairs, "All pairs").counts == (2, 2, 2, 4)
    after(rand, "One each")
    assert metrics.rand_score(cells.actual, range(5)) == pytest.approx(0.6) and "0.600" in rand.html
    assert metrics.adjusted_rand_score(cells.actual, range(5)) == 0

    page.prose = re.sub(r"Minute \d+( \(short lecture: \d+\))?", "", page.prose)
    page.claims(
        rf"\frac{{2}}{{3}} = {shown(six.precision)}",
        f"= {shown(six.f1)}",
        f"Recall rises from {shown(six.recall)} to {shown(found.recall)}",
        f"its accuracy of {shown(always.accuracy)} beats ours",
        f"F1 is {shown(after(f1, 'Flag everyone'))}",
        f"this useless model {shown((1 + 0.01) / 2)}",
        f"A model misses {half.fn} cancers",
        f"from {half.fn} to {low.fn}, and the false alarms rise from {half.fp} to {low.fp}",
        f"Accuracy falls, from {shown(half.accuracy)} to {shown(low.accuracy)}",
        f"Its accuracy is {town.accuracy} and its recall is {town.recall:g}",
        f"raises precision from {shown(test.precision)} to {shown(specific.precision)}",
        f"raises it only to {shown(sensitive.precision)}",
        f"only {test.fn} misses to correct, but {test.fp} false alarms",
        f"| {a.tp} of 100 | {a.fp:,} | {a.recall:g} | {a.accuracy} |",
        f"| {b.tp} of 100 | {b.fp} | {b.recall} | {b.accuracy} |",
        f"sends {a.tp + a.fp:,} of {a.total:,} people",
        f"worse than {a.fp // b.fn} false alarms",
        f"an accuracy of {shown((study == 'carcinoma').mean())}",
        " | ".join(map(str, classes.accuracy)),
        " | ".join(map(str, classes.cells)),
        f"of the {classes.cells.sum()} cells",
        f"Macro goes from {shown(start['macro'])} to {shown(mended['macro'])}",
        f"only from {shown(start['weighted'])} to {shown(mended['weighted'])}",
        f"or {shown(start['pooled'])} (pooled)",
        f"Pooled still says {shown(wrong['pooled'])}",
        *(" ".join(f"| {each:g}" if each else "|" for each in row.round(3)) for row in apart),
        f"B. {search.accuracy[3]}, so we choose K = {search.best_k}",
        f"(2 + 4) / 10 = {metrics.rand_score(cells.actual, cells.predicted)}",
        f"first clustering is {shown(metrics.adjusted_rand_score(cells.actual, cells.predicted))}",
        f"raise the folds to {len(page.names['few'])}",
        given="99 0.01 0.1 0.02 0.2 0.95 9,900 2022 2024 4.5 4.6 5.7 5.8 8.5",
    )
