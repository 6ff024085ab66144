"""Turns the text of a matrix into numbers under distinct gene names."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.gaps import SUSPECT
from course_lib.metrics.labels import listing
from course_lib.progress import progress
from course_lib.refusal import Refusal

NO_VALUE = re.compile(rf"{SUSPECT.pattern}|-+|n\.?d\.?", re.IGNORECASE)
# Totals, and the reads that HTSeq and STAR could give to no gene.
NO_GENE = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(grand )?totals?|sum)"
)
THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")


def note(notes: list[str], what: str, names: Sequence[Any]) -> None:
    if len(names):
        notes.append(f"{what} ({len(names):,}): {listing(list(names), 4)}.")


def gene_table(
    text: np.ndarray, samples: list[str], genes: list[str], notes: list[str], *, turn: bool
) -> pd.DataFrame:
    """`text` lies as in the file, the quickest way to read it. `turn` says its rows are genes."""
    values, is_word = _numbers(text, notes)
    if turn:
        text, values, is_word = text.T, values.T, is_word.T
    is_gene = (~np.isnan(values)).sum(axis=0) > is_word.sum(axis=0)
    is_gene &= [not NO_GENE.fullmatch(gene) for gene in genes]
    if not is_gene.any():
        raise Refusal(f"The matrix holds no numbers for its samples, such as {samples[0]!r}.")
    faults = np.argwhere((is_word | np.isinf(values)) & is_gene)
    if len(faults):
        row, place = faults[0]
        raise Refusal(
            f"The value of {genes[place]!r} in the sample {samples[row]!r} is "
            f"{text[row, place]!r}, which is no finite number ({len(faults):,} such in all). "
            "Correct it, or write NA."
        )
    names = np.array(genes, dtype=object)
    note(notes, "Left out, as they hold text, totals or nothing", names[~is_gene])
    return pd.DataFrame(values[:, is_gene], samples, _distinct(names[is_gene].tolist(), notes))


def _numbers(text: np.ndarray, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which cells are neither a number nor a gap."""
    values, is_word = np.empty(text.shape), np.zeros(text.shape, dtype=bool)
    has_commas = False
    for row, cells in enumerate(progress(text, "Reading numbers")):
        line = "\0".join(cells.tolist())  # no text file holds this letter
        has_commas |= "," in line
        numbers = []
        for cell in line.replace(",", ".").replace("−", "-").split("\0"):
            try:
                numbers.append(float(cell))
            except ValueError:
                is_word[row, len(numbers)] = not NO_VALUE.fullmatch(cell)
                numbers.append(np.nan)
        values[row] = numbers
    if has_commas:
        _settle_commas(text, notes)
    return values, is_word


def _settle_commas(text: np.ndarray, notes: list[str]) -> None:
    """A comma is a decimal mark, unless the values could as well be counts such as 1,234."""
    doubtful = ""
    for cells in text:
        if "," not in "".join(cells):
            continue
        for cell in cells:
            if THOUSANDS.fullmatch(cell):
                doubtful = cell
            elif re.fullmatch(r"[-−]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?", cell):
                notes.append(f"Commas were read as decimal marks, as in {cell!r}.")
                return
    if not doubtful:
        return
    # Among counts, some would be under a thousand, and so have no comma.
    if any(re.fullmatch(r"[0-9.]+|[0-9]+(,[0-9]{3}){2,}", cell) for cell in text.flat):
        raise Refusal(
            f"In the matrix, {doubtful!r} could be a decimal or a thousand. Save it with no "
            "thousands separator, or with a decimal point."
        )
    notes.append(f"Commas were read as decimal marks, as in {doubtful!r}.")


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
