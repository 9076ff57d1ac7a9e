"""Rows and grids of text cells, and what one cell means: a missing value, a number or a word."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from handout_ml.text import clean_text, normalize_characters

SAMPLE_SIZE = 200  # the rows from which the delimiter and the header are inferred
MISSING = ("", "?", "??", "???", "？", "؟")
MISSING_NUMBERS = (*MISSING, "NA", "N/A", "n/a", "na", "#N/A", "NaN", "nan", "NAN", "NULL", "null")
CURRENCIES = "$€£¥₹"
FRACTION = re.compile(r"([-+−]?)(0|[1-9]\d{0,8})[/⁄]([1-9]\d{0,8})")

_NUMBER = re.compile(  # sign, currency, sign, digits, exponent, unit
    rf"([-+]?) ?([{CURRENCIES}]?) ?(-?)(\.?\d(?:[\d.,'’ ]{{0,60}}\d)?\.?)([eE][-+]?\d{{1,3}})?"
    rf"( ?[{CURRENCIES}%kKm]| ?°[CF]?|(?: |(?=[a-z]{{2}}|[^\0-\x7f]))(?:[^\W\d]\.?){{1,8}})?"
)
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(\.(\d\d?|\d{4,20}))?")  # the common case, parsed faster
_DIGITS_BY_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d+)?"),
}
_NUMBERED_NAME = re.compile(  # a prefix, then 12 or 12.0 or 1.2E+01, or else 536,365
    r"(\D{0,12}?)(?:(\d{1,18}(?:\.0+)?|\d(?:[.,]\d+)?[eE]\+\d\d?)|([1-9]\d?\d?(?:[., ]\d{3})+))"
)


class Row(NamedTuple):
    """The cells of one row, and its line number in the source."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that is filled."""
        return max((i + 1 for i, cell in enumerate(self.cells) if cell), default=0)

    def fits_width(self, width: int) -> bool:
        """Return whether the row has `width` cells, apart from empty ones at its end."""
        return len(self.cells) >= width and not any(self.cells[width:])

    def __str__(self) -> str:
        text = " | ".join(self.cells[: self.extent])
        return f"Line {self.line} ({text[:80]}{'…' * (len(text) > 80)})"


class Grid(NamedTuple):
    """What every table layout produces: an array of cells for each name."""

    names: list[str]
    columns: list[Any]
    locate_row: Callable[[int], str]  # from a row index to "Line 5"
    row_labels: list[str] | None = None
    axis_names: tuple[str, str] = ("", "")


def create_grid(names: list[str], rows: Sequence[Row], noun: str = "Line", **labels: Any) -> Grid:
    columns = list(np.array([row.cells for row in rows], dtype=object).T)
    return Grid(names, columns, lambda index: f"{noun} {rows[index].line}", **labels)


def clean_rows(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    """Yield each row that is not blank, with its cells cleaned."""
    for line, raw_cells in rows:
        if any(cells := [clean_text(cell) for cell in raw_cells]):
            yield Row(line, cells)


def are_distinct(values: Sequence[Any]) -> bool:
    return len(set(values)) == len(values)


class Number(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma; None where that is invalid."""

    point: float | None
    comma: float | None
    unit: str = ""

    def get_value(self, decimal: str = ".") -> float:
        values = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return next(value for value in values if value is not None)


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> Number | None:
    """Return the number in a cell, or None if it holds anything else.

    >>> parse_number("−1,5"), parse_number("$40,000").point, parse_number("31..40")
    (Number(point=None, comma=-1.5, unit=''), 40000, None)
    """
    if _PLAIN_NUMBER.fullmatch(cell):
        return Number(float(cell), None) if "." in cell else Number(int(cell), int(cell))
    if match := FRACTION.fullmatch(cell):
        value = int(match[2]) / int(match[3]) * (1 if match[1] in "+" else -1)
        return Number(value, value)
    match = _NUMBER.fullmatch(normalize_characters(cell))
    if not match or (match[1] and match[3]):
        return None
    sign, currency, inner_sign, digits, exponent, unit = match.groups("")

    def convert_digits(mark: str) -> float | None:
        if not _DIGITS_BY_MARK[mark].fullmatch(digits):
            return None
        literal = sign + inner_sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
        value = float(literal + exponent) if exponent or mark in digits else int(literal)
        return value if math.isfinite(value) else None

    point, comma = convert_digits("."), convert_digits(",")
    if currency in ("$", "¥") and isinstance(point, int) and point != comma:
        comma = None  # these currencies are written with a decimal point
    unit = currency + re.sub("^k$", "K", unit.strip())
    return None if point is None and comma is None else Number(point, comma, unit)


def to_float(cell: str) -> float:
    """Return the number in a cell, or NaN."""
    return float(number.get_value()) if (number := parse_number(cell)) else math.nan


def is_mostly_numeric(cells: Sequence[str]) -> bool:
    """Return whether most of the first cells are numbers."""
    return 2 * sum(bool(parse_number(cell)) for cell in cells[:15]) > len(cells[:15])


@lru_cache(maxsize=4096)
def parse_id(cell: str) -> tuple[str, Decimal] | None:
    """Return the prefix and the number of a name such as `T100`, `Order 7`, `12.0` or `1E+00`."""
    if not (match := _NUMBERED_NAME.fullmatch(cell)):
        return None
    digits = match[2].replace(",", ".") if match[2] else re.sub(r"\D", "", match[3])
    return match[1].strip().casefold(), Decimal(digits)


def get_prefix(cells: Sequence[str]) -> str | None:
    """Return what precedes the number in most filled cells, such as `t` for T1, T2; or None."""
    prefixes = Counter(parts[0] for parts in map(parse_id, cells) if parts)
    filled_count = sum(map(bool, cells))
    return next((prefix for prefix, count in prefixes.items() if 2 * count > filled_count), None)


def get_step(cells: Sequence[str]) -> int:
    """Return the constant step by which names count up, or 0 if they do not.

    >>> get_step(["T100", "T200"]), get_step(["A", "B", "C"]), get_step(["1", "2", "4"])
    (100, 1, 0)
    """
    ids = list(filter(None, map(parse_id, cells)))
    if len(ids) == len(cells) and len({prefix for prefix, _ in ids}) == 1:
        steps = {second - first for (_, first), (_, second) in pairwise(ids)}
        return max(0, int(*steps)) if len(steps) == 1 else 0
    are_letters = len(cells) > 1 and all(len(cell) == 1 for cell in cells)
    return int(are_letters and all(ord(b) - ord(a) == 1 for a, b in pairwise(cells)))
