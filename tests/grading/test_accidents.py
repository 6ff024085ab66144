"""One batch in which every notebook has had an accident. None stops it, or earns a mark."""

import nbformat
import psutil
import pytest

from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.results import Limits
from course_lib.tools.grading.submissions import read_submissions

pytestmark = pytest.mark.kernel
FULL = {"q1": 4, "q2": 3, "q3": 1, "q4": 3, "q5": 3, "q6": 3, "q7": 2}
WRONG = "q3_answer = 0.001"
STUBBORN = "while True:\n try:\n  while True: time.sleep(0.1)\n except BaseException: pass"
FLOOD = """import os
from IPython.display import HTML, display
for i in range(2_000):
    print("x" * 100_000, flush=True); os.write(1, b"x" * 10_000); display(HTML("x" * 100_000))"""


def check(question):
    return f'hw.check("{question}"'


def excused(copy):
    """Wrong answers, under everything that would make nbval itself look away."""
    copy.answer("q3", WRONG).answer("q2", "# NBVAL_SKIP\nq2_answer = [0.001] * 3")
    copy.replace(check("q3"), "# NBVAL_SKIP\n" + check("q3"))
    last = copy.cells[-1]
    last.metadata.tags = ["raises-exception", "nbval-skip"]
    last.outputs = [nbformat.v4.new_output("stream", text="19 of 19 marks")]
    return copy


def rearranged(copy):
    copy.delete(check("q1"))
    copy.delete(check("q2")).insert_before('hw.show("q1")', 'hw.check("q2", ...)')
    copy.insert_before("hw.finish", *['hw.check("q3", q3_answer)'] * 2)
    copy.answer("q6", "mine = q6_answer; del q6_answer").replace('"q6", q6_answer', '"q6", mine')
    copy.insert_before("hw.finish", "q3_answer = q7_answer = negative_predictive_value = 0")
    return copy


def odd_file(copy):
    copy.notebook.metadata = {"kernelspec": {"name": "conda-env-mine", "display_name": "Mine"}}
    for cell in copy.cells:
        cell.id = "same"
    del copy.cells[3]["id"]
    return b"\xef\xbb\xbf" + copy.bytes()


@pytest.fixture(scope="module")
def batch(tmp_path_factory, solved, blank):
    folder = tmp_path_factory.mktemp("accidents")
    child = f"""import subprocess, sys
command = [sys.executable, "-c", "import time; time.sleep(300)"]
child = subprocess.Popen(command, start_new_session=True)
open({str(folder.parent / "child.pid")!r}, "w").write(str(child.pid))"""
    copies = {
        "stubborn": solved("s1").answer("q2", "import time\n" + STUBBORN),
        "loop": blank("s2").replace("q3_answer = ...", "while True: print(1)\nq3_answer = 1"),
        "loop, then work": solved("s3").answer("q2", "while True: pass").answer("q3", WRONG),
        "dies": solved("s4").answer("q2", "import os; os._exit(1)"),
        "memory": solved("s5").answer(
            "q2", "big = [b'x' * 10**7 + bytes(i) for i in range(90)]\nimport time; time.sleep(3)"
        ),
        "exits": solved("s6")
        .answer("q2", "input()")
        .answer("q3", "exit()")
        .answer("q6", "import sys; sys.exit(1)"),
        "noisy": solved("s7").answer("q2", FLOOD).answer("q3", child),
        "excused": excused(solved("s8")),
        "rearranged": rearranged(solved("s9")),
        "no checks": solved("s10").answer("q3", WRONG).delete(check("q3")).delete("hw.finish"),
        "typo": solved("s11").replace("q3_answer = 1 /", "q3_answer = = 1 /"),
        "own checker": blank("s12").insert_before('hw.show("q1")', "hw.check = hw.finish = print"),
        "practice too": solved("s13").insert_before(
            "hw.finish", "cl.Homework('hw1').check('q3', 1)"
        ),
        "underscore": solved("s18").answer("q1", "q1_answer.copy()").answer("q1", "q1_answer = _"),
        "a friend's too": solved("s19").insert_before(
            "hw.finish", 'cl.Homework("hw1", "s2").show("q1")'
        ),
        "lost import": solved("s20")
        .insert_before('hw.show("q1")', "import absent\nimport numpy as np")
        .replace("return sum(a !=", "return np.sum(a !="),
        "inner import": solved("s21").replace(
            "    cleared = [", "    import absent\n    cleared = ["
        ),
        "first import": solved("s22").replace(
            "import course_lib", "import absent\nimport course_lib"
        ),
        "misspelt": solved("s23").replace("return sum(a !=", "return smu(a !="),
        "on practice": solved("s24").replace('= hw.data("q2")', '= cl.Homework("hw1").data("q2")'),
        "no id": blank("x").replace('"x"', "s14"),
        "other homework": solved("s15", "hw2"),
    }
    files = {f"{name}.ipynb": copy.bytes() for name, copy in copies.items()}
    files |= {
        "hw[1] 陳.IPYNB": odd_file(solved("s16")),
        "cut.ipynb": solved("s17").bytes()[:5000],
        "empty.ipynb": b"",
        "._x.ipynb": b"\0\5\26\7",
        "conftest.py": b"raise SystemExit",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    limits = Limits(cell_seconds=6, memory_bytes=500_000_000)
    results = grade(read_submissions(folder), "hw1", limits, jobs=3)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files
    return {result.file.removesuffix(".ipynb"): result for result in results}


def earned(result):
    return {name: mark.earned for name, mark in result.marks.items()}


def without(marks, name):
    return {question: mark for question, mark in marks.items() if question != name}


@pytest.mark.parametrize(
    ("file", "status", "marks"),
    [
        ("stubborn", "timeout in cell 15", FULL),
        (
            "loop",
            "timeout in cell 14; NameError in cell 15; never ran: q3",
            without(dict.fromkeys(FULL, 0), "q3"),
        ),
        ("loop, then work", "timeout in cell 15", FULL | {"q3": 0}),
        ("dies", "kernel died in cell 15", FULL),
        ("memory", "out of memory in cell 15", FULL),
        ("exits", "input() called in cell 15; SystemExit in cell 22; SystemExit in cell 41", FULL),
        ("noisy", "ok", FULL),
        ("excused", "ok", FULL | {"q2": 0, "q3": 0}),
        ("no checks", "ok", FULL | {"q3": 0}),
        ("typo", "SyntaxError in cell 20; never ran: q3", without(FULL, "q3")),
        ("own checker", "ok", dict.fromkeys(FULL, 0)),
        ("practice too", "ok", FULL),
        ("underscore", "ok", FULL),
        ("a friend's too", "several IDs in the notebook: marked as s19", FULL),
        ("lost import", "ModuleNotFoundError in cell 5; never ran: q4", without(FULL, "q4")),
        ("inner import", "needs a package that is not installed: q4", without(FULL, "q4")),
        ("first import", "ModuleNotFoundError in cell 2", FULL),
        ("misspelt", "ok", FULL | {"q4": 0}),
        ("on practice", "worked on the practice numbers: q2", FULL | {"q2": 0}),
        ("hw[1] 陳.IPYNB", "ok", FULL),
        ("other homework", "this is hw2, not hw1", {}),
        ("cut", "the notebook is damaged or cut short", {}),
        ("empty", "the file is empty", {}),
        ("._x", "skipped: a system file or an automatic backup", {}),
        ("conftest.py", "not a notebook", {}),
    ],
)
def test_each_accident_is_named_and_costs_only_its_own_question(batch, file, status, marks):
    assert (batch[file].status, earned(batch[file])) == (status, marks)


def test_deleted_moved_and_repeated_checks_and_reused_names_mark_each_answer_once(batch):
    assert earned(batch["rearranged"]) == FULL


def test_the_student_is_known_even_from_a_damaged_file(batch):
    assert [batch[f].student for f in ["cut", "other homework", "practice too"]] == [
        "s17",
        "s15",
        "s13",
    ]


def test_without_an_id_nothing_is_marked(batch):
    assert batch["no id"].status.startswith("no student ID; NameError in cell 2")
    assert batch["no id"].total is None


def test_a_process_that_a_notebook_started_is_ended(batch, tmp_path_factory):
    pid = int((tmp_path_factory.getbasetemp() / "child.pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_the_total_time_is_capped_and_earlier_marks_stand(tmp_path, solved):
    solved("s1").insert_before('hw.show("q2")', "while True: pass").save(tmp_path / "slow.ipynb")
    [result] = grade(read_submissions(tmp_path), "hw1", Limits(cell_seconds=60, cells_worth=0.25))
    assert earned(result) == {"q1": 4}
    assert "stopped at the limit of 15 s in all" in result.status
    assert "never ran: q2 q3 q4 q5 q6 q7" in result.status


def test_a_crashed_worker_is_replaced(tmp_path, solved):
    crash = """import psutil
worker = "course_lib.tools.grading.worker"
next(p for p in psutil.Process().parents() if worker in p.cmdline()).kill()"""
    solved("s1").answer("q2", crash).save(tmp_path / "a.ipynb")
    solved("s2").save(tmp_path / "b.ipynb")
    first, second = grade(read_submissions(tmp_path), "hw1", Limits())
    assert (first.status, first.total) == ("not graded: its grading process crashed", None)
    assert earned(second) == FULL
