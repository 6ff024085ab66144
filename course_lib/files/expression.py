"""Reads a gene expression matrix and a file of labels, and joins them by the samples' names."""

import re
from collections.abc import Sequence
from typing import Literal

import pandas as pd

from course_lib.files.cell_values import keeps_spellings_apart
from course_lib.files.cell_values import labels as unified
from course_lib.files.choices import Choices, OpenChoice
from course_lib.files.expression_files import FilePath, labels_table, matrix_table
from course_lib.files.expression_names import (
    NameMatch,
    are_codes,
    has_row_numbers,
    match_names,
    names_a_sample,
)
from course_lib.files.expression_values import gene_table, note, without_annotations
from course_lib.files.missing_values import MAYBE_MISSING
from course_lib.files.repeats import likely_patients, with_name_starts
from course_lib.files.table import Table, heading
from course_lib.metrics.labels import listing
from course_lib.models.expression_study import ExpressionStudy
from course_lib.refusal import Refusal

NO_LABEL = re.compile(f"(?!None)({MAYBE_MISSING.pattern})")  # "None" is a common treatment or grade


def read_expression(
    path: FilePath,
    labels_path: FilePath,
    label: str | None = None,
    group: str | Literal[False] | None = None,
    *,
    not_genes: Sequence[str] | None = None,
    letter_case: str | None = None,
    sheet: str | None = None,
    labels_sheet: str | None = None,
    encoding: str | None = None,
) -> ExpressionStudy:
    """Read a gene expression matrix and its samples' labels, and join them by the samples' names.

    The result has `X` (a row for each sample, a column for each gene), `y`, `groups` and `notes`.
    Where the files can be understood in two ways, a `Refusal` names the argument that decides.

    Args:
        path: The matrix. Its samples may be its rows or its columns.
        labels_path: A table with a row for each sample.
        label: Its column of classes. It is not needed if there is only one beside the names.
        group: Its column of patients. False says that the samples are independent.
        not_genes: The names in the matrix that describe the samples, such as ["age"].
            An empty list says that all of them are genes.
        letter_case: "ignore" joins labels such as AA and Aa. "keep" does not.
        sheet: The sheet with the matrix, in a workbook.
        labels_sheet: The sheet with the labels.
        encoding: The encoding of the text files, such as "big5".

    >>> import course_lib as cl
    >>> study = cl.read_expression(cl.datasets.PBMC_GENES, cl.datasets.PBMC_TYPES)
    >>> study.X.shape, study.y.nunique()
    ((700, 765), 10)
    """
    matrix = matrix_table(path, sheet, encoding)
    chosen = [name for name in (label, group) if isinstance(name, str)]
    about = labels_table(labels_path, chosen, labels_sheet, encoding)
    notes = [f"Matrix: {each}" for each in matrix.notes]
    notes += [f"Labels file: {each}" for each in about.notes]
    match = match_names(matrix.cells, about.cells)
    if names_a_sample(about.cells.columns[match.labels_column], matrix.cells, match):
        about = _with_header_as_row(about)
        match = match_names(matrix.cells, about.cells)
        notes.append("The labels file does not name its columns, so they were numbered.")
    known = _annotations(about, match, label, None if group is False else group)
    _note_match(matrix.cells, about.cells, match, notes)
    if turn := match.matrix_column is None:
        cells, genes = _samples_in_columns(matrix.cells, match, notes)
    else:
        described = [] if about.cells.shape == matrix.cells.shape else about.cells.columns
        cells, genes = _samples_in_rows(matrix.cells, match, [*described, *known.columns], notes)
    X = gene_table(cells, list(match.names.values()), genes, notes, turn=turn)
    X, known = _complete_samples(X, known, notes)
    y = _classes(known.iloc[:, 0], letter_case, notes)
    if group is None:
        _ask_about_patients(with_name_starts(about), match, y)
    groups = unified([known.iloc[:, 1]], notes)[0] if known.shape[1] > 1 else None
    X = without_annotations(X, y, not_genes, notes, turn=turn)
    if missing := int(X.isna().to_numpy().sum()):
        notes.append(f"{missing:,} of the {X.size:,} values are missing, and are kept as NaN.")
    return ExpressionStudy(X, y, groups, notes)


def _with_header_as_row(about: Table) -> Table:
    cells = about.cells
    first = pd.DataFrame([cells.columns], [about.header_row], cells.columns, dtype=object)
    whole = pd.concat([first, cells])
    whole.columns = [f"column {place + 1}" for place in range(cells.shape[1])]
    return Table(whole, about.header_row)


def _annotations(
    about: Table, match: NameMatch, label: str | None, group: str | None
) -> pd.DataFrame:
    """The label and then any group, by sample name."""
    cells = about.cells
    grouping = [] if group is None else [with_name_starts(about).column(group)]
    others = [
        name
        for place, name in enumerate(cells.columns)
        if place != match.labels_column and (place > 0 or not has_row_numbers(cells))
        if group is None or heading(name) != heading(group)
    ]
    if label is None and len(others) != 1:
        raise Refusal(
            f"Say which column of the labels file holds the classes, with label=, and which the "
            f"patients, if any, with group=. It has {listing(cells.columns.tolist(), 20)}."
        )
    alike = [name for name in others if label and heading(name).startswith(f"{heading(label)} (")]
    if alike and about.find(str(label)) is None:
        raise OpenChoice(f"The labels file has {listing(alike)}. Choose one of them with label=.")
    classes = about.column(others[0] if label is None else label)
    if grouping and grouping[0].name == classes.name:
        raise Refusal(f"{classes.name!r} cannot be both the label and the group.")
    names = cells.iloc[:, match.labels_column]
    known = pd.concat([names, classes, *grouping], axis="columns")[names != ""].drop_duplicates()
    if repeated := known.iloc[:, 0][known.iloc[:, 0].duplicated()].tolist():
        raise Refusal(
            f"Rows of the labels file disagree about {listing(repeated, 4)}. Keep one of each."
        )
    return known.iloc[:, 1:].set_axis(known.iloc[:, 0].tolist())


def _note_match(
    matrix: pd.DataFrame, about: pd.DataFrame, match: NameMatch, notes: list[str]
) -> None:
    names, side = pd.Series(match.names), match.matrix_column
    if repeated := names[names.duplicated()].tolist():
        raise Refusal(f"The matrix has {listing(repeated, 4)} more than once. Keep one of each.")
    notes.append(
        f"The samples are the matrix's {'columns' if side is None else 'rows'}: {len(names):,} "
        f"of their names are in the labels file, under {about.columns[match.labels_column]!r}."
    )
    written = match.written(matrix)
    respelt = [f"{written[at]} as {name}" for at, name in names.items() if written[at] != name]
    note(notes, "Names were matched though spelt differently", respelt)


def _samples_in_columns(
    cells: pd.DataFrame, match: NameMatch, notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The samples' cells, and the genes' names."""
    others = [place for place in range(cells.shape[1]) if place not in match.names]
    leading = [place for place in others if place < min(match.names)][:3]
    trailing = [place for place in others[-1:] if are_codes(cells.iloc[:, place])]
    # Of a row number, a description and an accession, the last names the genes best.
    naming = max(
        leading or trailing, key=lambda place: are_codes(cells.iloc[:, place]), default=None
    )
    left_out = [cells.columns[place] for place in others if place != naming]
    note(notes, "Left out, as the labels file names no such sample", left_out)
    if naming is None:
        genes = [f"gene {number + 1}" for number in range(len(cells))]
    else:
        genes = cells.iloc[:, naming].astype(str).tolist()
    return cells.iloc[:, list(match.names)], genes


def _samples_in_rows(
    cells: pd.DataFrame, match: NameMatch, annotations: list[str], notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The samples' cells, and the genes' names."""
    names = cells.iloc[:, match.matrix_column]
    left_out = [name for place, name in enumerate(names) if place not in match.names]
    note(notes, "Left out, as the labels file names no such sample", left_out)
    is_annotation = cells.columns.isin(annotations)
    is_annotation[0] |= has_row_numbers(cells)
    is_gene = ~is_annotation
    is_gene[match.matrix_column] = is_annotation[match.matrix_column] = False
    note(notes, "Left out, as they describe the samples", cells.columns[is_annotation])
    genes = [re.sub(r"^column [0-9]+$", "", name) for name in cells.columns[is_gene]]
    return cells.iloc[list(match.names), is_gene], genes


def _complete_samples(
    X: pd.DataFrame, known: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The samples that have values, a label and, if there are patients, a patient."""
    note(notes, "Left out, as the matrix lacks them", known.index.difference(X.index, sort=False))
    known = known.loc[X.index]
    lacking = {"values": X.isna().all(axis="columns")}
    lacking |= {repr(name): known[name].map(NO_LABEL.fullmatch).notna() for name in known}
    for what, lacks in lacking.items():
        note(notes, f"Left out, as they have no {what} (blank or NA)", X.index[lacks])
    kept = ~pd.DataFrame(lacking).any(axis="columns")
    if kept.sum() < 2:
        raise Refusal(f"Fewer than two samples are left. {' '.join(notes)}")
    return X if kept.all() else X[kept], known[kept]


def _classes(cells: pd.Series, letter_case: str | None, notes: list[str]) -> pd.Series:
    keep_apart = keeps_spellings_apart([cells], Choices({"letter_case": letter_case}))
    [y] = unified([cells], notes, keep_apart)
    if not 1 < y.nunique() < len(y):
        raise Refusal(
            f"{y.name!r} has {y.nunique():,} different labels for {len(y):,} samples. With label=, "
            "choose a column that puts the samples into two or more classes."
        )
    return y


def _ask_about_patients(about: Table, match: NameMatch, y: pd.Series) -> None:
    names = about.cells.iloc[:, match.labels_column]
    rows = names.index.to_series(index=names)[~names.duplicated().to_numpy()][y.index]
    others = [cells[rows] for cells in about.side_columns(names.name, y.name)]
    if likely := likely_patients(others, [y]):
        raise OpenChoice(
            f"Several samples share a value of {listing(likely, 3)}, as the samples of one patient "
            "do. A model could then score well just by recognising the patients. Name the column "
            f"of patients, as in group={likely[0]!r}. If the samples are independent, give "
            "group=False."
        )
