"""A panel on whether acting on a model helps: the decision curve."""

from collections.abc import Iterable, Mapping
from typing import Any

from course_lib.explore.kit.columns import by_name
from course_lib.explore.kit.controls import Control, slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.net_benefit.charts import DecisionChart
from course_lib.explore.net_benefit.view import at_threshold
from course_lib.metrics.labels import Labels
from course_lib.metrics.net_benefit import net_benefit


def decision_curve(
    actual: Labels, probabilities: Iterable[float] | Mapping[str, Any], positive: Any = None
) -> Panel:
    """Compare acting on a model with treating everyone and treating no one, at each threshold t.

    net benefit = (TP − FP × t / (1 − t)) / all samples

    The controls are "threshold" and, for several models, "model". `result` is the net benefit of
    the `model`, of `all` and of `none`.

    actual: each sample's true label.
    probabilities: each sample's probability of being positive, or a dict or DataFrame of several
        models' probabilities.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> panel = decision_curve([1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1])
    >>> panel.set({"threshold": 0.5})
    >>> panel.result.to_dict()
    {'model': 0.5, 'all': 0.0, 'none': 0.0}
    """
    models = by_name(probabilities, "model")
    tables = {name: net_benefit(actual, each, positive) for name, each in models.items()}
    first = next(iter(tables))
    chart = DecisionChart(tables[first])

    def show(values: Values) -> Scene:
        model, cut = values.get("model", first), round(values["threshold"], 9)
        table = tables[model]
        is_step = cut in table.index
        row = (table if is_step else net_benefit(actual, models[model], positive, [cut])).loc[cut]
        figures = {"the model’s benefit": row["model"], "treating all’s benefit": row["all"]}
        return Scene(row, at_threshold(chart.html(table, row), row), figures)

    controls: dict[str, Control] = {}
    if len(tables) > 1:
        controls["model"] = switch("Model", list(tables), first)
    controls["threshold"] = slider("Threshold", 0.35, 0.01, 0.99, 0.01)
    return Panel("Does acting on the model help?", controls, show, hint="Drag the line.")
