"""Classify the columns of a basket table: IDs, items, flags, lists or attributes."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, groupby
from statistics import mode

from handout_ml.errors import InputError, format_values
from handout_ml.readers.cells import (
    MISSING,
    MISSING_NUMBERS,
    Row,
    are_distinct,
    get_prefix,
    get_step,
    is_mostly_numeric,
    parse_id,
    parse_number,
)
from handout_ml.text import normalize_text

DATE_OR_TIME = re.compile(r"\d{1,4}([/.-])\d\d?\1\d{1,4}( \d\d?:\d\d\S*)?|\d\d?:\d\d\S*")
_FLAGS = dict.fromkeys(("t", "true", "y", "yes", "x", "✓", "✔", "√", "是", "有", "نعم"), True)
_FLAGS |= dict.fromkeys(("f", "false", "n", "no", "-", "✗", "×", "否", "无", "لا"), False)


class Columns(dict[str, Sequence[str]]):
    """The cells of each column, by name."""

    def select_values(self) -> list[Sequence[str]]:
        """Return the columns that are not empty, without a first one that never repeats."""
        return [c for i, c in enumerate(self.values()) if any(c) and (i or not are_distinct(c))]

    def find_ids(self) -> list[str]:
        """Return the columns whose values may group the rows into baskets: numbers, if any."""
        names = [
            name
            for i, (name, cells) in enumerate(self.items())
            if (are_grouped(cells) or (i == 0 and not are_distinct(cells)))
            and not (DATE_OR_TIME.fullmatch(cells[0]) or (i and set(cells) == {"0", "1"}))
        ]
        numbered = [name for name in names if get_prefix(self[name]) is not None]
        ascending = [name for name in numbered if are_ascending(self[name])]
        if numbered or len(self) != 2 or not names:
            return ascending or numbered
        return names[-1:] + [name for name in self if get_prefix(self[name]) is not None]

    def find_items(self, id_name: str) -> list[str]:
        """Return the columns whose values rarely repeat within one ID, text columns first."""
        ids = list(map(get_id_key, self[id_name]))
        names = [
            name
            for name, cells in self.items()
            if len(set(zip(ids, cells, strict=True))) > max(len(set(ids)), 0.7 * len(ids))
            and not (DATE_OR_TIME.fullmatch(cells[0]) or (cells[2:] and get_step(cells)))
        ]
        return [name for name in names if not is_mostly_numeric(self[name])] or names

    def find_list(self) -> str | None:
        """Return the column of lists, or else the only column of text among numbers."""
        texts = [name for name in list(self)[1:] if not is_mostly_numeric(self[name])]
        names = [name for name, cells in self.items() if has_lists(cells)]
        if names[1:]:
            raise InputError(f"Columns {format_values(names)} each hold lists. Keep only one.")
        is_spaced = len(texts) == 1 and " " in "".join(self[texts[0]])
        return names[0] if names else texts[0] if is_spaced else None

    def find_empty(self) -> list[str]:
        return [name for name, cells in self.items() if not any(cells)]

    def describe_missing(self) -> str:
        """Return the advice for a table that may have lost its ID column or its item column."""
        if names := self.find_empty():
            return f"Column {names[0]!r} is empty. If it held transaction IDs or items, refill it."
        return "If the column of transaction IDs or of items is missing, add it."

    def may_be_quantities(self, name: str, id_name: str) -> bool:
        """Return whether numbers are beside an empty column, or repeat within an ID, as 1 does."""
        has_repeats = not are_distinct(list(zip(self[id_name], self[name], strict=True)))
        has_evidence = bool(self.find_empty()) or (has_repeats and mode(self[name]) == "1")
        return has_evidence and is_mostly_numeric(self[name])

    def has_flags(self) -> bool:
        """Return whether the values are flags or quantities, and some of them mean absent."""
        counts = Counter(map(parse_flag, chain(*self.select_values())))
        return counts[False] > 0 and counts[None] <= (counts.total() > 5)  # a typo raises later

    def are_attributes(self) -> bool:
        """Return whether a row repeats a value, or else values repeat within their own column."""
        columns = self.select_values()
        counts = Counter(value for column in columns for value in set(column) - set(MISSING))
        rows = [[cell for cell in row if cell not in MISSING] for row in zip(*columns, strict=True)]
        has_repeats = len(counts) < sum(map(len, rows))
        are_separate = 3 * sum(count > 1 for count in counts.values()) <= len(counts)
        is_full = 10 * sum(map(len, rows)) >= 9 * len(rows) * len(columns) and len(columns) > 1
        return not all(map(are_distinct, rows)) or (has_repeats and are_separate and is_full)


def get_columns(header: Row | None, rows: Sequence[Row]) -> Columns:
    """Return the columns that have a name or a value."""
    names = header.cells if header else [""] * len(rows[0].cells)
    columns = enumerate(zip(names, *(row.cells for row in rows), strict=False), start=1)
    return Columns({n or f"x{i}": cells for i, (n, *cells) in columns if n or any(cells)})


def is_item_header(header: Row | None) -> bool:
    """Return whether a header is `items`, or numbers its columns as in `Item 1, Item 2`."""
    names = header.filled if header else []
    is_enumerated = get_step(names[-2:]) == 1 and len(names[-1]) > 2
    return is_enumerated or " ".join(names).casefold() in ("item", "items")


def find_first_item(header: Row | None) -> int:
    """Return the index of the first numbered name, as in `ID, Shop, Item 1, Item 2`."""
    if not (header and header.filled[1:] and is_item_header(header)):
        return 0
    prefixes = [get_prefix([name]) for name in header.cells[: header.extent]]
    return prefixes.index(prefixes[-1])


def get_id_key(cell: str) -> Hashable:
    """Return a key that is equal for each spelling of one ID, such as `1`, `1.0` and `1E+00`."""
    return parse_id(cell) or normalize_text(cell)


def sort_ids(names: Iterable[str]) -> list[str]:
    """Return the distinct names, with T2 before T10."""
    return sorted(set(names).difference(MISSING), key=lambda name: (len(name), name))


def are_ascending(cells: Sequence[str]) -> bool:
    numbers = [parts[1] for parts in map(parse_id, cells) if parts]
    return numbers == sorted(numbers) and numbers[0] < numbers[-1]


def are_grouped(cells: Sequence[str]) -> bool:
    """Return whether values repeat, and only in consecutive rows."""
    keys = [key for key, _ in groupby(cells, get_id_key)]
    return are_distinct(keys) and len(keys) < len(cells)


def has_lists(cells: Sequence[str]) -> bool:
    return 2 * sum(len(split_list(c)) > 1 and not parse_number(c) for c in cells) >= len(cells)


def may_hold_lists(cells: Sequence[str]) -> bool:
    return are_distinct(cells) and 2 * sum(" " in cell for cell in cells) > len(cells)


def parse_flag(cell: str) -> bool | None:
    """Return whether a cell puts its column's item in the basket, or None for any other word."""
    if (number := parse_number(cell)) and not number.unit and number.get_value() >= 0:
        return number.get_value() > 0
    return False if cell in MISSING_NUMBERS else _FLAGS.get(cell.casefold())


def split_list(cell: str) -> list[str]:
    return [item.strip(" '") for item in re.split("[,;，；،、]", cell.strip("{}[]"))]
