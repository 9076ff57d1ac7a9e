"""The exercises of lesson 5, regression."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.metrics import errors
from handout_ml.practice import Function, Number, Problem
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.generators.regression_metrics import build_error_parts


def build_least_squares() -> Problem:
    days = pd.DataFrame(
        {"temperature": [2, 4, 8, 10], "bowls": [41, 33, 27, 19]}, pd.RangeIndex(1, 5, name="day")
    )
    model = hml.LinearRegression().fit(days[["temperature"]], days["bowls"])
    x, y = days["temperature"], days["bowls"]
    w, b, sxy = float(model.coef_[0]), model.intercept_, (x - x.mean()) @ y
    return Problem(
        "Soup and temperature",
        "A café records the temperature in °C and the bowls of soup that it sells. Fit the "
        "least-squares line that predicts bowls from temperature.",
        days,
        hints=[
            "Find both means, then make columns for x − x̄, y − ȳ, their product and (x − x̄)².",
            "w is the sum of the products divided by the sum of the squares. Then b = ȳ − w x̄.",
        ],
        solution=[hml.explain(model), hml.explain(model, query=7)],
        slope=Number(
            "The slope w",
            w,
            {
                "The sign of the slope is wrong. Sales fall as the temperature rises, so keep the "
                "signs of the products.": -w,
                "You divided by Σ(y − ȳ)². Divide by Σ(x − x̄)².": sxy / (y.var() * 3),
                "That is Σxy / Σx². Subtract the means first.": (x @ y) / (x @ x),
                "That line joins the first and last days. Use all four.": (19 - 41) / (10 - 2),
            },
        ),
        intercept=Number(
            "The intercept b",
            b,
            {
                "You added w x̄. b = ȳ − w x̄, and w is negative, so b is larger than ȳ.": (
                    y.mean() + w * x.mean()
                ),
                "That is ȳ, the value of ŷ at x̄. The intercept is ŷ at x = 0.": y.mean(),
            },
            follow_through=["30 - {slope} * 6"],
        ),
        prediction=Number(
            "The predicted number of bowls at 7 °C",
            7 * w + b,
            {"You omitted the intercept. ŷ = wx + b.": 7 * w},
            follow_through=["{slope} * 7 + {intercept}"],
        ),
    )


def build_four_metrics() -> Problem:
    rain = pd.DataFrame(
        {"actual": [2, 6, 8, 16], "predicted": [3, 6, 7, 22]}, pd.RangeIndex(1, 5, name="day")
    )
    return Problem(
        "Evaluate a forecast",
        "Here are four days' rainfall in millimetres, and what was forecast.",
        rain,
        hints=[
            "List the four errors θ̂ − θ. Add their absolute values, and then their squares.",
            "Do the same for a forecast that always predicts θ̄, the mean of the actual column.",
        ],
        solution=hml.explain(errors(rain["actual"], rain["predicted"])),
        **build_error_parts(rain["actual"], rain["predicted"]),
    )


def build_rrse_function() -> Problem:
    def rrse(actual: np.ndarray, predicted: np.ndarray) -> float:
        model_squares = np.sum((predicted - actual) ** 2)
        baseline_squares = np.sum((actual.mean() - actual) ** 2)
        return np.sqrt(model_squares / baseline_squares)

    return Problem(
        "Write RRSE",
        "Complete rrse(actual, predicted) in the cell above, without using hml.metrics.",
        hints=[
            "np.sum((predicted - actual) ** 2) is the numerator.",
            "The denominator is the same sum, with actual.mean() in place of predicted.",
        ],
        solution="Find the two sums of squares, divide, and take the square root.",
        function=Function(
            rrse,
            [
                (np.array([1.0, 2.0, 3.0, 4.0]), np.array([1.0, 2.0, 3.0, 5.0])),
                (np.array([10.0, 20.0, 60.0]), np.array([30.0, 30.0, 30.0])),
                (np.array([-2.0, 0.0, 5.0]), np.array([6.0, 1.0, -1.0])),
                (np.array([3.0, 7.0]), np.array([3.0, 7.0])),
            ],
            {
                "The square root is missing.": lambda a, p: rrse(a, p) ** 2,
                "It takes θ̄ from the predictions. θ̄ is the mean of the actual values.": (
                    lambda a, p: np.sqrt(np.sum((p - a) ** 2) / np.sum((p.mean() - a) ** 2))
                ),
                "That is RMSE. Divide by the baseline's sum of squares, not by N.": (
                    lambda a, p: np.sqrt(np.mean((p - a) ** 2))
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "05-fit-a-line": build_least_squares,
    "05-four-scores": build_four_metrics,
    "05-above-one": CHOICES["05-above-one"],
    "05-change-units": CHOICES["05-change-units"],
    "05-wide-gap": CHOICES["05-wide-gap"],
    "05-write-rrse": build_rrse_function,
}
