"""Runs a student's kernel so that it cannot reach the teacher's files or another notebook.

- `sandbox`: one kernel's folders, environment and command. Start reading here.
- `methods`: which method works on this computer, and a sentence that says so.
- `readable`: the folders that make up Python and the system.
- `linux`, `macos` and `audit`: the methods. Each enforces the same `policy`.
- `startup/sitecustomize`: runs first in every confined Python process.
- `blocked`: runs in the kernel, and reports each cell that was refused something.
- `usage`: measures what a kernel has written.
- `caches`: makes the byte-code and the font list that a confined kernel cannot keep for itself.
"""
