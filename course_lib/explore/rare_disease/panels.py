"""Panels on screening: how rarity sinks precision, and how costs pick a test."""

from course_lib.explore.kit.controls import share_slider, steps
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.recipes import rebuildable
from course_lib.explore.kit.templating import macros
from course_lib.explore.rare_disease.view import PEOPLE, crowd
from course_lib.explore.two_by_two.view import brief, scores
from course_lib.metrics.binary import Confusion
from course_lib.metrics.rounding import rounded
from course_lib.models.settings import share
from course_lib.refusal import Refusal

PREVALENCES = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
COSTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def screening(
    prevalence: float = 0.01, sensitivity: float = 0.95, specificity: float = 0.95
) -> Panel:
    """Test 10,000 people for a disease, and see how many of those flagged are ill.

    The controls have the arguments' names. `result` is the 2×2 table, in whole people.

    prevalence: the proportion of people who are ill.
    sensitivity: the proportion of the ill whom the test flags.
    specificity: the proportion of the healthy whom the test clears.

    >>> screening(prevalence=0.01, sensitivity=0.95, specificity=0.95).result
    Confusion(tp=95, fn=5, fp=495, tn=9405)
    """
    return _screening(
        prevalence=share(prevalence, "prevalence"),
        sensitivity=share(sensitivity, "sensitivity"),
        specificity=share(specificity, "specificity"),
    )


@rebuildable
def _screening(prevalence: float, sensitivity: float, specificity: float) -> Panel:
    stops = sorted({*PREVALENCES, prevalence})
    controls = {
        "prevalence": steps("Prevalence", {f"{100 * p:g}%": p for p in stops}, prevalence),
        "sensitivity": share_slider("Sensitivity", sensitivity),
        "specificity": share_slider("Specificity", specificity),
    }

    def show(values: Values) -> Scene:
        rates = values["prevalence"], values["sensitivity"], values["specificity"]
        counts, shown = _screened(PEOPLE, *rates), ("accuracy", "precision", "recall")
        html = crowd(counts) + brief(counts, shown)
        figures = scores(counts, shown)
        if counts.tp + counts.fn:
            html += macros("explore/rare_disease/view.html").rounding(
                counts.recall, values["sensitivity"]
            )
            figures["recall"] = values["sensitivity"]  # or the rounding would pass for a change
        return Scene(counts, html, figures)

    presets = {"Do nothing": {"sensitivity": 0.0, "specificity": 1.0}}
    return Panel(f"Screen {PEOPLE:,} people", controls, show, presets=presets)


def _screened(people: int, prevalence: float, sensitivity: float, specificity: float) -> Confusion:
    ill = int(rounded(people * prevalence, 0))
    healthy = people - ill
    tp, tn = int(rounded(ill * sensitivity, 0)), int(rounded(healthy * specificity, 0))
    return Confusion(tp, ill - tp, healthy - tn, tn, classes=("ill", "healthy"))


def costs(first: Confusion, second: Confusion) -> Panel:
    """Put a price on each kind of error, and see which of two tests costs less.

    cost = FN × the cost of a miss + FP × the cost of a false alarm

    The controls are "miss" and "alarm". `result` is the cost of tests "A" and "B".

    first, second: the 2×2 tables of the two tests, on the same people.

    >>> panel = costs(Confusion(50, 50, 0, 900), Confusion(90, 10, 100, 800))
    >>> panel.set({"miss": 10})
    >>> panel.result
    {'A': 500, 'B': 200}
    """
    if not (isinstance(first, Confusion) and isinstance(second, Confusion)):
        raise Refusal("Give two tables, such as cl.Confusion(tp=50, fn=50, fp=0, tn=9900).")
    if first.baseline != second.baseline:
        raise Refusal("The two tests must be of the same people: their row totals differ.")
    return _costs(tables=[[list(test.counts), list(test.classes)] for test in (first, second)])


@rebuildable
def _costs(tables: list[list[list]]) -> Panel:
    tests = {
        name: Confusion(*counts, classes=tuple(classes))
        for name, (counts, classes) in zip("AB", tables, strict=True)
    }
    controls = {
        "miss": steps("Cost of a miss", COSTS, 1),
        "alarm": steps("Cost of a false alarm", COSTS, 1),
    }

    def show(values: Values) -> Scene:
        miss, alarm = values["miss"], values["alarm"]
        totals = {name: miss * test.fn + alarm * test.fp for name, test in tests.items()}
        cheapest = [name for name in tests if totals[name] == min(totals.values())]
        verdict = f"test {cheapest[0]}" if len(cheapest) == 1 else "a draw"
        html = macros("explore/rare_disease/view.html").costs(tests, miss, alarm, totals, cheapest)
        figures = {f"the cost of {name}": total for name, total in totals.items()}
        return Scene(totals, html, {"the verdict": verdict, **figures})

    return Panel("Which test costs less?", controls, show)
