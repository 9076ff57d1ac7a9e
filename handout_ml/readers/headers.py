"""Infer the title and the header of a table from its values."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode
from typing import Literal

from handout_ml.errors import InputError
from handout_ml.readers.cells import (
    MISSING,
    MISSING_NUMBERS,
    SAMPLE_SIZE,
    Row,
    are_distinct,
    get_step,
    is_mostly_numeric,
    parse_id,
    parse_number,
)
from handout_ml.readers.options import AmbiguousInputError, ParseOptions
from handout_ml.text import normalize_text

MAX_TITLE_ROWS = 20
MAX_COLUMNS = 5_000
MAX_DATA_PROBABILITY = 0.1  # at most this, a first row of new words is a header
CAPTION = re.compile(r"#+ .*|.*[:：]")
YEAR = re.compile(r"(19|20)\d\d\D?")

_FIRST_CJK = "\u2e80"  # from here on, scripts put no spaces inside a name
_ID_NAME = re.compile(
    r"\w?id|.*[_.](id|no)\.?|#|nr?o?\.?|(obs|ex|inst|num)\w*\.?|index|row|record|case|sample|name|"
    r"object|point|item|day|week|month|year|person|patient|student|customer|model|voter",
    re.I,
)


def _evaluate_header(rows: Sequence[Row]) -> Literal["certain", "probable", "ambiguous", "absent"]:
    """A name stands above numbers, or above categories that repeat while it does not."""
    top = rows[0].cells
    body = [row.cells for row in rows[1:SAMPLE_SIZE] if row.cells != top]
    kinds, probability = Counter[str](), 1.0
    for i, cell in enumerate(top):
        values = [cells[i] for cells in body if cells[i:] and cells[i] not in MISSING_NUMBERS]
        if cell or (i and values):  # neither a corner nor padding
            kinds[kind := _classify_top_cell(cell, values)] += 1
            probability *= _estimate_unseen_rate(values) if kind in ("category", "unknown") else 1
    years = [cell[:4] for cell in top if YEAR.fullmatch(cell)]
    if kinds["name"] or 0 < get_step(sorted(years)) <= 10:
        kinds["name"] += kinds.pop("year", 0)
    if not top[0] and top[1:3] == ["0", "1"] and get_step(top[1:]):  # as pandas writes
        return "certain"
    if kinds["number"] + kinds["year"]:
        return "ambiguous" if kinds["name"] else "absent"
    if kinds["name"]:
        return "certain" if kinds["name"] + kinds["category"] > kinds["value"] else "ambiguous"
    if kinds["value"] and kinds["category"] <= 2 * kinds["value"]:
        return "absent"
    if kinds["category"] > 2 and not kinds["value"] + kinds["typo"]:
        return "certain"
    if kinds["typo"] or (kinds["value"] and probability > MAX_DATA_PROBABILITY**2):
        return "ambiguous"
    is_numbered = parse_id(top[0]) and get_step(top)  # C1, C2, C3
    is_header = kinds["category"] > 1 or probability <= MAX_DATA_PROBABILITY or is_numbered
    return "probable" if is_header or has_separator(rows) else "ambiguous"


def _classify_top_cell(cell: str, values: list[str]) -> str:
    is_numeric = is_mostly_numeric(values)
    keys = list(map(normalize_text, values)) if not is_numeric else []
    if parse_number(cell) and (is_numeric or not values):
        return "year" if YEAR.fullmatch(cell) and not any(map(YEAR.fullmatch, values)) else "number"
    if cell in (MISSING_NUMBERS if is_numeric else MISSING) or normalize_text(cell) in keys:
        return "value"
    if is_numeric:
        return "typo" if cell.lstrip("-+.(")[:1].isdigit() else "name"
    if len(values) > 1 and get_step([cell, *values]):
        return "value"
    return "unknown" if are_distinct(keys) else "category"


def _estimate_unseen_rate(values: list[str]) -> float:
    """Return the probability that the next value is unseen: a smoothed Good-Turing estimate."""
    counts = list(Counter(map(normalize_text, values)).values())
    return 0.0 if get_step(values) else (counts.count(1) + 1) / (len(values) + 1)


def has_header(rows: Sequence[Row]) -> bool:
    """Return whether the first row is a header, or ask if its values do not show that."""
    evidence, width = _evaluate_header(rows), len(rows[0].cells)
    if evidence == "ambiguous" and rows[1:] and all(row.fits_width(width) for row in rows):
        reason = f"{rows[0]} could be column names or values."
        raise AmbiguousInputError(reason, "header", {True: "a header", False: "data"})
    return evidence != "absent"


def has_separator(rows: Sequence[Row]) -> bool:
    """Return whether a blank line or a rule follows the first row, and not every row."""
    deltas = [abs(second.line - first.line) for first, second in pairwise(rows[:SAMPLE_SIZE])]
    return len(deltas) > 1 and deltas[0] > 1 and sum(deltas[1:]) < 2 * len(deltas[1:])


def count_title_rows(rows: Sequence[Row], options: ParseOptions) -> int:
    """Count the rows above the table: single cells, and rows that do not fit above a header."""
    if options.title_rows is not None:
        return options.title_rows
    rows, count = rows[:SAMPLE_SIZE], 0
    width = mode(len(row.filled) for row in rows[len(rows) // 2 :])
    for i, row in enumerate(rows[: min(MAX_TITLE_ROWS, len(rows) - 1)]):
        if all(parse_number(cell) or cell in MISSING_NUMBERS for cell in row.filled):
            break
        below, is_caption = rows[i + 1 :], CAPTION.fullmatch(" ".join(row.filled))
        evidence, is_marked = _evaluate_header(below), is_caption or has_separator(rows[i:])
        is_single = len(row.filled) == 1 and width > 1 and (row.cells[0] or width > 2)
        fits = len(row.filled) >= len(below[0].filled) and len(row.cells) == len(below[0].cells)
        fits = fits and options.delimiter != " "  # a sentence may have any number of words
        if is_single and row.cells[1:] and not is_marked and evidence == "absent":
            if any(len(other.filled) == 1 for other in below[:2]):
                continue
            choices = {i + 1: "a title", i: "a row with missing values"}
            raise AmbiguousInputError(f"{row} has only one value.", "title_rows", choices)
        follows_title = all(len(other.filled) == 1 for other in rows[count:i])
        if follows_title and (is_single or (is_caption and not fits)):
            count = i + 1
        elif evidence == "certain" and len(below[0].filled) >= width and (is_marked or not fits):
            return i + 1 if all(len(other.filled) != width for other in rows[:i]) else count
        elif fits or len(row.filled) == width:
            break
    return count


def parse_header(rows: list[Row], options: ParseOptions) -> tuple[Row, list[str]]:
    """Return the row that sets the width, and the column names, empty where there is none."""
    first, sample = rows[0], rows[1:SAMPLE_SIZE]
    if len(first.cells) > MAX_COLUMNS:
        raise InputError(f"{first} exceeds the limit of {MAX_COLUMNS:,} columns.")
    lacks_one_name = all(len(row.cells) == len(first.cells) + 1 for row in sample)
    has_row_names = lacks_one_name and get_step([row.cells[0] for row in sample]) == 1
    if has_row_names and options.header is not False and options.delimiter != ",":
        first = Row(first.line, ["", *first.cells])  # as pandas and R print their row names
    width = min((len(row.cells) for row in sample[:1] + sample[-1:]), default=MAX_COLUMNS)
    first = Row(first.line, first.cells[: max(first.extent, width)])
    options.header = has_header([first, *sample]) if options.header is None else options.header
    if options.header:
        if not sample:
            raise InputError(f"{first} names the columns, but no rows follow. Add the data.")
        check_distinct_names(first, first.filled)
        subject = "The first column" if options.layout == "sideways" else first
        options.notes.append(f"{subject} is the header.")
        return first, first.cells
    used = sorted({i for row in rows for i, cell in enumerate(row.cells) if cell})
    labels = [row.filled[0] for row in rows]
    has_ids = bool(sample) and are_distinct(labels) and not any(map(parse_number, labels))
    has_ids = has_ids and is_mostly_numeric([cell for row in rows for cell in row.filled[1:2]])
    name_by_index = dict(zip(used, create_names(len(used), has_ids, options), strict=True))
    return first, [name_by_index.get(i, "") for i in range(len(first.cells))]


def create_names(count: int, has_ids: bool, options: ParseOptions) -> list[str]:
    """Name the columns of a table with no header. A column of IDs takes no number."""
    names = ["id"] * has_ids + [f"x{i + 1}" for i in range(count - has_ids)]
    options.notes.append(f"There is no header, so the columns are called {', '.join(names[:3])}…")
    return names


def check_names(rows: list[Row], options: ParseOptions) -> None:
    """Reject a first row whose words may be assigned to the wrong columns, or are not names."""
    start, is_aligned = options.title_rows or 0, len({len(row.cells) for row in rows}) == 1
    is_numbered = get_step([row.cells[0] for row in rows[1:]]) == 1
    if options.delimiter == " " and is_numbered and is_aligned and _may_be_shifted(rows):
        reason = (
            f"{rows[0]} gives the name {rows[0].cells[0]!r} to the column that starts with "
            f"{rows[1].cells[0]!r}. If that column has no name, and another name has several "
            "words, join those words with _."
        )
        choices = {start: "these names"} | ({} if options.header else {start + 1: "no names"})
        raise AmbiguousInputError(reason, "title_rows", choices)
    widths = {len(row.cells) for row in rows[1:]}
    has_extra_names = len(widths) == 1 and len(rows) > 2 and len(rows[0].cells) > widths.pop()
    if options.delimiter == " " and has_extra_names and not options.header:
        reason = (
            f"{rows[0]} has more words than there are columns: join the words of a name with _."
        )
        raise AmbiguousInputError(reason, "title_rows", {start + 1: "no names"})
    word, *others = rows[1].cells if len(rows) > 4 and not options.header else [""]
    is_uniform = len(others) > 1 and set(others) == {word} and word.isalpha()
    if is_uniform and not any(word in row.cells for row in [rows[0], *rows[2:]]):
        raise InputError(
            f"{rows[1]} looks like column types or units. Delete every line between the header "
            "and the data. If it is data, set header=True."
        )


def _may_be_shifted(rows: list[Row]) -> bool:
    """Return whether the IDs may have no name, while two adjacent words form one name."""
    names, first_id = rows[0].cells, rows[1].cells[0]
    short_names = [name for name in names if len(name) < 3 and name.isalpha() and name.isascii()]
    if len(short_names) == 1 and short_names[0] in names[1:-1] and short_names[0][1:]:
        return True  # a fragment, as in `Is Stolen`
    is_id_name = _ID_NAME.fullmatch(names[0]) or names[0][:1].lower() in first_id[:1].lower()
    are_words = [name.isalpha() and len(name) > 2 and name < _FIRST_CJK for name in names]
    is_header = len(rows) > 3 and _evaluate_header(rows) != "absent"
    return is_header and not is_id_name and any(map(all, pairwise(are_words[1:])))


def check_distinct_names(header: Row, names: list[str]) -> None:
    """Reject a column name that is used twice."""
    counts = Counter(map(normalize_text, names))
    if name := next((name for name in names if counts[normalize_text(name)] > 1), None):
        raise InputError(
            f"{header} has more than one column called {name!r}. Rename one of them. "
            "If this line is data, set header=False."
        )
