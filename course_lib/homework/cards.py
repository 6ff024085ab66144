"""What a student sees: each card as HTML for the notebook, and as text for everywhere else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course_lib.explore.kit.templating import macros
from course_lib.homework.assignment import Assignment
from course_lib.homework.kinds import Problem, Table
from course_lib.homework.marks import ANSWERED, Mark
from course_lib.homework.question import Question


@dataclass(frozen=True, repr=False)
class Card:
    draw: Callable[[], str]  # called only when the card is shown: grading never needs it
    text: str

    def show(self) -> None:
        from IPython.display import display  # slow to import, and the commands never need it

        display(self)

    def _repr_html_(self) -> str:
        return self.draw()

    def __repr__(self) -> str:
        return self.text


def _html(macro: str, *values: Any) -> Callable[[], str]:
    return lambda: str(getattr(macros("homework/cards.html"), macro)(*values))


def welcome(assignment: Assignment, student_id: str) -> str:
    return _html("welcome", assignment, student_id)()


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
    worth = (
        "" if question.sealed or found.state == ANSWERED else f"{found.earned} of {found.out_of}"
    )
    lines = [", ".join(filter(None, [f"{question.name}: {found.state}", worth]))]
    for remark in found.remarks:
        if remark.text:
            name = f"[{remark.mistake}]" if remark.mistake else ""
            lines.append("  " + " ".join(filter(None, [remark.about, name, remark.text])))
    return Card(_html("mark", question, found, worth), "\n".join(lines))


def hints(question: Question, taken: int) -> Card:
    shown = question.hints[:taken]
    lines = [f"Hint {n} of {len(question.hints)}: {hint}" for n, hint in enumerate(shown, 1)]
    lines = lines or ["This question has no hints."]
    return Card(_html("hints", question, shown), "\n".join(lines))


def scores(
    assignment: Assignment,
    student_id: str,
    marks: dict[str, Mark],
    available: dict[str, int],
    is_done: bool,
) -> Card:
    earned = sum(found.earned for found in marks.values())
    summary, for_later = total(assignment, earned, available), _marked_later(assignment)
    return Card(
        _html("scores", assignment, student_id, marks, available, for_later, summary, is_done),
        f"{assignment.name}, {student_id}: {summary}",
    )


def total(
    assignment: Assignment, earned: int, available: dict[str, int], unit: str = " marks"
) -> str:
    later = sum(available[name] for name in _marked_later(assignment))
    now = sum(available.values()) - later
    if not now:
        return f"{later} marks, to be given after you hand it in"
    return f"{earned} of {now}{unit}" + f", and {later} more for your teacher to give" * bool(later)


def _marked_later(assignment: Assignment) -> list[str]:
    return list(assignment.questions) if assignment.sealed else assignment.written
