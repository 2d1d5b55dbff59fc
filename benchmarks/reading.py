"""Reading a CSV of 1,000,000 × 2, against np.loadtxt on the clean file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from descent_lab.data.reading import read_table

from .lines import Line, best_times

ROWS = 1_000_000
GAPS = 50


def measure() -> Iterator[Line]:
    rng = np.random.default_rng(0)
    rows = [f"{x:.6f},{y:.6f}" for x, y in rng.normal(50, 20, (ROWS, 2))]
    clean = "\n".join(["x,y", *rows, ""]).encode()
    gaps = rng.choice(ROWS, GAPS, replace=False)
    for row in gaps:
        rows[row] = rows[row].partition(",")[0] + ","
    untidy = "\n".join(["Measurements", "", "x,y", *rows, ""]).encode()

    with tempfile.TemporaryDirectory() as folder:
        # numpy is at its fastest when it is given a path.
        path = Path(folder) / "clean.csv"
        path.write_bytes(clean)
        expected = np.loadtxt(path, delimiter=",", skiprows=1)
        peer, on_clean, on_untidy = best_times(
            lambda: np.loadtxt(path, delimiter=",", skiprows=1),
            lambda: read_table(clean),
            lambda: read_table(untidy),
            repeats=9,
        )

    def read(data: bytes) -> np.ndarray:
        return np.column_stack([column.values for column in read_table(data).columns])

    np.testing.assert_array_equal(read(clean), expected)
    expected[gaps, 1] = np.nan
    np.testing.assert_array_equal(read(untidy), expected)
    yield Line("Read a clean CSV, 1,000,000 × 2", "`np.loadtxt`", on_clean, peer, at_most=2)
    yield Line(
        f"The same with a title and {GAPS} gaps", "`np.loadtxt`, clean", on_untidy, peer, at_most=10
    )
