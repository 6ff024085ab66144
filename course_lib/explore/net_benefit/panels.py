"""A panel on whether acting on a model helps: the decision curve."""

from collections.abc import Iterable, Mapping
from typing import Any

from course_lib.explore.kit.columns import by_name
from course_lib.explore.kit.controls import slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.net_benefit.charts import DecisionChart
from course_lib.explore.net_benefit.view import at_threshold
from course_lib.metrics.labels import Labels
from course_lib.metrics.net_benefit import net_benefit


def decision_curve(
    actual: Labels, probabilities: Iterable[float] | Mapping[str, Any], positive: Any = None
) -> Panel:
    """Slide the threshold. `probabilities` may be a dict or a DataFrame of several models'.

    `result` is the net benefit of the `model`, of `all` and of `none` at that threshold.
    """
    models = by_name(probabilities, "model")
    tables = {name: net_benefit(actual, each, positive) for name, each in models.items()}
    first = next(iter(tables))
    chart = DecisionChart(tables[first])

    def show(values: Values) -> Scene:
        table = tables[values.get("model", first)]
        row = table.loc[round(values["threshold"], 2)]
        figures = {"the model’s benefit": row["model"], "treating all’s benefit": row["all"]}
        return Scene(row, at_threshold(chart.html(table, row), row), figures)

    controls = {"model": switch("Model", list(tables), first)} if len(tables) > 1 else {}
    controls["threshold"] = slider("Threshold", 0.35, 0.01, 0.99, 0.01)
    return Panel("Does acting on the model help?", controls, show, hint="Drag the line.")
