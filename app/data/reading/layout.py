"""Find the header, and the first row of data, among the first rows of a grid."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...notes import InputError, Note
from ..limits import check_size
from .cells import BLANK, MISSING, NUMBER, WORD, count_values, is_comment, is_value, look
from .grid import Cell, Rows, as_text
from .quoting import excerpt, some_lines

_RULE = re.compile(r"(?=.*[-=_]{3})[-=_+:| ]+")
_NAME = re.compile(r"(?!(?:inf|infinity|nan|n/?a|null)$)[^\W\d]\D*", re.IGNORECASE)
_YEAR = re.compile(r"(?:18|19|20)\d\d")
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|-|.{0,5}[%°℃²³$€£¥/].{0,5}"
    r"|[kcmµμn]?(?:m[23]?|g|s|l|Hz|Pa|[NJWVAKL]|Wh|mol)"
    r"|(?i:units?|h|min|sec|days?|years?|yr|ft|in|lbs?|mph|ppm|usd|eur|gbp|cny)|万?元|平方米|[米年岁]"
)


@dataclass(frozen=True)
class Layout:
    """`names` has one entry a column, blank where the file gives none; `start` is a line."""

    names: list[str]
    has_header: bool
    start: int
    warnings: list[Note]


class _Row:
    def __init__(self, line: int, cells: Sequence[Cell]) -> None:
        check_size(1, len(cells), "file")
        self.line = line
        self.cells = [as_text(cell) for cell in cells]
        self.looks = [look(cell) for cell in self.cells]
        self.values = sum(map(is_value, self.looks))
        self.filled = len(self.looks) - self.looks.count(BLANK)

    def against(self, numeric: dict[int, str]) -> tuple[int, int]:
        """How many cells fit the numeric columns, and how many stand in them as words."""
        pairs = [(self.looks[j], kind) for j, kind in numeric.items() if j < len(self.looks)]
        fitting = sum(found == kind for found, kind in pairs)
        return fitting, sum(found not in (kind, BLANK, MISSING) for found, kind in pairs)


def find_layout(head: Rows, separator: str | None) -> Layout:
    everything = [_Row(*row) for row in zip(*head, strict=True)]
    rows = _longest_table([row for row in everything if not _is_decoration(row)])
    data = [row for row in rows if row.values > 1] or [row for row in rows if row.values]
    if not data:
        raise InputError("table.no_rows" if len(everything) < 2 else "table.no_numbers", "file")
    width = Counter(len(row.cells) for row in reversed(data)).most_common(1)[0][0]
    numeric = _numeric_columns(data)
    fitting = [row for row in data if _is_data(row, numeric)] or data

    header, units = _header(rows, fitting, numeric, width if separator == " " else None)
    if header:
        start = (units or header).line + 1
    else:
        start = _first_line(rows, fitting[0], numeric, width)
        header = _commented_header(everything, start, width)
    # A rule under the header is not a row of missing values.
    start = next((row.line for row in rows if row.line >= start), start)

    names = _names(header, [row for row in data if row.line >= start], width, separator)
    used = [row.line for row in (header, units) if row]
    above = [row for row in everything if row.line < start and row.line not in used]
    above = [row for row in above if not _is_rule(row)]
    warnings = [_left_out("table.above", above)] if above else []
    if header and header.values:
        warnings.append(_left_out("table.numeric_header", [header]))
    if units:
        warnings.append(_left_out("table.units_row", [units]))
    return Layout(names, header is not None, start, warnings)


def next_table(rows: Rows, names: Sequence[str], previous_line: int) -> int | None:
    """The index of the row where another table starts: after a blank line, under other names."""
    own_names = set(filter(None, names))
    after_gap, heading = False, None
    for index, line in enumerate(rows.lines):
        after_gap, previous_line = after_gap or line > previous_line + 1, line
        if not after_gap:
            continue
        cells = [text for cell in rows.cells[index] if (text := as_text(cell))]
        if not cells or is_comment(cells[0]):
            continue
        if values := count_values(cells):
            if heading and heading[1] >= values > 1:
                return heading[0]
            after_gap, heading = False, None
        elif set(cells) == own_names:
            after_gap, heading = False, None
        elif not heading and (words := sum(look(cell) == WORD for cell in cells)) > 1:
            heading = index, words
    return None


def _left_out(code: str, rows: list[_Row]) -> Note:
    text = excerpt(" ".join(rows[0].cells))
    return Note(code, where=some_lines([row.line for row in rows]), text=text)


def _is_decoration(row: _Row) -> bool:
    return is_comment(row.cells[0]) or _is_rule(row)


def _is_rule(row: _Row) -> bool:
    """A line such as |---|---|, as opposed to a row of dashes for missing values."""
    return bool(_RULE.fullmatch(" ".join(row.cells)[:200]))


def _longest_table(rows: list[_Row]) -> list[_Row]:
    """An export may open with a small table of its own details."""
    tables = []
    while (first := next((i for i, row in enumerate(rows) if row.values > 1), None)) is not None:
        body = Rows([row.line for row in rows[first:]], [[*row.cells] for row in rows[first:]])
        end = next_table(body, rows[first - 1].cells if first else [], rows[first].line)
        if end is None:
            break
        tables.append(rows[: first + end])
        rows = rows[first + end :]
    return max([*tables, rows], key=lambda table: sum(row.values > 1 for row in table))


def _numeric_columns(data: list[_Row]) -> dict[int, str]:
    """The look of each column whose cells are mostly values."""
    seen: dict[int, Counter[str]] = {}
    for row in reversed(data):
        for j, found in enumerate(row.looks):
            if found not in (BLANK, MISSING):
                seen.setdefault(j, Counter())[found] += 1
    usual = {j: seen[j].most_common(1)[0][0] for j in sorted(seen)}
    return {j: found for j, found in usual.items() if is_value(found)}


def _is_data(row: _Row, numeric: dict[int, str]) -> bool:
    fitting, words = row.against(numeric)
    return fitting >= min(2, len(numeric)) and not words


def _header(
    rows: list[_Row], data: list[_Row], numeric: dict[int, str], exact_width: int | None
) -> tuple[_Row | None, _Row | None]:
    """The row of names and the row of units: names are words that stand above numbers."""

    def names_in(row: _Row) -> int:
        fitting, words = row.against(numeric)
        # Split at spaces, any sentence has words above every column.
        if exact_width and len(row.cells) not in (exact_width, exact_width - 1):
            return 0
        is_title = row.filled == 1 and (len(row.cells) == 1 < len(numeric) or len(numeric) > 2)
        # In "dose, 10, 20" the numbers are names too; in "about 5, 10, 20" they are not.
        starts_with_name = words and _NAME.fullmatch("".join(row.cells[min(numeric) :][:1]))
        is_names = words > fitting or (starts_with_name and row.filled >= len(numeric))
        return words if is_names and not is_title else 0

    # A line or two of details (Period, 2020, 2021) may look like data and yet be above the header.
    first, last = data[0].line, data[min(2, (len(data) - 1) // 2)].line
    above = [row for row in rows if row.line < first and names_in(row)]
    header = max(reversed(above), key=lambda row: min(2, names_in(row)), default=None)
    covered = max(map(names_in, above), default=0)
    if covered < len(numeric):
        for row in rows:
            if first < row.line <= last and names_in(row) == len(numeric):
                return row, None
        if _is_numeric_header(data):
            return data[0], None
    if header is None:
        return None, None

    place = rows.index(header)
    upper = rows[place - 1] if place and rows[place - 1] in above else None
    if upper and upper.line == header.line - 1 and _is_units(header, upper, data[0]):
        return upper, header
    lower = rows[place + 1]
    return header, lower if not lower.values and _mostly_units(lower) else None


def _mostly_units(row: _Row) -> bool:
    words = [cell for cell, found in zip(row.cells, row.looks, strict=True) if found == WORD]
    words += [cell for cell in row.cells if cell in ("%", "$", "€", "-")]
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def _is_units(lower: _Row, upper: _Row, data: _Row) -> bool:
    """Of two rows of words, the lower names the columns, unless it says less or holds units."""
    if upper.filled > max(len(lower.cells), len(data.cells)) or upper.values:
        return False
    upper_names, lower_names = (len(set(row.cells) - {""}) for row in (upper, lower))
    return upper_names > lower_names or (upper_names == lower_names and _mostly_units(lower))


def _is_numeric_header(data: list[_Row]) -> bool:
    """Whether the first row of numbers is years, or pandas' 0, 1, 2, above unlike values."""
    top, *below = data
    places = [j for j, found in enumerate(top.looks) if found == NUMBER]
    labels = [top.cells[j] for j in places]
    columns = [[row.cells[j] for row in below if j < len(row.cells)] for j in places]
    if not below or len(labels) < 2:
        return False
    if labels == [str(n) for n in range(len(labels))] and top.filled == len(labels):
        has_index = not top.cells[0] and [row.cells[0] for row in below[:2]] == ["0", "1"]
        return has_index or all(all("." in cell for cell in column) for column in columns)
    return (
        len(top.cells) > 2
        and all(map(_YEAR.fullmatch, labels))
        and (all(a < b for a, b in pairwise(labels)) or all(a > b for a, b in pairwise(labels)))
        and all(2 * sum(bool(_YEAR.fullmatch(cell)) for cell in c) <= len(c) for c in columns)
    )


def _first_line(rows: list[_Row], first: _Row, numeric: dict[int, str], width: int) -> int:
    """With no header, the table starts at its first full row, even if that row has a flaw."""
    for row in reversed(rows[: rows.index(first)]):
        if len(row.cells) != width or not (row.against(numeric)[0] or MISSING in row.looks):
            break
        first = row
    return first.line


def _commented_header(rows: list[_Row], start: int, width: int) -> _Row | None:
    """numpy and gnuplot write the names in a comment, and a column may be named #."""
    for row in reversed([row for row in rows if row.line < start]):
        first, *others = row.cells
        if is_comment(first) and len(row.cells) > 1 and not row.values:
            if first == "#" and len(others) == width:
                return _Row(row.line, others)
            keep_mark = first == "#" or first.startswith("# of ")
            cells = [first if keep_mark else first.lstrip("# "), *others]
            return _Row(row.line, cells) if len(cells) >= width else None
        if not _is_decoration(row):
            break
    return None


def _names(header: _Row | None, data: list[_Row], width: int, separator: str | None) -> list[str]:
    if header is None:
        longest = Counter(len(row.cells) for row in data).most_common(2)[-1]
        # Rows may end early where their last cells are missing, but one long row is a mistake.
        is_common = separator != " " and longest[1] > max(1, len(data) / 4)
        return [""] * (max(width, longest[0]) if is_common else width)
    names = [unicodedata.normalize("NFC", excerpt(cell, 200)) for cell in header.cells]
    longer = [row for row in data if len(row.cells) == width and any(row.cells[len(names) :])]
    if not longer:
        return names
    labels = [row.cells[0] for row in longer]
    are_labels = all(look(label) == WORD for label in labels) or (
        all(label.isascii() and label.isdigit() and len(label) < 9 for label in labels)
        and labels[0] in ("0", "1")
        and all(int(a) < int(b) for a, b in pairwise(labels))
    )
    # With commas between whole numbers, 1,2,5 under x,y may as well be x = 1 and y = 2,5.
    if separator == "," and look(labels[0]) == NUMBER:
        are_labels &= any("." in cell for row in longer for cell in row.cells)
    if width == len(names) + 1 and are_labels and len(set(labels)) == len(labels) > len(data) * 0.9:
        return ["", *names]  # R gives its row names no heading.
    if any(count_values(row.cells[len(names) :]) for row in longer):
        row = longer[0]
        text = excerpt((separator or " ").join(row.cells))
        raise InputError(
            "table.more_cells", "file", line=row.line, text=text, cells=width, names=len(names)
        )
    return names + [""] * (width - len(names))
