"""A student's feedback page, and the report on the whole class."""

import statistics
from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby

from handout_ml.explanations.blocks import Lines
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import Working, format_document
from handout_ml.practice.exam.marks import GradedPart
from handout_ml.practice.exam.papers import format_question
from handout_ml.practice.exam.submissions import Submission
from handout_ml.practice.grading import STATUS_LABELS

MAX_MISTAKES = 15
_STATUS_LABELS = STATUS_LABELS | {"incorrect": "✗ Wrong.", "unanswered": "✗ No answer."}


def format_feedback(submission: Submission, parts: Sequence[GradedPart]) -> str:
    """Return a page with each answer's mark, and the working of each question that lost marks."""
    page, title = Working(), f"Feedback for {submission.student}"
    page.add_heading(title, level=1)
    page.add_paragraph(f"Paper {submission.paper}: {_sum_scores(parts):g} of {len(parts)} marks.")
    sections = [page._repr_html_()]
    for question, group in groupby(parts, key=lambda part: part.question):
        page, question_parts = Working(), list(group)
        for part in question_parts:
            _write_part_feedback(page, part)
        if _sum_scores(question_parts) < len(question_parts):
            page.add_paragraph(f"{question.problem.lesson}.ipynb", lead="Lesson to revise:")
            page.blocks += question.problem.solution().blocks
        sections += [format_question(question), page._repr_html_()]
    return format_document(title, "\n".join(sections))


def format_class_report(papers: Sequence[Sequence[GradedPart]], errors: Sequence[str]) -> str:
    """Return a page with the totals, each part's success rate and the commonest mistakes."""
    summary, details = Working(), Working()
    parts = [part for paper in papers for part in paper]
    summary.add_heading("Class report", level=1)
    if totals := sorted(map(_sum_scores, papers)):
        summary.add_paragraph(
            f"{format_count(len(papers), 'paper')}, out of {len(papers[0])} marks. Mean "
            f"{statistics.mean(totals):.1f}, median {statistics.median(totals):g}, lowest "
            f"{totals[0]:g}, highest {totals[-1]:g}."
        )
    if undecided_count := sum(part.needs_decision for part in parts):
        answers = format_count(undecided_count, "answer")
        summary.add_paragraph(
            f"To decide in decisions.csv, and counted as 0 until then: {answers}."
        )
    if errors:
        summary.add_heading("Files and rows to check")
        summary.add_lines(errors)
    summary.add_heading("Success rate of each part")
    details.add_heading("The commonest mistakes")
    mistakes = Counter(
        (_format_part_label(part), part.mark.mistake, part.question.problem.lesson)
        for part in parts
        if part.mark.mistake and part.score < 1
    )
    rows = [[count, *key] for key, count in mistakes.most_common(MAX_MISTAKES)]
    details.add_grid(["students", "part", "feedback on the mistake", "lesson to revisit"], rows)
    style = "<style>td, th { text-align: left }</style>"
    body = style + summary._repr_html_() + _format_chart(parts) + details._repr_html_()
    return format_document("Class report", body)


def _format_part_label(part: GradedPart) -> str:
    return f"{part.question.number}({part.letter}) {part.question.topic}: {part.name}"


def _sum_scores(parts: Sequence[GradedPart]) -> float:
    return sum(part.score for part in parts)


def _write_part_feedback(page: Working, part: GradedPart) -> None:
    page.add_paragraph(part.question.parts[part.letter].prompt, lead=f"({part.letter})")
    # `Lines` is used directly, because `add_lines` would correct the signs in the student's text.
    page.blocks.append(Lines(tuple(f"Your answer: {part.response}".splitlines())))
    expected = "" if part.mark.correct else f" The answer is {part.expected}."
    if part.decision is not None:
        page.add_paragraph(expected, lead=f"Your lecturer gave this {part.decision:g} of 1.")
    elif part.needs_decision:
        page.add_paragraph(expected, lead="? Your lecturer will decide this mark.")
    else:
        feedback = part.mark.feedback if part.mark.mistake or part.mark.score else ""
        page.add_paragraph(feedback + expected, lead=_STATUS_LABELS[part.mark.status])


def _format_chart(parts: Sequence[GradedPart]) -> str:
    """Return a bar for each part, as an HTML table."""
    scores: dict[str, list[float]] = {}
    for part in parts:
        scores.setdefault(_format_part_label(part), []).append(part.score)
    rows = []
    for label, values in scores.items():
        rate = statistics.mean(values)
        bar = f'<div style="background:#0072b2;height:1em;width:{rate:.0%}"></div>'
        rows.append(f"<tr><th>{escape(label)}</th><td>{rate:.0%}</td><td width=55%>{bar}</td></tr>")
    return f'<table style="width:100%">{"".join(rows)}</table>'
