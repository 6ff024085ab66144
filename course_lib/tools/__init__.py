"""The `course` command. Nothing outside this package imports it.

cli/            a module for each subcommand: its arguments and its messages
lab/            `course lab`: a student's copies of the notebooks, and JupyterLab
present/        `course present`: slides and lessons at the projector
site/           `course export`: the lessons as web pages
authoring/      `course new`, `build` and `paper`: from a teacher's files to handouts
grading/        `course check`, `grade` and `finish`: from notebooks to a gradebook
course_sites/   the files of Canvas, Moodle, Blackboard and Brightspace

The modules beside them find, run and write notebooks for all of these.
"""

import sys

# jsonschema, which nbformat imports, takes over a second to load this optional package. It only
# checks a format that notebooks do not use.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
