"""Each topic's recent score and next review date, from the attempts in a log."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from fsrs import Card, Rating, Scheduler

from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.progress.log import Log, get_timestamp

SCORED_ATTEMPT_COUNT = 5  # A topic's score is the mean of its latest attempts.
SCHEDULED_ATTEMPT_COUNT = 50  # Older attempts are not replayed through FSRS.
PASS_SCORE = 0.7
# With a step of zero, a failed topic stays due until one of its problems is fully right.
SCHEDULER = Scheduler(
    learning_steps=[timedelta()], relearning_steps=[timedelta()], enable_fuzzing=False
)


class Attempt(NamedTuple):
    time: int
    score: float  # the fraction of the parts that earned their mark at the first check
    has_hints: bool
    is_solved: bool
    mistakes: list[str]


@dataclass(frozen=True)
class TopicStatus:
    attempts: list[Attempt]  # oldest first
    score: float | None  # None without attempts
    next_review: date | None  # None for a topic that the learner has not reached

    @property
    def is_due(self) -> bool:
        return self.next_review is not None and self.next_review <= get_today()

    @property
    def is_done_today(self) -> bool:
        is_today = any(date.fromtimestamp(a.time / 1000) == get_today() for a in self.attempts[-1:])
        return is_today and not self.is_due

    @property
    def priority(self) -> float:
        """The sort key for weakest first. A new topic follows the failed ones."""
        return PASS_SCORE if self.score is None else self.score


def get_today() -> date:
    """Return the local date."""
    return date.fromtimestamp(get_timestamp() / 1000)


def read_exam_date(log: Log) -> date | None:
    """Return the stored exam date, if there is one."""
    try:
        return date.fromisoformat(log.get_fields("settings")["exam_date"])
    except KeyError, TypeError, ValueError:
        return None


def read_attempts(log: Log, prefix: str) -> defaultdict[str, list[Attempt]]:
    """Return the attempts under `prefix`, oldest first, by the second segment of their key."""
    attempts = defaultdict(list)
    for key, state in log.select_fields(prefix).items():
        if "attempted_at" in state and state.get("part_count"):
            attempt = Attempt(
                state["attempted_at"],
                sum(state.get("first_scores", {}).values()) / state["part_count"],
                "hint_count" in state,
                "is_solved" in state,
                state.get("mistakes", []),
            )
            attempts[key.split("/")[1]].append(attempt)
    for group in attempts.values():
        group.sort()
    return attempts


def compute_topic_statuses(
    log: Log, topics: Iterable[str], exam_date: date | None
) -> dict[str, TopicStatus]:
    """Return the status of each of `topics`. An `exam_date` in the past is ignored."""
    today = get_today()
    exam_date = exam_date if exam_date and exam_date >= today else None
    started_lessons = {exercise_id[:2] for exercise_id in read_attempts(log, "exercise/")}
    attempts_by_topic, statuses = read_attempts(log, "problem/"), {}
    for topic in topics:
        if attempts := attempts_by_topic[topic]:
            score = fmean(attempt.score for attempt in attempts[-SCORED_ATTEMPT_COUNT:])
            statuses[topic] = TopicStatus(attempts, score, compute_next_review(attempts, exam_date))
        else:
            is_reached = exam_date or TOPICS[topic].lesson[:2] in started_lessons
            statuses[topic] = TopicStatus([], None, today if is_reached else None)
    return statuses


def compute_next_review(attempts: list[Attempt], exam_date: date | None) -> date:
    """Return FSRS's due date, but at most halfway from the last attempt to `exam_date`."""
    card = Card(card_id=0)
    for attempt in attempts[-SCHEDULED_ATTEMPT_COUNT:]:
        reviewed_at = datetime.fromtimestamp(attempt.time / 1000, UTC)
        card, _ = SCHEDULER.review_card(card, rate_attempt(attempt), reviewed_at)
    due_date, last_date = card.due.astimezone().date(), reviewed_at.astimezone().date()
    if exam_date and (day_count := (exam_date - last_date).days) >= 2:
        return min(due_date, last_date + timedelta(days=day_count // 2))
    return due_date


def rate_attempt(attempt: Attempt) -> Rating:
    """Map an attempt to an FSRS rating."""
    if attempt.score < PASS_SCORE:
        return Rating.Again
    return Rating.Good if attempt.score == 1 and not attempt.has_hints else Rating.Hard
