"""Writes files whole, or not at all."""

import shutil
from collections.abc import Mapping
from pathlib import Path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each file, making its folder if need be, and keeping the permissions that it had.

    No file is replaced until all have been written, so a full disk leaves the old ones as they are.
    """
    drafts = {path: path.with_name(f".{path.name}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                file.write(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
