"""A run that is cut short keeps its rows, and the same command goes on from there."""

import csv
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from course_lib.homework.assignment import SHIPPED
from course_lib.homework.marks import Mark
from course_lib.tools.cli import main
from course_lib.tools.grading import resuming
from course_lib.tools.grading.batch import INTERRUPTED
from course_lib.tools.grading.results import Result

WORDS = ["grade", "in", "--homework", "hw1", "--out", "g.csv", "--jobs", "1", "--timeout", "600"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="It has no such signals or limits.")


def totals(text=None):
    rows = csv.reader((text or Path("g.csv").read_text("utf-8-sig")).splitlines())
    return [row[3] for row in list(rows)[1:]]


def kernels_of(process):
    with suppress(psutil.Error):
        family = process.children(recursive=True)
        return [child for child in family if "ipykernel" in " ".join(child.cmdline())]


@pytest.fixture
def half_way(tmp_path, monkeypatch, solved):
    """A real run of two notebooks, held in the second until the file `go` exists."""
    monkeypatch.chdir(tmp_path)
    wait = f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.1)"
    solved("a", "hw2").save(tmp_path / "in" / "a.ipynb")  # its row needs no kernel
    solved("b").answer("q2", wait).save(tmp_path / "in" / "b.ipynb")
    process = psutil.Popen(
        [sys.executable, "-m", "course_lib.tools.cli", *WORDS],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # even under nohup
    )
    try:
        journal = Path("g-unfinished/journal")
        deadline = time.monotonic() + 200
        while not (journal.exists() and journal.read_text() and kernels_of(process)):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        yield process
    finally:
        if process.poll() is None:
            process.kill()


def go_on(monkeypatch):
    """The same command again, with no kernels. Says whose notebooks were left to grade."""
    left = []

    def grade(submissions, *_, **_options):
        left.extend(each.written_id for each in submissions)
        return [Result(each.file, each.written_id, {"q1": Mark(4, 4, [])}) for each in submissions]

    monkeypatch.setattr(resuming, "grade", grade)
    assert main(WORDS) == 0
    return left


@pytest.mark.kernel
@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_a_signal_keeps_the_finished_rows_and_leaves_nothing_running(
    half_way, name, capsys, monkeypatch
):
    assert main(WORDS) == 2 and "Another run is still grading" in capsys.readouterr().err
    family = half_way.children(recursive=True)
    scratch = {Path(child.cwd()) for child in family} - {Path.cwd()}
    half_way.send_signal(getattr(signal, name))
    assert "Traceback" not in half_way.communicate(timeout=60)[1]
    if name != "SIGKILL":
        assert (half_way.returncode, totals()) == (130, ["", ""])
        assert "this is hw2" in Path("g.csv").read_text("utf-8")
    assert len(family) >= 2  # the worker and its kernel
    _, left = psutil.wait_procs(family, timeout=3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
    assert scratch and not any(folder.exists() for folder in scratch)

    assert (go_on(monkeypatch), totals()) == (["b"], ["", "4"])
    assert len(list(Path("g-feedback").iterdir())) == 2 and not Path("g-unfinished").exists()


@pytest.mark.kernel
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="It cannot limit another process.")
def test_a_full_disk_prints_the_marks_and_keeps_the_saved_rows(half_way, monkeypatch):
    half_way.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    Path("go").touch()
    printed, complaint = half_way.communicate(timeout=120)
    assert half_way.returncode == 2 and "Is the disk full" in complaint
    assert totals(printed[printed.index("student,") :]) == ["", "19"]
    assert not Path("g.csv").exists() and go_on(monkeypatch) == ["b"]


@pytest.fixture
def run(tmp_path, monkeypatch, blank):
    """Runs the command with no kernels, stopping after so many files. Says whose were graded."""
    monkeypatch.chdir(tmp_path)
    for student in "abc":
        blank(student).save(tmp_path / "in" / f"{student}.ipynb")

    def run(*options, files=3, notes=(), status=None):
        graded = []

        def grade(submissions, *_, finished, **_options):
            for each in submissions[:files]:
                graded.append(each.written_id)
                result = Result(each.file, each.written_id, {"q1": Mark(4, 4, [])}, list(notes))
                finished(each, result)
                yield result
            yield from (Result.unmarked(each, INTERRUPTED) for each in submissions[files:])

        monkeypatch.setattr(resuming, "grade", grade)
        assert main([*WORDS, *options]) == (status or (0 if files == 3 else 130))
        return "".join(graded)

    return run


def test_a_changed_submission_is_graded_again(run, blank):
    assert run(files=2) == "ab"
    blank("a").answer("q3", "q3_answer = 1").save(Path("in/a.ipynb"))
    assert run() == "ac"
    assert run(status=2) == ""  # a whole gradebook is never replaced


@pytest.mark.parametrize("change", [["--homework", "hw2"], ["--timeout", "5"], ["--term", "2027"]])
def test_no_row_is_reused_under_other_rules(run, change):
    run(files=2)
    assert run(*change) == "abc"


def test_no_row_is_reused_once_a_question_has_changed(run):
    Path("mine/questions").mkdir(parents=True)
    source = (SHIPPED / "questions" / "hw1.py").read_text("utf-8")
    Path("mine/questions/hw1.py").write_text(source, "utf-8")
    run("--course", "mine", files=2)
    assert run("--course", "mine", files=0) == "" and totals() == ["4", "4", ""]
    Path("mine/questions/hw1.py").write_text(
        f"{source}homework.take('hw2', 'q1', name='q8')", "utf-8"
    )
    assert run("--course", "mine") == "abc"


def test_a_torn_line_costs_only_its_own_row(run):
    run(files=2)
    journal = Path("g-unfinished/journal")
    lines = journal.read_text().splitlines()
    for path in [Path("g.csv"), *Path().glob("g-*.*"), *Path("g-feedback").iterdir()]:
        path.unlink()  # a run that is killed leaves only its journal
    Path("g-feedback").rmdir()
    journal.write_text("\n".join([*lines[:-1], lines[-1][:90]]))
    assert run(files=1) + run() == "bc"


@pytest.mark.parametrize("name", ["g-report.html", "g-feedback/hw1-a.html"])
def test_what_the_teacher_changed_is_not_replaced(run, name, capsys):
    run(files=2)
    Path(name).write_text("my notes")
    assert run(status=2) == "" and "has changed since" in capsys.readouterr().err
    assert Path(name).read_text() == "my notes"
    Path(name).rename("g-feedback/notes.txt")
    assert run() == "c" and Path("g-feedback/notes.txt").read_text() == "my notes"


def test_rows_that_the_machine_may_have_spoilt_are_tried_again(run):
    run(files=1)
    assert run(notes=["OSError in the check of q2"]) == "bc"
    assert run() == "bc"


def test_the_outputs_may_stand_among_the_submissions(run):
    run("--out", "in/g.xlsx", files=2)
    assert run("--out", "in/g.xlsx") == "c"
