"""The exercises of lesson 4, k-nearest neighbours."""

import math

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import FollowThrough, Function, Number, Problem, Set, Word, diagnoses
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.formulas import build_vote_rule


def build_fruit() -> Problem:
    table = pd.DataFrame(
        {
            "width": [7, 4, 6, 9, 3],
            "height": [8, 9, 4, 11, 3],
            "fruit": ["apple", "pear", "pear", "apple", "apple"],
        },
        pd.Index(list("ABCDE"), name="item"),
    )
    X, y, query = table[["width", "height"]], table["fruit"], [6, 7]
    model = hml.KNNClassifier(3).fit(X, y)
    distances = {name: str(math.dist(row, query)) for name, row in X.iterrows()}
    return Problem(
        "Apple or pear?",
        "A fruit is 6 cm wide and 7 cm high. Use Euclidean distance, without scaling.",
        table,
        hints=["For D the differences are 3 and 4.", "Find all five distances, then sort them."],
        solution=hml.explain(model, query),
        distance=Number(
            "The distance to D",
            hml.distances.distance(X.loc["D"], query),
            {
                diagnoses.NO_SQUARE_ROOT: 25,
                "That is the Manhattan distance. Square each difference before adding.": 7,
            },
        ),
        neighbours=Set(
            "The three nearest items",
            table.index[model.kneighbors([query]).rows[0]],
            among=table.index,
            follow_through=[FollowThrough.from_ranking(distances | {"D": "{distance}"}, 3)],
        ),
        vote=Word(
            "The prediction with k = 3",
            model.predict([query])[0],
            {"That is the class of the nearest item only. All three neighbours vote.": "apple"},
            among=y,
            follow_through=[build_vote_rule("neighbours", y)],
        ),
    )


def build_rent() -> Problem:
    table = pd.DataFrame(
        {
            "area": [40, 62, 80, 55, 140],
            "rooms": [1, 1, 3, 3, 5],
            "rent": [500, 640, 900, 780, 1500],
        },
        pd.Index(list("PQRST"), name="flat"),
    )
    X, y, query = table[["area", "rooms"]], table["rent"], [60, 3]
    model = hml.KNNRegressor(2, scale="minmax").fit(X, y)
    return Problem(
        "Scale, then predict a rent",
        "A flat (an apartment) has an area of 60 m² and 3 rooms. Scale both columns by min-max, "
        "and use k = 2.",
        table,
        hints=[
            "Area ranges from 40 to 140, and rooms from 1 to 5.",
            "Scale the new flat with the same Min and Max. Do not scale the rents.",
        ],
        solution=hml.explain(model, query),
        area=Number(
            "The new flat's scaled area",
            (60 - 40) / (140 - 40),
            {
                "That is X / Max. Subtract Min in the numerator and in the denominator.": 60 / 140,
                "You divided by Max. Divide by the range, Max − Min.": 20 / 140,
                "You did not subtract Min from X. Xs = (X − Min) / (Max − Min).": 60 / 100,
            },
        ),
        rent=Number(
            "The predicted rent",
            model.predict([query])[0],
            {
                "You found the neighbours without scaling. Measure on the scaled columns.": 710,
                "That is the sum of the two rents. Divide by k.": 1680,
                "That is the nearest flat only. Take the mean of two.": 780,
            },
        ),
    )


def build_distance_weights() -> Problem:
    model = hml.KNNRegressor(3, "distance").fit([[1], [2], [4]], [10, 20, 60])
    return Problem(
        "Distance weights",
        "A query's three neighbours are at distances 1, 2 and 4. Their values are 10, 20 and 60.",
        hints=["The weights are 1/1, 1/2 and 1/4.", "Divide by the sum of the weights."],
        solution="ŷ = Σwy / Σw\n  = (1 × 10 + 0.5 × 20 + 0.25 × 60) / (1 + 0.5 + 0.25)\n"
        "  = 35 / 1.75 = 20",
        mean=Number(
            "The prediction, weighted by 1 / distance",
            model.predict([[0]])[0],
            {
                "That is the unweighted mean. Multiply each value by its weight.": 30,
                "That is Σwy. Now divide by the sum of the weights.": 35,
                "You divided by k. Divide by the sum of the weights.": 35 / 3,
                "You weighted by d, so the farthest neighbour has the largest weight. Use 1 / d.": (
                    290 / 7
                ),
            },
        ),
    )


def build_knn_function() -> Problem:
    def knn_mean(points: np.ndarray, values: np.ndarray, query: np.ndarray, k: int) -> float:
        distances = np.sqrt(((points - query) ** 2).sum(axis=1))
        nearest = np.argsort(distances)[:k]
        return values[nearest].mean()

    points = np.array([[0, 0], [3, 3], [5, 0], [1, 7], [9, 9]])
    values = np.array([10, 20, 60, 130, 400])
    return Problem(
        "Write kNN regression",
        "Complete knn_mean in the cell above. points is a numpy array with a row for each record, "
        "and values contains their numbers. Use Euclidean distance, without scaling.",
        hints=[
            "points - query subtracts the query from every row, and .sum(axis=1) adds along a row.",
            "np.argsort(distances) gives the rows' positions, nearest first.",
        ],
        solution="Find the distances, sort them, keep the k nearest rows, and take the mean of "
        "their values.",
        function=Function(
            knn_mean,
            [
                (points, values, np.array([0, 0]), 2),
                (points, values, np.array([8, 7]), 1),
                (points, values, np.array([2, 5]), 3),
                (np.array([[1, 0, 9], [2, 2, 2], [0, 4, 0]]), np.array([5, 7, 1]), np.ones(3), 2),
            ],
            {
                "Those are the k farthest rows. argsort puts the smallest first.": (
                    lambda p, v, q, k: v[np.argsort(((p - q) ** 2).sum(axis=1))[-k:]].mean()
                ),
                "That is Manhattan distance. Square the differences.": (
                    lambda p, v, q, k: v[np.argsort(abs(p - q).sum(axis=1))[:k]].mean()
                ),
                "That is the sum of the neighbours' values. Divide by k.": (
                    lambda p, v, q, k: k * knn_mean(p, v, q, k)
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "04-fruit": build_fruit,
    "04-rent": build_rent,
    "04-weighted": build_distance_weights,
    "04-large-k": CHOICES["04-large-k"],
    "04-units": CHOICES["04-units"],
    "04-write-knn": build_knn_function,
}
