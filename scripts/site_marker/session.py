"""The forms of one page, on recorded problems. `worker.js` runs this module under Pyodide."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from zipfile import ZipFile

from handout_ml.practice.curriculum import LESSONS, TOPICS
from handout_ml.practice.grading import Rubric
from handout_ml.practice.progress.forms import Form, PracticeForm
from handout_ml.practice.progress.log import Log, Record, parse_log
from handout_ml.practice.progress.mock_exam import MockExamForm
from handout_ml.practice.progress.problem_state import ProblemContent, View

MAX_PRACTICE_SEED = 50
MAX_PAPER_SEED = 20
QUESTION_COUNTS = (3, 5, 8)

# From the name of an archive's entry to its JSON content. `recording.record_entry` lists them.
type EntryReader = Callable[[str], Any]


class BrowserLog(Log):
    """A log that collects its new records, for `worker.js` to add to the browser's storage."""

    def __init__(self) -> None:
        super().__init__()
        self.changes = Log()

    def save_records(self, records: list[Record]) -> None:
        super().save_records(records)
        self.changes.save_records(records)

    def pop_changes(self) -> str:
        """Return the records since the last call as a progress file, or "" if there are none."""
        changes, self.changes = self.changes, Log()
        return changes.encode().decode() if changes.fields_by_key else ""


class SiteExerciseForm(Form):
    """An exercise. If it asks for a function, a link to the notebook replaces Check."""

    def build_view(self) -> View:
        view = super().build_view()
        (problem,) = view["problems"]
        if any(part["kind"] == "function" for part in problem["parts"]):
            problem["parts"], problem["summary"] = [], ""
            problem["buttons"] = [b for b in problem["buttons"] if b["type"] != "check"]
            notebook = LESSONS[self.key.removeprefix("exercise/")[:2]]
            note = [
                "This page can't run your function. To have it checked, ",
                {"text": "install the course", "href": "../README.html"},
                " and open ",
                {"text": "this lesson's notebook", "href": f"{notebook}.ipynb"},
                " in Jupyter.",
            ]
            view["footnotes"] = [note]
        return view


class SitePracticeForm(PracticeForm):
    max_seed = MAX_PRACTICE_SEED


class SiteMockExamForm(MockExamForm):
    max_seed = MAX_PAPER_SEED

    def get_question_counts(self) -> Sequence[int]:
        return QUESTION_COUNTS


class Session:
    """A log and the forms that are open on it."""

    def __init__(self, read_entry: EntryReader) -> None:
        self.read_entry, self.log = read_entry, BrowserLog()
        self.load_problem = cache(self._load_problem)
        self.forms: dict[str, Any] = {}

    def load_file(self, text: str) -> None:
        """Apply a progress file that is already in the browser's storage."""
        for record in parse_log(text.encode()).iterate_records():
            self.log.apply_record(record)

    def encode_log(self) -> str:
        """Return the whole log as one progress file."""
        return self.log.encode().decode()

    def handle_request(self, request_json: str) -> str:
        """Apply an action to a form. Return JSON with its view, the changes, and any download."""
        request = json.loads(request_json)
        form, action = self.get_form(request["formId"]), request["action"]
        file = None if action["type"] == "ping" else form.handle_action(action)
        if action["type"] == "import":  # The other forms resume from the imported positions.
            self.forms = {request["formId"]: form}
        view = form.build_view()
        return json.dumps({"view": view, "file": file, "changes": self.log.pop_changes()})

    def get_form(self, form_id: str) -> Any:
        """Return the form "exercise/ID", or the one that `hml.<form_id>()` shows in a notebook."""
        if form_id not in self.forms:
            self.forms[form_id] = self._create_form(form_id)
        return self.forms[form_id]

    def _create_form(self, form_id: str) -> Any:
        # The scheduler is imported on demand, because a lesson's first Check doesn't need it.
        match form_id:
            case "practice_form":
                return SitePracticeForm(self.log, self.load_problem, TOPICS)
            case "mock_exam":
                return SiteMockExamForm(self.log, self.load_problem, self._read_paper, TOPICS)
            case "review_form":
                from handout_ml.practice.progress.review import ReviewForm

                seeds = self.read_entry("review_seeds")
                return ReviewForm(self.log, self.load_problem, TOPICS, None, seeds)
            case "progress":
                from handout_ml.practice.progress.summary import ProgressForm

                return ProgressForm(self.log, self.read_entry("gradable_exercises"))
            case _:
                return SiteExerciseForm(self.log, self.load_problem, form_id)

    def _read_paper(self, _topics: object, question_count: int, seed: int) -> list[tuple[str, int]]:
        return self.read_entry("papers")[f"{seed}-of-{question_count}"]

    def _load_problem(self, key: str) -> ProblemContent:
        kind, name, *rest = key.split("/")
        entry_name, item = ("exercises", name) if kind == "exercise" else (name, rest[0])
        record = self.read_entry(entry_name)[item]
        return ProblemContent(
            **record["content"],
            get_solution_html=lambda: record["solution_html"],
            grade_answers=Rubric.from_json(record["rubric"]).grade,
        )


def open_session(archive_paths: Sequence[str]) -> Session:
    """Return a session that decompresses each entry of the archives when it is first needed."""
    archives = {name: file for file in map(ZipFile, archive_paths) for name in file.namelist()}
    return Session(cache(lambda name: json.loads(archives[f"{name}.json"].read(f"{name}.json"))))
