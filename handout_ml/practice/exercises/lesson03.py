"""The exercises of lesson 3, rules and the confusion matrix."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.metrics import ConfusionMatrix
from handout_ml.practice import Function, Number, Numbers, Problem, Set
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.formulas import format_member_count
from handout_ml.practice.generators.confusion import COUNT_LABELS, build_f1_part


def _build_matrix(counts: list[list[int]], classes: list[str]) -> ConfusionMatrix:
    return ConfusionMatrix(counts, pd.Index(classes, name="actual"), classes)


def _format_matrix(matrix: ConfusionMatrix) -> pd.DataFrame:
    return pd.DataFrame(matrix).add_prefix("predicted ")


def build_rule_outcomes() -> Problem:
    students = pd.DataFrame(
        {
            "hours": [12, 10, 4, 15, 6, 11, 14, 3],
            "attended": [80, 90, 95, 60, 50, 75, 85, 88],
            "result": ["pass", "pass", "pass", "fail", "fail", "fail", "pass", "fail"],
        },
        pd.Index(list("ABCDEFGH"), name="student"),
    )
    X, y = students[["hours", "attended"]], students["result"]
    model = hml.RuleClassifier("hours > 10 and attended > 70", "pass", "fail").fit(X, y)
    tp, fp, fn, tn = hml.metrics.confusion_matrix(y, model.predict(X)).outcomes("pass")
    tp_formula = format_member_count("predicted", y.index[y == "pass"])
    fp_formula = format_member_count("predicted", y.index[y == "fail"])

    def find_positive_rows(rule: str) -> list[str]:
        return list(X.index[hml.RuleClassifier(rule).predict(X) == 1])

    return Problem(
        "Apply a rule",
        f"IF {model.rule} THEN pass ELSE fail. The positive class is pass.",
        students,
        hints=[
            "Both conditions must be true. Is 10 > 10?",
            "Write the prediction beside each result. FP is predicted pass, but actually fail.",
        ],
        solution=hml.explain(model),
        predicted=Set(
            "The students who are predicted to pass",
            find_positive_rows(model.rule),
            {
                "You read > as ≥. A value equal to the threshold fails the test.": (
                    find_positive_rows("hours >= 10 and attended > 70")
                ),
                "You used 'or'. With 'and', both conditions must be true.": (
                    find_positive_rows("hours > 10 or attended > 70")
                ),
                "Those are the students who actually passed. Apply the rule, and ignore the "
                "result column.": y.index[y == "pass"],
            },
            among=X.index,
        ),
        counts=Numbers(
            "TP, FP, FN and TN, in that order",
            [tp, fp, fn, tn],
            {
                "FP and FN are swapped. The second letter is what the rule predicted.": (
                    [tp, fn, fp, tn]
                ),
                "That takes fail as the positive class. Here it is pass.": [tn, fn, fp, tp],
            },
            labels=COUNT_LABELS,
            follow_through=[[tp_formula, fp_formula, f"4 - {tp_formula}", f"4 - {fp_formula}"]],
        ),
    )


def build_four_metrics() -> Problem:
    matrix = _build_matrix([[130, 10], [24, 36]], ["normal", "spam"])
    spam, normal = matrix.outcomes("spam"), matrix.outcomes("normal")
    accuracy = (spam.tp + spam.tn) / sum(spam)
    return Problem(
        "Four metrics",
        "A filter sorted 200 emails into spam (unwanted mail) and normal mail. The positive "
        "class is spam.",
        _format_matrix(matrix),
        hints=[
            "Name the cells first. TP is actually spam, and predicted spam.",
            "Precision divides TP by its column's total, and recall by its row's total.",
        ],
        solution=hml.explain(matrix, "spam"),
        accuracy=Number(
            "Accuracy",
            accuracy,
            {
                "That is the error rate. Count the right predictions.": 1 - accuracy,
                "That counts only TP. True negatives are right too.": spam.tp / sum(spam),
            },
        ),
        precision=Number(
            "Precision",
            spam.precision,
            {
                "That is recall. Divide by the emails that were predicted spam.": spam.recall,
                "That is the precision of the negative class. Use spam.": normal.precision,
            },
        ),
        recall=Number(
            "Recall",
            spam.recall,
            {
                "That is precision. Divide by the emails that really are spam.": spam.precision,
                "That is the recall of the negative class. Use spam.": normal.recall,
            },
        ),
        f1=build_f1_part(spam),
    )


def build_three_classes() -> Problem:
    matrix = _build_matrix([[20, 4, 1], [3, 12, 5], [2, 8, 15]], ["apple", "pear", "orange"])
    pear = matrix.outcomes("pear")
    return Problem(
        "Three classes",
        "A camera classified 70 fruits as apple, pear or orange. Take pear as the positive class.",
        _format_matrix(matrix),
        hints=[
            "Anything that is not a pear is negative, even an apple that is predicted to be an "
            "orange."
        ],
        solution=hml.explain(matrix, "pear"),
        precision=Number(
            "Precision",
            pear.precision,
            {"That is recall, from the pear row. Use the column of predicted pears.": pear.recall},
        ),
        tn=Number(
            "TN",
            pear.tn,
            {
                "That is only the rest of the diagonal. A fruit that is not a pear, and is not "
                "predicted to be one, is a true negative even if its prediction is wrong.": 20 + 15,
                "That is every fruit that is not a pear. Omit those that are predicted to be "
                "pears.": pear.tn + pear.fp,
            },
        ),
    )


def build_precision_recall_function() -> Problem:
    def precision_and_recall(actual: np.ndarray, predicted: np.ndarray, positive: object) -> tuple:
        is_predicted, is_actual = predicted == positive, actual == positive
        tp = np.sum(is_predicted & is_actual)
        return tp / np.sum(is_predicted), tp / np.sum(is_actual)

    def divide_correct_count(actual: np.ndarray, predicted: np.ndarray, positive: object) -> tuple:
        correct_count = np.sum(actual == predicted)
        return tuple(correct_count / np.sum(labels == positive) for labels in (predicted, actual))

    return Problem(
        "Write precision and recall",
        "Complete precision_and_recall in the cell above. It gets two numpy arrays of labels and "
        "the positive label, which occurs in both. There may be more than two classes.",
        hints=[
            "predicted == positive gives True or False for each row, and np.sum counts the Trues.",
            "TP + FP is the number of rows predicted positive. TP + FN is the number of "
            "actual positives.",
        ],
        solution="Count TP, then divide it by the predicted positives and by the actual positives.",
        function=Function(
            precision_and_recall,
            [
                (np.array([1, 1, 1, -1, -1]), np.array([1, -1, -1, 1, -1]), 1),
                (np.array(["ill", "well", "well", "ill"]), np.array(["ill"] * 4), "ill"),
                (np.array([0, 0, 1, 2, 2, 0]), np.array([0, 2, 1, 1, 2, 0]), 0),
            ],
            {
                "Precision and recall are swapped. Precision comes first, and divides by the "
                "predicted positives.": lambda a, p, positive: precision_and_recall(p, a, positive),
                "The numerator includes the true negatives. Count only TP.": divide_correct_count,
            },
        ),
    )


EXERCISES: BuilderTable = {
    "03-apply-a-rule": build_rule_outcomes,
    "03-four-scores": build_four_metrics,
    "03-three-classes": build_three_classes,
    "03-stricter-rule": CHOICES["03-stricter-rule"],
    "03-rare-fraud": CHOICES["03-rare-fraud"],
    "03-write-scores": build_precision_recall_function,
}
