"""Takes a teacher's marking notes out of the question file that an open handout carries."""

import ast
from collections.abc import Iterable

from course_lib.homework.assignment import Assignment, from_source
from course_lib.homework.draws import PRACTICE_ID, TRIAL_IDS
from course_lib.homework.kinds import Written
from course_lib.refusal import Refusal

_IDS = [PRACTICE_ID, *TRIAL_IDS]
_TELLING_WORDS = 4  # so many words in a row are taken to come from the notes


def source_without_notes(assignment: Assignment) -> str:
    """The question file without each `notes=`, and without whatever served only the notes."""
    notes = _notes(assignment)
    if not notes:
        return assignment.source
    tree = ast.parse(assignment.source)
    used_before = _names_used(tree)
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            call.keywords = [each for each in call.keywords if each.arg != "notes"]
    while _drop_definitions(tree, used_before - _names_used(tree)):
        pass
    source = ast.unparse(tree)
    if not _is_clean(source, assignment, notes):
        raise Refusal(
            "An open handout carries the question file, and the marking notes cannot be taken out "
            'of this one. Write them in the call itself, as Written(notes="..."), and draw no '
            "numbers there. Or build it with --sealed."
        )
    return source


def _notes(assignment: Assignment) -> set[str]:
    questions = [assignment.questions[name] for name in assignment.written]
    problems = [question.problem(student) for question in questions for student in _IDS]
    return {each.notes for each in problems if isinstance(each, Written) and each.notes}


def _names_used(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _drop_definitions(tree: ast.AST, unused: set[str]) -> bool:
    """Put `pass` for each statement that only defines unused names. Say whether there was one."""
    dropped = False
    for node in ast.walk(tree):
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            for place, statement in enumerate(block if isinstance(block, list) else []):
                if (defined := _names_defined(statement)) and defined <= unused:
                    block[place], dropped = ast.Pass(), True  # type: ignore[index]
    return dropped


def _names_defined(statement: ast.AST) -> set[str]:
    if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
        return {statement.name}
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return set()
    # A statement that draws must stay, or the numbers after it would change.
    if "draw" in _names_used(statement):
        return set()
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return {ast.unparse(target) for target in targets}


def _is_clean(source: str, assignment: Assignment, notes: set[str]) -> bool:
    """Does it ask the same as before, with no trace of the notes?"""
    try:
        stripped = from_source(source, assignment.file, assignment.term)
        asked = _all_that_is_shown(stripped)
        if asked != _all_that_is_shown(assignment) or _notes(stripped):
            return False
    except Refusal:
        return False
    nodes = ast.walk(ast.parse(source))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
    left = _phrases(text for text in texts if isinstance(text, str))
    return left.isdisjoint(_phrases(notes) - _phrases(asked))


def _all_that_is_shown(assignment: Assignment) -> list[str]:
    texts = []
    for question in assignment.questions.values():
        texts += [question.title, *question.hints]
        for problem in map(question.problem, _IDS):
            texts += [*map(str, problem.shown_as_text), repr(problem.data)]
    return texts


def _phrases(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Every run of a few words, and the whole of each line that is shorter than that."""
    lines = [line.split() for text in set(texts) for line in text.splitlines() if line.strip()]
    return {
        tuple(words[start : start + _TELLING_WORDS])
        for words in lines
        for start in range(max(1, len(words) - _TELLING_WORDS + 1))
    }
