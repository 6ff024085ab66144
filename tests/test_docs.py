"""The docs' links lead somewhere, and their code does what they say."""

import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

import course_lib as cl
from course_lib import homework
from course_lib.tools.cli import main
from tests.lessons.running import run_cells

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("section", "labels"), [("Two", ["Yes", "No"]), ("k", "abcd"), ("Clusters", "abcd")]
)
def test_each_formula_agrees_with_its_scikit_learn_equivalent(section, labels):
    chance = np.random.RandomState(1)
    t, p = chance.choice(list(labels), (2, 60))
    names = vars(metrics) | {"cl": cl, "t": t, "p": p, "k": len(labels), "scores": chance.rand(60)}
    names["m"] = cl.multiclass_confusion(t, p)
    names["c"] = cl.confusion(t, p, "Yes") if section == "Two" else None
    table = text_of("formulas.md").split(f"## {section}")[1].split("##")[0]
    rows = re.findall(r"\| `([^`]*\.[^`]*)` \| `([^`]*)` \|$", table, re.MULTILINE)
    assert len(rows) >= 3
    for ours, theirs in rows:
        assert np.ravel(eval(ours, names)) == pytest.approx(np.ravel(eval(theirs, names))), ours


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("reference.md", {*cl.__all__, *cl.datasets.__all__} - {"datasets", "explore"}),
        ("panels.md", set(cl.explore.__all__)),
    ],
)
def test_the_reference_has_an_entry_for_everything_public(page, names):
    entries = re.findall(r"`(?:cl\.)?(?:datasets\.|explore\.)?(\w+)[(`]", text_of(page))
    assert names - set(entries) == set()


@pytest.mark.parametrize(
    "package", [cl, cl.explore, cl.datasets, homework], ids=lambda p: p.__name__
)
def test_every_public_name_has_an_example_in_its_docstring(package):
    """pytest runs the examples themselves, as doctests."""
    public = {name: getattr(package, name) for name in package.__all__}
    public.pop("Faults", None)  # a type alias has no docstring
    lacking = [
        name
        for name, each in public.items()
        if callable(each) and ">>>" not in (each.__doc__ or "")
    ]
    assert lacking == []


def test_the_limits_page_states_every_limit_that_the_code_has():
    stated = {
        float(figure.replace(",", ""))
        for figure in re.findall(r"\| ([\d,e]+) \|$", text_of("limits.md"), re.MULTILINE)
    }
    limits = {}
    for path in (ROOT / "course_lib").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for names in re.findall(r"^(\w[\w, ]*) = ", path.read_text(encoding="utf-8"), re.MULTILINE):
            for name in re.findall(r"\bM(?:AX|IN)_\w+", names):
                limits[f"{module}.{name}"] = getattr(import_module(module), name)
    assert {name: limit for name, limit in limits.items() if limit not in stated} == {}
    assert stated - set(limits.values()) == set()


def test_no_template_line_is_too_long_to_read():
    templates = [*ROOT.glob("course_lib/**/*.html"), *ROOT.glob("course_lib/**/*.j2")]
    lines = [
        (path.name, line) for path in templates for line in path.read_text("utf-8").split("\n")
    ]
    assert [(name, line) for name, line in lines if len(line) > 120] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, as the cells of a notebook do."""
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    _, panels = run_cells(["import course_lib as cl", *examples])
    for panel in panels:
        assert panel.result is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_have_the_flags_that_the_docs_give(page, capsys):
    lines = re.findall(
        r"(?:^|`)course (\w+)([^`\n]*)", page.read_text(encoding="utf-8"), re.MULTILINE
    )
    for command, rest in lines:
        if flags := re.findall(r" (--[\w-]+)", rest):
            with pytest.raises(SystemExit):
                main([command, "--help"])
            assert set(flags) <= set(re.findall(r"--[\w-]+", capsys.readouterr().out)), command
