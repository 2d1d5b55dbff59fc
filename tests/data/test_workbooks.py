import io
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from descent_lab.data.reading import ReadOptions, read_table, workbook
from descent_lab.notes import InputError

ROWS = [["Title"], [], [None, "x", "y"], [None, 1.234, 2], [None, 3.456, "n/a"], [None, 5.678, 7]]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(data):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for i, row in enumerate(data):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    return saved(book)


def ods(data):
    file = io.BytesIO()
    padded = [[*row, None, None, None][:3] for row in data]
    pd.DataFrame(padded).to_excel(file, sheet_name="data", engine="odf", header=False, index=False)
    return file.getvalue()


def edited(data, name, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        parts = {part: source.read(part) for part in source.namelist()}
    assert old in parts[name]
    parts[name] = parts[name].replace(old, new)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for part, content in parts.items():
            target.writestr(part, content)
    return file.getvalue()


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        read_table(data, ReadOptions(**options))
    assert caught.value.note.words("zh")
    return caught.value


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_each_format_gives_the_stored_numbers_and_the_sheets_own_row_numbers(write):
    table = read_table(write(data=ROWS), ReadOptions(decimal=","))
    assert [c.name for c in table.columns] == ["x", "y"]
    np.testing.assert_array_equal(table.columns[0].values, [1.234, 3.456, 5.678])
    np.testing.assert_array_equal(table.columns[1].values, [2, np.nan, 7])
    assert table.lines.tolist() == [4, 5, 6]
    assert (table.sheet, table.sheets) == ("data", ("data",))


def test_a_table_far_from_the_corner():
    table = read_table(xlsx(data=[[]] * 4 + [[None, None, *row] for row in ["xy", [1, 2]]]))
    assert (table.preview, table.lines.tolist()) == (((1, 2),), [6])


def test_dates_errors_and_numbers_typed_as_text():
    rows = [["day", "y"], [date(2021, 1, 1), "1,5"], [date(2022, 1, 1), "#DIV/0!"]]
    day, y = read_table(xlsx(data=[*rows, [date(2023, 1, 1), 2.125]])).columns
    assert (day.kind, day.values.tolist()) == ("date", [2021, 2022, 2023])
    np.testing.assert_array_equal(y.values, [1.5, np.nan, 2.125])


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    data = xlsx(Blank=[], Notes=[["Read me"]], First=ROWS, Second=[["a", "b"], [8, 9]])
    assert read_table(data).sheet == "First"
    assert "Second" in read_table(data).warnings[0].words()
    assert read_table(data, ReadOptions(sheet=" second")).preview == ((8, 9),)
    for name in ("Third", "Notes"):
        error = refusal(data, sheet=name)
        assert error.field == "sheet"
        assert "First, Second" in str(error)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_damaged_workbook_is_refused_or_read_but_never_crashes(write):
    data = write(data=ROWS)
    assert refusal(data[:600]).note.code == "table.damaged"
    rng = np.random.default_rng(0)
    for place in rng.integers(8, len(data), 40):
        try:
            read_table(data[:place] + rng.bytes(2) + data[place + 2 :])
        except InputError as error:
            assert error.field == "file"  # noqa: PT017


def test_a_locked_workbook():
    manifest = "META-INF/manifest.xml"
    entry = b'<manifest:file-entry manifest:full-path="x"><manifest:encryption-data/>'
    end = b"</manifest:manifest>"
    data = edited(ods(ROWS), manifest, end, entry + b"</manifest:file-entry>" + end)
    data = edited(data, "content.xml", b"<", b"\x93")
    assert refusal(data).note.code == "table.locked"
    # A locked xlsx is a compound file that holds one stream of this name.
    data = xls(ROWS)[:512] + "EncryptedPackage".encode("utf-16-le")
    assert refusal(data).note.code == "table.locked"


def test_one_far_away_cell_is_refused_before_the_sheet_is_built():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = 1
    assert refusal(saved(book)).note.code == "table.far_cell"
    row = b"<table:table-row"
    repeated = edited(ods(ROWS), "content.xml", row, row + b' table:number-rows-repeated="9000000"')
    assert refusal(repeated).note.code == "table.far_cell"


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1000)
    assert refusal(xlsx(data=ROWS)).note.code == "table.unpacks_too_large"
