"""Runs a notebook's code in this process, which is much quicker than a kernel."""

import ast
import contextlib
import io
import re
import warnings
from dataclasses import dataclass, field

import pandas as pd
from IPython.core.formatters import DisplayFormatter

from course_lib.explore.kit.panel import Panel

# Pictures differ by a few pixels between machines. Their text alternatives are still compared.
_PICTURE = re.compile(r"base64,[A-Za-z0-9+/=]+")
_COMPARED = ("text/plain", "text/html", "text/markdown", "text/latex")


@dataclass
class CellRun:
    printed: str = ""
    warned: list = field(default_factory=list)
    shown: list = field(default_factory=list)  # by `display`, and the value of the last line
    forms: list = field(default_factory=list)  # of each of those, as it was when the cell ran


def run_cells(sources):
    """The variables that the cells leave, and the panels that they show."""
    names, runs = run_notebook(sources)
    return names, panels_of(runs)


def panels_of(runs):
    return [each for run in runs for each in run.shown if isinstance(each, Panel)]


def run_notebook(sources):
    """The variables that the cells leave, and what each cell gave."""
    names = {}
    with pd.option_context("display.max_columns", 20):  # as in a kernel
        return names, [_run(source, names) for source in sources]


def _run(source, names):
    run, statements = CellRun(), ast.parse(source).body
    names["display"] = lambda *values: run.shown.extend(values)
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None)
    expression = ast.fix_missing_locations(ast.Expression(last))
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(record=True) as warned:
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        value = eval(compile(expression, "cell", "eval"), names)
    if value is not None and not source.rstrip().endswith(";"):
        run.shown.append(value)
    run.printed, run.warned = printed.getvalue(), [str(each.message) for each in warned]
    run.forms = comparable(DisplayFormatter().format(each)[0] for each in run.shown)
    return run


def comparable(outputs):
    """What nbval compares of each output. A kernel shows a pyplot figure without being asked."""
    return [
        {kind: _PICTURE.sub("", forms[kind]) for kind in _COMPARED if kind in forms}
        for forms in outputs
        if not forms.get("text/plain", "").startswith("<Figure size")
    ]
