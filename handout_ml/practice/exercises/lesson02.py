"""The exercises of lesson 2, linear classifiers."""

import math

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import FollowThrough, Function, Number, Numbers, Problem, Word
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.grading.follow_through import compute_signs
from handout_ml.practice.rounding import measure_tolerance


def _build_table(x1: list[int], x2: list[int], y: list[int]) -> pd.DataFrame:
    return pd.DataFrame({"x1": x1, "x2": x2, "y": y}, pd.RangeIndex(1, len(y) + 1, name="row"))


def build_score_and_distance() -> Problem:
    model, x = hml.LinearClassifier(w=[3, -4], b=-5), [-2, 1]
    result = float(model.decision_function([x])[0])
    return Problem(
        "Which side, and how far?",
        "A linear classifier has w = (3, −4) and b = −5. A new row is x = (−2, 1).",
        hints=[
            "Multiply each weight by its own attribute, add the products, then add b.",
            "The distance is the absolute value of the score divided by ‖w‖ = √(w₁² + w₂²).",
        ],
        solution=hml.explain(model, query=x),
        score=Number(
            "The score w·x + b",
            result,
            {
                "You omitted the bias. Add b to w·x.": result + 5,
                "You subtracted the bias. Add b, which is negative here.": result + 10,
                "You omitted the minus sign in 3 × (−2). Keep negative values in brackets.": (
                    result + 12
                ),
            },
        ),
        sign=Word(
            "The class, +1 or −1",
            model.predict([x])[0],
            {"The sign is reversed. Only a score above 0 gives +1.": 1},
            among=[1, -1],
            follow_through=[FollowThrough.from_function(compute_signs, "score")],
        ),
        distance=Number(
            "The row's distance from the line",
            abs(result) / 5,
            {
                "That is the absolute value of the score. Divide it by the length of w.": (
                    abs(result)
                ),
                "You divided by ‖w‖². Take the square root first.": abs(result) / 25,
                "That distance is negative. Use the absolute value of the score.": result / 5,
            },
            follow_through=["|{score}| / 5"],
        ),
    )


def build_one_epoch() -> Problem:
    table = _build_table([2, 1, 1, -1], [1, 4, 1, 2], [1, -1, 1, -1])
    X, y = table[["x1", "x2"]], table["y"]
    model = hml.Perceptron(max_epochs=1).fit(X, y)
    return Problem(
        "One epoch",
        "Run the perceptron once through these rows, in order, from w = (0, 0) and b = 0, with "
        "learning rate 1.",
        table,
        hints=[
            "Row 1 scores 0, which is a mistake.",
            "Score each row with the newest w and b. Change them only if y × score ≤ 0.",
        ],
        solution=hml.explain(model),
        w=Numbers(
            "w after the epoch",
            model.coef_[0],
            {
                "You updated on every row. Do not change w for a row that is "
                "classified correctly.": y @ X,
                "You added x for a row of class −1. Add y × x, which subtracts x.": [2, 7],
                "That is w after row 1. Continue with the other rows.": [2, 1],
            },
            labels=["w1", "w2"],
        ),
        b=Number(
            "b after the epoch",
            int(model.intercept_[0]),
            {
                "You did not update b at each mistake. Add y to b after each mistake, and at no "
                "other time.": 0,
                "You added 1 at every mistake. Add y, which is −1 for a −1 row.": model.n_updates_,
            },
        ),
        updates=Number(
            "The number of updates",
            model.n_updates_,
            {"That is the number of rows. Count only the mistakes.": len(table)},
        ),
    )


def build_maximum_margin() -> Problem:
    table = _build_table([1, 0, 3, 6], [1, 0, 5, 5], [-1, -1, 1, 1])
    model = hml.MaxMarginClassifier().fit(table[["x1", "x2"]], table["y"])
    w, b = model.coef_[0], model.intercept_[0]
    return Problem(
        "The widest margin",
        "Find the maximum-margin line, scaled so that its two support vectors score +1 and −1.",
        table,
        hints=[
            "Draw the rows. The shortest segment between the two convex hulls joins rows 1 and 3.",
            "w is parallel to that segment: w = k × (row 3 − row 1), for some number k.",
            "Write w·x + b = y for both support vectors, and solve for k and b.",
        ],
        solution=hml.explain(model),
        w=Numbers(
            "w",
            w,
            {
                "That is the difference of the support vectors. Multiply it by k.": [2, 4],
                "That w points to the −1 side. Subtract the −1 row from the +1 row.": -w,
                "Your w is half as long as it should be. The two scores, −1 and +1, differ by 2.": (
                    w / 2
                ),
            },
            labels=["w1", "w2"],
        ),
        b=Number(
            "b",
            b,
            {
                "That puts the +1 support vector on the line. It should score 1, not 0.": b - 1,
                "The sign of b is wrong. b = y − w·x.": -b,
            },
            follow_through=["1 - 3 * {w[0]} - 5 * {w[1]}", "-1 - {w[0]} - {w[1]}"],
        ),
        margin=Number(
            "The whole width of the margin",
            model.margin_,
            {
                "That is the distance from the line to one edge. Give the whole width.": (
                    model.margin_ / 2
                ),
                "You divided by ‖w‖². Take the square root first.": 2 / float(w @ w),
            },
            measure_tolerance(lambda round_step: 2 / round_step(math.hypot(*w))),
            follow_through=["2 / sqrt({w[0]}^2 + {w[1]}^2)"],
        ),
    )


def build_update_function() -> Problem:
    def update(w: np.ndarray, b: float, x: np.ndarray, y: int, rate: float) -> tuple:
        if y * (w @ x + b) <= 0:
            return w + rate * y * x, b + rate * y
        return w, b

    w, x = np.array([1.0, -2.0]), np.array([3.0, 1.0])
    return Problem(
        "Write the perceptron's update",
        "Complete update(w, b, x, y, rate) in the cell above. w and x are numpy arrays, and y is "
        "+1 or −1. Return the pair w, b.",
        hints=[
            "The score is w @ x + b.",
            "If the row is classified correctly, return w and b unchanged.",
        ],
        solution="Test the row first, and move the line only after a mistake.",
        function=Function(
            update,
            [
                (w, 1.0, x, -1, 1.0),
                (w, 1.0, x, 1, 1.0),
                (w, -1.0, x, 1, 1.0),
                (w, -1.0, x, -1, 1.0),
                (w, -4.0, x, 1, 0.5),
                (np.array([0.0, 1.0, 2.0]), 0.0, np.array([1.0, -1.0, 2.0]), -1, 2.0),
            ],
            {
                "It updates on every row. Do not change w and b if the row is classified "
                "correctly.": lambda w, b, x, y, rate: (w + rate * y * x, b + rate * y),
                "It does not update for a score of 0. That is a mistake too, so test with <=.": (
                    lambda w, b, x, y, rate: update(w, b, x, y, rate) if w @ x + b else (w, b)
                ),
                "It omits the learning rate. Multiply both changes by it.": (
                    lambda w, b, x, y, rate: update(w, b, x, y, 1)
                ),
                "b never changes. Add rate * y to it after a mistake.": (
                    lambda w, b, x, y, rate: (update(w, b, x, y, rate)[0], b)
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "02-score": build_score_and_distance,
    "02-double": CHOICES["02-double"],
    "02-one-epoch": build_one_epoch,
    "02-still-running": CHOICES["02-still-running"],
    "02-margin-by-hand": build_maximum_margin,
    "02-lower-c": CHOICES["02-lower-c"],
    "02-write-update": build_update_function,
}
