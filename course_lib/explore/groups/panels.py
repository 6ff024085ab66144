"""A panel on who is missed: one model and one threshold, group by group."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from course_lib.explore.groups import view
from course_lib.explore.kit.columns import by_name
from course_lib.explore.kit.controls import Control, slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import short
from course_lib.metrics.calibration import probability_curve
from course_lib.metrics.columns import column, line_up
from course_lib.metrics.groups import by_group
from course_lib.metrics.labels import Labels
from course_lib.metrics.ties import at_least

SHOWN = ("accuracy", "recall", "specificity")
MOST_CROWDS = 8


def subgroups(
    actual: Labels,
    probabilities: Iterable[float],
    groups: Labels | Mapping[str, Labels],
    positive: Any = None,
) -> Panel:
    """See whom one model misses at one threshold, group by group.

    The controls are "threshold" and, for several groupings, "group_by". `result` is the table of
    `cl.by_group`.

    actual: each sample's true label.
    probabilities: each sample's probability of being positive.
    groups: each sample's group, or a dict or DataFrame of several such columns.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> panel = subgroups([1, 1, 1, 1], [0.9, 0.6, 0.6, 0.2], ["men", "men", "women", "women"])
    >>> panel.result.recall.to_dict()
    {'men': 1.0, 'women': 0.5}
    """
    labels = column(actual, "actual")
    risks = line_up(labels, column(probabilities, "probabilities"), ("actual", "probabilities"))
    classes = probability_curve(labels, risks, positive).classes
    # As True and False, since a class that no sample has cannot be named as a prediction.
    is_positive, numbers = labels == (1 if positive is None else positive), pd.to_numeric(risks)
    groupings = by_name(groups, "group")
    first = next(iter(groupings))

    def counted(grouping: str, threshold: float) -> pd.DataFrame:
        table = by_group(is_positive, at_least(numbers, threshold), groupings[grouping])
        table.attrs["classes"] = classes
        return table.rename_axis(grouping)

    for grouping in groupings:  # a faulty column is refused at once
        counted(grouping, 0.5)

    def show(values: Values) -> Scene:
        table = counted(values.get("group_by", first), round(values["threshold"], 9))
        if len(table) > MOST_CROWDS:
            return Scene(table, view.worked(table, SHOWN))
        recalls = {f"recall for {short(name)}": value for name, value in table.recall.items()}
        return Scene(table, view.found_and_missed(table) + view.worked(table, SHOWN), recalls)

    controls: dict[str, Control] = {}
    if len(groupings) > 1:
        controls["group_by"] = switch("Group by", list(groupings), first)
    controls["threshold"] = slider("Threshold", 0.5, 0.05, 0.95, 0.05)
    return Panel("Who is missed?", controls, show)
