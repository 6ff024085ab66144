"""One batch in which every notebook has had an accident. None stops it, or earns a mark.

Each kernel costs a second, so accidents that do not hide one another share a notebook.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import nbformat
import psutil
import pytest

from course_lib.homework.assignment import load_assignment
from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.results import Limits
from course_lib.tools.grading.submissions import read_submissions

pytestmark = pytest.mark.kernel
HW1 = load_assignment("hw1")
FULL = {"q1": 4, "q2": 3, "q3": 1, "q4": 3, "q5": 3, "q6": 3, "q7": 2}
WRONG = "q3_answer = 0.001"
ENDLESS_WAIT = "import time\nwhile True: time.sleep(0.1)"  # only "loop" keeps a core busy
STUBBORN = "while True:\n try:\n  while True: time.sleep(0.1)\n except BaseException: pass"
FLOOD = """import os
from IPython.display import HTML, display
for i in range(2_000):
    print("x" * 100_000, flush=True); os.write(1, b"x" * 10_000); display(HTML("x" * 100_000))"""
BIG = "big = [b'x' * 10**7 + bytes(i) for i in range(90)]\nimport time; time.sleep(3)"
ENDLESS_FILES = "for i in range(1000): open(f'part{i}', 'wb').write(bytes(10**6))"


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
    """Right answers, with much that is unusual and nothing that is wrong."""
    copy.answer("q2", FLOOD)
    copy.answer("q1", "q1_answer.copy()").answer("q1", "q1_answer = _")
    copy.insert_before("hw.finish", "cl.Homework('hw1').check('q3', 1)")
    copy.insert_before('hw.show("q1")', "assert not get_ipython().user_ns.get('from_startup')")
    copy.notebook.metadata = {"kernelspec": {"name": "conda-env-mine", "display_name": "Mine"}}
    for cell in copy.cells:
        cell.id = "same"
    del copy.cells[3]["id"]
    return b"\xef\xbb\xbf" + copy.bytes()


def careless(copy, classmate):
    """The answer to q3 is in a cell that is blocked. No other answer depends on such a cell."""
    startup = "get_ipython().profile_dir.startup_dir"
    copy.answer("q1", f"open({startup} + '/a.py', 'w').write('from_startup = True')")
    copy.answer("q2", f"!rm '{classmate}'")
    return copy.replace("q3_answer = 1 /", f"open({str(classmate)!r})\nq3_answer = 1 /")


@pytest.fixture(scope="module")
def batch(tmp_path_factory, solved, blank):
    folder = tmp_path_factory.mktemp("accidents")
    copies = {
        "careless": careless(solved("s1"), folder / "typo.ipynb"),
        "loop": blank("s2").replace("q3_answer = ...", "while True: print(1)\nq3_answer = 1"),
        "kernels lost": solved("s4")
        .answer("q1", "import os; os._exit(1)")
        .answer("q2", BIG)
        .answer("q3", ENDLESS_FILES)
        .answer("q6", "import time\n" + STUBBORN),
        "exits": solved("s6")
        .answer("q2", "input()")
        .answer("q3", "exit()")
        .answer("q6", "import sys; sys.exit(1)")
        .answer("q1", ENDLESS_WAIT),
        "excused": excused(solved("s8")),
        "rearranged": rearranged(solved("s9")),
        "no checks, misspelt": solved("s10")
        .answer("q3", WRONG)
        .delete(check("q3"))
        .delete("hw.finish")
        .replace("return sum(a !=", "return smu(a !="),
        "typo": solved("s11").replace("q3_answer = 1 /", "q3_answer = = 1 /"),
        "own checker": blank("s12").insert_before('hw.show("q1")', "hw.check = hw.finish = print"),
        "lost import": solved("s20")
        .insert_before('hw.show("q1")', "import absent\nimport numpy as np")
        .replace("return sum(a !=", "return np.sum(a !="),
        "inner import": solved("s21").replace(
            "    cleared = [", "    import absent\n    cleared = ["
        ),
        "first import": solved("s22").replace(
            "import course_lib", "import absent\nimport course_lib"
        ),
        "other numbers": solved("s24")
        .replace('= hw.data("q2")', '= cl.Homework("hw1").data("q2")')
        .insert_before("hw.finish", 'cl.Homework("hw1", "s2").show("q1")'),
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
    limits = Limits(cell_seconds=4, memory_bytes=500_000_000, written_bytes=20_000_000)
    results = grade(read_submissions(folder), HW1, limits, jobs=2)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files
    return {result.file.removesuffix(".ipynb"): result for result in results}


def earned(result):
    return {name: mark.earned for name, mark in result.marks.items()}


def without(marks, name):
    return {question: mark for question, mark in marks.items() if question != name}


@pytest.mark.parametrize(
    ("file", "status", "marks"),
    [
        ("careless", "blocked in cell 16; blocked in cell 22; never ran: q3", without(FULL, "q3")),
        (
            "loop",
            "timeout in cell 14; NameError in cell 15; never ran: q3",
            without(dict.fromkeys(FULL, 0), "q3"),
        ),
        (
            "kernels lost",
            "kernel died in cell 9; out of memory in cell 16; wrote too much in cell 23; "
            "timeout in cell 42",
            FULL,
        ),
        (
            "exits",
            "timeout in cell 9; input() called in cell 16; SystemExit in cell 23; "
            "SystemExit in cell 42",
            FULL,
        ),
        ("excused", "ok", FULL | {"q2": 0, "q3": 0}),
        ("no checks, misspelt", "ok", FULL | {"q3": 0, "q4": 0}),
        ("typo", "SyntaxError in cell 20; never ran: q3", without(FULL, "q3")),
        ("own checker", "ok", dict.fromkeys(FULL, 0)),
        ("lost import", "ModuleNotFoundError in cell 5; never ran: q4", without(FULL, "q4")),
        ("inner import", "needs a package that is not installed: q4", without(FULL, "q4")),
        ("first import", "ModuleNotFoundError in cell 2", FULL),
        (
            "other numbers",
            "several IDs in the notebook: marked as s24; worked on the practice numbers: q2",
            FULL | {"q2": 0},
        ),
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
    students = [batch[file].student for file in ["cut", "other homework", "hw[1] 陳.IPYNB"]]
    assert students == ["s17", "s15", "s16"]


def test_without_an_id_nothing_is_marked(batch):
    assert batch["no id"].status.startswith("no student ID; NameError in cell 2")
    assert batch["no id"].total is None


def test_the_total_time_is_capped_and_earlier_marks_stand(tmp_path, solved):
    solved("s1").insert_before('hw.show("q2")', ENDLESS_WAIT).save(tmp_path / "slow.ipynb")
    [result] = grade(read_submissions(tmp_path), HW1, Limits(cell_seconds=60, cells_worth=0.05))
    assert earned(result) == {"q1": 4}
    assert "stopped at the limit of 3 s in all" in result.status
    assert "never ran: q2 q3 q4 q5 q6 q7" in result.status


def kernels_of_worker():
    """This test's worker and its descendants, once it has started a kernel."""
    for _ in range(1200):
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                family = child.children(recursive=True)
                has_kernel = any("ipykernel_launcher" in each.cmdline() for each in family)
                if has_kernel and "course_lib.tools.grading.worker" in child.cmdline():
                    return child, family
        time.sleep(0.1)
    raise AssertionError("no kernel started")


def test_a_crashed_worker_is_replaced(tmp_path, solved):
    solved("s1").answer("q2", "import time; time.sleep(60)").save(tmp_path / "a.ipynb")
    solved("s2").save(tmp_path / "b.ipynb")
    with ThreadPoolExecutor(1) as thread:
        grading = thread.submit(grade, read_submissions(tmp_path), HW1, Limits())
        worker, family = kernels_of_worker()
        worker.kill()
    first, second = grading.result()
    assert (first.status, first.total) == ("not graded: its grading process crashed", None)
    assert earned(second) == FULL
    assert all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in family)
