"""Weka's ARFF: attribute declarations, then rows of values."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from handout_ml.errors import InputError, format_values
from handout_ml.readers.cells import MISSING, Row, parse_number
from handout_ml.readers.options import ParseOptions
from handout_ml.text import clean_text, normalize_text

_NUMERIC = re.compile("numeric|real|integer", re.I)
_QUOTED = r"""'(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)
_COMMENT = re.compile(rf"({_QUOTED})|%.*")


def parse_arff(source_lines: Iterable[str], options: ParseOptions) -> Iterator[Row]:
    """Yield the header and the checked rows, and copy the declarations into `options`."""
    lines = [(_COMMENT.sub(r"\1", s) if "%" in s else s).strip() for s in source_lines]
    start = next((i for i, line in enumerate(lines, start=1) if line.lower() == "@data"), 0)
    attributes = [(_unquote(m[1]), m[2]) for m in map(_ATTRIBUTE.fullmatch, lines[:start]) if m]
    if not attributes:
        raise InputError(
            "This ARFF file lacks @attribute lines or the line @data. "
            "It may be truncated: download or save it again."
        )
    nominal = [name for name, declaration in attributes if not _NUMERIC.match(declaration)]
    options.text = [name for name in {*options.text, *nominal} if name not in options.numeric]
    options.header, options.title_rows, options.decimal = True, 0, "."
    options.footer_rows, options.is_declared = options.footer_rows or 0, True
    options.layout = options.layout or ("rows" if options.reader == "table" else None)
    yield Row(start, [name for name, _ in attributes])
    for number, line in enumerate(lines[start:], start=start + 1):
        if line.startswith("{"):
            raise InputError(f"Line {number} is in sparse ARFF. In Weka, save the data as CSV.")
        if len(cells := _split_values(line, r"\s,")) != len(attributes):
            cells = _split_values(line, r"\t,")  # a value may hold unquoted spaces
        try:
            if len(cells) == len(attributes):
                cells = list(map(_match_declaration, cells, attributes, strict=True))
        except InputError as error:
            raise InputError(f"Line {number} has {error}") from None
        if cells:
            yield Row(number, cells)


def _split_values(text: str, delimiters: str) -> list[str]:
    return list(map(_unquote, re.findall(rf"{_QUOTED}|[^\s,][^{delimiters}]*", text)))


def _unquote(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] in "'\"":
        token = re.sub(r"\\(.)|'(')", r"\1\2", token[1:-1])
    return clean_text(token)


@lru_cache(maxsize=4096)
def _match_declaration(cell: str, attribute: tuple[str, str]) -> str:
    """Return the cell in its declared spelling, or reject it."""
    (name, declaration), expected = attribute, "a number"
    if declaration.startswith("{") and cell not in MISSING:
        text = declaration[1:].rpartition("}")[0]
        values = _split_values(text, r"\t," if "," in text or " " in cell else r"\s")
        matches = (value for value in values if normalize_text(value) == normalize_text(cell))
        if match := cell if cell in values else next(matches, None):
            return match
        expected = f"one of {format_values(values)}"
    elif cell in MISSING or not _NUMERIC.match(declaration) or parse_number(cell):
        return cell
    raise InputError(
        f"{cell!r} for {name!r}, which is declared to be {expected}. "
        "Correct the value, or write ? for a missing value."
    )
