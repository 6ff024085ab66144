"""A small lesson with every kind of panel, for the site's tests in Chromium and in Firefox."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.tools.cli import main

SETUP = """import course_lib as cl
five = cl.datasets.five_cells()
def few(panel, positions=8):
    panel.most_recorded = positions
    return panel"""
COMPUTED = {
    "binary": 'few(cl.explore.binary(list("aabab"), list("abbaa"), positive="a"))',
    "counts": "few(cl.explore.counts(cl.Confusion(30, 10, 20, 15)))",
    "f1": "few(cl.explore.f1(2 / 3, 0.5), 40)",
    "screening": "few(cl.explore.screening(0.01, 0.95, 0.95))",
    "costs": "few(cl.explore.costs(cl.Confusion(5, 5, 0, 90), cl.Confusion(9, 1, 10, 80)))",
    "matrix": 'few(cl.explore.multiclass(list("aabbcc"), list("abbbca")))',
    "averages": "few(cl.explore.averages(cl.datasets.six_classes()))",
    "pairs": "few(cl.explore.pairs(five.actual, five.predicted), 2)",
    "rand": "few(cl.explore.rand(five.actual, five.predicted))",
    "rename": 'few(cl.explore.rename(list("AABBCC"), list("BBCCAA")), 2)',
}
WHOLE = {
    "people": 'cl.explore.binary(list("aab"), list("abb"), positive="a")',
    "threshold": "few(cl.explore.threshold([0, 1, 0, 1], [0.1, 0.3, 0.4, 0.8]), 21)",
    "shortened": "cl.explore.folds(cl.KNN(k=1), [[1], [2], [4], [8]], list('abab'))",
    "coarse": 'few(cl.Explorer(lambda x, y: {"</script>": x * y}, x=(0, 999), y=(0, 9))'
    ".with_steps(x=[437]), 150)",
}
PARTIAL = {
    "sum": "few(cl.Explorer(lambda **x: sum(x.values()), **dict.fromkeys('abcd', (0, 9))), 40)",
    "file": "few(cl.explore.own_predictions(actual='actual', predicted='predicted'), 100)",
}
PANELS = WHOLE | COMPUTED | PARTIAL
PRACTICE = [
    'cl.your_turn("f1")',
    "def pooled_folds(correct, sizes): ...\ncl.check_function(pooled_folds)",
    "cl.practice_paper()",
    'cl.practice("rand")',
]
QUESTION = """# 1 · Mine

## A question

**Predict first.** Which *one*?

- **A.** The first
- **B.** The `second`
- **C.** The third
"""
ANSWER = """<details><summary><b>Show the answer</b></summary>

**B.** It is the second.

- **A** and **C** are tempting because they are odd.

</details>

**Predict first.** A question with no choices?

<details><summary><b>Show the answer</b></summary>

**A** plain answer.

</details>

Practise: [Homework 1](homework/hw1_binary_metrics.ipynb)
"""


def twin(name):
    names = {}
    exec(SETUP, names)
    return eval(PANELS[name], names)


def export(folder, cells, *options):
    nbformat.write(new_notebook(cells=cells), folder / "01_mine.ipynb")
    assert main(["export", str(folder / "site"), "--lessons", str(folder), *options]) == 0
    return folder / "site"


def cells():
    first, *others = map(new_code_cell, PANELS.values())
    question = [new_markdown_cell(QUESTION), first, new_markdown_cell(ANSWER)]
    return [new_code_cell(SETUP), *question, *others, *map(new_code_cell, PRACTICE)]
