"""Parse a table: choose its layout, convert its grid, and find the columns that are IDs."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.errors import InputError
from handout_ml.readers import bulk, formats, matrices, points, records
from handout_ml.readers.cells import Grid, get_step
from handout_ml.readers.columns import ColumnFormat, convert_grid
from handout_ml.readers.options import LAYOUT_DESCRIPTIONS, ParseOptions, ParseResult
from handout_ml.readers.sources import Content, load_content


@dataclass(frozen=True)
class TableParseResult(ParseResult):
    table: pd.DataFrame
    roles: dict[str, str]  # "id" or "attribute"
    formats: dict[str, ColumnFormat]


def read_table(path_or_text: Any, header: bool | None = None, **options: Any) -> pd.DataFrame:
    """Read a table from a path, pasted text, bytes, an open file or an upload widget.

    It may be delimited text, xlsx, ARFF, Markdown, points such as `A1 (2, 10)`, or a matrix.
    `attrs["notes"]` lists each decision, and `docs/tables.md` the options that override them. A
    source with two plausible readings raises an `InputError` that names the option to set.

    >>> table = read_table('''
    ...     age  loan     default
    ...     25   $40,000  No
    ...     35   $60,000  NO
    ... ''')
    >>> table.to_dict("list")
    {'age': [25, 35], 'loan': [40000, 60000], 'default': ['No', 'No']}
    """
    result = parse_table(path_or_text, header=header, **options)
    result.table.attrs["notes"] = result.notes
    return result.table


def parse_table(source: Any, **keywords: Any) -> TableParseResult:
    """Parse a table as `read_table` does, and report how it was read.

    `layouts` restricts the candidates for `layout` to those that the caller can use.
    """
    options = ParseOptions("table", **keywords)
    grid = _parse_grid(load_content(source, options.notes, options.encoding), options)
    table, column_formats = convert_grid(grid, options)
    roles = {name: "id" if _is_id_column(table, name, options) else "attribute" for name in table}
    if options.delimiter == " " and options.header and roles[table.columns[0]] == "id":
        options.notes.append("Each word of the header names one column. Check that they line up.")
    options.decimal, options.footer_rows = options.decimal or ".", options.footer_rows or 0
    return TableParseResult(options.notes, options.record_values(), table, roles, column_formats)


def _parse_grid(content: Content, options: ParseOptions) -> Grid:
    rows = formats.parse_declared_format(content, options)
    if grid := points.parse_point_list(content, options):  # also inside Markdown
        return grid
    if not rows:
        if options.delimiter is None:
            options.delimiter = formats.detect_delimiter(formats.sample_lines(content))
        if grid := bulk.parse_long_csv(content, options):
            return grid
        lines = formats.iterate_lines(content)
        rows = formats.load_rows(formats.split_lines(lines, options.delimiter), options)
    if grid := matrices.parse_matrix(rows, options):
        return grid
    if options.layout not in (None, "rows", "sideways"):
        raise InputError(f"This is not {LAYOUT_DESCRIPTIONS[options.layout]}. Change the layout.")
    return records.parse_records(rows, options)


def _is_id_column(table: pd.DataFrame, name: str, options: ParseOptions) -> bool:
    """Return whether the first rows of a column count up, or never repeat a word."""
    names, is_numeric = list(table.columns[:2]), table[name].dtype.kind in "if"
    is_first, is_last = name == names[0], name == table.columns[-1]
    has_id_name = re.fullmatch(r"(?i:\w?id|.*[ _]id)|.*[a-z]I[Dd]", name)
    starts_row = is_first or (is_last and "ؠ" < name < "ۿ")  # Arabic is written from the right
    may_be_serial = starts_row and options.layout != "points"
    if not names[1:] or options.layout not in ("rows", "sideways", "points"):
        return False
    if is_numeric and not (has_id_name or may_be_serial):
        return False
    values = table[name].iloc[:2_000].dropna().tolist()
    count, distinct_count = len(values), len(set(values))
    if distinct_count < count or count < 2:
        return not is_numeric and distinct_count > max(20, count / 2)
    if has_id_name:
        return True
    if not is_numeric:
        are_others_numeric = table.select_dtypes("number").shape[1] == table.shape[1] - 1
        is_label = is_first and (count > 3 or are_others_numeric or get_step(values) > 0)
        return is_label or count > (20 if is_last else 4)
    steps = np.diff(values)  # a few rows may have been left out
    is_serial = count > 2 and (steps >= 1).all() and (steps == 1).mean() > 0.7
    is_serial = is_serial and values[0] % 1 == 0 and (values[0] in (0, 1) or values[0] >= 100)
    if not options.header:
        return is_serial and count > 3 and table.shape[1] > 2
    is_variable = re.fullmatch(r"[A-Za-z]\d*", name) and (get_step(names) or table.shape[1] == 2)
    return is_serial and not is_variable
