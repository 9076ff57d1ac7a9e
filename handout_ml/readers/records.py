"""A list of records, in rows or in columns: its orientation and its width."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from handout_ml.errors import InputError
from handout_ml.readers import headers
from handout_ml.readers.cells import (
    MISSING_NUMBERS,
    Grid,
    Row,
    are_distinct,
    create_grid,
    get_step,
    parse_number,
)
from handout_ml.readers.options import ParseOptions, create_layout_error
from handout_ml.readers.reshaping import restore_rows
from handout_ml.readers.totals import check_footer, skip_totals


def parse_records(rows: list[Row], options: ParseOptions) -> Grid:
    is_title_inferred = options.title_rows is None and not options.column_count
    rows = restore_rows(rows, options)
    may_be_transposed = options.header is None and options.is_allowed("sideways")
    if options.layout == "sideways" or (may_be_transposed and _is_transposed(rows, options)):
        fitted = chain(rows[:1], fit_rows(rows[1:], rows[0], options))
        columns = enumerate(zip(*(row.cells for row in fitted), strict=True), start=1)
        rows = [Row(number, list(cells)) for number, cells in columns if any(cells)]
        options.layout = "sideways"
    elif is_title_inferred and options.header is not False:
        headers.check_names(rows, options)
    is_layout_inferred, options.layout = options.layout is None, options.layout or "rows"
    first, names = headers.parse_header(rows, options)
    *records, last = skip_totals(rows[bool(options.header) :], options)
    body = list(fit_rows(records, first, options))
    if options.layout == "rows" and body and last is rows[-1]:
        is_separated = headers.has_separator(rows[::-1])
        check_footer(last, create_grid(names, body).columns, options, is_separated)
    body += fit_rows([last], first, options)
    grid = create_grid(names, body, "Column" if options.layout == "sideways" else "Line")
    labels = (c for c in grid.columns if len(c) > 2 and are_distinct(c) and not parse_number(c[0]))
    if is_layout_inferred and any(map(set(names).issuperset, labels)):
        raise InputError(
            f"{first} names the rows too, as in a matrix. Put the labels in the first column, and "
            "delete other columns. If each row is a record, set layout='rows'."
        )
    return _expand_references(grid, options)


def _is_transposed(rows: Sequence[Row], options: ParseOptions) -> bool:
    """Return whether each row holds a name, then values of one type."""
    names, values = [row.cells[0] for row in rows], [row.cells[1 : row.extent] for row in rows]
    count = len(values[0])
    if len(rows) == 1:
        return count > 1 and all(map(parse_number, values[0]))
    if count < 3 or any(map(parse_number, names)) or not are_distinct(names):
        return False
    typed = [values[0][:-1], *values[1:]]  # the first row may end with the label of a total
    types = [{bool(parse_number(c)) for c in cells if c not in MISSING_NUMBERS} for cells in typed]
    is_aligned = len({len(row.cells) for row in rows}) == 1 and set(map(len, types)) == {1}
    has_years = len(rows) > 2 and all(map(headers.YEAR.fullmatch, values[0]))
    if not is_aligned or has_years or not set(names).isdisjoint(values[-1]):
        return False
    is_header = types[0] == {False} and are_distinct(values[0])
    is_mixed = {True} in types[is_header:] and {False} in types[is_header:]
    if (is_mixed and count >= len(rows)) or (len(rows) == 2 and not is_header):
        return True
    # Numbered records in row 1, and numbered attributes above a class in column 1.
    is_numbered = len(rows) > 3 and get_step(values[0]) and get_step(names[1:-1])
    ends_with_class = is_numbered and not get_step(names[1:]) and len(set(values[-1])) < count
    is_wide = count > len(rows) + is_header and (not is_header or get_step(values[0]))
    if is_mixed or ends_with_class or is_wide:
        reason = f"{rows[1]} is one record, or the values of one attribute."
        raise create_layout_error(reason, "rows", "sideways")
    return not options.is_allowed("rows")


def fit_rows(rows: Iterable[Row], first: Row, options: ParseOptions) -> Iterator[Row]:
    """Yield each row with as many cells as `first`, and reject a row that does not fit."""
    width, advice = len(first.cells), "put quotation marks around a value that holds the delimiter"
    if options.delimiter == " ":
        advice = "join the words of one value or name with _"
    for row in rows:
        if not row.fits_width(width):
            count = len(row.cells)
            raise InputError(
                f"{row} has {count} value{'s' * (count != 1)}, but line {first.line} has {width}. "
                f"Write ? for a missing value, and {advice}. Delete a title or a remark, or skip "
                "it with title_rows or footer_rows."
            )
        if options.header and width > 1 and row.cells == first.cells:
            raise InputError(f"{row} repeats the header. Delete it, or set header=False.")
        yield Row(row.line, row.cells[:width])


def _expand_references(grid: Grid, options: ParseOptions) -> Grid:
    """Split a column whose cells list row names, such as `x2, x3, x4`, into one for each name."""
    names, columns, row_names = grid.names, grid.columns, set(grid.columns[0])
    for i, column in reversed(list(enumerate(columns))[1:]):
        if names[i] in options.text or not re.search("[,，、،]", column[0]):
            continue
        lists = [re.split(" ?[,，、،] ?", cell.strip("{}[]()")) for cell in column]
        is_aligned = len(set(map(len, lists))) == 1 and len(row_names) == len(column)
        if is_aligned and row_names.issuperset(chain(*lists)) and not parse_number(column[0]):
            options.notes.append(f"{names[i]!r} lists row names, and is split into columns.")
            names[i : i + 1] = [f"{names[i]} {number + 1}" for number in range(len(lists[0]))]
            columns[i : i + 1] = np.array(lists, dtype=object).T
    return grid
