"""Convert a notebook's cells to the HTML blocks of slides.

Blocks with the same `data-step` stay on one slide. `data-context` is the heading that a slide
repeats if it starts with that block.
"""

import ast
from collections.abc import Iterator
from html import escape

import pandas as pd
from binder_links import MARKED_BLOCK
from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from handout_ml.explanations.page import Working
from handout_ml.practice.exercises import build_exercise
from handout_ml.practice.function_part import Function
from handout_ml.practice.problems import write_answer
from site_build.assets import format_replay
from site_build.live_calls import find_live_call
from site_build.outputs import get_alt_text, get_static_html, list_visible_outputs

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
HEADINGS = ("h3", "h4", "h5")
MAX_TABLE_ROWS = 15  # a longer table leaves no space on its slide for other blocks


def parse_markdown(source: str) -> list[Tag]:
    """Return a Markdown cell's top-level elements, with the formulas delimited for MathJax."""
    page = BeautifulSoup(MARKDOWN.render(MARKED_BLOCK.sub("", source)), "html.parser")
    for formula in page.select(".math"):
        tex = formula.get_text()
        formula.string = rf"\[{tex}\]" if formula.name == "div" else rf"\({tex}\)"
    for link in page.select('a[href*=".ipynb"]'):
        link.unwrap()
    return page.find_all(recursive=False)


def iterate_outputs(
    cell: NotebookNode, previous_source: str, notebook_name: str
) -> Iterator[tuple[str, str]]:
    """Yield the body and the speaker notes of each slide that a code cell gives."""
    if call := find_live_call(cell):
        if call.function == "exercise":
            yield format_exercise(call.args[0], previous_source)
        return
    if table := format_undisplayed_data(cell):
        yield table, ""
    if replay := format_replay(notebook_name, cell.id, "assets"):
        yield replay, ""
        return
    text = ""
    for output in list_visible_outputs(cell):
        data = output.get("data", {})
        if "image/png" in data:
            source = f"data:image/png;base64,{data['image/png']}"
            yield f'<img alt="{escape(get_alt_text(output))}" src="{source}">', ""
        elif "text/html" not in data:
            text += output.get("text") or data.get("text/plain", "") + "\n"
        elif "hml-saved-numbers" not in data["text/html"]:
            yield format_steps(get_static_html(output)), ""
    if text.strip():  # printed text means little without its code, unless that is plotting code
        is_folded = "hide-input" in cell.metadata.get("tags", [])
        code = "" if is_folded else format_listing(cell.source, "code")
        yield code + format_listing(text, "printed"), ""


def format_undisplayed_data(cell: NotebookNode) -> str:
    """Return the small tables that a cell writes as literals but does not display.

    A notebook's reader sees them in the code. A slide has no code, so it needs the table.
    """
    if any('class="dataframe"' in o.get("data", {}).get("text/html", "") for o in cell.outputs):
        return ""
    namespace, tables = {"pd": pd, "list": list, "range": range}, []
    for statement in ast.parse(cell.source).body:
        match statement:
            case ast.Assign(value=ast.Call(func=function) as call) if (
                ast.unparse(function) in ("pd.DataFrame", "pd.Series")
                and {n.id for n in ast.walk(call) if isinstance(n, ast.Name)} <= namespace.keys()
            ):
                table = pd.DataFrame(eval(ast.unparse(call), dict(namespace)))
                if tables and function.attr == "Series" and table.index.equals(tables[-1].index):
                    table = tables.pop().join(table)
                tables.append(table)
    html = "".join(
        table.to_html(index=not table.index.equals(pd.RangeIndex(len(table))))
        for table in tables
        if len(table) <= MAX_TABLE_ROWS
    )
    return html and format_steps(f"<h3>The data</h3>{html}")


def format_exercise(exercise_id: str, previous_source: str) -> tuple[str, str]:
    """Return the question with its answers as a fragment, and the full solution for the notes.

    A function to write comes after its stub, which is in `previous_source`.
    """
    problem, answers, listings = build_exercise(exercise_id), Working(), ""
    blocks = parse_blocks(problem.format_question(show_names=False)._repr_html_())
    for part in problem.parts.values():
        if isinstance(part, Function):
            listings += format_listing(part.format_value(part.answer), "code")
            blocks.insert(
                1, BeautifulSoup(format_listing(previous_source, "code"), "html.parser").pre
            )
        else:
            write_answer(answers, part)
    answer = "".join(map(str, parse_blocks(answers._repr_html_()))) + listings
    blocks += BeautifulSoup(f'<div class="fragment answer">{answer}</div>', "html.parser").contents
    for block in blocks:
        block["data-step"], block["data-context"] = "exercise", problem.title
    return "".join(map(str, blocks)), problem.solution()._repr_html_()


def parse_blocks(html: str) -> list[Tag]:
    """Return the headings, paragraphs and tables of an output, without their wrappers."""
    page = BeautifulSoup(html, "html.parser")
    for style in page.select("style"):
        style.decompose()
    for table in page.select("table"):
        table["class"] = "computed"
    for listing in page.select("pre"):
        functions = "".join(format_listing(text, "code") for text in listing.text.split("\n\n\n"))
        listing.replace_with(BeautifulSoup(functions, "html.parser"))
    for wrapper in page.select("div"):
        wrapper.unwrap()
    return page.find_all(recursive=False)


def format_steps(html: str) -> str:
    """Return an output's blocks. A step starts at a heading, bold lead, long table or function."""
    blocks = parse_blocks(html)
    step_number, context, follows_heading = 0, "", False
    for block in blocks:
        is_heading = block.name in HEADINGS
        has_lead = block.name == "p" and getattr(block.contents[0], "name", None) == "strong"
        is_long = block.name == "pre" or len(block.select("tbody tr")) > MAX_TABLE_ROWS
        step_number += (is_heading or has_lead or is_long) and not follows_heading
        if block.name in HEADINGS[:2]:
            context = block.get_text()
        elif context:
            block["data-context"] = context
        block["data-step"], follows_heading = step_number, is_heading
    return "".join(map(str, blocks))


def format_listing(text: str, class_name: str) -> str:
    """Return `text` with a `br` between lines, where `slides.js` may split it."""
    return f'<pre class="{class_name}">{"<br>".join(map(escape, text.rstrip().splitlines()))}</pre>'
