"""Runs inside a submission's kernel, and writes each mark to a journal that outlives the kernel."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from IPython import get_ipython

from course_lib.homework.assignment import Question, load_assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.marks import Mark
from course_lib.homework.student import Homework


class Probe:
    def __init__(self, homework: str, written_id: str, journal: str) -> None:
        self.assignment = load_assignment(homework)
        self.student_id = written_id
        self.has_opened = False
        self.journal = Path(journal)

    def opened(self, homework: str, student_id: str) -> None:
        if homework != self.assignment.name:
            return
        # A look at the practice numbers does not make a notebook anonymous.
        if student_id != PRACTICE_ID or not self.has_opened:
            self.student_id, self.has_opened = student_id, True
            self._record(student=student_id)

    def checked(self, question: Question, student_id: str, mark: Mark, by: str = "student") -> None:
        if question.homework == self.assignment.name:
            self._record(student=student_id, question=question.name, by=by, mark=asdict(mark))

    def check(self, name: str) -> None:
        """The course's own check, which needs nothing from the notebook but the answer."""
        question, variables = self.assignment.questions[name], get_ipython().user_ns
        if self.student_id and question.variable in variables:
            mark = question.mark(question.problem(self.student_id), variables[question.variable])
            self.checked(question, self.student_id, mark, by="course")

    def _record(self, **entry: Any) -> None:
        with self.journal.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


probe: Probe


def start(homework: str, written_id: str, journal: str) -> None:
    global probe
    Homework._observer = probe = Probe(homework, written_id, journal)
    shell = get_ipython()
    shell.ask_exit = sys.exit  # so that exit() ends its cell, and not the kernel
    shell.InteractiveTB.set_mode("Minimal")
    _discard_output(shell)


def _discard_output(shell: Any) -> None:
    """Marks do not depend on output, so none is kept, and no amount of it can jam the kernel."""
    sys.stdout = sys.stderr = nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    for descriptor in (1, 2):
        os.dup2(nowhere.fileno(), descriptor)
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
