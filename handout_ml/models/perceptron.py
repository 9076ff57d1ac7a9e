"""The perceptron as an estimator."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

import numpy as np

from handout_ml.algorithms.linear import Line, compute_scores
from handout_ml.algorithms.perceptron import (
    PerceptronUpdate,
    compute_delta_error,
    compute_sign_error,
    iterate_perceptron,
)
from handout_ml.arrays import FloatArray
from handout_ml.errors import InputError, check_count, check_option, check_positive
from handout_ml.models.linear import SIGN_LABELS, LinearModel, validate_line
from handout_ml.numerics.rounding import estimate_update_errors
from handout_ml.validation import MAX_MAGNITUDE, to_float_array

ERROR_FUNCTIONS = {"sign": compute_sign_error, "delta": compute_delta_error}


class Perceptron(LinearModel):
    """Learns a line between two classes from its own mistakes.

    It takes the rows in order, starting from `w` and `b` (by default all zeros). The class that
    sorts last is the positive one, and η is `learning_rate`.

    - `update_rule="sign"`: classes are y = −1 and +1. If y (w·x + b) ≤ 0, it adds η y x to w and
      η y to b. So a row on the line is a mistake for either class; `predict` gives it −1.
    - `update_rule="delta"`: targets are t = 0 and 1, and the output o is 1 if w·x + b ≥ 0, else 0.
      It adds η (t − o) x to w and η (t − o) to b. `predict` gives a row on the line 1.

    It stops after an epoch (a pass through the rows) with no mistake, after `max_epochs`, or after
    `max_updates`.

    After `fit`: `coef_` and `intercept_`; `converged_`, whether the line leaves no mistake;
    `n_iter_`, the epochs started; `n_updates_`; and `stop_reason_`, which is `"no_mistakes"`,
    `"max_epochs"` or `"max_updates"`. `steps()` replays the updates.

    >>> model = Perceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_.tolist(), model.intercept_.tolist(), model.n_updates_
    ([[1.0, 1.0]], [-3.0], 7)
    """

    source_functions = (iterate_perceptron, compute_sign_error, compute_delta_error)

    def __init__(
        self,
        learning_rate: float = 1,
        max_epochs: int = 100,
        w: Any = None,
        b: float = 0,
        update_rule: str = "sign",
        max_updates: int | None = None,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.w = w
        self.b = b
        self.update_rule = update_rule
        self.max_updates = max_updates

    @property
    def zero_sign(self) -> float:
        """The sign that is predicted for a row on the line."""
        return 1.0 if self.update_rule == "delta" else -1.0

    def fit(self, X: Any, y: Any) -> Self:
        """Run the updates, and keep the last line."""
        points = to_float_array(self.store_features(X))
        self._check_parameters(points)
        numeric_pairs = [SIGN_LABELS, (0, 1)][:: -1 if self.update_rule == "delta" else 1]
        signs = self.store_signs(y, known_pairs=(*numeric_pairs, ("-", "+"), ("−", "+")))
        w = np.zeros(points.shape[1]) if self.w is None else self.w
        self.start_ = line = validate_line(w, self.b, self.X_.columns)
        update_count, last_epoch = 0, 0
        for update in self._iterate_updates(points):
            update_count, last_epoch, line = update_count + 1, update.epoch, update.line
        if update_count == self.max_updates:
            self.stop_reason_, self.n_iter_ = "max_updates", last_epoch
        elif last_epoch == self.max_epochs:
            self.stop_reason_, self.n_iter_ = "max_epochs", last_epoch
        else:
            self.stop_reason_, self.n_iter_ = "no_mistakes", last_epoch + 1
        self.n_updates_ = update_count
        self.line_ = _remove_errors(line, *self._estimate_errors(points)) if update_count else line
        scores = compute_scores(points, self.line_)
        compute_error = ERROR_FUNCTIONS[self.update_rule]
        self.converged_ = not any(map(compute_error, signs.tolist(), scores.tolist(), strict=True))
        return self

    def steps(self) -> Iterator[PerceptronUpdate]:
        """Replay the updates that `fit` made. Each has `epoch`, `row` and the new `line`."""
        self.check_fitted()
        points = to_float_array(self.X_)
        errors = self._estimate_errors(points)
        return (
            PerceptronUpdate(epoch, row, _remove_errors(line, *errors))
            for epoch, row, line in self._iterate_updates(points)
        )

    def _check_parameters(self, points: FloatArray) -> None:
        check_positive("learning_rate", self.learning_rate)
        check_count("max_epochs", self.max_epochs)
        check_option("update_rule", self.update_rule, ERROR_FUNCTIONS)
        if self.max_updates is not None:
            check_count("max_updates", self.max_updates)
        if float(self.learning_rate) * max(1, float(np.abs(points).max())) > MAX_MAGNITUDE:
            raise InputError(f"learning_rate={self.learning_rate} is too large. Try 1.")

    def _iterate_updates(self, points: FloatArray) -> Iterator[PerceptronUpdate]:
        updates = iterate_perceptron(
            points,
            self.signs_,
            self.start_,
            float(self.learning_rate),
            self.max_epochs,
            ERROR_FUNCTIONS[self.update_rule],
        )
        return islice(updates, self.max_updates)

    def _estimate_errors(self, points: FloatArray) -> tuple[FloatArray, float]:
        return estimate_update_errors(points, *self.start_, float(self.learning_rate))


def _remove_errors(line: Line, w_errors: FloatArray, b_error: float) -> Line:
    """Set to 0 each parameter of `line` that is no larger than its rounding error."""
    w = np.where(np.abs(line.w) > w_errors, line.w, 0.0)
    return Line(w, line.b if abs(line.b) > b_error else 0.0)
