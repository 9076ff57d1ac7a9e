"""Excel workbooks: one worksheet, as rows of text."""

import datetime
import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from handout_ml.errors import InputError, format_values
from handout_ml.readers.cells import Row, clean_rows
from handout_ml.readers.options import ParseOptions
from handout_ml.readers.sources import check_size
from handout_ml.validation import find_name

MAX_CELLS = 2_000_000
_MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def parse_workbook(data: bytes, options: ParseOptions) -> list[Row]:
    """Return the rows of `options.sheet`, by default the first visible sheet with a table."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), "Unzipped, this file")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and charts that openpyxl ignores
            rows, titles = _load_sheet(data, options, data_only=False)
            if any(cell.startswith("=") for row in rows for cell in row.cells):
                formula_rows, (rows, _) = rows, _load_sheet(data, options, data_only=True)
                _check_calculated(formula_rows, dict(rows))
    except InputError:
        raise
    except Exception:  # zipfile, the XML parser and openpyxl each raise many types
        raise InputError(
            "This file is not a readable .xlsx workbook: it is damaged, truncated or of another "
            "type. Save the table again as .xlsx or as CSV."
        ) from None
    if len(titles) > 1:
        options.notes.append(f"Of the sheets {format_values(titles)}, {options.sheet!r} is read.")
    width = max((row.extent for row in rows), default=0)
    _check_cell_count(width * len(rows))
    return [Row(row.line, (row.cells + [""] * width)[:width]) for row in rows]


def _load_sheet(data: bytes, options: ParseOptions, data_only: bool) -> tuple[list[Row], list[str]]:
    from openpyxl.reader.excel import ExcelReader  # slow to import, and most tables are text
    from openpyxl.utils import range_boundaries

    reader = ExcelReader(BytesIO(data), read_only=True, data_only=data_only)
    reader.read()
    titles = [sheet.title for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
    rows: list[Row] = []
    for title in [find_name(options.sheet, titles, "sheet")] if options.sheet else titles:
        candidate = _load_rows(reader.wb[title])
        is_table = sum(len(row.filled) > 1 for row in candidate) > 2  # and not a cover sheet
        if is_table or len(candidate) > len(rows):
            rows, options.sheet = candidate, title
        if is_table:
            break
    # A read-only worksheet does not list its merged ranges.
    paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    xml, cells_by_line = reader.archive.read(paths[options.sheet]) if rows else b"", dict(rows)
    for reference in _MERGED_RANGE.findall(xml):
        column, top, _, bottom = range_boundaries(reference.decode())
        value = cells_by_line.get(top, [])[column - 1 : column]
        for line in range(top + 1, min(bottom, rows[-1].line) + 1):
            if value and (cells := cells_by_line.get(line)):
                cells += [""] * (column - len(cells))
                cells[column - 1] = value[0]
    return rows, titles


def _load_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    rows, cell_count = list[Row](), 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        extent = max((i + 1 for i, value in enumerate(values) if value is not None), default=0)
        cell_count += max(1, extent, len(values) // 20)  # a formatted empty cell costs little
        _check_cell_count(cell_count)
        rows += clean_rows([(line, map(_format_cell, values[:extent]))])
    return rows


def _check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"A sheet can have at most {MAX_CELLS:,} cells. Save this one as CSV.")


def _check_calculated(formula_rows: list[Row], results: dict[int, list[str]]) -> None:
    """Reject a workbook that a program wrote with 0 or nothing as the result of every formula."""
    formulas = [
        (f"Line {line} holds the formula {cell}", "".join(results.get(line, [])[i : i + 1]))
        for line, cells in formula_rows
        for i, cell in enumerate(cells)
        if cell.startswith("=")
    ]
    if all(result in ("", "0") for _, result in formulas):
        raise InputError(
            f"{formulas[0][0]}, but no formula has a saved result other than 0. "
            "Recalculate the workbook in a spreadsheet, and save it as CSV."
        )


def _format_cell(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):  # with a fourth decimal, 1.234 cannot be read as thousands
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    if hasattr(value, "ref"):  # an array formula
        return getattr(value, "text", "=")
    return "" if value is None else str(value)
