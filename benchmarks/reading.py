"""Reading a CSV of 1,000,000 × 2, against np.loadtxt on the clean file."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from descent_lab.data.reading import read_table

ROWS = 1_000_000
GAPS = 50


def _best(*works: Callable[[], object], repeats: int = 9) -> list[float]:
    """The works take turns, so that a busy spell on the machine slows them all alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def measure() -> list[tuple[str, str, float, float]]:
    """(work, peer, our seconds, the peer's seconds) for a clean file and for an untidy one."""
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
        peer, on_clean, on_untidy = _best(
            lambda: np.loadtxt(path, delimiter=",", skiprows=1),
            lambda: read_table(clean),
            lambda: read_table(untidy),
        )

    def read(data: bytes) -> np.ndarray:
        return np.column_stack([column.values for column in read_table(data).columns])

    np.testing.assert_array_equal(read(clean), expected)
    expected[gaps, 1] = np.nan
    np.testing.assert_array_equal(read(untidy), expected)
    return [
        ("Read a clean CSV of 1,000,000 × 2", "np.loadtxt", on_clean, peer),
        (f"Read it with a title and {GAPS} gaps", "np.loadtxt", on_untidy, peer),
    ]


if __name__ == "__main__":
    for work, peer, ours, theirs in measure():
        print(f"{work}: {ours:.3f} s, {ours / theirs:.1f} times {peer} ({theirs:.3f} s)")
