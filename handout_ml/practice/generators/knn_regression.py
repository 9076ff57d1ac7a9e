"""Scale two columns with different ranges, and predict a number from the nearest rows."""

import math
from typing import NamedTuple

import numpy as np

import handout_ml as hml
from handout_ml.practice import FollowThrough, Number, Numbers, Problem, Set, diagnoses
from handout_ml.practice.formulas import format_member_count, format_sum
from handout_ml.practice.generators.scenarios import build_table
from handout_ml.practice.sampling import StableRandom, are_distinct, reject_unless


class Column(NamedTuple):
    """Its values are `low` plus 0 to 10 times `step`, so they scale to exact tenths."""

    name: str
    low: int
    step: int


# The noun for a row, a column of small numbers, a column of large numbers, and the target.
SCENARIOS = [
    ("flat", Column("floor", 1, 1), Column("area (m²)", 40, 10), Column("rent", 500, 40)),
    ("van", Column("age", 2, 1), Column("km", 20000, 8000), Column("repairs", 200, 30)),
    ("shop", Column("staff", 3, 1), Column("visitors", 400, 150), Column("sales", 60, 12)),
    ("walk", Column("km", 4, 2), Column("climb (m)", 100, 80), Column("minutes", 90, 15)),
    ("customer", Column("age", 20, 4), Column("income", 18000, 5000), Column("spend", 120, 20)),
]
NO_SCALING = "You used the raw values. The larger column then dominates, so scale both first."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    (noun, *columns, target), k = rng.choice(SCENARIOS), rng.choice([2, 3, 3])
    tenths = np.column_stack(
        [rng.sample([0, 10, *rng.sample(range(1, 10), 4)], 6) for _ in columns]
    )
    query_tenths, row = np.array(rng.randints(2, 2, 8)), rng.randint(0, 5)
    values = target.low + target.step * (tenths.sum(axis=1) + rng.randints(6, -2, 2))
    squares = ((tenths - query_tenths) ** 2).sum(axis=1)
    reject_unless(squares.min() > 0, are_distinct(np.sort(squares)[: k + 1]))
    reject_unless((tenths[row] - query_tenths).all())
    lows, steps = np.array([column[1:] for column in columns]).T
    points, query = lows + steps * tenths, lows + steps * query_tenths
    raw_squares = ((points - query) ** 2).sum(axis=1)
    reject_unless(are_distinct(np.sort(raw_squares)[: k + 1]), are_distinct(values))
    nearest, raw_nearest = squares.argsort()[:k], raw_squares.argsort()[:k]
    reject_unless(values[raw_nearest].sum() != values[nearest].sum())

    names = [column.name for column in columns]
    table = build_table(dict(zip(names, points.T, strict=True)) | {target.name: values}, noun)
    X, y = table[names], table[target.name]
    model = hml.KNNRegressor(k, scale="minmax").fit(X, y)
    scaled_points, scaled_query = tenths / 10, query_tenths / 10
    distance_formulas = {
        name: f"sqrt(({{scaled[0]}} - {x1})^2 + ({{scaled[1]}} - {x2})^2)"
        for name, (x1, x2) in zip(X.index, scaled_points, strict=True)
    }
    return Problem(
        title,
        f"Predict the {target.name} for a new {noun} with {names[0]} = {query[0]} and "
        f"{names[1]} = {query[1]}. Scale both columns with Xs = (X − Min) / (Max − Min), then take "
        f"the mean of the k = {k} nearest rows by Euclidean distance.",
        table,
        hints=[
            "Find Min and Max of each column. Scale the new row with the same four numbers.",
            "Measure every distance between scaled values. Do not use the column that you predict.",
            f"The prediction is the unweighted mean of the {target.name} of the {k} nearest rows.",
        ],
        solution=hml.explain(model, query.tolist()),
        scaled=Numbers(
            f"The new {noun}'s two scaled values",
            scaled_query,
            {
                "You only divided by Max. Subtract Min, then divide by Max − Min.": (
                    query / points.max(axis=0)
                ),
                "You did not subtract Min from X. Xs = (X − Min) / (Max − Min).": (
                    query / steps / 10
                ),
                "You divided by Max, not by the range. Divide by Max − Min.": (
                    (query - lows) / points.max(axis=0)
                ),
                "You used Max − X in the numerator. Use X − Min.": 1 - scaled_query,
            },
            labels=[f"{name}|{name.split()[0]}" for name in names],
        ),
        distance=Number(
            f"Its scaled distance to {X.index[row]}",
            math.dist(scaled_points[row], scaled_query),
            {
                NO_SCALING: math.dist(points[row], query),
                diagnoses.NO_SQUARE_ROOT: squares[row] / 100,
                "You scaled the table but not the new row. It needs the same scaling.": (
                    math.dist(scaled_points[row], query)
                ),
            },
            follow_through=[distance_formulas[X.index[row]]],
        ),
        neighbours=Set(
            f"Its {k} nearest neighbours",
            X.index[nearest],
            {
                NO_SCALING: X.index[raw_nearest],
                diagnoses.FARTHEST_ROWS: X.index[squares.argsort(kind="stable")[-k:]],
            },
            among=X.index,
            follow_through=[
                FollowThrough.from_ranking(distance_formulas, k),
                FollowThrough.from_ranking(distance_formulas | {X.index[row]: "{distance}"}, k),
            ],
        ),
        prediction=Number(
            f"The predicted {target.name}",
            model.predict([query])[0],
            {
                NO_SCALING: values[raw_nearest].mean(),
                f"That is the neighbours' total. Divide it by {k}.": values[nearest].sum(),
                f"That is the value of the nearest row only. Take the mean of all {k}.": (
                    values[nearest[0]]
                ),
                f"That is the mean of the whole table. Use only the {k} nearest.": values.mean(),
            },
            follow_through=[
                f"{format_sum('neighbours', y)} / {format_member_count('neighbours', y.index)}"
            ],
        ),
    )
