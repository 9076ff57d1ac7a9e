"""Infer the heading and the layout of baskets from their values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, takewhile
from typing import Literal, NamedTuple

from handout_ml.errors import InputError, format_values
from handout_ml.readers import headers
from handout_ml.readers.basket_columns import (
    Columns,
    are_ascending,
    are_grouped,
    get_columns,
    has_lists,
    is_item_header,
    may_hold_lists,
    parse_flag,
    sort_ids,
    split_list,
)
from handout_ml.readers.cells import (
    MISSING,
    Row,
    are_distinct,
    get_prefix,
    get_step,
    is_mostly_numeric,
    parse_id,
    parse_number,
    to_float,
)
from handout_ml.readers.options import ParseOptions, create_layout_error

type Fit = Literal["certain", "possible"] | None

_CAPTION = re.compile("^#|:( |$)")


class Table(NamedTuple):
    titles: list[Row]
    header: Row | None
    body: list[Row]
    columns: Columns  # empty unless nearly every row has the same width


def infer_structure(rows: list[Row], has_marked_ids: bool, options: ParseOptions) -> Table:
    """Divide the rows, and set `options.layout`, `options.title_rows` and `options.header`."""
    heading = _find_heading(rows[options.title_rows or 0 :], has_marked_ids)
    has_header = any(map(_may_be_header, heading[-1:]))
    table = _divide_rows(rows, len(heading) - has_header, has_header, options)
    options.layout = options.layout or _select_layout(table, has_marked_ids, options)
    if options.layout == "lists" and not is_item_header(table.header):  # they may be rare items
        captions = takewhile(_CAPTION.search, (" ".join(row.filled) for row in heading))
        table = _divide_rows(rows, len(list(captions)), False, options)
    options.note_skipped((Row(row.line, row.filled) for row in table.titles), "a title")
    if header := table.header:
        options.notes.append(f"{Row(header.line, header.filled)} is the header.")
    may_be_shifted = options.title_rows is None and options.layout == "indicators"
    options.title_rows, options.header = len(table.titles) or options.title_rows, bool(header)
    if header and may_be_shifted and header.cells[0]:
        headers.check_names([header, *table.body], options)
    return table


def _find_heading(rows: list[Row], has_marked_ids: bool) -> list[Row]:
    """Return the rows above the first ID, or else the first rows that share no value."""
    sample = rows[:5_000]
    flags = {cell for row in sample[1:] for cell in row.cells[1:]}
    if flags in ({"0", "1"}, {"", "x"}) and len(set(rows[0].filled) - flags) > 2:
        return rows[:1]  # the names of items, even if they are numbers
    prefix = get_prefix([row.cells[0] for row in sample[len(sample) // 2 :]])
    has_ids, heading = has_marked_ids or prefix is not None, []
    distinct = {tuple(row.cells): row for row in sample}.values()  # each page may have the header
    counts = Counter(chain(*map(_get_values, distinct if has_ids else sample)))
    width = len(sample[-1].cells)
    for row in sample[:-1][: headers.MAX_TITLE_ROWS]:
        values = _get_values(row)
        shared = [value for value in values if counts[value] > 1 or value.isdecimal()]
        if has_ids and 2 * len(shared) < len(values):  # a sentence may hold a number or a letter
            shared = [value for value in shared if value[1:] and not value.isdecimal()]
        if shared or (has_ids and row.cells[0] and get_prefix(row.cells[:1]) == prefix):
            break
        heading.append(row)
        if is_item_header(row) or (not has_ids and len(row.cells) == width and _may_be_header(row)):
            break
    return heading


def _get_values(row: Row) -> set[str]:
    return set(split_list(",".join(row.filled).casefold()))


def _may_be_header(row: Row) -> bool:
    text = " ".join(row.filled)
    is_caption = _CAPTION.search(text) or not any(map(str.isalnum, text))
    return (row.extent > 1 and not is_caption) or is_item_header(row)


def _divide_rows(rows: list[Row], start: int, has_header: bool, options: ParseOptions) -> Table:
    """Divide the rows as inferred, unless `title_rows` or `header` is given."""
    start = start if options.title_rows is None else options.title_rows
    has_header = has_header if options.header is None else options.header
    header, body = rows[start] if has_header else None, rows[start + has_header :]
    if not body:
        raise InputError(f"{header} names the columns, but no rows follow. Add the baskets.")
    if header and {len(row.cells) for row in body} == {len(header.cells) + 1}:
        has_ids = get_step([row.cells[0] for row in body]) and get_columns(None, body).has_flags()
        header = Row(header.line, ["", *header.cells]) if has_ids else header
    width = (header or body[0]).extent
    fitting = [row for row in body if row.fits_width(width) and (header or row.extent == width)]
    is_aligned = len(body) - len(fitting) <= (len(body) + 7) // 10
    columns = get_columns(header, fitting) if is_aligned else Columns()
    return Table(rows[:start], header, body, columns)


def _select_layout(table: Table, has_marked_ids: bool, options: ParseOptions) -> str:
    """Return the first layout that certainly fits, or ask if one before it possibly fits."""
    if options.id_column or options.item_column or options.quantity_column:
        return "long"
    if options.is_declared:
        are_items = all(map(_may_be_item, table.columns.select_values()))
        return "indicators" if are_items and _fit_indicators(table) == "certain" else "attributes"
    names = table.header.filled if table.header else []
    if is_item_header(table.header) and len(names) == 1 and not has_marked_ids:
        return "lists"
    is_numbered = get_step(names[-3:]) and parse_id(names[-1]) and not is_item_header(table.header)
    if is_numbered and not (parse_id(table.body[0].cells[0]) or _fit_indicators(table)):
        raise InputError(
            f"{table.header} may name a basket in each column. Write one basket a line. "
            "If each line is a basket already, set layout."
        )
    reasons = {}
    for layout, evaluate_fit, reason in _LAYOUTS:
        if has_marked_ids and layout in ("long", "attributes"):
            continue
        fit = "certain" if has_marked_ids and layout == "id-lists" else evaluate_fit(table)
        if layout == "attributes" and options.delimiter == " " and len(names) < 4:
            fit = fit and "possible"  # `TID Items bought` has as many words as a list of two
        if fit:
            reasons[layout] = reason
        if fit == "certain":
            break
    first, *others = reasons
    has_numbers = any(map(is_mostly_numeric, table.columns.values()))
    is_fallback = first == "lists" or (first == "attributes" and has_numbers)
    if others or (is_fallback and table.columns.find_empty() and not is_item_header(table.header)):
        advice = table.columns.describe_missing() if table.header and table.columns else ""
        reason = f"{table.body[0]} {reasons[first]}. {advice}"
        raise create_layout_error(reason.strip(), *reasons)
    return first


def _fit_vertical(table: Table) -> Fit:
    """Each row has a name, then numbered values or a flag under each numbered column."""
    names = [row.cells[0] for row in table.body]
    cells = [cell for row in table.body for cell in row.cells[1:] if cell]
    ids = [name for cell in cells for name in split_list(cell)]
    values = sort_ids(table.header.cells[1:] if table.header and table.columns.has_flags() else ids)
    prefix, name_prefix = get_prefix(values), get_prefix(names)
    if prefix in (None, "i", "item") or not are_distinct(names) or len(ids) <= len(names):
        return None
    # By convention, transactions are T1, T2 or 100, 200, and items are I1, I2 or 1, 2.
    if (name_prefix or "").startswith("t") or (prefix and prefix == name_prefix):
        return None
    if prefix.startswith("t"):
        return "certain"
    has_larger_step = values[2:] and get_step(values) >= 100 and get_step(names) == 1
    return "possible" if name_prefix != "" or has_larger_step else None


def _fit_indicators(table: Table) -> Fit:
    """A header of items stands above flags or quantities, and some of them mean absent."""
    names, columns = table.header.filled if table.header else [], table.columns.select_values()
    if not (columns and len(set(names)) > 1):
        rows = [row for row in table.body if row.cells[2:] and {"0", "0.0"} & set(row.cells)]
        rows = [row for row in rows if all(map(parse_number, row.cells[1:]))]
        if 2 * len(rows) > len(table.body):
            raise InputError(
                f"{rows[0]} holds only 0s and 1s, or quantities. Put the items' names on the "
                "first line, and one value for each name on every other line."
            )
        return None
    invalid = {n: c for n, c in table.columns.items() if c in columns and not _may_be_item(c)}
    others = Columns({n: cells for n, cells in table.columns.items() if n not in invalid})
    if len(invalid) == 1 and len(columns) > 2 and others.has_flags():
        reason = f"Column {min(invalid)!r} is never 0, unlike the others. Delete it if it is extra."
        raise create_layout_error(reason, *["indicators"] * table.columns.has_flags(), "attributes")
    if not table.columns.has_flags():
        return None
    if not any(to_float(cell) > 1 for cell in set(chain(*columns))):
        return "certain"
    is_sparse = names[2:] and 2 * sum(False in map(parse_flag, c) for c in columns) >= len(columns)
    return None if is_item_header(table.header) else "certain" if is_sparse else "possible"


def _may_be_item(cells: Sequence[str]) -> bool:
    """Return whether a column holds flags, or quantities of which one is 0."""
    flags = list(map(parse_flag, cells))
    return flags.count(None) < 2 and (False in flags or not any(to_float(c) > 1 for c in cells))


def _fit_long(table: Table) -> Fit:
    """One column groups the rows, and another one rarely repeats a value within a group."""
    _, header, _, columns = table
    names = [] if is_item_header(header) else columns.find_ids()
    if not (names and (item_names := columns.find_items(names[0]))):
        return None
    if any(map(has_lists, columns.values())):  # a group may be one customer's baskets
        has_row_ids = any(are_distinct(c) and get_prefix(c) is not None for c in columns.values())
        return None if has_row_ids else "possible"
    ids, items = columns[names[0]], columns[item_names[0]]
    are_separate = set(ids).isdisjoint(items)
    is_typed = get_prefix(ids) not in (None, get_prefix(items)) and (header or ids[2:])
    is_id = is_typed or (header and are_separate and get_step(list(dict.fromkeys(ids))))
    is_pair = len(columns) == 2 and get_prefix(ids) is not None and (header or is_typed)
    is_item = is_id and not item_names[1:] and not is_mostly_numeric(items)
    is_item = is_item and not (len(columns) > 2 and may_hold_lists(items))
    if (is_item and len(columns) == 2) or ((is_item or is_pair) and are_grouped(ids)):
        return "certain"
    return "possible" if header or is_typed or (len(ids) > 4 and are_separate) else None


def _fit_attributes(table: Table) -> Fit:
    """Each column has values of its own, whereas an item can be anywhere in a list."""
    titles, header, body, columns = table
    if is_item_header(header) or any(map(has_lists, columns.values())):
        return None
    if header and columns.are_attributes():
        words = sorted(set(chain(*columns.select_values())).difference(MISSING))
        if len(words) == 2 and body[2:] and columns.select_values()[1:]:
            reason = f"The columns hold {format_values(words)}. If one means absent, write 0 and 1."
            raise create_layout_error(reason, "attributes")
        is_wide = sum(map(any, list(columns.values())[1:])) > 1  # pairs may be disjoint anyway
        is_wide &= not any(map(may_hold_lists, columns.select_values()))
        return "certain" if is_wide and headers.has_header([header, *body]) else "possible"
    # An extra line break leaves two short rows, in the body or in place of the header.
    template = body[0] if len(titles) + bool(header) > 1 else header
    width = max(len(row.cells) for row in body)
    rows = [row for row in body if template and len(row.cells) == len(template.cells) == width]
    has_split_row = 3 * len(rows) > len(body) and get_columns(None, rows).are_attributes()
    return "possible" if has_split_row else None


def _fit_id_lists(table: Table) -> Fit:
    """A column holds whole lists, or the first values are of another kind than the others."""
    _, header, body, columns = table
    if len(columns) > 1 and any(map(has_lists, columns.values())):
        return "certain"
    ids, cells = [row.cells[0] for row in body], [c for row in body for c in row.cells[1:] if c]
    prefix, items = get_prefix(ids), set(cells)
    if prefix is None or not items:
        return None
    step = get_step(ids) if ids[2:] else 0
    is_typed = all(get_prefix([item]) != prefix for item in items)
    if is_typed or (step and header) or (step >= 10 and items.isdisjoint(ids)):
        return "certain"
    is_sorted = ids[3:] and are_distinct(ids) and items.isdisjoint(ids) and are_ascending(ids)
    return "possible" if step or header or is_sorted else None


_LAYOUTS: list[tuple[str, Callable[[Table], Fit], str]] = [
    ("vertical", _fit_vertical, "could name an item and its transactions, or be a basket"),
    ("indicators", _fit_indicators, "holds quantities, or numbered items"),
    ("long", _fit_long, "is a basket, or an ID and one item"),
    ("attributes", _fit_attributes, "is a list of items, or a row of a table"),
    ("id-lists", _fit_id_lists, "starts with a value that could be an ID or an item"),
    ("lists", lambda _: "certain", "may be an incomplete basket"),
]
