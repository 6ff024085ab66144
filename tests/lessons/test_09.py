import math

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.tools.notebook_files import lessons, read_lesson
from tests.lessons.running import run_cells

NAIVE_T, B_CELL = "CD4+/CD45RA+/CD25- Naive T", "CD19+ B"


def is_t_cell(label):
    return label.startswith(("CD4+", "CD8+"))


def scores(panel, **values):
    panel.set(values)
    shown = panel.result
    return (
        (shown.actual == shown.predicted).mean(),
        cl.rand_index(shown.actual, shown.clusters),
        cl.adjusted_rand_index(shown.actual, shown.clusters),
    )


def test_the_figures_in_the_prose(lesson):
    page = lesson("09")
    names, (cell_map, choices) = page.names, page.panels
    blood, final, interval, macro = (
        names[n] for n in ("study", "final", "accuracy", "macro_recall")
    )
    X, y, sizes = names["X"], names["y"], blood.y.value_counts()
    assert blood.X.equals(cl.datasets.pbmc().X) and names["cleaned"].X.equals(blood.X)
    assert cell_map.values["gene"] != "CD3D"
    cell_map.set({"gene": "CD79A"})
    assert cell_map.result[B_CELL] > 2 * cell_map.result.drop(B_CELL).max()
    called_b = names["validation"].predicted[y == NAIVE_T] == B_CELL
    assert called_b.equals(X.CD79A[y == NAIVE_T] > 0)
    cell_map.set({"gene": "CD3D"})
    cd3d = cell_map.result.nlargest(5)
    assert set(cd3d.index) == set(filter(is_t_cell, sizes.index))

    start, whole = scores(choices), scores(choices, components="no PCA")
    largest = choices.result.clusters.value_counts().max()
    shapes = scores(choices, distance="correlation")
    choices.reset()
    many = scores(choices, clusters=30)
    found = 0
    for k in range(1, choices.controls["k"].max + 1):
        choices.set({"k": k})
        found += (choices.result.predicted[names["y"] == NAIVE_T] == NAIVE_T).sum()
    assert found == 0
    menus = [len(choices.controls[name].options) for name in ("scaling", "distance", "components")]

    page.claims(
        f"each of {len(blood.X)} blood cells",
        f"from {sizes.max()} cells down to {sizes.min()}",
        f"{np.mean(blood.X.to_numpy() == 0):.0%} of the values are zero",
        f"draw {blood.X.shape[1]} axes",
        f"from {cd3d.min():.3f} to {cd3d.max():.3f}",
        f"Accuracy falls from {start[0]:.3f} to {whole[0]:.3f}, "
        f"and the adjusted Rand index from {start[2]:.3f} to {whole[2]:.3f}",
        f"takes {largest} of the {len(names['y'])} cells",
        f"recover to {shapes[0]:.3f} and {shapes[2]:.3f}",
        f"going from {start[1]:.3f} to {many[1]:.3f}",
        f"falls from {start[2]:.3f} to {many[2]:.3f}",
        f"even one of the {(names['y'] == NAIVE_T).sum()} naive T cells",
        f"With K = 5, the model calls {called_b.sum()} of them B cells",
        f"offers {math.prod(menus) * choices.controls['k'].max:,} classifiers",
        f"for {final.right} of {final.total} held-out cells. Accuracy was {final.accuracy:.3f} "
        f"(95% {interval.method} interval {interval.low:.3f} to {interval.high:.3f})",
        f"a baseline of {final.baseline:.3f}. Macro recall was {macro.estimate:.3f} "
        f"(95% {macro.method} interval {macro.low:.3f} to {macro.high:.3f})",
        "had only {}, {} and {} test cells".format(*sorted(final.sizes)),
        given="50 14049 2017 1% 30 000",
    )


def test_what_the_prose_says_of_the_mistakes(lesson):
    names = lesson("09").names
    validation = names["validation"]
    assert (round(validation.mean * 5), round(validation.baseline * 3)) == (4, 1)
    for pair in names["mistakes"].nlargest(5).index:
        assert all(map(is_t_cell, pair)) or set(pair) == {"Dendritic", "CD14+ Monocyte"}
    missed = [label for label, recall in names["final"].per_class("recall").items() if recall < 0.5]
    assert missed and all(map(is_t_cell, missed))


def assert_the_panel_repeats_the_code(names, panel):
    assert panel.result.predicted.tolist() == names["validation"].predicted.tolist()
    assert cl.rand_index(panel.result.clusters, names["clusters"]) == 1


def test_the_panel_opens_on_the_analysis_in_the_code(lesson):
    page = lesson("09")
    assert_the_panel_repeats_the_code(page.names, page.panels[1])


def made_up(samples, genes, types=("tumour", "normal"), effect=1.0):
    random = np.random.RandomState(0)
    codes, names = np.arange(samples) % len(types), [f"S{n}" for n in range(samples)]
    values = random.normal(8, effect, (len(types), genes))[codes]
    values += random.normal(0, random.uniform(0.5, 1.5, genes), values.shape)
    labels = pd.DataFrame({"diagnosis": np.array(types)[codes]}, pd.Index(names, name="sample"))
    return pd.DataFrame(values.round(3), names).add_prefix("gene "), labels


@pytest.fixture
def run_on(tmp_path, monkeypatch):
    """Runs the lesson with the two file names changed, and the patients' column if there is one."""
    monkeypatch.chdir(tmp_path)
    [path] = [path for path in lessons() if path.name.startswith("09")]

    def run(matrix, labels):
        matrix.T.to_csv("expression.csv", na_rep="NA")
        labels[::-1].to_csv("labels.csv")
        names, panels = run_cells(
            cell.source.replace("cl.datasets.PBMC_GENES", "'expression.csv'")
            .replace("cl.datasets.PBMC_TYPES", "'labels.csv'")
            .replace("group=None", "group='patient'" if "patient" in labels else "group=None")
            for cell in read_lesson(path).cells
            if cell.cell_type == "code"
        )
        assert panels[0].result is not None
        assert_the_panel_repeats_the_code(names, panels[1])
        return names

    return run


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
@pytest.mark.parametrize(
    ("samples", "genes", "types"),
    [(12, 300, ("tumour", "normal")), (30, 12, (True, False)), (150, 40, tuple(range(15)))],
)
def test_another_matrix_needs_two_names_changed(run_on, samples, genes, types):
    names = run_on(*made_up(samples, genes, types, effect=3))
    assert names["final"].labels == sorted(types)
    assert names["final"].accuracy > 0.9


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
def test_missing_values_cost_no_sample(run_on):
    matrix, labels = made_up(83, 1_100, tuple("abcd"), effect=0.15)
    matrix = matrix.mask(np.random.RandomState(1).random(matrix.shape) < 0.001)
    matrix.iloc[1:, 5] = np.nan
    names = run_on(matrix, labels)
    assert len(names["cleaned"].X) == 83
    assert 0.3 < names["validation"].pooled < 1


def test_fractional_counts_of_different_depths_are_normalised(run_on):
    matrix, labels = made_up(40, 200, effect=0.5)
    names = run_on((2**matrix).mul(np.geomspace(0.05, 20, 40), axis="index"), labels)
    assert "put on a log scale" in repr(names["cleaned"]) and names["validation"].pooled > 0.9


@pytest.mark.parametrize(("patients", "cells"), [(20, 8), (5, 6)])
def test_recognising_patients_earns_nothing(run_on, patients, cells):
    matrix, labels = made_up(patients * cells, 100, tuple(range(patients)))
    patient = labels.diagnosis
    labels = labels.assign(diagnosis=patient % 2, patient=patient)
    names = run_on(matrix, labels)
    assert set(patient[names["X"].index]).isdisjoint(patient[names["test"].X.index])
    assert (names["validation"].fold.groupby(patient).nunique() == 1).all()
    assert names["validation"].pooled < 0.7
    assert names["accuracy"].groups == names["test"].groups.nunique()
    assert run_on(matrix, labels[["diagnosis"]])["validation"].pooled > 0.9


def test_the_test_set_shapes_nothing(run_on):
    matrix, labels = made_up(60, 30, tuple("abc"))
    matrix = matrix.mask(np.eye(60, 30, dtype=bool))
    first = run_on(matrix, labels)
    matrix.loc[first["test"].X.index] = matrix.loc[first["test"].X.index].to_numpy()[:, ::-1]
    second = run_on(matrix, labels)
    assert second["final"].accuracy < first["final"].accuracy
    assert second["points"].equals(first["points"])
    assert second["validation"].predicted.equals(first["validation"].predicted)
    assert np.array_equal(*(run["prepare"].transform(first["X"]) for run in (first, second)))
