"""Read each column as numbers or dates, under one convention for the whole column."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ...core.arrays import Vector
from ...core.clock import Clock
from ..table import Doubt
from .body import Cells
from .cells import DATE, WORD, is_missing, is_value, look
from .dates import Dates
from .grid import check_time
from .numbers import Numbers, to_ascii

T = TypeVar("T")

_DATE_NAME = re.compile(r"(?<![a-z])(?:date|datum|day|fecha)(?![a-z])|日期", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"^([12]\d{3})(0\d|1[0-2])([0-3]\d)$", re.MULTILINE)
_SENTINELS = (-99.99, -999.0, -999.9, -999.99, -9999.0, -99999.0)


@dataclass(frozen=True)
class Reading:
    """A column's values. `words` marks the rows that hold neither a value nor a missing mark."""

    cells: Cells
    values: Vector
    words: np.typing.NDArray[np.bool_]
    is_date: bool = False
    unit: str = ""
    doubt: Doubt | None = None
    doubtful_row: int = 0

    def texts(self, rows: list[int]) -> list[str]:
        """The cells of these rows, as the file has them."""
        places = np.searchsorted(self.cells.written, rows).tolist()
        lines = self.cells.text.split("\n", max(places, default=0) + 1)
        numbers = self.cells.numbers[rows].tolist()
        return [
            lines[place] if np.isnan(number) else f"{number:.15g}"
            for place, number in zip(places, numbers, strict=True)
        ]


def read_columns(
    columns: list[Cells],
    names: list[str],
    separator: str | None,
    decimal: str | None,
    day_first: bool | None,
    clock: Clock,
) -> list[Reading]:
    """A column's own cells decide first, then the setting, then the other columns."""
    parsers = [_parser(cells, name, clock) for cells, name in zip(columns, names, strict=True)]
    marks = {parser.own_answer() for parser in parsers if isinstance(parser, Numbers)}
    orders = {parser.own_answer() for parser in parsers if isinstance(parser, Dates)}
    decimal = decimal or _agreed(marks)
    day_first = _agreed(orders) if day_first is None else day_first

    readings = []
    for cells, parser in zip(columns, parsers, strict=True):
        check_time(clock)
        if isinstance(parser, Dates):
            order = day_first if parser.own_answer() is None else parser.own_answer()
            open_cell = parser.first_open() if order is None else None
            readings.append(_reading(cells, parser, parser.read(bool(order)), open_cell))
        elif parser:
            mark = parser.own_answer() or decimal
            # Programs that separate with commas or spaces do not group thousands with points.
            if not mark and separator in (",", " ") and "," not in parser.text:
                mark = "."
            open_cell = None if mark else parser.first_open()
            readings.append(_reading(cells, parser, parser.read(mark or "."), open_cell))
        else:
            readings.append(_reading(cells, None, np.full(len(cells.written), np.nan), None))
    return readings


def _agreed(answers: set[T | None]) -> T | None:
    answers = answers - {None}
    return answers.pop() if len(answers) == 1 else None


def _parser(cells: Cells, name: str, clock: Clock) -> Numbers | Dates | None:
    check_time(clock)
    if not len(cells.written):
        return None
    text = to_ascii(cells.text)
    filled = [cell for cell in text.split("\n") if cell]
    known = len(cells.numbers) - len(cells.written)
    if _DATE_NAME.search(name) and filled and not known:
        dashed, count = _COMPACT_DATE.subn(r"\1-\2-\3", text)
        if count > 0.9 * len(filled):
            return Dates(dashed, clock)
    step = 1 + len(filled) // 50
    looks = Counter(map(look, filled[::step]))
    values = sum(count for found, count in looks.items() if is_value(found))
    if 2 * looks[DATE] > values + known / step:
        return Dates(text, clock)
    if not values and not known and looks[WORD] and len(set(filled)) > 1000:
        return None  # Prose has as many shapes as cells, and none is worth parsing.
    return Numbers(text, known)


def _reading(
    cells: Cells, parser: Numbers | Dates | None, read: Vector, open_cell: int | None
) -> Reading:
    is_date = isinstance(parser, Dates)
    values = np.full_like(cells.numbers, np.nan) if is_date else cells.numbers.copy()
    values[cells.written] = read
    words = ~np.isfinite(values) | _is_sentinel(values)
    values[words] = np.nan
    if unread := np.flatnonzero(np.isnan(read)).tolist():
        texts = cells.text.split("\n")
        missing = {text for text in {texts[i] for i in unread} if is_missing(to_ascii(text))}
        words[cells.written[unread]] = [texts[i] not in missing for i in unread]
    unit = parser.unit if isinstance(parser, Numbers) else ""
    if open_cell is None:
        return Reading(cells, values, words, is_date, unit)
    doubt: Doubt = "day_first" if is_date else "decimal"
    return Reading(cells, values, words, is_date, unit, doubt, int(cells.written[open_cell]))


def _is_sentinel(values: Vector) -> np.typing.NDArray[np.bool_]:
    """Instruments write -999 for no value. It counts as that only far below all the rest."""
    lowest = np.fmin.reduce(values)
    others = values[values > lowest] if lowest in _SENTINELS else values[:0]
    if len(others) and others.min() > lowest / 4:
        return np.equal(values, lowest)
    return np.zeros(len(values), dtype=bool)
