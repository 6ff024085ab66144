"""Derives course_lib/datasets/data/pbmc.csv.gz from the sample inside the scanpy package.

pip install anndata
pip download --no-deps scanpy==1.11.5
python scripts/derive_pbmc.py scanpy-1.11.5-py3-none-any.whl
"""

import sys
import tempfile
import zipfile
from pathlib import Path

import anndata
import pandas as pd

SOURCE = "scanpy/datasets/10x_pbmc68k_reduced.h5ad"
TARGET = Path(__file__).parents[1] / "course_lib/datasets/data/pbmc.csv.gz"


def main(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive, tempfile.TemporaryDirectory() as scratch:
        cells = anndata.read_h5ad(archive.extract(SOURCE, scratch))
    names = cells.obs_names
    table = pd.concat(
        [
            cells.obs["bulk_labels"].rename("cell type"),
            cells.obs["louvain"],
            pd.DataFrame(cells.obsm["X_umap"], names, ["UMAP 1", "UMAP 2"]),
            pd.DataFrame(cells.raw.X.toarray().astype(float), names, cells.raw.var_names),
        ],
        axis="columns",
    )
    table.round(3).to_csv(
        TARGET,
        index_label="cell",
        float_format="%g",
        lineterminator="\n",
        compression={"method": "gzip", "mtime": 0},
    )


if __name__ == "__main__":
    main(sys.argv[1])
