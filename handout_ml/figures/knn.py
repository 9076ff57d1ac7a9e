"""The figure of kNN: its prediction everywhere, and a query joined to its neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.knn import format_hyperparameters
from handout_ml.explanations.numbers import format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import create_category_ticks, shorten_name
from handout_ml.figures.points import create_class_points
from handout_ml.figures.predictions import PredictionFigure, create_target_scale
from handout_ml.figures.projection import FeatureProjection, create_query_marker
from handout_ml.figures.rows import get_query_point, get_rows
from handout_ml.figures.scene import Axis, Line, Mark, Panel, Points, Scene, create_segments
from handout_ml.figures.style import GRAY
from handout_ml.models.knn import KNN, KComparison, KNNClassifier
from handout_ml.numerics.neighbors import Neighbors, compute_norms
from handout_ml.validation import get_row_names

DEFAULT_WIDTH = 440  # pixels
MAX_RANKED_ROWS = 20
PLANE_ALT = "What kNN predicts across the plane, with any query joined to its neighbours."


@build_scene.register
def _build_knn_scene(model: KNN, view: View) -> Scene:
    if model.categories_ is not None:
        query_row = model.X_.iloc[:1] if view.query is None else view.query
        return build_ranking_scene(model, query_row, is_example=view.query is None)
    query = get_query_point(model, view.query)
    figure = create_knn_figure(model, view, view.features, query)
    width = view.size[0] if view.size else DEFAULT_WIDTH
    grid = figure.create_grid(query, int(np.clip(width / 2.4, 60, 200)))  # a step of 2.4 pixels
    background = figure.create_marks(model.predict_encoded(grid))
    neighbors = None if query is None else model.search_.find_nearest(query[None])
    return Scene([figure.create_panel(model, background, query, neighbors)], PLANE_ALT)


@build_scene.register
def _build_comparison_scene(result: KComparison, view: View) -> Scene:
    outcomes = zip(result.k_values, result.predictions, strict=True)
    title = "; ".join(f"k = {k}: {_format_output(result.model, value)}" for k, value in outcomes)
    return _create_ranking_scene(result.model, result.neighbors, result.k_values, title)


def create_knn_figure(
    model: Any, view: View, features: Sequence[Any] | None, query: FloatArray | None
) -> KNNFigure:
    """Return the figure of the rows in `view`, in a window that includes `query`."""
    table, outputs = get_rows(model, view)
    projection = FeatureProjection(table, features, model.scaling_.spread, query)
    if isinstance(model, KNNClassifier):
        return KNNFigure(projection, outputs, model.classes_.tolist())
    scale = create_target_scale(np.append(outputs, model.values_), model.y_.name)
    return KNNFigure(projection, outputs, scale=scale)


class KNNFigure(PredictionFigure):
    """The predictions of kNN, under a query that is joined to its neighbours."""

    def create_panel(
        self,
        model: Any,
        background: list[Mark],
        query: FloatArray | None,
        neighbors: Neighbors | None,
        is_draggable: bool = False,
    ) -> Panel:
        """Return the panel. `neighbors` are those of `query`."""
        projection = self.project_rows()
        marks, outcome = list(background), f"predicted {model.y_.name}"
        if query is not None and neighbors is not None:
            predicted = model.decode_predictions(model.predict_from_neighbors(neighbors))[0]
            outcome = f"{model.y_.name} = {_format_output(model, predicted)}"
            rows = neighbors.rows[0]
            center, ends = (
                projection.project_rows(query)[0],
                projection.project_rows(model.points_[rows]),
            )
            if self.is_curve:
                center[1], ends[:, 1] = predicted, model.values_[rows]
            marks.append(create_segments(center, ends, width=1.2, name="links"))
            if len(query) == len(projection.columns) == 2:
                marks.append(self._create_neighborhood(model, query, neighbors.distances[0, -1]))
            marks.append(create_query_marker(center, draggable=is_draggable))
        title = f"{format_hyperparameters(model)}: {outcome}"
        return self.assemble_panel(marks + projection.create_row_labels(), query, title=title)

    def _create_neighborhood(self, model: KNN, query: FloatArray, radius: float) -> Line:
        """Return the outline of all points that are as near to `query` as its kth neighbour."""
        angles = np.linspace(0, 2 * np.pi, 121)
        offsets = np.column_stack([np.cos(angles), np.sin(angles)])
        offsets *= radius / compute_norms(offsets, model.metric)[:, None]
        outline = self.projection.project_rows(query + offsets * model.scaling_.spread)
        # Unscaled, the outline can be thousands of windows wide, and all its dots would be drawn.
        low, high = self.projection.low, self.projection.high
        outline = outline.clip(2 * low - high, 2 * high - low)
        return Line(outline, width=1.2, dash="dotted", label="neighbourhood", name="neighborhood")


def build_ranking_scene(model: KNN, query: Any, is_example: bool = False) -> Scene:
    """Return the rows in order of distance from `query`, for columns that have no plane."""
    row_count = min(len(model.X_), max(MAX_RANKED_ROWS, model.k))
    point = model.encode_queries(model.validate_query_row(query))
    neighbors = model.build_search(row_count).find_nearest(point)
    predictions = model.predict_from_neighbors(neighbors.keep_nearest(model.k))
    outcome = f"{model.y_.name} = {_format_output(model, model.decode_predictions(predictions)[0])}"
    suffix = ", with the first row as the query" if is_example else ""
    title = f"{format_hyperparameters(model)}{suffix}: {outcome}"
    return _create_ranking_scene(model, neighbors, [model.k], title)


def _create_ranking_scene(
    model: Any, neighbors: Neighbors, k_values: Sequence[int], title: str
) -> Scene:
    distances: FloatArray = neighbors.distances[0]
    rows: IndexArray = neighbors.rows[0]
    xy = np.column_stack([distances, np.arange(len(rows))])
    x = Axis(-0.04 * (distances[-1] or 1), 1.1 * (distances[-1] or 1), "distance from the query")
    ticks = create_category_ticks(get_row_names(model.X_)[rows])
    starts, ends = ([(end, k - 0.5) for k in k_values] for end in (x.low, x.high))
    label = "the k nearest are above"
    marks: list[Mark] = [
        create_segments(xy * (0, 1), xy, color=GRAY, width=1),
        create_segments(starts, ends, dash="dashed", width=1.2, label=label, name="cuts"),
    ]
    scale = None
    if isinstance(model, KNNClassifier):
        marks += create_class_points(xy, model, rows, size=10)
    else:
        scale = create_target_scale(model.values_, model.y_.name)
        marks.append(Points(xy, size=10, rows=rows, color=scale.get_colors(model.values_[rows])))
    y = Axis(len(rows) - 0.3, -0.7, "row, nearest first", ticks=ticks)
    size = (340, np.clip(17 * len(ticks), 150, 400))
    panel = Panel(marks, x, y, title=title, color_scale=scale, size=size)
    return Scene([panel], "The training rows in order of distance, with a line after the kth.")


def _format_output(model: KNN, value: Any) -> str:
    return shorten_name(value, 40) if isinstance(model, KNNClassifier) else format_number(value)
