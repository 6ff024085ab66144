"""Python runs this first in each confined process, because its folder is on PYTHONPATH."""

import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from json import loads
from pathlib import Path


class EditableFinder:
    """Finds the packages of a checkout, whose folder may not be listed: other work lies in it."""

    def __init__(self, packages: dict[str, str]) -> None:
        self.packages = packages

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.packages:
            return None
        return spec_from_file_location(name, Path(self.packages[name], "__init__.py"))


def _run_the_hidden_sitecustomize() -> None:
    """Some installations of Python, such as Homebrew's, need their own file of this name."""
    others = [entry for entry in sys.path if Path(entry) != Path(__file__).parent]
    if (spec := PathFinder.find_spec("sitecustomize", others)) and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


def _keep_shared_memory_in(folder: str) -> None:
    """`SharedMemory(name=...)` then meets no other notebook's names, and counts as a file."""
    import _posixshmem

    def file(name: str) -> Path:
        return Path(folder, "shared-" + name.lstrip("/"))

    _posixshmem.shm_open = lambda path, flags, mode=0o600: os.open(file(path), flags, mode)
    _posixshmem.shm_unlink = lambda path: file(path).unlink()


def _list_uncompiled_modules(listing: Path) -> None:
    """This process cannot save their byte-code, so the grader does it for the next notebook."""

    def set_data(loader: SourceFileLoader, *_: object, **_options: object) -> None:
        with suppress(OSError, UnicodeError), listing.open("a", encoding="utf-8") as file:
            file.write(f"{loader.path}\n")

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign, assignment]


def _start() -> None:
    _run_the_hidden_sitecustomize()
    policy_file = Path(os.environ["COURSE_CONFINEMENT"])
    saved = loads(policy_file.read_bytes())
    _list_uncompiled_modules(policy_file.with_name("uncompiled"))
    # Tools such as pip list every folder on the search path, and fail on one that is forbidden.
    readable = tuple(path + os.sep for path in saved["readable"])
    sys.path[:] = [p for p in sys.path if (os.path.realpath(p) + os.sep).startswith(readable)]
    sys.meta_path.append(EditableFinder(saved["packages"]))
    from course_lib.tools.confinement.policy import AUDIT_HOOK, LANDLOCK, Policy

    policy = Policy(**saved)
    if sys.platform != "win32":
        import resource

        limits = [policy.written_bytes, resource.getrlimit(resource.RLIMIT_FSIZE)[1]]
        largest_file = min(limit for limit in limits if limit != resource.RLIM_INFINITY)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _keep_shared_memory_in(policy.environment["TMPDIR"])
    if policy.method in (AUDIT_HOOK, LANDLOCK):
        from course_lib.tools.confinement.audit import Guard

        sys.addaudithook(Guard(policy).hook)


if __name__ == "sitecustomize":
    _start()
