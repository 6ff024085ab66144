"""Reads a gene expression matrix and a file of labels, and joins them by the samples' names."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.files.cell_values import labels as unified
from course_lib.files.expression_files import FilePath, labels_table, matrix_table
from course_lib.files.expression_names import (
    Match,
    are_codes,
    has_row_numbers,
    match_names,
    names_a_sample,
)
from course_lib.files.expression_values import gene_table, note
from course_lib.files.gaps import SUSPECT
from course_lib.files.table import Table, heading
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

NO_LABEL = re.compile(f"(?!None)({SUSPECT.pattern})")  # "None" is a common treatment or grade
PATIENT = re.compile(r"patient|donor|subject|individual|participant|person|mouse|animal")


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    X: pd.DataFrame  # a row per sample and a column per gene; a gap is NaN
    y: pd.Series
    groups: pd.Series | None  # each sample's patient
    notes: list[str]  # what was assumed, and what was left out

    def __repr__(self) -> str:
        size = f"{len(self.X):,} samples × {self.X.shape[1]:,} genes, {self.y.nunique()} classes"
        groups = "" if self.groups is None else f", {self.groups.nunique():,} groups"
        return "\n- ".join([size + groups, *self.notes])


def read_expression(
    path: FilePath,
    labels_path: FilePath,
    label: str | None = None,
    group: str | None = None,
    *,
    sheet: str | None = None,
    labels_sheet: str | None = None,
    encoding: str | None = None,
) -> Study:
    """The samples that are in both files. They may be the matrix's rows or its columns.

    `label` and `group` name columns of the labels file: the class, and the patient. `label` may
    be left out if there is one column beside the names. Read `.notes` for what was assumed.
    """
    matrix = matrix_table(path, sheet, encoding)
    chosen = [name for name in (label, group) if name is not None]
    about = labels_table(labels_path, chosen, labels_sheet, encoding)
    notes = [f"Matrix: {each}" for each in matrix.notes]
    notes += [f"Labels file: {each}" for each in about.notes]
    match = match_names(matrix.cells, about.cells)
    if names_a_sample(about.cells.columns[match.labels_column], matrix.cells, match):
        about = _with_header_as_row(about)
        match = match_names(matrix.cells, about.cells)
        notes.append("The labels file does not name its columns, so they were numbered.")
    known = _annotations(about, match, label, group, notes)
    _note_match(matrix.cells, about.cells, match, notes)
    if turn := match.matrix_column is None:
        text, genes = _samples_in_columns(matrix.cells, match, notes)
    else:
        described = [] if about.cells.shape == matrix.cells.shape else about.cells.columns
        text, genes = _samples_in_rows(matrix.cells, match, [*described, *known.columns], notes)
    X = gene_table(text, list(match.names.values()), genes, notes, turn=turn)
    return _study(X, known, notes)


def _with_header_as_row(about: Table) -> Table:
    cells = about.cells
    first = pd.DataFrame([cells.columns], [about.header_row], cells.columns, dtype=object)
    whole = pd.concat([first, cells])
    whole.columns = [f"column {place + 1}" for place in range(cells.shape[1])]
    return Table(whole, about.header_row)


def _annotations(
    about: Table, match: Match, label: str | None, group: str | None, notes: list[str]
) -> pd.DataFrame:
    """The label and then any group, by sample name."""
    cells = about.cells
    grouping = [] if group is None else [about.column(group)]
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
    classes = about.column(others[0] if label is None else label)
    if grouping and grouping[0].name == classes.name:
        raise Refusal(f"{classes.name!r} cannot be both the label and the group.")
    names = cells.iloc[:, match.labels_column]
    known = pd.concat([names, classes, *grouping], axis="columns")[names != ""].drop_duplicates()
    if repeated := known.iloc[:, 0][known.iloc[:, 0].duplicated()].tolist():
        raise Refusal(
            f"Rows of the labels file disagree about {listing(repeated, 4)}. Keep one of each."
        )
    for name in [] if grouping else others:
        shared = 1 < cells[name].nunique() < len(known) if cells.columns.is_unique else False
        if name != classes.name and PATIENT.search(heading(name)) and shared:
            notes.append(
                f"Warning: samples share a {name!r}. If that is the patient, give group={name!r}, "
                "or a model can score well just by recognising patients."
            )
    return known.iloc[:, 1:].set_axis(known.iloc[:, 0].tolist())


def _note_match(matrix: pd.DataFrame, about: pd.DataFrame, match: Match, notes: list[str]) -> None:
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
    cells: pd.DataFrame, match: Match, notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """The samples' text, and the genes' names."""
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
        genes = cells.iloc[:, naming].tolist()
    return cells.iloc[:, list(match.names)].to_numpy(dtype=object), genes


def _samples_in_rows(
    cells: pd.DataFrame, match: Match, annotations: list[str], notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """The samples' text, and the genes' names."""
    names = cells.iloc[:, match.matrix_column]
    left_out = [name for place, name in enumerate(names) if place not in match.names]
    note(notes, "Left out, as the labels file names no such sample", left_out)
    is_annotation = cells.columns.isin(annotations)
    is_annotation[0] |= has_row_numbers(cells)
    is_gene = ~is_annotation
    is_gene[match.matrix_column] = is_annotation[match.matrix_column] = False
    note(notes, "Left out, as they describe the samples", cells.columns[is_annotation])
    genes = [re.sub(r"^column [0-9]+$", "", name) for name in cells.columns[is_gene]]
    return cells.to_numpy(dtype=object)[np.ix_(list(match.names), is_gene)], genes


def _study(X: pd.DataFrame, known: pd.DataFrame, notes: list[str]) -> Study:
    note(notes, "Left out, as the matrix lacks them", known.index.difference(X.index, sort=False))
    known = known.loc[X.index]
    lacking = {"values": X.isna().all(axis="columns")}
    lacking |= {repr(name): known[name].map(NO_LABEL.fullmatch).notna() for name in known}
    for what, lacks in lacking.items():
        note(notes, f"Left out, as they have no {what} (blank or NA)", X.index[lacks])
    kept = ~pd.DataFrame(lacking).any(axis="columns")
    if kept.sum() < 2:
        raise Refusal(f"Fewer than two samples are left. {' '.join(notes)}")
    X = X[kept]
    y, *groups = (unified([known[name][kept]], notes)[0] for name in known)
    if not 1 < y.nunique() < len(y):
        raise Refusal(
            f"{y.name!r} has {y.nunique():,} different labels for {len(y):,} samples. With label=, "
            "choose a column that puts the samples into two or more classes."
        )
    if gaps := int(X.isna().to_numpy().sum()):
        notes.append(f"{gaps:,} of the {X.size:,} values are missing, and are kept as NaN.")
    constant = (X.groupby(y).max() == X.groupby(y).min()).all() & (X.max() > X.min())
    note(notes, "Warning: these copy the labels. Delete any that is no gene", X.columns[constant])
    return Study(X, y, groups[0] if groups else None, notes)
