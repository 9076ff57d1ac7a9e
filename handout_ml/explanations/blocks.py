"""The blocks of a page. Each converts to plain text, Markdown and HTML.

Every string is plain text until it gets here, and is escaped only here. Formulas are Unicode, so
a page needs no maths renderer and a cell such as `$$$` can't be mistaken for one.
"""

import base64
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Protocol

HIGHLIGHT_STYLE = "background-color:rgba(86,180,233,0.22)"  # translucent, for dark themes too
CELL_STYLE = "padding:.2em .6em"


class Block(Protocol):
    def to_text(self) -> str: ...
    def to_markdown(self) -> str: ...
    def to_html(self) -> str: ...


def _escape_markdown(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>|$&#~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)  # not the start of a list


def _get_display_width(text: str) -> int:
    """Count the monospace columns of `text`: a Chinese character takes two."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def _align_right(text: str, width: int) -> str:
    return " " * (width - _get_display_width(text)) + text


@dataclass(frozen=True)
class Heading:
    words: str
    level: int

    def to_text(self) -> str:
        return f"{self.words}\n{'=-·'[self.level - 1] * len(self.words)}"

    def to_markdown(self) -> str:
        return f"{'#' * self.level} {_escape_markdown(self.words)}"

    def to_html(self) -> str:
        return f"<h{self.level + 2}>{escape(self.words)}</h{self.level + 2}>"


@dataclass(frozen=True)
class Paragraph:
    words: str
    lead: str = ""  # opening words in bold

    def to_text(self) -> str:
        return f"{self.lead} {self.words}".strip()

    def to_markdown(self) -> str:
        lead = f"**{_escape_markdown(self.lead)}** " if self.lead else ""
        return lead + _escape_markdown(self.words)

    def to_html(self) -> str:
        lead = f"<strong>{escape(self.lead)}</strong> " if self.lead else ""
        return f"<p>{lead}{escape(self.words)}</p>"


@dataclass(frozen=True)
class Lines:
    """Lines that keep their breaks and their indents: a formula's steps, or a list of rules."""

    lines: tuple[str, ...]

    def to_text(self) -> str:
        return "\n".join(f"  {line}" for line in self.lines)

    def to_markdown(self) -> str:
        body = "\n".join(self.lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        return f"{fence}text\n{body}\n{fence}"

    def to_html(self) -> str:
        style = "margin:0.4em 0 0.8em 1.5em;white-space:pre-wrap;line-height:1.6"
        return f'<p style="{style}">' + "<br>".join(map(escape, self.lines)) + "</p>"


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    marked: frozenset[tuple[int, int]]  # (row, column) of each cell to highlight

    def _get_min_width(self) -> int:
        """Count the characters across the table with every cell wrapped. `print.css` fits it."""
        columns = zip(self.header, *self.rows, strict=False)
        words = (" ".join(column).split() for column in columns)
        return sum(2 + max(map(_get_display_width, column), default=0) for column in words)

    def _format_cells(
        self, plain: str, highlighted: str, escape_text: Callable[[str], str]
    ) -> list[list[str]]:
        return [
            [
                (highlighted if cell and (r, c) in self.marked else plain).format(escape_text(cell))
                for c, cell in enumerate(row)
            ]
            for r, row in enumerate(self.rows)
        ]

    def to_text(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(_get_display_width, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  " + "  ".join(map(_align_right, row, widths, strict=True)) for row in rows
        )

    def to_markdown(self) -> str:
        header = [_escape_markdown(name) for name in self.header]
        rows = [
            header,
            ["--:"] * len(header),
            *self._format_cells("{}", "**{}**", _escape_markdown),
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def to_html(self) -> str:
        head = "".join(f'<th style="{CELL_STYLE}">{escape(name)}</th>' for name in self.header)
        rows = self._format_cells(
            f'<td style="{CELL_STYLE}">{{}}</td>',
            f'<td style="{CELL_STYLE};{HIGHLIGHT_STYLE}"><strong>{{}}</strong></td>',
            escape,
        )
        body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
        style = f"margin-left:1.5em;table-layout:auto;--min-width:{self._get_min_width()}"
        return (
            f'<div style="overflow-x:auto"><table style="{style}">'
            f"<thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table></div>"
        )


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str

    def _get_data_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()

    def to_text(self) -> str:
        return f"[{self.alt}]"

    def to_markdown(self) -> str:
        return f"![{_escape_markdown(self.alt)}]({self._get_data_url()})"

    def to_html(self) -> str:
        return f'<img style="max-width:100%" alt="{escape(self.alt)}" src="{self._get_data_url()}">'
