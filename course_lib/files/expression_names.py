"""Finds the samples in a matrix, by the names that it shares with the labels file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.files.cell_values import numbers
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

NAME_COLUMNS = 10  # a matrix's leading columns, which are searched for the samples' names
FILE_ENDING = re.compile(
    r"([._](sorted|dedup|aligned|sortedbycoord|out|counts?))*\.(bam|sam|cram|cel|txt)(\.gz)?$"
)
FRACTION = r"-?[0-9]+[.,][0-9]*[1-9][0-9]*"
NUMBERED = re.compile(r"[xX]?[0-9]+(\.0+)?")


def _unpunctuated(name: str) -> str:
    """R writes "1-A" as "X1.A", and a spreadsheet writes 001 as 1, or 1 as 1.0."""
    if NUMBERED.fullmatch(name):
        return re.sub(r"^[xX]?0*(?=[0-9])|\.0+$", "", name)
    return re.sub(r"^x(?=[0-9.])", "", re.sub(r"[\W_]", ".", name.casefold()))


def _without_path(name: str) -> str:
    """featureCounts heads a sample's column with the path of its reads."""
    return _unpunctuated(FILE_ENDING.sub("", re.split(r"[/\\]", name.casefold())[-1]))


SPELLINGS: tuple[Callable[[str], str], ...] = (str, _unpunctuated, _without_path)


@dataclass(frozen=True)
class NameMatch:
    matrix_column: int | None  # the column that names the samples, or None for the header
    labels_column: int
    names: dict[int, str]  # a sample's place along the matrix: its name in the labels file
    worded: bool  # plain numbers can match by chance, as genes and rows are numbered too
    overlap: float  # of all the names on either side, the share that is on both
    looseness: int  # which of SPELLINGS it took

    def written(self, matrix: pd.DataFrame) -> list[str]:
        """The names along the samples' side of the matrix, as it spells them."""
        side = self.matrix_column
        return matrix.columns.tolist() if side is None else matrix.iloc[:, side].tolist()


def match_names(matrix: pd.DataFrame, labels: pd.DataFrame) -> NameMatch:
    """The best match between a column of `labels`, and the header or a column of `matrix`."""
    found = list(_matches(matrix, labels))
    if not found:
        raise Refusal(
            f"No names match. The labels file starts with {listing(labels.iloc[:3, 0].tolist())}. "
            f"The matrix has the columns {listing(matrix.columns.tolist(), 4)}, and its rows start "
            f"with {listing(matrix.iloc[:3, 0].tolist())}. Name the samples alike in both files."
        )
    best = max(found, key=lambda match: (match.worded, match.overlap, -match.looseness))
    close = 1 if best.overlap == 1 else best.overlap / 2
    for rival in found:
        crosswise = (rival.matrix_column is None) != (best.matrix_column is None)
        as_plain = rival.worded == best.worded and rival.looseness <= best.looseness
        if crosswise and as_plain and rival.overlap >= close:
            raise Refusal(
                "The samples could be the matrix's rows or its columns: the names in the labels "
                "file fit both. Rename the genes or the samples, as in gene1 or sample1."
            )
    return best


def names_a_sample(name: str, matrix: pd.DataFrame, match: NameMatch) -> bool:
    """Whether the matrix has a sample of this name, besides those that were matched."""
    respell, written = SPELLINGS[match.looseness], match.written(matrix)
    start = int(match.matrix_column is None)  # the corner's heading names no sample
    unmatched = (written[at] for at in range(start, len(written)) if at not in match.names)
    return respell(name) in map(respell, unmatched)


def has_row_numbers(table: pd.DataFrame) -> bool:
    """Whether the first column is the count that R and pandas put before a table's own names."""
    if table.shape[1] < 3 or table.columns[0] not in ("column 1", "Unnamed: 0", "X", "...1"):
        return False
    return table.iloc[:, 0].str.isdigit().all() and any(
        are_codes(table.iloc[:, place]) for place in (1, 2)
    )


def are_codes(cells: pd.Series) -> bool:
    """Mostly different words, as accessions are. Numbers, flags and descriptions are not."""
    if cells.dtype != object:
        return False
    is_word = np.isnan(numbers(cells)) & ~cells.str.contains(" ")
    return cells[is_word].nunique() > len(cells) / 2


def _matches(matrix: pd.DataFrame, labels: pd.DataFrame) -> Iterator[NameMatch]:
    sides: dict[int | None, list[str]] = {None: matrix.columns.tolist()}
    for place in range(int(has_row_numbers(matrix)), min(NAME_COLUMNS, matrix.shape[1])):
        cells = matrix.iloc[:, place]
        is_varied = cells.nunique() > len(cells) / 2
        if place == 0 or (is_varied and not cells.head(20).str.fullmatch(FRACTION).any()):
            sides[place] = cells.tolist()
    offered = {
        place: labels.iloc[:, place].tolist()
        for place in range(labels.shape[1])
        if labels.iloc[:, place].nunique() > 2
    }
    for looseness, respell in enumerate(SPELLINGS):
        known = {place: _by_spelling(names, respell) for place, names in offered.items()}
        for side, written in sides.items():
            keys = [respell(name) for name in written]
            distinct = set(keys)
            numbered = {key for key in distinct if NUMBERED.fullmatch(key)}
            for place, names in known.items():
                shared = names.keys() & distinct
                worded = 2 * len(shared - numbered) > len(shared)
                if len(shared) > 1 and (worded or 2 * len(shared) >= len(numbered)):
                    paired = {at: names[key] for at, key in enumerate(keys) if key in shared}
                    others = len(distinct if worded else numbered | shared) - len(shared)
                    overlap = len(shared) / (len(names) + others)
                    yield NameMatch(side, place, paired, worded, overlap, looseness)


def _by_spelling(names: Sequence[str], respell: Callable[[str], str]) -> dict[str, str]:
    """Names that this spelling cannot tell apart are left out."""
    keys = {name: respell(name) for name in names if name}
    uses = Counter(keys.values())
    return {key: name for name, key in keys.items() if uses[key] == 1}
