"""The net benefit of a model beside that of treating everyone, and of treating no one."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.net_benefit import STRATEGIES, benefit
from course_lib.metrics.ties import are_rounded_from

MOST_ROWS = 9


def fits(table: pd.DataFrame) -> bool:
    """Whether this is a table from `net_benefit`, or some rows of one, perhaps rounded."""
    known = table.attrs.get("treated", {})
    if not (set(STRATEGIES) <= set(table.columns) and all(cut in known for cut in table.index)):
        return False
    exact = [list(_benefits(table, cut).values()) for cut in table.index]
    return are_rounded_from(table[list(STRATEGIES)], exact)


def _benefits(table: pd.DataFrame, cut: float) -> dict[str, float]:
    sizes = table.attrs["sizes"]
    treated = {"model": table.attrs["treated"][cut], "all": sizes, "none": (0, 0)}
    return {name: benefit(tp, fp, sum(sizes), cut) for name, (tp, fp) in treated.items()}


def worked(table: pd.DataFrame) -> Markup:
    """The arithmetic at each threshold, or at a few that are evenly spread."""
    places = np.linspace(-1, len(table), MOST_ROWS + 2)[1:-1].round().astype(int)
    shown = table if len(table) <= MOST_ROWS else table.iloc[places]
    rows = [(cut, *table.attrs["treated"][cut], _benefits(table, cut)) for cut in shown.index]
    return macros("explore/net_benefit/view.html").worked(rows, len(table), table.attrs)


def at_threshold(picture: Markup, row: pd.Series) -> Markup:
    """The decision curve beside the arithmetic of each strategy, in one row of the table."""
    treated = {"model": row.attrs["treated"][row.name], "all": row.attrs["sizes"], "none": (0, 0)}
    return macros("explore/net_benefit/view.html").at_threshold(
        picture, row.name, row.to_dict(), treated
    )
