import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import course_lib as cl
from course_lib.models.by_hand import SCALINGS
from course_lib.models.scaling import fit_scale, leave_one_out_scales


def awkward_table(rows):
    """Plain features, a constant, a gene that one cell has, an outlier, a large offset, ties."""
    random = np.random.RandomState(rows)
    table = random.normal(size=(rows, 7))
    table[:, 2], table[:, 3], table[:, 6] = 0.1, 0, random.randint(2, size=rows)
    table[1, 3], table[0, 4] = 2.7, 1e12
    table[:, 5] += 1e6
    return table


def test_the_lectures_scaled_table():
    body = cl.datasets.six_people()[["height", "weight"]].to_numpy()
    scaled = fit_scale(body[:4], "minmax").apply(body[:5]).round(4)
    assert scaled.tolist() == [[0.625, 0.875], [0, 0], [0.25, 0.375], [1, 1], [0.4583, 0.6667]]


@pytest.mark.parametrize(
    ("scaling", "theirs"), [("minmax", MinMaxScaler()), ("zscore", StandardScaler())]
)
def test_new_samples_are_scaled_as_in_scikit_learn(scaling, theirs):
    training, new = awkward_table(20), awkward_table(5) + 1
    expected = theirs.fit(training).transform(new)
    assert fit_scale(training, scaling).apply(new) == pytest.approx(expected)


def test_no_scaling_changes_nothing():
    table = awkward_table(5)
    assert np.array_equal(fit_scale(table, None).apply(table), table)


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("rows", [2, 3, 4, 9, 40])
def test_leaving_one_out_gives_what_refitting_gives(rows, scaling):
    table = awkward_table(rows)
    scales = leave_one_out_scales(table, scaling)
    for held_out in range(rows):
        refitted = fit_scale(np.delete(table, held_out, axis=0), scaling)
        assert scales.offset[held_out] == pytest.approx(refitted.offset)
        assert scales.spread[held_out] == pytest.approx(refitted.spread)
