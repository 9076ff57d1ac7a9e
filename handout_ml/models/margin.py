"""The maximum-margin classifier as an estimator."""

from typing import Any, Self

import numpy as np

from handout_ml.algorithms.margin import compute_slacks, fit_max_margin
from handout_ml.errors import InputError, check_positive
from handout_ml.models.linear import LinearModel
from handout_ml.validation import to_float_array

MAX_SIZE = 2_000  # of the row count or the column count, whichever is smaller


class MaxMarginClassifier(LinearModel):
    """The line with the widest margin between two classes: a linear support vector machine.

    `C` is the penalty for each unit of slack, by which a row crosses its edge of the margin. The
    default is high enough to give the hard margin on a small, linearly separable table. A lower
    `C` (scikit-learn's default is 1) gives a wider margin, with rows inside it.

    After `fit`: `coef_` and `intercept_`; `margin_`, the whole width 2 / ‖w‖; `alphas_`, each row's
    multiplier in w = Σ α y x; `support_`, the indices of the rows with α > 0, in order;
    `slacks_`; and `objective_`. The class that sorts last is y = +1.

    If a range of biases is optimal, b is its midpoint. If the multipliers are not unique, every
    row that can have α > 0 has it. A table may have over 2,000 rows or 2,000 columns, but not both.

    >>> model = MaxMarginClassifier().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_.round(9).tolist(), model.intercept_.round(9).tolist(), model.support_.tolist()
    ([[0.5, 0.5]], [-2.0], [0, 2])
    """

    source_functions = (fit_max_margin, compute_slacks)

    def __init__(self, C: float = 1000) -> None:
        self.C = C

    def fit(self, X: Any, y: Any) -> Self:
        """Find the line that minimises ½ ‖w‖² + C Σ ξ."""
        check_positive("C", self.C)
        points, signs = to_float_array(self.store_features(X)), self.store_signs(y)
        if min(points.shape) > MAX_SIZE:
            raise InputError(
                f"The table has {len(points):,} rows and {points.shape[1]:,} columns, and only one "
                f"of those may be over {MAX_SIZE:,}. Leave out some columns."
            )
        self.line_, self.alphas_, self.slacks_, self.margin_ = fit_max_margin(points, signs, self.C)
        self.support_ = np.flatnonzero(self.alphas_)
        self.objective_ = float(self.line_.w @ self.line_.w / 2 + self.C * self.slacks_.sum())
        return self
