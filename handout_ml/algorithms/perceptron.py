"""The perceptron: take the rows in order, and update the line after each mistake."""

from collections.abc import Callable, Iterator
from math import sumprod
from typing import NamedTuple

import numpy as np

from handout_ml.algorithms.linear import Line
from handout_ml.arrays import FloatArray
from handout_ml.numerics.rounding import estimate_update_errors

type ErrorFunction = Callable[[float, float], float]


class PerceptronUpdate(NamedTuple):
    """One mistake, and the line after its update."""

    epoch: int  # 1 for the first
    row: int
    line: Line


def compute_sign_error(y: float, score: float) -> float:
    """The sign rule, for y = −1 or +1: the error is y on a mistake, and otherwise 0."""
    return y if y * score <= 0 else 0


def compute_delta_error(y: float, score: float) -> float:
    """The delta rule, with classes 0 and 1: the error is the target minus the output."""
    target = 1 if y == 1 else 0  # converts y from −1 or +1 to 0 or 1
    output = 1 if score >= 0 else 0
    return target - output


def iterate_perceptron(
    points: FloatArray,
    signs: FloatArray,
    start: Line,
    learning_rate: float,
    max_epochs: int,
    compute_error: ErrorFunction,
) -> Iterator[PerceptronUpdate]:
    """Yield each update, until an epoch has no mistake or `max_epochs` have run."""
    w, b = start.w.tolist(), start.b
    xs, ys = points.tolist(), signs.tolist()
    tolerances = compute_score_tolerances(points, start, learning_rate).tolist()  # one for each row
    for epoch in range(1, max_epochs + 1):
        has_mistake = False
        for row_index, (x, y, tolerance) in enumerate(zip(xs, ys, tolerances, strict=True)):
            score = sumprod(w, x) + b  # w·x + b
            if abs(score) <= tolerance:  # rounding error: Python gives 6e-17 for 0.1 + 0.2 - 0.3
                score = 0
            error = compute_error(y, score)
            if error != 0:
                step = learning_rate * error  # η y for the sign rule
                w = [w_j + step * x_j for w_j, x_j in zip(w, x, strict=True)]  # w ← w + step × x
                b = b + step
                has_mistake = True
                yield PerceptronUpdate(epoch, row_index, Line(np.array(w), b))
        if not has_mistake:
            return


def compute_score_tolerances(points: FloatArray, start: Line, learning_rate: float) -> FloatArray:
    """Return, for each row, the largest score that can be rounding error alone."""
    w_errors, b_error = estimate_update_errors(points, start.w, start.b, learning_rate)
    return np.abs(points) @ w_errors + b_error
