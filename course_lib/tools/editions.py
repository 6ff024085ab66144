"""The editions of a homework that a teacher's folder keeps, and which one a student was handed.

Each build that changes anything adds a folder such as `editions/quiz1-003/`, with the handout and
the question file that it was made from. Grading marks a notebook with the question file of its
edition, and takes corrections from the teacher's current file. It never runs the question file
that a submission carries in place of the teacher's.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment, from_source_corrected, load_assignment
from course_lib.homework.draws import standard_term
from course_lib.homework.notebook_format import (
    Cell,
    blank_fingerprint,
    code_of,
    opening,
    read_notebook,
)
from course_lib.refusal import Refusal

FOLDER = "editions"


@dataclass(frozen=True)
class Edition:
    """One handout that was built."""

    name: str
    handout: Path
    term: str
    sealed: bool
    packed: str = field(repr=False)  # the question file that the handout carries, if any
    # The teacher's question file at the time. It is empty for shipped homework, which keeps its
    # numbers, and where the file had been edited before the folder kept editions.
    source: str = field(repr=False)
    cells: tuple[Cell, ...] = field(repr=False)  # of the handout, without its packed questions


def kept_editions(course: Path, homework: str) -> list[Edition]:
    """The editions in the course's `editions` folder, oldest first."""
    editions = []
    for _, folder in _numbered_folders(course, homework):
        handout, questions = folder / f"{homework}.ipynb", folder / f"{homework}.py"
        try:
            cells, _ = read_notebook(handout.read_bytes())
            source = questions.read_text(encoding="utf-8") if questions.exists() else ""
        except (Refusal, OSError, UnicodeError) as problem:
            raise Refusal(
                f"The edition '{folder}' cannot be read ({problem}). Restore it from a backup, or "
                "delete that folder if no student was handed it."
            ) from None
        editions.append(_edition(folder.name, handout, cells, source))
    return editions


def found_editions(course: Path, homework: str) -> list[Edition]:
    """The handouts in a folder that has kept no editions, oldest first.

    An open handout carries its question file, which is trusted if nobody has worked in the handout.
    """
    editions = []
    for path in sorted(course.glob("homework/*.ipynb"), key=lambda path: path.stat().st_mtime):
        try:
            cells, ours = read_notebook(path.read_bytes())
            if opening("\n".join(code_of(cells))).homework != homework:
                continue
            edition = _edition(path.name, path, cells, "")
            if (
                edition.packed
                and not edition.sealed
                and ours.get("blank") == blank_fingerprint(cells)
            ):
                edition = replace(edition, source=parcel.unpack(edition.packed))
        except Refusal:
            continue
        if edition.packed or edition.term:  # any other is a plain copy of a shipped handout
            editions.append(edition)
    return editions


def editions_in(course: Path, homework: str) -> list[Edition]:
    """Every edition that the folder knows, oldest first."""
    return kept_editions(course, homework) or found_editions(course, homework)


def files_of_next_edition(
    course: Path, homework: str, handout: bytes, source: str
) -> dict[Path, bytes]:
    """What to write in order to keep this handout and its question file."""
    number = 1 + max((number for number, _ in _numbered_folders(course, homework)), default=0)
    folder = course / FOLDER / f"{homework}-{number:03}"
    questions = {folder / f"{homework}.py": source.encode()} if source else {}
    return questions | {folder / f"{homework}.ipynb": handout}


def _numbered_folders(course: Path, homework: str) -> list[tuple[int, Path]]:
    pattern = re.compile(rf"{re.escape(homework)}-(\d+)")
    # A build that failed to write leaves an empty folder.
    folders = {path.parent for path in course.glob(f"{FOLDER}/*/{homework}.*")}
    return sorted(
        (int(found[1]), path) for path in folders if (found := pattern.fullmatch(path.name))
    )


def _edition(name: str, handout: Path, cells: list[Cell], source: str) -> Edition:
    code = code_of(cells)
    _, term, sealed = opening("\n".join(code))
    packed = parcel.packed_in(code)
    shown = tuple(cell for cell in cells if not (packed and packed in cell.source))
    return Edition(name, handout, standard_term(term), sealed, packed, source, shown)


@dataclass
class Issued(Assignment):
    """A homework as most of a class was handed it, with what is needed to mark the others."""

    current: Assignment = field(kw_only=True, repr=False)  # the teacher's file as it is now
    editions: tuple[Edition, ...] = field(default=(), repr=False)
    usual: str = ""  # the name of the edition that most of the class has
    marks_other_terms: bool = False

    @classmethod
    def of(
        cls,
        current: Assignment,
        editions: tuple[Edition, ...] = (),
        usual: str = "",
        marks_other_terms: bool = False,
    ) -> "Issued":
        if isinstance(current, Issued):
            return current
        handed = _as_handed(current, editions, usual, current.term, sealed=False)
        return cls(
            handed.name,
            handed.title,
            handed.questions,
            handed.source,
            current.file,
            handed.term,
            corrected=handed.corrected,
            current=current,
            editions=editions,
            usual=usual,
            marks_other_terms=marks_other_terms,
        )

    def as_handed(self, edition: str, term: str, sealed: bool) -> Assignment:
        """The questions of the edition of that name, with today's corrections."""
        return _as_handed(self.current, self.editions, edition, term, sealed)

    def editions_like(self, term: str, sealed: bool) -> list[Edition]:
        return [each for each in self.editions if (each.term, each.sealed) == (term, sealed)]

    def edition_of(self, code: Iterable[str]) -> Edition | None:
        """The edition whose questions a notebook carries, or else the latest one like it."""
        cells = list(code)
        packed, said = parcel.packed_in(cells), opening("\n".join(cells))
        alike = self.editions_like(_readable_term(said.term) or "", said.sealed)
        carried = [each for each in self.editions if packed and each.packed == packed]
        best = [each for each in carried if each in alike] or carried or alike
        return best[-1] if best else None

    @property
    def fingerprint(self) -> str:
        editions = [(each.name, each.term, each.packed, each.source) for each in self.editions]
        told = self.current.fingerprint, editions, self.usual, self.marks_other_terms
        return hashlib.sha256(ascii(told).encode()).hexdigest()[:16]

    def __reduce__(self) -> tuple[Any, ...]:
        return Issued.of, (self.current, self.editions, self.usual, self.marks_other_terms)


def load_for_grading(
    name: str, course: Path | None, term: str, notebooks: Iterable[Iterable[str]]
) -> Issued:
    """The homework as it was handed to the owners of `notebooks`, each given as its code cells.

    With a `term`, only that term's notebooks are marked. With none, all are, and the class's term
    is the one that most of them have.
    """
    current = load_assignment(name, course, term)
    editions = tuple(editions_in(course.expanduser(), current.name)) if course else ()
    codes = [list(code) for code in notebooks]
    ours = [
        (code, said)
        for code in codes
        if current.is_called((said := opening("\n".join(code))).homework)
    ]
    if not term:
        current = current.edition(_class_term([said.term for _, said in ours], editions))
    issued = Issued.of(current, editions)
    held = [issued.edition_of(code) for code, _ in ours]
    for edition in set(filter(None, held)):  # a file that no longer loads stops the run here
        issued.as_handed(edition.name, edition.term, edition.sealed).marks_available()
    current.marks_available()
    holders = Counter(held)
    of_term = [edition for edition in reversed(editions) if edition.term == current.term]
    usual = max(of_term, key=lambda edition: holders[edition], default=None)
    return Issued.of(current, editions, usual.name if usual else "", marks_other_terms=not term)


def _class_term(written: list[str], editions: tuple[Edition, ...]) -> str:
    """The commonest term. Where the folder knows its terms, no other can be the class's."""
    counts = Counter(term for term in map(_readable_term, written) if term is not None)
    known = [edition.term for edition in reversed(editions)]  # a tie goes to the latest
    return max([*known, ""] if known else ["", *counts], key=lambda term: counts[term])


def _readable_term(written: str) -> str | None:
    try:
        return standard_term(written)
    except Refusal:
        return None


def _as_handed(
    current: Assignment, editions: tuple[Edition, ...], name: str, term: str, sealed: bool
) -> Assignment:
    source = next((each.source for each in editions if each.name == name), "")
    if source in ("", current.source):
        return current.edition(term, sealed)
    file = f"{FOLDER}/{name}/{current.name}.py"
    return from_source_corrected(source, file, term, sealed, current)
