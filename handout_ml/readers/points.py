"""Lists of points: `A1 (2, 10), A2 (2, 5)`, `+: (3, 4) (2, 2)`, `A1: 2, 10` or `{2, 4, 10}`."""

import re
from statistics import mode

from handout_ml.errors import InputError
from handout_ml.readers.cells import Grid, Row, clean_rows, create_grid, parse_number
from handout_ml.readers.formats import iterate_lines
from handout_ml.readers.headers import create_names
from handout_ml.readers.matrices import parse_square
from handout_ml.readers.options import ParseOptions, create_layout_error
from handout_ml.readers.sources import Content
from handout_ml.text import normalize_characters

MAX_BYTES = 1_000_000

_VALUE = r"[-+]?\d*\.?\d++(?:/\d++)?"
_TUPLE = re.compile(rf"\(( ?{_VALUE} ?[,; ][^()\[\]]+)\)|\[( ?{_VALUE} ?[,; ][^()\[\]]+)\]")
# The brackets around all values or all points, after a name or a call: `X = np.array([…])`.
_ENCLOSED = re.compile(
    r"([\w.=: ]*)\(?[{\[]([^{}\[\]()]+|\s*[(\[][^{}]+[)\]],?\s*)[}\]]\)?\.?((?:,[\w.,= ]*)?)"
)
_BARE_POINT = re.compile(
    rf"((?:[^\W\d]\w*+[ :=]|\d+ ?:)[ :=]*+)({_VALUE}(?: ?, ?{_VALUE})+)( [^ ,]+)?"
)
_WORD = re.compile(  # the words before a colon are one name
    r"""\w+(?: \w+){1,3}(?= ?:)|(?:[^\s,;:=→|•·▪●"'{}\[\]<>.-]|-(?!>)|\.(?=\w))+"""
)

type Point = tuple[int, list[str], list[str], list[str]]  # line, name, coordinates, class


def parse_point_list(content: Content, options: ParseOptions) -> Grid | None:
    """Return a row for each point, or the matrix of a nested array; None for other content."""
    is_short_text = content.size <= MAX_BYTES and not content.is_workbook
    if not is_short_text or options.header or options.layout in ("rows", "sideways"):
        return None
    lines = ([normalize_characters(line)] for line in iterate_lines(content))
    rows = list(clean_rows(enumerate(lines, start=1)))
    start, end = options.title_rows or 0, max(0, len(rows) - (options.footer_rows or 0))
    while options.title_rows is None and start < end - 1 and _is_title(rows[start].cells[0]):
        start += 1
    body, skipped, is_array = rows[start:end], [], False
    if match := _ENCLOSED.fullmatch("\n".join(row.cells[0] for row in body)):
        pairs = zip(body, match[2].split("\n"), strict=True)
        body = list(clean_rows((row.line, [text]) for row, text in pairs))
        skipped = [repr(text) for part in match.group(1, 3) if (text := part.strip(" ,=:"))]
        is_array = match[2].lstrip().startswith("[")
    if not (is_array or options.is_allowed("points")):
        return None
    if match and not re.search(r"[(\[]", match[2]):
        values = _split_values(" ".join(match[2].split()))
        points: list[Point] = [(rows[start].line, [], [value], []) for value in values]
    elif tuple_rows := body if is_array else _find_tuple_rows(body, options):
        are_groups = all(":" in _TUPLE.split(row.cells[0])[0] for row in body)
        points = [p for row in tuple_rows for p in _parse_line(row, len(body), are_groups, options)]
    else:
        return None
    if len(points) == 1 and start > 1:  # a table, then a remark such as `Classify (3, 7)`
        return None
    options.skip_title(rows, start)
    options.note_skipped(skipped, "a remark")
    options.note_skipped(rows[end:], "a footer")
    records = [Row(line, name + values + label) for line, name, values, label in points]
    if is_array and (grid := parse_square(records, options)):
        return grid
    options.layout, options.header = "points", False
    shapes = [tuple(map(len, point[1:])) for point in points]
    expected = shapes.index(mode(shapes))
    for row, shape in zip(records, shapes, strict=True):
        if shape != shapes[expected]:
            raise InputError(
                f"{row} differs from {records[expected]}. Give every point the same "
                "number of coordinates, and a name or a class to all points or to none."
            )
    return create_grid(create_names(sum(shapes[0]), shapes[0][0] > 0, options), records)


def _is_title(text: str) -> bool:
    """Return whether the text holds neither a point nor a part of one."""
    has_coordinates = re.search(rf"\b\d+[,; ]+{_VALUE}|[(\[{{] ?{_VALUE}[^)]", text)
    has_point_name = re.match(r"\w+\d ?[(:=]\W*\w.{0,14}$", text)
    return not (has_coordinates or has_point_name or _TUPLE.search(text))


def _find_tuple_rows(rows: list[Row], options: ParseOptions) -> list[Row]:
    """Return the rows with brackets around each point, if most rows hold points."""
    tuples = [match[0] for row in rows if (match := _TUPLE.search(row.cells[0]))]
    are_series = all("(" not in s and s.count(",") > len(rows) - 1 for _, (s,) in rows)
    if are_series and len(rows) > 1 and not options.layout:  # x = [1, 2, 3], then y = […]
        return []
    if tuples and 2 * len(tuples) >= len(rows):  # a few that repeat are intervals
        return rows if options.layout or 3 * len(set(tuples)) > 2 * len(tuples) else []
    matches = {row.line: match for row in rows if (match := _BARE_POINT.fullmatch(row.cells[0]))}
    numbers = [parse_number(match[2]) for match in matches.values()]
    if 2 * len(matches) <= len(rows):
        return []
    if all(numbers) and not options.layout:
        if options.decimal == "," or all(n and n.point is not None for n in numbers):
            return []
        row = Row(min(matches), [matches[min(matches)][0]])
        reason = f"{row} holds two coordinates, or one number with a decimal comma."
        raise create_layout_error(reason, "points", "rows")
    return [Row(i, [matches[i].expand(r"\1(\2)\3")] if i in matches else s) for i, s in rows]


def _parse_line(row: Row, line_count: int, are_groups: bool, options: ParseOptions) -> list[Point]:
    """Assign the words around the tuples of a line: names, classes, or words to skip."""

    def skip_words(words: list[str], reason: str) -> None:
        options.note_skipped([f"{' '.join(words)!r} on line {row.line}"] if words else [], reason)
        words.clear()

    parts = _TUPLE.split(row.cells[0])
    tuples = [a or b for a, b in zip(parts[1::3], parts[2::3], strict=True)]
    is_balanced = "".join(parts[::3]).count("(") == "".join(parts[::3]).count(")")
    if not tuples or not is_balanced or (tuples[1:] and not all(map(_is_title, parts[::3]))):
        raise InputError(f"{row} is not a list of points. Check its brackets: A1 (2, 10).")
    prefix, *suffixes = (_WORD.findall(re.sub("[()]", " ", part)) for part in parts[::3])
    if len(tuples) == 1:
        return [(row.line, prefix, _split_values(tuples[0]), suffixes[0])]
    has_names, group = prefix and all(suffixes[:-1]), []
    names = [[words.pop()] if has_names else [] for words in [prefix, *suffixes[:-1]]]
    if prefix and line_count > 1 and (are_groups or not has_names):  # a class, then its points
        prefix, group = [], [" ".join(prefix)]
    skip_words(prefix, "a title")
    if line_count > 1 and not any(suffixes[:-1]) and len(suffixes[-1]) in (1, len(tuples) + 1):
        group.append(suffixes[-1].pop())  # one class for the line, as in y1 = y2 = +1
        skip_words(suffixes[-1], "the names of the class")
    if not any([*suffixes[:-2], suffixes[-1]]) and "".join(suffixes[-2]).isalpha():
        skip_words(suffixes[-2], "a conjunction")
    points = zip(names, tuples, suffixes, strict=True)
    return [(row.line, name, _split_values(text), label + group) for name, text, label in points]


def _split_values(text: str) -> list[str]:
    separator = ";" if ";" in text else "," if "," in text else None
    return [value.strip(" '\"") for value in text.split(separator)]


def parse_points(text: str, width: int) -> list[list[float]]:
    """Parse typed points that have `width` coordinates each.

    >>> parse_points("2,5; 7,4", 2), parse_points("A(1.5), B(3)", 1)
    ([[2.0, 5.0], [7.0, 4.0]], [[1.5], [3.0]])
    """
    text = re.sub(r"\band\b|[^\W\d]\w*+ *+([=:]|(?=[(\[{]))", ";", normalize_characters(text))
    points: list[list[float]] = []
    groups = [group for part in re.split(r"[;\n(){}\[\]]", text) if (group := part.strip(" ,\t\r"))]
    for group in groups:
        cells = re.split(r"\s*,\s*|\s+", group)
        if len(cells) != width and len(groups) > 1 and len(group.split()) == width:
            cells = group.split()  # the commas are inside the numbers
        numbers = [n.get_value() for cell in cells if (n := parse_number(cell)) and not n.unit]
        if len(numbers) < len(cells) or len(cells) % width or (groups[1:] and cells[width:]):
            example = ", ".join(map(str, range(1, min(width, 20) + 1)))
            raise InputError(f"{group!r} is not a point with {width} coordinates: ({example}).")
        points += [list(map(float, numbers[i : i + width])) for i in range(0, len(cells), width)]
    return points
