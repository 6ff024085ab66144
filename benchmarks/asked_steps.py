"""What each lesson's text asks of its panels, in order, and a replay of it on the live site."""

from collections.abc import Iterator
from pathlib import Path

from tests.browser.site_walk import NOT_RECORDED, live_panel

# A text for each panel. A step is a button's name, or a control's label and its new value.
STEPS = {
    "00": [
        "P1=well; P4=well; P5=well; Always well",
    ],
    "01": [
        "P3=Yes; Always Yes; Reset; Positive class=No; Layout=scikit-learn",
        "TN=100; TP=0; FP=0",
        "Flag everyone",
        "Threshold=0.20; Threshold=0.80",
    ],
    "02": [
        "Sensitivity=0.99; Reset; Specificity=0.99; Reset; Prevalence=0.1%; Prevalence=30%",
        "Cost of a miss=100; Cost of a miss=200",
        "Threshold=0.00",
    ],
    "03": [
        "Class=fibroadenoma; Always the largest",
        "Class 6 accuracy=1.00; Equal sizes; All wrong",
        "Class=CD4+/CD45RA+/CD25- Naive T; Misses corrected, %=100",
    ],
    "04": [
        "height=1.62; Scaling=none; K=3",
        "Hold out=P2; Hold out=P3; K=3; Distance=euclidean; Reset; P3=F; K=3; Reset;"
        "Scaling=min-max; K=2",
        "Distance=supremum; K=5",
    ],
    "05": [
        "Inspect fold=5; Folds=3; Folds=7; Folds=10; Folds=14; Folds=2; Rows=in order; Folds=7;"
        "Rows=shuffled; Rows=stratified; Inspect fold=7",
        "Folds=2; Folds=10",
        "K=31; K=201",
        "Choice of genes=in each round (right); Choice of genes=before the split (wrong);"
        "Genes kept=2000",
        "Samples per patient=2; Samples per patient=5; Split=by patient (right)",
    ],
    "06": [
        "Reset",
        "Pair=2 of 10; All pairs",
        "All in one",
        "Clusters=one each; Clusters=all in one; Clusters=as given; Shuffled, %=100",
    ],
    "07": [
        "Triple the start; Reset; w₀=-1.0",
        "Update=2; Update=3; Update=240; Learning rate α=0.1; Learning rate α=10;"
        "Learning rate α=100",
        "NKG7=2.7; HLA-DRA=2.0",
        "Hidden units=1; Hidden units=2; Hidden units=3; Training steps=0; Training steps=100",
        "Starting weights=far off; Arithmetic of=Log-loss rule; Update=18; Update=170",
    ],
    "08": [
        "Metric=recall; Metric=accuracy; Samples=400; Samples=800; Samples=1,600",
        "Only logistic correct=39; Only KNN correct=27; Both correct=0",
        "Shuffles=11; All 199",
        "Values of K tried=8; Study=2; Study=3",
    ],
    "09": [
        "Gene=CD3D; Mark the type=CD8+ Cytotoxic T; Gene=CD79A; Mark the type=CD19+ B",
        "Components=no PCA; Reset; Clusters=30; K=1",
    ],
    "10": [
        "Show=Matrix; Show=Mistakes",
        "Group by=actual; Show=Calibration; Compare with=treg_knn_score; Reset; Threshold=0.33",
    ],
    "11": [
        "Probability=0.40; Probability=0.00; Probability=0.50",
        "Overconfident; Too high",
        "Fit the line on=validation; Fit the line on=training",
        "Threshold=0.20; Model=overfitted; Model=repaired; Threshold=0.50",
    ],
    "12": [
        "Test in=Switzerland",
        "The model sees=hospital only; The model sees=cholesterol missing;"
        "The model sees=hospital only; Folds=one per hospital; The model sees=six findings",
        "Group by=sex; Threshold=0.20",
        "Hold out=Switzerland; Train on=617; Hold out=Cleveland; Train on=160",
    ],
}


def take(panel, step: str) -> bool:
    """Whether the page offers this step."""
    label, _, value = step.partition("=")
    button = panel.get_by_role("button", name=f"{label}: {value}" if value else label, exact=True)
    if button.count():
        button.click()
        return True
    control = panel.get_by_label(label, exact=True)
    if not control.count():
        return False
    if control.evaluate("node => node.matches('select')"):
        offered = value in control.locator("option").all_text_contents()
        return offered and bool(control.select_option(label=value))
    if control.get_attribute("type") == "range":
        control = panel.get_by_label(f"{label}, typed", exact=True)
    control.fill(value)
    control.press("Enter")
    panel.page.wait_for_timeout(100)
    return control.input_value() == value


def replay(page, site: Path, lesson: str) -> Iterator[str]:
    """The steps that are not offered, or that lead to no figures."""
    page.goto(next(site.glob(f"{lesson}_*.html")).as_uri())
    for number, steps in enumerate(STEPS[lesson]):
        panel = live_panel(page, number)
        for step in map(str.strip, steps.split(";")):
            offered = take(panel, step)
            page.wait_for_timeout(300)
            if not offered or panel.get_by_text(NOT_RECORDED).count():
                yield f"Lesson {lesson}, panel {number + 1}: {step}"
