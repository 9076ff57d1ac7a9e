"""Export problems as cloze questions in Moodle XML, with a category for each topic."""

import math
from collections.abc import Sequence
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from handout_ml.explanations.page import Working
from handout_ml.practice.exam.cloze import create_fields
from handout_ml.practice.exam.output import create_output, show_progress
from handout_ml.practice.exam.questions import generate_papers
from handout_ml.practice.problems import PRECISION_STATEMENT, Problem, write_content

FILE_NAME = "moodle.xml"
NUMBER_INSTRUCTION = (
    "Type each number with a decimal point, such as -0.375. "
    "Do not type a fraction, a decimal comma, a % sign or a unit."
)


def write_moodle_questions(
    topics: Sequence[str], variants: int, seed: int, out: str | Path
) -> None:
    """Write out/moodle.xml, with the same questions as `write_exam` gives for these arguments."""
    papers, questions_by_topic = generate_papers(topics, variants, seed), dict[str, list[Element]]()
    with create_output(out, [FILE_NAME]) as directory:
        for questions in show_progress(papers, variants):
            for question in questions:
                elements = questions_by_topic.setdefault(question.topic, [])
                elements.append(_create_question(question.problem))
        quiz = Element("quiz")
        for topic, elements in questions_by_topic.items():
            category = SubElement(quiz, "question", type="category")
            _add_text(category, "category", f"$course$/top/handout-ml/{topic}")
            quiz.extend(elements)
        indent(quiz)
        ElementTree(quiz).write(directory / FILE_NAME, encoding="utf-8", xml_declaration=True)


def _create_question(problem: Problem) -> Element:
    question = Element("question", type="cloze")
    _add_text(question, "name", f"{problem.topic} {problem.seed}")
    _add_text(question, "questiontext", _format_question_text(problem), format="html")
    _add_text(question, "generalfeedback", _format_general_feedback(problem), format="html")
    return question


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _format_question_text(problem: Problem) -> str:
    page = Working()
    write_content(page, [item for item in problem.question if item is not PRECISION_STATEMENT])
    page.add_paragraph(f"Keep three decimals at every step. {NUMBER_INSTRUCTION}")
    sections = [_format_page(page)]
    parts = [(part.prompt, create_fields(part)) for part in problem.parts.values()]
    # Weights are whole numbers, and every part carries the same total.
    part_weight = math.lcm(*(len(fields) for _, fields in parts))
    for prompt, fields in parts:
        sections.append(f"<p><strong>{_escape_braces(escape(prompt))}</strong></p>")
        weight = part_weight // len(fields)
        sections += [
            f'<div style="margin:0 0 .5em 1.5em">{field.format_html(weight)}</div>'
            for field in fields
        ]
    return "\n".join(sections)


def _format_general_feedback(problem: Problem) -> str:
    """Write the working, and then every named mistake: a field can name only some of them."""
    page = problem.solution()
    page.add_heading("Common mistakes")
    for part in problem.parts.values():
        for diagnosis, value in part.mistakes.items():
            lead = f"{part.prompt}: {part.format_inline(value)} is wrong."
            page.add_paragraph(diagnosis, lead)
    return _format_page(page)


def _format_page(page: Working) -> str:
    # The class `nolink` keeps Moodle's filters from turning (y) or 8) into an emoticon.
    return f'<span class="nolink">{_escape_braces(page._repr_html_())}</span>'


def _escape_braces(html: str) -> str:
    return html.replace("{", "&#123;").replace("}", "&#125;")
