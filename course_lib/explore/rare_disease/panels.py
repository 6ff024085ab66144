"""Panels on screening: how rarity sinks precision, and how costs pick a test."""

from collections.abc import Mapping

from course_lib.explore.kit.controls import share_slider, steps
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros
from course_lib.explore.rare_disease import view as crowd
from course_lib.explore.two_by_two import view as binary
from course_lib.metrics.binary import Confusion
from course_lib.models.features import share
from course_lib.refusal import Refusal

PREVALENCES = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
COSTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def screening(
    prevalence: float = 0.01, sensitivity: float = 0.95, specificity: float = 0.95
) -> Panel:
    """Test 10,000 people. Each count is rounded to whole people."""
    stops = sorted({*PREVALENCES, share(prevalence, "prevalence")})
    controls = {
        "prevalence": steps("Prevalence", {f"{100 * p:g}%": p for p in stops}, prevalence),
        "sensitivity": share_slider("Sensitivity", share(sensitivity, "sensitivity")),
        "specificity": share_slider("Specificity", share(specificity, "specificity")),
    }

    def show(values: Values) -> Scene:
        rates = values["prevalence"], values["sensitivity"], values["specificity"]
        counts, shown = _screened(crowd.PEOPLE, *rates), ("accuracy", "precision", "recall")
        html = crowd.picture(counts) + binary.brief(counts, shown)
        figures = binary.scores(counts, shown)
        if counts.tp + counts.fn:
            html += macros("explore/rare_disease/view.html").rounding(
                counts.recall, values["sensitivity"]
            )
            figures["recall"] = values["sensitivity"]  # or the rounding would pass for a change
        return Scene(counts, html, figures)

    presets = {"Do nothing": {"sensitivity": 0.0, "specificity": 1.0}}
    return Panel(f"Screen {crowd.PEOPLE:,} people", controls, show, presets=presets)


def _screened(people: int, prevalence: float, sensitivity: float, specificity: float) -> Confusion:
    ill = round(people * prevalence)
    healthy = people - ill
    tp, tn = round(ill * sensitivity), round(healthy * specificity)
    return Confusion(tp, ill - tp, healthy - tn, tn, classes=("ill", "healthy"))


def costs(first: Confusion, second: Confusion) -> Panel:
    """Price the errors of two tests, A and B. `result` is the total cost of each."""
    if not (isinstance(first, Confusion) and isinstance(second, Confusion)):
        raise Refusal("Give two tables, such as cl.Confusion(tp=50, fn=50, fp=0, tn=9900).")
    if first.baseline != second.baseline:
        raise Refusal("The two tests must be of the same people: their row totals differ.")
    tests: Mapping[str, Confusion] = {"A": first, "B": second}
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
