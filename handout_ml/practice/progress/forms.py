"""The exercise and practice forms, as views of a log. Standard library only.

A form receives actions, which are dicts with a "type", and returns its whole view as JSON.
It writes to the log only in `handle_action`.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.grading.marks import Mark
from handout_ml.practice.progress import problem_state
from handout_ml.practice.progress.log import Fields, Log
from handout_ml.practice.progress.problem_state import ProblemContent, View, build_button

type Action = dict[str, Any]
type ProblemLoader = Callable[[str], ProblemContent]  # from a problem's key

MAX_SEED = 999_999_999


class Form:
    """A form with the single problem whose key is `key`: an exercise."""

    max_seed = MAX_SEED  # The web site lowers it to the last seed that it has recorded.

    def __init__(self, log: Log, load_problem: ProblemLoader, key: str) -> None:
        self.log, self.load_problem, self.key = log, load_problem, key
        self.message = ""  # a response to the last action, which is not stored

    def get_problem_keys(self) -> list[str]:
        """Return the keys of the problems on display."""
        return [self.key]

    def get_position(self) -> Fields:
        """Return the fields from which a new form resumes."""
        return {}

    def build_view(self) -> View:
        """Return everything that the form displays."""
        problems = [
            problem_state.build_problem_view(key, self.load_problem(key), self.log.get_fields(key))
            for key in self.get_problem_keys()
        ]
        empty_sections: View = {"controls": [], "buttons": [], "footnotes": [], "tables": []}
        return empty_sections | {"plan": "", "problems": problems, "message": self.message}

    def handle_action(self, action: Action) -> None:
        """Apply a learner's action, and store the result."""
        # With network latency, a click can arrive after its problem has been replaced.
        is_stale = "key" in action and action["key"] not in self.get_problem_keys()
        if is_stale and action["type"] != "answer":
            return
        self.message = ""
        self.apply_action(action)
        position = self.get_position() | {"outline": self._build_outline()}
        if not position.items() <= self.log.get_fields(self.key).items():
            self.log.update_fields(self.key, position)

    def apply_action(self, action: Action) -> None:
        """Apply an action on one problem. Subclasses add their own types."""
        key = action["key"]
        content, state = self.load_problem(key), self.log.get_fields(key)
        match action["type"]:
            case "answer":
                fields = problem_state.record_answer(action["name"], action["text"])
            case "check":
                answers, marks = self.grade_problem(key)
                fields = problem_state.record_check(state, answers, marks)
                if all(mark.status == "unanswered" for mark in marks.values()):
                    self.message = "There is no answer to check yet."
            case "hint":
                fields = problem_state.record_hint(content, state)
            case "solution":
                fields = problem_state.record_solution(content, state)
            case unknown_type:
                raise ValueError(f"Unknown action type {unknown_type!r}.")
        self.log.update_fields(key, fields)

    def grade_problem(self, key: str) -> tuple[dict[str, str], Mapping[str, Mark]]:
        """Return the current answers to the problem `key`, and their marks."""
        content = self.load_problem(key)
        answers = problem_state.get_answers(content, self.log.get_fields(key))
        return answers, content.grade_answers(answers)

    def parse_seed(self, text: str, current_seed: int) -> int:
        """Return `text` as a seed. If it is invalid, set `message` and return `current_seed`."""
        if text.strip().isdecimal() and len(text) < 20 and int(text) <= self.max_seed:
            return int(text)
        self.message = f"Type a whole number from 0 to {self.max_seed}."
        return current_seed

    def _build_outline(self) -> list[Fields]:
        """List the titles and prompts, from which the server shows answers without a kernel."""
        contents = {key: self.load_problem(key) for key in self.get_problem_keys()}
        return [
            {"key": key, "title": c.title, "labels": {p["name"]: p["prompt"] for p in c.parts}}
            for key, c in contents.items()
        ]


class TopicForm(Form):
    """A form with one generated problem at a time, and a button for the next."""

    topic: str
    seed: int

    def get_problem_keys(self) -> list[str]:
        return [f"problem/{self.topic}/{self.seed}"]

    def build_view(self) -> View:
        view = super().build_view()
        view["problems"][0]["buttons"].append(build_button("next", "Next problem"))
        call = {"code": f'hml.problem("{self.topic}", {self.seed})'}
        link = build_lesson_link(self.topic)
        return view | {"footnotes": [["This is ", call, ". The method is in ", link, "."]]}


class PracticeForm(TopicForm):
    """A menu of topics and a seed above one problem. `None` resumes the stored topic or seed."""

    def __init__(
        self,
        log: Log,
        load_problem: ProblemLoader,
        topics: Collection[str],
        topic: str | None = None,
        seed: int | None = None,
    ) -> None:
        # Forms that were opened on different topics resume independently.
        super().__init__(log, load_problem, f"form/practice/{topic or 'any'}")
        self.titles = {name: TOPICS[name].title for name in topics}
        stored_topic = log.get_fields(self.key).get("topic") if seed is None else None
        self.topic = str(stored_topic) if stored_topic in topics else topic or "entropy"
        self.seed = self._get_stored_seed() if seed is None else seed

    def get_position(self) -> Fields:
        return {"topic": self.topic}

    def build_view(self) -> View:
        menu = build_control("topic", "Topic", self.topic, "select", self.titles)
        controls = [menu, build_control("seed", "Problem", self.seed, "text")]
        return super().build_view() | {"controls": controls}

    def apply_action(self, action: Action) -> None:
        match action["type"]:
            case "topic":
                self.topic = action["value"]
                self.seed = self._get_stored_seed()
            case "seed":
                self.seed = self.parse_seed(action["value"], self.seed)
            case "next":
                self.seed = self.seed % self.max_seed + 1
            case _:
                super().apply_action(action)
        if self.seed != self._get_stored_seed():
            self.log.update_fields("practice_seeds", {self.topic: self.seed})

    def _get_stored_seed(self) -> int:
        seed = self.log.get_fields("practice_seeds").get(self.topic, 1)
        return seed if seed <= self.max_seed else 1


def build_control(
    action_type: str, label: str, value: object, kind: str, options: dict[str, str] | None = None
) -> View:
    """Return the view of a "select", "text" or "date" control. `options` maps values to labels."""
    control = {"type": action_type, "label": label, "value": str(value), "kind": kind}
    return control | {"options": [[*option] for option in (options or {}).items()]}


def build_lesson_link(topic: str) -> View:
    """Return the view of a link to the lesson that teaches `topic`."""
    notebook = TOPICS[topic].lesson
    return {"text": f"lesson {int(notebook[:2])}", "notebook": notebook}
