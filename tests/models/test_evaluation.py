import numpy as np
import pandas as pd
import pytest

from course_lib.metrics.binary import METRICS, Confusion
from course_lib.models import evaluation
from course_lib.models.bootstrap import redraws


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("counts", [(30, 7, 12, 51), (1, 1, 0, 3), (0, 0, 2, 3), (0, 4, 0, 0)])
def test_scoring_every_resample_at_once_agrees_with_scoring_each(counts):
    actual, predicted = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    scores = evaluation.binary(pd.DataFrame({"actual": actual, "predicted": predicted}), 1).scores
    tables = [Confusion(*each) for each in redraws(np.array(counts))]
    for metric in METRICS:
        found = scores[metric.replace("_", " ")].interval.values
        np.testing.assert_allclose(found, [table.score(metric) for table in tables])
