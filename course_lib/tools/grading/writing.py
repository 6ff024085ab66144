"""Opens a gradebook's record, and writes every file that follows from it."""

import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.course_sites.import_file import Export, ImportFile
from course_lib.tools.grading import pages
from course_lib.tools.grading.gradebook import final_table, gradebook_table, table_bytes
from course_lib.tools.grading.gradebook_file import (
    GRADEBOOK_MARKER,
    record_from_gradebook,
    typed_decisions,
)
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.record import Decision, Record
from course_lib.tools.grading.rows import GradebookRow, by_person, rows_of


@dataclass
class Saved:
    """What a run has written, for the command to report."""

    rows: list[GradebookRow]
    paths: list[Path] = field(default_factory=list)
    import_file: ImportFile | None = None
    notes: list[str] = field(default_factory=list)


def open_record(outputs: Outputs) -> tuple[Record, list[Decision]]:
    """The record of an existing gradebook, and the marks that are typed into the gradebook."""
    if outputs.record.exists():
        record = Record.read(outputs.record)
        outputs.refuse_edited(record)
    elif outputs.gradebook.is_file():
        record = record_from_gradebook(outputs.gradebook)
    else:
        raise Refusal(f"There is no gradebook '{outputs.gradebook}'. `course grade` makes one.")
    if outputs.gradebook.exists():  # it is read afresh, so clearing a cell withdraws its mark
        record.decisions = [each for each in record.decisions if each.marker != GRADEBOOK_MARKER]
    is_edited = outputs.is_edited(outputs.gradebook, record)
    return record, typed_decisions(outputs.gradebook, record) if is_edited else []


def write_all(
    outputs: Outputs,
    record: Record,
    export: Export | None = None,
    *,
    after_grading: bool,
    replace_marks: bool = False,
    with_answers: bool = False,
) -> Saved:
    """Only grading writes the gradebook. Only finishing starts the table of final totals."""
    rows = rows_of(record, record.decisions)
    saved, files = Saved(rows), {}
    if after_grading:
        record.table = gradebook_table(record, rows_of(record))
        files[outputs.gradebook] = table_bytes(outputs.gradebook, record.table)
    if not after_grading or record.decisions or outputs.final.exists():
        files[outputs.final] = table_bytes(outputs.final, final_table(record, rows))
    files[outputs.report] = pages.report_page(record, rows)
    for name, page in pages.feedback_pages(record, rows, with_answers).items():
        files[outputs.feedback / name] = page
    if marking_page := pages.marking_page(record, rows, outputs.gradebook):
        files[outputs.marking] = marking_page
    if export:
        saved.import_file = _import_file(record, rows, export, replace_marks)
        files[outputs.import_file] = saved.import_file.data
    elif any(
        path.stem == outputs.import_file.stem and path.exists() for path in outputs.written(record)
    ):
        saved.notes.append("The last import file is removed, as its marks may be out of date.")
    saved.notes += _keep_earlier_files(outputs, record, after_grading)
    outputs.write(files, record)
    saved.paths = list(files)
    return saved


def _import_file(
    record: Record, rows: list[GradebookRow], export: Export, replace_marks: bool
) -> ImportFile:
    only = (group[0] for group in by_person(rows).values() if len(group) == 1)
    totals = {row.owner: row.total or 0 for row in only if row.owner and row.is_finished}
    made = export.import_file(totals, record.sent, replace_marks)
    made.left_out += [
        f"{row}: not on the roster" for row in rows if row.is_finished and not row.owner
    ]
    for student, total in made.marks.items():
        record.sent[student.label] = sorted({*record.sent.get(student.label, []), total})
    return made


def _keep_earlier_files(outputs: Outputs, record: Record, after_grading: bool) -> list[str]:
    """Keeps what an earlier release wrote, and a gradebook that a person has typed into."""
    notes = []
    if not outputs.record.exists():
        stem, folder = outputs.import_file.stem, outputs.gradebook.parent
        imports = [path for path in folder.iterdir() if path.stem == stem]
        old = [path for path in [outputs.report, outputs.feedback, *imports] if path.exists()]
        for path in old:
            path.rename(outputs.earlier_name(path))
        notes += [f"The earlier pages and import file are now in '{outputs.earlier}'."] * bool(old)
    if after_grading and outputs.is_edited(outputs.gradebook, record):
        copy = shutil.copy2(outputs.gradebook, outputs.earlier_name(outputs.gradebook))
        notes.append(f"The gradebook as it was is kept in '{copy}'. Marks typed in it still count.")
        record.decisions = [
            replace(each, marker=str(copy)) if each.marker == GRADEBOOK_MARKER else each
            for each in record.decisions
        ]
    return notes
