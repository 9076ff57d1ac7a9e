"""The scenarios that several topics share."""

from itertools import product
from string import ascii_uppercase
from typing import Any, NamedTuple

import pandas as pd

from handout_ml.practice.sampling import StableRandom, reject_unless


class Scenario(NamedTuple):
    """Objects with two ratings and a class. High ratings make the class `positive` more likely."""

    rater: str
    noun: str
    features: tuple[str, str]
    target: str
    positive: str
    negative: str

    def format_introduction(self, scale: str = "from 1 to 10") -> str:
        """Return the first sentence of a question."""
        return f"{self.rater} rates each {self.noun} {scale} for {' and '.join(self.features)}."

    def sample_points(
        self, rng: StableRandom, row_count: int, low: int = 1, high: int = 10
    ) -> pd.DataFrame:
        """Return `row_count` distinct rows of two ratings."""
        points = rng.sample(product(range(low, high + 1), repeat=2), row_count)
        columns = dict(zip(self.features, zip(*points, strict=True), strict=True))
        return build_table(columns, self.noun)

    def sample_classes(self, rng: StableRandom, scores: pd.Series, noise: int) -> pd.Series:
        """Return `positive` where a score plus noise is above 0. Each class has 2 rows or more."""
        is_positive = scores + rng.randints(len(scores), -noise, noise) > 0
        reject_unless(2 <= is_positive.sum() <= len(is_positive) - 2)
        return is_positive.map({True: self.positive, False: self.negative}).rename(self.target)


SCENARIOS = [
    Scenario("A bank", "applicant", ("income", "stability"), "loan", "repaid", "unpaid"),
    Scenario("A tutor", "student", ("homework", "attendance"), "result", "pass", "fail"),
    Scenario("A farmer", "melon", ("scent", "softness"), "state", "ripe", "unripe"),
    Scenario("A critic", "film", ("plot", "acting"), "outcome", "hit", "flop"),
    Scenario("An agent", "flat", ("space", "location"), "status", "sold", "unsold"),
    Scenario("A mechanic", "engine", ("noise", "vibration"), "state", "faulty", "sound"),
    Scenario("A sports club", "player", ("speed", "skill"), "decision", "signed", "dropped"),
]


def build_table(columns: Any, noun: str) -> pd.DataFrame:
    """Return a table whose rows are named A, B, C and so on, under the heading `noun`."""
    table = pd.DataFrame(columns)
    return table.set_axis(pd.Index(list(ascii_uppercase[: len(table)]), name=noun))
