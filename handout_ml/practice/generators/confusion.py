"""Apply an if-then rule, and score it."""

from functools import partial

import numpy as np

import handout_ml as hml
from handout_ml.metrics import Outcomes, confusion_matrix
from handout_ml.practice import Number, Numbers, Problem, diagnoses
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.rounding import Rounder, measure_tolerance
from handout_ml.practice.sampling import StableRandom, reject_unless

COUNT_LABELS = ["TP", "FP", "FN", "TN"]
TP, FP, FN, TN = (f"{{counts[{index}]}}" for index in range(4))  # operands for formulas


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, (operator, other_operator) = rng.choice(SCENARIOS), rng.sample(["and", "or"], 2)
    X = scenario.sample_points(rng, rng.choice([10, 12]))
    classes = scenario.sample_classes(rng, X.sum(axis=1) - 11, noise=5)
    thresholds = rng.randints(2, 3, 5) if operator == "and" else rng.randints(2, 6, 8)
    rule = f"{X.columns[0]} > {thresholds[0]} {operator} {X.columns[1]} > {thresholds[1]}"
    y = np.where(classes == scenario.positive, 1, -1)

    def count_outcomes(rule: str) -> Outcomes:
        return confusion_matrix(y, hml.RuleClassifier(rule).fit(X, y).predict(X)).outcomes(1)

    tp, fp, fn, tn = counts = count_outcomes(rule)
    reject_unless(min(counts) > 0, fp != fn, tp != tn, tp + tn > fp + fn)
    accuracy, precision, recall = (tp + tn) / len(y), counts.precision, counts.recall
    return Problem(
        title,
        f"{scenario.format_introduction()} The class y is +1 for {scenario.positive}, which is the "
        f"positive class, and −1 for {scenario.negative}. A model predicts +1 if {rule}, and "
        "otherwise −1.",
        X.assign(y=y),
        hints=[
            "Write the rule's prediction beside each row. A value equal to a threshold fails >.",
            "Positive or negative is what was predicted. True or false is whether it was right.",
            "Precision = TP / (TP + FP), recall = TP / (TP + FN), and F1 = 2PR / (P + R).",
        ],
        solution=hml.explain(hml.RuleClassifier(rule).fit(X, y)),
        counts=Numbers(
            "TP, FP, FN and TN",
            counts,
            {
                "You swapped FP and FN. A false positive is predicted +1 and is actually −1.": (
                    (tp, fn, fp, tn)
                ),
                "You took −1 as the positive class. Here it is +1.": (tn, fn, fp, tp),
                "You read > as ≥. A value equal to the threshold fails the test.": (
                    count_outcomes(rule.replace(">", ">="))
                ),
                "You confused “and” with “or”. “And” needs both tests to be true; “or”, one.": (
                    count_outcomes(rule.replace(f" {operator} ", f" {other_operator} "))
                ),
            },
            labels=COUNT_LABELS,
        ),
        accuracy=Number(
            "The accuracy",
            accuracy,
            {
                diagnoses.ERROR_FOR_ACCURACY: 1 - accuracy,
                diagnoses.COUNT_FOR_FRACTION: tp + tn,
                "You counted only the true positives. True negatives are right too.": tp / len(y),
            },
            follow_through=[
                f"({TP} + {TN}) / {len(y)}",
                f"({TP} + {TN}) / ({TP} + {FP} + {FN} + {TN})",
            ],
        ),
        precision=Number(
            "The precision",
            precision,
            {
                "That is the recall, not the precision. Divide by TP + FP.": recall,
                "That is the precision of the negative class. Start from TP.": tn / (tn + fn),
            },
            follow_through=[f"{TP} / ({TP} + {FP})"],
        ),
        recall=Number(
            "The recall",
            recall,
            {
                "That is the precision, not the recall. Divide by TP + FN.": precision,
                "That is the recall of the negative class. Start from TP.": tn / (tn + fp),
            },
            follow_through=[f"{TP} / ({TP} + {FN})"],
        ),
        f1=build_f1_part(counts, f"2 * {TP} / (2 * {TP} + {FP} + {FN})"),
    )


def build_f1_part(counts: Outcomes, *other_formulas: str) -> Number:
    """Return the part that asks for F1, after the parts named precision and recall."""

    def calculate_f1(round_step: Rounder, factor: int) -> float:
        """Calculate F1 from the rounded value of `factor` × P × R."""
        precision, recall = round_step(counts.precision), round_step(counts.recall)
        return round_step(factor * precision * recall) * (2 / factor) / (precision + recall)

    return Number(
        "F1",
        counts.f1,
        {
            "That is the ordinary mean of P and R. F1 is their harmonic mean, 2PR / (P + R).": (
                (counts.precision + counts.recall) / 2
            ),
            "You omitted the factor of 2 in F1. F1 = 2PR / (P + R).": counts.f1 / 2,
        },
        measure_tolerance(partial(calculate_f1, factor=2), partial(calculate_f1, factor=1)),
        follow_through=["2 * {precision} * {recall} / ({precision} + {recall})", *other_formulas],
    )
