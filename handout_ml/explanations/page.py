"""A working: a page that is written line by line, then shown in Jupyter, printed or saved."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.bidi import isolate_rtl
from handout_ml.errors import InputError, check_count
from handout_ml.explanations.blocks import Block, Heading, Lines, Paragraph, Picture, Table
from handout_ml.explanations.equality import mark_approximations
from handout_ml.explanations.numbers import (
    format_count,
    format_exact,
    format_number,
    parenthesize_negative,
)
from handout_ml.validation import get_row_names

# Beyond these a working is abridged, and says by how much.
MAX_ROWS = 30
MAX_COLUMNS = 16
MAX_TERMS = 16

MAX_DECIMALS = 10
MAX_LINE_LENGTH = 84  # a formula longer than this gets a line for each step
_TAG_OR_POINT = re.compile(r"(?s)(<script.*?</script>|<[^<>]*>)|\((?:[−\d./]+, ){1,5}[−\d./]+\)")


class Working:
    """HTML in Jupyter, plain with `str`, and a file's text with `to_markdown` or `to_html`.

    The methods that write on the page take plain text: nothing in it is read as markup.
    """

    def __init__(self, decimals: int = 3, brief: bool = False) -> None:
        check_count("decimals", decimals, minimum=0)
        if decimals > MAX_DECIMALS:
            raise InputError(f"decimals can be at most {MAX_DECIMALS}, but it is {decimals}.")
        self.decimals = int(decimals)
        self.brief = brief
        self.blocks: list[Block] = []

    # Numbers, to go inside a line

    def format_number(self, value: Any) -> str:
        """Format `value` with this page's decimals."""
        return format_number(value, self.decimals)

    def format_exact(self, value: Any) -> str:
        """Format `value` as a fraction if that is exact and short, or else as a decimal."""
        return format_exact(value, self.decimals)

    def format_operand(self, value: Any) -> str:
        """Format `value` to follow an operator: in brackets if it is negative."""
        return parenthesize_negative(self.format_number(value))

    def format_point(self, values: Any) -> str:
        """Format `values` as (2, 10)."""
        return f"({self.format_list(values, self.format_number)})"

    def format_terms(
        self, items: Any, term: Callable[[Any], str] | None = None, join: str = " + "
    ) -> str:
        """Join `term(item)` for the first `items`. The default is a sum of numbers."""
        return join.join(format_first_terms(items, term or self.format_operand))

    def format_list(self, items: Any, term: Callable[[Any], str] = str) -> str:
        """Join `term(item)` with commas."""
        return self.format_terms(items, term, ", ")

    def format_record(self, names: Any, values: Any) -> str:
        """Format one row as: age = 48, loan = 142000."""
        return self.format_list(
            range(len(names)), lambda j: f"{names[j]} = {self.format_cell(values[j])}"
        )

    def format_cell(self, value: Any) -> str:
        """Format a cell: a number is rounded, a missing value is ?, and text is unchanged."""
        if pd.isna(value) is True:
            return "?"
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return self.format_number(value) if is_number else next(mark_approximations([str(value)]))

    # Writing on the page

    def add_heading(self, text: str, level: int = 2) -> None:
        """Level 1 is the title, 2 a step and 3 a part of a step."""
        self.blocks.append(Heading(text, level))

    def add_paragraph(self, text: str, lead: str = "") -> None:
        """Add a paragraph, after an optional `lead` in bold."""
        self.blocks.append(Paragraph(text, lead))

    def add_answer(self, text: str) -> None:
        """Add the final answer."""
        self.add_paragraph(text, lead="Answer.")

    def add_tie_note(self, text: str) -> None:
        """Add a note that a tie rule was applied."""
        self.add_paragraph(text, lead="Tie.")

    def add_abridged_note(
        self, shown: int, total: int, noun: str, plural: str | None = None
    ) -> None:
        """Add a note if fewer than `total` items are `shown`."""
        if shown < total:
            self.add_paragraph(
                f"Showing {shown:,} of {format_count(total, noun, plural)}.", lead="Shortened."
            )

    def add_formula(self, name: str, *terms: Any) -> None:
        """Add name = term = term…, without a repeated term. A term is text or a number."""
        texts = (term if isinstance(term, str) else self.format_number(term) for term in terms)
        steps = [text for text, _ in groupby(texts)]
        line = " = ".join([name, *steps])
        if len(line) <= MAX_LINE_LENGTH:
            self.add_lines([line])
        else:
            self.add_lines([f"{name} = {steps[0]}", *(f"    = {step}" for step in steps[1:])])

    def add_ratio(self, name: str, formula: str, numerator: float, denominator: float) -> None:
        """Add name = formula = numerator / denominator = quotient."""
        fraction = f"{self.format_number(numerator)} / {self.format_number(denominator)}"
        self.add_formula(name, formula, fraction, numerator / (denominator or np.nan))

    def add_lines(self, lines: Iterable[str]) -> None:
        """Add indented lines. They extend the previous block if it has lines too."""
        before: tuple[str, ...] = ()
        if self.blocks and isinstance(last := self.blocks[-1], Lines):
            before = last.lines
            self.blocks.pop()
        self.blocks.append(Lines((*before, *mark_approximations(lines))))

    def add_table(
        self, table: pd.DataFrame, mark: Any = None, index: bool = True, total: int | None = None
    ) -> None:
        """Add a table. `mark` is a mask of the rows, or of the cells, to highlight.

        A caller that has truncated the table passes its full length as `total`.
        """
        part = table.iloc[:MAX_ROWS, :MAX_COLUMNS]
        header = [str(name) for name in part.columns]
        rows = [[self.format_cell(value) for value in row] for row in part.to_numpy(dtype=object)]
        if index:
            names = get_row_names(table)
            header.insert(0, str(names.name or ""))
            for row, name in zip(rows, names, strict=False):
                row.insert(0, str(name))
        self.blocks.append(
            Table(header, rows, _get_marked_cells(mark, len(rows), len(header), index))
        )
        self.add_abridged_note(len(part), total or len(table), "row")
        self.add_abridged_note(part.shape[1], table.shape[1], "column")

    def add_grid(
        self, header: Sequence[str], rows: Iterable[Sequence[Any]], mark: Any = None, total: int = 0
    ) -> None:
        """Add a table from lists, with every one of `rows`. They may be a part of `total` rows."""
        cells = [[self.format_cell(value) for value in row] for row in rows]
        self.blocks.append(
            Table(list(header), cells, _get_marked_cells(mark, len(cells), len(header), False))
        )
        self.add_abridged_note(len(cells), total, "row")

    def add_picture(self, png: bytes, alt: str) -> None:
        """Add a PNG image, embedded in the page."""
        self.blocks.append(Picture(png, alt))

    # Reading the page

    def __str__(self) -> str:
        return isolate_rtl("\n\n".join(block.to_text() for block in self.blocks))

    __repr__ = __str__

    def to_markdown(self) -> str:
        """Return the text of a Markdown file."""
        return isolate_rtl("\n\n".join(block.to_markdown() for block in self.blocks)) + "\n"

    def to_html(self) -> str:
        """Return a web page that needs no other file and prints on A4."""
        title = next((b.words for b in self.blocks if isinstance(b, Heading)), "Working")
        return format_document(title, self._repr_html_())

    def _repr_html_(self) -> str:
        # The first two classes make MathJax ignore $ signs; the last styles tables in a widget.
        classes = "tex2jax_ignore mathjax_ignore jp-RenderedHTMLCommon"
        body = isolate_rtl("\n".join(block.to_html() for block in self.blocks))
        return f'<div class="{classes}" style="display:block;line-height:1.45">\n{body}\n</div>'


def format_document(title: str, body: str) -> str:
    """Return a web page with the HTML `body`, which needs no other file and prints on A4."""
    style = files(__package__).joinpath("print.css").read_text(encoding="utf-8")
    body = _TAG_OR_POINT.sub(
        lambda match: match[1] or f'<span class="point">{match[0]}</span>', body
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n{body}\n</body>\n</html>\n"
    )


def format_first_terms(items: Any, term: Callable[[Any], str]) -> list[str]:
    """Return `term(item)` for the first `MAX_TERMS` items, then the number of other items."""
    rest = [f"… {len(items) - MAX_TERMS:,} more"] if len(items) > MAX_TERMS else []
    return [*map(term, items[:MAX_TERMS]), *rest]


def _get_marked_cells(mark: Any, rows: int, width: int, index: bool) -> frozenset[tuple[int, int]]:
    """Return the (row, column) of each cell selected by a mask of rows or of cells."""
    if mark is None:
        return frozenset()
    mask = np.asarray(mark)[:rows]
    if mask.ndim == 1:
        return frozenset((int(r), c) for r in np.flatnonzero(mask) for c in range(width))
    return frozenset((int(r), int(c) + index) for r, c in np.argwhere(mask))
