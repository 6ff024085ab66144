"""Runs a notebook's code in this process, which is much quicker than a kernel."""

import ast
import contextlib
import io

from course_lib.explore.kit.panel import Panel


def run_cells(sources):
    """The variables that the cells leave, and the panels that they show."""
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        shown = [_run(ast.parse(source).body, names) for source in sources]
    return names, [each for each in shown if isinstance(each, Panel)]


def _run(statements, names):
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(0)
    exec(compile(ast.Module(statements, []), "cell", "exec"), names)
    expression = ast.fix_missing_locations(ast.Expression(last))
    return eval(compile(expression, "cell", "eval"), names)
