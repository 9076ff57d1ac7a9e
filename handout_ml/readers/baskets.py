"""Parse baskets: collect the items of each layout."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from handout_ml.errors import InputError, format_values
from handout_ml.readers import basket_structure as structure
from handout_ml.readers.basket_checks import check_lists
from handout_ml.readers.basket_columns import (
    DATE_OR_TIME,
    Columns,
    find_first_item,
    get_columns,
    get_id_key,
    parse_flag,
    sort_ids,
    split_list,
)
from handout_ml.readers.basket_rows import split_baskets
from handout_ml.readers.cells import (
    MISSING,
    MISSING_NUMBERS,
    Row,
    are_distinct,
    create_grid,
    get_prefix,
    get_step,
    to_float,
)
from handout_ml.readers.columns import find_spellings
from handout_ml.readers.headers import check_distinct_names
from handout_ml.readers.options import AmbiguousInputError, ParseOptions, ParseResult
from handout_ml.readers.records import fit_rows
from handout_ml.readers.sources import load_content
from handout_ml.readers.totals import check_footer
from handout_ml.validation import find_name

type Basket = list[str]

_PADDING = {*MISSING_NUMBERS, "-", "–", "—", "∅", "None"}


@dataclass(frozen=True)
class BasketParseResult(ParseResult):
    baskets: list[Basket]


class BasketList(list[Basket]):
    """A list of baskets, with `notes` on how it was read."""

    notes: list[str]


def read_baskets(path_or_text: Any, **options: Any) -> BasketList:
    """Read a list of baskets for `Apriori`, from any source that `read_table` takes.

    >>> read_baskets('''
    ...     T1: bread, milk
    ...     T2: Bread, eggs, jam
    ... ''')
    [['bread', 'milk'], ['bread', 'eggs', 'jam']]
    """
    result = parse_baskets(path_or_text, **options)
    baskets = BasketList(result.baskets)
    baskets.notes = result.notes
    return baskets


def parse_baskets(source: Any, **keywords: Any) -> BasketParseResult:
    """Parse baskets as `read_baskets` does, and report how they were read."""
    options = ParseOptions("baskets", **keywords)
    is_inferred = options.layout is None
    content = load_content(source, options.notes, options.encoding)
    rows, has_marked_ids = split_baskets(content, options)
    if len(rows) == 1 and is_inferred and options.header is None and not has_marked_ids:
        raise InputError(
            f"{rows[0]} is the only line. Add the baskets or, if it is a basket, set header=False."
        )
    table = structure.infer_structure(rows, has_marked_ids, options)
    baskets = _parse_layout(table, options, is_inferred)
    options.title_rows = len(table.titles)
    counts = Counter(item for item in chain.from_iterable(baskets) if item not in MISSING)
    if not counts:
        raise InputError("There are no items to read. Write one basket a line: bread, milk")
    spellings = find_spellings(counts, options.notes, "Among the items")
    unique = [list({spellings.get(i, i): 0 for i in basket if i in counts}) for basket in baskets]
    if repeat_count := counts.total() - sum(map(len, unique)):
        options.notes.append(f"An item counts once in a basket. Repeats skipped: {repeat_count}.")
    return BasketParseResult(options.notes, options.record_values(), unique)


def _parse_layout(table: structure.Table, options: ParseOptions, is_inferred: bool) -> list[Basket]:
    _, header, body, columns = table
    is_vertical = options.layout == "vertical"
    if options.layout in ("lists", "id-lists") or (
        is_vertical and not (header and columns.has_flags())
    ):
        lists = _parse_lists(table, options)
        if is_inferred and body[1:] and max(map(len, lists)) == 1:
            advice = f"{columns.describe_missing()} Put spaces between the items of one basket."
            raise InputError(f"{body[0]} has one item, like every line. {advice}")
        rows = [Row(row.line, items) for row, items in zip(body, lists, strict=True)]
        is_spaced = options.delimiter == " " or any(
            " ".join(row.cells) in source.cells
            for row, source in zip(rows, body, strict=True)
            if row.cells[1:]
        )
        baskets = [row.cells for row in check_lists(rows, options, is_inferred, is_spaced)]
    else:
        if header:
            check_distinct_names(header, header.filled)
        body = list(fit_rows(body, header or body[0], options))
        check_footer(body[-1], [column[:-1] for column in create_grid([], body).columns], options)
        parse_rows = _parse_long if options.layout == "long" else _parse_wide
        baskets = parse_rows(body, get_columns(header, body), options)
    return _transpose(body, baskets, options) if is_vertical else baskets


def _transpose(body: list[Row], id_lists: list[list[str]], options: ParseOptions) -> list[Basket]:
    """Put each row's item in the baskets that it lists, in the order of their IDs."""
    ids = sort_ids(chain(*id_lists))
    options.notes.append(f"These are IDs, and not items: {format_values(ids)}.")
    baskets: dict[Any, Basket] = {get_id_key(name): [] for name in ids}
    for row, names in zip(body, id_lists, strict=True):
        if not row.cells[0]:
            raise InputError(f"{row} is not an item followed by its IDs. Correct it, or delete it.")
        for name in sort_ids(names):
            baskets[get_id_key(name)].append(row.cells[0].strip("{}"))
    return list(baskets.values())


def _parse_lists(table: structure.Table, options: ParseOptions) -> list[Basket]:
    """Return the items of each row: those in its list column, or those that follow its ID."""
    _, header, body, columns = table
    has_ids = options.layout != "lists"
    start = max(has_ids, find_first_item(header))
    cell_lists = [row.cells[start:] for row in body]
    _note_unused(Columns(list(get_columns(header, body).items())[has_ids:start]), [], options)
    name = columns.find_list() if has_ids else None
    if name and list(columns)[1:] != [name] and len(columns[name]) == len(body):
        _note_unused(columns, [name], options)
        cell_lists = [[cell] for cell in columns[name]]
    elif options.layout == "id-lists":
        _group_by_id(body, [row.cells[0] for row in body], options)
    baskets = []
    for row, cell_list in zip(body, cell_lists, strict=True):
        cells = list(filter(None, cell_list))
        while cells and (match := DATE_OR_TIME.match(cells[0])):
            options.note_skipped([f"{match[0]!r} on line {row.line}"], "a date")
            cells[:1] = filter(None, [cells[0][match.end() :].strip()])
        while cells and cells[-1] in _PADDING:
            options.note_skipped([f"{cells.pop()!r} on line {row.line}"], "an empty cell")
        baskets.append(split_list(cells[0]) if len(cells) == 1 else cells)
    if any(basket[1:] for basket in baskets):
        return baskets
    texts = list(map("".join, baskets))  # the items have a delimiter of their own, or none
    if all(re.fullmatch("[A-Z]*|[a-z]*", text) and list(text) == sorted(text) for text in texts):
        return list(map(list, texts))
    mark = next((mark for mark in "|+/& -" if mark in "".join(texts)), " ")
    return [list(filter(None, map(str.strip, text.split(mark)))) for text in texts]


def _group_by_id(body: list[Row], ids: Sequence[str], options: ParseOptions) -> list[list[int]]:
    """Return the row indices of each ID. Only the long layout may repeat one."""
    prefix, is_long = get_prefix(ids), options.layout == "long"

    def is_id(name: str) -> bool:
        is_invoice = re.fullmatch(r"[A-Z]\d{4,}", name)
        return bool(name and (prefix in (None, get_prefix([name])) or is_invoice))

    groups: dict[Any, list[int]] = {}
    for index, (row, name) in enumerate(zip(body, ids, strict=True)):
        if not is_id(name):
            reason = f"{Row(row.line, row.filled)} has no ID like those of the other lines. "
            reason += "Add one, join the line to its basket, or delete it."
            if options.footer_rows is None and not (is_long or any(map(is_id, ids[index:]))):
                choices = {len(body) - index: "to skip it as a remark"}
                raise AmbiguousInputError(reason, "footer_rows", choices)
            raise InputError(reason)
        if re.search(r"\dE\+1[1-9]$", name):
            raise InputError(f"{row} has an ID that a spreadsheet rounded. Save the IDs as text.")
        (group := groups.setdefault(get_id_key(name), [])).append(index)
        if group[1:2] and not is_long:
            line = body[group[0]].line
            raise InputError(f"{row} has the same ID as line {line}. Give each basket its own ID.")
    options.notes.append(f"These are IDs, and not items: {format_values(dict.fromkeys(ids))}.")
    return list(groups.values())


def _note_unused(columns: Columns, used: list[str], options: ParseOptions) -> None:
    for name in columns:
        if name not in used:
            examples = format_values(dict.fromkeys(columns[name]), 3)
            options.notes.append(f"Column {name!r} ({examples}) is skipped: it holds no items.")


def _parse_long(body: list[Row], columns: Columns, options: ParseOptions) -> list[Basket]:
    """Group the item column by the ID column."""

    def select_column(option: str, candidates: list[str]) -> str:
        if not (name := getattr(options, option)) and len(candidates) != 1:
            choices = {name: f"column {name!r}" for name in candidates or columns}
            reason = f"The {option} can't be inferred. {columns.describe_missing()}"
            raise AmbiguousInputError(reason, option, choices)
        if (name := find_name(name or candidates[0], columns)) in columns.find_empty():
            raise InputError(f"The {option} {name!r} is empty. Refill it, or choose another.")
        return name

    options.id_column = name = select_column("id_column", columns.find_ids() or list(columns)[:1])
    items = columns.find_items(name) or [n for n in columns if n != name]
    items = [n for n in items if items[1:] or not columns.may_be_quantities(n, name)]
    options.item_column = item = select_column("item_column", items)
    groups = _group_by_id(body, columns[name], options)
    _note_unused(columns, [name, item], options)
    skipped = _skip_zero_quantities(body, columns, options)
    return [[columns[item][i] for i in group if i not in skipped] for group in groups]


def _skip_zero_quantities(body: list[Row], columns: Columns, options: ParseOptions) -> set[int]:
    """Return the indices of the rows to skip. Values don't distinguish quantity from discount."""
    others = [n for n in columns if n not in (options.id_column, options.item_column)]
    indices = {n: [i for i, c in enumerate(columns[n]) if to_float(c) <= 0] for n in others}
    names = [name for name in others if 0 < len(indices[name]) < len(body)]
    if (name := options.quantity_column) is None and names:
        reason = f"{body[indices[names[0]][0]]} has 0 or less in column {names[0]!r}."
        choices = {name: f"to skip the rows with {name!r} ≤ 0" for name in names}
        raise AmbiguousInputError(reason, "quantity_column", {**choices, False: "to keep all rows"})
    skipped = indices[find_name(name, others)] if name else []
    options.note_skipped((body[index] for index in skipped), "a row with a quantity of 0 or less")
    return set(skipped)


def _parse_wide(body: list[Row], columns: Columns, options: ParseOptions) -> list[Basket]:
    """Make each column's name an item, alone for a flag and otherwise with the cell's value."""
    names, ids = list(columns), next(iter(columns.values()))
    is_indicators = options.layout != "attributes"
    is_numbered = get_step(ids) and not set(ids) <= {"0", "1"}
    is_named = None in map(parse_flag, ids) and (is_indicators or len(ids) > 3)
    if options.layout == "vertical":
        del names[0]
    elif names[1:] and are_distinct(ids) and (is_numbered or is_named):
        _group_by_id(body, columns[names.pop(0)], options)
    baskets: list[Basket] = [[] for _ in body]
    values = {cell for name in names for cell in columns[name]} - set(MISSING)
    flags = {cell: parse_flag(cell) if is_indicators else True for cell in values}
    for name in names:  # a table's only value marks an item, as Weka's `t` does
        is_item = is_indicators or len(values) == 1 or set(columns[name]) <= {"t", *MISSING}
        for row, basket, cell in zip(body, baskets, columns[name], strict=True):
            if (flag := flags.get(cell, False)) is None:
                raise InputError(f"{row} has {cell!r} for {name!r}. Write 1 or 0, or yes or no.")
            if flag:
                basket.append(name if is_item else f"{name}={cell}")
    return baskets
