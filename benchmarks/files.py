"""Reading a file of a million made-up rows: an ID, an actual label and a prediction."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import course_lib as cl
from benchmarks.computing import text_labels
from benchmarks.report import header, medians, row

ROWS = 1_000_000


def measure(name: str, path: Path, by_pandas, rounds: int) -> None:
    ours, theirs = medians(
        partial(cl.read_predictions, path), lambda: by_pandas(path), rounds=rounds
    )
    row(name, f"{path.stat().st_size / 1e6:.0f}", f"{ours:.1f}", f"{theirs:.1f}")


def main() -> None:
    header("File", "MB", "`read_predictions`, seconds", "pandas, seconds")
    labels = pd.DataFrame(dict(zip(["actual", "predicted"], text_labels(ROWS), strict=True)))
    scores = labels.assign(predicted=np.random.RandomState(0).rand(ROWS).round(9))
    european = {"sep": ";", "decimal": ","}
    with TemporaryDirectory() as folder:
        text, workbook = Path(folder, "rows.csv"), Path(folder, "rows.xlsx")
        labels.to_csv(text, index_label="ID")
        measure("CSV, text labels", text, pd.read_csv, 3)
        scores.to_csv(text, index_label="ID", **european)
        measure("CSV, scores with decimal commas", text, partial(pd.read_csv, **european), 3)
        labels.to_excel(workbook, index_label="ID")
        measure("xlsx, text labels", workbook, pd.read_excel, 1)
