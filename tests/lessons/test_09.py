import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import course_lib as cl
from course_lib.explore.expression import MOST_CELLS
from course_lib.explore.expression_pipeline import GENES_KEPT, Pipeline
from course_lib.models.features import samples
from course_lib.notebook_files import lessons, read_lesson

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
    blood, final, interval = names["blood"], names["final"], names["interval"]
    sizes = blood.y.value_counts()
    cell_map.set({"gene": "CD79A"})
    cd79a = cell_map.result
    assert cd79a.idxmax() == B_CELL
    cell_map.set({"gene": "CD3D"})
    cd3d = cell_map.result.nlargest(5)
    assert set(cd3d.index) == set(filter(is_t_cell, sizes.index))

    start, many = scores(choices), scores(choices, clusters=30)
    found = 0
    for k in range(1, choices.controls["k"].max + 1):
        choices.set({"k": k})
        found += (choices.result.predicted[names["y"] == NAIVE_T] == NAIVE_T).sum()
    assert found == 0
    choices.reset()
    whole = scores(choices, components="no PCA")
    largest = choices.result.clusters.value_counts().max()
    shapes = scores(choices, distance="correlation")
    menus = [len(choices.controls[name].options) for name in ("scaling", "distance", "components")]
    earlier = cl.multiclass_confusion(blood.y, cl.choose_k(blood.X, blood.y, ks=[5]).predicted(5))

    page.claims(
        f"each of {len(blood.X)} blood cells",
        f"from {sizes.max()} cells down to {sizes.min()}",
        f"{np.mean(blood.X.to_numpy() == 0):.0%} of the values are zero",
        f"draw {blood.X.shape[1]} axes",
        f"with a mean of {cd79a[B_CELL]:.3f}",
        f"from {cd3d.min():.3f} to {cd3d.max():.3f}",
        f"accuracy from {start[0]:.3f} to {whole[0]:.3f}, "
        f"and the adjusted Rand index from {start[2]:.3f} to {whole[2]:.3f}",
        f"swallows {largest} of the {len(names['y'])} cells",
        f"recover to {shapes[0]:.3f} and {shapes[2]:.3f}",
        f"going from {start[1]:.3f} to {many[1]:.3f}",
        f"falls from {start[2]:.3f} to {many[2]:.3f}",
        f"even one of the {(names['y'] == NAIVE_T).sum()} naive T cells",
        f"offers {math.prod(menus) * choices.controls['k'].max:,} classifiers",
        f"for {final.counts.trace()} of {final.total} held-out cells: accuracy "
        f"{final.accuracy:.3f}, 95% interval {interval.low:.2f} to {interval.high:.2f}",
        f"a baseline of {final.baseline:.3f}. Macro recall was {final.macro('recall'):.3f}",
        f"scored {earlier.accuracy:.3f} under leave-one-out, "
        f"with macro recall {earlier.macro('recall'):.3f}",
        f"Rand {cl.rand_index(blood.y, blood.louvain):.3f}, "
        f"adjusted {cl.adjusted_rand_index(blood.y, blood.louvain):.3f}",
        f"a random {MOST_CELLS:,} rows, and the {GENES_KEPT:,} most variable genes",
        given="50 14049 2017 1% 30 20 20,000",
    )


def test_what_the_prose_says_of_the_mistakes(lesson):
    names = lesson("09").names
    validation = names["validation"]
    assert (round(validation.mean * 5), round(validation.baseline * 3)) == (4, 1)
    for pair in names["mistakes"].nlargest(5).index:
        assert all(map(is_t_cell, pair)) or set(pair) == {"Dendritic", "CD14+ Monocyte"}
    missed = [label for label, recall in names["final"].per_class("recall").items() if recall < 0.5]
    assert missed and all(map(is_t_cell, missed))
    assert len(names["clean"](names["spoilt"])) == len(names["cells"]) - 2 == 698


def test_the_panel_opens_on_the_analysis_in_the_code(lesson):
    page = lesson("09")
    shown = page.panels[1].result
    assert shown.predicted.tolist() == page.names["validation"].predicted.tolist()
    assert cl.rand_index(shown.clusters, page.names["clusters"]) == 1


def made_up(cells, genes, types=("a", "b", "c")):
    """Counts in which each type has genes of its own."""
    random = np.random.RandomState(0)
    codes = np.arange(cells) % len(types)
    counts = random.poisson(random.gamma(0.5, 4, (len(types), genes))[codes])
    names = [f"cell {n}" for n in range(cells)]
    expression = pd.DataFrame(counts, names).add_prefix("gene ")
    return expression, pd.Series(np.array(types)[codes], names, name="cell type")


@pytest.mark.parametrize(
    ("scaling", "scaler", "components", "distance", "metric"),
    [
        (None, "passthrough", 5, "manhattan", "manhattan"),
        ("minmax", MinMaxScaler(), 10, "supremum", "chebyshev"),
        ("zscore", StandardScaler(), 20, "euclidean", "euclidean"),
        ("zscore", StandardScaler(), None, "correlation", "correlation"),
    ],
)
def test_the_panel_learns_inside_each_fold(scaling, scaler, components, distance, metric):
    # On noise, any part that a held-out cell took in picking genes, scaling or PCA moves votes.
    X, y = np.random.RandomState(0).lognormal(size=(60, GENES_KEPT + 300)), np.arange(60) % 3
    ours = Pipeline(samples(X, y), most_components=20, most_k=3)
    steps = (
        SelectKBest(lambda genes, _: genes.var(axis=0), k=GENES_KEPT),
        scaler,
        PCA(components, svd_solver="full") if components else "passthrough",
    )
    knn, folds = KNeighborsClassifier(3, metric=metric), PredefinedSplit(ours.fold)
    honest = cross_val_predict(make_pipeline(*steps, knn), X, y, cv=folds)
    leaky = cross_val_predict(knn, make_pipeline(*steps).fit_transform(X, y), y, cv=folds)
    predicted = ours.classify(scaling, components, distance, 3)
    assert predicted.tolist() == honest.tolist() != leaky.tolist()


def run_with(change):
    """The lesson's variables, after `change` has rewritten the code under Collect."""
    [path] = [path for path in lessons() if path.name.startswith("09")]
    names = {}
    for cell in read_lesson(path).cells:
        if cell.cell_type == "code":
            exec(change(cell.source) if "datasets.pbmc" in cell.source else cell.source, names)
    return names


def run_on_files(expression, annotations):
    """Do as the lesson's comments say: save two files, and uncomment the lines that read them."""
    expression.to_csv("expression.csv")
    annotations.to_csv("annotations.csv")
    return run_with(lambda code: "\n".join(re.findall(r"^# (\w+ = .*)", code, re.MULTILINE)))


@pytest.fixture
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("error")
@pytest.mark.usefixtures("in_a_folder")
@pytest.mark.parametrize(
    ("cells", "genes", "types"),
    [(20, 20, (True, False)), (60, 1_200, ("a", "b", "c")), (150, 40, tuple(range(15)))],
)
def test_another_matrix_needs_one_cell_changed(cells, genes, types):
    expression, annotations = made_up(cells, genes, types)
    names = run_on_files(expression, annotations[::-1])
    assert names["final"].labels == sorted(types)
    assert names["final"].accuracy > 0.9


@pytest.mark.usefixtures("in_a_folder")
def test_untidy_tables_are_merged_and_cleaned():
    expression, annotations = made_up(60, 30)
    expression.iloc[0] = 0
    annotations.iloc[1] = None
    annotations["never measured"] = "a"
    names = run_on_files(expression, annotations.drop("cell 2"))
    assert names["cells"].index.tolist() == expression.index[3:].tolist()
    with pytest.raises(AssertionError, match="No names match"):
        run_on_files(expression.T, annotations)


@pytest.mark.usefixtures("in_a_folder")
def test_the_test_set_shapes_nothing():
    expression, annotations = made_up(60, 30)
    first = run_on_files(expression, annotations)
    locked = first["test"].index
    expression.loc[locked] = expression.loc[locked].to_numpy()[:, ::-1]
    second = run_on_files(expression, annotations)
    assert second["final"].accuracy < first["final"].accuracy
    assert second["components"].equals(first["components"])
    assert second["validation"].predicted.equals(first["validation"].predicted)
    fitted = [run["method"][:-1].transform(first["X"]) for run in (first, second)]
    assert np.array_equal(*fitted)


@pytest.mark.parametrize("name", ["cell_map", "project"])
def test_a_panel_says_what_it_leaves_out_or_refuses(name):
    panel = getattr(cl.explore, name)
    assert "A random 2,000 of the 2,100 cells" in repr(panel(*made_up(2_100, 5)))
    with pytest.raises(ValueError, match="10 or more cells"):
        panel(*made_up(9, 5))
    with pytest.raises(ValueError, match="two types or more"):
        panel(*made_up(12, 5, ["a"]))
