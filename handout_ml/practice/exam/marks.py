"""Mark one submission with the course's rubrics, and with the lecturer's decisions."""

from typing import NamedTuple

from handout_ml.practice.exam.questions import Question
from handout_ml.practice.exam.submissions import Submission
from handout_ml.practice.grading import Mark


class GradedPart(NamedTuple):
    question: Question
    letter: str
    name: str
    response: str
    mark: Mark
    decision: float | None  # the lecturer's score, which replaces the mark's

    @property
    def score(self) -> float:
        return self.mark.score if self.decision is None else self.decision

    @property
    def needs_decision(self) -> bool:
        return self.decision is None and self.mark.status in ("unparsed", "imprecise")

    @property
    def expected(self) -> str:
        part = self.question.parts[self.letter]
        return part.format_inline(part.answer)


def grade_submission(submission: Submission, questions: list[Question]) -> list[GradedPart]:
    """Return the mark of every part of the paper, in order."""
    graded_parts = []
    for question in questions:
        entries = [submission.entries.get((question.number, letter)) for letter in question.parts]
        responses = [entry.value if entry else "" for entry in entries]
        marks = question.problem.check(*responses).marks
        for letter, name, response in zip(question.parts, marks, responses, strict=True):
            decision = submission.decisions.get((question.number, letter))
            graded_parts.append(GradedPart(question, letter, name, response, marks[name], decision))
    return graded_parts
