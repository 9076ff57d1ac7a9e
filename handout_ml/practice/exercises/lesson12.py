"""The exercises of lesson 12, the capstone."""

import math

import numpy as np
import pandas as pd

from handout_ml.metrics import Outcomes
from handout_ml.practice import FollowThrough, Function, Number, Problem, Word
from handout_ml.practice.choices import CHOICES, BuilderTable


def build_cost_of_errors() -> Problem:
    counts = pd.DataFrame(
        {"TP": [44, 49], "FP": [4, 22], "FN": [6, 1], "TN": [146, 128]},
        pd.Index(["A", "B"], name="model"),
    )
    cost = 10 * counts["FN"] + counts["FP"]
    swapped_cost = counts["FN"] + 10 * counts["FP"]
    error_counts = counts["FN"] + counts["FP"]

    def build_cost_part(model: str) -> Number:
        return Number(
            f"The total cost of {model}'s errors",
            cost[model],
            {
                "The costs are swapped. A missed cancer is a false negative.": swapped_cost[model],
                "That is the number of errors. Weight each by its cost.": error_counts[model],
            },
        )

    return Problem(
        "The cost of errors",
        "Two models are tested on 200 samples, with malignant as the positive class. A missed "
        "cancer costs 10 points, and a benign sample that is predicted malignant costs 1.",
        counts,
        hints=["A missed cancer is malignant, and predicted benign. Which column is that?"],
        solution=[
            "cost = 10 × FN + 1 × FP\nA: 10 × 6 + 4 = 64\nB: 10 × 1 + 22 = 32",
            "B makes more than twice as many errors, and costs half as much.",
        ],
        cost_a=build_cost_part("A"),
        cost_b=build_cost_part("B"),
        better=Word(
            "The model to choose",
            cost.idxmin(),
            {"That one makes fewer errors, but compare their costs.": error_counts.idxmin()},
            among=cost.index,
            follow_through=[FollowThrough.from_ranking({"A": "{cost_a}", "B": "{cost_b}"})],
        ),
    )


def build_standard_error() -> Problem:
    tp, malignant_count, row_count = 80, 100, 400
    p = tp / malignant_count
    return Problem(
        "The uncertainty of a recall",
        f"A test set has {row_count} samples, of which {malignant_count} are malignant. A model "
        f"detects {tp} "
        "of the malignant ones.",
        hints=["The standard error is √(p(1 − p)/n).", "Recall is a fraction of which samples?"],
        solution=[
            "p = 80/100 = 0.8\nstandard error = √(0.8 × 0.2 / 100) = 0.04",
            "So the true recall is probably between 0.72 and 0.88.",
        ],
        standard_error=Number(
            "The standard error of its recall",
            math.sqrt(p * (1 - p) / malignant_count),
            {
                "You took n to be all the samples. Recall is measured on the "
                "malignant ones only.": math.sqrt(p * (1 - p) / row_count),
                "The square root is missing.": p * (1 - p) / malignant_count,
                "That is two standard errors. Give one.": (
                    2 * math.sqrt(p * (1 - p) / malignant_count)
                ),
            },
        ),
    )


def build_rare_disease() -> Problem:
    clinic = Outcomes(tp=95, fp=990, fn=5, tn=8910)
    return Problem(
        "Another clinic",
        "A model predicts malignant for 95% of malignant samples and for 10% of benign ones. It "
        "is moved to a clinic where only 100 of every 10,000 samples are malignant, and those two "
        "rates stay the same.",
        hints=["Of 10,000 samples, 9,900 are benign.", "Precision is TP / (TP + FP)."],
        solution=[
            "TP = 0.95 × 100 = 95\nFP = 0.10 × 9900 = 990\nprecision = 95 / (95 + 990) = 0.088",
            "About 11 of every 12 positive predictions are false, although the model has not "
            "changed. Precision depends on how common the disease is.",
        ],
        false_alarms=Number(
            "The number of false positives in 10,000 samples",
            clinic.fp,
            {"That is 10% of all the samples. Only benign ones can be false positives.": 1000},
        ),
        precision=Number(
            "The precision",
            clinic.precision,
            {
                "That is the recall. Precision is a fraction of the predicted positives.": (
                    clinic.recall
                ),
                "That is the accuracy. Count only the predicted positives.": (
                    (clinic.tp + clinic.tn) / sum(clinic)
                ),
            },
            follow_through=["95 / (95 + {false_alarms})"],
        ),
    )


def build_threshold_function() -> Problem:
    def highest_threshold(scores: np.ndarray, malignant: np.ndarray, recall: float) -> float:
        malignant_scores = scores[malignant]
        return max(t for t in malignant_scores if np.mean(malignant_scores >= t) >= recall)

    scores = np.array([2.5, -1.5, 0.5, -0.5, 1.5, -2.5, 3.5, -3.5])
    cases = [([0, 2, 3, 6], 0.75), ([0, 1, 4], 1.0), ([0, 1, 2, 4, 5], 0.5), ([2, 3, 7], 0.6)]
    return Problem(
        "Write the threshold",
        "Complete highest_threshold(scores, malignant, recall) in the cell above. scores is an "
        "array of numbers, and malignant is an array of True and False. A sample is predicted "
        "malignant if its score is at or above the threshold. The third argument is the minimum "
        "recall. Return the highest threshold that reaches it.",
        hints=[
            "Recall does not depend on the benign samples. Start from scores[malignant].",
            "The answer is one of those scores. Try each, and keep the highest that gives "
            "enough recall.",
        ],
        solution="Recall changes only as the threshold passes a malignant score, so try those.",
        function=Function(
            highest_threshold,
            [(scores, np.isin(np.arange(len(scores)), rows), recall) for rows, recall in cases],
            {
                "That threshold always gives a recall of 1. A higher threshold can be enough.": (
                    lambda scores, malignant, _: scores[malignant].min()
                ),
                "That uses a fraction of all the samples. Count only the malignant ones.": (
                    lambda scores, malignant, recall: highest_threshold(
                        scores, malignant | True, recall
                    )
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "12-second-try": CHOICES["12-second-try"],
    "12-spot-the-leak": CHOICES["12-spot-the-leak"],
    "12-cost-of-errors": build_cost_of_errors,
    "12-how-sure": build_standard_error,
    "12-rare-disease": build_rare_disease,
    "12-write-threshold": build_threshold_function,
}
