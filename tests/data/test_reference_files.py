"""Real files, each with the fit that its numbers must give."""

import json

import numpy as np

from descent_lab.data.reading import read_table
from descent_lab.data.selection import select


def test_every_reference_file_gives_its_rows_and_coefficients(reference_data):
    for case in json.loads((reference_data / "expected.json").read_text(encoding="utf-8")):
        table = read_table((reference_data / "files" / case["file"]).read_bytes())
        chosen = select(table, case["target"], case["features"])
        assert len(chosen.y) == case["rows"], case["file"]
        design = np.column_stack([np.ones(len(chosen.y)), chosen.x])
        np.testing.assert_allclose(
            np.linalg.lstsq(design, chosen.y)[0],
            [case["intercept"], *case["coefficients"]],
            rtol=1e-9,
            err_msg=case["file"],
        )


def test_the_nist_files_are_read_to_the_last_bit(reference_data):
    for file in (reference_data / "nist").glob("*.csv"):
        read = np.column_stack([column.values for column in read_table(file.read_bytes()).columns])
        np.testing.assert_array_equal(read, np.loadtxt(file, delimiter=",", skiprows=1), file.name)
