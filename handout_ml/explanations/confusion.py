"""The working of a confusion matrix: the four outcomes, and the metrics that they give."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.metrics import ConfusionMatrix, Outcomes

F1_FORMULA = "2 × precision × recall / (precision + recall) = 2 TP / (2 TP + FP + FN)"
MAX_WORKED_CLASSES = 6  # classes whose formulas are written out


@write_working.register
def write_confusion_matrix(matrix: ConfusionMatrix, page: Working, query: Any) -> None:
    """Write the metrics of `matrix`. `query` names the positive class."""
    page.add_heading(f"Confusion matrix of {format_count(int(matrix.to_numpy().sum()), 'row')}", 1)
    write_confusion(page, matrix, query)


def write_confusion(page: Working, matrix: ConfusionMatrix, positive: Any = None) -> None:
    """Write the matrix and its metrics: for `positive`, or for each of three or more classes."""
    page.add_paragraph("Each row is an actual class. The correct predictions are on the diagonal.")
    write_matrix(page, matrix)
    if positive is None and len(matrix) > 2:
        _write_each_class(page, matrix)
        return
    label = matrix.find_positive_class(positive)
    name, outcomes = page.format_cell(label), matrix.outcomes(label)
    if name != "positive":
        others = " All the other classes count as negative." * (len(matrix) > 2)
        page.add_paragraph(f"The positive class is {name}.{others}")
    page.add_lines(
        [
            f"TP = {outcomes.tp}  (actually {name}, predicted {name})",
            f"FP = {outcomes.fp}  (not {name}, but predicted {name})",
            f"FN = {outcomes.fn}  (actually {name}, but not predicted {name})",
            f"TN = {outcomes.tn}  (not {name}, and not predicted {name})",
        ]
    )
    page.add_heading("Metrics")
    accuracy = _write_accuracy(page, matrix, outcomes)
    _write_class_metrics(page, outcomes)
    values = ", ".join(f"{k} {page.format_number(v)}" for k, v in _get_metrics(outcomes).items())
    subject = "the positive class" if name == "positive" else f"the class {name}"
    page.add_answer(f"Accuracy {accuracy}. For {subject}: {values}.")


def write_matrix(page: Working, matrix: ConfusionMatrix) -> None:
    """Write the counts, with the diagonal highlighted."""
    names = [page.format_cell(label) for label in matrix.index]
    table = pd.DataFrame(
        matrix.to_numpy(), pd.Index(names, name="actual"), [f"predicted {n}" for n in names]
    )
    page.add_table(table, mark=np.eye(min(len(names), MAX_ROWS), len(names), dtype=bool))


def _write_class_metrics(page: Working, outcomes: Outcomes) -> None:
    """Write precision, recall, specificity and F1."""
    tp, fp, fn, tn = outcomes
    formulas = {
        "precision": ("TP / (TP + FP)", f"{tp} / ({tp} + {fp})", tp + fp),
        "recall": ("TP / (TP + FN)", f"{tp} / ({tp} + {fn})", tp + fn),
        "specificity": ("TN / (TN + FP)", f"{tn} / ({tn} + {fp})", tn + fp),
        "F1": (F1_FORMULA, f"{2 * tp} / ({2 * tp} + {fp} + {fn})", tp + fp + fn),
    }
    for name, value in _get_metrics(outcomes).items():
        formula, substitution, denominator = formulas[name]
        page.add_formula(name, formula, substitution, value if denominator else "undefined")
    if undefined := [name for name, (*_, denominator) in formulas.items() if denominator == 0]:
        page.add_paragraph(
            f"0/0 has no value. By convention it counts as 0 here: {', '.join(undefined)}."
        )


def _get_metrics(outcomes: Outcomes) -> dict[str, float]:
    return {
        "precision": outcomes.precision,
        "recall": outcomes.recall,
        "specificity": outcomes.specificity,
        "F1": outcomes.f1,
    }


def _write_accuracy(page: Working, matrix: ConfusionMatrix, outcomes: Outcomes | None) -> str:
    """Write the accuracy and the error rate. Return the accuracy for the answer."""
    counts = matrix.to_numpy()
    correct_count, total = int(counts.trace()), int(counts.sum())
    if outcomes and len(matrix) <= 2:
        steps = ["(TP + TN) / N", f"({outcomes.tp} + {outcomes.tn}) / {total}"]
    else:
        steps = ["sum of the diagonal / N", f"({page.format_terms(counts.diagonal())}) / {total}"]
    accuracy = page.format_number(correct_count / total)
    page.add_formula("accuracy", *steps, accuracy)
    page.add_ratio("error rate", "errors / N", total - correct_count, total)
    return f"{correct_count}/{total} = {accuracy}"


def _write_each_class(page: Working, matrix: ConfusionMatrix) -> None:
    accuracy = _write_accuracy(page, matrix, None)
    page.add_heading("Each class in turn as the positive one")
    page.add_paragraph(
        "TP is the class's diagonal cell, FP the rest of its column, FN the rest of its row, and "
        "TN everything else."
    )
    outcomes = [matrix.outcomes(label) for label in matrix.index]
    if not page.brief:
        for label, class_outcomes in zip(matrix.index[:MAX_WORKED_CLASSES], outcomes, strict=False):
            page.add_heading(page.format_cell(label), 3)
            _write_class_metrics(page, class_outcomes)
        page.add_abridged_note(MAX_WORKED_CLASSES, len(matrix), "class", "classes")
    index = matrix.index.rename("class")
    values = pd.DataFrame(map(_get_metrics, outcomes), index)
    page.add_table(pd.DataFrame(map(list, outcomes), index, ["TP", "FP", "FN", "TN"]).join(values))
    means = ", ".join(f"{name} {page.format_number(mean)}" for name, mean in values.mean().items())
    page.add_answer(f"Accuracy {accuracy}. Means over the classes (macro averages): {means}.")
