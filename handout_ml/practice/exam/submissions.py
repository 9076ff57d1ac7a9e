"""Read the students' answers from CSV files. An invalid file or row is reported and skipped."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from handout_ml.errors import InputError
from handout_ml.practice.exam.output import unescape_cell
from handout_ml.readers import AmbiguousInputError, decode_source
from handout_ml.text import normalize_text

KEY_COLUMNS = ("student", "paper", "question", "part")
MAX_FILE_BYTES = 50_000_000
MAX_TITLE_LINES = 20

type PartKey = tuple[int, str]  # a question's number and a part's letter


class Entry(NamedTuple):
    """One row of a file of answers or of decisions."""

    path: Path
    line_number: int
    student: str
    paper: int
    part: PartKey
    value: str
    paper_id: str  # empty unless the row was saved by an on-screen paper

    @property
    def location(self) -> str:
        return f"{self.path}, line {self.line_number}"

    @property
    def part_label(self) -> str:
        return f"{self.part[0]}({self.part[1]})"


@dataclass
class Submission:
    """One student's answers to one paper."""

    student: str
    paper: int
    entries: dict[PartKey, Entry] = field(default_factory=dict)
    decisions: dict[PartKey, float] = field(default_factory=dict)  # the lecturer's scores
    has_conflict: bool = False


def read_records(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str] | None]]:
    """Yield each row's line number, and its cells by column, or None if their count is wrong."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"It exceeds the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        text = decode_source(path)
    except AmbiguousInputError as error:  # the command has no option that chooses a code page
        raise InputError(f"{error.reason} Save it as CSV UTF-8.") from None
    if text is None:
        raise InputError("It is a workbook. Save it as CSV UTF-8.")
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter = _find_header(lines, columns)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = [normalize_text(name) for name in next(reader)]
        for row in reader:
            cells = [unescape_cell(cell.strip()) for cell in row]
            record = dict(zip(header, cells, strict=False))
            has_extra_cells = any(cell for name, cell in zip_longest(header, cells) if not name)
            is_complete = all(name in record for name in columns) and not has_extra_cells
            if any(cells):
                yield start + reader.line_num, record if is_complete else None
    except csv.Error as error:
        raise InputError(f"It is damaged at line {start + reader.line_num}: {error}.") from None


def read_entries(path: Path, value_column: str, errors: list[str]) -> list[Entry]:
    """Return the rows of one file, and add a message for each error to `errors`."""
    try:
        records = list(read_records(path, [*KEY_COLUMNS, value_column]))
    except InputError as error:
        errors.append(f"{path}: not read. {error}")
        return []
    if not records:
        errors.append(f"{path}: it has no rows.")
    entries = []
    for line_number, record in records:
        try:
            entries.append(_parse_entry(path, line_number, record, value_column))
        except InputError as error:
            errors.append(f"{path}, line {line_number}: not read. {error}")
    return entries


def collect_submissions(entries: Sequence[Entry], errors: list[str]) -> list[Submission]:
    """Group `entries` by student and paper, and add each duplicate to `errors`."""
    submissions: dict[tuple[str, int], Submission] = {}
    duplicates: dict[tuple[str, int, bool], str] = {}
    for entry in entries:
        key = normalize_student(entry.student), entry.paper
        submission = submissions.setdefault(key, Submission(entry.student, entry.paper))
        if (first := submission.entries.setdefault(entry.part, entry)) is not entry:
            is_different = first.value != entry.value
            submission.has_conflict |= is_different
            action = "Its answers differ, so remove one" if is_different else "It is counted once"
            duplicates.setdefault(
                (*key, is_different),
                f"{entry.location}: a duplicate of {first.location} ({entry.student}). {action}.",
            )
    errors += duplicates.values()
    submissions_by_student = defaultdict(list)
    for (name, _), submission in submissions.items():
        submissions_by_student[name].append(submission)
    for group in submissions_by_student.values():
        if len(group) > 1:
            papers = ", ".join(str(submission.paper) for submission in group)
            errors.append(f"{group[0].student}: a duplicate name, on papers {papers}.")
    return list(submissions.values())


def normalize_student(name: str) -> str:
    """Return the key under which `Amira`, `AMIRA` and `Amira.` are one student."""
    return normalize_text(name).rstrip(".")


def _find_header(lines: Sequence[str], columns: Sequence[str]) -> tuple[int, str]:
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        for delimiter in ",;\t|":
            if {normalize_text(name).strip('" ') for name in line.split(delimiter)} >= {*columns}:
                return index, delimiter
    raise InputError(f"It has no header with the columns {', '.join(columns)}.")


def _parse_entry(
    path: Path, line_number: int, record: dict[str, str] | None, value_column: str
) -> Entry:
    if record is None:
        raise InputError("Its cells don't match the header. Put an answer with commas in quotes.")
    if not record["student"]:
        raise InputError("The student is missing.")
    paper, question = (_parse_index(name, record[name]) for name in ("paper", "question"))
    part = question, normalize_text(record["part"]).strip("(). ")
    student = " ".join(record["student"].split())
    paper_id = record.get("paper_id", "")
    return Entry(path, line_number, student, paper, part, record[value_column], paper_id)


def _parse_index(name: str, text: str) -> int:
    """Parse 3, 03, 3.0, Q3 or paper-03."""
    if not (match := re.fullmatch(r"\D*(\d{1,9})(?:[.,]0+)?", normalize_text(text))):
        raise InputError(f"The {name} must be a whole number, but it is {text!r:.40}.")
    return int(match[1])
