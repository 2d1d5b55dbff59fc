import csv
import io

import pytest


def read(response):
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def test_a_run_keeps_every_digit(client, trajectory):
    response, run = client.get("/trajectory?format=csv"), trajectory()
    header, *rows = read(response)
    assert header == ["iteration", "loss", "theta", "gradient"]
    points = zip(run["iteration"], run["loss"], run["theta"], run["gradient"], strict=True)
    assert [list(map(float, row)) for row in rows] == [[i, j, *t, *g] for i, j, t, g in points]
    assert response.headers["x-run-status"] == "converged"


def exported(client, names):
    text = io.StringIO()
    rows = [[*(i**power for power in range(1, len(names) + 1)), 3 * i] for i in range(2, 9)]
    csv.writer(text).writerows([[*names, "y"], *rows])
    settings = {"format": "csv", "method": "normal"}
    return client.post("/fit", data=settings, files={"file": text.getvalue().encode()})


@pytest.mark.parametrize("name", ["a,b", 'say "hi"', "=1+1", "a;=1+1", "@cmd", "面积"])
def test_an_awkward_name_stays_one_cell_and_never_starts_it(client, name):
    response = exported(client, [name])
    header, row = read(response)
    arrays = ("theta", "theta_scaled", "gradient")
    assert header[2:] == [f"{array}_{each}" for array in arrays for each in ("intercept", name)]
    assert float(row[3]) == pytest.approx(3)
    assert response.content.startswith(b"\xef\xbb\xbf") == (not name.isascii())


def test_names_that_would_collide_are_told_apart(client):
    header, row = read(exported(client, ["intercept", "x", "scaled_x"]))
    assert len(set(header)) == len(row) == 2 + 3 * 4
    assert header[2:4] == ["theta_intercept", "theta_intercept_"]
