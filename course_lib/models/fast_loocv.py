"""The part of `choose_k` that uses numpy: it scores every K from one list of neighbours."""

from typing import Any

import numpy as np

from course_lib.metrics.columns import CodedLabels
from course_lib.metrics.scoring import Metric
from course_lib.models.knn import vote_shares, votes_by_k
from course_lib.models.metric_functions import is_loss
from course_lib.models.tally import baseline_score, judges_scores, scores_to_judge, tally
from course_lib.progress import progress


class Judge:
    """Scores held-out predictions by a metric, which it checks before any neighbour is sought."""

    def __init__(self, classes: CodedLabels, metric: Metric, positive: Any) -> None:
        self.classes, self.metric, self.positive = classes, metric, positive
        self.judges_scores = judges_scores(classes, metric, positive)
        self.lower_is_better = callable(metric) and is_loss(metric, classes)

    def scores(
        self, neighbours: Any, ks: list[int]
    ) -> tuple[dict[int, int], dict[int, float], float]:
        """For each K the number of right predictions and the score; then the score's baseline."""
        codes = self.classes.codes
        voters = codes[np.asarray(neighbours)]
        winners = dict(zip(ks, votes_by_k(voters, ks).T, strict=True))
        right = {k: int(np.sum(winners[k] == codes)) for k in ks}
        if self.metric == "accuracy":
            accuracies = {k: right[k] / len(codes) for k in ks}
            return right, accuracies, int(self.classes.sizes.max()) / len(codes)
        scores = {k: self._score(voters[:, :k], winners[k]) for k in progress(ks, "Scoring each K")}
        return right, scores, baseline_score(self.classes, self.metric, self.positive)

    def _score(self, voters: np.ndarray, winners: np.ndarray) -> float:
        answers = self.classes.decode(winners)
        if self.judges_scores:
            shares = vote_shares(voters, len(self.classes.labels))
            answers = scores_to_judge(shares, self.classes, self.metric, self.positive)
        actual = self.classes.decode(self.classes.codes)
        return tally(actual, answers, self.metric, self.positive).of()
