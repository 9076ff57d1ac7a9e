"""What was solved, the commonest mistake and what is due, for each lesson and topic."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from statistics import fmean
from typing import NamedTuple

from handout_ml.practice.curriculum import LESSONS, TOPICS
from handout_ml.practice.progress import schedule
from handout_ml.practice.progress.forms import Action
from handout_ml.practice.progress.log import FILE_NAME, Log, LogFormatError
from handout_ml.practice.progress.problem_state import View
from handout_ml.practice.progress.schedule import Attempt

REVIEW_LINK = {"notebook": "14_practice", "heading": "Review"}
MOCK_EXAM_LINK = {"notebook": "14_practice", "heading": "A-mock-exam"}


class ProgressRow(NamedTuple):
    name: str  # a lesson's notebook, or a topic
    lesson: int
    title: str
    attempts: int
    solved: int
    exercises: int | None  # None for a topic
    score: float | None
    commonest_mistake: str
    next_review: date | None


class ProgressForm:
    """The chart of `log`, with the actions "import" and "export"."""

    def __init__(self, log: Log, exercise_ids: Collection[str]) -> None:
        self.log, self.exercise_ids = log, exercise_ids
        self.message = ""  # the result of the last import or export

    def build_view(self) -> View:
        """Return everything that the chart displays."""
        view = build_progress_view(summarize_progress(self.log, self.exercise_ids))
        message = self.message
        if count := len(self.log.invalid_lines):
            lines = f"{count:,} damaged line{'s' * (count > 1)}"
            message += f" {FILE_NAME} has {lines}. The rest of the file was read."
        return view | {"message": message.strip()}

    def handle_action(self, action: Action) -> View | None:
        """Apply `action`. For "export", return the name and text of the file to download."""
        if action["type"] == "import":
            try:
                self.import_file(action["text"].encode())
                self.message = "The file was imported. Your earlier work here is kept too."
            except LogFormatError as error:
                self.message = f"That file was not imported: {error}."
        if action["type"] == "export":
            return {"name": FILE_NAME, "text": self.export_file().decode(errors="replace")}
        return None

    def import_file(self, content: bytes) -> None:
        """Merge the progress file `content` into the log, or raise LogFormatError."""
        self.log.merge_file(content)

    def export_file(self) -> bytes:
        """Return the content of the progress file to download."""
        return self.log.encode()


def summarize_progress(log: Log, exercise_ids: Collection[str]) -> list[ProgressRow]:
    """Return a row for each lesson's exercises, followed by a row for each of its topics."""
    statuses = schedule.compute_topic_statuses(log, TOPICS, schedule.read_exam_date(log))
    attempts_by_exercise, rows = schedule.read_attempts(log, "exercise/"), []
    for number, notebook in LESSONS.items():
        names = [name for name in exercise_ids if name.startswith(number)]
        attempts = [attempt for name in names for attempt in attempts_by_exercise[name]]
        score = fmean(attempt.score for attempt in attempts) if attempts else None
        row = _build_row(notebook, int(number), f"Lesson {int(number)}", attempts, score)
        rows.append(row._replace(exercises=len(names)))
        for topic, status in statuses.items():
            if TOPICS[topic].lesson == notebook:
                title = TOPICS[topic].title
                row = _build_row(topic, int(number), title, status.attempts, status.score)
                rows.append(row._replace(next_review=status.next_review))
    return rows


def build_progress_view(rows: list[ProgressRow]) -> View:
    """Return the chart, the table of mistakes and the next step, as `progress.js` displays them."""
    lessons: list[View] = []
    for row in rows:
        if row.exercises:
            fraction, label = row.solved / row.exercises, f"{row.solved} of {row.exercises}"
            bar = {"title": "Exercises", "fraction": fraction, "label": label}
            lessons.append({"link": {"text": row.title, "notebook": row.name}, "bars": [bar]})
        else:
            label = "new" if row.score is None else f"{row.score:.0%}"
            bar = {"title": row.title, "fraction": row.score or 0, "label": label}
            lessons[-1]["bars"].append(bar | {"is_due": _is_due(row)})
    header = ["Lesson or topic", "Solved", "Next review", "Commonest mistake"]
    details = [
        [row.title, f"{row.solved} of {row.attempts}", _format_review(row), row.commonest_mistake]
        for row in rows
        if row.attempts
    ]
    table = {"caption": "The problems that you have tried", "header": header, "rows": details}
    return {"next_step": _find_next_step(rows), "lessons": lessons, "table": table}


def _build_row(
    name: str, lesson: int, title: str, attempts: list[Attempt], score: float | None
) -> ProgressRow:
    # Among equally frequent mistakes, the latest is chosen.
    counts = Counter(mistake for attempt in reversed(attempts) for mistake in attempt.mistakes)
    mistake = max(counts, key=counts.__getitem__, default="")
    solved_count = sum(attempt.is_solved for attempt in attempts)
    return ProgressRow(name, lesson, title, len(attempts), solved_count, None, score, mistake, None)


def _is_due(row: ProgressRow) -> bool:
    return row.next_review is not None and row.next_review <= schedule.get_today()


def _format_review(row: ProgressRow) -> str:
    return "today" if _is_due(row) else str(row.next_review or "")


def _find_next_step(rows: list[ProgressRow]) -> View:
    """Link to the review if a topic is due, or else to a lesson, or else to a mock exam."""
    if due_count := sum(map(_is_due, rows)):
        text = f"Review {due_count} due topic{'s' * (due_count > 1)}"
        return REVIEW_LINK | {"text": text}
    lessons = [row for row in rows if row.exercises]
    last_started = max((row.lesson for row in lessons if row.attempts), default=0)
    unfinished = [row for row in lessons if row.solved != row.exercises]
    if not unfinished:
        return MOCK_EXAM_LINK | {"text": "Take a mock exam"}
    row = min(unfinished, key=lambda row: row.lesson < last_started)
    verb = "Continue" if row.attempts else "Start"
    return {"text": f"{verb} lesson {row.lesson}", "notebook": row.name}
