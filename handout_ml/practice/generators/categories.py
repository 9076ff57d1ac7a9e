"""Tables of categories, and the usual mistakes in their gains, for the topics entropy and id3."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from handout_ml.metrics import compute_entropies
from handout_ml.practice import diagnoses
from handout_ml.practice.grading import Tolerance
from handout_ml.practice.rounding import Rounder, measure_tolerance


class Scenario(NamedTuple):
    """No word is a value of two attributes, so a rule can be read from its values alone."""

    introduction: str
    attributes: dict[str, tuple[str, ...]]
    target: str

    def build_table(self, rows: list[tuple[str, ...]], classes: list[str]) -> pd.DataFrame:
        """Return the rows and their classes, numbered from 1."""
        index = pd.Index(range(1, len(rows) + 1), name="RID")
        return pd.DataFrame(rows, index, list(self.attributes)).assign(**{self.target: classes})


SCENARIOS = [
    Scenario(
        "A worker records whether she cycled to work.",
        {"sky": ("sunny", "cloudy", "rainy"), "wind": ("calm", "gusty"), "bag": ("light", "heavy")},
        "cycled",
    ),
    Scenario(
        "A gym records whether people renewed their membership.",
        {"visits": ("rare", "weekly", "daily"), "home": ("near", "far"), "plan": ("basic", "full")},
        "renewed",
    ),
    Scenario(
        "A gardener records whether plants flowered.",
        {"soil": ("clay", "sand", "loam"), "site": ("sun", "shade"), "bed": ("dry", "moist")},
        "flowered",
    ),
    Scenario(
        "An airline records whether its flights were delayed.",
        {"time": ("dawn", "noon", "night"), "route": ("short", "long"), "air": ("clear", "foggy")},
        "delayed",
    ),
    Scenario(
        "A shop records whether its visitors bought anything.",
        {
            "source": ("advert", "search", "email"),
            "visitor": ("new", "known"),
            "device": ("phone", "laptop"),
        },
        "bought",
    ),
]


def count_branch_classes(column: pd.Series, y: pd.Series) -> np.ndarray:
    """Return the counts of yes and of no (columns) for each value of `column` (rows)."""
    values, is_yes = column.to_numpy(), (y == "yes").to_numpy()
    return np.array([np.bincount(~is_yes[values == v], minlength=2) for v in column.unique()])


def compute_gain_mistakes(gain: float, counts: np.ndarray) -> dict[str, float]:
    """Return the value that each common mistake gives instead of `gain`."""
    information = float(compute_entropies(counts.sum(axis=0)))
    return {
        diagnoses.EXPECTED_FOR_GAIN: information - gain,
        diagnoses.UNWEIGHTED: information - compute_entropies(counts).mean(),
        diagnoses.NATURAL_LOG: gain * math.log(2),
        diagnoses.COMMON_LOG: gain * math.log10(2),
        "That is E − I. The gain is I − E, and is never negative.": -gain,
    }


def measure_entropy_tolerance(counts: np.ndarray) -> Tolerance:
    """Return the tolerance of E for the branches in `counts`. For one branch, E is I."""
    branches = np.atleast_2d(counts).tolist()
    return measure_tolerance(*(partial(_calculate_entropy, branches, ln) for ln in (False, True)))


def measure_gain_tolerance(*attribute_counts: np.ndarray) -> Tolerance:
    """Return a tolerance that covers I − E for the branches of each attribute."""

    def calculate_gain(counts: np.ndarray, use_ln: bool, round_step: Rounder) -> float:
        information = _calculate_entropy([counts.sum(axis=0).tolist()], use_ln, round_step)
        return information - _calculate_entropy(counts.tolist(), use_ln, round_step)

    return measure_tolerance(
        *(partial(calculate_gain, c, ln) for c in attribute_counts for ln in (False, True))
    )


def _calculate_entropy(branches: list[list[int]], use_ln: bool, round_step: Rounder) -> float:
    """Calculate E as by hand, with the log₂ key or, if `use_ln`, with ln p / ln 2."""
    expected, row_count = 0.0, sum(map(sum, branches))
    for branch in branches:
        fractions = [round_step(count / sum(branch)) for count in branch if count]
        if use_ln:
            entropy = -sum(p * round_step(math.log(p)) for p in fractions) / round_step(math.log(2))
        else:
            entropy = -sum(round_step(p * round_step(math.log2(p))) for p in fractions)
        expected += round_step(round_step(sum(branch) / row_count) * round_step(entropy))
    return expected
