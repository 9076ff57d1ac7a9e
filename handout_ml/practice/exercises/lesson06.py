"""The exercises of lesson 6, cross-validation."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import Function, Number, Problem, Set
from handout_ml.practice.choices import CHOICES, BuilderTable


def build_three_folds() -> Problem:
    table = pd.DataFrame(
        {"hours": [1, 2, 10, 5, 14, 7], "result": ["fail", "fail", "pass", "pass", "pass", "fail"]},
        pd.Index(list("ABCDEF"), name="student"),
    )
    X, y, model = table[["hours"]], table["result"], hml.KNNClassifier(1)
    result = hml.cross_validate(model, X, y, 3, shuffle=False)
    is_wrong = y != result.predictions
    error_count = int(is_wrong.sum())
    return Problem(
        "Three folds by hand",
        "Predict each result from the hours of study, by the one nearest neighbour. The folds are "
        "A and B, then C and D, then E and F.",
        table,
        hints=[
            "When A and B are the test fold, only C, D, E and F can be neighbours.",
            "Count the errors of all three folds, and divide by 6.",
        ],
        solution=hml.explain(result),
        first=Number(
            "The number of errors in the first fold",
            is_wrong.iloc[:2].sum(),
            {"You used a neighbour from the test fold. A and B are both removed from training.": 0},
        ),
        error=Number(
            "The error over all the folds",
            result.scores["error"],
            {
                "That is the accuracy. The error counts the wrong predictions.": (
                    1 - error_count / 6
                ),
                "You divided by the number of folds. Divide by the number of rows.": (
                    error_count / 3
                ),
                "Each row was its own neighbour. Remove the test fold from training.": 0,
                "You removed only the row itself. Remove the other row of its fold too.": (
                    hml.cross_validate(model, X, y, "loo").scores["error"]
                ),
            },
            follow_through=[f"({{first}} + {is_wrong.iloc[2:].sum()}) / 6"],
        ),
    )


def build_neighbor_table() -> Problem:
    table = pd.DataFrame(
        [list("BCD+"), list("ACD+"), list("BAD−"), list("ECB−"), list("DCB−")],
        pd.Index(list("ABCDE"), name="object"),
        ["first", "second", "third", "label"],
    )
    result_1, result_3 = (hml.loo_from_neighbors(table, k) for k in (1, 3))
    is_wrong_1, is_wrong_3 = (table["label"] != r.predictions for r in (result_1, result_3))
    return Problem(
        "Leave one out, from a table",
        "Each row lists an object's three nearest neighbours, nearest first, and its own label.",
        table,
        hints=["Find each neighbour's label in that neighbour's own row."],
        solution=[hml.explain(result_1), hml.explain(result_3)],
        one=Number(
            "The accuracy with k = 1",
            result_1.scores["accuracy"],
            {
                "That is the error. Accuracy counts the right predictions.": (
                    result_1.scores["error"]
                ),
                "You counted an object as its own neighbour. Its own label has no vote.": 1,
            },
        ),
        wrong=Set(
            "The objects that are misclassified with k = 3",
            table.index[is_wrong_3],
            {
                "Those objects are classified correctly. List the others.": (
                    table.index[~is_wrong_3]
                ),
                "That is the answer for k = 1. All three neighbours vote.": table.index[is_wrong_1],
            },
            among=table.index,
        ),
    )


def build_pooled_error() -> Problem:
    return Problem(
        "Folds of different sizes",
        "Ten rows are split into folds of 4, 3 and 3 rows. The folds have 3, 0 and 1 errors.",
        hints=["Every row is tested exactly once."],
        solution="error = errors in all folds / N = (3 + 0 + 1) / 10 = 0.4",
        error=Number(
            "The cross-validated error",
            0.4,
            {
                "That is the mean of the folds' error rates, which gives the rows of a small fold "
                "more weight. Add the errors first.": (3 / 4 + 1 / 3) / 3,
                "You divided by the number of folds. Divide by the number of rows.": 4 / 3,
                "That is the accuracy. The error counts the wrong predictions.": 0.6,
            },
        ),
    )


def build_loo_function() -> Problem:
    def loo_error(x: np.ndarray, labels: np.ndarray) -> float:
        error_count = 0
        for row in range(len(x)):
            others, other_labels = np.delete(x, row), np.delete(labels, row)
            nearest = np.abs(others - x[row]).argmin()
            error_count += other_labels[nearest] != labels[row]
        return error_count / len(x)

    def include_own_row(x: np.ndarray, labels: np.ndarray) -> float:
        return float(np.mean(labels[np.abs(x[:, None] - x).argmin(axis=1)] != labels))

    cases = [
        ([1, 2, 6, 8, 13], "aabba"),
        ([9, 0, 4, 3], "bbab"),
        ([5, 5, 20, 21, 23, 30], "abccca"),
    ]
    return Problem(
        "Write leave-one-out",
        "Complete loo_error in the cell above. x is a numpy array of one number for each row, and "
        "labels contains their classes. Return the leave-one-out error of 1-NN, from 0 to 1.",
        hints=[
            "np.delete(x, row) is x without that row. Do the same to the labels.",
            "np.abs(others - x[row]).argmin() is the position of the nearest of the others.",
        ],
        solution="Remove each row, find the nearest of the other rows, and count the labels "
        "that differ.",
        function=Function(
            loo_error,
            [(np.array(x), np.array(list(labels))) for x, labels in cases],
            {
                "Each row is its own neighbour, at distance 0. Remove it first.": include_own_row,
                "That is the accuracy. Count the wrong ones.": lambda x, y: 1 - loo_error(x, y),
                "That is the number of errors. Divide by N.": lambda x, y: len(x) * loo_error(x, y),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "06-three-folds": build_three_folds,
    "06-neighbour-table": build_neighbor_table,
    "06-pooled": build_pooled_error,
    "06-final-model": CHOICES["06-final-model"],
    "06-leak": CHOICES["06-leak"],
    "06-write-loo": build_loo_function,
}
