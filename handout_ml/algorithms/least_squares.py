"""Least squares: the line ŷ = w·x + b with the smallest sum of squared errors."""

from typing import NamedTuple

import numpy as np

from handout_ml.algorithms.linear import Line
from handout_ml.arrays import FloatArray
from handout_ml.numerics.normal_equations import solve_normal_equations
from handout_ml.numerics.rounding import center_columns


class Sums(NamedTuple):
    """The sums of a hand calculation. dx and dy are measured from a point on the line."""

    xx: FloatArray  # Σ dxⱼ dxₖ, for each pair of columns
    xy: FloatArray  # Σ dxⱼ dy, for each column


class LeastSquaresFit(NamedTuple):
    """The best line, its sums, and the number of linearly independent columns."""

    line: Line
    sums: Sums
    rank: int


def fit_least_squares(
    points: FloatArray, values: FloatArray, b: float | None = None
) -> LeastSquaresFit:
    """Find the w and b that minimise Σ(w·x + b − y)². If `b` is given, find only w."""
    if b is None:  # the best line passes through the means (x̄, ȳ)
        x_center, dx = center_columns(points)  # x̄ and x − x̄
        y_center, dy = center_columns(values)  # ȳ and y − ȳ
    else:  # the line must pass through (0, b)
        x_center, dx = np.zeros(points.shape[1]), points
        y_center, dy = np.array(b), values - b
    sums = Sums(xx=dx.T @ dx, xy=dx.T @ dy)
    # For one column, w = xy / xx. The solver reads dx and dy only if the sums are too imprecise.
    # `rank` is the number of columns, not counting those that can be calculated from the others.
    w, rank = solve_normal_equations(sums.xx, sums.xy, dx, dy)
    return LeastSquaresFit(Line(w, float(y_center - w @ x_center)), sums, rank)


def fit_intercept_only(points: FloatArray, values: FloatArray, w: FloatArray) -> Line:
    """Find the best b for a given w: b = ȳ − w·x̄. With w = 0 this is the constant model ŷ = ȳ."""
    return Line(w, float(np.mean(values - points @ w)))
