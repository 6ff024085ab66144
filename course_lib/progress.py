"""A progress bar that appears only once the work turns out to be slow."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
QUIET_SECONDS = 3


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """The items in turn. A quick loop prints nothing, so a lesson's saved output never varies.

    Give `total` where `items` has no length. TQDM_DISABLE=1 in the environment hides every bar.
    """
    # A notebook paints stderr red, and cannot move up to redraw the outer of two bars.
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, description, total, leave=False, file=file, position=0, delay=QUIET_SECONDS)
