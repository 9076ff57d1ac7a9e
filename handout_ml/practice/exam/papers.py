"""Exam papers to print or to fill in on screen, their worked keys, and one table of answers."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from handout_ml.explanations.page import Working, format_document
from handout_ml.practice.exam.output import create_output, show_progress, write_csv
from handout_ml.practice.exam.questions import Question, compute_paper_id, generate_papers
from handout_ml.practice.problems import write_answer, write_content

ANSWER_COLUMNS = ["paper", "question", "topic", "seed", "part", "prompt", "answer"]


def write_exam(topics: Sequence[str], variants: int, seed: int, out: str | Path) -> None:
    """Write `variants` papers to out/papers, their keys to out/keys, and out/answers.csv.

    Each paper has one question for each of `topics`, which may repeat; "all" means every topic.
    The same arguments give the same papers and keys, so keep `seed` private: no paper shows it.
    If any of the three exists, nothing is written. The limits are 1,000 papers of 50 questions.
    """
    papers, rows = generate_papers(topics, variants, seed), list[list[object]]()
    with create_output(out, ["papers", "keys", "answers.csv"]) as directory:
        (directory / "papers").mkdir()
        (directory / "keys").mkdir()
        for paper, questions in enumerate(show_progress(papers, variants), 1):
            name = f"{paper:0{max(2, len(str(variants)))}}"
            paper_html, key_html = _format_paper(name, questions), _format_key(name, questions)
            (directory / f"papers/paper-{name}.html").write_bytes(paper_html.encode())
            (directory / f"keys/key-{name}.html").write_bytes(key_html.encode())
            rows += _iterate_answer_rows(paper, questions)
        write_csv(directory / "answers.csv", ANSWER_COLUMNS, rows)


def format_question(question: Question, prefix: str = "Question") -> str:
    """Return the HTML of a question's text and table, which are printed on one page."""
    page = Working()
    page.add_heading(f"{prefix} {question.number}: {question.problem.title}")
    write_content(page, question.problem.question)
    return f'<section style="break-inside:avoid">{page._repr_html_()}</section>'


def _format_paper(name: str, questions: list[Question]) -> str:
    title = f"Machine learning: paper {name}"
    part_count = sum(len(question.problem.parts) for question in questions)
    sections = [
        f'<section class="question">{format_question(question, f"Paper {name}, question")}'
        f"{''.join(_iterate_answer_boxes(question))}"
        "</section>"
        for question in questions
    ]
    template = files(__package__).joinpath("paper.html").read_text(encoding="utf-8")
    script = files(__package__).joinpath("paper.js").read_text(encoding="utf-8")
    values = {"title": title, "paper": int(name), "id": compute_paper_id(questions)}
    values |= {"part_count": part_count, "questions": "\n".join(sections), "script": script}
    return format_document(title, Template(template).substitute(values))


def _iterate_answer_boxes(question: Question) -> Iterator[str]:
    for letter, part in question.parts.items():
        yield (
            f"<label><strong>({letter})</strong> {escape(part.prompt)}"
            f'<textarea data-question="{question.number}" data-part="{letter}" '
            f'rows="{part.line_count}" placeholder="{escape(part.placeholder)}" '
            'maxlength="2000" spellcheck="false"></textarea></label>'
        )


def _format_key(name: str, questions: list[Question]) -> str:
    page, title = Working(), f"Key to paper {name}"
    page.add_heading(title, level=1)
    page.add_paragraph(
        "The answers come first, and then the working. Allow for rounding at each step. "
        "Clusters may be numbered in any order."
    )
    for question in questions:
        page.add_heading(f"Question {question.number}: {question.problem.title}", level=3)
        for letter, part in question.parts.items():
            write_answer(page, part, f"({letter}) ")
    sections = [page._repr_html_()]
    for question in questions:
        problem, solution = question.problem, question.problem.solution()
        solution.add_paragraph(f'This is hml.problem("{problem.topic}", {problem.seed}).')
        sections += [format_question(question, f"Paper {name}, question"), solution._repr_html_()]
    return format_document(title, "\n".join(sections))


def _iterate_answer_rows(paper: int, questions: list[Question]) -> Iterator[list[object]]:
    for question in questions:
        number, problem = question.number, question.problem
        for letter, part in question.parts.items():
            answer = part.format_inline(part.answer)
            if isinstance(part.answer, int | float):  # a spreadsheet needs an ASCII minus
                answer = answer.replace("−", "-")
            yield [paper, number, problem.topic, problem.seed, letter, part.prompt, answer]
