"""For a panel that offers a choice among columns, such as several models' probabilities."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from course_lib.refusal import Refusal

MAX_CHOICES = 12


def by_name(given: Any, name: str) -> dict[str, Any]:
    """Several columns, from a DataFrame or a dict of them, or else one column called `name`."""
    is_dict = isinstance(given, Mapping) and all(map(pd.api.types.is_list_like, given.values()))
    if not (is_dict or isinstance(given, pd.DataFrame)):
        return {str(getattr(given, "name", None) or name): given}
    columns = {str(key): values for key, values in given.items()}
    if not 1 <= len(columns) <= MAX_CHOICES:
        raise Refusal(f"Give 1 to {MAX_CHOICES} columns to choose from, not {len(columns):,}.")
    return columns
