"""The review form: the due topics, weakest first, on problems that the learner has not seen."""

from collections.abc import Collection, Sequence
from datetime import date
from math import ceil

from handout_ml.practice.progress import forms
from handout_ml.practice.progress.log import Fields, Log, get_timestamp
from handout_ml.practice.progress.problem_state import View
from handout_ml.practice.progress.schedule import compute_topic_statuses, get_today, read_exam_date

FIRST_SEED = 1001  # above the seeds that a learner usually reaches in the practice form
RECENT_TOPIC_COUNT = 2  # Another due topic is preferred to one that was served this recently.
SESSION_TIMEOUT_MS = 6 * 3600 * 1000


class ReviewForm(forms.TopicForm):
    """Serves problems on `topics`, in the order of `seeds`. No `exam_date` means the stored one."""

    def __init__(
        self,
        log: Log,
        load_problem: forms.ProblemLoader,
        topics: Collection[str],
        exam_date: date | None,
        seeds: Sequence[int] = range(FIRST_SEED, forms.MAX_SEED + 1),
    ) -> None:
        super().__init__(log, load_problem, f"form/review/{'+'.join(topics)}")
        self.topics, self.seeds = topics, seeds
        self.exam_date = exam_date or read_exam_date(log)
        self.is_date_saved = exam_date is None
        self.recent_topics: list[str] = []
        position = log.get_fields(self.key)
        self.topic, self.seed = position.get("topic", ""), position.get("seed", 0)
        if self.seed not in self.seeds or not self._is_in_progress():
            self._select_problem()
        self.plan = self._describe_plan()

    def get_position(self) -> Fields:
        return {"topic": self.topic, "seed": self.seed}

    def build_view(self) -> View:
        control = forms.build_control("exam_date", "Exam date", self.exam_date or "", "date")
        return super().build_view() | {"controls": [control], "plan": self.plan}

    def apply_action(self, action: forms.Action) -> None:
        match action["type"]:
            case "exam_date":
                self._set_exam_date(action["value"])
            case "next":
                self.log.update_fields(action["key"], {"is_closed": True})
                self.recent_topics = [*self.recent_topics, self.topic][-RECENT_TOPIC_COUNT:]
                self._select_problem()
            case _:
                super().apply_action(action)
        if self.exam_date and not self.is_date_saved:
            self.log.update_fields("settings", {"exam_date": str(self.exam_date)})
            self.is_date_saved = True
        if action["type"] != "answer":  # A keystroke changes no schedule.
            self.plan = self._describe_plan()

    def _set_exam_date(self, text: str) -> None:
        try:
            self.exam_date = date.fromisoformat(text) if text else None
        except ValueError:
            self.message = f"{text} is not a date."
        else:
            self.log.update_fields("settings", {"exam_date": text or None})

    def _is_in_progress(self) -> bool:
        """Return whether the current problem is started, and is unfinished or recently finished."""
        state = self.log.get_fields(self.get_problem_keys()[0])
        is_finished = "is_solved" in state or "has_seen_solution" in state
        is_recent = get_timestamp() - state.get("attempted_at", 0) < SESSION_TIMEOUT_MS
        return bool(state) and (is_recent or not is_finished)

    def _select_problem(self) -> None:
        statuses = compute_topic_statuses(self.log, self.topics, self.exam_date)
        self.topic = min(
            statuses,
            key=lambda t: (not statuses[t].is_due, t in self.recent_topics, statuses[t].priority),
        )
        seen_seeds = {key.split("/")[2] for key in self.log.select_fields(f"problem/{self.topic}/")}
        self.seed = next((s for s in self.seeds if str(s) not in seen_seeds), self.seeds[-1])
        if str(self.seed) in seen_seeds:
            self.message = "You have seen every problem that this form has on this topic."

    def _describe_plan(self) -> str:
        statuses = compute_topic_statuses(self.log, self.topics, self.exam_date).values()
        review_dates = [status.next_review for status in statuses if status.next_review]
        due_count = sum(status.is_due for status in statuses)
        if due_count:
            text = "1 topic is due." if due_count == 1 else f"{due_count} topics are due."
        elif review_dates:
            text = f"Nothing is due until {min(review_dates)}. You can stop, or practise more."
        else:
            text = "Nothing is due yet. Solve a problem, and its topic is added to your plan."
        if self.exam_date is None:
            return text
        day_count = (self.exam_date - get_today()).days
        if day_count <= 0:
            return f"{text} The exam {'date has passed' if day_count else 'is today'}."
        text += f" The exam is in {day_count} day{'s' * (day_count > 1)}."
        done_count = sum(status.is_done_today for status in statuses)
        # The second half of the time is for repeating each topic.
        remaining_count = ceil((due_count + done_count) / ceil(day_count / 2)) - done_count
        if remaining_count > 0:
            noun = "topic" if remaining_count == 1 else "topics"
            return f"{text} Do at least {remaining_count} more {noun} today."
        return f"{text} Today's plan is complete." if due_count else text
