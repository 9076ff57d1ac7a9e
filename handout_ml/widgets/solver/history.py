"""The learner's questions in the progress store. Each edit is stored at once."""

from typing import Any
from uuid import uuid4

from handout_ml.errors import InputError
from handout_ml.practice.progress.log import get_timestamp
from handout_ml.practice.progress.uploads import load_upload, save_upload
from handout_ml.readers import PastedText, load_content
from handout_ml.solver.methods import METHODS
from handout_ml.solver.question import Question
from handout_ml.solver.reading import READING_OPTIONS
from handout_ml.widgets.forms.guard import FormGuard

FORM_KEY = "solver/form"
MAX_EDITABLE_BYTES = 20_000  # a smaller upload goes into the text box, where it can be corrected
_QUESTION_PREFIX = "solver/question/"
_ROLE_OPTIONS = ("id_column", "target", "features", "weight", "predicted", "fold")
_COUNT_TABLE_OPTIONS = ("present_row", "present_column")
_TABLE_OPTIONS = (*READING_OPTIONS, *_ROLE_OPTIONS, "actual", "voters", *_COUNT_TABLE_OPTIONS)
_TEXT_FIELD = "answer:table"  # a reopened notebook shows fields with this prefix


class QuestionHistory:
    """The open question's fields: its method, its text or upload, and each method's options."""

    def __init__(self, guard: FormGuard) -> None:
        self.guard, self.store = guard, guard.store
        self.open_question(self.store.get_fields(FORM_KEY).get("current"))

    @property
    def method(self) -> str:
        return self.fields.get("method", next(iter(METHODS)))

    @property
    def text(self) -> str:
        return self.fields.get(_TEXT_FIELD, "")

    @property
    def options(self) -> dict[str, Any]:
        return self.fields.get(f"options:{self.method}", {})

    def open_question(self, key: str | None) -> None:
        """Open the question stored under `key`, or a new one."""
        self.key = key or f"{_QUESTION_PREFIX}{uuid4().hex}"
        self.fields = dict(self.store.get_fields(self.key))
        self._upload: bytes | None = None

    def get_question(self) -> Question:
        """Return the arguments of `solve`."""
        if self.fields.get("upload") and self._upload is None:
            self._upload = load_upload(self.store, self.fields["upload"])
        return Question(self.method, self._upload or PastedText(self.text), self.options)

    def list_titles(self) -> dict[str, str]:
        """Return a title for each stored question that has a table, the latest first."""
        questions = self.store.select_fields(_QUESTION_PREFIX)
        titles: dict[str, str] = {}
        for key in sorted(questions, key=lambda key: questions[key].get("time", ""), reverse=True):
            fields = questions[key]
            if start := fields.get("file_name") or " ".join(fields.get(_TEXT_FIELD, "").split()):
                titles[key] = f"{len(questions) - len(titles)}. {fields['method']}: {start[:40]}"
        return titles

    def save_fields(self, fields: dict[str, Any]) -> None:
        """Store changed `fields`, and mark this question as the open one."""
        fields = {"method": self.method, "time": get_timestamp(), **fields}
        self.fields |= fields
        self.guard.save_fields(self.key, fields)
        if self.store.get_fields(FORM_KEY).get("current") != self.key:
            outline = [{"key": self.key, "title": "Your question", "labels": {"table": "Table"}}]
            self.guard.save_fields(FORM_KEY, {"current": self.key, "outline": outline})

    def update_options(self, options: dict[str, Any]) -> None:
        """Change some options of the open method."""
        self.save_fields({f"options:{self.method}": self.options | options})

    def set_method(self, method: str) -> None:
        """Change the method. On first use it inherits the reading options and the query."""
        names = {*READING_OPTIONS, "query"} - {"layout"}
        shared = {name: value for name, value in self.options.items() if name in names}
        key = f"options:{method}"
        self.save_fields({"method": method, key: self.fields.get(key, shared)})

    def start_question(self, text: str, options: dict[str, Any]) -> None:
        """Open a new question. The one before stays in the history."""
        method = self.method
        self.open_question(None)
        self.save_fields({"method": method, _TEXT_FIELD: text, f"options:{method}": options})

    def set_text(self, text: str) -> None:
        """Correct the table, or start a new question if `text` replaces all of its lines."""
        lines = {line for line in self.text.splitlines() if line.strip()}
        if len(lines) > 1 and lines.isdisjoint(text.splitlines()):
            self.start_question(text, self._get_model_options())
        else:
            self.save_fields({_TEXT_FIELD: text})

    def set_upload(self, file_name: str, content: bytes) -> None:
        """Start a new question on an uploaded file, with the same hyperparameters and new row."""
        text = _decode_editable_text(content)
        self.start_question("\n".join(text.splitlines()), self._get_model_options())
        if not text:
            self._upload = content
            self.save_fields({"file_name": file_name})
            try:
                self.save_fields({"upload": save_upload(self.store, content)})
            except OSError as error:
                self.guard.notice = f"{file_name} could not be stored ({error.strerror})."

    def _get_model_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name not in _TABLE_OPTIONS}


def _decode_editable_text(data: bytes) -> str:
    """Return a short Unicode text, or "". Any other file stays bytes, so `encoding` can apply."""
    notes: list[str] = []
    try:
        content = load_content(data, notes) if len(data) <= MAX_EDITABLE_BYTES else None
    except InputError:
        return ""  # reading the upload raises the same error, and the form shows it
    is_editable = content and not (content.is_workbook or notes)
    return content.read().decode(errors="replace") if content and is_editable else ""
