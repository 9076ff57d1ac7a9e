"""The kNN explorer: k, the weighting, the scaling and a draggable query."""

from copy import copy
from math import isqrt
from typing import Any

import numpy as np
from sklearn.base import clone

from handout_ml.arrays import FloatArray
from handout_ml.explanations.knn import write_decision, write_ranking
from handout_ml.figures.dispatch import View
from handout_ml.figures.knn import PLANE_ALT, KNNFigure, build_ranking_scene, create_knn_figure
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Mark, Scene
from handout_ml.models.knn import KNN
from handout_ml.numerics.neighbors import Neighbors
from handout_ml.scaling import SCALES
from handout_ml.widgets.controls import FeatureMenus, create_dropdown, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.query_sliders import QuerySliders, compute_default_query
from handout_ml.widgets.state import NumbersPage, State, cached

MAX_K = 25  # on the slider, unless the model's k is larger
GRID_SIZE = 90
MAX_GRID_NEIGHBORS = 250_000  # a larger k gets a coarser grid
MAX_LISTED_ROWS = 7
MAX_QUERY_MENUS = 8
WEIGHTING_OPTIONS = [("equal", "uniform"), ("1/d", "distance"), ("1/d²", "inverse_square")]


@build_explorer.register
def _build_knn_explorer(model: KNN, view: View) -> Explorer:
    initial = clone(model).fit(view.X, view.y)
    max_k = max(MAX_K, initial.k)
    controls = {
        "k": create_int_slider("k", initial.k, 1, min(len(initial.X_), max_k)),
        "weights": create_dropdown("weights", WEIGHTING_OPTIONS, initial.weights),
    }
    if initial.categories_ is not None:
        return _build_hamming_explorer(initial, view, controls)
    scale_options = [(label, option) for option, label in SCALES.items()]
    controls["scale"] = create_dropdown("scaling", scale_options, initial.scale)
    initial_query = get_query_point(initial, view.query)
    if initial_query is None:
        initial_query = compute_default_query(initial.points_)
    menus = FeatureMenus(initial.X_.columns, view.features)
    sliders = QuerySliders(initial.X_.columns, initial.points_, initial_query, menus)

    @cached(len(SCALES))
    def create_initial_figure(scale: str | None, features: tuple[Any, ...]) -> KNNFigure:
        """The window comes from the unedited table, so it stays fixed while a point is dragged."""
        fitted = clone(initial).set_params(scale=scale).fit(initial.X_, initial.y_)
        return create_knn_figure(fitted, View(), features, initial_query)

    @cached(len(SCALES))
    def create_search(
        data: Dataset, scale: str | None, features: tuple[Any, ...], fixed_row: tuple[float, ...]
    ) -> GridSearch:
        fitted = clone(initial).set_params(k=1, scale=scale).fit(data.X, data.y)
        figure = create_initial_figure(scale, features).with_training_rows(fitted)
        return GridSearch(fitted, figure, np.array(fixed_row), min(len(data.X), max_k))

    def render_scene(state: State, page: NumbersPage) -> Scene:
        query, features = sliders.update_query(state), menus.get_features(state)
        fixed_row = np.where(initial.X_.columns.isin(features), 0, query)
        search = create_search(state.data, state["scale"], features, tuple(fixed_row))
        fitted = _copy_model(search.model, state.limit_slider("k", search.max_k), state["weights"])
        ranking = search.query_search.find_nearest(query[None])
        _write_numbers(fitted, page, ranking)
        background, neighbors = search.get_background(fitted), ranking.keep_nearest(fitted.k)
        panel = search.figure.create_panel(fitted, background, query, neighbors, is_draggable=True)
        return Scene([panel], PLANE_ALT)

    return Explorer(
        controls | menus.controls | sliders.controls,
        render_scene,
        variables=sliders.variables,
        data=Dataset(initial.X_, initial.y_, getattr(initial, "classes_", ())),
        on_drag={"query": sliders.handle_drag},
    )


class GridSearch:
    """The neighbours of a grid of points, found once for every k and weighting."""

    def __init__(self, model: KNN, figure: KNNFigure, fixed_row: FloatArray, max_k: int) -> None:
        self.model, self.figure, self.max_k = model, figure, max_k
        self.query_search = model.build_search(min(max_k + 1, len(model.X_)))  # 1 more shows a tie
        size = min(GRID_SIZE, max(isqrt(MAX_GRID_NEIGHBORS // max_k), 8))
        self._grid = figure.create_grid(fixed_row, size)
        self._neighbors: Neighbors | None = None
        self._backgrounds: dict[tuple[int, str], list[Mark]] = {}

    def get_background(self, model: KNN) -> list[Mark]:
        """Return the predictions and the rows as marks, for the k and weights of `model`."""
        key = model.k, model.weights
        if key not in self._backgrounds:
            if self._neighbors is None or self._neighbors.rows.shape[1] < model.k:
                # A dragged point needs only one k. A second k suggests that more will follow.
                depth = model.k if self._neighbors is None else self.max_k
                self._neighbors = self.model.build_search(depth).find_nearest(self._grid)
            predictions = model.predict_from_neighbors(self._neighbors.keep_nearest(model.k))
            self._backgrounds[key] = self.figure.create_marks(predictions)
        return self._backgrounds[key]


def _build_hamming_explorer(initial: KNN, view: View, controls: dict[str, Any]) -> Explorer:
    """Categories have no plane, so the query has a menu for each column."""
    query = initial.X_.iloc[:1] if view.query is None else initial.validate_query_row(view.query)
    initial_values = query.to_numpy(dtype=object)[0].tolist()
    for index, name in enumerate(initial.X_.columns[:MAX_QUERY_MENUS]):
        values = dict.fromkeys([*initial.X_[name].unique()[:50].tolist(), initial_values[index]])
        options = [(str(value), value) for value in values]
        controls[f"query_{index}"] = create_dropdown(
            f"query {name}", options, initial_values[index]
        )
    search = initial.build_search(min(controls["k"].max + 1, len(initial.X_)))

    def render_scene(state: State, page: NumbersPage) -> Scene:
        fitted = _copy_model(initial, state["k"], state["weights"])
        row = [state.get(f"query_{index}", value) for index, value in enumerate(initial_values)]
        _write_numbers(fitted, page, search.find_nearest(fitted.encode_queries([row])))
        return build_ranking_scene(fitted, row)

    return Explorer(controls, render_scene)


def _copy_model(model: KNN, k: int, weights: str) -> KNN:
    """Return a shallow copy that predicts from given neighbours with another k and weights."""
    model = copy(model)
    model.k, model.weights = k, weights
    return model


def _write_numbers(model: KNN, page: NumbersPage, ranking: Neighbors) -> None:
    row_count = min(MAX_LISTED_ROWS, model.k)
    write_ranking(model, page, ranking, row_count, model.k)
    page.link_rows(ranking.rows[0, :row_count])
    write_decision(model, page, ranking.keep_nearest(model.k))
