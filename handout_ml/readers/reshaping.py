"""Restore a table's rows and cells from the forms in which pages print or paste it."""

import re
from collections import Counter
from itertools import batched, groupby

from handout_ml.errors import InputError
from handout_ml.readers.cells import SAMPLE_SIZE, Row, are_distinct, parse_number
from handout_ml.readers.headers import count_title_rows
from handout_ml.readers.options import AmbiguousInputError, ParseOptions

MAX_SINGLE_ROW_CELLS = 8  # a longer line of words and numbers is not taken for one record

_ARROWS = ("->", "→", "=>", "⇒")
_TUPLE = re.compile(r"[(<⟨]([^\W\d][^\0()<>]*+\0[^()<>⟩]++)[)>⟩](|\0.*)")  # \0 joins cells
_LABELLED = re.compile(r"([^\W\d][^:：=<>]*?) ?[:：=][ \[{]*(.+)")


def restore_rows(rows: list[Row], options: ParseOptions) -> list[Row]:
    """Return the rows below the title. Each step returns new rows, or None if it does not apply."""
    if options.column_count:
        options.title_rows = options.title_rows or 0
    elif all(len(row.cells) == 1 for row in rows):
        _check_single_column(rows[options.title_rows or 0 :])
    elif options.header is None and len(rows) == 1 and options.delimiter == " ":
        rows = _split_single_line(rows[0], options)
    rows = options.skip_title(rows, count_title_rows(rows, options))
    rows = _group_cells(rows, options.column_count) if options.column_count else rows
    for step in (_extract_names, _split_labels, _strip_punctuation, _join_words, _stack_blocks):
        rows = step(rows, options) or rows
    return rows


def _check_single_column(rows: list[Row]) -> None:
    """Ask about a column of periodic values, which may be a table with one cell per line."""
    kinds = ["" if parse_number(row.cells[0]) else row.cells[0] for row in rows[:SAMPLE_SIZE]]
    widths = []
    for width in range(2, min(len(kinds) // 3, 30) + 1):
        names, body = kinds[:width], kinds[width:]
        columns = [set(body[i::width]) for i in range(width)]
        has_names = all(names) and set(names).isdisjoint(body) and len(set(body)) < len(body)
        are_typed = all(column == {""} or "" not in column for column in columns)
        are_disjoint = not any(body) or any(columns[0].isdisjoint(c) for c in columns[1:])
        if are_typed and (("" in body and any(body)) or (has_names and are_disjoint)):
            widths.append(width)
    if widths := [width for width in widths if len(rows) % width == 0] or widths:
        choices = {width: f"{width} columns" for width in widths[:3]} | {1: "one column"}
        raise AmbiguousInputError("This table may have one cell a line.", "column_count", choices)


def _group_cells(rows: list[Row], width: int) -> list[Row]:
    """Return rows of `width` cells, whatever the line breaks."""
    groups = batched(((row.line, c) for row in rows for c in row.filled), width, strict=False)
    return [Row(group[0][0], [cell for _, cell in group]) for group in groups]


def _split_single_line(row: Row, options: ParseOptions) -> list[Row]:
    """Split a line such as `x 1 2 3 y 4 5 6` or `0 1 -> a 1 1 -> b` into rows of equal length."""
    cells = row.filled
    width = next((i + 2 for i, cell in enumerate(cells) if cell in _ARROWS), len(cells))
    if width < len(cells) and not len(cells) % width:
        records = [list(record) for record in batched(cells, width, strict=True)]
    elif not (records := _group_named_values(row, options)):
        is_mixed = len({bool(parse_number(cell)) for cell in cells[1:-1]}) > 1
        if is_mixed and len(cells) > MAX_SINGLE_ROW_CELLS:
            raise InputError(
                f"{row} may be a table that has lost its line breaks. Put each row on its own "
                "line, or set column_count. If it is one record, set header=False."
            )
        return [row]
    options.notes.append(f"The text has no line breaks, and is split into {len(records)} rows.")
    return [Row(number, record) for number, record in enumerate(records, start=1)]


def _group_named_values(row: Row, options: ParseOptions) -> list[list[str]]:
    """Return rows of a name and its values: numbers, or else the words that repeat."""
    counts = Counter(row.filled)
    values = {cell for cell in counts if parse_number(cell)}
    values = values or {cell for cell in counts if counts[cell] > 1}
    runs = [list(run) for _, run in groupby(row.filled, values.__contains__)]
    if len(runs) < 4 or len(runs) % 2 or runs[0][0] in values:
        return []
    names, value_runs = runs[::2], runs[1::2]
    if len(set(map(len, value_runs))) > 1 or 2 * sum(len(n) > 1 for n in names[1:]) >= len(names):
        return []
    header, names[0] = names[0][:-1], names[0][-1:]
    records = [[" ".join(name), *run] for name, run in zip(names, value_runs, strict=True)]
    if len(header) in (len(records[0]), len(records[0]) - 1):
        return [[""] * (len(records[0]) - len(header)) + header, *records]
    options.note_skipped([repr(" ".join(header))] if header else [], "a title")
    return records


def _extract_names(rows: list[Row], options: ParseOptions) -> list[Row] | None:
    """Return a header and the values, if every cell is `name=value` and the rows share names."""
    names, records = set(), []
    for line, cells in rows:
        if len(matches := list(filter(None, map(_LABELLED.fullmatch, cells)))) < len(cells):
            return None
        names.add(tuple(match[1] for match in matches))
        records.append(Row(line, [match[2] for match in matches]))
    if len(names) > 1 or len(rows) < 2 or options.header is False:
        return None
    options.header = True
    return [Row(rows[0].line, list(names.pop())), *records]


def _split_labels(rows: list[Row], options: ParseOptions) -> list[Row] | None:
    """Make the name in `x: 1, 2, 3` or `x = 1 2 3` a cell of its own, if every row has one."""
    is_spaced, result = options.delimiter in (" ", "  "), []
    for row in rows if is_spaced or options.delimiter in (",", "，") else ():
        first, *others = [" ".join(row.cells)] if is_spaced else row.cells
        if not (match := _LABELLED.fullmatch(first)):
            return None
        values = match[2].split() if is_spaced else [match[2], *others]
        result.append(Row(row.line, [match[1], *(value.rstrip("]}") for value in values)]))
    return result


def _strip_punctuation(rows: list[Row], options: ParseOptions) -> list[Row] | None:
    """Remove the separator before every row's class: `0 1 -> yes` or `<sun, warm>, yes`."""
    arrow = "".join(rows[-1].cells[-2:-1])
    if arrow in _ARROWS and all(row.cells[-2:-1] == [arrow] for row in rows[1:]):
        options.note_skipped([repr(arrow)], "a separator")
        return [Row(row.line, [cell for cell in row.cells if cell != arrow]) for row in rows]
    matches = ((line, _TUPLE.fullmatch("\0".join(cells))) for line, cells in rows)
    result = [Row(line, (m[1] + m[2]).split("\0")) for line, m in matches if m]
    return result if len(result) == len(rows) else None


def _join_words(rows: list[Row], options: ParseOptions) -> list[Row] | None:
    """Join the words before each row's first number, if only that gives all rows one width."""
    if options.delimiter != " " or len({len(row.cells) for row in rows}) == 1:
        return None
    joined = []
    for line, cells in rows:
        count = next((i for i, cell in enumerate(cells) if parse_number(cell)), 1) or 1
        joined.append(Row(line, [" ".join(cells[:count]), *cells[count:]]))
    last_words = [row.cells[0].rpartition(" ")[2] for row in joined]  # a category would repeat
    if len({len(row.cells) for row in joined}) > 1 or not are_distinct(last_words):
        return None
    options.notes.append("The words before the first number of a line are one name.")
    return joined


def _stack_blocks(rows: list[Row], options: ParseOptions) -> list[Row] | None:
    """Stack a table that is printed as blocks side by side, each under the same names."""
    line, names = rows[0]
    width = len(set(names))
    is_repeated = 1 < width < len(names) and names == names[:width] * (len(names) // width)
    are_names = options.header is not False and all(names) and not any(map(parse_number, names))
    if not (is_repeated and are_names):
        return None
    if any(row.extent > len(names) or not set(row.cells).isdisjoint(names) for row in rows[1:]):
        return None
    options.notes.append(f"The header repeats after {width} columns, so the blocks are stacked.")
    starts = range(0, len(names), width)
    blocks = (Row(row.line, row.cells[i : i + width]) for i in starts for row in rows[1:])
    return [Row(line, names[:width]), *(row for row in blocks if row.filled)]
