"""`grade_exam`: from files of answers to a gradebook, feedback pages and a class report."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from handout_ml.arithmetic import evaluate_arithmetic
from handout_ml.errors import InputError
from handout_ml.practice.exam.marks import GradedPart, grade_submission
from handout_ml.practice.exam.output import create_output, show_progress, write_csv
from handout_ml.practice.exam.questions import Question, compute_paper_id
from handout_ml.practice.exam.reports import format_class_report, format_feedback
from handout_ml.practice.exam.submissions import (
    KEY_COLUMNS,
    Entry,
    Submission,
    collect_submissions,
    normalize_student,
    read_entries,
    read_records,
)
from handout_ml.text import normalize_text

OUTPUT_NAMES = ["grades.csv", "decisions.csv", "report.html", "feedback"]

type Papers = dict[int, list[Question]]  # by the paper's number


class GradingSummary(NamedTuple):
    graded_count: int
    undecided_count: int
    problems: list[str]  # a message for each file or row that was not used


def grade_exam(
    exam: Path, files: Sequence[Path], out: Path, decisions: Path | None = None
) -> GradingSummary:
    """Mark the answers in `files` against the exam directory `exam`, and write the results.

    `decisions` is the `decisions.csv` of an earlier run, with its `mark` column filled in.
    """
    with create_output(out, OUTPUT_NAMES) as directory:
        papers, errors = _read_papers(exam / "answers.csv"), list[str]()
        paths = [p for f in files for p in (sorted(f.rglob("[!.]*.*")) if f.is_dir() else [f])]
        entries = [entry for path in paths for entry in read_entries(path, "answer", errors)]
        # Generating each paper's problems takes most of the time.
        numbers = sorted(papers.keys() & {entry.paper for entry in entries})
        paper_ids = {n: compute_paper_id(papers[n]) for n in show_progress(numbers, len(numbers))}
        entries = _select_entries(entries, papers, paper_ids, errors)
        submissions = collect_submissions(entries, errors)
        if not submissions:
            raise InputError("\n".join(["There is nothing to grade.", *errors]))
        if decisions:
            _apply_decisions(decisions, submissions, errors)
        results = [
            (s, [] if s.has_conflict else grade_submission(s, papers[s.paper])) for s in submissions
        ]
        _write_results(directory, results, errors)
    undecided_count = sum(part.needs_decision for _, parts in results for part in parts)
    return GradingSummary(sum(bool(parts) for _, parts in results), undecided_count, errors)


def _read_papers(path: Path) -> Papers:
    """Return the questions that an exam's table of answers lists."""
    questions = {}
    try:
        for line_number, row in read_records(path, ["paper", "question", "topic", "seed"]):
            if not row or not all(row[name].isdecimal() for name in ("paper", "question", "seed")):
                raise InputError(f"Line {line_number} is damaged.")
            paper, number = int(row["paper"]), int(row["question"])
            questions[paper, number] = Question(number, row["topic"], int(row["seed"]))
    except InputError as error:
        raise InputError(f"{path}: {error} Give the directory that `exam` wrote.") from None
    papers = defaultdict(list)
    for (paper, _), question in sorted(questions.items()):
        papers[paper].append(question)
    return papers


def _select_entries(
    entries: Sequence[Entry], papers: Papers, paper_ids: dict[int, str], errors: list[str]
) -> list[Entry]:
    """Return the entries that belong to this exam, and add the others to `errors`."""
    groups, selected = defaultdict(list), []
    for entry in entries:
        groups[entry.path, entry.student, entry.paper, entry.paper_id].append(entry)
    for (path, student, paper, paper_id), group in groups.items():
        parts = {(q.number, letter) for q in papers.get(paper, []) for letter in q.parts}
        if not parts or paper_id not in ("", paper_ids[paper]):
            errors.append(f"{path}: not graded. Paper {paper} of {student} is from another exam.")
        elif paper_id and not parts <= {entry.part for entry in group}:
            errors.append(f"{path}: not graded. It is damaged: rows of {student} are missing.")
        else:
            selected += [entry for entry in group if entry.part in parts]
            errors += [
                f"{entry.location}: not read. Paper {paper} has no part {entry.part_label}."
                for entry in group
                if entry.part not in parts
            ]
    return selected


def _apply_decisions(path: Path, submissions: Sequence[Submission], errors: list[str]) -> None:
    by_key = {(normalize_student(s.student), s.paper): s for s in submissions}
    for entry in read_entries(path, "mark", errors):
        if not entry.value:
            continue
        score = evaluate_arithmetic(normalize_text(entry.value).replace(",", "."))
        submission = by_key.get((normalize_student(entry.student), entry.paper))
        if score is None or not 0 <= score <= 1:
            errors.append(f"{entry.location}: not applied. The mark must be from 0 to 1.")
        elif submission is None or entry.part not in submission.entries:
            errors.append(f"{entry.location}: not applied. {entry.student} has no such answer.")
        else:
            submission.decisions[entry.part] = score


def _write_results(
    directory: Path, results: list[tuple[Submission, list[GradedPart]]], errors: list[str]
) -> None:
    (directory / "feedback").mkdir()
    numbers = sorted({part.question.number for _, parts in results for part in parts})
    grade_rows, decision_rows = [], []
    for index, (submission, parts) in enumerate(results, 1):
        key = [submission.student, submission.paper]
        if not parts:
            grade_rows.append([*key, "", "", "", *[""] * len(numbers), "", "duplicate: not graded"])
            continue
        file_name = f"feedback/{index:03}-{re.sub(r'\W+', '-', submission.student)[:40]}.html"
        (directory / file_name).write_bytes(format_feedback(submission, parts).encode())
        totals = [sum(p.score for p in parts if p.question.number == n) for n in numbers]
        undecided_count = sum(part.needs_decision for part in parts)
        cells = [f"{value:g}" for value in (sum(totals), len(parts), undecided_count, *totals)]
        grade_rows.append([*key, *cells, file_name, ""])
        decision_rows += [
            [
                *(*key, part.question.number, part.letter, part.response, part.expected),
                *(part.mark.feedback, "" if part.decision is None else f"{part.decision:g}"),
            ]
            for part in parts
            if part.needs_decision or part.decision is not None
        ]
    header = ["student", "paper", "total", "out_of", "undecided", *(f"q{n}" for n in numbers)]
    write_csv(directory / "grades.csv", [*header, "feedback", "note"], grade_rows)
    header = [*KEY_COLUMNS, "answer", "expected", "reason", "mark"]
    write_csv(directory / "decisions.csv", header, decision_rows)
    report = format_class_report([parts for _, parts in results if parts], errors)
    (directory / "report.html").write_bytes(report.encode())
