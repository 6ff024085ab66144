"""The folders that make up Python and the system: all that a notebook may read but its own files.

No folder is taken whole if people also keep their work in it. A course may lie in /usr/src or
/opt, in the folder of a virtual environment, or in a checkout that is installed as editable.
"""

import os
import sys
from functools import cache
from pathlib import Path

import course_lib

_PARTS_OF_A_VIRTUAL_ENVIRONMENT = (
    *(("Lib", "Scripts") if sys.platform == "win32" else ("bin", "lib", "lib64")),
    *("pyvenv.cfg", "etc/ipython", "etc/jupyter", "share/jupyter"),
)
_PARTS_OF_A_PREFIX = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include", "etc", "ssl"),
    *("conda-meta", "fonts", "Lib", "DLLs", "Scripts", "Library"),
    *("Cellar", "Python", "Resources"),  # Homebrew, and a framework build on macOS
)
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local", "/opt/homebrew")
_SYSTEM = (
    *("/proc", "/sys", "/var/cache/fontconfig", "/nix/store", "/gnu/store"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
    # Not the whole of /System: macOS keeps the users' files under /System/Volumes/Data.
    *("/System/Library", "/System/Volumes/Preboot", "/var/db/dyld", "/var/db/timezone"),
    "/var/select",
)


@cache
def readable_paths() -> list[str]:
    packages = map(Path, editable_packages().values())
    paths = [*_installed(), *library_folders(), *packages]
    return sorted({str(path.resolve()) for path in paths})


@cache
def library_folders() -> list[Path]:
    """The folders on Python's search path that hold nothing but installed code."""
    return [
        folder
        for folder in _search_path()
        if any(map(folder.is_relative_to, _installed())) or any(folder.glob("*.dist-info"))
    ]


@cache
def editable_packages() -> dict[str, str]:
    """Each package that lies in some other folder on the search path, such as a checkout."""
    others = [folder for folder in _search_path() if folder not in library_folders()]
    found = [file.parent for folder in reversed(others) for file in folder.glob("*/__init__.py")]
    return {package.name: str(package) for package in [*found, Path(course_lib.__file__).parent]}


def _search_path() -> list[Path]:
    # Python puts the script's folder or the working folder first. Nothing is installed there.
    entries = sys.path if sys.flags.safe_path else sys.path[1:]
    return [Path(entry).resolve() for entry in entries if os.path.isdir(entry)]  # noqa: PTH112


@cache
def _installed() -> list[Path]:
    prefixes = [sys.base_prefix, sys.base_exec_prefix]
    paths = [Path(sys.executable)]
    paths += [Path(sys.prefix, part) for part in _PARTS_OF_A_VIRTUAL_ENVIRONMENT]
    if sys.platform == "win32":
        paths.append(Path(os.environ["SYSTEMROOT"]))
    else:
        prefixes += _SYSTEM_PREFIXES
        paths += map(Path, _SYSTEM)
    paths += [Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_A_PREFIX]
    return [path.resolve() for path in paths if os.path.exists(path)]  # noqa: PTH110
