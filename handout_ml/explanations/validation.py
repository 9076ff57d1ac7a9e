"""The working of cross-validation: each fold's model and predictions, then the pooled score."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from handout_ml.arrays import IndexArray
from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.equation import format_equation
from handout_ml.explanations.knn import (
    describe_distance_tie,
    describe_vote_tie,
    format_hyperparameters,
    get_row_header,
)
from handout_ml.explanations.page import MAX_ROWS, Working, format_first_terms
from handout_ml.explanations.regression import format_regression_line
from handout_ml.explanations.regression_errors import format_error_metrics, write_errors
from handout_ml.model_selection import CrossValidation
from handout_ml.model_selection.knn_fast_path import has_fast_path, iterate_held_out_neighbors
from handout_ml.models.base import Model
from handout_ml.models.id3 import ID3
from handout_ml.models.knn import KNN
from handout_ml.models.regression import LinearRegression

MAX_FOLDS = 10  # written one by one
SAMPLE_ROWS = 5  # rows shown for each fold, when the table is too long to show whole
MAX_REFITTED_ROWS = 1_000  # a longer table gets no neighbours or fold models, which take time

METHOD_DESCRIPTIONS = {
    "loo": "Each row is a fold of its own.",
    "given": "Each row's fold was given.",
    "in order": "The rows are divided into folds in the table's order, with no shuffling.",
    "shuffled": "The rows are assigned to the folds at random.",
    "stratified": "The rows are assigned at random, so that each fold has its share of each class.",
}


class RowDetail(NamedTuple):
    """What led to one held-out prediction: its neighbours or its model, and any tie."""

    text: str
    tie: str = ""


@write_working.register
def write_cross_validation(result: CrossValidation, page: Working, query: Any) -> None:
    write_title(result, page, query)
    page.add_paragraph(
        f"{METHOD_DESCRIPTIONS[result.folds.method]} Each fold is held out once: a new model "
        "is fitted to the other rows only, and predicts the held-out rows."
    )
    if result.folds.is_leave_one_out:
        _write_leave_one_out(result, page)
    else:
        _write_folds(result, page)
    write_scores(result, page)


def write_title(result: CrossValidation, page: Working, query: Any) -> None:
    """Write the names of the method and the model."""
    check_no_query(query, "Cross-validation")
    model = " ".join(repr(result.model).split())
    if isinstance(result.model, KNN):
        model = f"kNN, {format_hyperparameters(result.model)}"
    elif model == "LinearRegression()":
        model = "linear regression"
    page.add_heading(f"{result.folds} cross-validation of {model}", 1)


def _write_leave_one_out(result: CrossValidation, page: Working) -> None:
    rows = np.arange(min(len(result.X), MAX_ROWS))
    details, header = _describe_neighbors(result, page, rows), ""
    if format_fold_model(result, page, 0):
        header = "model fitted to the other rows"
        for row in rows.tolist():
            lines = format_fold_model(result, page, result.folds.fold_indices[row])
            details[row] = RowDetail("; ".join(lines))
    write_held_out_rows(result, page, rows, len(result.X), details, header)


def _write_folds(result: CrossValidation, page: Working) -> None:
    folds, max_rows = result.folds, MAX_ROWS if len(result.X) <= 2 * MAX_ROWS else SAMPLE_ROWS
    splits = [folds.split(index) for index in range(min(len(folds), MAX_FOLDS))]
    shown_rows = np.concatenate([test_rows[:max_rows] for _, test_rows in splits])
    details = _describe_neighbors(result, page, shown_rows)
    for index, (training_rows, test_rows) in enumerate(splits):
        page.add_heading(f"Fold {folds.names[index]}")
        names = page.format_list(result.X.index[training_rows])
        page.add_paragraph(f"Training rows: {names}.")
        if has_fast_path([result.model]) and result.model.effective_scale and not page.brief:
            _write_scaling(result.fit_fold(index), page)
        if lines := format_fold_model(result, page, index):
            page.add_lines(lines)
        write_held_out_rows(result, page, test_rows[:max_rows], len(test_rows), details)
        name = "errors" if result.is_classification else "Σ(θ̂ − θ)²"
        page.add_formula(f"{name} in this fold", result.fold_losses[index])
    page.add_abridged_note(len(splits), len(folds), "fold")


def format_fold_model(result: CrossValidation, page: Working, fold_index: int) -> list[str]:
    """Format one fold's line or tree. Return [] for a model that has no short description."""
    is_describable = isinstance(result.model, Model) and not isinstance(result.model, KNN)
    if not is_describable or len(result.X) > MAX_REFITTED_ROWS:
        return []
    model = result.fit_fold(fold_index)
    if isinstance(model, ID3):
        return format_first_terms(model.rules(), str)
    if isinstance(model, LinearRegression):
        return [format_regression_line(model, page.decimals)]
    if hasattr(model, "get_line"):
        return [f"w·x + b = {format_equation(model.get_line(), result.X.columns, page.decimals)}"]
    return []


def _write_scaling(model: KNN, page: Working) -> None:
    formulas = [
        f"({name} − {page.format_operand(origin)}) / {page.format_number(spread)}"
        for name, origin, spread in zip(model.X_.columns, *model.scaling_, strict=True)
    ]
    text = page.format_terms(formulas, str, "; ")
    page.add_paragraph(f"Scaling, calculated from these rows only: {text}.")


def _describe_neighbors(
    result: CrossValidation, page: Working, shown_rows: IndexArray
) -> dict[int, RowDetail]:
    """Describe the neighbours of each of `shown_rows`. Return {} if the model is not kNN."""
    if len(result.X) > MAX_REFITTED_ROWS or not has_fast_path([result.model]):
        return {}
    model, details = clone(result.model).fit(result.X, result.y), {}
    count = min(model.k + 1, len(result.X) - int(result.folds.sizes.max()))  # one more, for ties

    def format_neighbor(neighbor: tuple[Any, Any, float]) -> str:
        name, output, distance = neighbor
        return f"{name} ({page.format_cell(output)}, {page.format_number(distance)})"

    for rows, neighbors in iterate_held_out_neighbors(model, result.folds, count):
        nearest = neighbors.keep_nearest(model.k)
        votes = model.count_votes(nearest) if result.is_classification else None
        for index in np.flatnonzero(np.isin(rows, shown_rows)):
            distances, outputs = neighbors.distances[index], result.y.iloc[nearest.rows[index]]
            names = result.X.index[neighbors.rows[index]]
            ties = [describe_distance_tie(distances, names, model.k)]
            if votes is not None:
                ties.append(describe_vote_tie(votes[index], model.classes_, page))
            triples = list(zip(names, outputs, distances, strict=False))
            text = page.format_list(triples, format_neighbor)
            details[int(rows[index])] = RowDetail(text, " ".join(filter(None, ties)))
    return details


def write_held_out_rows(
    result: CrossValidation,
    page: Working,
    rows: IndexArray,
    total: int,
    details: dict[int, RowDetail] | None = None,
    details_header: str = "",
) -> None:
    """Write `rows`, of `total` held-out rows, with their predictions. Errors are highlighted."""
    names = result.X.index[rows]
    columns: dict[str, Any] = {}
    if details and (details_header or not page.brief):
        header = details_header or f"neighbours ({result.y.name}, distance)"
        columns[header] = [details[row].text for row in rows]
    columns["predicted"] = result.predictions[rows].tolist()
    columns["actual"] = result.y.iloc[rows].tolist()
    if result.is_classification:
        columns["result"] = np.where(result.is_wrong[rows], "wrong", "right").tolist()
    else:
        columns["θ̂ − θ"] = result.errors.residuals[rows]
    page.add_grid(
        [f"{get_row_header(result.X)} held out", *columns],
        zip(map(str, names), *columns.values(), strict=True),
        mark=result.is_wrong[rows] if result.is_classification else None,
        total=total,
    )
    names_by_tie = defaultdict(list)
    for name, row in zip(names, rows, strict=True):
        if details and details[row].tie:
            names_by_tie[details[row].tie].append(name)
    for tie, tied_names in names_by_tie.items():
        page.add_tie_note(f"For {page.format_list(tied_names)}: {tie}")


def write_scores(result: CrossValidation, page: Working) -> None:
    """Write the scores over all the folds, and the answer."""
    page.add_heading("Score all the predictions together")
    if not result.is_classification:
        write_errors(result.errors, page)
        page.add_answer(f"{format_error_metrics(result.errors, page)}.")
        return
    write_pooled_score(result, page)
    error, accuracy = (page.format_number(result.scores[name]) for name in ("error", "accuracy"))
    page.add_formula("accuracy", "1 − error", f"1 − {error}", accuracy)
    row_count, correct_count = len(result.X), int((~result.is_wrong).sum())
    page.add_answer(
        f"{correct_count:,} of {row_count:,} right: accuracy = {accuracy}, error = {error}."
    )


def write_pooled_score(result: CrossValidation, page: Working) -> None:
    """Write how the folds' losses add up to the error, or to the RMSE."""
    losses, row_count = result.fold_losses, len(result.X)
    sums = [page.format_number(losses.sum())]
    if not result.folds.is_leave_one_out:
        sums.insert(0, f"({page.format_terms(losses)})")
    fractions = [f"{total} / {row_count}" for total in sums]
    if result.is_classification:
        page.add_formula("error", "errors in all folds / N", *fractions, result.scores["error"])
    else:
        roots = [f"√({fraction})" for fraction in fractions]
        page.add_formula("RMSE", "√(Σ(θ̂ − θ)² / N)", *roots, result.scores["rmse"])
