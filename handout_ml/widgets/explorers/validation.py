"""The cross-validation explorer: the number of folds, and each fold's fitted model."""

import numpy as np

from handout_ml.errors import InputError
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.validation import (
    format_fold_model,
    write_held_out_rows,
    write_pooled_score,
)
from handout_ml.figures.dispatch import View
from handout_ml.figures.scene import Scene
from handout_ml.figures.validation import (
    STRIPS_ALT,
    create_model_panel,
    create_strips_panel,
    has_plane,
)
from handout_ml.model_selection import CrossValidation, cross_validate
from handout_ml.model_selection.folds import make_folds
from handout_ml.model_selection.neighbor_table import NeighborVotes
from handout_ml.validation import encode_labels
from handout_ml.widgets.controls import create_checkbox, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

MAX_FOLDS = 20  # on the slider, unless the result has more
MAX_LISTED_ROWS = 5
MODEL_ALT = "Beside them is the model that was fitted without the selected fold."


@build_explorer.register
def _build_validation_explorer(initial: CrossValidation, view: View) -> Explorer:
    row_count, fold_count = len(initial.X), len(initial.folds)
    is_shuffled = initial.folds.method in ("shuffled", "stratified")
    controls = {"fold": create_int_slider("fold shown", 1, 1, fold_count)}
    # A table of neighbours has no model, and supports only leave-one-out.
    has_model = not isinstance(initial, NeighborVotes)
    # An added row would belong to none of the folds that the caller gave.
    is_editable = has_model and initial.folds.method != "given" and has_plane(initial, view)
    classes = encode_labels(initial.y)[0] if initial.is_classification else ()
    initial_data = Dataset(initial.X, initial.y, classes)
    if has_model:
        max_count = max(fold_count, min(row_count, MAX_FOLDS))
        controls = {"count": create_int_slider("folds", fold_count, 2, max_count), **controls}
        controls["shuffle"] = create_checkbox("shuffle", is_shuffled)

    @cached(2 * MAX_FOLDS)
    def run_cross_validation(data: Dataset, count: int, shuffle: bool) -> CrossValidation:
        if (data, count, shuffle) == (initial_data, fold_count, is_shuffled):
            return initial
        return cross_validate(initial.model, data.X, data.y, count, shuffle, initial.random_state)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        data, shuffle = state.data, state.get("shuffle", False)
        if len(data.X) < 2:
            raise InputError("Cross-validation needs at least 2 rows. Add another point first.")
        count = fold_count
        if has_model:
            count = state.limit_slider("count", min(len(data.X), max(fold_count, MAX_FOLDS)))
        fold_index = state.limit_slider("fold", count) - 1
        try:
            result = run_cross_validation(data, count, shuffle)
        except ValueError as error:  # too few rows, or only one class, is left for training
            folds = make_folds(count, len(data.X), None, shuffle, initial.random_state)
            page.add_paragraph(str(error), lead="The model can't be fitted on these folds.")
            return Scene([create_strips_panel(folds, data.X.index, None, fold_index)], STRIPS_ALT)
        strips = create_strips_panel(result.folds, result.X.index, result, fold_index)
        model_panel = create_model_panel(result, fold_index, view, initial) if has_model else None
        _write_fold(result, page, fold_index)
        is_in_plane = model_panel is not None and not model_panel.diagram
        if is_in_plane and (lines := format_fold_model(result, page, fold_index)):
            page.add_lines(lines)
        write_pooled_score(result, page)
        if model_panel is None:
            return Scene([strips], STRIPS_ALT)
        return Scene([strips, model_panel], f"{STRIPS_ALT} {MODEL_ALT}")

    def select_fold(state: State, event: PointerEvent) -> None:
        state["fold"] = event.index + 1

    return Explorer(
        controls,
        render_scene,
        data=initial_data,
        is_editable=is_editable,
        on_click={"fold": select_fold},
    )


def _write_fold(result: CrossValidation, page: NumbersPage, fold_index: int) -> None:
    training_rows, test_rows = result.folds.split(fold_index)
    text = f"Train on {format_count(len(training_rows), 'row')}, test on {len(test_rows):,}."
    if len(test_rows) > MAX_LISTED_ROWS:
        losses = result.is_wrong if result.is_classification else abs(result.errors.residuals)
        test_rows = test_rows[np.argsort(-1.0 * losses[test_rows], kind="stable")]
        first_rows = "Wrong predictions" if result.is_classification else "The largest residuals"
        text += f" {first_rows} are listed first."
    page.add_paragraph(text, lead=f"Fold {result.folds.names[fold_index]}.")
    write_held_out_rows(result, page, test_rows[:MAX_LISTED_ROWS], len(test_rows))
    page.link_rows(test_rows[:MAX_LISTED_ROWS])
