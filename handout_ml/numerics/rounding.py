"""Distinguish a sum that cancels, such as 0.1 + 0.2 − 0.3, from a small sum."""

import math

import numpy as np

from handout_ml.arrays import FloatArray

RELATIVE_ROUNDING_ERROR = 1e-13  # a sum this much smaller than its terms is 0


def compute_affine_scores(points: FloatArray, w: FloatArray, b: float) -> FloatArray:
    """Return w·x + b for each row of `points`. Terms that cancel give exactly 0."""
    scores, values = points @ w, points.ravel("K")
    scores += b
    upper_bound = math.sqrt(np.vdot(values, values)) * math.hypot(*w) + abs(b)  # of any row's terms
    rows = np.flatnonzero(np.abs(scores) <= RELATIVE_ROUNDING_ERROR * upper_bound)
    if len(rows):
        magnitudes = np.abs(points[rows]) @ np.abs(w) + abs(b)
        scores[rows[np.abs(scores[rows]) <= RELATIVE_ROUNDING_ERROR * magnitudes]] = 0
    return scores


def estimate_update_errors(
    points: FloatArray, w: FloatArray, b: float, learning_rate: float
) -> tuple[FloatArray, float]:
    """Bound the rounding errors in w and b after multiples of `points` are added to them."""
    w_errors = RELATIVE_ROUNDING_ERROR * (np.abs(w) + learning_rate * np.abs(points).max(axis=0))
    return w_errors, RELATIVE_ROUNDING_ERROR * (abs(b) + learning_rate)


def center_columns(values: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each column's mean, and the deviations from it: exactly 0 in a constant column."""
    deviations = values - values[0]
    shift = np.ones(len(values)) @ deviations / len(values)
    deviations -= shift
    return values[0] + shift, deviations
