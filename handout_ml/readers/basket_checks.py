"""Check that lists are plausible baskets: they share a small vocabulary of items of one form."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile
from typing import Any

from handout_ml.readers.cells import Row, are_distinct, get_prefix, parse_id
from handout_ml.readers.headers import has_separator
from handout_ml.readers.options import LAYOUT_DESCRIPTIONS, AmbiguousInputError, ParseOptions

MAX_TYPED_ROWS = 50  # a longer source is an export, where only an issue in most lines counts
MAX_NOTES = 3

_CJK = "\u2e80-\uffff"
_FEATURE = re.compile(  # each match is one feature of an item's form
    rf"(?P<sentence>(?=(\S+ ){{3}}|[{_CJK}]{{8}}))|(?P<inner_capital>(?=[a-z]+ [A-Z]))"
    rf"|(?P<number>(?<!\w)[^\W\d]?\d+\b)|(?P<letter>^[^\W\d{_CJK}]$)|(?P<word>[^\W\d]+)"
    r"|[,;:=|+*→?!%(){}]|^[-–•….&/]|\s[-–/&]|\.\s"
)
_MEASUREMENT = re.compile(r"\D?\d+([.:/-]\d+)+\D?")

type Issue = tuple[Row, str]


def check_lists(
    rows: list[Row], options: ParseOptions, is_inferred: bool, is_spaced: bool
) -> list[Row]:
    """Return the rows that are baskets. Raise for an issue if the layout `is_inferred`."""
    remarks = _find_remarks(rows, options) if options.layout == "lists" else []
    remark_lines = {row.line for row in remarks}
    baskets = [row for row in rows if row.cells and row.line not in remark_lines]
    counts = Counter(_get_key(item) for row in baskets for item in row.cells)
    issues = chain(
        _find_item_issues(baskets, counts),
        _find_column_issues(baskets, counts, is_spaced),
        _find_split_names(baskets, counts, is_spaced),
    )
    for row, issue in islice(issues, MAX_NOTES):
        if is_inferred:
            choices = {options.layout: "to keep the items as they are"}
            if options.layout == "lists" and are_distinct([row.cells[0] for row in baskets]):
                choices["id-lists"] = LAYOUT_DESCRIPTIONS["id-lists"]
            if len({len(row.cells) for row in baskets}) == 1 and options.layout != "vertical":
                choices["attributes"] = LAYOUT_DESCRIPTIONS["attributes"]
            advice = "If that is a mistake, leave only the items, with commas between them."
            raise AmbiguousInputError(f"{row} {issue}. {advice}", "layout", choices)
        options.notes.append(f"{row} {issue}. It is kept as it is.")
    return _skip_remarks(rows, remarks, options)


def _find_item_issues(rows: list[Row], counts: Counter[str]) -> list[Issue]:
    """An item has the form of the recurring items, and holds none of the others."""
    recurring = list({item for row in rows for item in row.cells if counts[_get_key(item)] > 1})
    features, prefix = Counter(chain(*map(_get_features, recurring))), get_prefix(recurring)
    common = {feature for feature, count in features.items() if 3 * count > len(recurring)}
    stems = Counter(_get_stem(item) for item in counts if "=" not in item)
    has_phrases = sum(" " in item and not _find_parts(item, counts) for item in counts) > 1

    def describe_issue(text: str) -> str | None:
        item = _get_key(text)
        if _MEASUREMENT.fullmatch(item):
            return "is a measurement or a date"
        if stems[stem := _get_stem(item)] > 1 and len(stem) > 1 and len(stems) > 1:
            return "differs from another item only in a number or an accent"
        if counts[item] == 1 and not _is_code(item):
            sizes = range(1, min(len(item), 40))
            if any(item[:i] in counts for i in sizes) and any(item[-i:] in counts for i in sizes):
                return "holds two other items"
            words = [] if has_phrases else _find_parts(item, counts)
            if parts := words or _find_bases(item, counts):
                return f"holds the item {parts[0]!r}"
        has_common_form = _get_features(text) <= common and prefix in (None, get_prefix([item]))
        return "differs in form from the other items" if recurring and not has_common_form else None

    sample = rows[: 2 * MAX_TYPED_ROWS]
    described = ((row, item, describe_issue(item)) for row in sample for item in row.cells)
    issues = [(row, f"has {item!r}, which {issue}") for row, item, issue in described if issue]
    is_systematic = 2 * len({row.line for row, _ in issues}) > len(sample)
    return issues if is_systematic or len(rows) <= MAX_TYPED_ROWS else []


def _find_column_issues(rows: list[Row], counts: Counter[str], is_spaced: bool) -> Iterator[Issue]:
    """An item can be anywhere in a basket, once, and most items are in several baskets."""
    has_others = all(row.cells[1:] for row in rows)
    for verb, index, min_count in (("starts", 0, 3), ("ends", -1, 4)):
        cells = Counter(_get_key(row.cells[index]) for row in rows)
        if all(map(_is_code, cells)):  # also if there are no rows
            continue
        top, *others = cells  # the first row may hold the name of the column
        values = others if len(rows) > 4 and counts[top] == 1 else cells
        common = set.intersection(*(set(cell.split()) for cell in values))
        may_be_item = index == 0 and not is_spaced  # lists often start with their commonest item
        if common and (len(cells) > 2 or (has_others and len(rows) > 3 and not may_be_item)):
            yield rows[0], f"{verb} with {min(common)!r}, like every other list"
        if has_others and len(cells) >= min_count and cells.items() <= counts.items():
            yield rows[0], f"and every other list {verb} with a value that is nowhere else"
    repeating = [row for row in rows if not are_distinct(row.cells)]
    if repeating[1:] and 4 * len(repeating) > len(rows):
        yield repeating[0], "repeats a value, like many other lines"
    single_count = list(counts.values()).count(1)
    if counts.total() > 20 and 3 * single_count > 2 * counts.total():
        yield rows[0], "and the other lines share few of their items"


def _find_split_names(rows: list[Row], counts: Counter[str], is_spaced: bool) -> Iterator[Issue]:
    """A name of two words may be split by a line break, or by the spaces between the items."""
    items = [(row, _get_key(item)) for row in rows[:MAX_TYPED_ROWS] for item in row.cells]
    pairs = Counter(pairwise(item for _, item in items))
    for (row, first), (next_row, second) in pairwise(items):
        name = f"{first} {second}"
        is_collocation = is_spaced and 1 < pairs[first, second] == counts[first] == counts[second]
        is_split = is_collocation if row is next_row else name in counts
        if is_split and not (_is_code(first) or re.search(f"[{_CJK}]", name)):
            yield row, f"has {name!r}, which may be one item"


def _get_key(item: str) -> str:
    """Return what the spellings of one item have in common."""
    return item.casefold().removesuffix(".") or item


def _get_features(item: str) -> set[str]:
    return {match.lastgroup or match[0] for match in _FEATURE.finditer(item)}


def _get_stem(item: str) -> str:
    letters = unicodedata.normalize("NFD", item)
    return "".join(c for c in letters if not (c.isdecimal() or unicodedata.combining(c)))


def _find_parts(item: str, counts: Counter[str]) -> list[str]:
    """Return the words of an item that are other items."""
    return [word for word in re.findall(r"\w[\w'-]*", item) if word != item and word in counts]


def _find_bases(item: str, counts: Counter[str]) -> list[str]:
    """Return the other items that this one extends by an affix, such as a plural or an article."""
    bases = [item[:-1], item[:-2]] if item.isascii() else [item[:-1], item[1:], item[2:], item[3:]]
    return [base for base in bases if len(base.encode()) > 2 and base[1:] and base in counts]


def _is_code(item: str) -> bool:
    """Return whether an item is a letter or is numbered. Such items are often sorted."""
    return (len(item) == 1 and item.isascii()) or bool(parse_id(item))


def _find_remarks(rows: list[Row], options: ParseOptions) -> list[Row]:
    """Return the rows that share no item with the others, and differ from them in form."""
    # The form of a row is its kinds of character, such as capitals, digits and punctuation.
    forms = [set(map(unicodedata.category, set("".join(row.cells)))) - {"Zs"} for row in rows]
    common = {form for form, count in Counter(chain(*forms)).items() if 2 * count >= len(rows)}
    items = [set(map(_get_key, row.cells)) for row in rows]
    # Rows of one rare form, such as `Week 1` and `Week 2`, count as one row.
    keys = [i if form <= common else frozenset(form) for i, form in enumerate(forms)]
    occurrences = {(item, key) for row, key in zip(items, keys, strict=True) for item in row}
    shared = {item for item, count in Counter(i for i, _ in occurrences).items() if count > 1}
    sizes = [len(row) for row in items if row & shared] or list(map(len, items))
    size_range, max_length = range(min(sizes), max(sizes) + 1), max(map(len, shared), default=0)

    def is_remark(index: int, cells: list[str]) -> bool:
        if options.header and cells[1:]:  # the header `items` declares lists
            return False
        if not forms[index] <= common or (index == 0 and has_separator(rows)):
            return True
        if all(map(_is_code, cells)):
            return False
        if len(cells) == 1:
            is_phrase = " " in cells[0] or not cells[0].isascii()
            return 1 not in size_range or (is_phrase and (index == 0 or len(cells[0]) > max_length))
        # A first or last line is plausible only among lines of its size, unless it holds names.
        are_names = 1 in (len({cell[:2] for cell in cells}), len({cell[-4:] for cell in cells}))
        is_outer = shared and index in (0, len(rows) - 1) and (len(size_range) > 1 or are_names)
        return bool(is_outer) or len(cells) not in size_range

    isolated = [(i, row) for i, row in enumerate(rows) if row.cells and not items[i] & shared]
    remarks = [row for i, row in isolated if is_remark(i, row.cells)]
    for row in [row for _, row in isolated[:MAX_NOTES] if row not in remarks]:
        options.notes.append(f"{row} shares no item with the other lines. It is read as a basket.")
    return remarks if len(remarks) < len(rows) else []


def _skip_remarks(rows: list[Row], remarks: list[Row], options: ParseOptions) -> list[Row]:
    """Ask about each remark, with the option that skips it, and return the other rows."""
    top, bottom = (list(takewhile(remarks.__contains__, part)) for part in (rows, rows[::-1]))
    skipped: set[int] = set()
    for row in remarks:
        option, choices = "section_titles", dict[Any, str]({True: "titles", False: "baskets"})
        if row in top and not (options.title_rows or options.header):
            option, choices = "title_rows", {len(top): "a title", 0: "a basket"}
        elif row in bottom and not (options.footer_rows or skipped):
            option, choices = "footer_rows", {len(bottom): "a remark", 0: "a basket"}
        if getattr(options, option) is None:
            reason = f"{row} shares no item with the other lines."
            raise AmbiguousInputError(reason, option, choices)
        if getattr(options, option):
            options.note_skipped([row], "a title")
            skipped.add(id(row))
    return [row for row in rows if id(row) not in skipped]
