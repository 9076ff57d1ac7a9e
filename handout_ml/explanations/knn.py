"""The working of kNN: scale, measure, rank, then vote or take the mean."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.knn import compute_neighbor_weights
from handout_ml.arrays import FloatArray, IndexArray, LabelArray
from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.distance import format_distance_formula, format_distance_terms
from handout_ml.explanations.equation import format_weight
from handout_ml.explanations.numbers import format_count, format_subscript
from handout_ml.explanations.page import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_TERMS,
    Working,
    format_first_terms,
)
from handout_ml.models.knn import KNN, WEIGHTINGS, KComparison, KNNClassifier, KNNRegressor
from handout_ml.numerics.neighbors import Neighbors
from handout_ml.numerics.ties import is_maximum
from handout_ml.scaling import SCALES
from handout_ml.validation import get_label_order, get_row_names

MIN_RANKED_ROWS = 10  # rows shown if the table is too long to show whole
MAX_PAIRED_COLUMNS = 4  # with more, the scaled values get their own table, so that both fit on A4
MAX_WEIGHT_EXPONENT = 9  # weights beyond 10⁹ or 10⁻⁹ are shown relative to the largest


@write_working.register
def write_knn(model: KNN, page: Working, query: Any) -> None:
    if query is None:
        _write_title(model, page, [model.k])
        _write_training(model, page)
        return
    ranking = _write_search(model, page, query, [model.k])
    _write_distance_tie(model, page, ranking, model.k)
    page.add_heading("Take the vote" if isinstance(model, KNNClassifier) else "Take the mean")
    write_decision(model, page, ranking.keep_nearest(model.k))


@write_working.register
def write_k_comparison(comparison: KComparison, page: Working, query: Any) -> None:
    check_no_query(query, "A comparison of k values")
    model, k_values = comparison.model, comparison.k_values
    ranking = _write_search(model, page, comparison.query, k_values)
    answers = []
    for k in k_values:
        page.add_heading(f"k = {k}")
        _write_distance_tie(model, page, ranking, k)
        answers.append(f"{_write_prediction(model, page, ranking.keep_nearest(k))} for k = {k}")
    page.add_answer(f"{model.y_.name} is {'; '.join(answers)}.")


def _write_title(model: KNN, page: Working, k_values: list[int]) -> None:
    task = "classification" if isinstance(model, KNNClassifier) else "regression"
    page.add_heading(f"kNN {task}, k = {', '.join(map(str, k_values))}", 1)


def _write_training(model: KNN, page: Working) -> None:
    row_count = len(model.X_)
    page.add_paragraph(f"Fitting kNN only stores the table, here {format_count(row_count, 'row')}.")
    if model.effective_scale:
        _write_scaling(model, page, np.arange(min(row_count, MAX_ROWS)), None)
    else:
        page.add_table(pd.concat([model.X_, model.y_], axis="columns"))
    page.add_paragraph("The calculation needs a new row. To see it: explain(model, query=[…]).")


def _write_search(model: KNN, page: Working, query: Any, k_values: list[int]) -> Neighbors:
    """Write every step up to the ranking of the rows, and return that ranking."""
    _write_title(model, page, k_values)
    row = model.validate_query_row(query)
    (point,) = model.encode_queries(row)
    values = point if model.categories_ is None else row.iloc[0].tolist()
    page.add_paragraph(f"The query is q: {page.format_record(model.X_.columns, values)}.")
    row_count, max_k = len(model.X_), max(k_values)
    count = row_count if row_count <= MAX_ROWS else min(row_count, max(MIN_RANKED_ROWS, max_k + 1))
    ranking = model.build_search(count).find_nearest(point[None])
    if model.effective_scale:
        _write_scaling(model, page, np.sort(ranking.rows[0, :MAX_ROWS]), point)
    page.add_heading(f"Measure the {model.metric.capitalize()} distance from q to each row")
    page.add_formula("d(x, q)", format_distance_formula("x", "q", model.metric))
    if model.metric == "hamming":
        page.add_paragraph("[a ≠ b] is 1 if a and b differ, and 0 if not. No scaling is needed.")
    if not page.brief:
        _write_distances(model, page, ranking.keep_nearest(MAX_ROWS), point, values)
    if len(k_values) == 1:
        page.add_heading(f"Rank the rows and keep the nearest {max_k}")
    else:
        page.add_heading("Rank the rows")
    _write_rank_table(model, page, ranking, MAX_ROWS, row_count, max_k)
    return ranking


def _write_scaling(model: KNN, page: Working, rows: IndexArray, query: FloatArray | None) -> None:
    page.add_heading("Scale each column")
    if is_minmax := model.scale == "minmax":
        page.add_formula("Xs", "(X − Min) / (Max − Min)")
    else:
        page.add_formula("Xs", "(X − mean) / standard deviation")
        page.add_lines(["mean = ΣX / N", "standard deviation = √(Σ(X − mean)² / N), not N − 1"])
    origins, spreads = model.scaling_
    names = [str(name) for name in model.X_.columns[: MAX_COLUMNS // 2]]
    for column, name in enumerate(names):
        origin, divisor = page.format_operand(origins[column]), page.format_number(spreads[column])
        if np.ptp(model.points_[:, column]) == 0:
            divisor = "1, since the column is constant"
        elif is_minmax:
            divisor = f"({page.format_number(origins[column] + spreads[column])} − {origin})"
        page.add_formula(f"scaled {name}", f"({name} − {origin}) / {divisor}")
    page.add_abridged_note(len(names), len(origins), "column")
    points, row_names = model.points_[rows], list(get_row_names(model.X_)[rows])
    if query is not None:
        points, row_names = np.vstack([points, query]), [*row_names, "q"]
    given = list(zip(names, points.T, strict=False))
    scaled = list(
        zip([f"scaled {n}" for n in names], model.scaling_.scale_points(points).T, strict=False)
    )
    for columns in [given + scaled] if len(names) <= MAX_PAIRED_COLUMNS else [given, scaled]:
        header, values = zip(*columns, strict=True)
        cells = zip(map(str, row_names), *values, strict=True)
        page.add_grid(
            [get_row_header(model.X_), *header], cells, np.arange(len(points)) == len(rows)
        )
    page.add_abridged_note(len(rows), len(model.X_), "row")


def _write_distances(
    model: KNN, page: Working, ranking: Neighbors, point: FloatArray, values: Any
) -> None:
    """Write each distance in row order. `point` is the query encoded, and `values` as given."""
    names, scale = get_row_names(model.X_), model.scaling_.scale_points
    for row, distance in sorted(zip(ranking.rows[0], ranking.distances[0], strict=True)):
        if model.metric == "hamming":
            cells = zip(model.X_.iloc[row], values, strict=True)
            terms = [f"[{page.format_cell(a)} ≠ {page.format_cell(b)}]" for a, b in cells]
            mismatches = (model.points_[row] != point).astype(int)
            steps = [page.format_terms(terms, str), page.format_terms(mismatches)]
        else:
            scaled_row = scale(model.points_[row])
            steps = [format_distance_terms(page, scaled_row, scale(point), model.metric)]
        page.add_formula(f"d({names[row]}, q)", *steps, distance)
    if (count := ranking.rows.shape[1]) < len(names):
        page.add_paragraph(
            f"Showing the nearest {count} of {len(names):,} rows.", lead="Shortened."
        )
    if model.effective_scale:
        page.add_paragraph("The scaled values are shown rounded. The distances use them unrounded.")


def _write_rank_table(
    model: KNN, page: Working, ranking: Neighbors, max_rows: int, total: int, k: int
) -> None:
    distances, rows = ranking.distances[0], ranking.rows[0, :max_rows]
    names, outputs = map(str, get_row_names(model.X_)[rows]), model.y_.iloc[rows].tolist()
    page.add_grid(
        ["rank", get_row_header(model.X_), "distance", str(model.y_.name)],
        zip(range(1, len(rows) + 1), names, distances, outputs, strict=False),
        mark=np.arange(len(rows)) < k,
    )
    page.add_abridged_note(len(rows), total, "row")


def write_ranking(model: KNN, page: Working, ranking: Neighbors, max_rows: int, total: int) -> None:
    """Write up to `max_rows` of `total` rows in order of distance, and any tie at rank k."""
    _write_rank_table(model, page, ranking, max_rows, total, model.k)
    _write_distance_tie(model, page, ranking, model.k)


def _write_distance_tie(model: KNN, page: Working, ranking: Neighbors, k: int) -> None:
    names = get_row_names(model.X_)[ranking.rows[0]]
    if tie := describe_distance_tie(ranking.distances[0], names, k):
        page.add_tie_note(tie)


def describe_distance_tie(distances: FloatArray, names: pd.Index, k: int) -> str:
    """Describe a tie between the rows at ranks k and k + 1, or return "" if there is none."""
    if len(distances) <= k or distances[k - 1] != distances[k]:
        return ""
    *others, last = format_first_terms(names[distances == distances[k]], str)
    subject = "row is" if np.sum(distances[:k] == distances[k]) == 1 else "rows are"
    return f"Rows {', '.join(others)} and {last} are equally far away. The earlier {subject} kept."


def describe_vote_tie(votes: FloatArray, classes: LabelArray, page: Working) -> str:
    """Describe a tie in the `votes` of one query, or return "" if there is none."""
    order = get_label_order(classes)
    first, *others = map(page.format_cell, classes[order][is_maximum(votes[order])])
    if not others:
        return ""
    return f"{first} and {', '.join(others)} have equal votes. {first} sorts first, so it wins."


def write_decision(model: KNN, page: Working, neighbors: Neighbors) -> None:
    """Write the vote or the mean of one query's k neighbours, and the answer."""
    page.add_answer(f"{model.y_.name} = {_write_prediction(model, page, neighbors)}.")


def _write_prediction(model: KNN, page: Working, neighbors: Neighbors) -> str:
    """Write the vote or the mean of one query's neighbours, and return the formatted result."""
    weights = _write_weights(page, neighbors.distances[0], WEIGHTINGS[model.weights])
    (prediction,) = model.decode_predictions(model.predict_from_neighbors(neighbors))
    result = page.format_cell(prediction)
    if isinstance(model, KNNClassifier):
        _write_vote(model, page, neighbors, weights)
    elif isinstance(model, KNNRegressor):
        _write_mean(page, model.values_[neighbors.rows[0]], weights, result)
    return result


def _write_weights(page: Working, distances: FloatArray, power: int) -> FloatArray | None:
    """Write the weights 1/d or 1/d² and return them, or return None for equal weights."""
    if power == 0:
        return None
    (weights,), nearest = compute_neighbor_weights(distances[None], power), distances[0]
    exponent = "²" * (power == 2)
    if nearest == 0:
        page.add_paragraph(
            f"The weight 1/d{exponent} has no value at d = 0, so the rows at distance 0 get "
            "weight 1 and the rest get 0."
        )
    elif abs(power * np.log10(nearest)) > MAX_WEIGHT_EXPONENT:
        page.add_paragraph(f"Each weight 1/d{exponent} is divided by the largest weight.")
        page.add_formula("weights w", _format_weights(page, weights, ", "))
    else:
        weights = weights / nearest**power
        page.add_formula("w", f"1/d{exponent}")
        for rank, distance in enumerate(distances[:MAX_TERMS], start=1):
            fraction = f"1/{page.format_number(distance)}{exponent}"
            weight = format_weight(weights[rank - 1], page.decimals)
            page.add_formula(f"w{format_subscript(rank)}", fraction, weight)
        page.add_abridged_note(MAX_TERMS, len(weights), "weight")
    return weights


def _format_weights(page: Working, weights: Any, separator: str = " + ") -> str:
    return page.format_terms(weights, lambda w: format_weight(w, page.decimals), separator)


def _write_vote(
    model: KNNClassifier, page: Working, neighbors: Neighbors, weights: FloatArray | None
) -> None:
    codes = model.codes_[neighbors.rows[0]]
    for code in np.unique(codes)[:MAX_ROWS]:
        name = f"votes for {page.format_cell(model.classes_[code])}"
        if weights is None:
            page.add_formula(name, str(np.sum(codes == code)))
        else:
            terms = weights[codes == code]
            total = format_weight(terms.sum(), page.decimals)
            decimal = [page.format_number(terms.sum())] * ("/" in total)  # easier to compare
            page.add_formula(name, _format_weights(page, terms), total, *decimal)
    page.add_abridged_note(MAX_ROWS, len(np.unique(codes)), "class", "classes")
    if tie := describe_vote_tie(model.count_votes(neighbors)[0], model.classes_, page):
        page.add_tie_note(tie)


def _write_mean(page: Working, values: FloatArray, weights: FloatArray | None, mean: str) -> None:
    if len(values) == 1:
        page.add_formula("ŷ", "the neighbour's value", mean)
    elif weights is None:
        page.add_formula("ŷ", "Σy / k", f"({page.format_terms(values)}) / {len(values)}", mean)
    else:
        products = page.format_terms(
            range(len(values)),
            lambda i: f"{_format_weights(page, [weights[i]])} × {page.format_operand(values[i])}",
        )
        fraction = f"({products}) / ({_format_weights(page, weights)})"
        page.add_formula("ŷ", "Σwy / Σw", fraction, mean)


def format_hyperparameters(model: KNN) -> str:
    """Format k, and the other hyperparameters that differ from their defaults."""
    parts = [
        f"k = {model.k}",
        {"distance": "weights 1/d", "inverse_square": "weights 1/d²"}.get(model.weights),
        model.metric != "euclidean" and model.metric.capitalize(),
        model.effective_scale and SCALES[model.scale],
    ]
    return ", ".join(part for part in parts if part)


def get_row_header(table: pd.DataFrame) -> str:
    """Return the header for a column of row names."""
    return str(table.index.name or "row")
