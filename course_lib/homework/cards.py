"""What a student sees: each card as HTML for the notebook, and as text for everywhere else."""

from dataclasses import dataclass
from typing import Any

from course_lib.homework.assignment import Assignment, Question
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.kinds import Problem, Table
from course_lib.homework.marks import Mark
from course_lib.views.templating import environment


@dataclass(frozen=True, repr=False)
class Card:
    html: str
    text: str

    def show(self) -> None:
        from IPython.display import display  # slow to import, and the commands never need it

        display(self)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def _html(macro: str, *values: Any) -> str:
    return str(getattr(environment.get_template("homework/cards.html").module, macro)(*values))


def welcome(assignment: Assignment, student_id: str) -> str:
    return _html("welcome", assignment, student_id, student_id == PRACTICE_ID)


def problem(question: Question, posed: Problem, student_id: str) -> Card:
    lines = [f"{question.name}: {question.title}"]
    for item in posed.shown:
        lines += _table_lines(item) if isinstance(item, Table) else [item]
    lines += [f"{name}: {form}" if name else form for name, form in posed.asked.items()]
    return Card(_html("problem", question, posed, student_id), "\n".join(lines))


def _table_lines(table: Table) -> list[str]:
    rows = [(table.corner, table.columns), *table.rows.items()]
    return ["\t".join(map(str, [label, *cells])) for label, cells in rows]


def mark(question: Question, found: Mark) -> Card:
    lines = [f"{question.name}: {found.state}, {found.earned} of {found.out_of}"]
    for remark in found.remarks:
        if remark.text:
            name = f"[{remark.mistake}]" if remark.mistake else ""
            lines.append("  " + " ".join(filter(None, [remark.about, name, remark.text])))
    return Card(_html("mark", question, found), "\n".join(lines))


def hints(question: Question, taken: int) -> Card:
    shown = question.hints[:taken]
    lines = [f"Hint {n} of {len(question.hints)}: {hint}" for n, hint in enumerate(shown, 1)]
    return Card(_html("hints", question, shown), "\n".join(lines))


def scores(
    assignment: Assignment, student_id: str, marks: dict[str, Mark], available: dict[str, int]
) -> Card:
    earned = sum(found.earned for found in marks.values())
    return Card(
        _html("scores", assignment, student_id, student_id == PRACTICE_ID, marks, available),
        f"{assignment.name}, {student_id}: {earned} of {sum(available.values())} marks",
    )
