"""The working of sign(w·x + b), and the parts that every linear classifier shares."""

import math
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.linear import compute_scores, predict_signs
from handout_ml.arrays import BoolArray
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.equation import (
    format_equation,
    format_factor,
    format_parameters,
    format_sign,
    format_substitution,
    format_symbols,
)
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.models.linear import LinearClassifier, LinearModel
from handout_ml.validation import get_row_names, to_float_array


@write_working.register
def write_linear_classifier(model: LinearClassifier, page: Working, query: Any) -> None:
    """Write the score and sign of the query, or of every training row."""
    page.add_heading("Linear classifier", 1)
    if model.w is None:
        page.add_paragraph("No w was given, so the line is halfway between the two class means.")
    if query is not None:
        write_query(model, page, query)
    elif hasattr(model, "X_"):
        _write_decision_rule(model, page, model.X_.columns)
        _write_rows(model, page)
    else:
        line = model.get_line()
        names = format_symbols("x", len(line.w))
        _write_decision_rule(model, page, names)
        page.add_paragraph("To classify one row, pass it as query=. For a table, call fit first.")
        equation = format_equation(line, names, page.decimals)
        page.add_answer(f"The class is +1 where {equation} > 0, and otherwise −1.")


def format_output(model: LinearModel, sign: float) -> str:
    """Format a class in the model's convention: −1 and +1, or 0 and 1 for the delta rule."""
    return str(int(sign > 0)) if model.zero_sign > 0 else format_sign(sign)


def format_class(model: LinearModel, page: Working, sign: float) -> str:
    """Format the label that `sign` stands for."""
    classes = model.get_signed_classes().tolist()
    return format_sign(sign) if classes == [-1, 1] else page.format_cell(classes[int(sign > 0)])


def format_decision_rule(model: LinearModel, page: Working, names: Any) -> str:
    """Format the classifier with its own w and b."""
    equation = format_equation(model.get_line(), names, page.decimals)
    if model.zero_sign > 0:
        return f"the output is 1 if {equation} ≥ 0, and otherwise 0"
    return f"f(x) = sign({equation})"


def format_mistakes(is_mistake: BoolArray, names: pd.Index, page: Working) -> str:
    """State how many rows are misclassified, and which."""
    count = int(np.count_nonzero(is_mistake))
    if not count:
        return "No row is misclassified."
    rows = page.format_list(names[is_mistake])
    verb, noun = ("is", "row") if count == 1 else ("are", "rows")
    total = format_count(len(is_mistake), "row")
    return f"{count:,} of {total} {verb} misclassified: {noun} {rows}."


def write_class_mapping(model: LinearModel, page: Working) -> None:
    """State which label each output stands for, unless the labels are the outputs."""
    outputs = [format_output(model, sign) for sign in (1, -1)]
    labels = [format_class(model, page, sign) for sign in (1, -1)]
    if outputs != labels:
        page.add_paragraph(
            f"{outputs[0]} stands for {labels[0]}, and {outputs[1]} for {labels[1]}."
        )


def write_query(model: LinearModel, page: Working, query: Any) -> None:
    """Write the score of `query`, its distance from the line, and its class."""
    row, line = model.validate_query_row(query), model.get_line()
    points = to_float_array(row)
    score, sign = compute_scores(points, line)[0], predict_signs(points, line, model.zero_sign)[0]
    _write_decision_rule(model, page, row.columns)
    page.add_heading(f"The query, x = {page.format_point(points[0])}")
    substitution = format_substitution(line, points[0], page.decimals)
    page.add_formula("w·x + b", substitution, page.format_exact(score))
    output_name = "output" if model.zero_sign > 0 else f"sign({page.format_exact(score)})"
    page.add_formula(output_name, format_output(model, sign))
    if (norm := math.hypot(*line.w)) and not page.brief:
        fraction = " / ".join(format_factor(value, page.decimals) for value in (abs(score), norm))
        page.add_formula("distance from the line", "|w·x + b| / ‖w‖", fraction, abs(score) / norm)
    if score == 0:
        _write_zero_score_note(model, page)
    page.add_answer(f"The class is {format_class(model, page, sign)}.")


def _write_decision_rule(model: LinearModel, page: Working, names: Any) -> None:
    parameters = format_parameters(model.get_line(), page.decimals)
    page.add_lines([parameters, format_decision_rule(model, page, names)])
    write_class_mapping(model, page)


def _write_zero_score_note(model: LinearModel, page: Working) -> None:
    output = format_output(model, model.zero_sign)
    page.add_tie_note(f"A row with a score of exactly 0 is on the line. It gets {output}.")


def _write_rows(model: LinearClassifier, page: Working) -> None:
    line, points, names = model.get_line(), to_float_array(model.X_), get_row_names(model.X_)
    scores, signs = compute_scores(points, line), predict_signs(points, line)
    is_mistake, row_count = signs != model.signs_, len(points)
    header, rows = [str(names.name or ""), "w·x + b", "sign"], []
    for name, x, score in zip(names[:MAX_ROWS], points, scores, strict=False):
        substitution = "" if page.brief else f"{format_substitution(line, x, page.decimals)} = "
        rows.append([str(name), substitution + page.format_exact(score), format_sign(score)])
    if model.y_ is not None:
        header += ["actual y", "correct?"]
        for row, actual, is_incorrect in zip(rows, model.signs_, is_mistake, strict=False):
            row += [format_sign(actual), "no" if is_incorrect else "yes"]
    page.add_grid(header, rows, is_mistake, row_count)
    if not scores.all():
        _write_zero_score_note(model, page)
    classes = page.format_list(signs, lambda sign: format_class(model, page, sign))
    answer = f"In row order, the predicted classes are {classes}."
    if model.y_ is not None:
        page.add_ratio("accuracy", "correct rows / N", int(np.sum(~is_mistake)), row_count)
        answer += f" {format_mistakes(is_mistake, names, page)}"
    page.add_answer(answer)
