"""A student's own file, from the Upload button to the saved report, in real JupyterLab."""

import re

import nbformat
import pandas as pd
from playwright.sync_api import expect

from course_lib.tools.notebook_files import KERNEL

from .driver import jupyterlab

RUN = """Pilot study

Patient;Diagnosis;Model A;Probability
P1;<b>ill</b>;<b>ill</b>;0,9
P2;<b>ill</b>;well;0,4
P3;well;Well ;0,2
P4;well;well;0,1
P5;well;well;0,6
"""
SLOWLY = {"timeout": 60_000}


def test_an_upload_is_evaluated_and_its_report_saved(tmp_path):
    (course := tmp_path / "course").mkdir()
    cell = nbformat.v4.new_code_cell("import course_lib as cl\ncl.explore.own_predictions()")
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, course / "own.ipynb")
    (pilot := tmp_path / "pilot.csv").write_text(RUN, encoding="utf-16")
    (broken := tmp_path / "broken.csv").write_text("actual,predicted\nA,A\nB,\n")
    workbook = tmp_path / "clusters.xlsx"
    clusters = pd.DataFrame({"actual": list("aaabb"), "cluster": [2, 2, 3, 3, 3]})
    with pd.ExcelWriter(workbook) as writer:
        clusters.head(2).to_excel(writer, sheet_name="First", index=False)
        clusters.to_excel(writer, sheet_name="Second", index=False)
    (large := tmp_path / "large.csv").write_text("actual,predicted\n" + "1,0\n" * 3_000_000)

    with jupyterlab(course) as lab:
        lab.open("own.ipynb")
        lab.run_all()
        [panel] = lab.panels
        height = panel.bounding_box()["height"]

        def upload(path):
            with lab.page.expect_file_chooser() as chooser:
                panel.get_by_role("button", name="Upload").click()
            chooser.value.set_files(path)

        def sees(text):
            expect(panel).to_contain_text(text, **SLOWLY)
            assert panel.bounding_box()["height"] == height

        sees("sample_predictions.csv, 700 rows")
        upload(pilot)
        sees("Which class does a high 'Probability' point to?")
        panel.get_by_label("Positive class").select_option(label="<b>ill</b>")
        sees("pilot.csv, 5 rows: “<b>ill</b>” is positive")
        sees(re.compile(r"Accuracy\s*0.600"))
        panel.get_by_label("Threshold").fill("0.3")
        lab.page.keyboard.press("Enter")
        sees(re.compile(r"Recall\s*1.000"))
        panel.get_by_label("Predicted", exact=True).select_option(label="Model A")
        sees(re.compile(r"Accuracy\s*0.800"))
        panel.get_by_role("button", name="Mistakes").click()
        sees(re.compile(r"5\s*P2\s*<b>ill</b>\s*well\s*FN"))
        panel.get_by_role("button", name="Save report").click()
        sees("Saved the report as pilot_report.html")
        assert (
            "P2"
            not in (course / "pilot_report.html").read_text(encoding="utf-8").split("Mistakes")[-1]
        )
        assert "&lt;b&gt;ill" in (course / "pilot_report.html").read_text(encoding="utf-8")

        upload(broken)
        sees("In row 3, the column 'predicted' is empty")
        upload(large)
        expect(panel).to_contain_text("10 MB")
        upload(workbook)
        sees("choose the Sheet")
        panel.get_by_label("Sheet").select_option(label="Second")
        sees("clusters.xlsx, 5 rows: 2 real groups and 2 clusters")
        panel.get_by_label("File", exact=True).fill(str(pilot))
        lab.page.keyboard.press("Enter")
        sees("Which class does a high 'Probability' point to?")
        panel.get_by_role("button", name="Reset").click()
        sees("sample_predictions.csv, 700 rows: 10 classes")
