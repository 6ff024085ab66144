import re

import numpy as np
import pytest

from course_lib.tools.notebook_files import NOTEBOOKS, read_lesson


def test_the_figures_in_the_prose(lesson):
    page = lesson("background")
    names = page.names
    pulse, correct = names["pulse"], names["correct"]
    means = names["patients"].groupby("actual").pulse.mean()
    assert pulse.tolist() == names["patients"].pulse.tolist()
    assert names["deviation"] == pytest.approx(pulse.std())
    assert names["patients"].pulse.std() > pulse.std()
    page.claims(
        f"correct for {correct.sum()} of the {len(correct)}, a proportion of {correct.mean()}",
        f"The mean pulse is {pulse.mean():.0f} and the standard deviation is {pulse.std():.1f}",
        f"pulse of {pulse[3]} has a z-score of {(pulse[3] - pulse.mean()) / pulse.std():.2f}",
        f"mean pulse of {means.ill:.0f}, and the well patients {means.well:.0f}",
        f"Here it is {names['test'].pvalue:.3f}",
        f"Here it is {names['low']:.1f} to {names['high']:.1f}",
        f"about {np.e:.3f}",
        f"0.9 is odds of {names['odds'][3]:.0f} to 1",
        f"The slope is {names['slope']:.0f}",
        given="25 50 49 100 35 0.05 95%",
    )


def test_every_idiom_in_its_tables_runs(lesson):
    text = "\n".join(cell.source for cell in read_lesson(NOTEBOOKS / "background.ipynb").cells)
    idioms = re.findall(r"^\| `(.+?)`", text, re.MULTILINE)
    assert len(idioms) >= 20
    for idiom in idioms:
        assert eval(idiom, dict(lesson("background").names)) is not None


@pytest.mark.parametrize("page", ["background", "glossary"])
def test_the_standard_terms_are_defined(lesson, page):
    prose = lesson(page).prose.lower()
    terms = ["with replacement", "null hypothesis", "significant", "missing value", "c(n, 2)"]
    assert [term for term in [*terms, "sigmoid", ".fit", ".predict"] if term not in prose] == []
