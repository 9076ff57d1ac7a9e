"""Put columns on a common scale, so that no column dominates a distance."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray
from handout_ml.errors import check_option
from handout_ml.validation import to_float_array, to_table

SCALES = {None: "none", "minmax": "min-max", "zscore": "z-score"}  # option: display name


class Scaling(NamedTuple):
    """Xs = (X − origin) / spread, with one origin and one spread for each column."""

    origin: FloatArray
    spread: FloatArray

    def scale_points(self, points: FloatArray) -> FloatArray:
        """Scale `points`. Values outside the fitted range are not clipped."""
        return (points - self.origin) / self.spread


def learn_scaling(points: FloatArray, scale: str | None) -> Scaling:
    """Use Min and Max − Min for "minmax"; the mean and the standard deviation (÷ N) for "zscore".

    A constant column has no spread to divide by, so it is only shifted.
    """
    check_option("scale", scale, SCALES)
    if scale is None:
        return Scaling(np.zeros(points.shape[1]), np.ones(points.shape[1]))
    minimum, maximum = points.min(axis=0), points.max(axis=0)
    is_constant = minimum == maximum
    ranges = np.where(is_constant, 1.0, maximum - minimum)
    if scale == "minmax":
        return Scaling(minimum, ranges)
    deviations = ((points - minimum) / ranges).std(axis=0) * ranges  # no square can underflow
    return Scaling(points.mean(axis=0), np.where(is_constant, 1.0, deviations))


def minmax(X: Any) -> pd.DataFrame:
    """Return the table with each column scaled to run from 0 to 1.

    >>> minmax({"age": [20, 30, 60]})["age"].tolist()
    [0.0, 0.25, 1.0]
    """
    return _scale_table(X, "minmax")


def zscore(X: Any) -> pd.DataFrame:
    """Return the table with each column scaled to mean 0 and standard deviation 1."""
    return _scale_table(X, "zscore")


def _scale_table(X: Any, scale: str) -> pd.DataFrame:
    table = to_table(X)
    points = to_float_array(table)
    return pd.DataFrame(
        learn_scaling(points, scale).scale_points(points), table.index, table.columns
    )
