"""The form's HTML: the table as it was read, errors, the equivalent call and the downloads."""

import base64
from html import escape
from typing import Any

import pandas as pd

from handout_ml.bidi import isolate_rtl
from handout_ml.explanations.blocks import Heading, Picture
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_COLUMNS, MAX_DECIMALS, MAX_ROWS, Working
from handout_ml.readers import AmbiguousInputError, BasketParseResult
from handout_ml.readers.options import LAYOUT_DESCRIPTIONS
from handout_ml.solver import solve
from handout_ml.solver.examples import EXAMPLES
from handout_ml.solver.question import Attempt, Question
from handout_ml.widgets.box import RUN_INSTRUCTION


def format_text(text: str, css_class: str, role: str = "note") -> str:
    """Return `text` as HTML that MathJax ignores."""
    classes = f"{css_class} tex2jax_ignore mathjax_ignore"
    return text and f'<div class="{classes}" role="{role}">{isolate_rtl(escape(text))}</div>'


def write_preview(attempt: Attempt) -> Working:
    """Write the source as it was read, with each column's role and no number rounded."""
    page, parsed = Working(MAX_DECIMALS), attempt.parsed
    if parsed is None:
        return page
    layout = LAYOUT_DESCRIPTIONS[parsed.layout]
    if isinstance(parsed, BasketParseResult):
        page.add_paragraph(f"{format_count(len(parsed.baskets), 'basket')}: {layout}.", "Read as")
        rows = [
            " · ".join(map(str, basket[:MAX_COLUMNS])) + " …" * (len(basket) > MAX_COLUMNS)
            for basket in parsed.baskets[:MAX_ROWS]
        ]
        page.add_table(pd.DataFrame({"items": rows}), total=len(parsed.baskets))
        return page
    table = parsed.table
    size = f"{format_count(len(table), 'row')} and {format_count(table.shape[1], 'column')}"
    page.add_paragraph(f"{size}: {layout}.", "Read as")
    has_row_labels = not isinstance(table.index, pd.RangeIndex)
    if (columns := attempt.columns) and columns.has_roles:
        is_open = isinstance(attempt.error, AmbiguousInputError)  # more roles are still to come
        roles = {n: r for n, r in columns.roles.items() if not (is_open and r == "ignored")}
        table = table.rename(columns={n: f"{n} ({columns.role_labels[roles[n]]})" for n in roles})
    page.add_table(table, index=has_row_labels)
    return page


def format_call(question: Question, attempt: Attempt, file_name: str | None) -> str:
    """Return the call of `solve` that gives the same working."""
    source = repr(file_name or str(question.source))
    if not file_name and not {"\\", '"', "\r"} & set(question.source):
        source = f'"""\\\n{question.source}"""'
    options = attempt.options
    arguments = [repr(question.method), *([source] if attempt.parsed else [])]
    for name, value in options.values.items():
        if name in options.requested - options.ignored and value != "":
            parsed_value: Any = options.parsed_values.get(name)
            value = parsed_value if isinstance(parsed_value, int | float | list | dict) else value
            arguments.append(f"{name}={value!r}")
    return f"hml.solve({', '.join(arguments)})"


def format_download_links(solution: Working, preview: Working, file_stem: str) -> str:
    """Return links that hold their files. A file ends with the table as it was read."""
    page = Working()
    page.blocks = [*solution.blocks, Heading("The table", 2), *preview.blocks]
    downloads = [
        ("Download to print (HTML)", "html", "text/html", page.to_html()),
        ("Download as Markdown", "md", "text/markdown", page.to_markdown()),
    ]
    return "".join(
        f'<a class="hml-download" download="{file_stem}.{suffix}" href="data:{media_type};'
        f'charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}">{label}</a>'
        for label, suffix, media_type, text in downloads
    )


def write_static_pages() -> tuple[Working, Working]:
    """Write what is shown with no kernel: an instruction, and an example."""
    instruction, example = Working(), Working()
    instruction.add_paragraph(f"To use the form, {RUN_INSTRUCTION}.")
    text, options = EXAMPLES["knn"]
    example.add_paragraph("The method is kNN classification, and this table is pasted.", "Example.")
    example.add_lines(text.splitlines())
    blocks = solve("knn", text, **options).blocks
    example.blocks += [block for block in blocks if not isinstance(block, Picture)]
    return instruction, example
