"""Convert each column of a grid to numbers or to categories. A distinct cell is parsed once."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from handout_ml.errors import InputError, format_values
from handout_ml.readers.cells import (
    CURRENCIES,
    FRACTION,
    MISSING,
    MISSING_NUMBERS,
    Grid,
    Number,
    parse_number,
)
from handout_ml.readers.options import AmbiguousInputError, ParseOptions
from handout_ml.text import clean_text, normalize_characters, normalize_text
from handout_ml.validation import find_name

MAX_LEVELS = 6  # up to this many numbers, beside a value such as 3+, are categories
MAX_CATEGORIES = 100_000  # more distinct words than this are names, and keep their spellings
PROBE_SIZE = 2_000  # the distinct cells that show whether a long column is text

_UNIT_SYMBOL = re.compile(rf"[{CURRENCIES}]?([cmk]?m|kg|[%kK])?[{CURRENCIES}]?")
_RANGE = re.compile(r"[<>≤≥]=? ?\d.*|\d+ ?\+|\d+ ?(\.\.+|[-–~至到]|to) ?\d+")
# An accountant's negative number, a dash for a missing value, or a spreadsheet's error.
_NEVER_A_CATEGORY = re.compile(r"\([$€£]?[\d.,]+\)|[\d.,]+-|[-–—.]+|#[A-Z/0]+[!?]")


class NonNumericValueError(InputError):
    """A column may be numbers or text. Naming `column` in `text` or `numeric` resolves it."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


class ColumnFormat(NamedTuple):
    """A column's type, and the unit and decimal mark that its numbers were written with."""

    type: Literal["number", "text"]
    unit: str = ""
    decimal: str = "."


class Column:
    """`cells` are the distinct texts, and `codes` holds each row's index into them."""

    def __init__(self, name: str, values: Any, locate_row: Callable[[int], str]) -> None:
        self.name, self.locate_row = name, locate_row
        if isinstance(values, pd.Categorical):
            self.codes, values = values.codes, values.categories.to_numpy(object)
        elif len(set(values[: MAX_CATEGORIES + 5_000].tolist())) > MAX_CATEGORIES:
            self.codes = np.arange(len(values))  # too few repeats to save any time
        else:
            self.codes, values = pd.factorize(values)
        batches = np.array_split(values, 1 + len(values) // 5_000)  # each fits in the CPU's cache
        self.cells, self.is_clean = values, all(map(_is_clean, batches))
        if not self.is_clean:  # one long string is much faster to clean than many
            cells = re.split(" ?\0 ?", clean_text("\0".join(values.tolist())))
            self.cells = np.array(["" if cell in MISSING else cell for cell in cells], dtype=object)

    def count_cells(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.cells))

    def describe_cell(self, index: int) -> str:
        location = self.locate_row(int((self.codes == index).argmax()))
        return f"{location} has {self.cells[index]!r:.60} in column {self.name!r}"


def _is_clean(cells: np.ndarray) -> bool:
    """Return whether the cells are ASCII, not missing, and have only single spaces inside."""
    joined = "\0".join(["", *cells.tolist(), ""])
    if not joined.isascii() or any(character in joined for character in "?\t\n\r"):
        return False
    is_space = np.frombuffer(joined.encode(), np.uint8) <= ord(" ")
    return not (is_space[1:] & is_space[:-1]).any()


def convert_grid(grid: Grid, options: ParseOptions) -> tuple[pd.DataFrame, dict[str, ColumnFormat]]:
    """Give each column its type. A column with no name and no value is padding."""
    arrays: dict[str, Any] = {}
    for number, (name, array) in enumerate(zip(grid.names, grid.columns, strict=True), start=1):
        if not name and any(cell == cell and str(cell).strip() for cell in array):
            name = f"x{number}" if arrays else "id"
            while name in grid.names:
                name += "_"
            options.notes.append(f"Column {number} has no name, so it is called {name!r}.")
        if name:
            arrays[name] = array
    options.text = sorted({find_name(name, arrays) for name in options.text})
    options.numeric = [find_name(name, arrays) for name in options.numeric]
    columns = [Column(k, a, grid.locate_row) for k, a in arrays.items() if a.dtype.kind == "O"]
    numbers = [_find_numbers(column, options) for column in columns]
    infer_decimal_mark((n for parsed in numbers if parsed for n in parsed.values()), options)
    formats = dict.fromkeys(arrays, ColumnFormat("number", "", options.decimal or "."))
    for column, parsed in zip(columns, numbers, strict=True):
        arrays[column.name], formats[column.name] = (
            (_convert_text(column, options), ColumnFormat("text"))
            if parsed is None
            else _convert_numbers(column, parsed, options)
        )
    table = pd.DataFrame(arrays, index=grid.row_labels, copy=False)
    table.index.name, table.columns.name = (name or None for name in grid.axis_names)
    return table, formats


def _find_numbers(column: Column, options: ParseOptions) -> dict[int, Number] | None:
    """Return the number in each distinct cell that has one, or None if the column is text."""
    name, cells, is_forced = column.name, column.cells, column.name in options.numeric
    probe = cells[:: 1 + len(cells) // PROBE_SIZE]
    is_text = len(probe) < len(cells) and not any(map(parse_number, probe))
    if name in options.text or (is_text and not is_forced):
        return None
    parsed = {i: parse_number(cell) for i, cell in enumerate(cells) if cell not in MISSING_NUMBERS}
    numbers = {i: number for i, number in parsed.items() if number}
    if is_forced:
        if skipped := format_values(cells[i] for i in parsed if i not in numbers):
            options.notes.append(f"In {name!r}, these are read as missing: {skipped}.")
        return numbers
    # A word is a unit only if every number has it: `25 years`, but not `1st`, `2nd`.
    if len({n.unit for n in numbers.values()}) > 1 or 2 * len(cells) <= len(column.codes):
        numbers = {i: n for i, n in numbers.items() if _UNIT_SYMBOL.fullmatch(n.unit)}
    fractions = [i for i in numbers if FRACTION.fullmatch(cells[i])]
    if fractions and len(fractions) == len(parsed):
        raise NonNumericValueError(
            f"{column.describe_cell(fractions[0])}, and its values may be fractions, dates or "
            f"codes. Read them as numbers (numeric=[{name!r}]) or as text (text=[{name!r}]).",
            name,
        )
    if len(fractions) == len(numbers):  # no number, or 24/7 among words
        return None if any(cells) else {}
    words, digits = [i for i in parsed if i not in numbers], [cells[i] for i in numbers]
    lengths = set(map(len, digits)) if all(map(str.isdecimal, digits)) else {0}
    if words:
        _check_words(column, list(numbers), words)
        reason = f"because it holds {cells[words[0]]!r} as well as numbers"
    elif len(lengths) == 1 and max(lengths) > 1 and any(cell[0] == "0" for cell in digits):
        reason = "to keep its leading zeros"
    elif max(lengths) > (15 if len(numbers) < len(cells) else 18):
        reason = "to keep all its digits"
    else:
        return numbers
    options.notes.append(f"{name!r} is read as text, {reason}.")
    return None


def _check_words(column: Column, numbers: list[int], words: list[int]) -> None:
    """Reject a few words among many numbers. Codes, and levels such as 0, 1, 2, 3+, are text."""
    counts = column.count_cells()
    number_count, word_count = counts[numbers].sum(), counts[words].sum()
    are_levels = len(numbers) <= MAX_LEVELS and all(
        _RANGE.fullmatch(column.cells[i]) or (counts[i] > 1 and number_count > len(numbers))
        for i in words
    )
    are_rare = number_count >= (word_count if len(words) <= 2 else 10 * word_count)
    is_error = all(_NEVER_A_CATEGORY.fullmatch(column.cells[i]) for i in words)
    if (are_rare and not are_levels) or is_error:
        raise NonNumericValueError(
            f"{column.describe_cell(words[0])}, which is otherwise numeric. Correct it, or write ? "
            f"for a missing value. If these are categories, read them as text "
            f"(text=[{column.name!r}]).",
            column.name,
        )


def _find_decimal_marks(numbers: Iterable[Number | None]) -> set[str]:
    """Return the decimal marks of the numbers that are valid with only one mark."""
    return {"." if n.comma is None else "," for n in numbers if n and None in (n.point, n.comma)}


def infer_decimal_mark(numbers: Iterable[Number | None], options: ParseOptions) -> None:
    if not options.decimal and len(marks := _find_decimal_marks(numbers)) == 1:
        options.decimal = marks.pop()


def _convert_numbers(
    column: Column, numbers: dict[int, Number], options: ParseOptions
) -> tuple[np.ndarray, ColumnFormat]:
    """Return the values. The column's own decimal mark, or else the table's, decides `1,234`."""
    marks = _find_decimal_marks(numbers.values())
    if len(marks) == 2:
        indices = [next(i for i, n in numbers.items() if n[k] is None) for k in (0, 1)]
        _raise_inconsistent(column, indices, "Use one decimal mark: a point or a comma.")
    mark = next(iter(marks), options.decimal or ".")
    if not marks and (ambiguous := [i for i, n in numbers.items() if n.point != n.comma]):
        number, cells = numbers[ambiguous[0]], [column.cells[i] for i in ambiguous]
        # Only 40,000 throughout, or 1.414 throughout, is no evidence for a decimal comma.
        is_complete = len(cells) == len(numbers) or options.delimiter in (",", None)
        are_decimals = is_complete and any(re.search(r"\.\d(?!00)", cell) for cell in cells)
        is_certain = options.delimiter != ";" and (are_decimals or all(",000" in c for c in cells))
        if not (is_certain or options.decimal):
            choices = {option: str(number.get_value(option)) for option in ".,"}
            reason = f"{column.describe_cell(ambiguous[0])}, and no number shows the decimal mark."
            raise AmbiguousInputError(reason, "decimal", choices)
        reading = f"{cells[0]} is read as {number.get_value(mark)} (decimal={mark!r})"
        options.notes.append(f"In {column.name!r}, {reading}.")
    units = {n.unit: i for i, n in reversed(numbers.items()) if n.get_value()}
    unit = max((unit.strip(CURRENCIES) for unit in units), default="")
    if len(units.keys() - {""}) > 1 or (unit and len(units) > 1):  # a currency may be omitted
        _raise_inconsistent(column, units.values(), "Write the whole column in one unit.")
    if source_unit := max(units, default=""):
        options.notes.append(f"The numbers in {column.name!r} are in {source_unit}, as written.")
    if fraction := next((column.cells[i] for i in numbers if "/" in column.cells[i]), None):
        options.notes.append(f"In {column.name!r}, {fraction} is read as a fraction.")
    values = np.array(
        [numbers[i].get_value(mark) if i in numbers else np.nan for i in range(len(column.cells))]
    )
    values = values if values.dtype.kind == "i" else values.astype(float)
    return values[column.codes], ColumnFormat("number", unit, mark)


def _raise_inconsistent(column: Column, indices: Iterable[int], advice: str) -> None:
    first, *_, last = sorted(indices)
    raise InputError(f"{column.describe_cell(last)}, but also {column.cells[first]!r}. {advice}")


def _convert_text(column: Column, options: ParseOptions) -> Any:
    """Return the categories, each in its most frequent spelling unless `options.text` names it."""
    cells = column.cells
    if column.name not in options.text and len(cells) <= MAX_CATEGORIES:
        counts = Counter[str]()
        for cell, count in zip(cells, column.count_cells().tolist(), strict=True):
            counts[cell] += count
        spellings = find_spellings(counts, options.notes, f"In {column.name!r}")
        cells = np.array([spellings.get(cell, cell) for cell in cells], dtype=object)
    cells = cells if column.is_clean else np.where(cells.astype(bool), cells, np.nan)
    values = pd.array(cells, dtype="str", copy=False)
    return values if len(cells) == len(column.codes) > MAX_CATEGORIES else values.take(column.codes)


def find_spellings(counts: Mapping[str, int], notes: list[str], subject: str) -> dict[str, str]:
    """Map each variant spelling to the most frequent one, or to the first on a tie."""
    joined = normalize_characters("\0".join(counts))
    keys = re.sub(r"\.(?<=\w\.)(?=\0|$)", "", joined).casefold().split("\0")
    if len(set(keys)) >= len(counts):
        return {}
    groups: dict[str, list[str]] = {}
    for key, cell in zip(keys, counts, strict=True):
        groups.setdefault(key, []).append(cell)
    spellings: dict[str, str] = {}
    for key, cells in groups.items():
        # Case is the only difference between alleles, or between a column's only categories.
        is_kept = re.fullmatch(r"(([a-z])\2)+", key) or (len(groups) == 1 < min(counts.values()))
        if cells[1:] and is_kept:
            notes.append(f"{subject}, {format_values(cells)} are kept as different values.")
            continue
        most_frequent = max(cells, key=counts.__getitem__)
        spellings |= {cell: most_frequent for cell in cells if cell != most_frequent}
    merged = ", ".join(f"{old!r} as {new!r}" for old, new in islice(spellings.items(), 12))
    if merged:
        notes.append(f"{subject}, spellings are merged: {merged}.")
    return spellings


def merge_spellings(values: pd.Series) -> pd.Series:
    """Write each category of `values` in its most frequent spelling."""
    counts = Counter(value for value in values if isinstance(value, str))
    return values.replace(find_spellings(counts, [], ""))


def parse_value(text: str, column: pd.Series, column_format: ColumnFormat) -> float | str | None:
    """Parse one typed value as a cell of `column`: with its spellings, unit and decimal mark."""
    if (text := clean_text(text)) in MISSING:
        return None
    if column_format.type == "text":
        values = column.dropna().unique().tolist()
        by_key = {normalize_text(v).replace(" ", "").removesuffix("."): v for v in values[::-1]}
        key = normalize_text(text).replace(" ", "").removesuffix(".")
        return text if text in values else by_key.get(key, text)
    if not (number := parse_number(text)):
        raise InputError(f"{text!r} is not a number, but column {column.name!r} is numeric.")
    value, unit = number.get_value(column_format.decimal), number.unit.strip(CURRENCIES)
    is_unscaled = {"K": abs(value) >= 1000 > column.abs().max(), "%": 0 < value < 1 < column.min()}
    if unit != column_format.unit and (unit or is_unscaled.get(column_format.unit)):
        example = f"{column.max():.12g}{column_format.unit}"
        raise InputError(f"Write {text!r} in the unit of {column.name!r}, which has {example}.")
    return value
