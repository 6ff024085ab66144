"""Reading made-up files: a million predictions, a very wide table, and an expression matrix."""

import csv
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import course_lib as cl
from benchmarks.computing import text_labels
from benchmarks.report import against, header, medians, row

ROWS = 1_000_000
WORKBOOK_ROWS = 100_000
WIDE = 20, 20_000
GENES, SAMPLES = 60_000, 500
# A process of its own shows a call's peak memory. What the imports take is left out.
ALONE = """
import sys, time
import pandas as pd
from course_lib import read_expression
matrix, labels = sys.argv[1:]
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1000
before, start = peak(), time.process_time()
{call}
print(time.process_time() - start, peak() - before)
"""


def measure(name: str, path: Path, by_pandas, rounds: int = 9, **target: float) -> None:
    ours, theirs = medians(
        partial(cl.read_predictions, path), lambda: by_pandas(path), rounds=rounds
    )
    row(name, f"{ours:.2f}", f"{theirs:.2f}", against(ours / theirs, **target))


def long_files() -> None:
    header("File", "`read_predictions`, seconds", "pandas, seconds", "Ratio (CSV: at most 5×)")
    random = np.random.RandomState(0)
    labels = pd.DataFrame(dict(zip(["actual", "predicted"], text_labels(ROWS), strict=True)))
    scores = labels.assign(predicted=random.rand(ROWS))
    bits = pd.DataFrame(random.randint(2, size=(ROWS, 2)), columns=labels.columns)
    files = {
        "CSV, text labels": (labels, {}),
        "CSV, quoted as R writes it": (labels, {"quoting": csv.QUOTE_NONNUMERIC}),
        "CSV, 0 and 1": (bits, {}),
        "CSV, scores": (scores, {}),
        "CSV, scores with decimal commas": (scores.round(9), {"sep": ";", "decimal": ","}),
    }
    with TemporaryDirectory() as folder:
        text, workbook = Path(folder, "rows.csv"), Path(folder, "rows.xlsx")
        for name, (table, form) in files.items():
            table.to_csv(text, index_label="ID", **form)
            told = {key: value for key, value in form.items() if key != "quoting"}
            measure(name, text, partial(pd.read_csv, **told), most=5)
        labels.head(WORKBOOK_ROWS).to_excel(workbook, index_label="ID")
        measure(f"xlsx, {WORKBOOK_ROWS:,} rows", workbook, pd.read_excel, rounds=1)


def wide_file(folder: Path) -> None:
    header("File", "The panel, seconds", "`read_predictions`, seconds", "Ratio (at most 2×)")
    random, path = np.random.RandomState(0), folder / "wide.csv"
    table = pd.DataFrame(random.rand(*WIDE).round(3)).add_prefix("gene ")
    actual, predicted = random.randint(2, size=(2, len(table)))
    pd.DataFrame({"actual": actual, "predicted": predicted}).join(table).to_csv(path)
    works = partial(cl.explore.own_predictions, path), partial(cl.read_predictions, path)
    panel, reader = medians(*works, rounds=3)
    name = f"{WIDE[0]} rows × {WIDE[1]:,} columns"
    row(name, f"{panel:.2f}", f"{reader:.2f}", against(panel / reader, most=2))


def expression_matrix(folder: Path) -> None:
    """Linux only, as it reads the peak memory from /proc."""
    matrix, labels = folder / "matrix.csv", folder / "labels.csv"
    samples = [f"S{number}" for number in range(SAMPLES)]
    random = np.random.RandomState(0)
    lines = [",".join(map(str, random.randint(1000, size=SAMPLES) / 100)) for _ in range(99)]
    body = (f"G{gene},{lines[gene % 99]}" for gene in range(GENES))
    matrix.write_text("\n".join([",".join(["gene", *samples]), *body]))
    pd.Series(["ill", "well"] * (SAMPLES // 2), samples, name="type").to_csv(labels)

    def cost(call: str) -> list[float]:
        command = [sys.executable, "-c", ALONE.format(call=call), matrix, labels]
        return [float(each) for each in subprocess.check_output(command).split()]

    ours, theirs = cost("read_expression(matrix, labels)"), cost("pd.read_csv(matrix, index_col=0)")
    size = f"{GENES:,} genes × {SAMPLES} samples, {matrix.stat().st_size / 1e6:.0f} MB"
    header(size, "`read_expression`", "pandas", "Ratio")
    measures = {"CPU seconds (at most 5×)": 5, "Peak memory, MB (at most 3×)": 3}
    for (name, most), one, other in zip(measures.items(), ours, theirs, strict=True):
        row(name, f"{one:,.1f}", f"{other:,.1f}", against(one / other, most=most))


def main() -> None:
    long_files()
    with TemporaryDirectory() as folder:
        for measure_in in (wide_file, expression_matrix):
            print()
            measure_in(Path(folder))
