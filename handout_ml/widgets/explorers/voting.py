"""The explorer of a voting model. Moving a weight changes only the sum, so no voter runs again."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from handout_ml.algorithms.voting import sum_weighted_votes
from handout_ml.arrays import FloatArray
from handout_ml.explanations.page import MAX_ROWS
from handout_ml.figures.dispatch import View
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Scene
from handout_ml.figures.tally import create_tally_panel
from handout_ml.figures.voting import (
    PLANE_ALT,
    SCORES_ALT,
    VotingFigure,
    compute_score,
    create_scores_panel,
    create_voting_figure,
    format_score,
    get_rows,
    get_score_name,
    is_numeric_table,
)
from handout_ml.model_selection.folds import make_folds
from handout_ml.models.voting import VotingEnsemble
from handout_ml.validation import encode_ordered_labels, find_name
from handout_ml.widgets.controls import FeatureMenus, create_dropdown
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.tally import WeightSliders
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

FOLD_COUNT = 5
GRID_SIZE = 90
VOTING_OPTIONS = [("hard", "labels"), ("soft", "probabilities")]


@build_explorer.register
def _build_voting_explorer(model: VotingEnsemble, view: View) -> Explorer:
    initial = clone(model).fit(view.X, view.y)
    sliders = WeightSliders(initial.names_, initial.given_weights_)
    controls: dict[str, Any] = dict(sliders.controls)
    if initial.kind_ != "numbers" and all(hasattr(m, "predict_proba") for m in initial.models_):
        controls["kind"] = create_dropdown("voting", VOTING_OPTIONS, initial.kind_)
    initial_data = Dataset(initial.X_, initial.y_, getattr(initial, "classes_", ()))
    has_plane = is_numeric_table(initial.X_)
    initial_query = get_query_point(initial, view.query) if has_plane else view.query
    menus = _create_feature_menus(initial, view)

    @cached(2)
    def fit_voters(data: Dataset, kind: str) -> ScoredEnsemble:
        fitted = copy(initial) if data is initial_data else _refit_ensemble(initial, data.X, data.y)
        fitted.kind_ = kind
        return ScoredEnsemble(fitted)

    @cached(4)
    def predict_grid(
        ensemble: ScoredEnsemble, features: tuple[Any, ...], fixed_row: tuple[float, ...] | None
    ) -> tuple[VotingFigure, list[Any]]:
        """The window comes from the unedited table, so it stays fixed while a point is dragged."""
        figure = create_voting_figure(initial, View(), features, initial_query)
        figure = figure.with_model(ensemble.model)
        grid = figure.create_grid(None if fixed_row is None else np.array(fixed_row), GRID_SIZE)
        return figure, list(ensemble.model.iterate_votes(grid))

    def render_scene(state: State, page: NumbersPage) -> Scene:
        ensemble = fit_voters(state.data, state.get("kind", initial.kind_))
        weights, query = sliders.get_weights(state, page), state["query"]
        score = ensemble.score_vote(weights)
        title = f"{format_score(initial, score)} {ensemble.score_source}"
        rows = list(zip(initial.names_, weights / weights.sum(), ensemble.scores, strict=True))
        header = ["voter", "weight", get_score_name(initial)]
        page.add_grid(header, [*rows[:MAX_ROWS], ("vote", 1, score)])
        if has_plane:
            features = menus.get_features(state)
            is_shown = initial.X_.columns.isin(features)
            fixed_row = None if query is None else tuple(np.where(is_shown, 0, query))
            figure, votes = predict_grid(ensemble, features, fixed_row)
            panel = figure.create_panel(votes, weights, query, title, is_draggable=True)
        else:
            panel = create_scores_panel(initial, ensemble.scores, score, title)
        alt = PLANE_ALT if has_plane else SCORES_ALT
        if query is None:
            return Scene([panel], alt)
        tally = replace(ensemble.model.tally(query), given_weights=weights)
        panels = [replace(panel, size=(250, panel.size[1])), create_tally_panel(tally, 190)]
        return Scene(panels, f"{alt} Beside it, the vote on the query.")

    def drag_query(state: State, event: PointerEvent) -> None:
        columns = initial.X_.columns.get_indexer_for(list(menus.get_features(state)))
        state["query"] = event.move_point(state["query"], columns.tolist())

    return Explorer(
        controls | menus.controls if has_plane else controls,
        render_scene,
        variables={"query": initial_query},
        data=initial_data,
        is_editable=has_plane,
        on_drag={"query": drag_query} if has_plane and initial_query is not None else None,
    )


def _create_feature_menus(model: VotingEnsemble, view: View) -> FeatureMenus:
    """Return menus for two columns or, for a regressor's curve, one column."""
    columns = model.X_.columns
    if model.kind_ != "numbers":
        return FeatureMenus(columns, view.features)
    feature = find_name((view.features or columns)[0], columns)
    menus = FeatureMenus([feature], None)
    if len(columns) > 1:
        options = [(str(name), name) for name in columns]
        menus.controls["x_feature"] = create_dropdown("x axis", options, feature)
    return menus


def _refit_ensemble(model: VotingEnsemble, X: pd.DataFrame, y: pd.Series | None) -> Any:
    """Return a copy of `model` fitted to `X`, as an array if `model` was fitted to one."""
    fitted = clone(model).fit(X if hasattr(model, "feature_names_in_") else X.to_numpy(), y)
    if hasattr(model, "classes_"):  # keep every class and its index, though `y` may lack one
        fitted.codes_ = model.classes_.searchsorted(fitted.classes_)[fitted.codes_]
        fitted.classes_ = model.classes_
    return fitted


class ScoredEnsemble:
    """A fitted `model`, with each voter's cross-validated votes and score.

    On its own training rows, a voter that memorizes them would appear to be the best.
    """

    def __init__(self, model: VotingEnsemble) -> None:
        self.model = model
        table, self._actual = get_rows(model, View())
        try:
            self._votes = self._predict_held_out()
            self.score_source = f"by {FOLD_COUNT}-fold cross-validation"
        except ValueError:  # too few rows to hold out a fold
            self._votes = np.array(list(model.iterate_votes(table)), dtype=float)
            self.score_source = "on the training rows"
        self.scores = [compute_score(model, votes, self._actual) for votes in self._votes]

    def score_vote(self, weights: FloatArray) -> float:
        """Return the score of the vote with these `weights`."""
        return compute_score(self.model, sum_weighted_votes(weights, self._votes), self._actual)

    def _predict_held_out(self) -> FloatArray:
        model, classes = self.model, None
        shape = [len(model.models_), len(model.X_)]
        if model.kind_ != "numbers":
            classes = encode_ordered_labels(model.y_)[1]
            shape.append(len(model.classes_))
        votes = np.empty(shape)
        for training_rows, test_rows in make_folds(FOLD_COUNT, len(model.X_), classes):
            fitted = _refit_ensemble(
                model, model.X_.take(training_rows), model.y_.take(training_rows)
            )
            fitted.kind_ = model.kind_
            votes[:, test_rows] = list(fitted.iterate_votes(model.X_.take(test_rows)))
        return votes
