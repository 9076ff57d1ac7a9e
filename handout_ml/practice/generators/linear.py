"""Classify rows with a given line."""

import numpy as np

import handout_ml as hml
from handout_ml.explanations.numbers import format_number
from handout_ml.metrics import accuracy
from handout_ml.practice import FollowThrough, Number, Numbers, Problem, Words, diagnoses
from handout_ml.practice.formulas import build_score_rule
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.grading.follow_through import compute_signs
from handout_ml.practice.sampling import StableRandom, reject_unless

NO_BIAS = "You omitted the bias. Add b to w·x before you take the sign."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario = rng.choice(SCENARIOS)
    X = scenario.sample_points(rng, 5)
    w = np.array(rng.sample([1, 2, 3, 4], 2))
    b = -5 * int(w.sum()) - rng.randint(0, 6)
    products = X.to_numpy() @ w
    y = np.where(products + b + rng.randints(5, -12, 12) > 0, 1, -1)
    model = hml.LinearClassifier(w.tolist(), b)
    scores, predicted = model.decision_function(X), model.predict(X)
    correct_count = int((predicted == y).sum())
    reject_unless(abs(y.sum()) == 1, abs(predicted.sum()) == 1, correct_count in (3, 4))
    crossing = -b / w[1]
    return Problem(
        title,
        f"{scenario.format_introduction()} The class y is +1 for {scenario.positive} and −1 for "
        f"{scenario.negative}. A linear classifier has w = ({w[0]}, {w[1]}) and "
        f"b = {format_number(b)}. A score of exactly 0 gives −1.",
        X.assign(y=y),
        hints=[
            f"A row's score is w₁ × {X.columns[0]} + w₂ × {X.columns[1]} + b.",
            "The prediction is +1 if the score is above 0. Compare each one with the y column.",
            "On the boundary the score is 0. Put x₁ = 0 into w₁x₁ + w₂x₂ + b = 0, and find x₂.",
        ],
        solution=[
            hml.explain(model.fit(X, y)),
            f"On the boundary, with x₁ = 0: {w[1]}x₂ − {-b} = 0, "
            f"so x₂ = {format_number(crossing)}.",
        ],
        scores=Numbers(
            "The scores w·x + b of A to E",
            scores.astype(int),
            {
                NO_BIAS: products,
                "You subtracted the bias. Add b, which is negative here.": products - b,
                "You swapped the weights. w₁ multiplies the first column.": (
                    X.to_numpy() @ w[::-1] + b
                ),
                "Those are the signs, not the scores. Give each value of w·x + b.": predicted,
            },
            labels=X.index,
        ),
        predictions=Words(
            "The predicted classes of A to E, each +1 or −1",
            predicted,
            {
                NO_BIAS: np.sign(products),
                "The signs are reversed. A score above 0 gives +1.": -predicted,
                "Those are the actual classes. A prediction depends only on the score.": y,
                "You gave +1 for a score of 0. Here it gives −1.": np.where(scores >= 0, 1, -1),
            },
            among=[1, -1],
            follow_through=[FollowThrough.from_function(compute_signs, "scores")],
        ),
        accuracy=Number(
            "The accuracy",
            accuracy(y, predicted),
            {
                diagnoses.ERROR_FOR_ACCURACY: 1 - correct_count / 5,
                diagnoses.COUNT_FOR_FRACTION: correct_count,
            },
            follow_through=[build_score_rule(y, "accuracy")],
        ),
        crossing=Number(
            f"The value of {X.columns[1]} on the boundary, where {X.columns[0]} is 0",
            crossing,
            {
                "You did not change the sign of b. w₂x₂ + b = 0 gives w₂x₂ = −b.": -crossing,
                "That is where the line meets the other axis. Divide by w₂, not w₁.": -b / w[0],
                "That is the slope of the boundary, not where it meets the axis.": -w[0] / w[1],
            },
        ),
    )
