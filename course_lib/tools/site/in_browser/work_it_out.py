"""All the working for a student's own numbers, from the fields of work-it-out.html."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from course_lib.explore.explain import explain
from course_lib.explore.kit.templating import render
from course_lib.refusal import Refusal
from course_lib.tools.site.in_browser.pasted import (
    Row,
    count,
    is_number,
    measurement,
    read_rows,
    read_square,
    refuse_ragged,
)

Fields = Mapping[str, str]
MAX_CLASSES = 12  # or groups, or clusters
MAX_POINTS = 20  # and measurements of each
MAX_CLUSTERED = 1000  # samples
EXAMPLES: dict[str, dict[str, str]] = {
    "2x2": {"tp": "2", "fn": "2", "fp": "1", "tn": "1"},
    "kxk": {"table": "  A  B  C\nA 50  3  2\nB  6 20  4\nC  5  1  9", "rows": "actual"},
    "points": {
        "table": "name height weight class\n"
        "P1   1.79   75     M\nP2   1.64   54     F\nP3   1.70   63     M\nP4   1.88   78     M",
        "ks": "1, 3",
        "distance": "supremum",
        "scaling": "lecture",
    },
    "distances": {
        "table": "P1 0     0.875 0.5   0.375\nP2 0.875 0     0.375 1\n"
        "P3 0.5   0.375 0     0.75\nP4 0.375 1     0.75  0",
        "classes": "M F M M",
        "ks": "1, 3",
    },
    "clusterings": {"table": "real    0 0 0 1 1\ncluster 2 2 3 3 3"},
}
_NAME_HEADING = re.compile(r"|#|id|no\.?|name|point|sample|patient|person|cell", re.IGNORECASE)
_MISSING = re.compile(r"|nan|n/?a|null|inf|#.*[!?]|#n/a", re.IGNORECASE)
_LABEL_HEADING = re.compile("actual|real|true|truth|predicted|cluster|class|group|label|type", re.I)


def work_out(kind: str, fields: Fields) -> dict[str, str]:
    """The working under "html", or else a sentence under "refused". `kind` is a key of EXAMPLES.

    >>> work_out("2x2", {"tp": "3", "fn": "1", "fp": "some", "tn": "4"})
    {'refused': 'FP holds “some”. It needs a count: a whole number, 0 or more.'}
    """
    try:
        return {"html": str(_WORKINGS[kind](dict.fromkeys(EXAMPLES[kind], "") | dict(fields)))}
    except Refusal as refusal:
        return {"refused": str(refusal)}


def _two_by_two(fields: Fields) -> Markup:
    from course_lib.metrics.binary import CELLS, Confusion

    counts = [count(fields[cell], cell.upper()) for cell in CELLS]
    if not any(counts):
        raise Refusal("All four counts are 0. The table needs at least one sample.")
    return explain(Confusion(*counts)).html


def _many_classes(fields: Fields) -> Markup:
    from course_lib.metrics.multiclass import from_counts

    names, cells = read_square(read_rows(fields["table"]))
    _refuse_more_than(MAX_CLASSES, len(cells), "classes")
    rows = _numbers(cells, count)
    if fields["rows"] == "predicted":
        rows = [list(column) for column in zip(*rows, strict=True)]
    if not names and len(rows) > 2 and _ends_in_totals(rows):
        raise Refusal(
            "The last row and column seem to be totals. Leave them out or, if they are a class, "
            "give every class a name."
        )
    numbered = [f"Class {number + 1}" for number in range(len(rows))]
    return explain(from_counts(rows, names or numbered)).html


def _ends_in_totals(rows: list[list[int]]) -> bool:
    lines = [*rows, *zip(*rows, strict=True)]
    return any(rows[-1]) and all(sum(line[:-1]) == line[-1] for line in lines)


def _points(fields: Fields) -> Markup:
    rows = read_rows(fields["table"])
    header = [] if any(map(is_number, rows[0])) else rows.pop(0)
    _refuse_more_than(MAX_POINTS, len(rows), "samples")
    if len(rows) < 2:
        raise Refusal("Leave-one-out needs at least 2 samples, with one on each line.")
    refuse_ragged(rows)
    has_names = not any(is_number(row[0]) for row in rows) or (
        len(header) == len(rows[0]) and _NAME_HEADING.fullmatch(header[0]) is not None
    )
    features = [row[has_names:-1] for row in rows]
    if not features[0]:
        raise Refusal("Each line needs its measurements, and then its class, as in: 1.79 75 M")
    _refuse_more_than(MAX_POINTS, len(features[0]), "measurements for each sample")
    points = _numbers(features, measurement)
    classes = _classes([row[0] for row in rows if has_names], [row[-1] for row in rows])
    scaling, before = fields["scaling"], Markup()
    if scaling == "lecture":
        points, before = _scaled_once(points, list(classes))
    in_each_round = None if scaling in ("none", "lecture") else scaling
    return before + _leave_one_out(points, classes, fields["ks"], fields["distance"], in_each_round)


def _scaled_once(points: list[list[float]], names: list[str]) -> tuple[list[list[float]], Markup]:
    """The lecture scales all the samples together, before it holds any out."""
    from course_lib.models.by_hand import scale_of, scaled

    scales = [scale_of(feature, "minmax") for feature in zip(*points, strict=True)]
    after = [list(point) for point in scaled(points, points, "minmax")]
    rows = zip(names, points, after, strict=True)
    return after, render("tools/site/in_browser/scaled_once.html", scales=scales, rows=rows)


def _distances(fields: Fields) -> Markup:
    names, cells = read_square(read_rows(fields["table"]))
    _refuse_more_than(MAX_POINTS, len(cells), "samples")
    labels = [cell for row in read_rows(fields["classes"] or '""') for cell in row]
    if len(labels) != len(cells):
        raise Refusal(
            f"The table has {len(cells)} samples, so it needs {len(cells)} classes, one for each. "
            f"There are {len(labels)}."
        )
    # A printed table often leaves out its diagonal, and one of its two equal halves.
    filled = [
        [
            cell if cell.strip("-–—") else "0" if row == column else cells[column][row]
            for column, cell in enumerate(line)
        ]
        for row, line in enumerate(cells)
    ]
    table = _numbers(filled, measurement)
    return _leave_one_out(table, _classes(names, labels), fields["ks"], "precomputed", None)


def _classes(names: Sequence[str], labels: Sequence[str]) -> dict[str, str]:
    if len(set(names)) < len(names):
        raise Refusal(
            "Two samples have the same name. A line holds a name (which you may leave out), "
            "then the numbers. For points, the class comes last."
        )
    _check_labels(labels, "class")
    if len(set(labels)) == len(labels) > 2:
        raise Refusal("No two samples have the same class. For points, the class comes last.")
    numbered = [f"S{number + 1}" for number in range(len(labels))]
    return dict(zip(names or numbered, labels, strict=True))


def _leave_one_out(
    rows: list[list[float]], classes: dict[str, str], ks: str, distance: str, scaling: str | None
) -> Markup:
    from course_lib.models.loocv import choose_k

    words = re.findall(r"[^\s,;]+", ks)[:MAX_POINTS] or [""]
    tried = [count(word, "K") for word in words]
    return explain(choose_k(rows, classes, tried, distance, scaling)).html


def _clusterings(fields: Fields) -> Markup:
    from course_lib.metrics.pairs import rand_index

    rows = read_rows(fields["table"])
    refuse_ragged(rows)
    if len(rows[0]) > 3 or len(rows) == 2 < len(rows[0]):  # a line for each clustering
        rows = [list(column) for column in zip(*rows, strict=True)]
    if len(rows[0]) not in (2, 3):
        raise Refusal("Give two lines or two columns: the real groups, and then the clusters.")
    rows = rows[1:] if _begins_with_headings(rows) else rows
    _refuse_more_than(MAX_CLUSTERED, len(rows), "samples")
    if len(rows) < 2:
        raise Refusal("A pair needs two samples, so give at least 2.")
    real, clusters = [row[-2] for row in rows], [row[-1] for row in rows]
    for labels, role in ((real, "real group"), (clusters, "cluster")):
        _check_labels(labels, role)
        _refuse_more_than(MAX_CLASSES, len(set(labels)), f"{role}s")
    return explain(rand_index(real, clusters)).html


def _begins_with_headings(rows: Sequence[Row]) -> bool:
    first, *others = [row[-2:] for row in rows]
    columns = list(zip(*others, strict=True))
    if not columns or any(map(is_number, first)):
        return False
    if any(word in column for word, column in zip(first, columns, strict=True)):
        return False
    if all(_LABEL_HEADING.search(word) and not word[-1].isdigit() for word in first):
        return True
    if any(all(map(is_number, column)) for column in columns):
        return True
    if min(map(len, first)) > 3:
        raise Refusal(
            f"Are “{first[0]}” and “{first[1]}” headings, or a sample? If they are headings, "
            "delete them. If not, put the headings “real” and “cluster” before them."
        )
    return False


def _check_labels(labels: Sequence[str], role: str) -> None:
    spellings: dict[str, str] = {}
    for number, label in enumerate(labels, start=1):
        if _MISSING.fullmatch(label):
            raise Refusal(f"Sample {number} has no {role}. Give it one, or leave the sample out.")
        # A phone's keyboard makes a line's first letter a capital.
        if (other := spellings.setdefault(label.lower(), label)) != label:
            raise Refusal(f"“{other}” and “{label}” differ only in capitals. Spell them one way.")


def _numbers(cells: Sequence[Row], read: Callable[[str, str], Any]) -> list[list[Any]]:
    return [
        [read(cell, f"Row {row}, column {column}") for column, cell in enumerate(line, start=1)]
        for row, line in enumerate(cells, start=1)
    ]


def _refuse_more_than(most: int, given: int, things: str) -> None:
    if given > most:
        raise Refusal(
            f"There are {given:,} {things}, and this page takes at most {most:,}. "
            "The notebooks take more."
        )


_WORKINGS: dict[str, Callable[[Fields], Markup]] = {
    "2x2": _two_by_two,
    "kxk": _many_classes,
    "points": _points,
    "distances": _distances,
    "clusterings": _clusterings,
}
