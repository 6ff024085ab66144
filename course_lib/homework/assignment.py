"""A homework's questions, and the one way to load them: by running a question file's text."""

import hashlib
import importlib.util
import keyword
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from course_lib.homework.blame import blaming
from course_lib.homework.draws import PRACTICE_ID, standard_term
from course_lib.homework.kinds import Problem, Written
from course_lib.homework.question import Pose, Question
from course_lib.refusal import Refusal

SHIPPED = Path(__file__).parent  # laid out as a teacher's folder is
NAME = re.compile(r"(?!hw\d+_)[a-z][a-z0-9_-]{0,39}")
NAME_RULE = "Use up to 40 letters, digits, _ and -, with a letter first, and not like hw1_more."
_GRADEBOOK_COLUMNS = ("student", "file", "status", "total", "max")


@dataclass
class Assignment:
    """A homework's questions. A question file makes one, with the file's name and a title.

    >>> from course_lib.homework import Count, Worked
    >>> homework = Assignment("quiz1", "Quiz 1")
    >>> @homework.question("q1", "Count the errors", hints=["There are two kinds of error."])
    ... def errors(draw):
    ...     fp, fn = draw.integers(1, 9, 2)
    ...     return Worked(shown=f"FP is {fp} and FN is {fn}.", parts=[Count("errors", fp + fn)])
    >>> homework.take("hw1", "q2")
    >>> homework.marks_available()
    {'q1': 1, 'q2': 3}
    """

    name: str
    title: str
    questions: dict[str, Question] = field(default_factory=dict, repr=False)
    source: str = field(default="", repr=False)  # the question file's text
    file: str = ""
    term: str = ""
    sealed: bool = False
    corrected: "Assignment | None" = field(default=None, repr=False)

    def question(
        self, name: str, title: str, *, hints: Sequence[str] = (), function: str = ""
    ) -> Callable[[Pose], Pose]:
        """Add a question. Its answer is `function` if that is named, and else `<name>_answer`."""

        def add(pose: Pose) -> Pose:
            listed = [hints] if isinstance(hints, str) else list(hints)
            self._add(Question(self.name, name, title, listed, function, pose))
            return pose

        return add

    def take(self, homework: str, question: str, *, name: str = "") -> None:
        """Add a shipped question, with new numbers, under its own name or under `name`."""
        taken = load_assignment(homework).find(question)
        self._add(replace(taken, homework=self.name, name=name or taken.name))

    def _add(self, question: Question) -> None:
        name, variable = question.name, question.variable
        if not (name.isidentifier() and name.islower()) or name in _GRADEBOOK_COLUMNS:
            raise Refusal(f'{name!r} cannot name a question. Use a name such as "q1".')
        if not variable.isidentifier() or keyword.iskeyword(variable):
            raise Refusal(f"{variable!r} cannot name a function.")
        if name in self.questions:
            raise Refusal(f"{self.name} has two questions called {name}.")
        if any(other.variable == variable for other in self.questions.values()):
            raise Refusal(f"{self.name} has two answers called {variable}.")
        self.questions[name] = question

    def find(self, question: str) -> Question:
        """The question of that name, in any letter case."""
        if (key := standard_name(question)) not in self.questions:
            known = ", ".join(self.questions)
            raise Refusal(f"{self.name} has no question {question!r}. It has {known}.")
        return self.questions[key]

    def edition(self, term: str = "", sealed: bool = False) -> "Assignment":
        """The same questions, with the numbers of that term's open or sealed handout."""
        term = standard_term(term)
        corrected = self.corrected.edition(term, sealed) if self.corrected else None
        later = corrected.questions if corrected else {}
        questions = {
            name: replace(question, term=term, sealed=sealed, corrected=later.get(name))
            for name, question in self.questions.items()
        }
        return replace(self, questions=questions, term=term, sealed=sealed, corrected=corrected)

    def is_called(self, name: str) -> bool:
        return standard_name(name) == self.name

    @property
    def is_shipped(self) -> bool:
        return Path(self.file).parent == SHIPPED / "questions"

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.term}\n{self.source}".encode()).hexdigest()[:16]

    @cached_property
    def _practice(self) -> dict[str, Problem]:
        return {name: question.problem(PRACTICE_ID) for name, question in self.questions.items()}

    @property
    def written(self) -> list[str]:
        """The questions that a person marks."""
        return [name for name, problem in self._practice.items() if isinstance(problem, Written)]

    def marks_available(self) -> dict[str, int]:
        """What each question is worth."""
        return {name: problem.out_of for name, problem in self._practice.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the text that was loaded here, even if the file has changed."""
        return from_source_corrected, (
            self.source,
            self.file,
            self.term,
            self.sealed,
            self.corrected,
        )


def question_files(course: Path) -> dict[str, Path]:
    paths = sorted((course / "questions").glob("*.py"))
    return {path.stem.lower(): path for path in paths if not path.name.startswith(("_", "."))}


def course_around(folder: Path) -> Path:
    """Where a notebook in this folder looks for questions/."""
    return folder.parent if folder.name == "solutions" else folder


def homework_names() -> list[str]:
    return list(question_files(SHIPPED))


def standard_name(name: object) -> str:
    return str(name).strip().lower()


def load_assignment(name: str, course: Path | None = None, term: str = "") -> Assignment:
    """A homework of the teacher's folder `course`, or else a shipped one."""
    files = question_files(SHIPPED)
    if course is not None:
        if not (course := course.expanduser()).is_dir():
            raise Refusal(f"There is no folder '{course}'.")
        files |= question_files(course.resolve())
    if (found := standard_name(name)) not in files:
        own = f"'{course / 'questions'}' has no {name}.py" if course else "your own needs --course"
        raise Refusal(f"There is no homework {name!r}: {own}. Choose from {', '.join(files)}.")
    with blaming(file := str(files[found])):
        source = importlib.util.decode_source(files[found].read_bytes())
    return from_source(source, file, term)


@lru_cache(maxsize=64)
def from_source(source: str, file: str, term: str = "", sealed: bool = False) -> Assignment:
    name = Path(file).stem.lower()
    # Listed as a module, because dataclasses look theirs up.
    module = sys.modules[f"<{name}>"] = ModuleType(f"<{name}>")
    with blaming(file):
        exec(compile(source, file, "exec"), vars(module))
        homework = getattr(module, "homework", None)
        if not NAME.fullmatch(name):
            raise Refusal(f"rename this file. {NAME_RULE}")
        if not (isinstance(homework, Assignment) and homework.name == name):
            raise Refusal(f'it needs the line `homework = Assignment("{name}", "A title")`.')
        if not homework.questions:
            raise Refusal("it has no questions. Each begins with `@homework.question(...)`.")
    if homework.sealed and not sealed:
        raise Refusal(f"{name} is sealed. Leave the `hw = ...` line as it was handed out.")
    return replace(homework, source=source, file=file).edition(term, sealed)


def from_source_corrected(
    source: str, file: str, term: str, sealed: bool, corrected: Assignment | None
) -> Assignment:
    """The questions as they were handed out, to be marked with a later file's answers too."""
    handed = from_source(source, file, term, sealed)
    return replace(handed, corrected=corrected).edition(term, sealed) if corrected else handed
