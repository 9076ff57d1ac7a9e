"""The questions of each paper of an exam."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

import pandas as pd

from handout_ml.errors import InputError, check_count
from handout_ml.practice.catalogue import find_topics, problem
from handout_ml.practice.grading import Part
from handout_ml.practice.problems import Problem
from handout_ml.practice.sampling import StableRandom

MAX_VARIANTS = 1_000
MAX_QUESTIONS = 50


@dataclass(frozen=True)
class Question:
    number: int
    topic: str
    seed: int

    @cached_property
    def problem(self) -> Problem:
        return problem(self.topic, self.seed)

    @property
    def parts(self) -> dict[str, Part]:
        """Each part, by its letter on the paper."""
        return dict(zip(ascii_lowercase, self.problem.parts.values(), strict=False))


def generate_papers(topics: Sequence[str], variants: int, seed: int) -> Iterator[list[Question]]:
    """Check the arguments immediately, and return an iterator over each paper's questions."""
    topics = find_topics(topics)
    check_count("seed", seed, minimum=0)
    check_count("variants", variants)
    if variants > MAX_VARIANTS or len(topics) > MAX_QUESTIONS:
        raise InputError(
            f"The limits are {MAX_VARIANTS:,} papers and {MAX_QUESTIONS} questions on each, but "
            f"variants is {variants:,} and there are {len(topics)} topics."
        )
    return (sample_questions(topics, f"exam {int(seed)} paper {n}") for n in range(1, variants + 1))


def compute_paper_id(questions: Iterable[Question]) -> str:
    """Hash the paper's tables. The hash identifies the exam, and reveals no seed."""
    items = [item for question in questions for item in question.problem.question]
    tables = [item.to_numpy(str).tolist() for item in items if isinstance(item, pd.DataFrame)]
    return "paper-" + hashlib.sha256(repr(tables).encode()).hexdigest()[:12]


def sample_questions(topics: Sequence[str], paper_name: str) -> list[Question]:
    """Return a question on each topic. The seeds are independent of those of another paper."""
    rng = StableRandom(paper_name)
    return [
        Question(number, topic, rng.randint(100_000_000, 999_999_999))
        for number, topic in enumerate(topics, 1)
    ]
