"""The review schedule and the progress table, for simulated learners."""

from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pytest
from learner import get_key, press_button, send_action, solve_problem, type_answers

import handout_ml as hml
from handout_ml.practice.progress.schedule import get_today
from handout_ml.practice.progress.store import FILE_NAME
from handout_ml.widgets.forms.progress import ProgressChart

VERSION_1_FILE = Path(__file__).parents[2] / "fixtures/progress_version_1.jsonl"
WEAK_TOPICS = {"confusion", "kmeans"}


def get_topic(form):
    return get_key(form).split("/")[1]


def review_problems(form, problem_count, weak_topics=()):
    keys = []
    for _ in range(problem_count):
        keys.append(get_key(form))
        solve_problem(form, get_topic(form) not in weak_topics)
        press_button(form, "next")
    return keys


def test_a_learner_who_is_weak_in_two_topics_mostly_gets_those_on_unseen_seeds(clock):
    for topic in hml.topics():
        solve_problem(hml.practice_form(topic), topic not in WEAK_TOPICS)
    keys = []
    for _ in range(4):
        clock.advance_days(1)
        keys += review_problems(hml.review_form(), 6, WEAK_TOPICS)
    counts = Counter(key.split("/")[1] for key in keys)
    assert sum(counts[topic] for topic in WEAK_TOPICS) >= 2 / 3 * len(keys)
    assert len(counts) > len(WEAK_TOPICS)
    assert len(set(keys)) == len(keys)


def test_intervals_grow_after_correct_answers_and_a_failure_is_due_at_once(clock):
    intervals = []
    for _ in range(3):
        review_problems(hml.review_form(topics=["knn"]), 1)
        intervals.append((hml.progress().loc["knn", "next_review"] - get_today()).days)
        clock.advance_days(intervals[-1])
    assert 1 <= intervals[0] < intervals[1] < intervals[2]
    review_problems(hml.review_form(topics=["knn"]), 1, ["knn"])
    assert hml.progress().loc["knn", "next_review"] == get_today()


def test_every_topic_is_reviewed_twice_before_the_exam_date(clock):
    topics, exam_date = ["linear", "knn", "entropy"], get_today() + timedelta(days=40)
    for _ in range(3):
        review_problems(hml.review_form(topics=topics), 3)
        clock.advance_days(10)
    assert hml.progress().loc[topics, "next_review"].min() > exam_date
    send_action(hml.review_form(topics=topics), "exam_date", value=str(exam_date))
    counts = Counter()
    while get_today() < exam_date:
        form = hml.review_form(topics=topics)
        while "Do at least" in form.view["plan"]:
            counts[review_problems(form, 1)[0].split("/")[1]] += 1
        clock.advance_days(1)
    assert min(counts[topic] for topic in topics) >= 2
    assert "The exam is today" in hml.review_form().view["plan"]


def test_an_exam_date_makes_untried_topics_due_and_is_stored_at_the_first_action(clock):
    form = hml.review_form(date(2030, 3, 9))
    assert form.view["plan"] == (
        "16 topics are due. The exam is in 8 days. Do at least 4 more topics today."
    )
    press_button(form, "hint")
    assert hml.review_form().view["plan"] == form.view["plan"]
    review_problems(form, 5)  # The topic with a hint stays due.
    assert form.view["plan"].endswith("Today's plan is complete.")
    assert "exam" not in send_action(form, "exam_date", value="")["plan"]


def test_an_unfinished_review_is_resumed_the_next_day_and_a_finished_one_is_not(clock):
    form = hml.review_form()
    press_button(form, "hint")
    clock.advance_days(1)
    assert hml.review_form().view["problems"] == form.view["problems"]
    solve_problem(form)
    assert get_key(hml.review_form()) == get_key(form)
    clock.advance_days(1)
    assert get_key(hml.review_form()) != get_key(form)


def test_the_score_counts_first_answers_and_nothing_after_the_solution(clock):
    form = hml.practice_form("entropy", 1)
    type_answers(form, {"information": "0.994", "gain": "0.805"})
    press_button(form, "check")
    solve_problem(form)
    row = hml.progress().loc["entropy"]
    assert (row["attempts"], row["solved"], row["score"]) == (1, 1, pytest.approx(4 / 5))
    assert "That is E" in row["commonest_mistake"]
    press_button(form, "next")
    press_button(form, "solution")
    solve_problem(form)
    assert hml.progress().loc["entropy", "score"] == pytest.approx(2 / 5)


def test_the_next_step_follows_the_learners_work(clock):
    assert ProgressChart().view["next_step"]["text"] == "Start lesson 1"
    solve_problem(hml.exercise("04-fruit"))
    assert hml.progress().loc["04_knn", "solved"] == 1
    assert ProgressChart().view["next_step"]["text"] == "Review 2 due topics"
    assert {key.split("/")[1] for key in review_problems(hml.review_form(), 2)} == {
        "knn",
        "knn-regression",
    }
    assert ProgressChart().view["next_step"] == {"text": "Continue lesson 4", "notebook": "04_knn"}


def test_a_version_1_file_is_read_and_can_be_imported():
    solve_problem(hml.practice_form("knn", 5))
    chart = ProgressChart()
    assert "not imported" in send_action(chart, "import", text="a,b\n")["message"]
    send_action(chart, "import", text=VERSION_1_FILE.read_text(encoding="utf-8"))
    assert hml.progress().loc[["knn", "entropy", "04_knn"], "attempts"].tolist() == [2, 1, 1]

    VERSION_1_FILE.copy(Path.cwd() / FILE_NAME)
    problem = hml.practice_form().view["problems"][0]
    assert (problem["key"], problem["hints_html"].count("Hint ")) == ("problem/entropy/2", 1)
    assert [part["answer"] for part in problem["parts"][:2]] == ["٠٫٥", "0.8"]
    assert problem["parts"][0]["mark"]["status"] == "incorrect"
    assert "4 out of 4" in hml.mock_exam(["knn"]).view["message"]
    assert hml.review_form().view["controls"][0]["value"] == "2027-06-14"


def test_opening_a_form_compacts_a_file_that_has_grown():
    form = hml.exercise("04-fruit")
    for digit in "123":
        type_answers(form, {"distance": digit * 200_000})
    assert Path(FILE_NAME).stat().st_size > 600_000
    assert hml.exercise("04-fruit").view["problems"][0]["parts"][0]["answer"] == "3" * 200_000
    assert Path(FILE_NAME).stat().st_size < 201_000
