"""`practice_form`, `review_form` and `mock_exam`: generated problems, singly or as a paper."""

from collections.abc import Sequence
from datetime import date

from handout_ml.errors import InputError, check_count
from handout_ml.explanations.page import Working
from handout_ml.practice.catalogue import find_topic, find_topics
from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.progress.content import load_problem, sample_paper
from handout_ml.practice.progress.forms import MAX_SEED, PracticeForm
from handout_ml.practice.progress.log import Log
from handout_ml.practice.progress.mock_exam import MockExamForm
from handout_ml.practice.progress.review import ReviewForm
from handout_ml.practice.progress.store import open_store
from handout_ml.widgets.forms.problem_form import FormWidget, load_content


def practice_form(topic: str | None = None, seed: int | None = None) -> FormWidget:
    """A form for choosing a topic, answering, being marked, and taking the next problem.

    It opens on `problem(topic, seed)`. Without `seed`, it resumes where the learner stopped.
    """
    _check_seed(seed)
    arguments = load_content, TOPICS, None if topic is None else find_topic(topic), seed
    (first_key,) = PracticeForm(Log(), *arguments).get_problem_keys()
    preview = load_problem(first_key).format_question(show_names=False)
    return FormWidget(PracticeForm(open_store(), *arguments), preview)


def review_form(
    exam_date: date | str | None = None, topics: Sequence[str] = ("all",)
) -> FormWidget:
    """A form that serves the due `topics`, weakest first, on problems the learner has not seen.

    With `exam_date`, a date or text such as "2027-06-14", every topic is due before that day.
    """
    form = ReviewForm(open_store(), load_content, _select_topics(topics), _parse_date(exam_date))
    preview = Working()
    preview.add_heading("Review")
    preview.add_paragraph("This form gives you a new problem on your weakest topic that is due.")
    return FormWidget(form, preview)


def mock_exam(
    topics: Sequence[str] = ("all",), questions: int | None = None, seed: int | None = None
) -> FormWidget:
    """A paper with no hints, marked when it is handed in, with a score for each topic.

    `seed` is the paper's number. It picks `questions` (by default 5) of the `topics`, none twice,
    or all of them if there are fewer. Without `seed`, the form resumes where the learner stopped.
    """
    _check_seed(seed)
    if questions is not None:
        check_count("questions", questions)
    arguments = load_content, sample_paper, _select_topics(topics), questions, seed
    first_paper = MockExamForm(Log(), *arguments)
    contents = map(load_content, first_paper.get_problem_keys())
    preview = Working()
    preview.add_heading(f"Mock exam, paper {first_paper.seed}")
    rows = [(number, c.title, len(c.parts)) for number, c in enumerate(contents, start=1)]
    preview.add_grid(["question", "topic", "marks"], rows)
    return FormWidget(MockExamForm(open_store(), *arguments), preview)


def _select_topics(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(find_topics(names)))


def _check_seed(seed: int | None) -> None:
    if seed is not None:
        check_count("seed", seed, minimum=0)
        if seed > MAX_SEED:
            raise InputError(f"In a form, seed can be at most {MAX_SEED:,}, but it is {seed:,}.")


def _parse_date(value: date | str | None) -> date | None:
    try:
        # The slice drops the time of a datetime.
        return None if value is None else date.fromisoformat(str(value)[:10])
    except ValueError:
        raise InputError(
            f'exam_date={value!r} is not a date. Write it as year-month-day: "2027-06-14".'
        ) from None
