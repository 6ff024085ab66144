"""The parts of confinement that need no kernel."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from course_lib.refusal import Refusal
from course_lib.tools.confinement import macos, methods, usage
from course_lib.tools.confinement.policy import AUDIT_HOOK, LANDLOCK, NAMESPACES, SANDBOX_EXEC
from course_lib.tools.confinement.sandbox import Sandbox, scratch_folder
from course_lib.tools.processes import family, kill_with_home

linux = pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
LIMIT = 1_000_000
WRITERS = {
    "little": "open('a', 'wb').write(bytes(1000))",
    "three folders": """for folder in ['.', os.environ['HOME'], tempfile.gettempdir()]:
    open(folder + '/a', 'wb').write(bytes(400_000))""",
    "empty files": "for i in range(10_001): open(str(i), 'w').close()",
    "nameless files": """files = [tempfile.TemporaryFile(buffering=0) for _ in range(3)]
for file in files: file.write(bytes(400_000))""",
    "deep folders": "for _ in range(1100): os.mkdir('deep'); os.chdir('deep')",
}


@linux
@pytest.mark.parametrize(
    ("method", "writer"),
    [*((NAMESPACES, name) for name in WRITERS), (LANDLOCK, "three folders")],
)
def test_all_that_is_written_counts_towards_the_limit(method, writer):
    if failure := methods.failure_of(method):
        pytest.skip(failure)
    code = f"import os, tempfile\n{WRITERS[writer]}\nprint('done', flush=True); input()"
    with scratch_folder() as folder:
        sandbox = Sandbox(folder, method, written_bytes=LIMIT)
        with subprocess.Popen(
            sandbox.command([sys.executable, "-c", code]),
            cwd=sandbox.work,
            env=sandbox.launch_variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as process:
            assert process.stdout.readline() == b"done\n"
            too_much = sandbox.has_written_too_much(process.pid, family(process.pid))
            sandbox.stop(process)
    assert too_much == (writer != "little")


@linux
def test_landlock_refuses_sockets_and_signals_without_the_audit_hook():
    from landlock import landlock_abi_version

    from course_lib.tools.confinement.linux import UDP_VERSION

    if methods.failure_of(LANDLOCK) or landlock_abi_version() < UDP_VERSION:
        pytest.skip("This kernel's Landlock lacks some of these rights.")
    with (
        scratch_folder() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(folder / "file"), family=socket.AF_UNIX) as file,
        socket.create_server(f"\0{folder}", family=socket.AF_UNIX) as abstract,
    ):
        udp.bind(("127.0.0.1", 0))
        attempts = [
            f"socket.socket({each.family:d}, {each.type:d}).connect({each.getsockname()!r})"
            for each in (tcp, udp, file, abstract)
        ]
        attempts.append(f"os.kill({os.getpid()}, 0)")
        code = f"""import os, socket
for attempt in {attempts!r}:
    try: exec(attempt)
    except PermissionError: print("refused")"""
        sandbox = Sandbox(folder / "sandbox", LANDLOCK)
        command = sandbox.command([sys.executable, "-S", "-c", code])  # -S leaves the hook out
        printed = subprocess.check_output(command, cwd=sandbox.work, env=sandbox.launch_variables)
    assert printed.split() == [b"refused"] * 5


@linux
def test_folders_nested_too_deeply_for_python_are_removed(tmp_path, monkeypatch):
    with scratch_folder() as folder:
        monkeypatch.chdir(folder)
        for _ in range(1100):
            Path("deep").mkdir()
            os.chdir("deep")
        os.chdir(tmp_path)
        assert usage.is_over_limit([str(folder)], LIMIT)
    assert not folder.exists()


def test_a_process_is_found_by_its_home_where_the_system_loses_track_of_it(tmp_path):
    def start(home):
        command = [sys.executable, "-S", "-c", "print(flush=True); input()"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen(command, env=os.environ | {"HOME": str(home)}, **pipes)

    with start(tmp_path / "a") as own, start(tmp_path / "b") as classmates:
        own.stdout.readline()
        kill_with_home(str(tmp_path / "a"), since=psutil.Process(own.pid).create_time())
        assert own.wait(20) != 0 and classmates.poll() is None
        classmates.communicate(b"\n")


@linux
def test_a_method_that_confines_nothing_fails_its_self_test(monkeypatch):
    monkeypatch.setattr(Sandbox, "command", lambda self, program: program)
    assert "outside the sandbox could be opened" in methods.failure_of.__wrapped__(SANDBOX_EXEC)


@pytest.mark.parametrize(
    ("platform", "failing", "chosen"),
    [
        ("linux", [], NAMESPACES),
        ("linux", [NAMESPACES], LANDLOCK),
        ("linux", [NAMESPACES, LANDLOCK], AUDIT_HOOK),
        ("darwin", [], SANDBOX_EXEC),
        ("darwin", [SANDBOX_EXEC], AUDIT_HOOK),
        ("win32", [], AUDIT_HOOK),
    ],
)
def test_the_strongest_method_that_works_is_named(monkeypatch, platform, failing, chosen):
    monkeypatch.setattr(methods, "failure_of", lambda method: "fails" * (method in failing))
    monkeypatch.setattr(sys, "platform", platform)
    assert f"confined by {chosen}:" in methods.confinement_in_force()


def test_nothing_is_graded_unconfined(monkeypatch):
    monkeypatch.setattr(methods, "failure_of", lambda method: "the cause")
    with pytest.raises(Refusal, match="cannot be started here: the cause"):
        methods.strongest_method()


def test_a_path_never_becomes_part_of_the_macos_profile(tmp_path):
    sandbox = Sandbox(tmp_path / "José's (allow default) {x}", SANDBOX_EXEC)
    *options, profile = macos.command(sandbox.policy)
    assert f"writable0={sandbox.work}" in options
    assert '(subpath (param "writable0"))' in profile and "José" not in profile
    assert profile.count("(") == profile.count(")")
