"""A panel on who is missed: one model and one threshold, group by group."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from course_lib.explore.groups import view
from course_lib.explore.kit.columns import by_name
from course_lib.explore.kit.controls import slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import short
from course_lib.metrics.calibration import probability_curve
from course_lib.metrics.groups import by_group
from course_lib.metrics.labels import Labels, column, line_up

SHOWN = ("accuracy", "recall", "specificity")
MOST_CROWDS = 8


def subgroups(
    actual: Labels,
    probabilities: Iterable[float],
    groups: Labels | Mapping[str, Labels],
    positive: Any = None,
) -> Panel:
    """`groups` is a column, or a dict or DataFrame of several. `result` is `by_group`'s table."""
    labels = column(actual, "actual")
    risks = line_up(labels, column(probabilities, "probabilities"), ("actual", "probabilities"))
    classes = probability_curve(labels, risks, positive).classes
    # As True and False, since a class that no sample has cannot be named as a prediction.
    is_positive, numbers = labels == (1 if positive is None else positive), pd.to_numeric(risks)
    groupings = by_name(groups, "group")
    first = next(iter(groupings))

    def counted(grouping: str, threshold: float) -> pd.DataFrame:
        table = by_group(is_positive, numbers >= threshold, groupings[grouping])
        table.attrs["classes"] = classes
        return table.rename_axis(grouping)

    for grouping in groupings:  # a faulty column is refused at once
        counted(grouping, 0.5)

    def show(values: Values) -> Scene:
        table = counted(values.get("group_by", first), round(values["threshold"], 2))
        if len(table) > MOST_CROWDS:
            return Scene(table, view.worked(table, SHOWN))
        recalls = {f"recall for {short(name)}": value for name, value in table.recall.items()}
        return Scene(table, view.found_and_missed(table) + view.worked(table, SHOWN), recalls)

    controls = (
        {"group_by": switch("Group by", list(groupings), first)} if len(groupings) > 1 else {}
    )
    controls["threshold"] = slider("Threshold", 0.5, 0.05, 0.95, 0.05)
    return Panel("Who is missed?", controls, show)
