"""Runs inside a submission's kernel, and writes each mark to a journal that outlives the kernel."""

import json
import os
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from IPython import get_ipython

import course_lib
from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment
from course_lib.homework.blame import QuestionError
from course_lib.homework.marks import RIGHT, Mark
from course_lib.homework.notebook_format import opening
from course_lib.homework.question import Question
from course_lib.homework.sealed import has_right_form
from course_lib.homework.student import Homework
from course_lib.refusal import Refusal
from course_lib.tools.confinement import blocked

MOST_IDS_MARKED = 5  # which of them is the student's is settled afterwards


class Probe:
    """Marks each answer. `is_certain` says that the notebook was built from these questions."""

    def __init__(
        self, assignment: Assignment, written_id: str, journal: Path, is_certain: bool
    ) -> None:
        self.is_certain = is_certain
        self.assignment = assignment
        self.written_id = written_id
        self.journal = journal
        # The edition that each ID has opened. The notebook's text speaks for it until then.
        self.editions = {written_id: assignment} if written_id else {}
        self._opened: set[str] = set()

    def opened(self, edition: Assignment, student_id: str) -> None:
        # A second look, which leaves out the term, does not change the numbers that are marked.
        if student_id not in self._opened:
            self._opened.add(student_id)
            self.editions[student_id] = edition
            self._record(student=student_id, term=edition.term, sealed=edition.sealed)

    def checked(self, question: Question, student_id: str, mark: Mark, by: str = "student") -> None:
        edition = self.editions[student_id]
        if (question.term, question.sealed) != (edition.term, edition.sealed):
            return
        self._record(student=student_id, question=question.name, by=by, mark=asdict(mark))
        if not (self.is_certain or mark.state == RIGHT) and _had_other_numbers(
            question, student_id
        ):
            self._record(student=student_id, question=question.name, other_numbers=True)

    def check(self, name: str) -> None:
        """The course's own check, which needs nothing from the notebook but the answer."""
        variables = get_ipython().user_ns
        for student_id, edition in list(self.editions.items())[:MOST_IDS_MARKED]:
            question = edition.questions[name]
            if question.variable not in variables:
                return
            try:
                problem, answer = question.problem(student_id), variables[question.variable]
                mark = question.mark(problem, answer)
            except QuestionError as error:
                self._record(student=student_id, question=name, fault=str(error))
            else:
                is_reused = question.sealed and not has_right_form(problem, answer)
                self.checked(question, student_id, mark, by="leftover" if is_reused else "course")

    def after_cell(self, ran: Any) -> None:
        """If the cell that makes `hw` fails, as on an import, the later cells still get theirs."""
        if ran is None or ran.success or not self.written_id or self._opened:
            return
        name, term, sealed = opening(ran.info.raw_cell)
        if self.assignment.is_called(name):
            hw = Homework(name, self.written_id, term=term, sealed=sealed)
            get_ipython().user_ns.update(cl=course_lib, STUDENT_ID=self.written_id, hw=hw)

    def _record(self, **entry: Any) -> None:
        with self.journal.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


def _had_other_numbers(question: Question, student_id: str) -> bool:
    """Did the question file in the notebook show this student other numbers than ours does?"""
    packed = parcel.carried.get(question.homework)
    if not packed:
        return False
    try:
        carried = parcel.carried_assignment(
            question.homework, packed, question.term, question.sealed
        )
        shown = carried.find(question.name).problem(student_id)
    except Refusal:
        return False
    return not question.problem(student_id).has_numbers_of(shown)


probe: Probe


def start(job: str) -> None:
    global probe
    Homework._observer = probe = Probe(*pickle.loads(Path(job).read_bytes()))
    shell = get_ipython()
    shell.ask_exit = sys.exit  # so that exit() ends its cell, and not the kernel
    shell.InteractiveTB.set_mode("Minimal")
    shell.events.register("post_run_cell", probe.after_cell)
    blocked.watch(shell)
    _discard_output(shell)


def _discard_output(shell: Any) -> None:
    """Marks do not depend on output, so none is kept, and no amount of it can jam the kernel."""
    sys.stdout = sys.stderr = nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    os.dup2(nowhere.fileno(), 1)
    # A cell's last value is not drawn, but is still kept as `_`.
    shell.displayhook.compute_format_data = lambda value: ({}, {})
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
