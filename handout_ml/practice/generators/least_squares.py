"""Fit a line to five points."""

import numpy as np

import handout_ml as hml
from handout_ml.practice import Number, Numbers, Problem
from handout_ml.practice.generators.scenarios import build_table
from handout_ml.practice.rounding import measure_tolerance
from handout_ml.practice.sampling import StableRandom, reject_unless

# The introduction, the noun for a row, x, y, the approximate intercept and the approximate slope.
SCENARIOS = [
    ("A tutor compares hours of study with exam marks.", "student", "hours", "mark", 35, 4),
    ("A taxi company compares distances with fares.", "trip", "km", "fare", 8, 2),
    ("A dealer compares the age of bicycles with their prices.", "bicycle", "age", "price", 90, -5),
    ("A gardener measures plants of different ages.", "plant", "weeks", "height", 9, 3),
    ("A café compares hours of rain with ice creams sold.", "day", "rain", "ices", 60, -3),
]
# Values of x − x̄. Their squares add up to 10, 20, 40 or 50, which are easy divisors.
X_DEVIATIONS = [
    (-2, -1, 0, 1, 2),
    (-3, -1, 0, 1, 3),
    (-4, -2, 0, 2, 4),
    (-4, -3, 0, 3, 4),
    (-5, -1, 1, 2, 3),
    (-3, -2, -1, 1, 5),
]
NOT_CENTERED = "You did not subtract the means. Use x − x̄ and y − ȳ."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    introduction, noun, x_name, y_name, base_intercept, base_slope = rng.choice(SCENARIOS)
    dx = np.array(rng.choice(X_DEVIATIONS))
    x = dx - dx[0] + rng.randint(1, 3)
    y = base_intercept + rng.randint(0, 9) + base_slope * x + rng.randints(5, -4, 4)
    query = rng.choice([value for value in range(2, x[-1] + 2) if value not in x])
    xy, xx, yy = float(dx @ y), float(dx @ dx), ((y - y.mean()) ** 2).sum()
    reject_unless(y.sum() % 5 == 0, xy * base_slope > 0, xy % xx != 0)
    reject_unless(xy * (x[-1] - x[0]) != (y[-1] - y[0]) * xx)

    table = build_table({x_name: x, y_name: y}, noun)
    model = hml.LinearRegression().fit(table[[x_name]], table[y_name])
    w, b, x_mean, y_mean = float(model.coef_[0]), model.intercept_, x.mean(), y.mean()
    return Problem(
        title,
        f"{introduction} Fit the least-squares line ŷ = wx + b, where x is {x_name} and y is "
        f"{y_name}.",
        table,
        hints=[
            "Find x̄ and ȳ. Then make columns for x − x̄, y − ȳ, their product, and (x − x̄)².",
            "The slope is w = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)².",
            "The line passes through (x̄, ȳ), so b = ȳ − w x̄.",
        ],
        solution=[hml.explain(model), hml.explain(model, [query])],
        sums=Numbers(
            "Σ(x − x̄)(y − ȳ) and Σ(x − x̄)²",
            (xy, xx),
            {
                NOT_CENTERED: (x @ y, x @ x),
                "You divided the sums by N. The slope is the same, but give the sums.": (
                    (xy / 5, xx / 5)
                ),
            },
            labels=["Sxy|Σ(x − x̄)(y − ȳ)", "Sxx|Σ(x − x̄)²"],
        ),
        slope=Number(
            "The slope w",
            w,
            {
                "You inverted the fraction. Σ(x − x̄)² is the denominator.": xx / xy,
                "You divided by Σ(y − ȳ)², which predicts x from y. Use Σ(x − x̄)².": xy / yy,
                NOT_CENTERED: (x @ y) / (x @ x),
                "You used only the first and the last point. Least squares uses all five.": (
                    (y[-1] - y[0]) / (x[-1] - x[0])
                ),
            },
            follow_through=["{sums[0]} / {sums[1]}"],
        ),
        intercept=Number(
            "The intercept b",
            b,
            {
                "You added w x̄. Subtract it: b = ȳ − w x̄.": y_mean + w * x_mean,
                "You swapped the two means. b = ȳ − w x̄.": x_mean - w * y_mean,
                "That is ȳ, the value of ŷ at x̄. The intercept is ŷ at x = 0.": y_mean,
            },
            measure_tolerance(lambda round_step: y_mean - round_step(w) * x_mean),
            follow_through=[f"{y_mean} - {{slope}} * {x_mean}"],
        ),
        prediction=Number(
            f"The prediction ŷ for x = {query}",
            model.predict([[query]])[0],
            {
                "You omitted the intercept. ŷ = wx + b.": w * query,
                "You swapped the slope and the intercept. w multiplies x.": b * query + w,
            },
            measure_tolerance(
                lambda round_step: y_mean + round_step(w) * (query - x_mean),
                lambda round_step: round_step(w) * query + round_step(b),
            ),
            follow_through=[f"{{slope}} * {query} + {{intercept}}"],
        ),
    )
