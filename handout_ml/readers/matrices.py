"""Distance and similarity matrices, whole or as one triangle, and tables of counts."""

import re
from collections.abc import Callable, Sequence
from itertools import batched, product

import numpy as np

from handout_ml.errors import InputError
from handout_ml.readers.cells import (
    Grid,
    Row,
    are_distinct,
    create_grid,
    get_step,
    is_mostly_numeric,
    parse_number,
    to_float,
)
from handout_ml.readers.headers import MAX_TITLE_ROWS, check_distinct_names
from handout_ml.readers.options import LAYOUT_DESCRIPTIONS, ParseOptions, create_layout_error
from handout_ml.readers.totals import create_footer_error
from handout_ml.text import normalize_characters, normalize_text

MAX_CLASSES = 100

_ADVICE = "Give the whole symmetric matrix or one triangle, or else set layout='rows'."
_BLANKS = ("", "-", "–", "—", "−", "--", "x", "X", "*", ".", "∞")
# The columns that row i of n fills, in each shape. The first two need no mirroring.
_SHAPES: list[Callable[[int, int], Sequence[int]]] = [
    lambda i, n: range(n),
    lambda i, n: [j for j in range(n) if j != i],
    lambda i, n: range(i + 1),
    lambda i, n: range(i, n),
    lambda i, n: range(i),
    lambda i, n: range(i + 1, n),
]
_PAIR = re.compile(r"[\s,;]*+((?:[^\s\d,;:=][^\s,;:=]*+ ?)++)[\s:=,;]*+(\d++)(?=[\s,;]|\.?$)\.?")
_DISTANCE = re.compile(r"\b(?:\w++\(|(?!\d))(\w++)[ ,–-]++(\w++)\)?[ =:]++(\d[\d.]*+)[ ,;]*+")


def parse_matrix(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Try each possible title length, because the short rows of a triangle look like titles."""
    if options.is_requested("distances") and (grid := _parse_distance_pairs(rows, options)):
        return grid
    width = max(len(row.cells) for row in rows)
    if options.layout in ("rows", "sideways") or len(rows) > width + MAX_TITLE_ROWS:
        return None
    if options.title_rows is None and (grid := _parse_captioned_counts(rows, options)):
        return grid
    for start in range(min(len(rows), 4)) if options.title_rows is None else [options.title_rows]:
        if grid := parse_square(rows[start:], options):
            options.skip_title(rows, start)
            return grid
        may_be_caption = options.footer_rows is None and not is_mostly_numeric(rows[-1].filled[1:])
        if may_be_caption and len(rows) > start + 3 and _match_labels(rows[start:-1]):
            raise create_footer_error(rows[-1])
        cells = rows[start].filled
        is_header = len(cells) > 2 and all(len(row.filled) == len(cells) for row in rows[start:])
        if is_header or (cells[1:] and parse_number(cells[-1])):  # so it is not a title
            break
    return None


def parse_square(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return the matrix that `rows` hold, or None."""
    parsers = (_parse_counts, _parse_count_pairs, _parse_symmetric)
    return next(filter(None, (parse_rows(rows, options) for parse_rows in parsers)), None)


def _parse_distance_pairs(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return the matrix for a list of pairs, such as `A B 2` or `d(A, B) = 2`."""
    texts = [" ".join(row.filled) for row in rows[: MAX_CLASSES**2]]
    start = options.title_rows or int(not _DISTANCE.match(texts[0]))
    triples = [triple for text in texts[start:] for triple in _DISTANCE.findall(text)]
    distances = {frozenset(pair): distance for *pair, distance in triples}
    labels = list(dict.fromkeys(label for *pair, _ in triples for label in pair))
    is_dense = 2 < len(labels) <= len(triples) == len(distances) > len(labels) ** 2 / 4
    if not is_dense or rows[len(texts) :] or any(_DISTANCE.sub("", s) for s in texts[start:]):
        return None
    line = options.skip_title(rows, start)[0].line
    matrix = [[a, *(distances.get(frozenset((a, b)), "") for b in labels)] for a in labels]
    return _parse_symmetric([Row(line, cells) for cells in [["", *labels], *matrix]], options)


def _parse_symmetric(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return the whole matrix, if the labels or the values show that the rows are one."""
    labelled = _match_labels(rows) if options.header is not False and len(rows) > 2 else None
    corner, labels, body, has_header = (*labelled, True) if labelled else _infer_labels(rows)
    values, n = [[cell for cell in row.cells if cell not in _BLANKS] for row in body], len(labels)
    if 2 * sum(bool(cells and parse_number(cells[-1])) for cells in values) < n:
        return None
    shape = min(_SHAPES, key=lambda s: sum(len(s(i, n)) != len(v) for i, v in enumerate(values)))
    allowed = [layout for layout in ("distances", "similarities") if options.is_allowed(layout)]
    is_certain = bool(allowed and (labelled or options.layout))
    grid = np.full((n, n), "", dtype=object)
    for i, cells in enumerate(values):
        if len(cells) == (count := len(shape(i, n))):
            grid[i, shape(i, n)] = cells
        elif is_certain:
            problem = f"should give {count} of the distances from {labels[i]!r}, but it gives"
            raise InputError(f"Line {body[i].line} {problem} {len(cells)}. {_ADVICE}")
        else:
            return None
    grid = np.where(grid == "", grid.T, grid)
    numbers = np.array([[to_float(cell or "0") for cell in cells] for cells in grid])
    has_ones = (numbers.diagonal() == 1).all() and (numbers <= 1).all()
    is_similarity = (has_ones and options.layout != "distances") or allowed == ["similarities"]
    layout = "similarities" if is_similarity else "distances"
    is_invalid = (numbers != numbers.T) | np.diag((numbers.diagonal() != 0) & (not is_similarity))
    if layout not in allowed:
        if labelled and not is_invalid.any() and numbers.any():
            problem = f"This is {LAYOUT_DESCRIPTIONS[layout]}, which this method cannot use."
            raise InputError(f"{problem} If each row is a record, set layout='rows'.")
        return None
    value_count = len(np.unique(numbers))
    is_certain |= 3 < n < value_count and int(is_invalid.sum()) <= 2  # at most one typo
    if not is_certain and (is_invalid.any() or min(n, value_count) < 3):
        return None
    for i, j in np.argwhere(is_invalid)[:1].tolist():
        expected = f"line {body[j].line} has {grid[j, i]!r}" if i != j else "0 is expected"
        problem = f"Line {body[i].line} has {grid[i, j]!r} for {labels[i]!r} and {labels[j]!r}"
        raise InputError(f"{problem}, but {expected}. {_ADVICE}")
    if not is_certain and n == 3 and shape is _SHAPES[1]:
        if options.is_requested(layout):
            reason = "These rows are three points, or three distances without their diagonal."
            raise create_layout_error(reason, "rows", layout)
        return None
    if len(allowed) > 1 and not any(grid.diagonal()) and _may_be_similarities(numbers):
        reason = "This matrix has no diagonal, and its values do not behave like distances."
        raise create_layout_error(reason, *allowed)
    check_distinct_names(rows[0], labels)
    grid[grid == ""] = str(int(is_similarity))
    options.layout, options.header = layout, has_header
    return Grid(labels, list(grid.T), lambda i: f"Line {body[i].line}", labels, (corner, ""))


def _may_be_similarities(numbers: np.ndarray) -> bool:
    """Return whether no value exceeds 1, and some d(i, j) exceeds d(i, k) + d(k, j)."""
    sample = numbers[:MAX_CLASSES, :MAX_CLASSES]
    shortest_paths = (sample[:, :, np.newaxis] + sample).min(axis=1)
    return bool(numbers.max() <= 1 and (sample > shortest_paths + 0.02).any())  # allows rounding


def _match_labels(rows: list[Row]) -> tuple[str, list[str], list[Row]] | None:
    """Return the corner, the labels and their rows, if the top and the side have equal labels."""
    top, side = rows[0].filled, [row.filled[0] for row in rows[1:]]
    corner = top.pop(0) if len(top) == len(side) + 1 and not parse_number(top[0]) else ""
    columns, index = list(map(normalize_text, top)), list(map(normalize_text, side))
    if not are_distinct(index) or (parse_number(side[0]) and get_step(side) != 1):
        return None
    body = [Row(row.line, row.filled[1:]) for row in rows[1:]]
    counts = [sum(cell not in _BLANKS for cell in row.cells) for row in body]
    if columns == index:
        is_table = rows[0].cells[0] and all(len(row.cells) == len(top) for row in rows[1:])
        return None if is_table else (corner, side, body)
    steps = list(range(1, len(body) + 1))  # a triangle with no diagonal omits one row
    if counts == steps and columns[1 : len(index)] == index[:-1] and columns[0] not in index:
        return corner, [top[0], *side], [Row(rows[0].line, []), *body]
    if counts == steps[::-1] and columns[:-1] == index[1:]:
        return corner, [*side, top[-1]], [*body, Row(rows[-1].line, [])]
    return None


def _infer_labels(rows: list[Row]) -> tuple[str, list[str], list[Row], bool]:
    """Take the labels from the top or from the side, or else number the rows."""
    if not any(parse_number(row.filled[0]) or row.filled[0] in _BLANKS for row in rows):
        return "", [r.filled[0] for r in rows], [Row(r.line, r.filled[1:]) for r in rows], False
    if len(rows[0].filled) == len(rows) - 1 and not any(map(parse_number, rows[0].filled)):
        return "", rows[0].filled, rows[1:], True
    body, counts = list(rows), [len(row.filled) for row in rows]
    for corner, steps in ((0, counts), (-1, counts[::-1])):
        diagonal = {to_float(row.filled[-1 - corner]) for row in rows}
        if len(rows) > 2 and steps == list(range(1, len(rows) + 1)) and diagonal not in ({0}, {1}):
            body.insert(len(body) * -corner, Row(rows[corner].line, []))
    prefix = "x" if set(counts) == {len(rows)} else ""
    return "", [f"{prefix}{i + 1}" for i in range(len(body))], body, False


def _parse_counts(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return a square table of counts without its totals, or None if the rows are not one."""
    if not options.is_allowed("counts") or len(rows) > MAX_CLASSES:
        return None
    is_expected = options.is_requested("counts")
    headers = [options.header] if options.header is not None else [True, False][: 1 + is_expected]
    for has_header, total_row, total_column in product(headers, (1, 0), (1, 0)):
        body = rows[has_header:]
        n = len(body) - total_row
        width = n + total_column
        if n < 2 or any(len(row.filled) < width for row in body):
            continue
        counts = np.array([[to_float(cell) for cell in row.filled[-width:]] for row in body])
        if not ((counts >= 0) & (counts % 1 == 0)).all():
            continue
        error_count = total_row * (counts[:n].sum(axis=0) != counts[-1]).sum()
        error_count += total_column * (counts[:, :n].sum(axis=1) != counts[:, -1]).sum()
        if total_row and total_column and has_header and 0 < error_count <= 2 < counts[n, n]:
            raise InputError(f"{body[n]} and the last column are totals, but do not add up.")
        side = [row.filled[:-width] for row in body[:n]]
        is_total_named = not parse_number(body[-1].filled[0]) or total_row <= total_column
        if error_count or not is_total_named or (not all(side) and (has_header or any(side))):
            continue
        row_axis, index = _split_axis(side if all(side) else [[str(i + 1)] for i in range(n)])
        column_axis, columns = "", index
        if has_header:
            top = rows[0].filled[: -1 if total_column and rows[0].filled[n:] else None]
            size = 2 if len(top) >= 2 * n and len(set(top[-2 * n :: 2])) == 1 else 1
            corner, top = top[: -size * n], top[-size * n :]
            column_axis, columns = _split_axis(list(batched(top, size, strict=False)))
            row_axis = " ".join([*corner, row_axis]).strip()
        by_key = {normalize_text(label): label for label in index}
        is_symmetric = (counts[:n, :n] == counts[:n, :n].T).all() and counts.diagonal().max() <= 1
        are_classes = sorted(map(normalize_text, columns)) == sorted(by_key) and not is_symmetric
        is_plausible = is_expected or (total_row and total_column) or are_classes
        if not is_plausible or parse_number(row_axis) or not len(by_key) == len(set(columns)) == n:
            continue
        totals = f"The last column ({', '.join(row.filled[-1] for row in rows[: has_header + n])})"
        options.note_skipped([*body[n:], *[totals] * total_column], "totals")
        options.layout, options.header = "counts", has_header
        columns = [by_key.get(normalize_text(label), label) for label in columns]
        values = [Row(row.line, row.filled[-width:][:n]) for row in body[:n]]
        return create_grid(columns, values, row_labels=index, axis_names=(row_axis, column_axis))
    return None


def _parse_captioned_counts(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return counts with one axis named above the header, and the other one named below it."""
    if options.delimiter in (" ", "  "):
        rows = [Row(row.line, " ".join(row.cells).split()) for row in rows]
    start = next((i for i, row in enumerate(rows) if parse_number(row.filled[-1])), 0)
    if start < 3 or rows[start - 2].filled != [row.filled[0] for row in rows[start:]]:
        return None
    column_axis = " ".join(cell for row in rows[: start - 2] for cell in row.filled)
    grid = _parse_counts([rows[start - 2], *rows[start:]], options)
    return grid and grid._replace(axis_names=(" ".join(rows[start - 1].filled), column_axis))


def _split_axis(label_cells: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
    """Separate the axis name from the labels: `Actual: 1` and `Actual: 0` share `Actual`."""
    labels = [cells[-1] for cells in label_cells]
    words = list(dict.fromkeys(word for cells in label_cells for word in cells[:-1]))
    if len(words) > 1:  # each label has several words
        labels, words = [" ".join(cells) for cells in label_cells], []
    match = re.fullmatch(r"(.*[ :：=_\u4e00-\u9fff])(.+)(\n\1.+)+", "\n".join(labels))
    prefix = match[1] if match else ""
    name = " ".join([*words, prefix]).strip(" :：=_")
    return name, [label.removeprefix(prefix) for label in labels]


def _parse_count_pairs(rows: list[Row], options: ParseOptions) -> Grid | None:
    """Return `TP 22, TN 18, FP 12, FN 47` as one row with four labels."""
    if not (options.is_requested("counts") or (options.is_allowed("counts") and len(rows) == 1)):
        return None
    if not any(map(str.isdecimal, "".join(rows[0].cells))):  # a title or a header
        return None
    text = normalize_characters(" ".join(cell for row in rows for cell in row.filled))
    counts = {label.strip(): count for label, count in _PAIR.findall(text[:500])}
    if len(counts) != 4 or len(text) > 500 or _PAIR.sub("", text, count=4).strip(" ,;"):
        return None
    options.layout, options.header = "counts", True
    return create_grid(list(counts), [Row(rows[0].line, list(counts.values()))])
