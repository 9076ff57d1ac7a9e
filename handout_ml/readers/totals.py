"""Find the rows that are not records: totals, subtotals, means and a closing remark."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from handout_ml.readers.cells import SAMPLE_SIZE, Row, get_prefix, get_step, parse_number, to_float
from handout_ml.readers.headers import CAPTION
from handout_ml.readers.options import AmbiguousInputError, ParseOptions

MIN_DISTINCTIVE_VALUE = 20  # a smaller number often equals a sum by coincidence


def skip_totals(rows: list[Row], options: ParseOptions) -> list[Row]:
    """Return the rows without those that sum the rows above them, or below them; or else ask."""
    if options.skip_totals is False:
        return rows
    sample = rows if options.skip_totals else rows[:SAMPLE_SIZE]
    is_transposed = options.layout == "sideways"
    totals = _find_running_totals(sample) or _find_running_totals(sample[::-1])[::-1]
    descriptions = [str(row).replace("Line", "Column", is_transposed) for row in totals]
    if options.skip_totals:
        options.note_skipped(descriptions, "a total")
        lines = {row.line for row in totals}
        return [row for row in rows if row.line not in lines]
    if totals == rows[-1:] and not is_transposed:
        if options.footer_rows is None:
            raise create_footer_error(rows[-1])
    elif totals:
        reason = f"{descriptions[0]} holds the sums of its neighbours."
        raise AmbiguousInputError(reason, "skip_totals", {True: "a total", False: "data"})
    return rows


def _find_running_totals(rows: list[Row]) -> list[Row]:
    """A total sums all records so far, or those since the last total or the last equal label."""
    words = [[(i, c) for i, c in enumerate(row.cells) if not parse_number(c)] for row in rows]
    counts, prefix = Counter(chain(*words)), get_prefix([row.cells[0] for row in rows])
    labels = [min(cells, key=counts.__getitem__, default=(-1, "")) for cells in words]
    sums, group_start = [np.zeros(max(len(row.cells) for row in rows))], 0
    scores, start_by_label = Counter[Any](), dict[Any, int]()  # a start is an index into `sums`
    for (_, cells), label in zip(rows, labels, strict=True):
        values = np.nan_to_num([*map(to_float, cells), *[0] * (len(sums[0]) - len(cells))])
        is_record = parse_number(cells[0]) or get_prefix(cells[:1]) == (prefix or 0)
        starts = [i for i in (0, group_start, start_by_label.get(label, 0)) if i < len(sums) - 2]
        evidence = (_score_sums(values, sums[-1] - sums[i]) for i in starts if not is_record)
        if (score := max(evidence, default=0)) > (counts[label] == 1):
            scores[label] += score
            group_start = len(sums) - 1
        else:
            sums.append(sums[-1] + values)
        start_by_label[label] = len(sums) - 1
    # One of two subtotals may be miscalculated, but no two are adjacent.
    adjacent = {word for above, below in pairwise(words) for word in above if word in below}
    total_labels = {label for label, score in scores.items() if score >= counts[label]} - adjacent
    return [row for row, label in zip(rows[2:], labels[2:], strict=True) if label in total_labels]


def _score_sums(values: np.ndarray, sums: np.ndarray) -> int:
    """Return 2 if `values` equal `sums` significantly, 1 if one small value does, and else 0."""
    matches = abs(values[abs(values - sums) < 1e-9 * abs(sums)]).tolist()
    count = np.count_nonzero(values)
    if sum(matches) >= MIN_DISTINCTIVE_VALUE:  # half suffice if they have three digits
        return 2 if 2 * len(matches) + (sum(matches) >= 100) > count else 0
    return min(2, len(matches)) if len(matches) == count and set(matches) != {1} else 0


def check_footer(
    row: Row, columns: Sequence[Any], options: ParseOptions, is_separated: bool = False
) -> None:
    """Ask about a last row that is a remark, or that summarizes the `columns` above it."""
    if options.footer_rows is None and columns[1:] and _is_footer(row, columns, is_separated):
        raise create_footer_error(row)


def create_footer_error(row: Row) -> AmbiguousInputError:
    reason = f"{row} looks like a total, a mean or a remark."
    return AmbiguousInputError(reason, "footer_rows", {1: "a footer", 0: "data"})


def _is_footer(row: Row, columns: Sequence[Any], is_separated: bool) -> bool:
    (label, *cells), labels = row.cells, list(map(str, columns[0][:SAMPLE_SIZE]))
    pairs = [(c, column) for c, column in zip(row.cells, columns, strict=False) if parse_number(c)]
    kinds = (_compare_with_column(*pair) for pair in pairs)
    if len(labels) < 2:
        return False
    is_numbered = get_prefix([label]) == (get_prefix(labels) or 0) or get_step([labels[-1], label])
    if parse_number(label) and cells:  # with no label, only exact sums are evidence
        return len(labels) > 2 and len(pairs) > 1 and all(kind == "sum" for kind in kinds)
    if cells and (label in labels or is_numbered):
        return False
    is_caption = CAPTION.fullmatch(label) and not CAPTION.fullmatch(labels[0])
    if is_caption or not "".join(cells).strip(".…⋮") or len(row.cells) < len(columns):
        return True
    if not pairs or len(pairs) < sum(bool(cell.strip("-–—")) for cell in cells):
        return False
    if len(labels) == 2 and all(to_float(cell) < MIN_DISTINCTIVE_VALUE for cell, _ in pairs):
        return all(kind == "sum" for kind in kinds)
    counts, ends_numbering = Counter(kinds), len(label) > 1 and get_step(labels) > 0
    return (
        is_separated or ends_numbering or counts["sum"] > 0 or counts["typical"] <= counts["large"]
    )


def _compare_with_column(cell: str, column: Any) -> str:
    """Return "sum", "mean", "large" (nearer the sum than any value), "outlier" or "typical"."""
    if column.dtype.kind == "O":
        column = list(map(to_float, column[:100_000]))
    value, values = to_float(cell), np.asarray(column, dtype=float)
    if not len(values := values[~np.isnan(values)]):
        return "typical"
    total, minimum, maximum = values.sum(), values.min(), values.max()
    tolerance = 0.5 * 10.0 ** -len(str(value).partition(".")[2]) if value % 1 else 1e-9
    if value and abs(total - value) <= tolerance < abs(value - maximum):
        return "sum"
    if maximum < (maximum + total) / 2 < value:
        return "large"
    if len(values) > 2 and abs(values.mean() - value) <= tolerance and minimum < value:
        return "mean"
    margin = min(maximum - minimum, abs(maximum) / 2)
    is_outlier = len(values) > 2 and 0 < margin <= max(minimum - value, value - maximum)
    return "outlier" if is_outlier else "typical"
