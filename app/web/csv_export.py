"""A run as a table."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from fastapi import Response


def csv_response(run: dict[str, Any], names: Sequence[str]) -> Response:
    """`names` has one entry for each parameter; a lone variable needs none."""
    arrays = [name for name in ("theta", "theta_scaled", "gradient") if name in run]
    suffixes = [f"_{name}" for name in names] if len(names) > 1 else [""]
    # A user's name always follows our own prefix, so a spreadsheet never takes it for a formula.
    header = ["iteration", "loss", *(array + suffix for array in arrays for suffix in suffixes)]
    header = _distinct(header)
    plain = all(name.isascii() and name.isidentifier() for name in header)

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL).writerow(header)
    points = zip(run["iteration"], run["loss"], *(run[array] for array in arrays), strict=True)
    csv.writer(text).writerows(
        [step, loss, *(value for row in rows for value in row)] for step, loss, *rows in points
    )
    # Excel reads UTF-8 only after a byte order mark, which a script would rather not meet.
    body = text.getvalue().encode("utf-8" if "".join(header).isascii() else "utf-8-sig")
    headers = {
        "Content-Disposition": 'attachment; filename="run.csv"',
        "X-Run-Status": run["status"],
    }
    return Response(body, media_type="text/csv", headers=headers)


def _distinct(names: list[str]) -> list[str]:
    """A feature may be called `intercept`, or `scaled_x` beside `x`."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)
