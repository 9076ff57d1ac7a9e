"""Detect the file format and the delimiter, and split the content into rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from itertools import islice

from handout_ml.errors import InputError
from handout_ml.readers.arff import parse_arff
from handout_ml.readers.cells import SAMPLE_SIZE, Row, clean_rows, parse_number
from handout_ml.readers.options import AmbiguousInputError, ParseOptions
from handout_ml.readers.sources import Content
from handout_ml.readers.workbooks import parse_workbook

MAX_CELLS = 5_000_000  # of a table that pandas does not split
MAX_LINE_LENGTH = 1_000_000

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\udc80-\udcff]")  # control codes and invalid bytes
# A code fence, Excel's delimiter hint, a LaTeX environment or rule, or a horizontal rule.
_MARKUP = re.compile(
    r'\s*(```\w*|"?sep=."?|\\(begin|end){.*|\\[a-z]+)\s*|[\s|:+]*+[-=─]{3}[-=─\s|:+]*'
)
_MARKDOWN_RULE = re.compile(r"\s*+\|?(\s*+:?-+:?\s*+\|)+(\s*+:?-+:?)?\s*")
_SPLIT_RANGE = re.compile(r"(?<![-=])([<>≤≥]=?) (?=\d)|(?<=\d) (\.\.+|…) (?=\d)")  # <= 30, 31 .. 40
# A delimiter that separates two cells: not a tab that pads, nor a comma inside a number.
_SEPARATING = {"\t": r"[^\s,;|] *\t", ";": ";", ",": r"(?<!\d),|,(?!\d)", "|": r"\|"}
_SEPARATING |= {"；": "[；؛]", "，": "[，،、]"}
_TRANSLATIONS = {"；": ("[；؛]", ";"), "，": ("[，،、]", ","), " - ": (" [-–—] ", "\t")}


def iterate_lines(content: Content) -> Iterator[str]:
    """Yield the lines of a text. A line of markup is yielded as a blank line."""
    with TextIOWrapper(content.open(), encoding="utf-8", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, start=1):
            if match := _NOT_TEXT.search(line):
                raise InputError(
                    f"Line {number} holds {match[0]!a}, which is not a text character. "
                    "Remove it, or save the table again as CSV UTF-8 or as .xlsx."
                )
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"Line {number} exceeds {MAX_LINE_LENGTH:,} characters.")
            yield "\n" if _MARKUP.fullmatch(line) else line


def sample_lines(content: Content) -> list[str]:
    """Return the first lines that are not blank."""
    if sample := list(islice(filter(str.strip, iterate_lines(content)), SAMPLE_SIZE)):
        return sample
    raise InputError("There is nothing to read: the text or the file is empty.")


def parse_declared_format(content: Content, options: ParseOptions) -> list[Row] | None:
    """Return the rows of a workbook, or of ARFF, LaTeX or Markdown; None for other text."""
    if content.is_workbook:
        return load_rows(parse_workbook(content.read(), options), options)
    sample = [line.strip() for line in sample_lines(content)]
    first_line = next((line for line in sample if not line.startswith("%")), "@relation")
    if first_line.lower().startswith(("@relation", "@attribute")):
        return load_rows(parse_arff(iterate_lines(content), options), options)
    lines = enumerate(iterate_lines(content), start=1)
    if 2 * sum("&" in line and "\\\\" in line for line in sample) > len(sample):
        return load_rows(clean_rows((i, _split_latex(line)) for i, line in lines), options)
    start = content.read(20_000).decode(errors="replace").splitlines()
    rule = next((i for i, line in enumerate(start, 1) if _MARKDOWN_RULE.fullmatch(line)), 0)
    has_borders = 2 * sum(line.startswith("|") for line in sample) > len(sample)
    if not (rule or has_borders) or options.delimiter not in (None, "|"):
        return None
    options.delimiter = "|"
    if sum("|" in line for line in start[:rule]) > 2:  # dashes below the header are data
        rule = 0
    return load_rows(clean_rows((i, _split_markdown(s)) for i, s in lines if i != rule), options)


def load_rows(source_rows: Iterable[Row], options: ParseOptions) -> list[Row]:
    """Collect the rows, up to `MAX_CELLS` cells, without `options.footer_rows`."""
    rows, cell_count = [], 0
    for row in source_rows:
        rows.append(row)
        if (cell_count := cell_count + len(row.cells)) > MAX_CELLS:
            raise InputError(
                f"This table exceeds the limit of {MAX_CELLS:,} cells. "
                "Save it as plain CSV with a row for each record, and no footer."
            )
    end = len(rows) - (options.footer_rows or 0)
    if end <= (options.title_rows or 0):
        raise InputError("There is nothing to read: every row is empty or skipped.")
    options.note_skipped(rows[end:], "a footer")
    return rows[:end]


def _split_latex(line: str) -> Iterator[str]:
    for cell in re.split(r"(?<!\\)&", re.sub(r"\\\\|\\hline", "", line)):
        yield re.sub(r"\\text\w*|\\([%&$_#])|\\?[${}]", r"\1", cell)


def _split_markdown(line: str) -> Iterator[str]:
    for cell in re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip())):
        unstyled = re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip())
        yield re.sub(r"\\([\\`*_\[\]<>|$&#~.+)-])", r"\1", unstyled)


def detect_delimiter(sample: list[str]) -> str:
    """Return the delimiter that splits the most lines evenly, or "" for a single column."""
    lines = re.sub(r'"[^"]*"', "x", "".join(sample)).replace('"', "").splitlines()

    def is_common(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in lines) >= len(lines)

    def count_even_lines(delimiter: str) -> int:
        widths = Counter(len(row.cells) for row in split_lines(lines, delimiter))
        return max((count for width, count in widths.items() if width > 1), default=0)

    candidates = [delimiter for delimiter, pattern in _SEPARATING.items() if is_common(pattern)]
    is_padded = candidates == ["\t"] and any("\t\t" in line for line in lines)
    has_list_cell = is_common(r"^\s*+[^\s,]++ +([^\s,]++, ?)+[^\s,]++ +[^\s,]++\s*$")
    if (not candidates or is_padded or has_list_cell) and is_common(r"\S\s+\S"):
        candidates += [" - "] * is_common(r"\w [-–—] \w.{0,80} [-–—] \w") + ["  ", " "]
    if is_common(",") and (candidates or not _is_single_column(lines)):
        candidates.append(",")
    if "，" not in candidates and "," in candidates and not "".join(lines).isascii():
        candidates.append("，")
    return max(candidates, key=count_even_lines, default="")


def _is_single_column(lines: list[str]) -> bool:
    """Return whether every comma is inside a number that fills its line."""
    cells = [line.strip() for line in lines[1:] if "," in line]
    numbers = [number for cell in cells if (number := parse_number(cell))]
    if not cells or len(numbers) < len(cells) or ("," in lines[0] and "$" not in lines[0]):
        return False
    if any(number.point is None for number in numbers):
        reason = f"Under the one name {lines[0].strip()!r}, {cells[0]!r} is one number or two."
        raise AmbiguousInputError(reason, "delimiter", {"": "one column", ",": "two columns"})
    return True


def split_lines(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Split lines at one of `DELIMITERS`, outside quotation marks."""
    if delimiter in (" ", "  "):
        yield from _split_at_spaces(lines, delimiter)
        return
    pattern, separator = _TRANSLATIONS.get(delimiter, ("", delimiter or "\0"))
    lines = (re.sub(pattern, separator, line) for line in lines) if pattern else lines
    padding = re.compile(rf'" +(?=[{separator}]|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for cells in reader:
            yield from clean_rows([(line_number, cells)])
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line_number} has a quotation mark that is never closed at the end of its "
            f"value, or a value that is too long ({error}). Correct the value."
        ) from None


def _split_at_spaces(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter == " ":  # `Height (cm)`, `<= 30` and `x2, x3` are one cell each
        lines = (_SPLIT_RANGE.sub(r"\1\2", line) for line in lines)
        continuation = r"(?:(?<=,) \S+)*(?: \([^\d()]{1,20}\)(?!\S))?"
    else:
        continuation = r"(?:[^\S\t]\S+)*"
    cell = re.compile(rf'"([^"]*)"|(\S+{continuation})')
    return clean_rows(enumerate((map("".join, cell.findall(line)) for line in lines), start=1))
