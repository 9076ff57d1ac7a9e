"""A problem as a learner sees it: its question, marks, hints and solution, as pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import pandas as pd

from handout_ml.errors import InputError, format_values
from handout_ml.explanations.blocks import Block, Heading, Lines
from handout_ml.explanations.page import Working
from handout_ml.practice.grading import Choice, Code, Number, Part, Rubric
from handout_ml.practice.grading.marks import STATUS_LABELS, Mark, summarize_marks

# A paragraph, lines to keep as they are (text that contains a line break), a table or a working.
type Content = str | pd.DataFrame | Working

PRECISION_STATEMENT = "Give exact numbers, or keep three decimals at every step."


@dataclass(frozen=True, repr=False)
class Result:
    """The mark of each part, by name."""

    marks: dict[str, Mark]

    @property
    def correct(self) -> bool:
        """Whether every part is correct."""
        return all(mark.correct for mark in self.marks.values())

    @property
    def score(self) -> int:
        """The number of parts that are correct or that follow through."""
        return sum(mark.score for mark in self.marks.values())

    @property
    def unparsed(self) -> list[str]:
        """The names of the parts whose responses could not be parsed."""
        return [name for name, mark in self.marks.items() if mark.status == "unparsed"]

    @property
    def summary(self) -> str:
        """The score as a sentence. It is empty for a single part with a response."""
        return summarize_marks(self.marks.values())

    def _format_page(self) -> Working:
        page = Working()
        for name, mark in self.marks.items():
            write_mark(page, mark, f"{name}: " if len(self.marks) > 1 else "")
        if self.summary:
            page.add_paragraph(self.summary)
        return page

    def __repr__(self) -> str:
        return str(self._format_page())

    def _repr_html_(self) -> str:
        return self._format_page()._repr_html_()


class Problem(Rubric):
    """A question in named parts, which marks answers and names the mistake in a wrong one.

    `table` is the question's data, and `answers` maps each part's name to its right answer.
    """

    def __init__(
        self,
        title: str,
        *question: Content,
        hints: Sequence[str],
        solution: Content | Sequence[Content] = (),
        **parts: Part,
    ) -> None:
        super().__init__(title, parts, [hints] if isinstance(hints, str) else list(hints))
        has_numbers = any(isinstance(part, Number) for part in parts.values())
        self.question = (*question, PRECISION_STATEMENT) if has_numbers else question
        self.table = next((item for item in question if isinstance(item, pd.DataFrame)), None)
        self._solution = solution if isinstance(solution, list | tuple) else [solution]
        self._hint_count = 0

    @property
    def answers(self) -> dict[str, Any]:
        return {name: part.answer for name, part in self.parts.items()}

    def check(self, *positional_responses: Any, **named_responses: Any) -> Result:
        """Mark each part that is given, in the question's order or by its name."""
        responses = dict(zip(self.parts, positional_responses, strict=False)) | named_responses
        unknown = format_values(name for name in responses if name not in self.parts)
        if unknown or len(positional_responses) > len(self.parts):
            reason = f"There is no part {unknown}." if unknown else "That is too many answers."
            raise InputError(f"{reason} The parts are {format_values(self.parts, 50)}.")
        return Result(self.grade(responses))

    def hint(self) -> Working:
        """Return the next hint. After the last hint, return that one again."""
        self._hint_count = min(self._hint_count + 1, len(self.hints))
        return self.format_hint(self._hint_count - 1)

    def format_hint(self, index: int) -> Working:
        """Return the page of `hints[index]`."""
        page = Working()
        page.add_paragraph(self.hints[index], lead=f"Hint {index + 1} of {len(self.hints)}.")
        return page

    def solution(self) -> Working:
        """Return the full working, followed by the answer to each part."""
        page = Working()
        write_content(page, self._solution)
        if any(isinstance(block, Heading) for block in page.blocks):
            page.add_heading("Answers" if len(self.parts) > 1 else "Answer")
        for part in self.parts.values():
            if isinstance(part, Code):
                page.blocks.append(CodeBlock(tuple(part.format_value(part.answer).splitlines())))
            elif isinstance(part, Choice):
                for option, reason in part.reasons.items():
                    symbol = "✓" if option == part.answer else "✗"
                    page.add_paragraph(reason, lead=f"{symbol} {option.rstrip('.')}.")
            else:
                write_answer(page, part)
        return page

    def format_question(self, show_names: bool = True) -> Working:
        """Return the question and its parts. `show_names` adds the names that `check` takes."""
        page = Working()
        page.add_heading(self.title)
        write_content(page, self.question)
        for number, (name, part) in enumerate(self.parts.items(), 1):
            if part.prompt and not isinstance(part, Code):
                lead = f"{name}:" if show_names else f"{number}." if len(self.parts) > 1 else ""
                page.add_paragraph(part.prompt, lead=lead)
            if isinstance(part, Choice):
                page.add_lines(f"({letter}) {option}" for option, letter in part.letters.items())
        return page

    def __repr__(self) -> str:
        return str(self.format_question())

    def _repr_html_(self) -> str:
        return self.format_question()._repr_html_()


class CodeBlock(Lines):
    """Lines of Python or of its output, in a fixed-width font."""

    def to_html(self) -> str:
        code = escape("\n".join(self.lines))
        style = "margin:0.4em 0 0.8em 1.5em;white-space:pre-wrap;word-break:normal"
        return f'<pre style="{style}">{code}</pre>'


def write_content(page: Working, content: Sequence[Content]) -> None:
    """Add paragraphs, lines, tables and workings to `page`."""
    for item in content:
        if isinstance(item, Working):
            page.blocks += map(_demote_title, item.blocks)
        elif isinstance(item, pd.DataFrame):
            page.add_table(item, index=bool(item.index.name) or item.index.dtype.kind != "i")
        elif "\n" in item:
            page.add_lines(item.strip("\n").splitlines())
        else:
            page.add_paragraph(item)


def write_answer(page: Working, part: Part, label: str = "") -> None:
    """Add a part's prompt and its answer to `page`."""
    answer = part.format_value(part.answer)
    lead = label + part.prompt.rstrip(".:") + ("" if part.prompt.endswith("?") else ":")
    page.add_paragraph("" if part.line_count > 1 else answer, lead if part.prompt else "Answer.")
    if part.line_count > 1:
        page.add_lines(answer.splitlines())


def write_mark(page: Working, mark: Mark, label: str = "") -> None:
    """Add a mark's status, feedback and printed output to `page`."""
    if mark.status in STATUS_LABELS:
        paragraph, *code_lines = mark.feedback.split("\n")
        page.add_paragraph(paragraph, lead=label + STATUS_LABELS[mark.status])
        if code_lines:
            page.blocks.append(CodeBlock(tuple(code_lines)))
    if mark.output:
        page.add_paragraph("Your function printed:")
        page.blocks.append(CodeBlock(tuple(mark.output.splitlines())))


def _demote_title(block: Block) -> Block:
    """Make a working's title a section heading, because the working is part of a solution."""
    return replace(block, level=max(block.level, 2)) if isinstance(block, Heading) else block
