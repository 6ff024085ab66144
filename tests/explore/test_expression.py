import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.explore.expression import panels as expression
from course_lib.models.expression_pipeline import MOST_IN_TREE
from tests.explore.driving import drive

both = pytest.mark.parametrize("name", ["cell_map", "project"])


def made_up(n, types=3):
    random, y = np.random.RandomState(0), pd.Series(np.arange(n) % types)
    return pd.DataFrame(random.normal(0, 9, (types, 6))[y] + random.normal(size=(n, 6))), y


@both
def test_a_panel_says_what_it_leaves_out_or_refuses(name, monkeypatch):
    panel = getattr(cl.explore, name)
    monkeypatch.setattr(expression, "MOST_SAMPLES", 30)
    assert "A random 30 of the 40 rows" in repr(panel(*made_up(40)))
    with pytest.raises(cl.Refusal, match="10 or more cells"):
        panel(*made_up(9))
    with pytest.raises(cl.Refusal, match="two types or more"):
        panel(*made_up(12, types=1))
    X, y = made_up(12)
    with pytest.raises(cl.Refusal, match="'high'"):
        panel(X.mask(X > 0).assign(level="high"), y)


@both
@pytest.mark.filterwarnings("error", "default::ResourceWarning")
def test_a_panel_takes_missing_values(name):
    X, y = made_up(30)
    X.loc[y == 0, 0] = X.loc[4, 3] = X[5] = np.nan
    panel = getattr(cl.explore, name)(X, y)
    assert "fills a missing value" in repr(panel)
    drive(panel, mixes=3)


def test_groups_are_paired_by_name_and_kept_whole():
    X, patient = (each.add_prefix("cell ", axis=0) for each in made_up(60, types=12))
    by_row = cl.explore.project(X, patient)
    by_patient = cl.explore.project(X, patient, groups=patient[::-1])
    assert by_row.result.predicted.equals(by_row.result.actual.rename("predicted"))
    assert not (by_patient.result.predicted == patient).any()
    with pytest.raises(cl.Refusal, match="one group"):
        cl.explore.project(X, patient, groups=["donor"] * 60)


def test_a_study_too_large_for_one_tree_is_still_used_whole():
    X, y = made_up(MOST_IN_TREE + 100)
    result = cl.explore.project(X, y).result
    assert result.predicted.tolist() == y.tolist()
    assert cl.rand_index(y, result.clusters) == 1
