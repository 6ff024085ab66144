"""A confusion matrix made of number boxes, coloured by the class that is chosen."""

from itertools import product
from typing import Any

import ipywidgets as widgets
import numpy as np
from markupsafe import Markup

from course_lib.explore.controls import Control
from course_lib.metrics.multiclass import MulticlassConfusion
from course_lib.views.templating import short

MOST_EDITED = 6  # classes; their 36 boxes take a moment to build
MOST_IN_A_CELL = 10**9


class CountGrid:
    """`controls` are named "A → B": the samples of class A that were predicted to be B."""

    def __init__(self, start: MulticlassConfusion, chooser: Control) -> None:
        self._labels = labels = start.labels
        # Shared, because each layout and style would otherwise be a widget to build.
        shared = {
            "layout": widgets.Layout(),
            "style": widgets.widget_description.DescriptionStyle(),
        }
        self.controls = {
            f"{row} → {column}": widgets.BoundedIntText(
                int(count),
                max=MOST_IN_A_CELL,
                description=f"{short(row)} predicted as {short(column)}",
                **shared,
            ).add_class("cl-count")
            for (row, column), count in zip(product(labels, labels), start.counts.flat, strict=True)
        }
        self._boxes = np.reshape(np.array([*self.controls.values()]), start.counts.shape)
        letters = 36 // len(labels) + 1
        cells = [_heading("Actual ↓<br>Predicted →", "note")]
        cells += [_heading(Markup.escape(short(label, letters)), "centre") for label in labels]
        for label, boxes in zip(labels, self._boxes, strict=True):
            cells += [_heading(Markup.escape(short(label, 14)), "side"), *boxes]
        columns = f"auto repeat({len(labels)}, minmax(min-content, 1fr))"
        self.widget = widgets.GridBox(cells, layout={"grid_template_columns": columns})
        self.widget.add_class("cl-grid")
        chooser.observe(lambda change: self._colour(change.new), "value")
        self._colour(chooser.value)

    @property
    def counts(self) -> np.ndarray:
        return np.array([[box.value for box in row] for row in self._boxes])

    def values_for(self, counts: np.ndarray) -> dict[str, int]:
        return dict(zip(self.controls, counts.ravel().tolist(), strict=True))

    def _colour(self, chosen: Any) -> None:
        place = self._labels.index(chosen)
        for (row, column), box in np.ndenumerate(self._boxes):
            cell = (("tp", "fn"), ("fp", "tn"))[row != place][column != place]
            for other in {"tp", "fn", "fp", "tn"} - {cell}:
                box.remove_class(other)
            box.add_class(cell)


def _heading(html: str, kind: str) -> widgets.HTML:
    return widgets.HTML(f'<div class="{kind}">{html}</div>')
