"""The launcher on Linux: `python -m ...linux POLICY PROGRAM...` runs the program confined.

The launcher stays outside the confinement as the program's parent. When the program ends, or the
launcher gets SIGTERM, it ends every process that the program started.
"""

import ctypes
import os
import shutil
import signal
import sys
from pathlib import Path

from landlock import FSAccess, Ruleset, landlock_abi_version
from landlock.plumbing import RulesetAttr, get_create_ruleset

from course_lib.tools.confinement.policy import (
    AUDIT_HOOK,
    MAX_WRITTEN_FILES,
    NAMESPACES,
    Policy,
)

# These values are from the kernel's headers, and are the same on x86, ARM and RISC-V.
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
CLONE_NEWNS, CLONE_NEWIPC, CLONE_NEWUSER = 0x20000, 0x8000000, 0x10000000
CLONE_NEWPID, CLONE_NEWNET = 0x20000000, 0x40000000
MS_NOSUID_NODEV, MS_NOEXEC, MS_BIND, MS_REC, MS_PRIVATE = 0x6, 0x8, 0x1000, 0x4000, 0x40000
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, MOUNT_ATTR_RDONLY = 442, -100, 0x8000, 1
CAPABILITY_VERSION_3 = 0x20080522
# The rights that the `landlock` package does not know, and the version of Landlock that has each.
TCP, TCP_VERSION = 0b0011, 4
SIGNALS_AND_ABSTRACT_SOCKETS, SCOPE_VERSION = 0b11, 6
SOCKET_FILES, SOCKET_FILES_VERSION = 1 << 16, 9
UDP, UDP_VERSION = 0b1100, 10

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: object) -> None:
    wide = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    if getattr(_libc, function)(*wide) != 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")


def _if_known(rights: int, version: int) -> int:
    return rights if landlock_abi_version() >= version else 0


class _FullRulesetAttr(RulesetAttr):
    _fields_ = [("handled_access_net", ctypes.c_uint64), ("scoped", ctypes.c_uint64)]


class _FullRuleset(Ruleset):
    """Also denies the network, and signals and sockets that lead out of the confinement."""

    def __post_init__(self) -> None:
        network = _if_known(TCP, TCP_VERSION) | _if_known(UDP, UDP_VERSION)
        scope = _if_known(SIGNALS_AND_ABSTRACT_SOCKETS, SCOPE_VERSION)
        denied = _FullRulesetAttr(self.restrict_rules, network, scope)
        descriptor = get_create_ruleset()(ctypes.byref(denied), ctypes.sizeof(denied), 0)
        object.__setattr__(self, "_fd", descriptor)


def apply_landlock(policy: Policy) -> None:
    everything = int(FSAccess.all()) | _if_known(SOCKET_FILES, SOCKET_FILES_VERSION)
    reading = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
    rights = dict.fromkeys(policy.readable, int(reading))
    rights |= dict.fromkeys([*policy.writable, os.devnull], everything)
    # `multiprocessing` keeps its locks here. Without namespaces the folder is shared, so it
    # cannot be listed: the locks of other notebooks have random names.
    using_files = FSAccess.all_file() | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
    rights["/dev/shm"] = everything if policy.method == NAMESPACES else using_files
    ruleset = _FullRuleset(everything)
    for path, allowed in rights.items():
        if Path(path).is_dir():
            ruleset.allow(path, rules=allowed)
        elif Path(path).exists():
            ruleset.allow(path, rules=allowed & FSAccess.all_file())
    ruleset.apply()
    # Root's capabilities reach past Landlock, and a new namespace gives them to every user.
    _call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())


def enter_namespaces() -> None:
    """The next child gets its own mounts, processes and shared memory, and an empty network."""
    user, group = os.getuid(), os.getgid()
    _call("unshare", CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWNET)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def arrange_mounts(policy: Policy) -> None:
    """Make all else read-only, since Landlock does not stop `chmod` or `touch`."""
    _mount("none", "/", flags=MS_REC | MS_PRIVATE)
    _mount("proc", "/proc", "proc", MS_NOSUID_NODEV | MS_NOEXEC)
    _set_read_only("/", True)
    own, work = Path(policy.own_folder), Path.cwd()
    for path in policy.writable:
        if not Path(path).is_relative_to(own):
            _mount(path, path, flags=MS_BIND)
            _set_read_only(path, False)
    # The notebook's files stay in memory, and never fill the disk. There is room above the limit,
    # so that the grader sees the limit passed, and can name the cell.
    size = f"size={2 * policy.written_bytes},nr_inodes={2 * MAX_WRITTEN_FILES}"
    os.chdir(own)
    _mount("tmpfs", str(own), "tmpfs", MS_NOSUID_NODEV, size)
    shutil.copytree(".", own, dirs_exist_ok=True)  # "." is still the folder under the new mount
    (own / "shm").mkdir()
    _mount(str(own / "shm"), "/dev/shm", flags=MS_BIND)
    os.chdir(work)


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    _call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def _set_read_only(path: str, read_only: bool) -> None:
    to_set, to_clear = (MOUNT_ATTR_RDONLY, 0) if read_only else (0, MOUNT_ATTR_RDONLY)
    change = (ctypes.c_uint64 * 4)(to_set, to_clear, 0, 0)
    where = (AT_FDCWD, os.fsencode(path), AT_RECURSIVE)
    _call("syscall", SYS_MOUNT_SETATTR, *where, change, ctypes.sizeof(change))


def continue_in_child(
    stop_with: signal.Signals, started_by: int, *, kill_orphans: bool = False
) -> None:
    """Returns in a new child. The parent waits for that child, and then exits."""
    _call("prctl", PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    if os.getppid() != started_by:  # it died before the line above, so no signal will come
        os._exit(1)
    _call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans become its children
    if not (child := os.fork()):
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is meant for the cell that is running
    signal.signal(signal.SIGTERM, lambda *_: os.kill(child, stop_with))
    while (ended := os.wait())[0] != child:
        pass
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if kill_orphans:
        from course_lib.tools.processes import kill_descendants  # psutil is slow to import

        kill_descendants(os.getpid())
        for lock in Path("/dev/shm").glob(f"sem.loky-{child}-*"):  # joblib had no time to do it
            lock.unlink(missing_ok=True)
    os._exit(1 if ended[1] else 0)


def launch(policy: Policy, started_by: int, program: list[str]) -> None:
    if policy.method == NAMESPACES:
        enter_namespaces()
        continue_in_child(signal.SIGTERM, started_by)
        # This is process 1 of the namespace. When it exits, Linux kills all the others.
        started_by = 0  # which is how it sees a parent outside
        arrange_mounts(policy)
    continue_in_child(signal.SIGKILL, started_by, kill_orphans=policy.method != NAMESPACES)
    if policy.method != AUDIT_HOOK:
        apply_landlock(policy)
    os.execve(program[0], program, policy.environment)


if __name__ == "__main__":
    launch(Policy.load(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
