"""Evaluate a column of numeric predictions in four ways."""

import math

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.metrics import errors
from handout_ml.practice import Number, Problem
from handout_ml.practice.generators.scenarios import build_table
from handout_ml.practice.rounding import measure_tolerance
from handout_ml.practice.sampling import StableRandom, reject_unless

# The predicted quantity, the noun for a row, and the smallest and largest value.
SCENARIOS = [
    ("the highest temperature, in °C", "day", 10, 28),
    ("the delivery time, in minutes", "order", 20, 45),
    ("the exam mark", "student", 50, 78),
    ("the number of loaves of bread sold", "day", 30, 55),
    ("the fuel used, in litres", "trip", 12, 36),
]
MEAN_OF_PREDICTIONS = "You took θ̄ from the predictions. It is the mean of the actual values."
INVERTED_FRACTION = "You inverted the fraction. The model's errors are in the numerator."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    (quantity, noun, low, high), n = rng.choice(SCENARIOS), rng.choice([4, 5, 5, 6])
    actual = np.array(rng.sample(range(low, high + 1), n))
    residuals = np.array(rng.randints(n, -5, 5))
    reject_unless(actual.sum() % n == 0, np.ptp(actual) >= 10, abs(residuals.sum()) >= 3)
    reject_unless(residuals.min() < -1, residuals.max() > 1, len(set(np.abs(residuals))) > 2)

    table = build_table({"actual": actual, "predicted": actual + residuals}, noun)
    return Problem(
        title,
        f"A model predicts {quantity}, for {n} {noun}s. Evaluate its predictions.",
        table,
        hints=[
            "Make a column of the errors θ̂ − θ, one of their absolute values, and one of their "
            "squares.",
            "Do the same for θ̄ − θ, where θ̄ is the mean of the actual values.",
            "RMSE = √(Σ(θ̂−θ)² / N); RAE = Σ|θ̂−θ| / Σ|θ̄−θ|; RRSE = √(Σ(θ̂−θ)² / Σ(θ̄−θ)²).",
        ],
        solution=hml.explain(errors(table["actual"], table["predicted"])),
        **build_error_parts(table["actual"], table["predicted"]),
    )


def build_error_parts(actual: pd.Series, predicted: pd.Series) -> dict[str, Number]:
    """Return the parts that ask for MAE, RMSE, RAE and RRSE."""
    scores, residuals, n = errors(actual, predicted), predicted - actual, len(actual)
    absolute, squared = float(residuals.abs().sum()), float(residuals @ residuals)
    deviations, wrong_deviations = actual.mean() - actual, predicted.mean() - actual
    base_absolute, base_squared = float(deviations.abs().sum()), float(deviations @ deviations)
    return {
        "mae": Number(
            "The mean absolute error, MAE",
            scores.mae,
            {
                "You kept the signs of the errors. Add their absolute values.": residuals.mean(),
                f"That is the total error. Divide it by N = {n}.": absolute,
            },
        ),
        "rmse": Number(
            "The root mean squared error, RMSE",
            scores.rmse,
            {
                "That is the mean squared error. Take its square root.": squared / n,
                f"You did not divide by N. Divide by {n}, then take the root.": math.sqrt(squared),
                "You took the root before dividing. Divide by N first.": math.sqrt(squared) / n,
                "You divided by N − 1, as for a sample's variance. RMSE divides by N.": (
                    math.sqrt(squared / (n - 1))
                ),
            },
            measure_tolerance(lambda round_step: math.sqrt(round_step(squared / n))),
        ),
        "rae": Number(
            "The relative absolute error, RAE",
            scores.rae,
            {
                MEAN_OF_PREDICTIONS: absolute / wrong_deviations.abs().sum(),
                INVERTED_FRACTION: 1 / scores.rae,
                "You divided by Σθ. Divide by Σ|θ̄ − θ|, the errors of predicting the mean.": (
                    absolute / actual.sum()
                ),
                "You divided only the numerator by N. Use two sums.": scores.rae / n,
            },
            measure_tolerance(
                lambda round_step: round_step(absolute / n) / round_step(base_absolute / n)
            ),
            follow_through=[f"{{mae}} * {n} / {base_absolute}"],
        ),
        "rrse": Number(
            "The root relative squared error, RRSE",
            scores.rrse,
            {
                "That is the relative squared error. Take its square root.": scores.rrse**2,
                MEAN_OF_PREDICTIONS: math.sqrt(squared / (wrong_deviations @ wrong_deviations)),
                INVERTED_FRACTION: 1 / scores.rrse,
                "That is RAE. Square each error before you add.": scores.rae,
                "That is the square root of RAE. Square each error before you add.": (
                    math.sqrt(scores.rae)
                ),
            },
            measure_tolerance(
                lambda round_step: math.sqrt(round_step(squared / base_squared)),
                lambda round_step: round_step(squared**0.5) / round_step(base_squared**0.5),
                lambda round_step: round_step(scores.rmse) / round_step((base_squared / n) ** 0.5),
            ),
            follow_through=[f"{{rmse}} / sqrt({base_squared} / {n})"],
        ),
    }
