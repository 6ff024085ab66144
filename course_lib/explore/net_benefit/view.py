"""The net benefit of a model beside that of treating everyone, and of treating no one."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.net_benefit import STRATEGIES

MOST_ROWS = 9


def fits(table: pd.DataFrame) -> bool:
    """Whether this is a table from `net_benefit`, or some rows of one."""
    known = table.attrs.get("treated", {})
    return set(STRATEGIES) <= set(table.columns) and all(cut in known for cut in table.index)


def worked(table: pd.DataFrame) -> Markup:
    """The arithmetic at each threshold, or at a few that are evenly spread."""
    places = np.linspace(-1, len(table), MOST_ROWS + 2)[1:-1].round().astype(int)
    shown = table if len(table) <= MOST_ROWS else table.iloc[places]
    rows = [(cut, *table.attrs["treated"][cut], row) for cut, row in shown.iterrows()]
    return macros("explore/net_benefit/view.html").worked(rows, len(table), table.attrs)


def at_threshold(picture: Markup, row: pd.Series) -> Markup:
    """The decision curve beside the arithmetic of each strategy, in one row of the table."""
    treated = {"model": row.attrs["treated"][row.name], "all": row.attrs["sizes"], "none": (0, 0)}
    return macros("explore/net_benefit/view.html").at_threshold(
        picture, row.name, row.to_dict(), treated
    )
