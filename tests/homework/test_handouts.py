import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.homework.notebook_format import Cell, is_solution, may_be_for_students, stray_label
from course_lib.tools.authoring.handouts import Solution, handout
from course_lib.tools.cli import main
from course_lib.tools.grading.published import copied_questions
from course_lib.tools.notebook_files import NOTEBOOKS

SOLUTIONS = NOTEBOOKS / "solutions"
SEALED_AND_DONE = Path(__file__).parent / "frozen/by_9522913/handed_in/sealed.ipynb"


def test_the_handouts_match_the_solutions():
    solutions = [Solution.read(path) for path in sorted(SOLUTIONS.glob("*.ipynb"))]
    assert [solution.homework for solution in solutions] == homework_names()
    fresh = {s.path.name: handout(s, load_assignment(s.homework)) for s in solutions}
    saved = {path.name: path.read_bytes() for path in (NOTEBOOKS / "homework").glob("*.ipynb")}
    assert saved == fresh, "run `course build`"


@pytest.mark.parametrize("homework", homework_names())
def test_notebooks_are_clean_and_ask_every_question(homework, solved, blank):
    for copy in solved("me", homework), blank("me", homework):
        assert copy.notebook.metadata.course_lib.format == 1
        assert not any(cell.get("outputs") for cell in copy.cells)
    text = "\n".join(cell.source for cell in blank("me", homework).cells)
    assert text.endswith("hw.finish()")
    assert "solution" not in text.lower()
    for name, question in load_assignment(homework).questions.items():
        assert f"## {name}: {question.title}\n" in text
        assert f'hw.check("{name}", {question.variable})' in text


@pytest.mark.parametrize("homework", homework_names())
def test_a_blank_copy_runs_to_its_last_cell_with_nothing_attempted(homework, blank):
    *before, last = (c.source for c in blank("me", homework).cells if c.cell_type == "code")
    variables = {}
    exec("\n".join(before), variables)
    with pytest.raises(AssertionError) as unfinished:
        exec(last, variables)
    assert str(unfinished.value).count("not attempted") == len(load_assignment(homework).questions)


@pytest.mark.parametrize(
    ("start", "fate"),
    [
        ("**Solution.** K must be odd.", "left out"),
        ("**Solution:** it should be 3", "left out"),
        ("**Solution** It is 3.", "left out"),
        ("## Solutions\nThey must add up to 9.", "left out"),
        ("**Solution to q3.** It will be 3.", "left out"),
        ("**Solutions.** Both must be 3.", "left out"),
        ("**Solution copy.** The teacher's.", "left out"),
        ("**Solution 2**", "left out"),
        ("**Solutions must be given to 3 decimals**", "kept"),
        ("**Solutions to this quiz should show the working.**", "kept"),
        ("## Solutions are due on Friday", "kept"),
        ("**Solution must be given as a fraction**", "kept"),
        ("Solutions come next week.", "kept"),
        ("**Solution is 42**", "asked"),
        ("**Solution format:** one number", "asked"),
        ("**Solution A contains 5 mg of salt.**", "asked"),
        ("**Solution-focused therapy** was tried.", "asked"),
    ],
)
def test_a_cell_is_left_out_only_if_it_is_labelled_as_a_solution(start, fate):
    cell = Cell("markdown", start)
    assert fate == (
        "asked" if may_be_for_students(cell) else "left out" if is_solution(cell) else "kept"
    )


@pytest.mark.parametrize(
    ("kind", "source", "line"),
    [
        ("markdown", "Solution: it is 3.", "Solution: it is 3."),
        ("markdown", "*Solution.* It is 3.", "*Solution.* It is 3."),
        ("markdown", "> __Model answer__\n> 3", "> __Model answer__"),
        ("markdown", "What is K?\n\n**Solution to q3:** 3", "**Solution to q3:** 3"),
        ("markdown", "<b>Marking scheme</b>: 1 for K", "<b>Marking scheme</b>: 1 for K"),
        ("code", "k = ...\n    ### BEGIN SOLUTION\nhelp = 3", "    ### BEGIN SOLUTION"),
        ("code", "solution: int = ...\nsolution.plot()", ""),
        ("markdown", "Solution A has 5 mg.\n**Solutions must have 3 decimals.**", ""),
        ("markdown", "**Solution.**\nSolution: 3", ""),
    ],
)
def test_a_solutions_label_in_another_style_or_further_down_is_noticed(kind, source, line):
    assert stray_label(Cell(kind, source)) == line


@pytest.mark.parametrize("homework", homework_names())
def test_the_published_solution_is_recognised_and_other_right_work_is_not(homework, solved, blank):
    assignment = load_assignment(homework)
    [path] = SOLUTIONS.glob(f"{homework}_*")

    def copied(notebook, change=lambda code: code):
        code = [change(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
        return copied_questions(code, assignment)

    def disguised(code):
        return (
            code.replace("# Solution", "")
            .replace("data = ", "d=")
            .replace(" data.", " d.")
            .replace('"', "'")
        )

    published = nbformat.read(path, as_version=4)
    assert copied(published) == copied(published, disguised) == list(assignment.questions)
    assert copied(solved("s1", homework)) == copied(blank("s1", homework)) == []


def test_an_untouched_handout_is_renewed_and_a_students_work_is_kept(
    tmp_path, solved, blank, capsys, no_trial
):
    homework = shutil.copytree(NOTEBOOKS / "homework", tmp_path / "homework")
    first, second, third, *_ = sorted(homework.iterdir())
    for path in (first, second, third):
        solved("t1", path.name[:3]).insert_before("hw.finish", "# new").save(
            tmp_path / "solutions" / path.name
        )
    work = blank("s1").save(first).read_bytes()
    third.write_text("{ cut short")
    assert main(["build", str(tmp_path)]) == 2
    assert capsys.readouterr().err.count("Someone has worked in") == 2
    assert first.read_bytes() == work
    assert third.read_text() == "{ cut short"
    assert b"# new" in second.read_bytes()
    assert rb"STUDENT_ID = \"practice\"  # your own" in second.read_bytes()


@pytest.mark.kernel
def test_plain_nbval_passes_right_work_and_names_what_is_not(tmp_path, solved):
    shutil.copy(SEALED_AND_DONE, tmp_path / "right.ipynb")
    solved("s1").answer("q3", "q3_answer = 0.001").save(tmp_path / "wrong.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "--color=no"]
    command += ["-p", "tests.quick_start"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    failed = [line.split()[1] for line in run.stdout.splitlines() if line.startswith("FAILED")]
    assert (run.returncode, failed) == (1, ["wrong.ipynb::Cell"])
    assert "right.ipynb ..." in run.stdout
    assert "Still to do: q3 (not yet)." in run.stdout
