"""What a confined process may do. The grader saves it in a file, and each method enforces it."""

import json
from pathlib import Path
from typing import NamedTuple

NAMESPACES = "Landlock and namespaces"
LANDLOCK = "Landlock"
SANDBOX_EXEC = "sandbox-exec"
AUDIT_HOOK = "an audit hook"

MAX_WRITTEN_BYTES = 200_000_000
MAX_WRITTEN_FILES = 10_000


class Policy(NamedTuple):
    """All paths are absolute, with symbolic links resolved. A folder includes its contents."""

    method: str
    own_folder: str  # holds the working folder, the home and the temporary folder
    readable: list[str]
    writable: list[str]
    packages: dict[str, str]  # where each package of an editable installation lies
    environment: dict[str, str]
    written_bytes: int

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict()), encoding="utf-8")

    @classmethod
    def load(cls, path: str) -> "Policy":
        return cls(**json.loads(Path(path).read_bytes()))
