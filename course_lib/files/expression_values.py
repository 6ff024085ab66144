"""Turns the text of a matrix into numbers under distinct gene names."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.cell_values import decimal_or_thousand, numbers
from course_lib.files.choices import OpenChoice
from course_lib.files.missing_values import MAYBE_MISSING
from course_lib.files.table import heading
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

NO_VALUE = re.compile(rf"{MAYBE_MISSING.pattern}|-+|n\.?d\.?", re.IGNORECASE)
# Totals, and the reads that HTSeq and STAR could give to no gene.
NO_GENE = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(grand )?totals?|sum)"
)
# These names matter where the values show nothing: an age among counts looks like one more count.
ANNOTATION = re.compile(
    r"(\w+ )?(age|sex|gender|stage|grade|label|class|target|outcome|status|group|batch|subtype|"
    r"diagnosis|survival|time|response|patient|id|bmi)( \w+)*"
)
IN_WORDS = re.compile(r"^[a-z_ .]{3,}$|[_ .][a-z]{3,}$")  # as in OS_months
MOST_ANNOTATIONS = 30  # more columns of one kind than this are taken to be genes


def note(notes: list[str], what: str, names: Sequence[Any]) -> None:
    if len(names):
        notes.append(f"{what} ({len(names):,}): {listing(list(names), 4)}.")


def gene_table(
    cells: pd.DataFrame, samples: list[str], genes: list[str], notes: list[str], *, turn: bool
) -> pd.DataFrame:
    """A row for each sample. `cells` lie as in the file, and `turn` says its rows are genes."""
    values, is_word = _numbers(cells, notes)
    if turn:
        values, is_word = values.T, is_word.T
    is_gene = (~np.isnan(values)).sum(axis=0) > is_word.sum(axis=0)
    is_gene &= [not NO_GENE.fullmatch(gene) for gene in genes]
    if not is_gene.any():
        raise Refusal(f"The matrix holds no numbers for its samples, such as {samples[0]!r}.")
    faults = np.argwhere((is_word | np.isinf(values)) & is_gene)
    if len(faults):
        row, place = faults[0]
        written = cells.iat[place, row] if turn else cells.iat[row, place]
        raise Refusal(
            f"The value of {genes[place]!r} in the sample {samples[row]!r} is "
            f"{str(written)!r}, which is no finite number ({len(faults):,} such in all). "
            "Correct it, or write NA."
        )
    names = np.array(genes, dtype=object)
    note(notes, "Left out, as they hold text, totals or nothing", names[~is_gene])
    kept = values if is_gene.all() else values[:, is_gene]
    return pd.DataFrame(kept, samples, _distinct(names[is_gene].tolist(), notes), copy=False)


def _numbers(cells: pd.DataFrame, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which cells are neither a number nor a missing value."""
    values = np.empty(cells.shape, order="F")
    is_word = np.zeros(cells.shape, dtype=bool, order="F")
    text: list[str] = []
    for place, (_, column) in enumerate(cells.items()):
        written = column.to_numpy()
        values[:, place] = numbers(written)
        if written.dtype == object:
            unread = np.isnan(values[:, place])
            is_word[unread, place] = [not NO_VALUE.fullmatch(cell) for cell in written[unread]]
            text += written[~unread].tolist()
    if doubtful := decimal_or_thousand(text):
        raise Refusal(
            f"In the matrix, {doubtful!r} could be a decimal or a thousand. Save it with no "
            "thousands separator, or with a decimal point."
        )
    if example := next((cell for cell in text if "," in cell), None):
        notes.append(f"Commas were read as decimal marks, as in {example!r}.")
    return values, is_word


def without_annotations(
    X: pd.DataFrame, y: pd.Series, not_genes: Sequence[str] | None, notes: list[str], *, turn: bool
) -> pd.DataFrame:
    """The matrix without `not_genes`. If that is None, it asks about any column unlike a gene."""
    if not_genes is None:
        if odd := _unlike_genes(X, y, turn):
            raise OpenChoice(
                f"{listing(odd)} in the matrix may describe the samples, and not be genes. A model "
                f"could read the class from them. Give not_genes={odd} to leave them out, or "
                "not_genes=[] if they are all genes."
            )
        return X
    names = [not_genes] if isinstance(not_genes, str) else list(not_genes)
    if unknown := [name for name in names if name not in X.columns]:
        raise Refusal(f"not_genes has {listing(unknown)}, which the matrix does not have.")
    note(notes, "Left out, as they are not genes", names)
    return X.drop(columns=names) if names else X


def _unlike_genes(X: pd.DataFrame, y: pd.Series, turn: bool) -> list[str]:
    """Those that have a clinical name, or copy the labels, or differ in kind from nearly all."""
    values, names = X.to_numpy(), X.columns
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    odd = np.array([bool(ANNOTATION.fullmatch(heading(name))) for name in names])
    kinds = []
    if not turn:  # a table with a row for each sample often has clinical columns, named in words
        kinds.append(np.array([bool(IN_WORDS.search(name)) for name in names]))
    if len(y) >= 8:  # in fewer samples, a gene's values can all be whole numbers by chance
        whole = np.all([(row == row.round()) | np.isnan(row) for row in values], axis=0)
        kinds += [whole & varies] if turn else [whole & varies, ~whole]
    for is_of_kind in kinds:
        if is_of_kind.sum() <= min(MOST_ANNOTATIONS, (varies.sum() - 1) / 2):
            odd |= is_of_kind

    # A gene with low counts can copy the labels by chance, unless there are many samples.
    codes = pd.factorize(y)[0]
    chance = np.prod(np.bincount(codes)[codes] / len(codes)) * len(names)
    if chance < 0.01:
        first_of_class = np.unique(codes, return_index=True)[1][codes]
        same = [row == values[first] for row, first in zip(values, first_of_class, strict=True)]
        odd |= varies & np.all(same, axis=0)
    return names[odd].tolist()


def _distinct(genes: list[str], notes: list[str]) -> list[str]:
    taken, uses = set(genes), Counter[str]()
    names = []
    for gene in genes:
        name = gene
        if uses[gene] or not gene:
            while name in taken:
                uses[gene] += 1
                name = f"{gene or 'unnamed'} ({uses[gene]})"
            taken.add(name)
        uses[gene] = uses[gene] or 1
        names.append(name)
    renamed = [name for name, gene in zip(names, genes, strict=True) if name != gene]
    note(notes, "Repeated or blank gene names were made distinct", renamed)
    return names
