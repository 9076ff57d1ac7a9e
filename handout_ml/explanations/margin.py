"""The maximum margin's working: w and b from the support vectors, and the check of every row."""

import math
from typing import Any

import numpy as np

from handout_ml.algorithms.linear import compute_scores
from handout_ml.algorithms.margin import EDGE_TOLERANCE, find_bias_range
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.equation import (
    format_combination,
    format_equation,
    format_factor,
    format_parameters,
    format_sign,
    format_symbols,
    format_weight,
    format_weights,
    join_signed_terms,
)
from handout_ml.explanations.linear import write_class_mapping, write_query
from handout_ml.explanations.numbers import NOISE, parenthesize_negative
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.models.margin import MaxMarginClassifier
from handout_ml.numerics.interior_point import find_basic_multipliers
from handout_ml.validation import get_row_names, to_float_array

MAX_EQUATIONS = 6  # more support vectors than this are not solved by hand


@write_working.register
def write_max_margin(model: MaxMarginClassifier, page: Working, query: Any) -> None:
    """Write the derivation of the line, or the prediction for `query`."""
    page.add_heading("Maximum-margin classifier", 1)
    if query is not None:
        write_query(model, page, query)
        return
    points, alphas, is_hard = to_float_array(model.X_), model.alphas_, not model.slacks_.any()
    _write_objective(model, page, is_hard)
    is_derived = is_hard and len(model.support_) <= MAX_ROWS
    if is_derived:
        alphas = find_basic_multipliers(points, model.signs_, alphas)
    support = np.flatnonzero(alphas)
    page.add_heading("The support vectors")
    page.add_paragraph(f"The support vectors are rows {_format_rows(model, page, model.support_)}.")
    if is_derived and len(support) <= MAX_EQUATIONS:
        _write_derivation(model, page, points, alphas)
    else:
        _write_solver_result(model, page, points, alphas)
    _write_check(model, page, points, alphas)
    page.add_heading("The margin")
    write_margin_width(model, page)
    parameters = format_parameters(model.line_, page.decimals)
    if not model.line_.w.any():
        page.add_answer(f"{parameters}. No line is better than giving every row the same class.")
        return
    page.add_answer(
        f"{parameters}, so the line is "
        f"{format_equation(model.line_, model.X_.columns, page.decimals)} = 0. "
        f"The margin is {page.format_number(model.margin_)} wide. "
        f"The support vectors are rows {_format_rows(model, page, model.support_)}."
    )


def write_margin_width(model: MaxMarginClassifier, page: Working) -> None:
    """Write the margin's width and, if any row has slack, the objective."""
    w, decimals = model.line_.w, page.decimals
    norm = math.hypot(*w)
    if norm:
        square = _format_multiplier(w @ w, decimals)
        squares = page.format_terms(w, lambda value: f"{format_factor(value, decimals)}²")
        root = f"√({square})" if "/" in square else f"√{square}"
        page.add_formula("‖w‖", f"√({squares})", root, format_weight(norm, decimals))
        quotient = f"2 / {format_factor(norm, decimals)}"
        page.add_formula("margin", "2 / ‖w‖", quotient, model.margin_)
    if model.slacks_.any():
        factors = [format_factor(v, decimals) for v in (w @ w, model.C, model.slacks_.sum())]
        page.add_formula("½ ‖w‖² + C Σξ", "½ × {} + {} × {}".format(*factors), model.objective_)


def _format_rows(model: MaxMarginClassifier, page: Working, rows: IndexArray) -> str:
    return page.format_list(get_row_names(model.X_)[rows])


def _format_multiplier(value: float, decimals: int) -> str:
    """Format a multiplier. With columns in millions it is below `NOISE`, but is not 0."""
    if 0 < abs(value) < NOISE:
        return np.format_float_positional(value, decimals + 1, fractional=False).replace("-", "−")
    return format_weight(value, decimals)


def _format_term(multiplier: float, vector: FloatArray, decimals: int) -> str:
    factor = parenthesize_negative(_format_multiplier(multiplier, decimals))
    return f"{factor} × {format_weights(vector, decimals)}"


def _write_objective(model: MaxMarginClassifier, page: Working, is_hard: bool) -> None:
    C = format_weight(model.C, page.decimals)
    if is_hard:
        page.add_paragraph(
            "Find the shortest w for which every row has y (w·x + b) ≥ 1. The margin is the whole "
            f"width between the edges w·x + b = +1 and w·x + b = −1. With C = {C} no row crosses "
            "its edge, so a higher C changes nothing.",
            lead="Hard margin.",
        )
    else:
        page.add_paragraph(
            "The margin is the whole width between the edges w·x + b = +1 and w·x + b = −1. A row "
            "that crosses its own edge has slack ξ = 1 − y (w·x + b). The best line minimises "
            f"½ ‖w‖² + C Σξ, here with C = {C}.",
            lead="Soft margin.",
        )
    write_class_mapping(model, page)


def _write_derivation(
    model: MaxMarginClassifier, page: Working, points: FloatArray, alphas: FloatArray
) -> None:
    """Derive w, b and the multipliers of a hard margin from its support vectors' equations."""
    w, signs, names, decimals = model.line_.w, model.signs_, get_row_names(model.X_), page.decimals
    support, symbols = np.flatnonzero(alphas), format_symbols("w", len(w))
    first = int(support[signs[support].argmin()])  # a −1 row: the right sides become 0 or 2
    others = support[support != first]
    if len(support) < len(model.support_):
        page.add_paragraph(f"Rows {_format_rows(model, page, support)} are enough to fix the line.")
    page.add_paragraph("Each lies on its edge of the margin, where w·x + b = y:")
    page.add_lines(
        f"row {names[row]}:  {format_combination([*points[row], 1], [*symbols, 'b'], decimals)}"
        f" = {format_sign(signs[row])}"
        for row in support
    )
    page.add_heading("The line")
    page.add_paragraph(f"Subtract the equation of row {names[first]} to remove b:")
    differences, right_sides = points[others] - points[first], signs[others] - signs[first]
    _write_equations(page, differences, symbols, right_sides)
    if len(others) == len(w):
        page.add_paragraph("Solve these equations:")
        page.add_formula("w", format_weights(w, decimals))
    else:
        _write_shortest_solution(page, differences, right_sides, (alphas * signs)[others], w)
    _write_bias(model, page, points, first)
    if not page.brief:
        page.add_heading("The multipliers")
        page.add_paragraph(
            "Each support vector has a multiplier α, with Σ α y x = w and Σ α y = 0:"
        )
        symbols = [f"α({names[row]})" for row in support]
        columns = np.vstack([points[support].T, np.ones(len(support))]) * signs[support]
        _write_equations(page, columns[-MAX_ROWS:], symbols, np.append(w, 0)[-MAX_ROWS:])
        page.add_paragraph("The solution has no negative α, as the widest margin requires:")
        for symbol, alpha in zip(symbols, alphas[support], strict=True):
            page.add_formula(symbol, _format_multiplier(alpha, decimals))


def _write_equations(
    page: Working, coefficients: FloatArray, symbols: list[str], right_sides: FloatArray
) -> None:
    equations = (
        f"{format_combination(row, symbols, page.decimals)} = {format_weight(value, page.decimals)}"
        for row, value in zip(coefficients, right_sides, strict=True)
        if row.any()
    )
    page.add_lines(dict.fromkeys(equations))


def _write_shortest_solution(
    page: Working,
    differences: FloatArray,
    right_sides: FloatArray,
    factors: FloatArray,
    w: FloatArray,
) -> None:
    """Write w as a combination of `differences`, when there are fewer equations than weights."""
    decimals = page.decimals
    symbols = ["k"] if len(factors) == 1 else format_symbols("k", len(factors))
    vectors = [format_weights(difference, decimals) for difference in differences]
    combination = " + ".join(f"{k} × {v}" for k, v in zip(symbols, vectors, strict=True))
    relation = (
        "parallel to the segment" if len(factors) == 1 else "a weighted sum of the differences"
    )
    page.add_paragraph(
        f"Many w satisfy this. The shortest is {relation} between the support vectors: "
        f"w = {combination}. Substitute it:"
    )
    if len(factors) == 1:
        substituted = f"k × {vectors[0]}·{vectors[0]}"
        page.add_lines([f"{substituted} = {format_weight(right_sides[0], decimals)}"])
    _write_equations(page, differences @ differences.T, symbols, right_sides)
    for symbol, factor in zip(symbols, factors, strict=True):
        page.add_formula(symbol, _format_multiplier(factor, decimals))
    terms = [_format_term(k, v, decimals) for k, v in zip(factors, differences, strict=True)]
    page.add_formula("w", " + ".join(terms), format_weights(w, decimals))


def _write_bias(model: MaxMarginClassifier, page: Working, points: FloatArray, row: int) -> None:
    (w, b), decimals = model.line_, page.decimals
    page.add_paragraph(f"Row {get_row_names(model.X_)[row]} is on its edge, so it gives b:")
    product = format_factor(points[row] @ w, decimals)
    difference = f"{page.format_number(model.signs_[row])} − {product}"
    page.add_formula("b", "y − w·x", difference, format_weight(b, decimals))


def _write_solver_result(
    model: MaxMarginClassifier, page: Working, points: FloatArray, alphas: FloatArray
) -> None:
    """Write w from the solver's multipliers, and b from a row on an edge."""
    (w, b), signs, decimals = model.line_, model.signs_, page.decimals
    page.add_heading("The line")
    page.add_paragraph(
        "Each support vector has a multiplier α, above 0 and at most C. A row with slack has "
        "α = C. The other multipliers come from a numerical solver, and the check below confirms "
        "them."
    )
    terms = page.format_terms(
        np.flatnonzero(alphas),
        lambda i: _format_term(alphas[i] * signs[i], points[i], decimals),
    )
    page.add_formula("w", "Σ α y x", terms, format_weights(w, decimals))
    min_bias, max_bias = find_bias_range(points @ w, signs)
    if max_bias - min_bias > EDGE_TOLERANCE * max(1, abs(b)):
        ends = [format_weight(min_bias, decimals), format_weight(max_bias, decimals)]
        page.add_tie_note(
            f"Every b from {ends[0]} to {ends[1]} gives the same Σξ. Take the midpoint."
        )
        page.add_formula("b", f"({join_signed_terms(ends)}) / 2", format_weight(b, decimals))
    else:
        _write_bias(model, page, points, int(np.abs(signs - points @ w - b).round(9).argmin()))


def _write_check(
    model: MaxMarginClassifier, page: Working, points: FloatArray, alphas: FloatArray
) -> None:
    """Write each row's position. If there are too many rows, keep the support vectors."""
    names, signs, slacks = get_row_names(model.X_), model.signs_, model.slacks_
    page.add_heading("The check")
    page.add_paragraph(
        "The line is the best one if Σ α y = 0, every row outside the margin has α = 0, and every "
        "row with slack has α = C."
        if slacks.any()
        else "Every row must have y (w·x + b) ≥ 1."
    )
    signed_scores = signs * compute_scores(points, model.line_)
    columns = {"y (w·x + b)": signed_scores} | ({"ξ": slacks, "α": alphas} if slacks.any() else {})
    shown = np.sort(np.argsort(model.alphas_ == 0, kind="stable")[:MAX_ROWS])
    rows = [
        [str(names[i]), format_weights(points[i], page.decimals), format_sign(signs[i])]
        + [_format_multiplier(column[i], page.decimals) for column in columns.values()]
        + [_describe_position(signed_scores[i], slacks[i])]
        for i in shown
    ]
    header = [str(names.name or ""), "x", "y", *columns, "position"]
    page.add_grid(header, rows, model.alphas_[shown] > 0, len(points))
    if slacks.any():
        totals = [format_weight(alphas[signs == sign].sum(), page.decimals) for sign in (1, -1)]
        imbalance = round(float(alphas @ signs / alphas.sum()), 9) * alphas.sum()
        page.add_formula("Σ α y", " − ".join(totals), imbalance)


def _describe_position(signed_score: float, slack: float) -> str:
    if signed_score <= 0:
        return "wrong side" if signed_score else "on the line"
    if slack:
        return "inside the margin"
    return "outside the margin" if signed_score > 1 + 1e-6 else "on its edge"
