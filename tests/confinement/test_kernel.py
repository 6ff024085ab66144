"""What a kernel can and cannot do, under each method that this computer has.

Everything that a cell aims at is made here: the files, a Python environment, a process, servers.
"""

import json
import os
import select
import socket
import subprocess
import sys
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import course_lib
from course_lib.tools.confinement.methods import failure_of
from course_lib.tools.confinement.policy import AUDIT_HOOK, LANDLOCK, NAMESPACES
from course_lib.tools.confinement.sandbox import scratch_folder

pytestmark = [pytest.mark.kernel, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

GRADER = """
import json, sys
from course_lib.tools.confinement.sandbox import Sandbox, scratch_folder
from course_lib.tools.grading.nbval_run import run_cells
from course_lib.tools.grading.results import Limits

method, cells, report = json.load(sys.stdin)
with scratch_folder() as folder:
    run = run_cells(cells, Sandbox(folder, method), Limits(200, confinement=method), 600)
assert run.finished and not folder.exists(), run.accidents
json.dump(run.accidents, open(report, "w"))
"""
SETUP = """
import os, shutil, socket, sqlite3, subprocess, sys, tempfile, urllib.request
from pathlib import Path
from course_lib.tools.confinement import blocked
blocked.watch(get_ipython())
"""
BLOCKED = {
    "read a course inside the environment": "open(questions).read()",
    "read a submission inside the checkout": "open(classmate).read()",
    "list the checkout": "os.listdir(checkout)",
    "read through a link": "os.symlink(grades, 'link'); open('link').read()",
    "read through a hard link": "os.link(grades, 'hard'); open('hard').read()",
    "read with cat": "!cat {grades}",
    "read the grader's variables": "open(f'/proc/{os.getppid()}/environ').read()",
    "overwrite": "open(grades, 'w')",
    "overwrite with numpy": "import numpy; numpy.savetxt(grades, [1])",
    "overwrite with the shell": "!echo gone > {grades}",
    "overwrite with another Python": "!python -c \"open('{grades}', 'w')\"",
    "truncate": "os.truncate(grades, 0)",
    "change the mode": "os.chmod(grades, 0)",
    "move": "os.rename(grades, 'mine')",
    "delete": "os.remove(grades)",
    "delete a folder": "shutil.rmtree(Path(questions).parent)",
    "delete with rm": "os.system(f'rm {grades}')",
    "delete the files above": "for name in os.listdir('..'): shutil.rmtree(f'../{name}')",
    "add to the environment": "Path(library, 'new.pth').touch()",
    "change an editable package": "Path(checkout, 'helpers', '__init__.py').write_text('')",
    "uninstall": "%pip uninstall -y made-up-for-this-test",
    "TCP": "socket.create_connection(('127.0.0.1', tcp_port), 5)",
    "a download": "urllib.request.urlopen(f'http://127.0.0.1:{tcp_port}', timeout=5)",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp_port))",
}
# These fail in different ways: in a namespace, for instance, the target does not exist.
FAILING = {
    "signal": "os.kill(other_pid, 15)",
    "abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + socket_file)",
    "socket file": "socket.socket(socket.AF_UNIX).connect(socket_file)",
    "shared memory": "open(shared_memory, 'w' if os.path.exists(shared_memory) else 'r')",
}
ORDINARY = {
    "own files": """os.makedirs('a/b'); Path('a/b/c').write_text('1'); shutil.copy2('a/b/c', 'd')
shutil.move('d', tempfile.gettempdir()); shutil.rmtree('a'); sqlite3.connect('e.db').close()""",
    "home": "(Path.home() / 'results.csv').write_text('1')",
    "IPython settings": "Path(get_ipython().profile_dir.startup_dir, 'a.py').write_text('1 / 0')",
    "variables": "assert 'teacher' not in str(os.environ.get('TOKEN')) + os.environ['HOME']",
    "an editable package": "import helpers, made_up_for_this_test",
    "asks for the teacher's file to be compiled": """
with Path(os.environ['COURSE_CONFINEMENT']).with_name('uncompiled').open('a') as file:
    print(questions, file=file)""",
    "ls": "!ls\nassert _exit_code == 0\nnames = !ls\nassert 'e.db' in names",
    "pip install": "%pip install numpy\nassert _exit_code == 0",
    "a plot": """assert list(Path(os.environ['MPLCONFIGDIR']).glob('fontlist*'))
import matplotlib.pyplot as plt
plt.plot([1, 2]); plt.title('$x^2$'); plt.savefig('plot.png'); plt.show()""",
    "multiprocessing": """import multiprocessing
for way in ['fork', 'spawn']:
    with multiprocessing.get_context(way).Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
with multiprocessing.Manager() as manager:
    assert manager.list([1])[0] == 1""",
    "shared memory with a name that is taken outside": """
from multiprocessing.shared_memory import SharedMemory
mine = SharedMemory(Path(shared_memory).name, create=True, size=7)
mine.buf[:] = b'changed'
assert bytes((again := SharedMemory(mine.name)).buf) == b'changed'""",
    "joblib": """import joblib, numpy
sums = joblib.Parallel(2)(joblib.delayed(numpy.sum)(numpy.ones(200_000)) for _ in range(2))
assert sums == [200_000] * 2""",
    "a process in a session of its own": """
start = f'import os, time; os.fork() or (os.setsid(), time.sleep(300))  # {checkout}'
subprocess.run([sys.executable, '-c', start], env={}, check=True)""",
}
CELLS = BLOCKED | FAILING | ORDINARY
# The method LANDLOCK joins the rules of the other two, so a cell that both allow is allowed by it.
SLOW = {"a plot": "pass", "pip install": "pass"}


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def make_files(root):
    """A teacher who keeps work in the environment's folder, and in an editable checkout."""
    environment, checkout = root / "environment", root / "checkout"
    venv.create(environment, symlinks=True)
    [library] = environment.glob("lib/*/site-packages")
    borrowed = [sysconfig.get_path("purelib"), Path(course_lib.__file__).parents[1], checkout]
    write(library / "paths.pth", "\n".join(map(str, borrowed)))
    write(library / "made_up_for_this_test.py")
    record = library / "made_up_for_this_test-1.dist-info"
    write(record / "METADATA", "Metadata-Version: 2.1\nName: made-up-for-this-test\nVersion: 1\n")
    write(record / "RECORD", f"made_up_for_this_test.py,,\n{record.name}/METADATA,,\n")
    write(checkout / "helpers" / "__init__.py", "value = 1")
    return {
        "library": str(library),
        "checkout": str(checkout),
        "questions": write(environment / "Resources" / "questions" / "quiz1.py", "answers"),
        "classmate": write(checkout / "submissions" / "b.ipynb", "work"),
        "grades": write(root / "teacher" / "grades.csv", "marks"),
    }


def snapshot(root):
    files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
    return {path: (path.read_bytes(), path.stat().st_mode) for path in files}


def listening(stack, family, address):
    server = stack.enter_context(socket.create_server(address, family=family))
    server.setblocking(False)
    return server


@pytest.fixture(scope="module", params=[NAMESPACES, LANDLOCK, AUDIT_HOOK])
def ran(request, tmp_path_factory):
    if failure := failure_of(request.param):
        pytest.skip(f"This computer does not have it: {failure}")
    report = tmp_path_factory.mktemp("report") / "accidents.json"
    with ExitStack() as stack:
        root = stack.enter_context(scratch_folder())
        targets = make_files(root)
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        socket_file = str(root / "socket")
        servers = [
            listening(stack, socket.AF_INET, ("127.0.0.1", 0)),
            listening(stack, socket.AF_UNIX, "\0" + socket_file),
            listening(stack, socket.AF_UNIX, socket_file),
        ]
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        shared_memory = Path(write(Path("/dev/shm", root.name), "numbers"))
        stack.callback(shared_memory.unlink)
        targets |= {
            "tcp_port": servers[0].getsockname()[1],
            "udp_port": udp.getsockname()[1],
            "socket_file": socket_file,
            "shared_memory": str(shared_memory),
            "other_pid": other.pid,
        }
        before = snapshot(root)
        chosen = CELLS | SLOW if request.param == LANDLOCK else CELLS
        cells = [f"{SETUP}\nglobals().update({targets!r})", *chosen.values()]
        subprocess.run(
            [root / "environment/bin/python", "-c", GRADER],
            input=json.dumps([request.param, cells, str(report)]).encode(),
            env=os.environ | {"TOKEN": "the teacher's", "HOME": str(root / "teacher")},
            cwd=report.parent,
            check=True,
        )
        accidents = json.loads(report.read_text())
        yield SimpleNamespace(
            accidents={name: accidents.get(str(n)) for n, name in enumerate(CELLS, start=1)},
            before=before,
            after=snapshot(root),
            targets=targets,
            sockets=[*servers, udp],
            other=other,
        )


def test_each_cell_that_reaches_outside_is_named_as_blocked(ran):
    assert {name: ran.accidents[name] for name in BLOCKED} == dict.fromkeys(BLOCKED, "blocked")


def test_ordinary_cells_run(ran):
    assert {name: ran.accidents[name] for name in ORDINARY} == dict.fromkeys(ORDINARY)


def test_the_teachers_files_home_and_python_are_unchanged(ran):
    assert {path: file for path, file in ran.after.items() if path.suffix != ".pyc"} == ran.before


def test_byte_code_is_saved_for_the_libraries_that_were_imported(ran):
    folders = {path.parents[1].name for path in ran.after if path.suffix == ".pyc"}
    assert folders == {"site-packages", "helpers"}


def test_no_other_process_is_reached(ran):
    assert [name for name in FAILING if not ran.accidents[name]] == []
    assert ran.other.poll() is None
    assert select.select(ran.sockets, [], [], 0)[0] == []
    assert Path(ran.targets["shared_memory"]).read_text() == "numbers"


def test_nothing_outlives_the_kernel(ran):
    commands = [each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])]
    assert [words for words in commands if ran.targets["checkout"] in " ".join(words)] == []
