"""Split a long CSV text with pandas, once its first rows have shown how."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.readers import formats, headers, records, totals
from handout_ml.readers.cells import (
    MISSING_NUMBERS,
    SAMPLE_SIZE,
    Grid,
    Row,
    create_grid,
    parse_number,
)
from handout_ml.readers.columns import infer_decimal_mark
from handout_ml.readers.options import ParseOptions
from handout_ml.readers.sources import Content
from handout_ml.validation import find_name


def parse_long_csv(content: Content, options: ParseOptions) -> Grid | None:
    """Return the grid of a long list of records, or None for any other content."""

    def iterate_rows() -> Iterator[Row]:
        return formats.split_lines(formats.iterate_lines(content), delimiter)

    def iterate_body() -> Iterator[Row]:
        rows = islice(iterate_rows(), (options.title_rows or 0) + bool(options.header), None)
        return records.fit_rows(rows, first, options)

    delimiter = options.delimiter or ""
    is_csv = delimiter in tuple("\t;,|") and options.is_allowed("rows")
    if not is_csv or options.footer_rows or options.skip_totals or options.column_count:
        return None
    sample_size = SAMPLE_SIZE + (options.title_rows or 0)
    if len(sample := list(islice(iterate_rows(), sample_size))) < sample_size:
        return None
    width = len(sample[-1].cells)
    if width > SAMPLE_SIZE - headers.MAX_TITLE_ROWS and not options.layout:  # it may be a matrix
        is_square = abs(content.read().count(b"\n") - width) < headers.MAX_TITLE_ROWS
        if is_square or width != len(sample[-2].cells):
            return None
    options.layout = "rows"
    sample = options.skip_title(sample, headers.count_title_rows(sample, options))
    first, names = headers.parse_header(sample, options)
    options.text = [find_name(name, names) for name in options.text]
    sample = totals.skip_totals(list(islice(iterate_body(), SAMPLE_SIZE)), options)
    delimiter_count, has_quotes, has_null_byte = _scan_bytes(content, delimiter, sample[0].line - 1)
    table = None if has_null_byte else _read_csv(content, names, sample, has_quotes, options)
    if table is not None:  # pandas silently pads a short row, and joins lines inside quotes
        text = [column for _, column in table.items() if has_quotes and column.dtype.kind == "O"]
        quoted = "".join("".join(column.tolist()) for column in text)
        is_aligned = delimiter_count - quoted.count(delimiter) == (width - 1) * len(table)
        if not is_aligned or "\n" in quoted or _has_extra_rows(table, names):
            row_count = sum(1 for _ in iterate_body())  # this rejects a row that does not fit
            table = table[~_find_blank_rows(table)] if row_count < len(table) else table
            table = table if len(table) == row_count else None
    if table is None:
        columns = create_grid(names, formats.load_rows(iterate_body(), options)).columns
    else:
        columns = [c.array if c.dtype == "category" else c.to_numpy() for _, c in table.items()]
    cells = ["" if pd.isna(column[-1]) else str(column[-1]) for column in columns]
    last_row = Row(sample[0].line + len(columns[0]) - 1, cells)
    totals.check_footer(last_row, [column[:-1] for column in columns], options)
    return Grid(names, columns, lambda i: f"Line {next(islice(iterate_body(), i, None)).line}")


def _read_csv(
    content: Content, names: list[str], sample: list[Row], has_quotes: bool, options: ParseOptions
) -> pd.DataFrame | None:
    """Read a column as numbers if all are plain, and else as text. None means a ragged row."""
    infer_decimal_mark((parse_number(c) for row in sample[::10] for c in row.cells), options)
    mark = "," if options.decimal == "," != options.delimiter else "."
    fraction = rf"(\{mark}\d*)?" if options.decimal == mark else ""
    allows_floats = bool(fraction) or not (options.decimal or options.delimiter == ";")
    plain_number = re.compile(rf"[-+]?(0|[1-9]\d*){fraction}([eE][-+]?\d+)?", re.ASCII)
    dtypes: dict[int, Any] = {
        i: "category" if 4 * len(set(cells)) < len(cells) else object
        for i, cells in enumerate(zip(*(row.cells for row in sample), strict=True))
        if names[i] in options.text
        or not all(plain_number.fullmatch(cell) or cell in MISSING_NUMBERS for cell in cells)
    }
    missing = [cell for cell in MISSING_NUMBERS if cell.isascii()]
    while True:  # a column that turns out not to be plain numbers is read again, as text
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", pd.errors.DtypeWarning)
                warnings.simplefilter("error", pd.errors.ParserWarning)  # a row that is too long
                table = pd.read_csv(
                    content.source if isinstance(content.source, Path) else content.open(),
                    sep=options.delimiter,
                    compression=None,
                    skiprows=sample[0].line - 1,
                    names=range(len(names)),
                    index_col=False,
                    dtype=dtypes or None,
                    decimal=mark,
                    skipinitialspace=has_quotes,  # this slows pandas by a third
                    keep_default_na=False,
                    na_values={i: missing for i in range(len(names)) if i not in dtypes},
                )
        except ValueError, pd.errors.ParserWarning:
            return None
        inexact = [i for i in table if i not in dtypes and not _is_exact(table[i], allows_floats)]
        if not inexact:
            return table
        dtypes |= dict.fromkeys(inexact, object)


def _is_exact(column: pd.Series, allows_floats: bool) -> bool:
    if column.dtype.kind != "f" or not allows_floats:
        return column.dtype.kind == "i"
    values = column.to_numpy()
    return not max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= 2**53


def _scan_bytes(content: Content, delimiter: str, start_line: int) -> tuple[int, bool, bool]:
    """Return the number of delimiters, and whether there are quotation marks and null bytes."""
    count, has_quotes, has_null_byte = 0, False, False
    for chunk in content.iterate_chunks(start_line):
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(delimiter)))
        has_quotes, has_null_byte = has_quotes or b'"' in chunk, has_null_byte or b"\0" in chunk
    return count, has_quotes, has_null_byte


def _has_extra_rows(table: pd.DataFrame, names: list[str]) -> bool:
    """Return whether pandas may have kept a blank row, or a second header above text."""
    first = min(table, key=lambda i: table[i].dtype.kind == "O")  # numbers are faster to check
    has_header = table[first].dtype.kind == "O" and (table[first] == names[first]).any()
    return bool(has_header or _find_blank_rows(table[_find_blank_rows(table[[first]])]).any())


def _find_blank_rows(table: pd.DataFrame) -> np.ndarray:
    """Return a mask of the rows in which each cell is empty or starts with whitespace."""
    arrays = (np.asarray(column) for _, column in table.items())
    return np.all([a < "!" if a.dtype == object else np.isnan(a) for a in arrays], axis=0)
